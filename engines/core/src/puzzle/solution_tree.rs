//! A problem's solution as a magazine prints it: the key, then each defence with its answer, indented.

use super::{Defence, Play};
use crate::analysis::Analysable;

impl<M: Copy> Play<M> {
    /// The tree below this key, a line for each defence.
    pub fn write_tree<G: Analysable<Move = M>>(&self, position: &G) -> String {
        let mut text = String::new();
        self.write(&mut text, position, 1);
        text
    }

    fn write<G: Analysable<Move = M>>(&self, text: &mut String, position: &G, number: usize) {
        let names = |position: &G, number: usize, moves: &[M]| {
            let numbered = moves.iter().map(|&mv| format!("{number}. {}", position.record_move(mv)));
            numbered.collect::<Vec<_>>().join(", ")
        };
        let next = position.after(self.mv);
        *text += &names(position, number, &[self.mv]);
        *text += if number == 1 { "!" } else { "" };
        if !self.duals.is_empty() {
            *text += &format!("  dual: {}", names(position, number, &self.duals));
        }
        if self.is_zugzwang {
            *text += "  zugzwang";
        } else if let Some(passed) = next.passed().filter(|_| !self.threats.is_empty()) {
            *text += &format!("  threat: {}", names(&passed, number + 1, &self.threats));
        }
        *text += "\n";
        for Defence { mv, answer } in &self.defences {
            *text += &format!("{}{number}... {} ", "    ".repeat(number), next.record_move(*mv));
            answer.write(text, &next.after(*mv), number + 1);
        }
    }
}
