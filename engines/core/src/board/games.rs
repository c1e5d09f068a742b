//! Where the two games differ on the board.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use diarch_checkers::Move;
use diarch_checkers::book::BookMove;
use diarch_search::Rules;
use serde::Deserialize;

use super::Host;
use super::view::Evaluation;
use crate::analysis::{Analysable, Score, Situation};
use crate::ballots::{BALLOT_PLIES, Ballot, is_ballot};
use crate::checkerboard::book::SHIPPED_BOOK;
use crate::record::{Checkers, Chess};

/// Pieces as somebody has put them on the board.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetUp {
    cells: String,
    white_to_move: bool,
    /// Some of `KQkq`. Those whose king or rook has left its square are dropped.
    castling: String,
}

impl SetUp {
    fn cells(&self) -> Result<&[u8]> {
        ensure!(self.cells.len() == 64 && self.cells.is_ascii(), "a board has 64 cells");
        Ok(self.cells.as_bytes())
    }
}

pub trait BoardGame: Analysable {
    fn tables(host: &dyn Host) -> Arc<Self::Tablebases>;

    fn fen_of(set_up: &SetUp) -> Result<String>;

    /// A start that is drawn by lot: one of Chess960, or a ballot.
    fn random_opening() -> Situation<Self>;

    /// The moves that the book knows, each with a few words on it.
    fn book_moves(&self, host: &dyn Host) -> Result<Vec<(Self::Move, String)>>;
}

impl BoardGame for Chess {
    fn tables(host: &dyn Host) -> Arc<Self::Tablebases> {
        host.tablebases()
    }

    fn fen_of(set_up: &SetUp) -> Result<String> {
        let cells = set_up.cells()?;
        let rank = |row: usize| {
            let letters = set_up.cells[8 * row..][..8].to_owned();
            (1..=8).rev().fold(letters, |rank, gap| rank.replace(&".".repeat(gap), &gap.to_string()))
        };
        let homes = [('K', 60, 63, b"KR"), ('Q', 60, 56, b"KR"), ('k', 4, 7, b"kr"), ('q', 4, 0, b"kr")];
        let rights = homes.into_iter().filter_map(|(right, king, rook, pieces)| {
            (set_up.castling.contains(right) && [cells[king], cells[rook]] == *pieces).then_some(right)
        });
        let rights: String = rights.collect();
        let board = (0..8).map(rank).collect::<Vec<_>>().join("/");
        let turn = if set_up.white_to_move { 'w' } else { 'b' };
        Ok(format!("{board} {turn} {} - 0 1", if rights.is_empty() { "-" } else { &rights }))
    }

    fn random_opening() -> Situation<Self> {
        Situation::new(Self::shuffled_start(false, fastrand::shuffle))
    }

    fn book_moves(&self, host: &dyn Host) -> Result<Vec<(Self::Move, String)>> {
        let moves = host.book_moves(self)?;
        let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let share = |weight| format!("book, {:.0}%", 100.0 * f64::from(weight) / total);
        Ok(moves.iter().map(|&(mv, weight)| (mv, share(weight))).collect())
    }
}

impl BoardGame for Checkers {
    fn tables(host: &dyn Host) -> Arc<Self::Tablebases> {
        host.databases()
    }

    fn fen_of(set_up: &SetUp) -> Result<String> {
        let (mut white, mut black) = (Vec::new(), Vec::new());
        for (cell, &letter) in set_up.cells()?.iter().enumerate().filter(|&(_, &letter)| letter != b'.') {
            ensure!((cell / 8 + cell) % 2 == 1, "pieces stand only on the dark squares");
            let square = format!("{}{}", if letter.is_ascii_uppercase() { "K" } else { "" }, cell / 2 + 1);
            match letter {
                b'w' | b'W' => white.push(square),
                b'b' | b'B' => black.push(square),
                _ => bail!("'{}' is no piece of checkers", char::from(letter)),
            }
        }
        let turn = if set_up.white_to_move { 'W' } else { 'B' };
        Ok(format!("{turn}:W{}:B{}", white.join(","), black.join(",")))
    }

    fn random_opening() -> Situation<Self> {
        Situation { start: Self::start(), moves: Ballot::random().moves.clone() }
    }

    fn book_moves(&self, _host: &dyn Host) -> Result<Vec<(Self::Move, String)>> {
        let valued = |it: BookMove| {
            let value = Evaluation::of::<Self>(Score::Cp(it.value), self.side_to_move());
            (it.mv, format!("book, {}", value.text))
        };
        Ok(ballot_notes(self).unwrap_or_else(|| SHIPPED_BOOK.moves(self).into_iter().map(valued).collect()))
    }
}

/// The ballots that each move can lead to, if `position` comes before the end of one.
fn ballot_notes(position: &Checkers) -> Option<Vec<(Move, String)>> {
    /// The keys of the positions before each of a ballot's plies.
    static OPENINGS: LazyLock<Vec<Vec<u64>>> = LazyLock::new(|| {
        let successors = |level: &Vec<Checkers>| {
            Some(level.iter().flat_map(|it| it.legal_moves().into_iter().map(|mv| it.after(mv))).collect())
        };
        let levels = std::iter::successors(Some(vec![Checkers::start()]), successors).take(BALLOT_PLIES);
        levels.map(|level| level.iter().map(Checkers::key).collect()).collect()
    });
    let played = OPENINGS.iter().position(|keys| keys.contains(&position.key()))?;
    let is_last = played + 1 == BALLOT_PLIES;
    let note = |next: Checkers| match count_ballots(&next, BALLOT_PLIES - played - 1) {
        0 => "not in the deck".to_owned(),
        _ if is_last => Ballot::leading_to(next.key()).map(Ballot::to_string).unwrap_or_default(),
        1 => "1 ballot".to_owned(),
        count => format!("{count} ballots"),
    };
    Some(position.legal_moves().into_iter().map(|mv| (mv, note(position.after(mv)))).collect())
}

fn count_ballots(position: &Checkers, plies: usize) -> usize {
    if plies == 0 {
        return is_ballot(position.key()).into();
    }
    position.legal_moves().into_iter().map(|mv| count_ballots(&position.after(mv), plies - 1)).sum()
}
