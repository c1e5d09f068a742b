//! The diarch program. Its modules are internals and offer no stable API.

mod cli;
mod train;

fn main() -> std::process::ExitCode {
    cli::run()
}
