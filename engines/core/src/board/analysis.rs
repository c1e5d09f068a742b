//! What the rules, the tables, the search and the prover say of one position.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};
use diarch_search::{Effort, Line, Progress, Purpose, Side, TablebaseResult, Verdict, Wdl, rank_moves};
use serde::Deserialize;
use serde_json::{Value, json};

use super::engines::Engines;
use super::games::BoardGame;
use super::view::{Evaluation, Place, Position, Step};
use super::{Context, lock};
use crate::analysis::{AnalysisEngine, Limits, Score};
use crate::play::Finish;

/// The first iterations come faster than a page can draw them.
const REPORT_INTERVAL: Duration = Duration::from_millis(80);
/// A live line is cut here, unless it ends the game.
const LINE_PLIES: usize = 24;
const LONGEST_MATE: u32 = 100;

pub fn moves<G: BoardGame>(place: &Place, context: &Context) -> Result<Value> {
    let game = place.situation::<G>()?.game();
    let (position, mover) = (*game.position(), game.position().side_to_move());
    let ending = game.ending().map(|ending| {
        let finish = Finish::by_rule(ending, G::KIND);
        finish.sentence::<G>(mover, finish.outcome(mover, &position))
    });
    let notes = match rank_moves(&game, &G::tables(context.host)) {
        Some(ranked) => ranked.into_iter().map(|(mv, result)| (mv, describe(result))).collect(),
        None => position.book_moves(context.host)?,
    };
    Ok(json!({
        "position": Position::of(&position),
        "steps": position.legal_moves().iter().map(|&mv| Step::of(&position, Some(mv))).collect::<Vec<_>>(),
        "ending": ending,
        "notes": notes.iter().map(|(mv, note)| (position.protocol_move(*mv), note)).collect::<Vec<_>>(),
    }))
}

fn describe(result: TablebaseResult) -> String {
    let verdict = match result.wdl {
        Wdl::Win => "win",
        Wdl::MaybeWin => "win, if the move counter allows",
        Wdl::CursedWin | Wdl::BlessedLoss => "draw by the move counter",
        Wdl::Draw => "draw",
        Wdl::MaybeLoss => "loss, if the move counter allows",
        Wdl::Loss => "loss",
    };
    match result.distance {
        Some(plies @ 1..) => format!("{verdict} ({plies})"),
        _ => verdict.to_owned(),
    }
}

#[derive(Deserialize)]
pub struct Analyse {
    place: Place,
    lines: usize,
    milliseconds: u32,
}

impl Analyse {
    pub fn answer<G: BoardGame>(&self, engines: &Engines<G>, context: &Context) -> Result<Value> {
        let game = self.place.situation::<G>()?.game();
        let limits = diarch_search::Limits {
            purpose: Purpose::Solve,
            multi_pv: self.lines.max(1),
            exact_time: Some(Duration::from_millis(self.milliseconds.into())),
            ..Default::default()
        };
        let next_report = Mutex::new(Duration::ZERO);
        let observer = |progress: Progress<G::Move>| {
            let mut next_report = lock(&next_report);
            if let Progress::Lines(lines, effort) = progress
                && effort.elapsed >= *next_report
            {
                *next_report = effort.elapsed + REPORT_INTERVAL;
                (context.progress)(report(game.position(), lines, effort));
            }
        };
        let outcome = engines.with_analyser(context, |engine, signals| {
            engine.search(&game, &limits, signals, Some(&observer))
        })?;
        Ok(report(game.position(), &outcome.lines, outcome.effort))
    }
}

fn report<G: BoardGame>(position: &G, lines: &[Line<G::Move>], effort: Effort) -> Value {
    let show = |line: &Line<G::Move>| {
        let mate = line.score.moves_to_end();
        let score = mate.map_or(Score::Cp(line.score.hundredths(G::UNIT)), Score::Mate);
        let length = if mate.is_some() { line.moves.len() } else { line.moves.len().min(LINE_PLIES) };
        json!({
            "score": Evaluation::of::<G>(score, position.side_to_move()),
            "steps": Step::line(*position, &line.moves[..length]),
        })
    };
    json!({
        "depth": lines.first().map_or(0, |line| line.depth),
        "speed": effort.nodes_per_second(),
        "lines": lines.iter().map(show).collect::<Vec<_>>(),
    })
}

/// "Find mate" and "Prove".
#[derive(Deserialize)]
pub struct Prove {
    place: Place,
    /// Use the mate search, which looks only for a win of the side to move.
    mate: bool,
    milliseconds: u32,
}

impl Prove {
    pub fn answer<G: BoardGame>(&self, engines: &Engines<G>, context: &Context) -> Result<Value> {
        let situation = self.place.situation::<G>()?;
        ensure!(situation.game().ending().is_none(), "the game is over in this position");
        let time = Duration::from_millis(self.milliseconds.into());
        let mate = self.mate.then_some(LONGEST_MATE);
        let limits = Limits { time: Some(time), mate, shorten_until: Some(time / 5), ..Limits::default() };
        let analysis = engines.built_in(usize::MAX, context)?.analyse(&situation, &limits)?;
        let (position, mover) = (situation.position(), situation.position().side_to_move());
        let wins = |side: Side| {
            let length = analysis.mate().map_or(String::new(), |moves| format!(" in {}", moves.abs()));
            format!("{} wins{length}", G::PLAYER_TAGS[side.index()])
        };
        let finding = match (analysis.proven, analysis.mate()) {
            (Some(Verdict::Win), _) => Some(format!("{}, proven.", wins(mover))),
            (Some(Verdict::Loss), _) => Some(format!("{}, proven.", wins(!mover))),
            (Some(Verdict::Draw), _) => Some("A draw, proven.".to_owned()),
            (None, Some(moves)) => {
                Some(format!("{}, not proven.", wins(if moves > 0 { mover } else { !mover })))
            }
            (None, None) => None,
        };
        let line = if finding.is_some() { &analysis.line[..] } else { &[] };
        let nothing = if self.mate { "No forced win was found." } else { "Nothing could be proved." };
        Ok(json!({ "text": finding.as_deref().unwrap_or(nothing), "steps": Step::line(position, line) }))
    }
}
