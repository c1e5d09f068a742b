//! `solve`, `analyse` and `play`, as people run them.

mod analysing;
mod batch_files;
mod judging_games;
mod playing;
mod problems;
mod puzzle_files;
mod solving;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const DIARCH: &str = env!("CARGO_BIN_EXE_diarch");

struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join(name), contents).unwrap();
        folder
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Splits `line` at spaces. `DIARCH` stands for the program, and an underscore for a space.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(DIARCH);
        let words = line.split(' ').map(|word| word.replace('_', " ").replace("DIARCH", DIARCH));
        command.args(words).current_dir(self.0.path()).stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with_input(&self, line: &str, input: &str) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let (output, text) = (child.wait_with_output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }
}

impl Run {
    /// The JSON rows, without their times.
    fn rows(&self) -> Vec<Value> {
        let row = |line| {
            let mut row: Value = serde_json::from_str(line).unwrap();
            row.as_object_mut().unwrap().remove("seconds").unwrap();
            row
        };
        self.stdout.lines().map(row).collect()
    }

    /// One field of every row.
    fn column(&self, field: &str) -> Value {
        self.rows().iter().map(|row| row[field].clone()).collect()
    }

    #[track_caller]
    fn says(&self, status: i32, phrases: &[&str]) {
        let said = [self.stdout.as_str(), &self.stderr].concat();
        assert_eq!(self.status, status, "{said}");
        for phrase in phrases {
            assert!(said.contains(phrase), "'{phrase}' is not in:\n{said}");
        }
    }
}
