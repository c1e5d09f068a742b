//! Calling off work that takes many searches, from any thread.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use diarch_search::Signals;

use super::{AnalysisError, Result};

/// Clones share one state. Once cancelled it stays so.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    is_cancelled: Arc<AtomicBool>,
    searches: Arc<Mutex<Vec<Weak<Signals>>>>,
}

impl Cancellation {
    /// Stops the searches that are running, and makes them and all later ones fail.
    pub fn cancel(&self) {
        let searches = self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        self.is_cancelled.store(true, Relaxed);
        searches.iter().filter_map(Weak::upgrade).for_each(|signals| signals.stop());
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.load(Relaxed) { Err(AnalysisError::Cancelled) } else { Ok(()) }
    }

    /// For an outside engine to watch.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.is_cancelled.clone()
    }

    /// Runs one search, whose result is void if it was stopped.
    pub(crate) fn run<T>(&self, search: impl FnOnce(&Signals) -> T) -> Result<T> {
        let signals = Arc::new(Signals::start());
        let mut searches = self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        self.check()?;
        searches.retain(|search| search.strong_count() > 0);
        searches.push(Arc::downgrade(&signals));
        drop(searches);
        let result = search(&signals);
        self.check().map(|()| result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_running_search_is_stopped_and_no_other_starts() {
        let cancellation = Cancellation::default();
        assert_eq!(cancellation.run(Signals::is_stopped).ok(), Some(false));
        let stopped = cancellation.run(|signals| {
            cancellation.clone().cancel();
            assert!(signals.is_stopped());
        });
        assert!(matches!(stopped, Err(AnalysisError::Cancelled)));
        assert!(cancellation.run(|_| panic!("a search has started")).is_err());
    }
}
