//! Running the program.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use diarch_chess::Position;
use diarch_search::{Notation, Playthrough};

/// Only a hang takes this long, however slow the machine.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn diarch() -> Command {
    Command::new(env!("CARGO_BIN_EXE_diarch"))
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// The standard output of a command that has to succeed.
pub fn stdout_of(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", text(&stderr));
    text(&stdout)
}

/// The standard error of a command that has to be refused as bad input.
pub fn refusal_of(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    assert_eq!(status.code(), Some(2), "{}", text(&stderr));
    text(&stderr)
}

/// A dialogue, in UCI unless it is started otherwise.
pub struct Session {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Session {
    pub fn start() -> Self {
        Self::of(&mut diarch())
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { input: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) -> &mut Self {
        self.input.as_ref().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// The lines up to and including the first that `is_last` accepts.
    pub fn until_line(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line: &String| !is_last(line)) {
            lines.push(
                self.lines.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error} after {lines:#?}")),
            );
        }
        lines
    }

    pub fn until(&mut self, start: &str) -> Vec<String> {
        self.until_line(|line| line.starts_with(start))
    }

    /// Everything said in reply to `lines`, which start no search.
    pub fn ask(&mut self, lines: impl AsRef<[u8]>) -> String {
        let mut said = self.send(lines).send("isready").until("readyok");
        said.pop();
        said.join("\n")
    }

    pub fn search(&mut self, position: &str, limits: &str) -> Search {
        self.send(format!("position {position}\ngo {limits}")).answer()
    }

    pub fn answer(&mut self) -> Search {
        Search(self.until("bestmove"))
    }

    /// Closes the input, and gives the rest of the output once the program has ended well.
    pub fn finish(&mut self) -> Vec<String> {
        self.input = None;
        self.wait()
    }

    pub fn wait(&mut self) -> Vec<String> {
        let rest = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()).collect();
        assert_eq!(self.lines.try_recv(), Err(TryRecvError::Disconnected), "it hangs");
        assert!(self.child.wait().unwrap().success());
        rest
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The output of one search.
#[derive(Debug)]
pub struct Search(pub Vec<String>);

/// The words of `line` after `keyword`.
pub fn after<'a>(line: &'a str, keyword: &str) -> Vec<&'a str> {
    line.split(' ').skip_while(|&word| word != keyword).skip(1).collect()
}

impl Search {
    pub fn best(&self) -> &str {
        after(self.0.last().unwrap(), "bestmove")[0]
    }

    pub fn last_info(&self) -> &str {
        self.0.iter().rfind(|line| line.contains(" score ")).expect("a score comes before every move")
    }

    pub fn score(&self) -> String {
        after(self.last_info(), "score")[..2].join(" ")
    }

    pub fn number(&self, keyword: &str) -> u64 {
        after(self.last_info(), keyword)[0].parse().unwrap()
    }

    /// Checks what match runners check of the last line, and gives the game at its end.
    pub fn replay(&self, fen: &str) -> Playthrough<Position> {
        let moves = after(self.last_info(), "pv");
        assert_eq!(moves[0], self.best());
        let mut game = Playthrough::new(Position::from_fen(fen).unwrap());
        for (ply, text) in moves.into_iter().enumerate() {
            assert!(
                ply == 0 || game.ending().is_none(),
                "the line goes on after the end: {}",
                self.last_info()
            );
            game.play(game.position().parse_move(text).unwrap());
        }
        game
    }
}
