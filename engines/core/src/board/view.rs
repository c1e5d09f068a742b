//! Positions, moves and scores as a page shows them. It needs no rules to do so.

use anyhow::{Context, Result};
use diarch_search::Side;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysable, Score, Situation};
use crate::record::{Piece, Ply, Recordable, Tags};

const NULL_MOVE: &str = "--";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Start {
    fen: String,
    #[serde(default)]
    chess960: bool,
}

impl Start {
    pub fn of<G: Recordable>(position: &G) -> Self {
        Self { fen: position.fen(), chess960: position.is_chess960() }
    }

    pub fn position<G: Recordable>(&self) -> Result<G> {
        let mut tags = Tags::default();
        tags.push("FEN", &self.fen);
        tags.push("Variant", if self.chess960 { "Chess960" } else { "" });
        Ok(G::set_up(&tags)?)
    }
}

/// A position, by the moves that lead to it.
#[derive(Serialize, Deserialize)]
pub struct Place {
    start: Start,
    moves: Vec<String>,
}

impl Place {
    pub fn of<G: Recordable>(situation: &Situation<G>) -> Self {
        let moves = situation.start.write_line(&situation.moves, G::protocol_move);
        Self { start: Start::of(&situation.start), moves }
    }

    /// Nothing repeats across a null move, so the past ends at the last one.
    pub fn situation<G: Recordable>(&self) -> Result<Situation<G>> {
        let mut situation = Situation::new(self.start.position::<G>()?);
        let mut position = situation.start;
        for text in &self.moves {
            let ply = read_ply(&position, text)?;
            position = ply.played_in(&position);
            match ply.mv {
                Some(mv) => situation.moves.push(mv),
                None => situation = Situation::new(position),
            }
        }
        Ok(situation)
    }
}

pub fn read_ply<G: Recordable>(position: &G, text: &str) -> Result<Ply<G::Move>> {
    if text == NULL_MOVE {
        return position.passed().map(|_| Ply::new(None)).context("no null move is possible here");
    }
    Ok(Ply::new(Some(position.parse_move(text)?)))
}

#[derive(Default, Serialize)]
pub struct Position {
    fen: String,
    /// The letter of the piece on each cell, or a dot.
    cells: String,
    turn: &'static str,
    /// The cell of a king in check.
    check: Option<usize>,
}

impl Position {
    pub fn of<G: Recordable>(position: &G) -> Self {
        Self {
            fen: position.fen(),
            cells: position.cells().iter().map(|cell| cell.map_or('.', Piece::letter)).collect(),
            turn: G::COLOURS[position.side_to_move().index()],
            check: position.checked_cell(),
        }
    }
}

/// A move, and the position after it.
#[derive(Default, Serialize)]
pub struct Step {
    /// In the protocol's notation, for later requests.
    #[serde(rename = "move")]
    mv: String,
    name: String,
    path: Vec<usize>,
    /// Moving the king onto this cell castles too.
    #[serde(skip_serializing_if = "Option::is_none")]
    rook: Option<usize>,
    position: Position,
}

impl Step {
    pub fn of<G: Recordable>(position: &G, mv: Option<G::Move>) -> Self {
        let write = |write: fn(&G, G::Move) -> String| mv.map_or(NULL_MOVE.into(), |mv| write(position, mv));
        Self {
            mv: write(G::protocol_move),
            name: write(G::record_move),
            path: mv.map(|mv| position.path(mv)).unwrap_or_default(),
            rook: mv.and_then(G::castling_rook),
            position: Position::of(&Ply::new(mv).played_in(position)),
        }
    }

    /// Stands for no move, at the root of a tree.
    pub fn to<G: Recordable>(position: &G) -> Self {
        Self { position: Position::of(position), ..Self::default() }
    }

    pub fn line<G: Recordable>(mut position: G, moves: &[G::Move]) -> Vec<Self> {
        let step = |&mv| {
            let step = Self::of(&position, Some(mv));
            position.apply(mv);
            step
        };
        moves.iter().map(step).collect()
    }
}

/// For White, in both games.
#[derive(Serialize)]
pub struct Evaluation {
    pub text: String,
    /// From 0 to 1.
    chances: f64,
}

impl Evaluation {
    /// `score` is for `mover`.
    pub fn of<G: Analysable>(score: Score, mover: Side) -> Self {
        let is_white = G::COLOURS[mover.index()] == "white";
        let chances = G::SCALE.winning_chances(score);
        let chances = if is_white { chances } else { 1.0 - chances };
        let sign = if chances < 0.5 { '−' } else { '+' };
        let text = match score {
            Score::Mate(0) => format!("{sign}#"),
            Score::Mate(moves) => format!("{sign}#{}", moves.abs()),
            _ if score.is_table_win() || score.of_last_move().is_table_win() => format!("{sign}TB"),
            Score::Cp(0) => "0.00".to_owned(),
            Score::Cp(value) => format!("{sign}{:.2}", f64::from(value.abs()) / 100.0),
        };
        Self { text, chances: (1000.0 * chances).round() / 1000.0 }
    }
}
