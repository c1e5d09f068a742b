//! A slow move generator on an 8 by 8 array, which shares nothing with the real one.

use diarch_checkers::{BLACK, Position, WHITE};
use diarch_search::Rules;

type Cell = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    is_black: bool,
    is_king: bool,
}

#[derive(Clone, Copy)]
struct Grid {
    cells: [[Option<Piece>; 8]; 8],
    black_moves: bool,
}

fn dark_cells() -> impl Iterator<Item = Cell> {
    (0..8)
        .flat_map(|row| (0..8).map(move |column| (row, column)))
        .filter(|(row, column)| (row + column) % 2 == 1)
}

fn number((row, column): Cell) -> i32 {
    row * 4 + column / 2 + 1
}

impl Grid {
    fn of(position: &Position) -> Self {
        let mut grid = Self { cells: [[None; 8]; 8], black_moves: position.side_to_move() == BLACK };
        for cell in dark_cells() {
            let is_in = |set: u32| set >> (number(cell) - 1) & 1 == 1;
            let piece = Piece { is_black: is_in(position.pieces(BLACK)), is_king: is_in(position.kings()) };
            grid.put(cell, (piece.is_black || is_in(position.pieces(WHITE))).then_some(piece));
        }
        grid
    }

    /// `None` off the board.
    fn get(&self, (row, column): Cell) -> Option<Option<Piece>> {
        self.cells.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied()
    }

    fn put(&mut self, (row, column): Cell, piece: Option<Piece>) {
        self.cells[row as usize][column as usize] = piece;
    }

    /// The FEN after `piece` ends its move on `cell`.
    fn fen_after_landing(mut self, cell: Cell, mut piece: Piece) -> String {
        piece.is_king |= cell.0 == if piece.is_black { 7 } else { 0 };
        self.put(cell, Some(piece));
        let list = |is_black| {
            let item = |cell| {
                let piece = self.get(cell)?.filter(|piece| piece.is_black == is_black)?;
                Some(format!("{}{}", if piece.is_king { "K" } else { "" }, number(cell)))
            };
            dark_cells().filter_map(item).collect::<Vec<_>>().join(",")
        };
        format!("{}:W{}:B{}", if self.black_moves { 'W' } else { 'B' }, list(false), list(true))
    }

    /// Continues the jump of a piece that has been lifted off the board.
    fn jump(&self, at: Cell, piece: Piece, text: &str, found: &mut Vec<(String, String)>) {
        let before = found.len();
        for (down, right) in directions(piece) {
            let (over, landing) = ((at.0 + down, at.1 + right), (at.0 + 2 * down, at.1 + 2 * right));
            let is_enemy = self.get(over).flatten().is_some_and(|other| other.is_black != piece.is_black);
            if is_enemy && self.get(landing) == Some(None) {
                let mut next = *self;
                next.put(over, None);
                next.jump(landing, piece, &format!("{text}x{}", number(landing)), found);
            }
        }
        if found.len() == before && text.contains('x') {
            found.push((text.to_owned(), self.fen_after_landing(at, piece)));
        }
    }
}

fn directions(piece: Piece) -> impl Iterator<Item = Cell> {
    let all = [(1, -1), (1, 1), (-1, -1), (-1, 1)];
    all.into_iter().filter(move |&(down, _)| piece.is_king || (down == 1) == piece.is_black)
}

/// Every legal move with the FEN that it leads to, sorted.
pub fn moves_and_results(position: &Position) -> Vec<(String, String)> {
    let grid = Grid::of(position);
    let (mut jumps, mut steps) = (Vec::new(), Vec::new());
    for from in dark_cells() {
        let Some(piece) = grid.get(from).flatten().filter(|piece| piece.is_black == grid.black_moves) else {
            continue;
        };
        let mut lifted = grid;
        lifted.put(from, None);
        lifted.jump(from, piece, &number(from).to_string(), &mut jumps);
        for to in directions(piece).map(|(down, right)| (from.0 + down, from.1 + right)) {
            if grid.get(to) == Some(None) {
                steps.push((format!("{}-{}", number(from), number(to)), lifted.fen_after_landing(to, piece)));
            }
        }
    }
    let mut moves = if jumps.is_empty() { steps } else { jumps };
    moves.sort();
    moves
}
