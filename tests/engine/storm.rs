//! Both protocols under a storm of random commands. `DIARCH_STORM` sets how many each gets.

use std::time::Duration;

use fastrand::Rng;

use crate::support::{Session, diarch};

struct Dialect {
    arguments: &'static [&'static str],
    /// Commands that are owed exactly one answer, and how that starts.
    searches: (&'static [&'static str], &'static str),
    ping: (&'static str, &'static str),
    stop: &'static str,
    others: &'static [&'static str],
}

const UCI: Dialect = Dialect {
    arguments: &[],
    searches: (
        &[
            "go",
            "go infinite",
            "go ponder wtime 9 btime 9",
            "go depth 3",
            "go nodes 1",
            "go movetime 2",
            "go wtime -1 btime 0",
            "go mate 1 nodes 300",
            "go depth 2 searchmoves e2e4 a1a1",
        ],
        "bestmove ",
    ),
    ping: ("isready", "readyok"),
    stop: "stop",
    others: &[
        "ponderhit",
        "ucinewgame",
        "position startpos",
        "position startpos moves e2e4 e7e5",
        "position startpos moves f2f3 e7e5 g2g4 d8h4",
        "position fen 7k/8/6K1/8/8/8/8/R7 w",
        "position fen nonsense",
        "setoption name Threads value 1",
        "setoption name Threads value 3",
        "setoption name Hash value 1",
        "setoption name MultiPV value 3",
        "setoption name Skill Level value 4",
        "setoption name Skill Level value 20",
        "eval",
        "go perft 1",
        "what",
    ],
};

const CHECKERS: Dialect = Dialect {
    arguments: &["checkers"],
    searches: (
        &["getmove infinite", "getmove depth 3", "getmove nodes 1", "getmove exact 0.002", "getmove clock 0"],
        "move ",
    ),
    ping: ("ping", "pong"),
    stop: "playnow",
    others: &[
        "newgame",
        "position start moves 11-15 22-18",
        "position fen W:WK14,K18:BK1",
        "position fen B:W5:B",
        "position fen nonsense",
        "set searchthreads 1",
        "set searchthreads 3",
        "set hashsize 1",
        "set allscores 1",
        "set level 4",
        "set level 20",
        "getmove depth",
        "moves",
        "what",
    ],
};

/// One process, which is told to quit after `commands`, whatever it is doing then.
fn weather(dialect: &Dialect, commands: usize, random: &mut Rng) {
    let mut session = Session::of(diarch().args(dialect.arguments));
    let (mut searches, mut pings, mut heard) = (0, 0, Vec::new());
    let count = |heard: &[String], start| heard.iter().filter(|line| line.starts_with(start)).count();
    for _ in 0..commands {
        let (list, tally): (&[_], _) = match random.u32(..10) {
            0..3 => (dialect.searches.0, &mut searches),
            3 => (&[dialect.ping.0], &mut pings),
            4 | 5 => (&[dialect.stop], &mut 0),
            _ => (dialect.others, &mut 0),
        };
        *tally += 1;
        session.send(list[random.usize(..list.len())]);
        match random.u32(..40) {
            // Now and then the engine catches up, so that commands also meet it idle and in mid-search.
            0..4 => {
                session.send(dialect.stop);
                while count(&heard, dialect.searches.1) < searches {
                    heard.extend(session.until(dialect.searches.1));
                }
            }
            4..14 => std::thread::sleep(Duration::from_micros(random.u64(..1500))),
            _ => {}
        }
    }
    heard.extend(session.send("quit").wait());
    assert_eq!((count(&heard, dialect.searches.1), count(&heard, dialect.ping.1)), (searches, pings));
}

#[test]
fn every_search_and_every_ping_gets_exactly_one_answer() {
    let mut random = Rng::with_seed(8);
    for dialect in [UCI, CHECKERS] {
        let mut left = std::env::var("DIARCH_STORM").map_or(1000, |count| count.parse().unwrap());
        while left > 0 {
            let commands = random.usize(1..400).min(left);
            weather(&dialect, commands, &mut random);
            left -= commands;
        }
    }
}
