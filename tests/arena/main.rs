//! `diarch match`, `diarch ratings` and `diarch ladder`, through the binary.

mod faults;
mod files;
mod flags;
mod mock;
mod other_runners;
mod ratings;
mod resuming;
mod support;
mod xboard;

// Its test builds it with rustc. This keeps it under rustfmt and clippy.
#[cfg(clippy)]
mod library;
