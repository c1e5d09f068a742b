//! A problem's solutions as the moves and variations of a record.

use super::{Defence, Play, Proof, Solved};
use crate::analysis::Analysable;
use crate::record::{Line, Ply};

/// The numeric annotation glyphs for `!` and `?`.
const GOOD: u8 = 1;
const BAD: u8 = 2;

impl<M: Copy> Proof<M> {
    /// The first solution is the main line. A pass, in a series or before set play, is a null move.
    pub(in crate::puzzle) fn variations<G: Analysable<Move = M>>(&self, root: &G) -> Vec<Ply<M>> {
        let passed = root.passed().unwrap_or(*root);
        let (mut lines, set_play): (Vec<_>, Vec<_>) = match &self.play {
            Solved::Tree(tree) => {
                let keys = tree.keys.iter().map(|(_, key)| marked(play(key), GOOD));
                let tries = tree.tries.iter().flatten().filter(|_| !tree.keys.is_empty());
                let tries = tries
                    .map(|&(mv, defence)| [marked(single(mv), BAD), marked(single(defence), GOOD)].concat());
                (keys.chain(tries).collect(), tree.set_play.iter().map(defence).collect())
            }
            Solved::Lines { solutions, set_play } => (
                solutions.lines.iter().map(|line| self.with_passes(root, line)).collect(),
                set_play
                    .iter()
                    .flat_map(|it| &it.lines)
                    .map(|line| self.with_passes(&passed, line))
                    .collect(),
            ),
        };
        if !lines.is_empty() && !set_play.is_empty() {
            lines.push(after_pass("Set play", alternatives(set_play)));
        }
        alternatives(lines)
    }

    fn with_passes<G: Analysable<Move = M>>(&self, start: &G, line: &[M]) -> Vec<Ply<M>> {
        let (mut plies, mut turn) = (Vec::new(), start.side_to_move());
        for (position, mv) in self.replay(start, line) {
            plies.extend((position.side_to_move() != turn).then(|| Ply::new(None)));
            plies.push(Ply::new(Some(mv)));
            turn = !position.side_to_move();
        }
        plies
    }
}

fn play<M: Copy>(play: &Play<M>) -> Vec<Ply<M>> {
    let mut replies: Vec<_> = play.defences.iter().map(defence).collect();
    if !play.threats.is_empty() && !replies.is_empty() {
        replies.push(after_pass("Threat", alternatives(play.threats.iter().map(|&mv| single(mv)).collect())));
    }
    let mut main = single(play.mv);
    main[0].comments.extend(play.is_zugzwang.then(|| "Zugzwang".to_owned()));
    main.extend(alternatives(replies));
    alternatives([main].into_iter().chain(play.duals.iter().map(|&mv| single(mv))).collect())
}

fn defence<M: Copy>(defence: &Defence<M>) -> Vec<Ply<M>> {
    single(defence.mv).into_iter().chain(defence.answer.iter().flat_map(play)).collect()
}

fn single<M>(mv: M) -> Vec<Ply<M>> {
    vec![Ply::new(Some(mv))]
}

fn marked<M>(mut plies: Vec<Ply<M>>, glyph: u8) -> Vec<Ply<M>> {
    plies[0].glyphs.push(glyph);
    plies
}

fn after_pass<M>(comment: &str, plies: Vec<Ply<M>>) -> Vec<Ply<M>> {
    [Ply { comments: vec![comment.to_owned()], ..Ply::new(None) }].into_iter().chain(plies).collect()
}

/// The first of `lines`, with the others as its variations.
fn alternatives<M>(lines: Vec<Vec<Ply<M>>>) -> Vec<Ply<M>> {
    let mut lines = lines.into_iter();
    let mut main = lines.next().unwrap_or_default();
    if let Some(first) = main.first_mut() {
        first.variations.extend(lines.map(|plies| Line { comments: Vec::new(), plies }));
    }
    main
}
