//! A problem's solution as a magazine prints it.

use diarch_search::{Goal, Side, Solutions};

use super::composer::is_goal;
use super::{Composition, Defence, Play, Proof, Solved};
use crate::analysis::Analysable;

impl<M: Copy> Proof<M> {
    /// The set play, and then every solution, each after an empty line.
    pub fn write_solutions<G: Analysable<Move = M>>(&self, root: &G) -> String {
        let passed = root.passed().unwrap_or(*root);
        let (set_play, solutions) = match &self.play {
            Solved::Tree(Composition { set_play, keys, .. }) => {
                let set_play = set_play.iter().map(|defence| self.defence(&passed, defence, 1, 0));
                (set_play.collect(), keys.iter().map(|(_, key)| self.tree(root, key, 1, 0)).collect())
            }
            Solved::Lines { solutions, set_play } => {
                let set_play = set_play.as_ref().map(|set_play| self.lines(&passed, set_play, true));
                (set_play.unwrap_or_default(), vec![self.lines(root, solutions, false)])
            }
        };
        let set_play: String = if set_play.is_empty() { set_play } else { format!("Set play:\n{set_play}") };
        let parts = [set_play].into_iter().chain(solutions).filter(|part| !part.is_empty());
        parts.map(|part| format!("\n{part}")).collect()
    }

    /// A help or series solution on one line. The side that is helped has the first move of each pair.
    pub fn write_line<G: Analysable<Move = M>>(&self, start: &G, line: &[M]) -> String {
        let (stipulation, moves) = (self.problem.stipulation, self.replay(start, line));
        let starts_late = !stipulation.is_series() && line.len() % 2 == 1;
        let leader: Side = if starts_late { !start.side_to_move() } else { start.side_to_move() };
        let (mut words, mut number) =
            (Vec::from_iter(starts_late.then(|| "1...".to_owned())), usize::from(starts_late));
        for (position, mv) in moves {
            if position.side_to_move() == leader {
                number += 1;
                words.push(format!("{number}."));
            }
            words.push(self.name(&position, mv));
        }
        words.join(" ")
    }

    fn lines<G: Analysable<Move = M>>(
        &self,
        start: &G,
        solutions: &Solutions<M>,
        is_set_play: bool,
    ) -> String {
        let full_length = self.problem.stipulation.plies() as usize - usize::from(is_set_play);
        let write = |line: &Vec<M>| match self.problem.stipulation.is_series() && is_set_play {
            true => format!("1... {}\n", self.name(start, line[0])),
            false => self.write_line(start, line) + if line.len() < full_length { "  short\n" } else { "\n" },
        };
        let unlisted = solutions.full_count + solutions.short_count - solutions.lines.len() as u64;
        solutions
            .lines
            .iter()
            .map(write)
            .chain((unlisted > 0).then(|| format!("and {unlisted} more\n")))
            .collect()
    }

    fn name<G: Analysable<Move = M>>(&self, position: &G, mv: M) -> String {
        let stalemates =
            self.problem.stipulation.goal == Goal::Stalemate && is_goal(&position.after(mv), Goal::Stalemate);
        position.record_move(mv) + if stalemates { "=" } else { "" }
    }

    /// The rest of a line that ends with `play`, and below it each defence that parries the threat.
    fn tree<G: Analysable<Move = M>>(
        &self,
        position: &G,
        play: &Play<M>,
        number: usize,
        indent: usize,
    ) -> String {
        let names = |position: &G, number: usize, moves: &[M]| {
            let numbered = moves.iter().map(|&mv| format!("{number}. {}", self.name(position, mv)));
            numbered.collect::<Vec<_>>().join(", ")
        };
        let next = position.after(play.mv);
        let mut text = names(position, number, &[play.mv]) + if number == 1 { "!" } else { "" };
        if !play.duals.is_empty() {
            text += &format!("  dual: {}", names(position, number, &play.duals));
        }
        if play.is_zugzwang {
            text += "  zugzwang";
        } else if let Some(passed) = next.passed().filter(|_| !play.threats.is_empty()) {
            text += &format!("  threat: {}", names(&passed, number + 1, &play.threats));
        }
        text += "\n";
        let defences = play.defences.iter().filter(|defence| defence.parries);
        text.extend(defences.map(|defence| self.defence(&next, defence, number, indent + 1)));
        text
    }

    fn defence<G: Analysable<Move = M>>(
        &self,
        position: &G,
        defence: &Defence<M>,
        number: usize,
        indent: usize,
    ) -> String {
        let start = format!("{}{number}... {}", "    ".repeat(indent), self.name(position, defence.mv));
        match &defence.answer {
            Some(answer) => {
                format!("{start} {}", self.tree(&position.after(defence.mv), answer, number + 1, indent))
            }
            None => start + "\n",
        }
    }
}
