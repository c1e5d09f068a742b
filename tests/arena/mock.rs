//! An engine for each protocol that plays random moves, and misbehaves on request.
//!
//! It is this test program, started so that it runs only [`engine`].

use std::fs::File;
use std::io::stdin;
use std::thread;
use std::time::Duration;

use diarch_chess::Position as Chess;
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
    is_pondering: bool,
    is_xboard: bool,
    /// In xboard, whether it answers a move without being told to.
    is_playing: bool,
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
            ["quit"] => break,
            ref words if mock.is_xboard => mock.obey_xboard(words),
            ["xboard"] => mock.is_xboard = true,
            ["uci"] => {
                for name in ["fault", "seed", "delay", "score", "lock", "UCI_Chess960", "Ponder"] {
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
            ["go", "ponder", ..] => mock.is_pondering = true,
            ["go" | "ponderhit", ..] => mock.search::<Chess>("info", "bestmove"),
            ["getmove", ..] => mock.search::<diarch_checkers::Position>("status", "move"),
            ["stop"] if std::mem::take(&mut mock.is_pondering) || mock.fault == "endless" => {
                println!("bestmove {}", mock.answer::<Chess>())
            }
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

    fn obey_xboard(&mut self, words: &[&str]) {
        match words {
            ["protover", _] => {
                println!("feature ping=1 setboard=1 usermove=1 variants=\"normal,fischerandom\"");
                println!("feature option=\"fault -string\" option=\"score -spin 0 -999 999\" done=1");
            }
            ["option", setting] => _ = setting.split_once('=').map(|(name, value)| self.set(name, value)),
            ["ping", number] => println!("pong {number}"),
            ["new"] => self.position = "position startpos moves ".to_owned(),
            ["setboard", fen @ ..] => self.position = format!("position fen {} moves ", fen.join(" ")),
            ["force" | "go"] => self.is_playing = words == ["go"],
            ["usermove", mv] => self.position += &format!(" {mv}"),
            _ => {}
        }
        if self.is_playing && ["go", "usermove"].contains(&words[0]) {
            self.search::<Chess>("#", "move");
        }
    }

    fn search<G: Notation>(&mut self, progress: &str, answer: &str) {
        self.is_pondering = false;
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
            "resigns" => println!("resign"),
            "refuses" => println!("Illegal move: {}", self.position.rsplit(' ').next().unwrap()),
            fault if self.is_xboard => {
                let (claim, mv) =
                    (if fault == "draws" { "1/2-1/2 {so I say}" } else { "" }, self.choose::<G>());
                println!("7 {} 0 1000\n{claim}\nmove {mv}", self.score);
                self.position += &format!(" {mv}");
            }
            fault => {
                let (depth, nodes) = if fault == "shallow" { (1, 20) } else { (7, 1000) };
                let pv = if fault == "pv" { " pv a1a1" } else { "" };
                println!("{progress} depth {depth} score cp {} nodes {nodes}{pv}", self.score);
                println!("{answer} {}", self.answer::<G>());
            }
        }
    }

    /// A move, and the reply that it would make itself.
    fn answer<G: Notation>(&self) -> String {
        let (position, plies) = self.board::<G>();
        let mv = self.choose_in(&position, plies).unwrap();
        let (after, text) = (position.after(mv), position.protocol_move(mv));
        let reply =
            self.choose_in(&after, plies + 1).map(|reply| format!(" ponder {}", after.protocol_move(reply)));
        text + &reply.unwrap_or_default()
    }

    fn choose<G: Notation>(&self) -> String {
        self.answer::<G>().split(' ').next().unwrap().to_owned()
    }

    fn choose_in<G: Notation>(&self, position: &G, plies: u64) -> Option<G::Move> {
        fastrand::Rng::with_seed(position.key() ^ self.seed ^ plies).choice(position.legal_moves())
    }

    fn board<G: Notation>(&self) -> (G, u64) {
        let (set_up, moves) = self.position.split_once(" moves ").unwrap_or((&self.position, ""));
        let start = set_up.strip_prefix("position fen ").map_or(G::start(), |fen| G::from_fen(fen).unwrap());
        let play = |(at, plies): (G, u64), text| (at.after(at.parse_move(text).unwrap()), plies + 1);
        moves.split_whitespace().fold((start, 0), play)
    }
}
