//! Judges a person's moves in a puzzle, and plays the defence.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use diarch_search::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Context;
use super::engines::Engines;
use super::games::BoardGame;
use super::view::{Place, Step};
use crate::analysis::{Analysis, AnalysisEngine, BuiltIn, Limits, Score, Situation};
use crate::puzzle::Puzzle;
use crate::record::GameKind;
use crate::review::Mark;

const SEARCH_TIME: Duration = Duration::from_millis(300);
/// The most for a mate search, which mostly ends far sooner.
const MATE_TIME: Duration = Duration::from_secs(2);
/// Where the file gives no line, play goes on for at most so many moves, or to a win as short as that.
const MOST_MOVES: u32 = 5;
/// Of a line that does not end the game.
const SHOWN_PLIES: usize = 9;

/// A puzzle, with its moves in the protocol's notation.
#[derive(Serialize, Deserialize)]
pub struct Exercise {
    id: String,
    game: GameKind,
    place: Place,
    best: Vec<String>,
    avoid: Vec<String>,
    line: Vec<String>,
    /// The moves in which the solver has to win.
    mate: Option<u32>,
    /// The file asks for a win, however long.
    #[serde(default)]
    win: bool,
}

impl Exercise {
    pub fn of<G: BoardGame>(puzzle: &Puzzle<G>) -> Result<Self> {
        let stipulation = puzzle.problem.map(|problem| problem.stipulation);
        if let Some(other) = stipulation.filter(|it| !it.is_directmate()) {
            bail!("{}: of the problems only direct mates can be practised, and this is {other}", puzzle.id);
        }
        let (position, answer) = (puzzle.situation.position(), &puzzle.answer);
        let write = |moves: &[G::Move]| moves.iter().map(|&mv| position.protocol_move(mv)).collect();
        let stated_mate = answer.mate.and_then(|moves| Score::Mate(moves).moves_to_win());
        Ok(Self {
            id: puzzle.id.clone(),
            game: G::KIND,
            place: Place::of(&puzzle.situation),
            best: write(&answer.best),
            avoid: write(&answer.avoid),
            line: position.write_line(&answer.line, G::protocol_move),
            mate: stipulation
                .map(|it| it.moves)
                .or(puzzle.situation.winning_length(&answer.line))
                .or(stated_mate),
            win: answer.verdict == Some(Verdict::Win),
        })
    }
}

#[derive(Deserialize)]
pub struct Practise {
    exercise: Exercise,
    /// The solver's right moves so far, and the replies.
    played: Vec<String>,
    /// The move to judge. Without one, the answer is asked for.
    attempt: Option<String>,
}

impl Practise {
    pub fn answer<G: BoardGame>(&self, engines: &Engines<G>, context: &Context) -> Result<Value> {
        let mut turn = self.turn(engines.built_in(usize::MAX, context)?)?;
        let position = turn.situation.position();
        let Some(attempt) = &self.attempt else {
            return Ok(json!({ "verdict": "shown", "steps": Step::line(position, &turn.solution()?) }));
        };
        let mv = position.parse_move(attempt)?;
        let (verdict, replies) = turn.judge(mv)?;
        Ok(json!({ "verdict": verdict, "steps": Step::line(position.after(mv), &replies) }))
    }

    fn turn<G: BoardGame>(&self, engine: BuiltIn<G>) -> Result<Turn<G>> {
        let Self { exercise, played, .. } = self;
        let start = exercise.place.situation::<G>()?;
        let read_line = |position: G, texts: &[String]| -> Result<Vec<_>, _> {
            position.read_line(texts.iter().map(String::as_str)).collect()
        };
        let situation = start.after(&read_line(start.position(), played)?);
        ensure!(situation.game().ending().is_none(), "the game is over in this position");
        let position = situation.position();
        let first_moves = |texts: &[String]| -> Result<Vec<_>, _> {
            texts.iter().filter(|_| played.is_empty()).map(|text| position.parse_move(text)).collect()
        };
        let line = read_line(position, exercise.line.strip_prefix(&played[..]).unwrap_or_default())?;
        let moves_made = played.len() as u32 / 2;
        Ok(Turn {
            wanted: line.first().copied().into_iter().chain(first_moves(&exercise.best)?).collect(),
            avoid: first_moves(&exercise.avoid)?,
            wins_in: exercise.mate.map(|moves| moves.saturating_sub(moves_made).max(1)),
            any_win_will_do: exercise.win,
            engine,
            situation,
            line,
            moves_made,
        })
    }
}

/// One of the solver's turns, and what the file says of it.
struct Turn<G: BoardGame> {
    engine: BuiltIn<G>,
    situation: Situation<G>,
    wanted: Vec<G::Move>,
    avoid: Vec<G::Move>,
    /// What is left of the file's line, unless play has left it.
    line: Vec<G::Move>,
    wins_in: Option<u32>,
    any_win_will_do: bool,
    moves_made: u32,
}

impl<G: BoardGame> Turn<G> {
    /// `right` comes with the defence, `wrong` with the refutation, and `solved` with no moves.
    fn judge(&mut self, mv: G::Move) -> Result<(&'static str, Vec<G::Move>)> {
        if self.situation.winning_length(&[mv]).is_some() {
            return Ok(("solved", Vec::new()));
        }
        let defence = if self.line.first() == Some(&mv) {
            self.line.get(1).copied().filter(|_| self.line.len() > 2)
        } else {
            let tried = self.analyse_only(mv)?;
            if self.avoid.contains(&mv) || !(self.wanted.contains(&mv) || self.is_as_good(&tried)?) {
                return Ok(("wrong", shown(tried).into_iter().skip(1).collect()));
            }
            self.defence(&tried)?
        };
        Ok((if defence.is_some() { "right" } else { "solved" }, Vec::from_iter(defence)))
    }

    fn is_as_good(&mut self, tried: &Analysis<G::Move>) -> Result<bool> {
        if let Some(moves) = self.wins_in {
            return Ok(tried.wins_within(moves));
        }
        if self.any_win_will_do && tried.verdict(&G::SCALE) == Some(Verdict::Win) {
            return Ok(true);
        }
        let best = self.engine.analyse(&self.situation, &self.limits())?;
        let is_equal = best.best_move() == tried.best_move() || self.cost(&best, tried).is_none();
        let Some(&wanted) = self.wanted.first().filter(|_| is_equal) else { return Ok(is_equal) };
        let answer = self.analyse_only(wanted)?;
        // If the search does not see the point of the file's move, only a win can be known to match it.
        let is_understood = self.cost(&best, &answer).is_none();
        Ok(self.cost(&answer, tried).is_none()
            && (is_understood || tried.verdict(&G::SCALE) == Some(Verdict::Win)))
    }

    /// The reply to a right move, if it leaves the solver something to find.
    fn defence(&mut self, tried: &Analysis<G::Move>) -> Result<Option<G::Move>> {
        let Some(moves) = tried.line.get(..2) else { return Ok(None) };
        let next = self.situation.after(moves);
        let is_mating = self.wins_in.is_some() || tried.wins_within(MOST_MOVES);
        if next.game().ending().is_some() || !is_mating && self.moves_made + 1 >= MOST_MOVES {
            return Ok(None);
        }
        let is_forcing = self.situation.position().after(moves[0]).is_forced();
        Ok((is_mating || is_forcing || self.has_one_good_move(&next)?).then_some(moves[1]))
    }

    fn has_one_good_move(&mut self, situation: &Situation<G>) -> Result<bool> {
        if situation.position().count_moves() == 1 {
            return Ok(true);
        }
        let best = self.engine.analyse(situation, &self.limits())?;
        let second =
            self.engine.analyse_without(situation, &best.line[..best.line.len().min(1)], &self.limits())?;
        Ok(self.cost(&best, &second) >= Some(Mark::Mistake))
    }

    fn solution(&mut self) -> Result<Vec<G::Move>> {
        if !self.line.is_empty() {
            return Ok(self.line.clone());
        }
        Ok(shown(match self.wanted.first() {
            Some(&mv) => self.analyse_only(mv)?,
            None => self.engine.analyse_without(&self.situation, &self.avoid, &self.limits())?,
        }))
    }

    fn analyse_only(&mut self, mv: G::Move) -> Result<Analysis<G::Move>> {
        let others: Vec<_> =
            self.situation.position().legal_moves().into_iter().filter(|&it| it != mv).collect();
        Ok(self.engine.analyse_without(&self.situation, &others, &self.limits())?)
    }

    fn cost(&self, best: &Analysis<G::Move>, other: &Analysis<G::Move>) -> Option<Mark> {
        Mark::of(&self.situation.position(), best.score?, other.score?)
    }

    fn limits(&self) -> Limits {
        let time = Some(if self.wins_in.is_some() { MATE_TIME } else { SEARCH_TIME });
        Limits { time, mate: self.wins_in, shorten_until: Some(SEARCH_TIME), ..Limits::default() }
    }
}

fn shown<M: Copy>(mut analysis: Analysis<M>) -> Vec<M> {
    if analysis.mate().is_none() {
        analysis.line.truncate(SHOWN_PLIES);
    }
    analysis.line
}
