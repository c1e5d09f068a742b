//! Writes a puzzle with its solution, in a form that `solve` reads back.

use diarch_search::Verdict;

use super::problem::STIPULATION_TAG;
use super::{Attempt, ID_TAG, Puzzle};
use crate::analysis::{Analysable, Analysis, Score};
use crate::record::{Epd, Line, Outcome, Ply, Record, Spelling, Tags};
use crate::review::GamePuzzle;

/// A game's tags that would be false of one position from it.
const WHOLE_GAME_TAGS: [&str; 6] = ["FEN", "SetUp", "Result", "PlyCount", "WhiteAccuracy", "BlackAccuracy"];
const PROVEN: &str = ", proven";

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Epd,
    /// PGN for chess and PDN for checkers.
    Record,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "epd" => Some(Self::Epd),
            "pgn" | "pdn" => Some(Self::Record),
            _ => None,
        }
    }

    /// A problem keeps its stipulation, and in a record all of its variations.
    pub fn write<G: Analysable>(self, puzzle: &Puzzle<G>, attempt: &Attempt<G>) -> String {
        let (position, proof) = (puzzle.situation.position(), attempt.proof.as_ref());
        let statement = puzzle.problem.map(|problem| problem.statement(position.side_to_move()));
        match self {
            Self::Epd => {
                let mut epd = epd(puzzle, &attempt.analysis);
                epd.operations.extend(statement.map(|text| ("stip".to_owned(), vec![text])));
                format!("{epd}\n")
            }
            Self::Record => {
                let mut record = record(puzzle, &attempt.analysis);
                statement.into_iter().for_each(|text| record.tags.push(STIPULATION_TAG, text));
                let variations = proof.map(|proof| proof.variations(&position));
                record.line.plies = variations.filter(|plies| !plies.is_empty()).unwrap_or(record.line.plies);
                record.write(Spelling::Standard)
            }
        }
    }

    /// The same, with the game's tags and the move that was played.
    pub fn write_from_game<G: Analysable>(self, found: &GamePuzzle<G>) -> String {
        let GamePuzzle { puzzle, solution, played, mark, .. } = found;
        let mut tags = found.tags.clone();
        WHOLE_GAME_TAGS.iter().for_each(|name| tags.remove(name));
        found.tags.get("Result").into_iter().for_each(|result| tags.set("GameResult", result));
        match self {
            Self::Epd => {
                let mut epd = epd(puzzle, solution);
                epd.operations.push(("am".to_owned(), vec![epd.position.record_move(*played)]));
                let pairs: Vec<_> = tags.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                epd.operations.extend((!pairs.is_empty()).then(|| ("c1".to_owned(), vec![pairs.join(", ")])));
                format!("{epd}\n")
            }
            Self::Record => {
                tags.set(ID_TAG, &puzzle.id);
                let mut record = Record { tags, ..record(puzzle, solution) };
                let plies = &mut record.line.plies;
                // A line that ends with the opponent's move could be read as the opponent's puzzle.
                if plies.len().is_multiple_of(2) {
                    plies.pop();
                }
                let comments = vec!["Played in the game.".to_owned()];
                let mistake = Ply { glyphs: vec![mark.glyph()], comments, ..Ply::new(Some(*played)) };
                if let Some(first) = plies.first_mut() {
                    first.variations.push(Line { comments: Vec::new(), plies: vec![mistake] });
                }
                record.write(Spelling::Standard)
            }
        }
    }
}

/// Whether a record opens with the comment that [`Format::write`] gives the solution of a lost position.
pub(super) fn is_lost_solution<G: Analysable>(record: &Record<G>) -> bool {
    let score = record.line.comments.first().map_or("", |comment| comment.trim_end_matches(PROVEN));
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    score == "table loss" || ["loses in ", "-"].iter().filter_map(|it| score.strip_prefix(it)).any(is_number)
}

fn epd<G: Analysable>(puzzle: &Puzzle<G>, solution: &Analysis<G::Move>) -> Epd<G> {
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

fn record<G: Analysable>(puzzle: &Puzzle<G>, solution: &Analysis<G::Move>) -> Record<G> {
    let start = puzzle.situation.position();
    let mut tags = Tags::default();
    tags.push("Event", &puzzle.id);
    let proof = if solution.proven.is_some() { PROVEN } else { "" };
    let comments = Vec::from_iter(solution.score.map(|score| format!("{score}{proof}")));
    let outcome = solution.verdict(&G::SCALE).map(|verdict| match verdict {
        Verdict::Win => Outcome::win_for(start.side_to_move()),
        Verdict::Draw => Outcome::Draw,
        Verdict::Loss => Outcome::win_for(!start.side_to_move()),
    });
    let plies = solution.line.iter().map(|&mv| Ply::new(Some(mv))).collect();
    Record { tags, start, line: Line { comments, plies }, outcome }
}
