//! The diarch program. Its modules are internals and offer no stable API.

mod cli;
mod protocol;
mod train;
mod yardstick;

fn main() -> std::process::ExitCode {
    cli::run()
}
