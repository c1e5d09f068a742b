//! Plays one game between two running engines.

use std::time::{Duration, Instant, SystemTime};

use diarch_search::{Playthrough, Side};

use super::Clock;
use super::Finish;
use super::adjudication::{Adjudication, Adjudicator, Evidence};
use super::book::Opening;
use super::summary::Effort;
use super::{Entrant, Summary, TimeControl};
use crate::client::{Client, ClientProtocol, Clocks, Fault, Limits, Score, SearchInfo};
use crate::record::{Outcome, Recordable};
use crate::tablebases::HasTablebases;

/// An engine that answers this soon after its flag falls has lost, but need not be restarted.
const GRACE: Duration = Duration::from_millis(100);

/// A move that an engine made.
pub struct Turn<M> {
    pub mover: Side,
    pub mv: M,
    pub info: SearchInfo,
    pub elapsed: Duration,
    pub time_left: Option<Duration>,
    /// Whether there was more than one legal move.
    pub had_choice: bool,
}

impl<M> Turn<M> {
    pub fn effort(&self) -> Effort {
        Effort::of_move(self.elapsed, self.info.depth, self.info.nodes)
    }
}

pub struct Played<G: Recordable> {
    pub opening: Opening<G>,
    pub turns: Vec<Turn<G::Move>>,
    pub outcome: Outcome,
    pub finish: Finish,
    pub reason: String,
    /// The engine that misbehaved, and must not play again before it is restarted.
    pub offender: Option<Side>,
    pub started: SystemTime,
    pub duration: Duration,
}

/// Why the moves stopped.
struct Stop {
    finish: Finish,
    /// The side that it happened to.
    side: Side,
    detail: String,
    is_offence: bool,
}

impl Stop {
    fn fair(finish: Finish, side: Side) -> Self {
        Self { finish, side, detail: String::new(), is_offence: false }
    }

    /// `None` if the game was cancelled. `silence` is what not answering amounts to.
    fn for_fault(fault: Fault, side: Side, silence: Finish) -> Option<Self> {
        let finish = match fault {
            Fault::Exited => Finish::Crash,
            Fault::Silent => silence,
            Fault::Flooded => Finish::Flood,
            Fault::Cancelled => return None,
        };
        Some(Self { is_offence: true, ..Self::fair(finish, side) })
    }
}

/// The arrays go by side.
struct Referee<'a, G: ClientProtocol> {
    players: [&'a Entrant; 2],
    engines: &'a mut [Client<G>; 2],
    clocks: [Option<Clock>; 2],
    game: Playthrough<G>,
    full_moves_complete: u64,
    adjudicator: Adjudicator,
    turns: Vec<Turn<G::Move>>,
}

/// Returns `None` if the game is cancelled.
pub fn play<G: ClientProtocol + HasTablebases>(
    opening: Opening<G>,
    players: [&Entrant; 2],
    engines: &mut [Client<G>; 2],
    adjudication: &Adjudication,
) -> Option<Played<G>> {
    let (started, stopwatch) = (SystemTime::now(), Instant::now());
    let mut referee = Referee {
        players,
        engines,
        clocks: players.map(|player| player.time.map(|control| Clock::new(control, player.margin))),
        game: Playthrough::new(opening.start),
        full_moves_complete: u64::from(opening.start.first_move_number()).saturating_sub(1),
        adjudicator: Adjudicator::new(adjudication.clone()),
        turns: Vec::new(),
    };
    let Stop { finish, side, detail, is_offence } = referee.conduct(&opening)?;
    let outcome = finish.outcome(side, referee.game.position());
    Some(Played {
        opening,
        turns: referee.turns,
        outcome,
        finish,
        reason: finish.sentence::<G>(side, outcome) + &detail,
        offender: is_offence.then_some(side),
        started,
        duration: stopwatch.elapsed(),
    })
}

impl<G: ClientProtocol + HasTablebases> Referee<'_, G> {
    fn conduct(&mut self, opening: &Opening<G>) -> Option<Stop> {
        let faults = self.engines.each_mut().map(|engine| engine.new_game(&opening.start).err());
        opening.moves.iter().for_each(|&mv| self.make(mv));
        if let Some((fault, side)) =
            faults.into_iter().zip(Side::BOTH).find_map(|(fault, side)| Some((fault?, side)))
        {
            return Stop::for_fault(fault, side, Finish::Stall);
        }
        let mut adjudged = None;
        loop {
            let mover = self.game.position().side_to_move();
            if let Some(ending) = self.game.ending() {
                return Some(Stop::fair(Finish::by_rule(ending, G::KIND), mover));
            } else if let Some((finish, side)) = self.adjudicator.look_up(&self.game) {
                return Some(Stop::fair(finish, side));
            } else if let Some(finish) = adjudged {
                return Some(Stop::fair(finish, !mover));
            }
            let turn = match self.take_turn(mover) {
                Ok(turn) => turn,
                Err(stop) => return stop,
            };
            self.make(turn.mv);
            adjudged = self.adjudicator.judge(Evidence {
                mover,
                score: turn.info.score,
                is_progress: self.game.position().reversible_plies() == 0,
                full_moves_complete: self.full_moves_complete,
            });
            self.turns.push(turn);
        }
    }

    fn take_turn(&mut self, mover: Side) -> Result<Turn<G::Move>, Option<Stop>> {
        let limits = self.limits(mover);
        let clock = &mut self.clocks[mover.index()];
        let allowance = clock.map(|clock| clock.allowance());
        let silence = if allowance.is_some() { Finish::Time } else { Finish::Stall };
        let answer = (self.engines[mover.index()].search(&limits, allowance.map(|time| time + GRACE)))
            .map_err(|fault| Stop::for_fault(fault, mover, silence))?;
        if let Some(overrun) = allowance.and_then(|allowance| answer.elapsed.checked_sub(allowance)) {
            let detail = format!(" ({}ms overrun)", overrun.as_millis());
            return Err(Some(Stop { detail, ..Stop::fair(Finish::Time, mover) }));
        }
        clock.iter_mut().for_each(|clock| clock.charge(answer.elapsed));
        let position = self.game.position();
        let mv = position.read_answer(&answer.mv).ok_or_else(|| {
            let detail = format!(": {:.100}", answer.mv.replace(char::is_control, " "));
            Some(Stop { finish: Finish::IllegalMove, side: mover, detail, is_offence: true })
        })?;
        let (time_left, had_choice) = (clock.map(|clock| clock.left), position.count_moves() > 1);
        Ok(Turn { mover, mv, info: answer.info, elapsed: answer.elapsed, time_left, had_choice })
    }

    fn limits(&self, mover: Side) -> Limits {
        let mut limits = self.players[mover.index()].counted_limits();
        let Some(own) = self.clocks[mover.index()] else { return limits };
        if let TimeControl::PerMove(time) = own.control {
            limits.move_time = Some(time);
            return limits;
        }
        let mut clocks = Clocks { moves_to_go: own.moves_to_go(), ..Clocks::default() };
        for (index, clock) in self.clocks.iter().enumerate() {
            if let Some(Clock { control: TimeControl::Clock { increment, .. }, left, .. }) = *clock {
                (clocks.left[index], clocks.increment[index]) = (Some(left), increment);
            }
        }
        Limits { clocks: Some(clocks), ..limits }
    }

    fn make(&mut self, mv: G::Move) {
        self.full_moves_complete += u64::from(self.game.position().side_to_move() == Side::Second);
        self.game.play(mv);
        self.engines.iter_mut().for_each(|engine| engine.play(mv));
    }
}

impl<G: Recordable> Played<G> {
    pub fn summary(&self, players: [&Entrant; 2]) -> Summary {
        let mut effort = [Effort::default(); 2];
        for turn in &self.turns {
            effort[turn.mover.index()] += turn.effort();
        }
        Summary {
            players: players.map(|player| player.launch.name.clone()),
            outcome: self.outcome,
            finish: self.finish,
            plies: self.opening.moves.len() + self.turns.len(),
            effort,
        }
    }

    /// A search of `side` that shows how it ignores its node or depth limit, if most of them do.
    pub fn ignored_limit(&self, side: Side, player: &Entrant) -> Option<&SearchInfo> {
        let limits = player.counted_limits();
        // With several limits, any one may be the reason for stopping short of another.
        let has_one_limit = player.time.is_none() && limits.nodes.is_some() != limits.depth.is_some();
        let stops_short = |info: &SearchInfo| {
            let depth = info.depth.unwrap_or(0);
            let few_nodes = limits.nodes.zip(info.nodes).is_some_and(|(limit, nodes)| nodes < limit / 10);
            // An engine can exhaust a simple ending with few nodes, but then it is deep.
            few_nodes && depth < 5 || limits.depth.is_some_and(|limit| depth > 0 && depth < limit / 2)
        };
        // Forced moves, book moves and mates may well be played early.
        let infos: Vec<_> = (self.turns.iter())
            .filter(|turn| turn.mover == side && turn.had_choice && turn.info.depth > Some(0))
            .map(|turn| &turn.info)
            .filter(|info| !matches!(info.score, Some(Score::Mate(_))))
            .collect();
        let ignores = |info: &&SearchInfo| limits.are_overrun_by(info) || has_one_limit && stops_short(info);
        let ignoring: Vec<_> = infos.iter().copied().filter(ignores).collect();
        (ignoring.len() >= 3 && ignoring.len() * 4 > infos.len() * 3).then(|| ignoring[0])
    }
}
