//! `d`, `eval` and `bench`. They are no part of UCI, but wrappers written for Stockfish send them and
//! wait for its labels, so the replies have its layout.

use anyhow::Result;
use diarch_chess::{Piece, Position, Square, WHITE};
use diarch_search::{Game, Notation, Rules};

use super::Uci;
use crate::bench;

const RULE: &str = " +---+---+---+---+---+---+---+---+";
const FILES: &str = "   a   b   c   d   e   f   g   h";

impl Uci {
    /// After a broken `position` it says so, and shows the last good one.
    pub(super) fn show_position(&self) {
        let position = self.position_or_inform().unwrap_or(*self.game.position());
        let ranks: String =
            (0..8).rev().map(|rank| format!("{}\n{RULE}\n", rank_line(&position, rank))).collect();
        let checkers: String = position.checkers().map(|square| format!(" {square}")).collect();
        let (fen, key) = (position.fen(), position.key());
        self.sink
            .send(format!("\n{RULE}\n{ranks}{FILES}\n\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}"));
    }

    pub(super) fn show_evaluation(&mut self) {
        let Some(position) = self.position_or_inform() else {
            return self.sink.send("Final evaluation: none (no position)");
        };
        let hundredths = self.engine.evaluate(&position).hundredths(Position::UNIT);
        let pawns = |hundredths: i32| format!("{:+.2}", f64::from(hundredths) / 100.0);
        let mover = position.side_to_move();
        let caveat = if position.in_check() { ", unreliable in check" } else { "" };
        let colour = Position::COLOURS[mover.index()];
        self.inform(format!("evaluation {} for {colour}, to move{caveat}", pawns(hundredths)));
        if position.in_check() {
            return self.sink.send("Final evaluation: none (in check)");
        }
        let for_white = if mover == WHITE { hundredths } else { -hundredths };
        self.sink.send(format!("Final evaluation {} (white side)\n", pawns(for_white)));
    }

    pub(super) fn bench(&self, arguments: &str) -> Result<()> {
        if !arguments.is_empty() {
            self.inform(format!("bench always makes the same search, and ignores '{arguments}'"));
        }
        let total = bench::run::<Position>(|line| self.sink.send(line))?;
        self.sink.send(format!("Nodes/second : {}\n{}", total.nodes_per_second(), bench::summary(total)));
        Ok(())
    }
}

fn rank_line(position: &Position, rank: u8) -> String {
    let letter = |file| position.piece(Square::new(file, rank)).map_or(' ', Piece::letter);
    let cells: String = (0..8).map(|file| format!(" | {}", letter(file))).collect();
    format!("{cells} | {}", rank + 1)
}
