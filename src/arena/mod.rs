//! Matches, tournaments, their statistics and the points ladder.
//!
//! A [`Schedule`] numbers the games, the [`Runner`] has the referee play them, the [`Journal`] makes
//! each one durable, and [`Standings`] counts them.

mod adjudication;
mod affinity;
mod annotation;
mod book;
mod generated;
mod journal;
mod ladder;
mod pairs;
mod post_mortem;
mod referee;
mod report;
mod runner;
mod schedule;
mod settings;
mod sprt;
mod spsa;
mod standings;
mod statistics;
mod summary;

pub use adjudication::{DrawRule, ResignRule};
pub use affinity::{parse_cpus, share_cpus};
pub use annotation::Detail;
pub use book::{BookChoice, Openings};
pub use diarch_core::play::{Clock, Finish, TimeControl, parse_seconds};
pub use generated::Generates;
pub use journal::{Entry, Journal, Output};
pub use ladder::{Ladder, Rung};
pub use pairs::Pairing;
pub use report::Report;
pub use runner::{Event, Runner};
pub use schedule::{Fixture, Schedule};
pub use settings::{Entrant, Settings};
pub use sprt::{Hypothesis, Model, Sprt};
pub use spsa::{Pace, Parameter, Spsa};
pub use standings::{PlayerResult, Results, Standings};
pub use statistics::Tally;
pub use summary::Summary;

pub use crate::book::book_positions;
