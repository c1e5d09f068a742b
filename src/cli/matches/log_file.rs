//! The file of `-log`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use flate2::Compression;
use flate2::write::GzEncoder;
use log::Level;

use crate::arena::Output;
use crate::files::open_log;

pub struct LogSettings {
    pub output: Output,
    pub level: Level,
    pub has_dialogue: bool,
    pub is_compressed: bool,
}

pub struct LogFile(Mutex<Box<dyn Write + Send>>);

impl LogFile {
    /// A compressed log is a new file, with the time in its name.
    pub fn open(LogSettings { output, is_compressed, .. }: &LogSettings) -> anyhow::Result<Self> {
        if !is_compressed {
            return Ok(Self(Mutex::new(Box::new(open_log(&output.path, output.appends)?))));
        }
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "_");
        let file = open_log(&PathBuf::from(format!("{}-{time}.gz", output.path.display())), false)?;
        Ok(Self(Mutex::new(Box::new(GzEncoder::new(file, Compression::fast())))))
    }

    /// A log that fails must not stop the match.
    pub fn write(&self, line: &str) {
        let text = format!("{} {line}\n", humantime::format_rfc3339_micros(SystemTime::now()));
        _ = self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(text.as_bytes());
    }
}
