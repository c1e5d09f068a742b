//! `diarch checkers`, through a pipe.

mod book;
mod commands;
mod databases;
mod pitfalls;
mod searching;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use tempfile::TempDir;

const FIRST_POSITION: &str = "W:WK23,K27:B12,K28";
const OPENING_MOVES: &str = "moves 9-13 9-14 10-14 10-15 11-15 11-16 12-16";

struct Engine {
    process: Child,
    input: Option<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    home: TempDir,
}

impl Engine {
    fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
        command.arg("checkers").env("HOME", home.path()).env_remove("XDG_DATA_HOME");
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (input, output) = (process.stdin.take(), BufReader::new(process.stdout.take().unwrap()).lines());
        Self { process, input, output, home }
    }

    fn at(set_up: &str) -> Self {
        let mut engine = Self::start();
        engine.set_up(set_up);
        engine
    }

    fn send(&mut self, line: impl AsRef<[u8]>) {
        self.input.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next line that is no status.
    fn reply(&mut self) -> String {
        self.output.by_ref().map(Result::unwrap).find(|line| !line.starts_with("status ")).unwrap()
    }

    fn ask(&mut self, line: impl AsRef<[u8]>) -> String {
        self.send(line);
        self.reply()
    }

    /// The status lines of a search, and its move line.
    fn search(&mut self, limits: &str) -> (Vec<String>, String) {
        self.send(format!("getmove {limits}"));
        let mut statuses = Vec::new();
        loop {
            match self.output.next().unwrap().unwrap() {
                line if line.starts_with("status ") => statuses.push(line),
                line => return (statuses, line),
            }
        }
    }

    fn set_up(&mut self, set_up: &str) {
        assert_eq!(self.ask(format!("position fen {set_up}")), "ok");
    }

    fn fen(&mut self) -> String {
        self.send("board");
        (0..9).map(|_| self.reply()).last().unwrap().strip_prefix("fen ").unwrap().into()
    }

    fn fen_after(&mut self, set_up: &str) -> String {
        self.set_up(set_up);
        self.fen()
    }

    /// Closes the input, and gives the first word of each further line that is no status.
    fn last_words(&mut self) -> Vec<String> {
        self.input = None;
        let words = self.output.by_ref().map(|line| word(&line.unwrap(), 0));
        let words = words.filter(|word| word != "status").collect();
        assert!(self.process.wait().unwrap().success());
        words
    }

    /// Plays both sides to the end, and gives the result line.
    fn play_out(&mut self, fen: &str, limits: &str) -> String {
        let mut game = format!("{fen} moves");
        loop {
            self.set_up(&game);
            match self.ask("result") {
                result if result == "result ongoing" => {
                    game += &format!(" {}", word(&self.search(limits).1, 1))
                }
                result => return result,
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn word(line: &str, index: usize) -> String {
    line.split(' ').nth(index).unwrap().into()
}

fn field(status: &str, name: &str) -> i64 {
    status.split(' ').skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
}
