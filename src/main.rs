//! The diarch program. Its modules are internals and offer no stable API.

mod adviser;
mod analysis;
mod arena;
mod cli;
mod client;
mod in_order;
mod page;
mod protocol;
mod puzzle;
mod record;
mod tables;
mod train;
mod yardstick;

fn main() -> std::process::ExitCode {
    cli::run()
}
