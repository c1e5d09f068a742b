//! The line protocols: parse a line, drive an engine, format a reply.

mod conversation;
mod uci;

pub use conversation::{converse, send};
pub use uci::Uci;
