//! Solves puzzles and reviews games by the file: on every core, with the results in the file's order.

mod in_order;
mod input;
mod pool;
mod reviewing;
mod solving;

use anyhow::Result;
use diarch_core::analysis::{Cancellation, Limits, Resources};
use rayon::ThreadPool;

use self::in_order::in_order;
pub use self::input::{Input, one_at_a_time};
use self::pool::Pools;
pub use self::reviewing::{AnyReviewed, Reviewed, Reviewer};
pub use self::solving::{AnySolved, Method, Solved, Solver};
use crate::client::Launch;
use crate::tablebases::TablebaseFolders;

/// Who analyses, with what, and for how long.
pub struct Batch {
    /// At least one. With no program, an engine is diarch in this process.
    pub engines: Vec<Launch>,
    pub limits: Limits,
    pub resources: Resources,
    pub tables: TablebaseFolders,
    pub cancellation: Cancellation,
}

impl Batch {
    /// The first failure, of the work or of its delivery, stops the searches that are under way.
    fn run<T: Send, R: Send>(
        &self,
        threads: &ThreadPool,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Pools, T) -> Result<R> + Sync,
        mut deliver: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        in_order(threads, items, work, |result| {
            result.and_then(&mut deliver).inspect_err(|_| self.cancellation.cancel())
        })
    }
}
