//! Plays one game between two running engines.

use std::time::{Duration, Instant, SystemTime};

use diarch_search::{Playthrough, Side};

use super::Clock;
use super::Finish;
use super::adjudication::{Adjudicator, Evidence};
use super::book::Opening;
use super::pv_check::{Doubt, PvCheck};
use super::summary::Effort;
use super::{Entrant, Generates, Settings, Summary, TimeControl};
use crate::client::{Claim, Client, ClientProtocol, Clocks, Fault, Limits, Score, SearchInfo};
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
    pub is_book: bool,
    /// Whether the search may have begun on the opponent's time.
    pub ponders: bool,
    /// The lines that the record is to quote.
    pub quotes: Vec<String>,
}

impl<M> Turn<M> {
    pub fn effort(&self) -> Effort {
        let nodes = self.info.nodes.filter(|_| !self.ponders);
        if self.is_book { Effort::default() } else { Effort::of_move(self.elapsed, self.info.depth, nodes) }
    }

    /// How many seconds longer the move took than the engine says.
    pub fn latency(&self) -> Option<f64> {
        Some(self.elapsed.as_secs_f64() - self.info.time?.as_secs_f64())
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
    pub doubts: Vec<Doubt>,
    pub started: SystemTime,
    pub duration: Duration,
}

/// Why the moves stopped.
struct Stop {
    finish: Finish,
    /// The side that it happened to.
    side: Side,
    detail: String,
    /// In place of the usual words for the finish.
    reason: Option<String>,
    is_offence: bool,
}

impl Stop {
    fn fair(finish: Finish, side: Side) -> Self {
        Self { finish, side, detail: String::new(), reason: None, is_offence: false }
    }

    /// A claim that the rules do not bear out. To give up is always allowed.
    fn for_claim<G: Recordable>(claim: Claim, side: Side, is_trusted: bool) -> Self {
        let name = G::PLAYER_TAGS[side.index()];
        let half_points = match claim {
            Claim::Resignation => 0,
            Claim::Result(outcome) => outcome.half_points(side),
            Claim::IllegalMove => 2,
        };
        let (finish, side, reason) = match half_points {
            0 => (Finish::Resignation, side, format!("{name} resigns")),
            _ if !is_trusted => return Self { is_offence: true, ..Self::fair(Finish::FalseClaim, side) },
            1 => (Finish::Agreement, side, format!("Draw by adjudication: {name} claims it")),
            _ => (Finish::Resignation, !side, format!("{name} wins by adjudication: it claims the win")),
        };
        Self { reason: Some(reason), ..Self::fair(finish, side) }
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
    settings: &'a Settings,
    players: [&'a Entrant; 2],
    engines: &'a mut [Client<G>; 2],
    clocks: [Option<Clock>; 2],
    game: Playthrough<G>,
    full_moves_complete: u64,
    adjudicator: Adjudicator,
    plies: usize,
    turns: Vec<Turn<G::Move>>,
    doubts: Vec<Doubt>,
    random: fastrand::Rng,
}

/// Returns `None` if the game is cancelled. The `seed` chooses among the moves of an engine's own book.
pub fn play<G: ClientProtocol + Generates + HasTablebases>(
    opening: Opening<G>,
    players: [&Entrant; 2],
    engines: &mut [Client<G>; 2],
    settings: &Settings,
    seed: u64,
) -> Option<Played<G>> {
    let (started, stopwatch) = (SystemTime::now(), Instant::now());
    let mut referee = Referee {
        settings,
        players,
        engines,
        clocks: players.map(|player| player.time.map(|control| Clock::new(control, player.margin))),
        game: Playthrough::new(opening.start),
        full_moves_complete: u64::from(opening.start.first_move_number()).saturating_sub(1),
        adjudicator: Adjudicator::new(settings.adjudication.clone()),
        plies: 0,
        turns: Vec::new(),
        doubts: Vec::new(),
        random: fastrand::Rng::with_seed(seed),
    };
    let Stop { finish, side, detail, reason, is_offence } = referee.conduct(&opening)?;
    let outcome = finish.outcome(side, referee.game.position());
    Some(Played {
        opening,
        turns: referee.turns,
        outcome,
        finish,
        reason: reason.unwrap_or_else(|| finish.sentence::<G>(side, outcome) + &detail),
        doubts: referee.doubts,
        offender: is_offence.then_some(side),
        started,
        duration: stopwatch.elapsed(),
    })
}

impl<G: ClientProtocol + Generates + HasTablebases> Referee<'_, G> {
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
            let turn = match self.book_turn(mover).map_or_else(|| self.take_turn(mover), Ok) {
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
            self.compare_mates(&turn);
            self.turns.push(turn);
            if adjudged.is_none() && self.game.ending().is_none() {
                let limits = self.limits(mover);
                if let Err(fault) = self.engines[mover.index()].ponder(&self.game, &limits) {
                    return Stop::for_fault(fault, mover, Finish::Stall);
                }
            }
        }
    }

    fn book_turn(&mut self, mover: Side) -> Option<Turn<G::Move>> {
        let player = self.players[mover.index()];
        let is_early = player.book_depth.is_none_or(|depth| self.full_moves_complete < depth.into());
        let book = player.book.as_ref().filter(|_| is_early)?;
        let chosen = G::book_move(book, &self.game, &mut self.random);
        let mv = chosen.map_err(|error| log::warn!("cannot read {}: {error}", book.display())).ok()??;
        Some(Turn { is_book: true, ..self.charge(mover, mv, Duration::ZERO) })
    }

    fn take_turn(&mut self, mover: Side) -> Result<Turn<G::Move>, Option<Stop>> {
        let (limits, player, settings) = (self.limits(mover), self.players[mover.index()], self.settings);
        let allowance = self.clocks[mover.index()].map(|clock| clock.allowance());
        let silence = if allowance.is_some() { Finish::Time } else { Finish::Stall };
        let mut check = settings.checks_pvs.then(|| PvCheck::new(&self.game, settings.checks_mate_pvs));
        let mut quotes = vec![None; settings.style.quoted.len()];
        let listen = |line: &str| {
            check.iter_mut().for_each(|check| check.hear(line));
            let matching = quotes.iter_mut().zip(&settings.style.quoted).filter(|(_, it)| it.is_match(line));
            matching.for_each(|(quote, _)| *quote = Some(line.to_owned()));
        };
        let engine = &mut self.engines[mover.index()];
        engine.get_ready().map_err(|fault| Stop::for_fault(fault, mover, Finish::Stall))?;
        let answer = (engine.search(&limits, allowance.map(|time| time + GRACE), listen))
            .map_err(|fault| Stop::for_fault(fault, mover, silence))?;
        if let Some(overrun) = allowance.and_then(|allowance| answer.elapsed.checked_sub(allowance)) {
            let detail = format!(" ({}ms overrun)", overrun.as_millis());
            return Err(Some(Stop { detail, ..Stop::fair(Finish::Time, mover) }));
        }
        let ends_game = |mv| self.game.after(mv).ending().is_some();
        if let Some(claim) = answer.claim.filter(|_| !answer.mv.is_some_and(ends_game)) {
            return Err(Some(Stop::for_claim::<G>(claim, mover, player.is_trusted)));
        }
        let text = answer.text.unwrap_or_default();
        let mv = answer.mv.ok_or_else(|| {
            let detail = format!(": {:.100}", text.replace(char::is_control, " "));
            Some(Stop { detail, is_offence: true, ..Stop::fair(Finish::IllegalMove, mover) })
        })?;
        if let Some((complaint, info)) = check.and_then(|check| check.conclude(&text)) {
            let complaint = format!("{complaint} from {}", player.launch.name);
            self.doubts.push(Doubt { complaint, info, plies: self.plies });
        }
        let quotes = quotes.into_iter().flatten().collect();
        Ok(Turn { info: answer.info, quotes, ..self.charge(mover, mv, answer.elapsed) })
    }

    fn charge(&mut self, mover: Side, mv: G::Move, elapsed: Duration) -> Turn<G::Move> {
        let clock = &mut self.clocks[mover.index()];
        clock.iter_mut().for_each(|clock| clock.charge(elapsed));
        Turn {
            mover,
            mv,
            info: SearchInfo::default(),
            elapsed,
            time_left: clock.map(|clock| clock.left),
            had_choice: self.game.position().count_moves() > 1,
            is_book: false,
            ponders: self.players[mover.index()].launch.ponders,
            quotes: Vec::new(),
        }
    }

    /// Both engines cannot be mating, nor both be mated.
    fn compare_mates(&mut self, turn: &Turn<G::Move>) {
        if let Some(before) = self.turns.last().filter(|_| self.settings.checks_pvs)
            && let (Some(Score::Mate(first)), Some(Score::Mate(second))) =
                (before.info.score, turn.info.score)
            && first.signum() * second.signum() > 0
        {
            let [one, other] = [before.mover, turn.mover].map(|side| {
                format!("{} ({})", self.players[side.index()].launch.name, G::PLAYER_TAGS[side.index()])
            });
            let complaint =
                format!("Sign mismatch in mate scores {first} and {second} from {one} and {other}");
            let info = format!("pv {} ; pv {}", before.info.line, turn.info.line);
            self.doubts.push(Doubt { complaint, info, plies: self.plies });
        }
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
        self.plies += 1;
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

    /// A doubt, and what it takes to search that position again.
    pub fn describe(&self, Doubt { complaint, info, plies }: &Doubt) -> [String; 4] {
        let start = self.opening.start;
        let moves = self.opening.moves.iter().copied().chain(self.turns.iter().map(|turn| turn.mv));
        let moves = start.write_line(&moves.take(*plies).collect::<Vec<_>>(), G::protocol_move);
        [
            format!("Warning; {complaint}"),
            format!("Info; {info:.2000}"),
            format!("Position; fen {}", start.fen()),
            format!("Moves; {}", moves.join(" ")),
        ]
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
