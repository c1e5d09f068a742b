//! Writes a puzzle with its solution, in a form that `solve` reads back.

use std::path::Path;

use anyhow::bail;
use diarch_search::Verdict;

use super::Puzzle;
use crate::adviser::{Advised, Opinion, describe};
use crate::client::Score;
use crate::record::{Epd, Line, Outcome, Ply, Record, Spelling, Tags};

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Positions,
    /// PGN for chess and PDN for checkers.
    Games,
}

impl Format {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "epd" => Ok(Self::Positions),
            "pgn" | "pdn" => Ok(Self::Games),
            _ => bail!("the name {} must end in .epd, .pgn or .pdn, to tell the format", path.display()),
        }
    }

    pub fn write<G: Advised>(self, puzzle: &Puzzle<G>, solution: &Opinion<G::Move>) -> String {
        match self {
            Self::Positions => format!("{}\n", epd(puzzle, solution)),
            Self::Games => record(puzzle, solution).write(Spelling::Standard),
        }
    }
}

fn epd<G: Advised>(puzzle: &Puzzle<G>, solution: &Opinion<G::Move>) -> Epd<G> {
    let position = puzzle.situation.position();
    let line = position.write_line(&solution.line, G::record_move);
    let score = solution.score.map(|score| match score {
        Score::Cp(value) => ("ce", vec![value.to_string()]),
        Score::Mate(moves) => ("dm", vec![moves.to_string()]),
    });
    let best = ("bm", Vec::from_iter(line.first().cloned()));
    let operations = [best].into_iter().chain(score).chain([("pv", line), ("id", vec![puzzle.id.clone()])]);
    let given = operations.filter(|(_, operands)| !operands.is_empty());
    Epd { position, operations: given.map(|(opcode, operands)| (opcode.to_owned(), operands)).collect() }
}

fn record<G: Advised>(puzzle: &Puzzle<G>, solution: &Opinion<G::Move>) -> Record<G> {
    let start = puzzle.situation.position();
    let mut tags = Tags::default();
    tags.push("Event", &puzzle.id);
    let proof = if solution.certainty.is_some() { ", proven" } else { "" };
    let comments = Vec::from_iter(solution.score.map(|score| describe(score) + proof));
    let outcome = solution.verdict(&G::SCALE).map(|verdict| match verdict {
        Verdict::Win => Outcome::win_for(start.side_to_move()),
        Verdict::Draw => Outcome::Draw,
        Verdict::Loss => Outcome::win_for(!start.side_to_move()),
    });
    let plies = solution.line.iter().map(|&mv| Ply::new(Some(mv))).collect();
    Record { tags, start, line: Line { comments, plies }, outcome }
}
