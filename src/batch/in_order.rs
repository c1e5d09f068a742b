//! Works on a stream in parallel, and gives the results in the stream's order and in constant memory.

use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPool;

/// While one item takes long, each thread may get this far ahead of it.
const LEAD: usize = 64;

/// Each thread of `pool` has a `W` of its own. It ends early if `deliver` fails.
pub fn in_order<T: Send, W: Default, R: Send>(
    pool: &ThreadPool,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> R + Sync,
    deliver: impl FnMut(R) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (promises, promised) = sync_channel(LEAD * pool.current_num_threads());
    let source = Mutex::new(Some((items, promises)));
    let take = || {
        let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
        let (items, promises) = source.as_mut()?;
        let (promise, result) = sync_channel(1);
        let item = items.next().filter(|_| promises.send(result).is_ok());
        if item.is_none() {
            *source = None;
        }
        Some((item?, promise))
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let mut worker = W::default();
            while let Some((item, promise)) = take() {
                promise.send(work(&mut worker, item)).ok();
            }
        });
        promised.into_iter().map_while(|result| result.recv().ok()).try_for_each(deliver)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_endless_stream_ends_on_failure() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let mut seen = Vec::new();
        let outcome = in_order(
            &pool,
            0..,
            |_: &mut (), number: u32| 2 * number,
            |double| {
                seen.push(double);
                anyhow::ensure!(seen.len() < 1000);
                Ok(())
            },
        );
        assert!(outcome.is_err());
        assert!(seen.into_iter().eq((0..2000).step_by(2)));
    }
}
