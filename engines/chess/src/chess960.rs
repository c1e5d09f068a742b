//! The start positions of Chess960.

use crate::position::Position;

impl Position {
    /// A random start, from any way to shuffle. In a `double` one each side has a back rank of its own.
    pub fn shuffled_start(double: bool, mut shuffle: impl FnMut(&mut [u8])) -> Self {
        let black = back_rank(&mut shuffle);
        let white = if double { back_rank(&mut shuffle) } else { black.clone() }.to_uppercase();
        let fen = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq -");
        Self::from_fen_of_variant(&fen, Some(true)).expect("a shuffled start is valid")
    }
}

/// Shuffles until the bishops are on both colours and the king is between the rooks.
fn back_rank(shuffle: &mut impl FnMut(&mut [u8])) -> String {
    let mut pieces = *b"rnbqkbnr";
    loop {
        shuffle(&mut pieces);
        let rank: String = pieces.iter().map(|&piece| char::from(piece)).collect();
        let bishop_files: usize = rank.match_indices('b').map(|(file, _)| file).sum();
        if bishop_files % 2 == 1 && rank.replace(['n', 'b', 'q'], "") == "rkr" {
            return rank;
        }
    }
}
