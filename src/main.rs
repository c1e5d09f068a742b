fn main() -> std::process::ExitCode {
    diarch::run()
}
