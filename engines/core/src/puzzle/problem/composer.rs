//! Works out a [`Composition`] by asking a referee about one position after another.

use diarch_search::{Genre, Goal, Stipulation, Unfinished};
use rayon::prelude::*;

use super::referee::Referee;
use super::{Composition, Defence, Detail, Finding, Play};
use crate::analysis::Analysable;

/// The tree stops growing here.
const MOST_DEFENCES: usize = 10_000;

type Result<T> = std::result::Result<T, Unfinished>;

pub struct Composer<'a, G> {
    pub referee: &'a dyn Referee<G>,
    pub stipulation: Stipulation,
    pub detail: Detail,
    pub is_parallel: bool,
}

pub fn is_goal<G: Analysable>(position: &G, goal: Goal) -> bool {
    position.loses_without_moves() == (goal == Goal::Mate) && position.count_moves() == 0
}

impl<G: Analysable> Composer<'_, G> {
    /// One length after another, so that short solutions are found even if the limits run out.
    pub fn find_keys(&self, root: &G) -> Composition<G::Move> {
        let is_barred = self.stipulation.genre == Genre::Reflex && !self.goal_moves(root).is_empty();
        let mut open = if is_barred { Vec::new() } else { root.legal_moves().to_vec() };
        let (mut keys, mut unfinished_at) = (Vec::new(), None);
        for length in 1..=self.stipulation.moves {
            let results =
                self.map(&open, |mv| self.referee.succeeds_against_all(&root.after(mv), length - 1));
            let with =
                |result| open.iter().zip(&results).filter(move |(_, own)| **own == result).map(|(&mv, _)| mv);
            keys.extend(with(Ok(true)).map(|mv| (length, Play::bare(mv, Vec::new()))));
            open = with(Ok(false)).collect();
            if results.contains(&Err(Unfinished)) {
                unfinished_at = Some(length);
                break;
            }
        }
        let finding = match (keys.first(), unfinished_at) {
            (Some(&(length, _)), _) => Finding::Shortest(length),
            (None, Some(length)) => Finding::AtLeast(length),
            (None, None) => Finding::NoWin(self.stipulation.moves),
        };
        Composition { keys, is_complete: unfinished_at.is_none(), ..Composition::new(finding) }
    }

    /// Adds the main line if it is missing, and the variations, set play and tries that are wanted.
    pub fn add_play(&self, root: &G, found: &mut Composition<G::Move>) {
        found.tries = self.detail.tries.then(Vec::new);
        found.has_all_play = self.try_to_add_play(root, found) == Ok(true);
    }

    /// False if the tree grew too large.
    fn try_to_add_play(&self, root: &G, found: &mut Composition<G::Move>) -> Result<bool> {
        if let Some((length, key)) = found.keys.first().filter(|_| found.line.is_empty()) {
            found.line.push(key.mv);
            self.extend_line(&root.after(key.mv), length - 1, &mut found.line)?;
        }
        let (mut room, moves) = (MOST_DEFENCES, self.stipulation.moves);
        if let Some(passed) = root.passed().filter(|_| self.stipulation.has_set_play) {
            found.set_play = self.defences(&passed, moves - 1, &[], &mut room)?;
        }
        for (length, key) in found.keys.iter_mut().filter(|_| self.detail.variations) {
            self.develop(root, key, *length, &mut room)?;
        }
        if let Some(tries) = found.tries.as_mut().filter(|_| moves > 1) {
            let mut others = root.legal_moves().to_vec();
            others.retain(|&mv| found.keys.iter().all(|(_, key)| key.mv != mv));
            for (mv, defence) in others.iter().zip(self.map(&others, |mv| self.only_defence(&root.after(mv))))
            {
                tries.extend(defence?.map(|defence| (*mv, defence)));
            }
        }
        Ok(room > 0)
    }

    /// One thread gives the same result every time, which a file at a node limit must.
    fn map<T: Send>(&self, moves: &[G::Move], work: impl Fn(G::Move) -> T + Sync) -> Vec<T> {
        match self.is_parallel {
            true => moves.par_iter().with_max_len(1).map(|&mv| work(mv)).collect(),
            false => moves.iter().map(|&mv| work(mv)).collect(),
        }
    }

    fn goal_moves(&self, position: &G) -> Vec<G::Move> {
        let mut moves = position.legal_moves().to_vec();
        moves.retain(|&mv| is_goal(&position.after(mv), self.stipulation.goal));
        moves
    }

    /// The defender's moves that end the play in the attacker's favour, and its other moves.
    fn replies(&self, position: &G) -> (Vec<G::Move>, Vec<G::Move>) {
        let genre = self.stipulation.genre;
        let ending = if genre == Genre::Direct { Vec::new() } else { self.goal_moves(position) };
        let is_obliged = genre == Genre::Reflex && !ending.is_empty();
        let others =
            position.legal_moves().into_iter().filter(|mv| !is_obliged && !ending.contains(mv)).collect();
        (ending, others)
    }

    /// The fewest moves that the attacker needs, if they are at most `most`.
    fn shortest(&self, position: &G, most: u32) -> Result<Option<u32>> {
        let length = |moves| self.referee.succeeds(position, moves).map(|is| is.then_some(moves)).transpose();
        (1..=most).find_map(length).transpose()
    }

    fn successes(&self, position: &G, moves: u32) -> impl Iterator<Item = Result<G::Move>> {
        position.legal_moves().into_iter().filter_map(move |mv| {
            let result = self.referee.succeeds_against_all(&position.after(mv), moves - 1);
            result.map(|succeeds| succeeds.then_some(mv)).transpose()
        })
    }

    /// The length of the quickest success and its first moves, which are none if it takes more than `most`.
    fn quickest(&self, position: &G, most: u32) -> Result<(u32, Vec<G::Move>)> {
        let Some(moves) = self.shortest(position, most)? else { return Ok((most, Vec::new())) };
        Ok((moves, self.successes(position, moves).collect::<Result<_>>()?))
    }

    /// The defender is to move, and can hold out for just `moves` more of the attacker's.
    fn extend_line(&self, position: &G, moves: u32, line: &mut Vec<G::Move>) -> Result<()> {
        let (ending, others) = self.replies(position);
        if moves == 0 {
            line.extend(ending.first());
            return Ok(());
        }
        for defence in others {
            let next = position.after(defence);
            if self.shortest(&next, moves - 1)?.is_none() {
                let answer = self.successes(&next, moves).next().ok_or(Unfinished)??;
                line.extend([defence, answer]);
                return self.extend_line(&next.after(answer), moves - 1, line);
            }
        }
        Ok(())
    }

    /// A move with one legal reply is no try.
    fn only_defence(&self, position: &G) -> Result<Option<G::Move>> {
        let mut found = None;
        for reply in self.replies(position).1 {
            let holds = !self.referee.succeeds(&position.after(reply), self.stipulation.moves - 1)?;
            if holds && found.replace(reply).is_some() {
                return Ok(None);
            }
        }
        Ok(found.filter(|_| position.count_moves() > 1))
    }

    /// Fills in what follows a move that succeeds in `length`.
    fn develop(&self, position: &G, play: &mut Play<G::Move>, length: u32, room: &mut usize) -> Result<()> {
        let (position, mut threats) = (position.after(play.mv), Vec::new());
        if let Some(passed) = position.passed().filter(|_| length > 1) {
            let (moves, first_moves) = self.quickest(&passed, length - 1)?;
            threats.extend(first_moves.iter().map(|&mv| (mv, moves)));
            (play.is_zugzwang, play.threats) = (first_moves.is_empty(), first_moves);
        }
        play.defences = self.defences(&position, length - 1, &threats, room)?;
        Ok(())
    }

    /// The defences that have an answer in at most `most` moves, for as many as there is `room` for.
    /// Each of the `threats` comes with its length.
    fn defences(
        &self,
        position: &G,
        most: u32,
        threats: &[(G::Move, u32)],
        room: &mut usize,
    ) -> Result<Vec<Defence<G::Move>>> {
        let (ending, others) = self.replies(position);
        let mut defences: Vec<_> =
            ending.into_iter().map(|mv| Defence { mv, parries: true, answer: None }).collect();
        for mv in others {
            let next = position.after(mv);
            let parries = self.parries(&next, threats)?;
            if *room == 0 || !parries && !self.detail.every_defence {
                continue;
            }
            let (length, answers) = self.quickest(&next, most)?;
            if let Some((&first, duals)) = answers.split_first() {
                *room -= 1;
                let mut answer = Play::bare(first, duals.to_vec());
                self.develop(&next, &mut answer, length, room)?;
                defences.push(Defence { mv, parries, answer: Some(answer) });
            }
        }
        Ok(defences)
    }

    fn parries(&self, position: &G, threats: &[(G::Move, u32)]) -> Result<bool> {
        let legal = position.legal_moves();
        for &(threat, length) in threats.iter().filter(|(threat, _)| legal.contains(threat)) {
            if self.referee.succeeds_against_all(&position.after(threat), length - 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
