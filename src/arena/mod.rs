//! Matches, tournaments, their statistics, ratings, tuning and the points ladder.
//!
//! [`play`] carries out a [`Plan`]: a [`Schedule`] numbers the games, the runner has the referee play them,
//! the journal makes each one durable, [`Standings`] counts them, and an [`Observer`] is told.

mod adjudication;
mod affinity;
mod annotation;
mod book;
mod compliance;
mod generated;
mod journal;
mod knockout;
mod ladder;
mod output;
mod pairs;
mod plan;
mod post_mortem;
mod pv_check;
mod ratings;
mod recount;
mod referee;
mod report;
mod roster;
mod runner;
mod schedule;
mod scoreboard;
mod settings;
mod sprt;
mod spsa;
mod standings;
mod state;
mod statistics;
mod summary;
mod tournament;
mod tuning;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use affinity::parse_cpus;
pub use annotation::{Detail, Style};
pub use book::{BookChoice, Openings};
pub use compliance::check_compliance;
pub use diarch_core::play::{Clock, Finish, TimeControl, parse_seconds};
pub use generated::Generates;
pub use ladder::{Ladder, LadderEntry};
pub use output::Output;
pub use plan::{Plan, TournamentKind};
pub use ratings::{League, Rating, Ratings};
pub use recount::recount;
pub use roster::Roster;
pub use schedule::{Fixture, Policy, Schedule};
pub use scoreboard::{Conclusion, Observer};
pub use settings::{Entrant, Settings};
pub use sprt::{Hypothesis, Model, Sprt};
pub use spsa::{Parameter, Spsa, SpsaSchedule};
pub use standings::{Fate, Player, PlayerResult, Results, Standings};
pub use statistics::{Estimate, Tally};
pub use summary::Summary;
pub use tournament::play;
pub use tuning::Tune;
