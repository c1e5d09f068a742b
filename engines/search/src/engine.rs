//! The engine: a transposition table and the threads that share it (Lazy SMP).

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use diarch_nnue::{Network, NetworkError, NetworkEvaluator, OutOfMemory, Simd, SimdError};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::clock::Budget;
use crate::game::{Evaluator, Game};
use crate::history::Histories;
use crate::limits::{Limits, Purpose};
use crate::platform::{HAS_THREADS, lock, shipped_network};
use crate::playthrough::Playthrough;
use crate::prover::Prover;
use crate::report::{Observer, Outcome, Progress};
use crate::score::{MAX_PLY, Score};
use crate::signals::Signals;
use crate::tree::{Job, Worker, vote};
use crate::tt::TranspositionTable;
use crate::tuning::Tuning;

pub const MAX_THREADS: usize = if HAS_THREADS { 1024 } else { 1 };
/// With 32-bit addresses, no allocation may reach 2 GB.
pub const MAX_HASH_MB: usize = if usize::BITS > 32 { 1 << 20 } else { 2047 };
/// The stack that a thread needs in order to search.
pub const STACK_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Simd(#[from] SimdError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("cannot start the search threads: {0}")]
    Threads(#[from] ThreadPoolBuildError),
    #[error("DIARCH_TUNE: '{0}' is not NAME=VALUE for a tunable and a value in its range")]
    Tuning(String),
    #[error("cannot load the built-in network: {0}")]
    Network(#[from] NetworkError),
}

/// One for each thread, which alone locks it.
type Workers<G, E> = Vec<Mutex<Worker<G, E>>>;

/// Where searches run.
enum Threads {
    Callers,
    Pool(ThreadPool),
    /// On threads that end with the search.
    Temporary,
}

fn thread_name(index: usize) -> String {
    format!("search-{index}")
}

/// Unlike a scoped pool, this waits until the system has ended the threads.
fn on_temporary_pool<T>(
    threads: usize,
    work: impl FnOnce(&ThreadPool) -> T,
) -> Result<T, ThreadPoolBuildError> {
    let mut handles = Vec::new();
    let spawn = |thread: ThreadBuilder| {
        let builder = thread::Builder::new().name(thread_name(thread.index())).stack_size(STACK_BYTES);
        builder.spawn(|| thread.run()).map(|handle| handles.push(handle))
    };
    let result =
        ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build().map(|pool| work(&pool));
    handles.into_iter().for_each(|handle| _ = handle.join());
    result
}

/// A setting that fails leaves the engine as it was.
pub struct Engine<G: Game, E = NetworkEvaluator<G>> {
    simd: Simd,
    tt: TranspositionTable,
    hash_mb: usize,
    workers: Workers<G, E>,
    histories: Histories,
    threads: Threads,
    tablebases: Arc<G::Tablebases>,
    tuning: Tuning,
}

impl<G: Game> Engine<G> {
    pub const DEFAULT_HASH_MB: usize = 16;

    /// An engine with the shipped network and one thread of its own.
    pub fn new() -> Result<Self, EngineError> {
        let mut engine = Self::shipped_on_this_thread(Self::DEFAULT_HASH_MB)?;
        engine.set_threads(1)?;
        Ok(engine)
    }

    /// As [`Self::new`], but no thread outlives a search. A library needs that, since it may be unloaded at any
    /// time between calls, and cannot wait for a thread then.
    pub fn with_temporary_threads() -> Result<Self, EngineError> {
        Ok(Self { threads: Threads::Temporary, ..Self::shipped_on_this_thread(Self::DEFAULT_HASH_MB)? })
    }

    /// As [`Self::on_this_thread`], with the shipped network.
    pub fn shipped_on_this_thread(hash_mb: usize) -> Result<Self, EngineError> {
        Self::on_this_thread(NetworkEvaluator::new(Self::load_network(Path::new(""))?, MAX_PLY + 1)?, hash_mb)
    }

    /// The network in a file, or the shipped one if `path` is empty.
    pub fn load_network(path: &Path) -> Result<Arc<Network>, NetworkError> {
        if !path.as_os_str().is_empty() {
            return G::read_network(BufReader::new(File::open(path)?)).map(Arc::new);
        }
        // Engines that work side by side share one copy, for the sake of memory and of the cache.
        static SHIPPED: Mutex<BTreeMap<&str, Weak<Network>>> = Mutex::new(BTreeMap::new());
        let mut shipped = lock(&SHIPPED);
        let in_use = shipped.entry(G::NAME).or_default();
        let read = || Network::read(shipped_network::<G>()?, G::GEOMETRY).map(Arc::new);
        let network = in_use.upgrade().map_or_else(read, Ok)?;
        *in_use = Arc::downgrade(&network);
        Ok(network)
    }

    /// `threads` is brought within 1 and [`MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let threads = threads.clamp(1, MAX_THREADS);
        if !HAS_THREADS || !matches!(self.threads, Threads::Callers) && threads == self.threads() {
            return Ok(());
        }
        let network = self.evaluator().network().clone();
        let (workers, histories) = (Self::new_workers(threads, &network)?, Histories::new(threads)?);
        match self.threads {
            // A failure is heard now, and not in a search.
            Threads::Temporary => on_temporary_pool(threads, |_| ())?,
            _ => {
                let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
                self.threads = Threads::Pool(builder.thread_name(thread_name).build()?);
            }
        }
        (self.workers, self.histories) = (workers, histories);
        Ok(())
    }

    pub fn set_network(&mut self, network: &Arc<Network>) -> Result<(), EngineError> {
        self.workers = Self::new_workers(self.threads(), network)?;
        self.clear();
        Ok(())
    }

    fn new_workers(
        count: usize,
        network: &Arc<Network>,
    ) -> Result<Workers<G, NetworkEvaluator<G>>, OutOfMemory> {
        let worker = |_| Ok(Mutex::new(Worker::new(NetworkEvaluator::new(network.clone(), MAX_PLY + 1)?)));
        (0..count).map(worker).collect()
    }
}

impl<G: Game, E: Evaluator<G>> Engine<G, E> {
    /// An engine that searches on its caller's thread, which needs [`STACK_BYTES`] of stack.
    pub fn on_this_thread(evaluator: E, hash_mb: usize) -> Result<Self, EngineError> {
        Ok(Self {
            simd: Simd::chosen()?,
            tt: TranspositionTable::new(hash_mb)?,
            hash_mb,
            workers: vec![Mutex::new(Worker::new(evaluator))],
            histories: Histories::new(1)?,
            threads: Threads::Callers,
            tablebases: Arc::default(),
            tuning: G::TUNING.with_overrides()?,
        })
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    pub fn hash_mb(&self) -> usize {
        self.hash_mb
    }

    /// `megabytes` is brought within 1 and [`MAX_HASH_MB`].
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        let megabytes = megabytes.clamp(1, MAX_HASH_MB);
        if megabytes != self.hash_mb {
            self.tt = TranspositionTable::new(megabytes)?;
            self.tt.clear();
            self.hash_mb = megabytes;
        }
        Ok(())
    }

    /// What was learnt with other tablebases may be wrong with these, so call [`Self::clear`] too.
    pub fn set_tablebases(&mut self, tablebases: Arc<G::Tablebases>) {
        self.tablebases = tablebases;
    }

    pub fn tablebases(&self) -> &G::Tablebases {
        &self.tablebases
    }

    /// Forgets everything, so that the next search on one thread is like a new engine's.
    pub fn clear(&mut self) {
        self.tt.clear();
        self.histories.clear();
        self.first_worker().last_result = None;
    }

    /// The first thread's evaluator.
    pub fn evaluator(&mut self) -> &mut E {
        &mut self.first_worker().evaluator
    }

    /// The score of a position without any search.
    pub fn evaluate(&mut self, position: &G) -> Score {
        let simd = self.simd;
        self.first_worker().evaluate(simd, position)
    }

    fn first_worker(&mut self) -> &mut Worker<G, E> {
        self.workers[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Searches the game's position, and blocks until `limits` and `signals` let it answer.
    pub fn search(
        &mut self,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
        observer: Option<Observer<G::Move>>,
    ) -> Outcome<G::Move> {
        self.begin_search();
        self.run(game, limits, signals, observer)
    }

    /// A prover for `game` that keeps to the time of `limits`. It takes up to as much memory again as the
    /// transposition table, and is guided by what that holds.
    pub fn prover<'a>(
        &'a self,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &'a Signals,
    ) -> Prover<'a, G> {
        let budget = Budget::new(limits, &self.tuning);
        Prover::new(game, self.hash_mb, &self.tablebases, &self.tt, move || budget.must_stop(signals))
    }

    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// For [`Tuning::OPTIONS`].
    pub fn tuning_mut(&mut self) -> &mut Tuning {
        &mut self.tuning
    }

    pub(crate) fn begin_search(&mut self) {
        self.tt.start_new_search();
    }

    /// One of the searches that follow a [`Self::begin_search`].
    pub(crate) fn run(
        &self,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
        observer: Option<Observer<G::Move>>,
    ) -> Outcome<G::Move> {
        let threads = if limits.purpose == Purpose::SkillLevel { 1 } else { self.threads() };
        let job = Job::new(game, limits, signals, observer, &self.tt, &self.tablebases, self.tuning, threads);
        let work = |thread: usize| {
            let mut worker = lock(&self.workers[thread]);
            worker.search(self.simd, &job, &self.histories, thread)
        };
        // A broadcast gives each thread one task, where a parallel iterator might give one thread two.
        let on_pool = |pool: &ThreadPool| match threads {
            1 => vec![pool.install(|| work(0))],
            _ => pool.broadcast(|continuation| work(continuation.index())),
        };
        let mut findings = match &self.threads {
            Threads::Callers => vec![work(0)],
            Threads::Pool(pool) => on_pool(pool),
            Threads::Temporary => on_temporary_pool(threads, on_pool).unwrap_or_else(|_| vec![work(0)]),
        };
        let winner = if job.takes_any_line() { vote(&findings) } else { 0 };
        let outcome =
            Outcome { lines: findings.swap_remove(winner), verdict: job.verdict, effort: job.effort() };
        if let Some(observer) = observer.filter(|_| !outcome.lines.is_empty()) {
            observer(Progress::Lines(&outcome.lines, outcome.effort));
        }
        outcome
    }
}
