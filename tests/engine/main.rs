//! The engine as its users meet it: over UCI and on the command line.

mod commands;
mod minimax;
mod support;
mod training;
mod uci_input;
mod uci_search;
