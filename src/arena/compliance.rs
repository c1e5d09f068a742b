//! Tries a UCI engine with each kind of position and limit that a match can give it.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use diarch_search::{Notation, Playthrough, Rules};

use super::pv_check::PvCheck;
use crate::client::{Client, Clocks, Launch, Limits, Supervision};
use crate::record::Chess;

const ALLOWANCE: Duration = Duration::from_secs(10);
const POSITIONS: [(&str, &str); 3] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", ""),
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "e2e4 e7e6 e4e5 d7d5 e5d6"),
    ("r3k2r/1P4pp/8/8/8/8/6PP/R3K2R b KQkq - 3 30", "e8g8 b7a8n"),
];

/// Tells `report` of each step that passes, and fails at the first that does not.
pub fn check_compliance(launch: &Launch, report: impl Fn(&str) -> Result<()>) -> Result<()> {
    let mut engine = Client::start(launch, &Chess::start(), &Supervision::default())?;
    report("uci, isready")?;
    let (second, none) = (Duration::from_secs(1), Limits::default());
    let clocks = Clocks { left: [Some(second); 2], increment: [second / 100; 2], moves_to_go: None };
    let searches = [
        ("a clock", Limits { clocks: Some(clocks), ..none }),
        ("movestogo", Limits { clocks: Some(Clocks { moves_to_go: Some(20), ..clocks }), ..none }),
        ("movetime", Limits { move_time: Some(second / 10), ..none }),
    ];
    for (fen, moves) in POSITIONS {
        for (name, limits) in &searches {
            let step = format!("go with {name} in {fen} {moves}");
            search(&mut engine, fen, moves, limits).with_context(|| step.clone())?;
            report(&step)?;
        }
    }
    Ok(())
}

fn search(engine: &mut Client<Chess>, fen: &str, moves: &str, limits: &Limits) -> Result<()> {
    let start = Chess::from_fen(fen)?;
    let mut game = Playthrough::new(start);
    engine.new_game(&start).context("no readyok after ucinewgame")?;
    for mv in start.read_line(moves.split_whitespace()).map_while(Result::ok) {
        game.play(mv);
        engine.play(mv);
    }
    let mut check = PvCheck::new(&game, false);
    let answer = engine.search(limits, Some(ALLOWANCE), |line| check.hear(line))?;
    let text = answer.text.unwrap_or_default();
    ensure!(answer.mv.is_some(), "'{text:.100}' is not a legal move in UCI's notation");
    ensure!(answer.info.score.is_some(), "no info line had a score");
    match check.conclude(&text) {
        Some((complaint, line)) => bail!("{complaint} in: {line}"),
        None => Ok(()),
    }
}
