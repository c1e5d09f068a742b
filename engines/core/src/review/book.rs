//! The moves that nobody chose: those of an opening book, and a ballot in checkers.

use crate::analysis::Analysable;
use crate::ballots::{BALLOT_PLIES, Class, ballot_of};
use crate::record::Record;

/// By ply.
pub(super) fn book_plies<G: Analysable>(record: &Record<G>) -> Vec<bool> {
    let ballot_plies = if opens_with_ballot(record) { BALLOT_PLIES } else { 0 };
    let plies = record.line.plies.iter().enumerate();
    plies.map(|(index, ply)| index < ballot_plies || ply.comments.iter().any(|it| says_book(it))).collect()
}

/// Records seldom say whether the opening was drawn by lot, so every opening of the deck is taken to be.
fn opens_with_ballot<G: Analysable>(record: &Record<G>) -> bool {
    ballot_of(record).is_some_and(|ballot| ballot.class != Class::Barred)
}

/// Match runners and GUIs write `book`, `(Book)`, `Book move` or `book, White mates`, and may put commands
/// such as `[%clk 0:05:00]` in the same comment. A sentence about a book does not count.
fn says_book(comment: &str) -> bool {
    let prose = comment.split(['[', ']']).filter(|part| !part.starts_with('%'));
    let mut phrases = prose.flat_map(|part| part.split([',', ';', '.', '(', ')'])).map(str::trim);
    let first = phrases.find(|phrase| !phrase.is_empty()).unwrap_or_default();
    let names = ["book", "book move", "last book move", "ballot", "ballot move"];
    names.iter().any(|name| first.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::says_book;

    #[test]
    fn only_a_comment_that_labels_the_move_counts() {
        for comment in
            ["book", " (Book) ", "Book move.", "book, Draw", "[%clk 0:05:00.1] book", "[%eval 0.35] book"]
        {
            assert!(says_book(comment), "{comment}");
        }
        for comment in ["out of book", "Book says Nf3", "+0.31/14 0.2s", "[%clk 0:05:00]", ""] {
            assert!(!says_book(comment), "{comment}");
        }
    }
}
