//! Files that are untidy or damaged: what is read from them, and what is said about the rest.

mod damage;
mod puzzles;
mod records;

use std::sync::mpsc;

use diarch_core::analysis::Analysable;
use diarch_core::puzzle::{AnyPuzzle, Puzzle, Puzzles};
use diarch_core::record::{Lines, ParseError};

/// What `read` finds in the text, and every error and warning.
fn read<T, I: Iterator<Item = Result<T, ParseError>>>(
    text: &str,
    read: impl FnOnce(Lines) -> I,
) -> (Vec<T>, Vec<String>) {
    let (warnings, said) = mpsc::channel();
    let errors = warnings.clone();
    let items = read(Lines::of_text("f", text).on_warning(move |warning| _ = warnings.send(warning)));
    let items = items.filter_map(|item| item.map_err(|error| errors.send(error)).ok()).collect();
    (items, said.try_iter().map(|message| message.to_string()).collect())
}

/// Each puzzle's answer, a part at a time: `bm Ke2`, `dm 1` and so on.
fn answers(text: &str) -> (Vec<Vec<String>>, Vec<String>) {
    let (puzzles, said) = read(text, |lines| Puzzles::new(lines, None, false));
    let parts = |puzzle: &AnyPuzzle| match puzzle {
        AnyPuzzle::Chess(puzzle) => answer_parts(puzzle),
        AnyPuzzle::Checkers(puzzle) => answer_parts(puzzle),
    };
    (puzzles.iter().map(parts).collect(), said)
}

fn answer_parts<G: Analysable>(puzzle: &Puzzle<G>) -> Vec<String> {
    let (position, answer) = (puzzle.situation.position(), &puzzle.answer);
    let mut parts = Vec::from_iter(answer.best.iter().map(|&mv| format!("bm {}", position.record_move(mv))));
    parts.extend(answer.avoid.iter().map(|&mv| format!("am {}", position.record_move(mv))));
    parts.extend(position.write_line(&answer.line, G::record_move));
    parts.extend(answer.mate.map(|moves| format!("dm {moves}")));
    parts.extend(answer.verdict.map(|verdict| verdict.to_string()));
    parts
}
