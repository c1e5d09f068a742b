//! `diarch match` and `diarch ladder`, through the binary.

mod faults;
mod files;
mod flags;
mod mock;
mod resuming;
mod support;

// Its test builds it with rustc. This keeps it under rustfmt and clippy.
#[cfg(clippy)]
mod library;
