//! A child process that is spoken to in lines, with deadlines and a record of what was said.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ExitStatus, Stdio};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::launch::shell_line;
use super::lifeline::Lifeline;
use super::{Fault, Launch, Supervision};
use crate::files::open_log;
use crate::record::GameKind;

/// A longer line is a flood.
const LINE_LIMIT: usize = 1 << 20;
/// So is more than this in reply to one command, counting each line's bookkeeping.
const REPLY_LIMIT: usize = 32 << 20;
const LINE_OVERHEAD: usize = 64;
const DIALOGUE_BYTES_KEPT: usize = 2 << 20;
const STDERR_BYTES_KEPT: usize = 64 << 10;
/// How often a wait looks up to see progress lines, a cancellation or a dead engine.
const GLANCE: Duration = Duration::from_millis(100);

type Stamped = (Instant, String);

/// What the reading threads have collected.
#[derive(Default)]
struct Inbox {
    lines: VecDeque<Stamped>,
    reply_bytes: usize,
    /// Why no more lines will come.
    end: Option<Fault>,
    stderr: VecDeque<u8>,
    stderr_ended: bool,
}

#[derive(Default)]
struct Mailbox {
    inbox: Mutex<Inbox>,
    bell: Condvar,
}

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn collect_stdout(&self, stdout: impl Read) {
        let mut stdout = BufReader::new(stdout);
        let mut bytes = Vec::new();
        let end = loop {
            bytes.clear();
            let Ok(1..) = stdout.by_ref().take(LINE_LIMIT as u64).read_until(b'\n', &mut bytes) else {
                break Fault::Exited;
            };
            let line = (Instant::now(), String::from_utf8_lossy(bytes.trim_ascii()).into_owned());
            // Waking the waiter for each progress line would double the cost of a fast game.
            let is_urgent = !["info ", "status "].iter().any(|word| line.1.starts_with(word));
            let mut inbox = self.open();
            inbox.reply_bytes += bytes.len() + LINE_OVERHEAD;
            if bytes.len() == LINE_LIMIT || inbox.reply_bytes > REPLY_LIMIT {
                break Fault::Flooded;
            }
            inbox.lines.push_back(line);
            drop(inbox);
            if is_urgent {
                self.bell.notify_one();
            }
        };
        self.open().end = Some(end);
        self.bell.notify_one();
    }

    fn collect_stderr(&self, mut stderr: impl Read, mut copy: Option<File>) {
        let mut chunk = [0; 4096];
        while let Ok(length @ 1..) = stderr.read(&mut chunk) {
            // A full disk must not stall the engine.
            copy.take_if(|file| file.write_all(&chunk[..length]).is_err());
            let kept = &mut self.open().stderr;
            kept.extend(&chunk[..length]);
            kept.drain(..kept.len().saturating_sub(STDERR_BYTES_KEPT));
        }
        self.open().stderr_ended = true;
    }
}

/// What an engine was told and what it said, in its greeting and its last game.
#[derive(Default)]
pub struct Transcript {
    /// For a shell.
    pub command: String,
    /// Exactly what it was sent.
    pub input: String,
    /// The last lines in both directions, marked `>` if sent and `<` if received.
    pub dialogue: VecDeque<(char, String)>,
    pub stderr: String,
    /// `None` if it had to be killed.
    pub status: Option<ExitStatus>,
}

impl Transcript {
    /// The exit status and the end of stderr, to follow an error message.
    pub(super) fn last_words(&self) -> String {
        let status = self.status.filter(|status| !status.success()).map(|status| format!(" ({status})"));
        let lines: Vec<_> = self.stderr.lines().filter(|line| !line.trim().is_empty()).collect();
        let quoted = lines[lines.len().saturating_sub(5)..].iter().map(|line| format!("\n  {line:.300}"));
        status.into_iter().chain(quoted).collect()
    }
}

pub struct Process {
    name: String,
    child: Child,
    stdin: Option<ChildStdin>,
    mailbox: Arc<Mailbox>,
    supervision: Supervision,
    transcript: Transcript,
    dialogue_bytes: usize,
    /// How much of the transcript's input comes before the first game.
    greeting_length: usize,
    _lifeline: Lifeline,
}

impl Process {
    pub fn spawn(launch: &Launch, kind: GameKind, supervision: &Supervision) -> anyhow::Result<Self> {
        let mut command = launch.command(kind)?;
        let copy = launch.stderr_file.as_ref().map(|path| open_log(path, true)).transpose()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, lifeline) =
            Lifeline::spawn(&mut command).with_context(|| command.get_program().display().to_string())?;
        let mailbox = Arc::new(Mailbox::default());
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("it has no pipes")?;
        let (for_stdout, for_stderr) = (mailbox.clone(), mailbox.clone());
        thread::Builder::new().spawn(move || for_stdout.collect_stdout(stdout))?;
        thread::Builder::new().spawn(move || for_stderr.collect_stderr(stderr, copy))?;
        let mut process = Self {
            name: launch.name.clone(),
            stdin: child.stdin.take(),
            child,
            mailbox,
            supervision: supervision.clone(),
            transcript: Transcript { command: shell_line(&command), ..Transcript::default() },
            dialogue_bytes: 0,
            greeting_length: 0,
            _lifeline: lifeline,
        };
        for line in &launch.first_lines {
            process.send(&[line])?;
        }
        Ok(process)
    }

    /// Makes what has been sent so far the start of every transcript.
    pub fn keep_greeting(&mut self) {
        self.greeting_length = self.transcript.input.len();
    }

    pub fn forget_game(&mut self) {
        self.transcript.input.truncate(self.greeting_length);
        self.transcript.dialogue.clear();
        self.dialogue_bytes = 0;
    }

    /// Sends the lines in one write. Returns the moment before it, as the engine may run before we do again.
    pub fn send(&mut self, lines: &[&str]) -> Result<Instant, Fault> {
        let start = self.transcript.input.len();
        for &line in lines {
            self.transcript.input.extend([line, "\n"]);
            self.note('>', line.to_owned());
        }
        let mut inbox = self.mailbox.open();
        inbox.reply_bytes = inbox.lines.iter().map(|(_, line)| line.len() + LINE_OVERHEAD).sum();
        let end = inbox.end.unwrap_or(Fault::Exited);
        drop(inbox);
        let stdin = self.stdin.as_mut().ok_or(end)?;
        let now = Instant::now();
        stdin.write_all(&self.transcript.input.as_bytes()[start..]).map(|()| now).map_err(|_| end)
    }

    /// The next line and when it came, if that was by the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<(Instant, &str), Fault> {
        let (time, line) = self.wait_for_line(deadline)?;
        let line = self.note('<', line);
        if time <= deadline { Ok((time, line)) } else { Err(Fault::Silent) }
    }

    /// Skips lines until one is `reply`.
    pub fn expect(&mut self, reply: &str, deadline: Instant) -> Result<(), Fault> {
        while self.receive(deadline)?.1 != reply {}
        Ok(())
    }

    fn wait_for_line(&mut self, deadline: Instant) -> Result<Stamped, Fault> {
        let mut inbox = self.mailbox.open();
        let mut has_exited = false;
        loop {
            if self.supervision.cancelled.load(Ordering::Relaxed) {
                return Err(Fault::Cancelled);
            } else if let Some(line) = inbox.lines.pop_front() {
                return Ok(line);
            } else if let Some(end) = inbox.end {
                return Err(end);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Fault::Silent)?;
            let woken = self.mailbox.bell.wait_timeout(inbox, left.min(GLANCE));
            let (reopened, wait) = woken.unwrap_or_else(PoisonError::into_inner);
            inbox = reopened;
            // A process that the engine started may hold the pipe open. One more glance lets the
            // reading thread deliver what the engine said last.
            if wait.timed_out() && inbox.lines.is_empty() {
                if has_exited {
                    return Err(inbox.end.unwrap_or(Fault::Exited));
                }
                has_exited = matches!(self.child.try_wait(), Ok(Some(_)));
            }
        }
    }

    fn note(&mut self, direction: char, line: String) -> &str {
        if let Some(tap) = &self.supervision.tap {
            tap(&format!("{} {direction} {line}", self.name));
        }
        let dialogue = &mut self.transcript.dialogue;
        while self.dialogue_bytes > DIALOGUE_BYTES_KEPT
            && let Some((_, oldest)) = dialogue.pop_front()
        {
            self.dialogue_bytes -= oldest.len() + LINE_OVERHEAD;
        }
        self.dialogue_bytes += line.len() + LINE_OVERHEAD;
        &dialogue.push_back_mut((direction, line)).1
    }

    /// Kills the engine if it is still running.
    pub fn post_mortem(mut self) -> Transcript {
        let is_exiting = self.mailbox.open().end == Some(Fault::Exited) || self.has_exited();
        wait_until(|| !is_exiting || self.has_exited());
        let status = self.child.try_wait().ok().flatten();
        let _ = self.child.kill();
        wait_until(|| self.mailbox.open().stderr_ended);
        let inbox = std::mem::take(&mut *self.mailbox.open());
        for (_, line) in inbox.lines {
            self.note('<', line);
        }
        let stderr = String::from_utf8_lossy(&Vec::from(inbox.stderr)).into_owned();
        Transcript { status, stderr, ..std::mem::take(&mut self.transcript) }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_exited() {
            let _ = self.send(&["quit"]);
            self.stdin = None;
            wait_until(|| self.has_exited());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Gives up after two seconds.
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(2);
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(2));
    }
}
