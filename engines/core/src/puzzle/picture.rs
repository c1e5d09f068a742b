//! A position as SVG, with arrows for the first moves of a line.

use diarch_search::Side;

use crate::record::{GameKind, Piece, Recordable};

const CELL: usize = 50;
/// More would hide the board.
const ARROWS: usize = 7;
/// For the solver's moves, and for the replies.
const ARROW_COLOURS: [&str; 2] = ["#15781b", "#b02020"];

/// Chess is seen from the solver's side, and checkers from White's, as its books print it.
pub fn picture<G: Recordable>(title: &str, position: &G, line: &[G::Move]) -> String {
    let is_flipped = G::KIND == GameKind::Chess && position.side_to_move() == Side::Second;
    let corner = |cell: usize| {
        let cell = if is_flipped { 63 - cell } else { cell };
        (CELL * (cell % 8), CELL * (cell / 8))
    };
    let side = 8 * CELL;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" width="{side}" height="{side}" font-family="sans-serif">"#
        ),
        format!("<title>{}</title>", escape(title)),
    ];
    for (index, colour) in ARROW_COLOURS.iter().enumerate() {
        parts.push(format!(r#"<marker id="head{index}" markerWidth="3" markerHeight="3" refX="2" refY="1.5" orient="auto"><path d="M0 0L3 1.5L0 3z" fill="{colour}"/></marker>"#));
    }
    for (cell, content) in position.cells().into_iter().enumerate() {
        parts.push(square(G::KIND, cell, corner(cell)));
        parts.extend(content.map(|content| piece(content, corner(cell))));
    }
    let mut position = *position;
    for (ply, &mv) in line.iter().take(ARROWS).enumerate() {
        let centres: Vec<_> =
            position.path(mv).into_iter().map(corner).map(|(x, y)| (x + CELL / 2, y + CELL / 2)).collect();
        parts.push(arrow(&centres, ply));
        position.apply(mv);
    }
    parts.join("\n") + "\n</svg>\n"
}

fn square(kind: GameKind, cell: usize, (x, y): (usize, usize)) -> String {
    let (row, column) = (cell / 8, cell % 8);
    let is_dark = (row + column) % 2 == 1;
    let name = match kind {
        GameKind::Chess if x == 0 || y == 7 * CELL => {
            format!("{}{}", char::from(b'a' + column as u8), 8 - row)
        }
        GameKind::Checkers if is_dark => (cell / 2 + 1).to_string(),
        _ => String::new(),
    };
    let fill = if is_dark { "#b58863" } else { "#f0d9b5" };
    let label = format!(r##"<text x="{}" y="{}" font-size="9" fill="#3a2a1a">{name}</text>"##, x + 2, y + 9);
    format!(r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}"/>"#)
        + if name.is_empty() { "" } else { &label }
}

fn piece(piece: Piece, (x, y): (usize, usize)) -> String {
    let place = format!(r##"transform="translate({x} {y})" stroke="#111""##);
    if let Piece::Chess(chessman) = piece {
        let (fill, outline) = if piece.is_white() { ("#fff", 2.5) } else { ("#111", 0.0) };
        // The variation selector keeps the pawn from being drawn as an emoji.
        let glyph = chessman.kind().figurine();
        return format!(
            r#"<text {place} x="25" y="41" font-size="44" text-anchor="middle" paint-order="stroke" fill="{fill}" stroke-width="{outline}">{glyph}&#xfe0e;</text>"#
        );
    }
    let fill = if piece.is_white() { "#fafafa" } else { "#222" };
    let crown = if matches!(piece, Piece::Checkers(piece) if piece.is_king) {
        r##"<path d="M16 34v-13l5 6 5-8 5 8 5-6v13z" fill="#d9a521"/>"##
    } else {
        ""
    };
    format!(r#"<g {place}><circle cx="26" cy="27" r="18" fill="{fill}"/>{crown}</g>"#)
}

/// Each carries its number in the line, and later ones are fainter.
fn arrow(centres: &[(usize, usize)], ply: usize) -> String {
    let (side, opacity) = (ply % 2, 85 - 7 * ply);
    let colour = ARROW_COLOURS[side];
    let points: Vec<_> = centres.iter().map(|(x, y)| format!("{x},{y}")).collect();
    let (x, y) = (centres[0].0.midpoint(centres[1].0), centres[0].1.midpoint(centres[1].1));
    format!(
        r##"<g opacity="0.{opacity}"><polyline points="{}" fill="none" stroke="{colour}" stroke-width="6" stroke-linejoin="round" marker-end="url(#head{side})"/><circle cx="{x}" cy="{y}" r="8" fill="{colour}"/><text x="{x}" y="{}" font-size="11" text-anchor="middle" fill="#fff">{}</text></g>"##,
        points.join(" "),
        y + 4,
        ply + 1,
    )
}

fn escape(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&c);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, " ")
}
