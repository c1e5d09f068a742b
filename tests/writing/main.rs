//! No command damages a user's file, whatever it is asked and however it ends.

#![cfg(unix)]

mod failures;
mod refusals;
mod sharing;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

/// Six very short games.
const MATCH: &str = "match -game checkers -each nodes=10 -rounds 3 -maxmoves 3 -srand 1";
const PLAY: &str = "play --side white --name Ann --opponent Bo";
const GAME: &str = "[White \"Cy\"]\n[Black \"Di\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| fs::write(folder.path(name), contents).unwrap());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Empty if there is no such file.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn count_games(&self, name: &str) -> usize {
        self.read(name).matches("[Result ").count()
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(Result::unwrap);
        entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
    }

    /// Splits `line` at spaces. Standard input is the file `typed`, if there is one.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
        command.args(line.split(' ')).current_dir(self.0.path()).stdout(Stdio::null()).stderr(Stdio::null());
        command.stdin(File::open(self.path("typed")).map_or(Stdio::null(), Stdio::from));
        command
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32, message: &str) {
        expect(&mut self.command(line), status, message);
    }
}

#[track_caller]
fn expect(command: &mut Command, status: i32, message: &str) {
    let output = command.stderr(Stdio::piped()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && said.contains(message),
        "{command:?}: {}, {said}",
        output.status
    );
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// `nohup` ignores them. A child inherits that, so a test has to say which it wants.
#[allow(unsafe_code)]
fn set_hangups(command: &mut Command, is_ignored: bool) {
    let action = if is_ignored { libc::SIG_IGN } else { libc::SIG_DFL };
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe { command.pre_exec(move || Ok(_ = libc::signal(libc::SIGHUP, action))) };
}

/// A write beyond `bytes` then fails, as it would on a full disk.
#[allow(unsafe_code)]
fn limit_files(command: &mut Command, bytes: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let limit = Rlimit { current: Some(bytes), maximum: Some(bytes) };
    // SAFETY: `setrlimit` is a bare system call, which may be made between a fork and an exec.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Fsize, limit)?)) };
}

/// The limit is only there so that a failure does not hang.
#[track_caller]
fn wait_for(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_millis(2));
    }
}
