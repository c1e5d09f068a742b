//! Matches, tournaments, their statistics, tuning and the points ladder.
//!
//! [`play`] carries out a [`Plan`]: a [`Schedule`] numbers the games, the runner has the referee play them,
//! the journal makes each one durable, [`Standings`] counts them, and an [`Observer`] is told.

mod adjudication;
mod affinity;
mod annotation;
mod book;
mod generated;
mod journal;
mod ladder;
mod output;
mod pairs;
mod plan;
mod post_mortem;
mod recount;
mod referee;
mod report;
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

pub use adjudication::{DrawRule, ResignRule};
pub use affinity::parse_cpus;
pub use annotation::{Detail, Style};
pub use book::{BookChoice, Openings};
pub use diarch_core::play::{Clock, Finish, TimeControl, parse_seconds};
pub use generated::Generates;
pub use ladder::{Ladder, LadderEntry};
pub use output::Output;
pub use plan::Plan;
pub use recount::recount;
pub use schedule::{Fixture, Schedule};
pub use scoreboard::{Conclusion, Observer};
pub use settings::{Entrant, Settings};
pub use sprt::{Hypothesis, Model, Sprt};
pub use spsa::{Parameter, Spsa, SpsaSchedule};
pub use standings::{PlayerResult, Results, Standings};
pub use statistics::Tally;
pub use summary::Summary;
pub use tournament::play;
pub use tuning::Tune;
