//! Runs diarch in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::mock;

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Splits `line` at spaces. The word `MOCK` stands for the mock engine's `cmd` and `args`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
        mock::enable(command.current_dir(self.0.path()));
        for word in line.split_whitespace() {
            if word == "MOCK" {
                command.args(mock::words())
            } else {
                command.arg(word)
            };
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The values of a tag, game by game.
pub fn tags<'a>(games: &'a str, name: &str) -> Vec<&'a str> {
    let opening = format!("[{name} \"");
    games.lines().filter_map(|line| line.strip_prefix(&opening)?.strip_suffix("\"]")).collect()
}

/// The results without what depends on the clock.
pub fn counts(mut results: Value) -> Value {
    for player in results["players"].as_array_mut().unwrap() {
        player.as_object_mut().unwrap().retain(|key, _| !key.starts_with("seconds") && key != "nps");
    }
    results
}

/// The limit is only there so that a failure does not hang.
#[track_caller]
pub fn wait_for(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_millis(2));
    }
}
