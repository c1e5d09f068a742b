//! One thread's walk of the game tree.
//!
//! `deepening` runs the iterations and `root` the first ply. Below it, `node` is the main search, a
//! page of steps that the other files define, and `quiescence` takes over at the horizon.

mod deepening;
mod draws;
mod evaluation;
mod extension;
mod history_updates;
mod job;
mod node;
mod probe;
mod pruning;
mod quiescence;
mod reduction;
mod reporting;
mod root;
mod voting;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use arrayvec::ArrayVec;
use diarch_nnue::{Cpu, CpuTask, Simd, outlined};

pub use self::job::Job;
pub use self::voting::vote;
use crate::game::{Evaluator, Game, MoveKeys};
use crate::history::{Continuation, Histories, History, HistoryKeys};
use crate::limits::Purpose;
use crate::move_picker::see_at_least;
use crate::report::Line;
use crate::rules::Side;
use crate::score::{MAX_PLY, Score};
use crate::tt::{ATTACK_SALT, TranspositionTable, counter_salt, tt_key};
use crate::tuning::Tuned;

/// In plies. At 0 or below, only quiescence is left.
type Depth = i32;

/// A step of a node. `Break` carries a score that settles the node early.
type Step<T = ()> = ControlFlow<Score, T>;

/// Blank frames before the root's, so that looking back needs no test.
const FRAMES_BEFORE_ROOT: usize = 7;
const FRAMES: usize = FRAMES_BEFORE_ROOT + MAX_PLY + 2;

/// What a node shows to the nodes above and below it.
#[derive(Clone, Copy)]
struct Frame {
    /// Corrected; none in a forced position.
    evaluation: Option<Score>,
    /// The move being searched.
    continuation: Continuation,
    /// The same, if it is quiet.
    quiet_move: Option<MoveKeys>,
    move_number: i32,
    /// By how many plies that move is reduced.
    reduction: Depth,
    /// How often nodes at this ply have failed high since their grandparent began.
    cutoffs: i32,
    /// The multiple extensions on the way here.
    multiple_extensions: i32,
    /// How many plies back a repetition could lie.
    repetition_window: usize,
}

impl Frame {
    const BLANK: Self = Self {
        evaluation: None,
        continuation: Continuation::NONE,
        quiet_move: None,
        move_number: 0,
        reduction: 0,
        cutoffs: 0,
        multiple_extensions: 0,
        repetition_window: 0,
    };
}

/// What a thread keeps from one search to the next.
pub struct Worker<G: Game, E> {
    pub evaluator: E,
    /// The mover in the last search, and its score.
    pub last_result: Option<(Side, Score)>,
    positions: Box<[G; MAX_PLY + 1]>,
    pvs: Box<[Pv<G>; MAX_PLY + 1]>,
}

/// The best line from a ply onwards.
type Pv<G> = ArrayVec<<G as crate::rules::Rules>::Move, MAX_PLY>;

fn boxed_array<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}

impl<G: Game, E: Evaluator<G>> Worker<G, E> {
    pub fn new(evaluator: E) -> Self {
        Self {
            evaluator,
            last_result: None,
            positions: boxed_array(G::start()),
            pvs: boxed_array(ArrayVec::new()),
        }
    }

    pub fn evaluate(&mut self, simd: Simd, position: &G) -> Score {
        Score::from_evaluation(simd.run(EvaluationTask(&mut self.evaluator, position)))
    }

    /// Thread 0 decides when the job ends, and reports on it.
    pub fn search(
        &mut self,
        simd: Simd,
        job: &Job<G>,
        histories: &Histories,
        thread: usize,
    ) -> Vec<Line<G::Move>> {
        let lines = simd.run(SearchTask { worker: self, job, histories, thread });
        if thread == 0 {
            job.finish();
        }
        lines
    }
}

struct EvaluationTask<'a, G, E>(&'a mut E, &'a G);

impl<G, E: Evaluator<G>> CpuTask for EvaluationTask<'_, G, E> {
    type Output = i32;

    fn run<C: Cpu>(self, cpu: C) -> i32 {
        self.0.evaluate(cpu, std::slice::from_ref(self.1))
    }
}

struct SearchTask<'a, G: Game, E> {
    worker: &'a mut Worker<G, E>,
    job: &'a Job<'a, G>,
    histories: &'a Histories,
    thread: usize,
}

impl<G: Game, E: Evaluator<G>> CpuTask for SearchTask<'_, G, E> {
    type Output = Vec<Line<G::Move>>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self { worker, job, histories, thread } = self;
        let is_attack = job.limits.purpose == Purpose::Attack;
        let mut search = Search {
            cpu,
            job,
            thread,
            tt: job.tt,
            selective: job.limits.selective,
            purpose: job.limits.purpose,
            salt: if is_attack { ATTACK_SALT } else { 0 },
            evaluator: &mut worker.evaluator,
            history: histories.of_thread(thread, is_attack, Tuned::new(&job.tuning)),
            positions: &mut worker.positions,
            pvs: &mut worker.pvs,
            frames: [Frame::BLANK; FRAMES],
            keys: [0; _],
            nodes: 0,
            next_poll: 0,
            tablebase_hits: if thread == 0 && job.is_in_tablebases() {
                job.root_moves.len() as u64
            } else {
                0
            },
            aborted: false,
            root_depth: 0,
            deepest_ply: 0,
            null_move_from_ply: 0,
            is_repeating: false,
            last_report: Duration::ZERO,
        };
        let mover = job.game.position().side_to_move();
        let last_score = worker.last_result.filter(|&(side, _)| side == mover).map(|(_, score)| score);
        let lines = search.deepen(last_score);
        worker.last_result = lines.first().map(|line| (mover, line.score));
        lines
    }
}

struct Search<'a, G: Game, E, C> {
    cpu: C,
    job: &'a Job<'a, G>,
    thread: usize,
    tt: &'a TranspositionTable,
    selective: bool,
    purpose: Purpose,
    /// Mixed into the TT's keys. It is 0 unless the search steers by the attack score.
    salt: u64,
    evaluator: &'a mut E,
    history: History<'a, G>,
    /// The line being searched, from the root.
    positions: &'a mut [G; MAX_PLY + 1],
    pvs: &'a mut [Pv<G>; MAX_PLY + 1],
    frames: [Frame; FRAMES],
    /// The keys of that line, after those of the game before it.
    keys: [u64; draws::KEYS_BEFORE_ROOT + MAX_PLY + 1],
    nodes: u64,
    next_poll: u64,
    tablebase_hits: u64,
    /// Once set, every score is meaningless and nothing is stored or learnt.
    aborted: bool,
    root_depth: Depth,
    deepest_ply: usize,
    /// Null moves are off before this ply while one is being verified.
    null_move_from_ply: usize,
    /// Whether the last iteration only confirmed a result that seems final.
    is_repeating: bool,
    last_report: Duration,
}

impl<'a, G: Game, E: Evaluator<G>, C: Cpu> Search<'a, G, E, C> {
    #[inline(always)]
    fn tuning(&self) -> Tuned<'a, G> {
        Tuned::new(&self.job.tuning)
    }

    #[inline(always)]
    fn is_attack(&self) -> bool {
        G::HAS_ATTACK_SCORE && self.purpose == Purpose::Attack
    }

    #[inline(always)]
    fn is_tactics(&self) -> bool {
        G::HAS_ATTACK_SCORE && self.purpose == Purpose::Tactics
    }

    /// Whether the search is for a combination or a mate, which the network often does not see coming.
    #[inline(always)]
    fn is_puzzle(&self) -> bool {
        self.is_tactics() || G::HAS_ATTACK_SCORE && self.purpose.seeks_mate()
    }

    /// Whether the search is after a combination for the side that moves at `ply`.
    #[inline(always)]
    fn is_attacker(&self, ply: usize) -> bool {
        (self.is_attack() || self.is_tactics()) && ply.is_multiple_of(2)
    }

    #[inline(always)]
    fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[FRAMES_BEFORE_ROOT + ply]
    }

    #[inline(always)]
    fn frame_before(&self, ply: usize, back: usize) -> &Frame {
        &self.frames[FRAMES_BEFORE_ROOT + ply - back]
    }

    #[inline(always)]
    fn history_keys(&self, ply: usize) -> HistoryKeys {
        let (position, continuation) =
            (&self.positions[ply], |back| self.frame_before(ply, back).continuation);
        let continuations = [continuation(1), continuation(2), continuation(4), continuation(6)];
        HistoryKeys {
            ply,
            side: position.side_to_move(),
            structures: position.structure_keys(),
            continuations,
        }
    }

    #[inline(always)]
    fn see_at_least(&self, ply: usize, mv: G::Move, margin: i32) -> bool {
        see_at_least(self.cpu, &self.positions[ply], mv, margin, self.tuning())
    }

    /// Sets up the position after `mv` at the next ply.
    #[inline(always)]
    fn play(&mut self, ply: usize, mv: G::Move) {
        outlined!(self.cpu, self.set_up(ply, mv));
    }

    /// Where moves are few, their TT entries are sent for together, so that the waits overlap.
    const PREFETCHES_ALL_MOVES: bool = C::HAS_PREFETCH && !G::HAS_MANY_MOVES;

    /// The TT is far off in memory, so a move's entry is sent for as soon as the move is in hand.
    #[inline(always)]
    fn prefetch_tt(&self, ply: usize, mv: G::Move) {
        let position = &self.positions[ply];
        let counter = if G::is_noisy(mv) { 0 } else { position.reversible_plies().saturating_add(1) };
        self.tt.prefetch(self.cpu, position.likely_key_after(mv) ^ counter_salt::<G>(counter) ^ self.salt);
    }

    #[inline(always)]
    fn tt_key(&self, ply: usize) -> u64 {
        tt_key(&self.positions[ply]) ^ self.salt
    }

    #[inline(always)]
    fn set_up(&mut self, ply: usize, mv: G::Move) {
        let position = &self.positions[ply];
        let (keys, noisy) = (position.move_keys(mv), G::is_noisy(mv));
        let frame = self.frame(ply);
        frame.continuation = Continuation::new(keys, noisy);
        frame.quiet_move = (!noisy).then_some(keys);
        let window = frame.repetition_window + 1;
        self.positions[ply + 1] = self.positions[ply];
        self.positions[ply + 1].apply(mv);
        self.arrive(ply + 1, window);
    }

    /// Sets up the position after a null move, across which nothing repeats.
    #[inline(always)]
    fn make_null_move(&mut self, ply: usize) {
        let frame = self.frame(ply);
        frame.continuation = Continuation::NONE;
        frame.quiet_move = None;
        self.positions[ply + 1] = self.positions[ply];
        self.positions[ply + 1].make_null_move();
        self.tt.prefetch(self.cpu, self.tt_key(ply + 1));
        self.arrive(ply + 1, 0);
    }

    #[inline(always)]
    fn arrive(&mut self, ply: usize, repetition_window: usize) {
        self.history.prefetch_corrections(self.cpu, &self.history_keys(ply));
        let position = &self.positions[ply];
        self.keys[draws::KEYS_BEFORE_ROOT + ply] = position.key();
        self.frame(ply).repetition_window = repetition_window.min(position.reversible_plies() as usize);
        self.pvs[ply].clear();
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Publishes this thread's counts, and looks at the clock and the signals.
    #[cold]
    #[inline(never)]
    fn poll(&mut self) {
        match self.job.check_in(self.thread, self.nodes, self.tablebase_hits, self.root_depth) {
            Some(nodes) => self.next_poll = self.nodes + nodes,
            None => self.aborted = true,
        }
    }

    /// Passes on a score from further down, unless the search was stopped meanwhile.
    #[inline(always)]
    fn unless_aborted(&self, score: Score) -> Step<Score> {
        if self.aborted { Break(Score::DRAW) } else { Continue(score) }
    }

    #[inline(always)]
    fn update_pv(&mut self, ply: usize, mv: G::Move) {
        let (ours, deeper) = self.pvs.split_at_mut(ply + 1);
        ours[ply].clear();
        ours[ply].push(mv);
        ours[ply].extend(deeper[0].iter().copied());
    }
}

/// Ends a node with `score` if `condition` holds.
#[inline(always)]
fn settle_if(condition: bool, score: Score) -> Step {
    if condition { Break(score) } else { Continue(()) }
}
