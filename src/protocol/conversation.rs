//! The loop that both line protocols run in: one thread reads, one searches, and this one decides.
//!
//! Lines that arrive during a search are either answered at once or wait their turn, so a script
//! can pipe in many searches and a GUI still gets a prompt reply to a ping or a stop.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::exit;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use diarch_search::Signals;

use crate::stdout::print;

/// Far above the longest game's `position` line.
const MAX_LINE_BYTES: u64 = 16 << 20;
/// Long enough for every way to play an ambiguous capture.
const MAX_CAUSE_CHARS: usize = 1000;

/// Writes one line, or several that belong together, and flushes.
pub fn send(text: impl AsRef<str>) {
    if let Err(error) = print(&format!("{}\n", text.as_ref())) {
        log::error!("{error:#}");
        exit(2)
    }
}

/// `cause` may quote the input, and still has to be one line of modest length.
pub fn refusal(opening: &str, cause: &str) -> String {
    let cause: String = cause.chars().take(MAX_CAUSE_CHARS).collect();
    format!("{opening} {}", cause.replace(char::is_control, " "))
}

/// What a line means to a search that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// It is answered by this text at once.
    Ping(&'static str),
    Stop,
    StartClock,
    Quit,
    /// It asks for another search.
    Search,
    /// It waits until the search is over.
    Patient,
}

/// A search that a line has asked for.
pub struct Task<P> {
    pub signals: Arc<Signals>,
    /// Whether it would go on until it is stopped.
    pub endless: bool,
    /// Searches, and gives the final answer.
    pub work: Box<dyn FnOnce(&mut P) -> String + Send>,
}

pub trait Protocol: Sized + Send + 'static {
    fn urgency(line: &str) -> Urgency;

    /// Obeys a line while no search is running.
    fn obey(&mut self, line: &str) -> Option<Task<Self>>;

    /// The reply to a line that could not even be read.
    fn complaint(cause: &str) -> String;
}

enum Event<P> {
    Line(String),
    EndOfInput,
    Answer(Box<P>, String),
}

struct Running {
    signals: Arc<Signals>,
    endless: bool,
}

/// Speaks `protocol` on standard input and output until it is told to quit or the input ends.
pub fn converse<P: Protocol>(protocol: P) {
    let (events, inbox) = channel();
    let reader_events = events.clone();
    thread::spawn(move || read_lines(io::stdin().lock(), &reader_events));

    let mut state =
        Conversation { idle: Some(Box::new(protocol)), running: None, waiting: Queue::default(), events };
    let mut input_ended = false;
    while let Ok(event) = inbox.recv() {
        match event {
            Event::Line(line) => state.hear(line),
            Event::EndOfInput => input_ended = true,
            Event::Answer(protocol, answer) => {
                send(answer);
                (state.idle, state.running) = (Some(protocol), None);
            }
        }
        if state.catch_up() == Urgency::Quit {
            return;
        }
        match &state.running {
            None if input_ended => return,
            Some(running) if input_ended && running.needs_a_stop() => running.signals.stop(),
            _ => {}
        }
    }
}

struct Conversation<P> {
    /// None while the search thread has it.
    idle: Option<Box<P>>,
    running: Option<Running>,
    waiting: Queue,
    events: Sender<Event<P>>,
}

/// The lines that wait their turn. It keeps counts, so that a long script is never searched through.
#[derive(Default)]
struct Queue {
    lines: VecDeque<(Urgency, String)>,
    searches: usize,
    stops: usize,
}

impl Queue {
    fn count_of(&mut self, urgency: Urgency) -> Option<&mut usize> {
        match urgency {
            Urgency::Search => Some(&mut self.searches),
            Urgency::Stop | Urgency::Quit => Some(&mut self.stops),
            _ => None,
        }
    }

    fn push(&mut self, urgency: Urgency, line: String) {
        self.count_of(urgency).into_iter().for_each(|count| *count += 1);
        self.lines.push_back((urgency, line));
    }

    fn pop(&mut self) -> Option<(Urgency, String)> {
        let (urgency, line) = self.lines.pop_front()?;
        self.count_of(urgency).into_iter().for_each(|count| *count -= 1);
        Some((urgency, line))
    }
}

impl Running {
    fn needs_a_stop(&self) -> bool {
        self.endless || self.signals.is_pondering()
    }

    /// Does what a line means to this search, and says whether that settles the line.
    fn react(&self, urgency: Urgency, is_meant_for_another: bool) -> bool {
        match urgency {
            // After a stop, the answer is about to come and goes first.
            Urgency::Ping(reply) if !self.signals.is_stopped() => send(reply),
            Urgency::StartClock if !is_meant_for_another => self.signals.start_clock(),
            _ => {
                let displaces = urgency == Urgency::Search && self.needs_a_stop();
                if displaces || matches!(urgency, Urgency::Stop | Urgency::Quit) {
                    self.signals.stop();
                }
                return false;
            }
        }
        true
    }
}

impl<P: Protocol> Conversation<P> {
    fn hear(&mut self, line: String) {
        let urgency = P::urgency(&line);
        if !self.running.as_ref().is_some_and(|running| running.react(urgency, self.waiting.searches > 0)) {
            self.waiting.push(urgency, line);
        }
    }

    /// A new search hears the lines that wait before the next one, and any stop beyond them.
    fn hear_again(&mut self) {
        let (Some(running), Queue { lines, searches, stops }) = (&self.running, &mut self.waiting) else {
            return;
        };
        let own = lines.iter().take_while(|(urgency, _)| *urgency != Urgency::Search).count();
        let mut unsettled: Vec<_> = lines.drain(..own).collect();
        unsettled.retain(|&(urgency, _)| !running.react(urgency, false));
        unsettled.into_iter().rev().for_each(|line| lines.push_front(line));
        if *stops > 0 || *searches > 0 && running.needs_a_stop() {
            running.signals.stop();
        }
    }

    /// Obeys waiting lines until one starts a search.
    fn catch_up(&mut self) -> Urgency {
        while let Some(protocol) = &mut self.idle
            && let Some((urgency, line)) = self.waiting.pop()
        {
            let task = match urgency {
                Urgency::Quit => return Urgency::Quit,
                Urgency::Stop | Urgency::StartClock => None,
                Urgency::Ping(reply) => {
                    send(reply);
                    None
                }
                Urgency::Search | Urgency::Patient => protocol.obey(&line),
            };
            if let Some(task) = task {
                self.start(task);
                self.hear_again();
            }
        }
        Urgency::Patient
    }

    fn start(&mut self, Task { signals, endless, work }: Task<P>) {
        let (Some(mut protocol), events) = (self.idle.take(), self.events.clone()) else { return };
        self.running = Some(Running { signals, endless });
        thread::spawn(move || {
            // An engine that has failed must be seen to die, not to hang.
            let answer = catch_unwind(AssertUnwindSafe(|| work(&mut protocol))).unwrap_or_else(|_| exit(101));
            events.send(Event::Answer(protocol, answer)).ok();
        });
    }
}

fn read_lines<P: Protocol>(mut input: impl BufRead, events: &Sender<Event<P>>) {
    let mut bytes = Vec::new();
    while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            send(P::complaint(&format!("a line may have at most {} MB", MAX_LINE_BYTES >> 20)));
            input.skip_until(b'\n').ok();
        } else {
            // Dropping NULs and byte-order marks also makes sense of plain text piped in as UTF-16.
            let line = String::from_utf8_lossy(&bytes).replace(['\0', '\u{feff}'], "");
            let lines = line.trim_start_matches(char::REPLACEMENT_CHARACTER).split('\r').map(str::trim);
            for line in lines.filter(|line| !line.is_empty()) {
                events.send(Event::Line(line.to_owned())).ok();
            }
        }
        bytes.clear();
    }
    events.send(Event::EndOfInput).ok();
}
