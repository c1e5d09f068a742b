//! Where a match keeps its journal, and what becomes of an earlier one there.

use std::path::PathBuf;

use anyhow::Result;

use super::journal::{Entry, Journal};
use super::output::Comparison;
use super::{Observer, Output, Plan};
use crate::files::{is_stream, set_aside, set_aside_beyond};

const NO_RESUME: &str = "an earlier match is unfinished and there is no --resume";

pub struct StateFile<'a> {
    plan: &'a Plan,
    stem: PathBuf,
    /// Whether it is beside the game file. If not, it is in the current folder and named by the terms.
    is_beside_games: bool,
}

impl<'a> StateFile<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let games = plan.outputs[0].as_ref().filter(|output| !is_stream(&output.path));
        let by_terms =
            || format!("diarch-match-{:08x}", crc32fast::hash(plan.terms.join("\n").as_bytes())).into();
        Self {
            plan,
            stem: games.map_or_else(by_terms, |output| output.path.clone()),
            is_beside_games: games.is_some(),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.stem.with_added_extension("state")
    }

    /// For the dialogues of engines that misbehave.
    pub fn fault_folder(&self) -> PathBuf {
        self.stem.with_added_extension("faults")
    }

    /// Whether the match to be resumed is of release 0.1.0.
    pub fn resumes_version_1(&self) -> Result<bool> {
        if !self.plan.resumes || !self.path().is_file() {
            return Ok(false);
        }
        let Some(mut saved) = Journal::claim(&self.path())?.saved()? else { return Ok(false) };
        Ok(saved.header.version == 1 && saved.next_game()?.is_some())
    }

    /// Resumes or begins the match. `None` if it has no file to write, and its state cannot be kept either.
    pub fn open(
        &self,
        openings_checksum: u32,
        observer: &impl Observer,
        recall: impl FnMut(Entry),
    ) -> Result<Option<Journal>> {
        let (plan, path) = (self.plan, self.path());
        let terms =
            [plan.terms.clone(), vec![format!("openings with checksum {openings_checksum:08x}")]].concat();
        let mut journal = match Journal::claim(&path) {
            Err(error) if !plan.resumes && plan.outputs.iter().all(Option::is_none) => {
                observer.warn(&format!("this match cannot be resumed: {error:#}"));
                return Ok(None);
            }
            claimed => claimed?,
        };
        if plan.resumes {
            if journal.resume(&terms, &plan.outputs, recall)? {
                return Ok(Some(journal));
            }
            if plan.earlier.is_none() {
                observer.warn(&format!("{} holds no match to resume, so a new one starts", path.display()));
            }
        } else if self.holds_unfinished(&journal).unwrap_or(true) {
            self.set_games_aside(&journal, &terms)?;
            set_aside(&path, NO_RESUME)?;
            journal = Journal::claim(&path)?;
        }
        journal.begin(&terms, plan.seed_or_random(), &plan.outputs)?;
        Ok(Some(journal))
    }

    fn holds_unfinished(&self, journal: &Journal) -> Result<bool> {
        let Some(mut saved) = journal.saved()? else { return Ok(false) };
        while saved.next_game()?.is_some() {}
        // Version 1 does not mark its end, so its length has to tell.
        let is_full =
            saved.header.version == 1 && self.is_beside_games && saved.games >= self.plan.schedule().total();
        Ok(saved.games > 0 && !saved.has_ended && !is_full)
    }

    /// The unfinished match's games would be destroyed by an output that is replaced, and be counted twice
    /// in one that the same match is about to append to again.
    fn set_games_aside(&self, journal: &Journal, terms: &[String]) -> Result<()> {
        for (index, output) in self.plan.outputs.iter().enumerate() {
            let Some(output) = output.as_ref().filter(|output| output.path.is_file()) else { continue };
            if output.replaces() {
                set_aside(&output.path, NO_RESUME)?;
            } else if let Ok(Some(offset)) = start_of_games(journal, terms, output, index) {
                set_aside_beyond(&output.path, offset, NO_RESUME)?;
            }
        }
        Ok(())
    }

    /// A finished match that was asked for no game file leaves none behind.
    pub fn tidy(&self) {
        // An identical match may be running, and this one then has no journal.
        if !self.is_beside_games && Journal::claim(&self.path()).is_ok() {
            _ = std::fs::remove_file(self.path());
        }
    }
}

/// Where the journal's texts start in an output, if they are of a match on these terms and nothing follows them.
fn start_of_games(journal: &Journal, terms: &[String], output: &Output, index: usize) -> Result<Option<u64>> {
    let Some(mut saved) = journal.saved()?.filter(|saved| saved.header.check_terms(terms).is_ok()) else {
        return Ok(None);
    };
    let offset = saved.header.offsets[index];
    let Some(mut comparison) = Comparison::new(output, offset)? else { return Ok(None) };
    while let Some(entry) = saved.next_game()? {
        comparison.missing(entry.texts()[index])?;
    }
    comparison.finish().map(|()| Some(offset))
}
