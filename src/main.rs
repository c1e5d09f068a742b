//! The diarch program. Its modules are internals and offer no stable API.

mod arena;
mod cli;
mod client;
mod protocol;
mod record;
mod train;
mod yardstick;

fn main() -> std::process::ExitCode {
    cli::run()
}
