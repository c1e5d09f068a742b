//! Reviewing a game: a score for every position, and a judgement of every move.

mod annotate;
mod book;
mod draws;
mod json;
mod judgement;
mod puzzles;
mod remark;

use std::collections::HashMap;

use diarch_search::Side;

pub use self::json::error_json;
use self::judgement::Judgement;
pub use self::judgement::Mark;
pub use self::puzzles::GamePuzzle;
use crate::analysis::{Analysable, Analysis, AnalysisEngine, Limits, Result, Score, Situation};
use crate::record::{GameKind, Record, normalise_name};

pub struct Review<G: Analysable> {
    /// Without the marks of any earlier review.
    record: Record<G>,
    /// These two are of the position before each ply, and of the last.
    situations: Vec<Situation<G>>,
    analyses: Vec<Analysis<G::Move>>,
    /// By ply. None where nobody chose the move, it has been marked before, or the engine gave no score.
    judgements: Vec<Option<Judgement>>,
}

impl<G: Analysable> Review<G> {
    /// It goes from the last position to the first, so that what the game showed later is known earlier.
    /// `progress` is told of each, with the number of plies that lead to it.
    pub fn of(
        mut record: Record<G>,
        engine: &mut dyn AnalysisEngine<G>,
        limits: &Limits,
        mut progress: impl FnMut(usize, &Analysis<G::Move>),
    ) -> Result<Self> {
        remark::remove_all(&mut record);
        let (situations, mut analyses) = (draws::situations(&record), Vec::new());
        for (ply, situation) in situations.iter().enumerate().rev() {
            let is_last = ply + 1 == situations.len();
            let finished = Analysis::of_finished(&situation.game()).filter(|_| is_last);
            let analysis = finished.map_or_else(|| engine.analyse(situation, limits), Ok)?;
            progress(ply, analyses.push_mut(analysis));
        }
        analyses.reverse();
        let review = Self { record, situations, analyses, judgements: Vec::new() };
        Ok(Self { judgements: review.judge_all(), ..review })
    }

    /// A move that is repeated in the same position is marked again only if it has become worse.
    fn judge_all(&self) -> Vec<Option<Judgement>> {
        let mut earlier_marks = HashMap::new();
        let judge = |(ply, is_book): (usize, bool)| {
            let judgement = self.judge(ply).filter(|_| !is_book)?;
            let keys = [ply, ply + 1].map(|ply| self.situations[ply].position().key());
            let earlier = earlier_marks.entry(keys).or_insert(None);
            let is_news = judgement.mark.is_none() || judgement.mark > *earlier;
            *earlier = judgement.mark.max(*earlier);
            is_news.then_some(judgement)
        };
        book::book_plies(&self.record).into_iter().enumerate().map(judge).collect()
    }

    /// The engine's own choice costs nothing, whatever the next search found.
    fn judge(&self, ply: usize) -> Option<Judgement> {
        let (played, best) = (self.record.line.plies[ply].mv?, &self.analyses[ply]);
        let score = if best.best_move() == Some(played) { best.score } else { self.score_of_move(ply) };
        Some(Judgement::of(&self.situations[ply].position(), best.score?, score?))
    }

    /// For the side that made it.
    fn score_of_move(&self, ply: usize) -> Option<Score> {
        self.analyses[ply + 1].score.map(Score::of_last_move)
    }

    fn mover(&self, ply: usize) -> Side {
        let first = self.record.start.side_to_move();
        if ply.is_multiple_of(2) { first } else { !first }
    }

    pub fn record(&self) -> &Record<G> {
        &self.record
    }

    pub fn mark(&self, ply: usize) -> Option<Mark> {
        self.judgements[ply]?.mark
    }

    /// For the side to move after so many plies.
    pub fn score(&self, plies: usize) -> Option<Score> {
        self.analyses[plies].score
    }

    /// From the position after so many plies, as far as it is worth reading.
    pub fn best_line(&self, plies: usize) -> &[G::Move] {
        annotate::shown(&self.analyses[plies])
    }

    fn judgements_of(&self, side: Side) -> impl Iterator<Item = Judgement> {
        let plies = (0..self.judgements.len()).filter(move |&ply| self.mover(ply) == side);
        plies.filter_map(|ply| self.judgements[ply])
    }

    pub fn count(&self, side: Side, mark: Mark) -> usize {
        self.judgements_of(side).filter(|judgement| judgement.mark == Some(mark)).count()
    }

    /// From 0 to 100, if `side` has chosen a move: halfway between the plain mean of its moves' accuracies
    /// and the harmonic one, in which a single blunder shows.
    pub fn accuracy(&self, side: Side) -> Option<f64> {
        let moves: Vec<_> = self.judgements_of(side).map(Judgement::accuracy).collect();
        let count = Some(moves.len() as f64).filter(|&count| count > 0.0)?;
        let harmonic = count / moves.iter().map(|accuracy| accuracy.recip()).sum::<f64>();
        Some(harmonic.midpoint(moves.iter().sum::<f64>() / count))
    }

    /// By side.
    pub fn players(&self) -> [&str; 2] {
        G::PLAYER_TAGS.map(|tag| self.record.tags.get(tag).unwrap_or("?"))
    }

    pub fn title(&self) -> String {
        self.players().join(" - ")
    }

    /// The sides that a player of this name has, whatever its case, spacing and encoding of accents.
    pub fn sides_of(&self, name: &str) -> Vec<Side> {
        let spelling = |name: &str| normalise_name(name).to_lowercase();
        Side::BOTH
            .into_iter()
            .filter(|side| spelling(self.players()[side.index()]) == spelling(name))
            .collect()
    }
}

/// Written scores are for White, in both games.
fn white<G: Analysable>() -> Side {
    if G::KIND == GameKind::Chess { Side::First } else { Side::Second }
}
