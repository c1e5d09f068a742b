//! A page's engines for one game. Each is started when it is first needed.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use diarch_nnue::Network;
use diarch_search::{Engine, EngineError, Signals};

use super::games::BoardGame;
use super::{Context, lock};
use crate::analysis::{BuiltIn, Resources};
use crate::play::Opponent;

const HASH_MB: usize = 64;

pub struct Engines<G: BoardGame> {
    analyser: Mutex<Option<Engine<G>>>,
    opponent: Mutex<Option<Opponent<G>>>,
    /// Held so that the engines which last for one request need not unpack it again.
    network: OnceLock<Arc<Network>>,
}

impl<G: BoardGame> Default for Engines<G> {
    fn default() -> Self {
        Self { analyser: Mutex::default(), opponent: Mutex::default(), network: OnceLock::new() }
    }
}

impl<G: BoardGame> Engines<G> {
    /// The engine of the live lines, which remembers one position for the next.
    pub fn with_analyser<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&mut Engine<G>, &Signals) -> T,
    ) -> Result<T> {
        let start = || {
            let mut engine = Engine::new()?;
            engine.set_hash(HASH_MB)?;
            engine.set_threads(context.host.threads())?;
            engine.set_tablebases(G::tables(context.host));
            Ok(engine)
        };
        lend(&self.analyser, start, context, work)
    }

    pub fn with_opponent<T>(
        &self,
        context: &Context,
        work: impl FnOnce(&mut Opponent<G>, &Signals) -> T,
    ) -> Result<T> {
        let start = || Ok(Opponent::new(G::tables(context.host))?.with_threads(context.host.threads())?);
        lend(&self.opponent, start, context, work)
    }

    /// A new engine that stops when the request is called off.
    pub fn built_in(&self, threads: usize, context: &Context) -> Result<BuiltIn<G>> {
        let network = Engine::<G>::load_network(Path::new("")).map_err(EngineError::Network)?;
        self.network.get_or_init(|| network);
        let resources = Resources { hash_mb: HASH_MB, threads: threads.clamp(1, context.host.threads()) };
        Ok(BuiltIn::new(resources, G::tables(context.host), context.cancellation.clone())?)
    }
}

fn lend<E, T>(
    slot: &Mutex<Option<E>>,
    start: impl FnOnce() -> Result<E>,
    context: &Context,
    work: impl FnOnce(&mut E, &Signals) -> T,
) -> Result<T> {
    let mut slot = lock(slot);
    let engine = slot.take().map_or_else(start, Ok)?;
    let engine = slot.insert(engine);
    Ok(context.cancellation.run(|signals| work(engine, signals))?)
}
