//! The line protocols: parse a line, drive an engine, format a reply.

pub mod checkers;
mod conversation;
pub mod uci;

pub use checkers::Checkers;
pub use conversation::{converse, send};
pub use uci::{Uci, genfens};
