//! The line protocols: parse a line, drive an engine, format a reply.

mod checkers;
mod conversation;
mod uci;

pub use checkers::Checkers;
pub use conversation::{converse, send};
pub use uci::Uci;
