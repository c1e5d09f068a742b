//! The engine as its users meet it: over UCI and on the command line.

mod commands;
mod endings;
mod levels;
mod minimax;
mod mishaps;
mod openbench;
mod prover;
mod storm;
mod support;
mod training;
mod uci_input;
mod uci_options;
mod uci_search;
