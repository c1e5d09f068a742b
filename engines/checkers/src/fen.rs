//! PDN's FEN: `B:W21-32:B1-12`.

use diarch_search::{Rules, Side};

use crate::board::{BLACK, Square, Squares, WHITE};
use crate::position::{Position, SetupError};

/// Reads a FEN in any case, with or without spaces, quotes, its tag and a final dot.
pub fn parse(text: &str) -> Result<Position, String> {
    let text = without_spaces(&text.to_uppercase());
    let text = text.strip_prefix("[FEN").and_then(|tag| tag.strip_suffix(']')).unwrap_or(&text);
    let fields: Vec<_> = text.trim_matches(['"', '\'']).trim_end_matches('.').split(':').collect();
    let &[turn, first_list, second_list] = fields.as_slice() else {
        return Err("expected the side to move and two lists of squares, as in B:W21-32:B1-12".into());
    };
    let side_to_move =
        side_of(turn).ok_or_else(|| format!("the side to move must be B or W, not '{turn}'"))?;

    let mut pieces = [None; 2];
    let (mut kings, mut occupied) = (0, 0);
    for list in [first_list, second_list].into_iter().filter(|list| !list.is_empty()) {
        let (side, items) = list
            .split_at_checked(1)
            .and_then(|(colour, items)| Some((side_of(colour)?, items)))
            .ok_or_else(|| format!("the list '{list}' must start with B or W"))?;
        if pieces[side.index()].is_some() {
            return Err(format!("{} has two lists", Position::COLOURS[side.index()]));
        }
        let before = occupied;
        for item in items.split(',').filter(|item| !item.is_empty()) {
            let (squares, crowned) = parse_item(item)?;
            if squares & occupied != 0 {
                return Err(SetupError::SharedSquare(Square::first_of(squares & occupied)).to_string());
            }
            occupied |= squares;
            kings |= if crowned { squares } else { 0 };
        }
        pieces[side.index()] = Some(occupied ^ before);
    }
    let [black, white] = pieces.map(Option::unwrap_or_default);
    Position::crowning(black, white, kings, side_to_move).map_err(|error| error.to_string())
}

/// Spaces may stand for the commas, but `1 2` is never square 12. Among commas, a number that is set apart
/// by a space may well be no square, so the space stays and is refused.
fn without_spaces(text: &str) -> String {
    let between_numbers = if text.contains(',') { " " } else { "," };
    text.split_whitespace().fold(String::new(), |joined, word| {
        let separator = match (joined.bytes().last(), word.bytes().next()) {
            (Some(b'0'..=b'9'), Some(b'0'..=b'9')) => between_numbers,
            (Some(b'0'..=b'9'), Some(b'K')) => ",",
            _ => "",
        };
        joined + separator + word
    })
}

fn side_of(letter: &str) -> Option<Side> {
    match letter {
        // Black is also called Red.
        "B" | "R" => Some(BLACK),
        "W" => Some(WHITE),
        _ => None,
    }
}

/// Reads `7`, `K7` or `K4-6` as a set of squares, and whether they hold kings.
fn parse_item(item: &str) -> Result<(u32, bool), String> {
    let crowned = item.starts_with('K');
    let range = item.strip_prefix('K').unwrap_or(item);
    let (first, last) = match range.split_once('-') {
        Some((first, last)) if crowned => (first, last.strip_prefix('K').unwrap_or(last)),
        Some(ends) => ends,
        None => (range, range),
    };
    if !is_number(first) || !is_number(last) {
        return Err(format!("'{item}' is not a square"));
    }
    let (first, last) = (parse_square(first)?, parse_square(last)?);
    if first > last {
        return Err(format!("the range '{item}' runs backwards"));
    }
    Ok(((last.bit() - first.bit()) | last.bit(), crowned))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn parse_square(digits: &str) -> Result<Square, String> {
    let square = digits.parse().ok().and_then(Square::from_number);
    square.ok_or_else(|| format!("square {digits} is off the board, which has squares 1 to 32"))
}

/// Writes lists without ranges, which some engines misread.
pub fn write(position: &Position) -> String {
    let list = |side| {
        let crown = |square: Square| if position.kings() & square.bit() != 0 { "K" } else { "" };
        let items = Squares(position.pieces(side)).map(|square| format!("{}{square}", crown(square)));
        items.collect::<Vec<_>>().join(",")
    };
    let turn = if position.side_to_move() == BLACK { 'B' } else { 'W' };
    format!("{turn}:W{}:B{}", list(WHITE), list(BLACK))
}
