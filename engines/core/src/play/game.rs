//! The state of a game between people and the engine. Its record holds all that resuming needs.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use diarch_search::{Level, Playthrough, Side};

use super::{Clock, Finish, TimeControl, parse_seconds};
use crate::ballots::name_ballot;
use crate::record::{Line, Ply, Record, Recordable, Tags};

const ENGINE_NAME: &str = "diarch level ";
const BALLOT_COMMENT: &str = "ballot";
/// PGN's values for the tags `WhiteType` and `BlackType`.
const HUMAN: &str = "human";
const PROGRAM: &str = "program";

pub enum Seat {
    Person(String),
    Engine(Level),
}

pub struct GameInPlay<G: Recordable> {
    record: Record<G>,
    control: Option<TimeControl>,
    /// What the side to move has spent on its turn so far.
    used: Duration,
}

impl<G: Recordable> GameInPlay<G> {
    /// `seats` are by side, and `date` is as PGN writes it: `2026.01.31`.
    pub fn new(start: G, seats: [Seat; 2], control: Option<TimeControl>, date: &str) -> Self {
        let mut tags = Tags::default();
        tags.push("Event", "diarch play");
        tags.push("Date", date);
        control.inspect(|control| tags.push("TimeControl", control));
        let record = Record { tags, start, line: Line::default(), outcome: None };
        let mut game = Self { record, control, used: Duration::ZERO };
        Side::BOTH.into_iter().zip(seats).for_each(|(side, seat)| game.seat(side, seat));
        game
    }

    /// Starts with moves that were drawn by lot, and so cannot be taken back.
    pub fn with_ballot(mut self, moves: &[G::Move]) -> Self {
        let drawn = |&mv| Ply { comments: vec![BALLOT_COMMENT.to_owned()], ..Ply::new(Some(mv)) };
        self.record.line.plies.extend(moves.iter().map(drawn));
        name_ballot(&mut self.record);
        self
    }

    pub fn resume(record: Record<G>) -> Result<Self> {
        ensure!(record.outcome.is_none(), "the last game in the file is over");
        ensure!(
            record.line.plies.iter().all(|ply| ply.mv.is_some()),
            "a game with a null move cannot be resumed"
        );
        let control = record.tags.get("TimeControl").and_then(|text| text.parse().ok());
        let used = record.tags.get("TimeUsed").map(parse_seconds).transpose().context("TimeUsed")?;
        Ok(Self { record, control, used: used.unwrap_or_default() })
    }

    pub fn seat(&mut self, side: Side, seat: Seat) {
        let (name, player_type) = match seat {
            Seat::Person(name) => (name, HUMAN),
            Seat::Engine(level) => (format!("{ENGINE_NAME}{}", level.number()), PROGRAM),
        };
        self.record.tags.set(G::PLAYER_TAGS[side.index()], name);
        self.record.tags.set(&Self::type_tag(side), player_type);
    }

    fn type_tag(side: Side) -> String {
        format!("{}Type", G::PLAYER_TAGS[side.index()])
    }

    pub fn name(&self, side: Side) -> &str {
        self.record.tags.get(G::PLAYER_TAGS[side.index()]).unwrap_or("?")
    }

    /// None for a person, whatever their name. Only in a record without type tags does the name decide.
    pub fn level(&self, side: Side) -> Option<Level> {
        let is_person = self.record.tags.get(&Self::type_tag(side)) == Some(HUMAN);
        self.name(side).strip_prefix(ENGINE_NAME).filter(|_| !is_person)?.parse().ok().map(Level::new)
    }

    pub fn engine_side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.level(side).is_some())
    }

    pub fn record(&self) -> &Record<G> {
        &self.record
    }

    pub fn position(&self) -> G {
        self.record.final_position()
    }

    pub fn mover(&self) -> Side {
        self.position().side_to_move()
    }

    pub fn playthrough(&self) -> Playthrough<G> {
        let mut game = Playthrough::new(self.record.start);
        self.record.line.plies.iter().filter_map(|ply| ply.mv).for_each(|mv| game.play(mv));
        game
    }

    /// As it stood when the turn began.
    pub fn clock(&self, side: Side) -> Option<Clock> {
        let mut clock = Clock::new(self.control?, Some(Duration::ZERO));
        for (_, ply) in self.record.plies().filter(|(position, _)| position.side_to_move() == side) {
            clock.charge(Duration::ZERO);
            clock.left = ply.comments.iter().find_map(|comment| read_clock(comment)).unwrap_or(clock.left);
        }
        Some(clock)
    }

    /// What the side to move has left.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.clock(self.mover())?.left.saturating_sub(self.used))
    }

    /// Runs the clock of the side to move. The front end measures the time.
    pub fn spend(&mut self, time: Duration) {
        self.used += time;
    }

    pub fn play(&mut self, mv: G::Move) {
        let mut ply = Ply::new(Some(mv));
        if let Some(mut clock) = self.clock(self.mover()) {
            clock.charge(self.used);
            ply.comments.push(write_clock(clock.left));
        }
        self.record.line.plies.push(ply);
        self.used = Duration::ZERO;
    }

    /// Goes back to the last turn of a person's, clocks and all. False if there was none.
    pub fn undo(&mut self) -> bool {
        let by_person = self.record.plies().map(|(position, ply)| {
            self.level(position.side_to_move()).is_none()
                && !ply.comments.iter().any(|it| it == BALLOT_COMMENT)
        });
        let Some(last) = by_person.collect::<Vec<_>>().into_iter().rposition(|is_person| is_person) else {
            return false;
        };
        self.record.line.plies.truncate(last);
        self.used = Duration::ZERO;
        true
    }

    /// How the rules or the clock end the game, if they do. It is then for [`Self::finish`].
    pub fn ending(&self) -> Option<Finish> {
        let by_rule = self.playthrough().ending().map(|ending| Finish::by_rule(ending, G::KIND));
        by_rule.or_else(|| self.time_left()?.is_zero().then_some(Finish::Time))
    }

    /// Ends the game by something that happens to `side`, and says how.
    pub fn finish(&mut self, finish: Finish, side: Side) -> String {
        let outcome = finish.outcome(side, &self.position());
        let (reason, termination) = match finish {
            Finish::Resignation => (format!("{} resigns", G::PLAYER_TAGS[side.index()]), "normal"),
            Finish::Agreement => ("Draw by agreement".to_owned(), "normal"),
            _ => (finish.sentence::<G>(side, outcome), finish.termination()),
        };
        self.record.outcome = Some(outcome);
        self.record.tags.set("Termination", termination);
        let line = &mut self.record.line;
        line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments).push(reason.clone());
        format!("{reason}: {outcome}")
    }

    /// The record with the time of the unfinished turn, for [`Self::resume`].
    pub fn to_save(&self) -> Record<G> {
        let mut record = self.record.clone();
        record.tags.remove("TimeUsed");
        if self.control.is_some() && record.outcome.is_none() {
            record.tags.push("TimeUsed", format!("{:.1}", self.used.as_secs_f64()));
        }
        record
    }
}

fn write_clock(left: Duration) -> String {
    let (seconds, tenths) = (left.as_secs(), left.subsec_millis() / 100);
    format!("[%clk {}:{:02}:{:02}.{tenths}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn read_clock(comment: &str) -> Option<Duration> {
    let (time, _) = comment.split_once("[%clk ")?.1.split_once(']')?;
    let add_part = |seconds: f64, part: &str| Some(60.0 * seconds + part.trim().parse::<f64>().ok()?);
    Duration::try_from_secs_f64(time.split(':').try_fold(0.0, add_part)?.min(1e7)).ok()
}
