//! Saves what passed between the referee and an engine that misbehaved.

use std::path::{Path, PathBuf};

use crate::client::Transcript;
use crate::files::replace;

/// Writes `game-N.in`, which can be piped into the engine, and `game-N.log`, whose path is returned.
pub fn save(folder: &Path, game: u64, headline: &str, transcript: &Transcript) -> anyhow::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    // An earlier match may have left its own game N here.
    let stems =
        (1..).map(|copy| if copy == 1 { format!("game-{game}") } else { format!("game-{game}-{copy}") });
    let mut inputs = stems.map(|stem| folder.join(stem + ".in"));
    let input = inputs.find(|path| !path.exists()).unwrap_or_default();
    replace(&input, &[transcript.input.as_ref()])?;

    let status =
        transcript.status.map_or("still running, so it was killed".to_owned(), |status| status.to_string());
    let dialogue: String =
        transcript.dialogue.iter().map(|(direction, line)| format!("{direction} {line}\n")).collect();
    let Transcript { command, stderr, .. } = transcript;
    let log = input.with_extension("log");
    let text = format!(
        "{headline}\nEngine: {status}\nTo replay, pipe {} into: {command}\n\n\
             Standard error:\n{stderr}\nDialogue (> sent, < received):\n{dialogue}",
        input.display()
    );
    replace(&log, &[text.as_bytes()])?;
    Ok(log)
}
