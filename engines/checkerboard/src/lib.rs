//! diarch as a CheckerBoard plug-in: the three exports of the engine API, version 2.
//!
//! A panic would take the host down, so each export catches it. A null pointer is skipped or refused.

#[allow(unsafe_code)]
mod exports;
mod host;
mod kept_settings;
mod status;
#[allow(unsafe_code)]
mod system;

pub use exports::{enginecommand, getmove, islegal};
