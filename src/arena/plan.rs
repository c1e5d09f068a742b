//! All that a user asks of a match.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::state::StateFile;
use super::{BookChoice, Output, Policy, Schedule, Settings, Sprt, Tally};
use crate::client::Timeouts;
use crate::files::{check_apart, check_writable, is_stream};
use crate::record::GameKind;

const DEFAULT_ROUNDS: u32 = 10;
/// For a test that runs until it decides.
const ENDLESS_ROUNDS: u32 = 1_000_000;

#[derive(Default)]
pub struct Plan {
    pub kind: Option<GameKind>,
    pub chess960: bool,
    pub settings: Settings,
    pub timeouts: Timeouts,
    pub book: Option<BookChoice>,
    /// Whether games start from the start position if there is no book.
    pub has_no_openings: bool,
    pub seed: Option<u64>,
    pub format: TournamentFormat,
    /// Games at a time. Zero or less is so many fewer than there are CPUs.
    pub concurrency: Option<i32>,
    pub is_concurrency_forced: bool,
    /// The CPUs to pin games to. An empty list means any.
    pub cpus: Option<Vec<usize>>,
    pub sprt: Option<Sprt>,
    pub counts_single_games: bool,
    /// For games, and for final positions.
    pub outputs: [Option<Output>; 2],
    pub report: Option<PathBuf>,
    pub resumes: bool,
    /// The first player's results in the games that another runner has played of this match.
    pub earlier: Option<Tally>,
    /// Game files to count instead of playing.
    pub results: Vec<PathBuf>,
    /// The flags that make this match the one that it is.
    pub terms: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TournamentKind {
    #[default]
    RoundRobin,
    Gauntlet,
    /// A round robin in which each player in turn meets all those before it.
    Pyramid,
    Knockout,
}

/// Who meets whom, and how often. What is not given has a default that depends on the rest.
#[derive(Default)]
pub struct TournamentFormat {
    pub rounds: Option<u32>,
    pub games: Option<u32>,
    pub repeats: Option<u32>,
    pub kind: TournamentKind,
    pub policy: Policy,
    pub seeds: Option<u32>,
    pub keeps_colours: bool,
    pub is_reversed: bool,
}

impl Plan {
    pub(super) fn schedule(&self) -> Schedule {
        let (format, players) = (&self.format, self.settings.entrants.len());
        let meetings = match format.kind {
            TournamentKind::RoundRobin | TournamentKind::Knockout => Schedule::seat(players, players),
            TournamentKind::Gauntlet => {
                Schedule::seat(players, (format.seeds.unwrap_or(1) as usize).min(players))
            }
            TournamentKind::Pyramid => {
                (1..players).flat_map(|new| (0..new).map(move |old| [new, old])).collect()
            }
        };
        let default_rounds = match (format.games, self.sprt) {
            (None | Some(..=2), Some(_)) => ENDLESS_ROUNDS,
            (Some(_), _) => 1,
            (None, None) => DEFAULT_ROUNDS,
        };
        let games = format.games.unwrap_or(2);
        Schedule {
            rounds: format.rounds.unwrap_or(default_rounds).into(),
            games: games.into(),
            repeats: format.repeats.unwrap_or(games.min(2)).into(),
            swaps_colours: !format.keeps_colours,
            is_reversed: format.is_reversed,
            policy: format.policy,
            meetings,
        }
    }

    pub(super) fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }

    /// Refuses now what would destroy a file, or fail only after the last game.
    pub fn check_files(&self, others: &[&PathBuf]) -> anyhow::Result<()> {
        // Engines may share these.
        let entrants = self.settings.entrants.iter();
        let books: BTreeSet<_> =
            entrants.clone().flat_map(|it| &it.book).chain(self.book.as_ref().map(|it| &it.file)).collect();
        let logs: BTreeSet<_> =
            entrants.flat_map(|it| &it.launch.stderr_file).filter(|path| !is_stream(path)).collect();
        let inputs = self.results.iter().chain(books);
        let state = self.results.is_empty().then(|| StateFile::of(self).path());
        let outputs = self.outputs.iter().flatten().map(|output| &output.path);
        check_apart(
            inputs,
            outputs.chain(others.iter().copied()).chain(logs).chain(&self.report).chain(&state),
        )?;
        self.outputs.iter().flatten().try_for_each(Output::check)?;
        self.report.iter().try_for_each(|path| check_writable(path))
    }
}
