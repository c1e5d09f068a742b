//! An engine for both protocols that plays random moves, and misbehaves on request.
//!
//! It is this test program, started so that it runs only [`engine`].

use std::fs::File;
use std::io::stdin;
use std::thread;
use std::time::Duration;

use diarch_search::Notation;

const ARGUMENTS: [&str; 4] = ["--exact", "mock::engine", "--ignored", "--nocapture"];
const MARKER: &str = "DIARCH_TEST_MOCK";

pub fn command() -> std::process::Command {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    enable(command.args(ARGUMENTS));
    command
}

/// Lets `command` and its children be the mock, which otherwise would hang a run of the ignored tests.
pub fn enable(command: &mut std::process::Command) {
    command.env(MARKER, "1");
}

/// The words that `-each` needs to run the mock.
pub fn words() -> [String; 2] {
    [format!("cmd={}", std::env::current_exe().unwrap().display()), format!("args={}", ARGUMENTS.join(" "))]
}

#[derive(Default)]
struct Mock {
    fault: String,
    seed: u64,
    delay: Duration,
    score: i32,
    /// Locked for as long as the process lives.
    lock: Option<File>,
    /// The last `position` line.
    position: String,
}

#[test]
#[ignore = "not a test: the other tests start this as their engine"]
fn engine() {
    if std::env::var_os(MARKER).is_none() {
        return;
    }
    // The test harness has left a line unfinished.
    println!();
    let mut mock = Mock::default();
    for line in stdin().lines().map_while(Result::ok) {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["uci"] => {
                for name in ["fault", "seed", "delay", "score", "lock", "UCI_Chess960"] {
                    println!("option name {name} type string default");
                }
                println!("uciok");
            }
            ["ucinewgame" | "newgame"] if mock.fault == "unready" => break,
            ["isready"] => println!("readyok"),
            ["ping"] => println!("pong"),
            ["newgame"] => println!("ok"),
            ["get", _] => println!("?"),
            ["setoption", "name", name, "value", value] => _ = mock.set(name, value),
            ["set", name, value] => println!("{}", mock.set(name, value)),
            ["position", ..] => mock.position = line,
            ["go", ..] => mock.search::<diarch_chess::Position>("info", "bestmove"),
            ["getmove", ..] => mock.search::<diarch_checkers::Position>("status", "move"),
            ["stop"] if mock.fault == "endless" => {
                println!("bestmove {}", mock.choose::<diarch_chess::Position>())
            }
            ["quit"] => break,
            _ => {}
        }
    }
    std::process::exit(0);
}

impl Mock {
    fn set(&mut self, name: &str, value: &str) -> &str {
        match name {
            "fault" => self.fault = value.to_owned(),
            "seed" => self.seed = value.parse().unwrap(),
            "delay" => self.delay = Duration::from_millis(value.parse().unwrap()),
            "score" => self.score = value.parse().unwrap(),
            "lock" => self.lock.insert(File::create(value).unwrap()).lock().unwrap(),
            _ => return "?",
        }
        "ok"
    }

    fn search<G: Notation>(&self, progress: &str, answer: &str) {
        thread::sleep(self.delay);
        match self.fault.as_str() {
            "crash" => {
                eprintln!("out of cheese");
                std::process::exit(7);
            }
            "hang" => thread::sleep(Duration::from_secs(600)),
            "mute" => {}
            "flood" => (0..1_000_000).for_each(|_| println!("{progress} string {:999}.", "")),
            "unending" => (0..1_000_000).for_each(|_| print!("{:999}.", "")),
            "illegal" => println!("{answer} a1a1"),
            "endless" => println!("{progress} depth 9 score cp 0 nodes 9000000\nstill thinking"),
            fault => {
                let (depth, nodes) = if fault == "shallow" { (1, 20) } else { (7, 1000) };
                println!("{progress} depth {depth} score cp {} nodes {nodes}", self.score);
                println!("{answer} {}", self.choose::<G>());
            }
        }
    }

    fn choose<G: Notation>(&self) -> String {
        let (set_up, moves) = self.position.split_once(" moves ").unwrap_or((&self.position, ""));
        let start = set_up.strip_prefix("position fen ").map_or(G::start(), |fen| G::from_fen(fen).unwrap());
        let position =
            moves.split_whitespace().fold(start, |at, text| at.after(at.parse_move(text).unwrap()));
        let mut rng = fastrand::Rng::with_seed(position.key() ^ self.seed ^ moves.len() as u64);
        position.protocol_move(rng.choice(position.legal_moves()).unwrap())
    }
}
