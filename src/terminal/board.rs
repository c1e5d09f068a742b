//! The board as a terminal shows it.

use std::io::IsTerminal;

use crate::record::{GameKind, Piece, Recordable};

/// Of the terminal's 256 colours: light and dark squares, and the same on the last move's path.
const SQUARES: [[u8; 2]; 2] = [[180, 137], [185, 142]];
const WHITE: u8 = 231;
const BLACK: u8 = 16;
const FAINT: u8 = 94;

#[derive(Clone, Copy)]
pub struct BoardStyle {
    pub has_colour: bool,
    /// Whether Black is at the bottom.
    pub is_flipped: bool,
}

impl BoardStyle {
    pub fn new(is_flipped: bool) -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let has_colour =
            std::io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb";
        Self { has_colour, is_flipped }
    }

    /// `path` is the last move's cells.
    pub fn draw<G: Recordable>(self, position: &G, path: &[usize]) -> String {
        let (cells, is_chess) = (position.cells(), G::KIND == GameKind::Chess);
        let turn = |step: usize| if self.is_flipped { 7 - step } else { step };
        let mut text = String::new();
        for row in (0..8).map(turn) {
            text += &if is_chess { format!(" {} ", 8 - row) } else { " ".to_owned() };
            for cell in (0..8).map(|column| 8 * row + turn(column)) {
                text += &self.square(G::KIND, cell, cells[cell], path.contains(&cell));
            }
            text = text.trim_end().to_owned() + if self.has_colour { "\x1b[0m\n" } else { "\n" };
        }
        if is_chess {
            let files: Vec<_> =
                (0..8).map(|column| char::from(b'a' + turn(column) as u8).to_string()).collect();
            text += &format!("    {}\n", files.join("  "));
        }
        text
    }

    fn square(self, kind: GameKind, cell: usize, content: Option<Piece>, is_marked: bool) -> String {
        let is_dark = (cell / 8 + cell % 8) % 2 == 1;
        let number = match kind {
            GameKind::Chess => String::new(),
            GameKind::Checkers if is_dark => format!("{:2}", cell / 2 + 1),
            GameKind::Checkers => "  ".to_owned(),
        };
        if !self.has_colour {
            let letter =
                if kind == GameKind::Chess || is_dark { content.map_or('.', Piece::letter) } else { ' ' };
            return if is_marked { format!("{number}[{letter}]") } else { format!("{number} {letter} ") };
        }
        let symbol = match content {
            None => ' ',
            Some(Piece::Chess(piece)) => piece.kind().figurine(),
            Some(Piece::Checkers(piece)) if piece.is_king => '♚',
            Some(Piece::Checkers(_)) => '●',
        };
        let is_white = content.is_some_and(Piece::is_white);
        let (paper, ink) =
            (SQUARES[usize::from(is_marked)][usize::from(is_dark)], if is_white { WHITE } else { BLACK });
        format!("\x1b[48;5;{paper}m\x1b[38;5;{FAINT}m{number} \x1b[38;5;{ink}m{symbol} ")
    }
}
