//! The order in which lines are obeyed, which is the same in both protocols.
//!
//! Lines that arrive during a search are either answered at once or wait their turn, so a script
//! can pipe in many searches and a GUI still gets a prompt reply to a ping or a stop.

use std::collections::VecDeque;
use std::sync::Arc;

use diarch_search::Signals;

use super::{Protocol, Request, Sink, Task};

/// A search to run, on any thread. Its result goes back to [`Conversation::finish`].
#[must_use]
pub struct Job<P> {
    protocol: Box<P>,
    task: Task<P>,
}

pub struct Finished<P> {
    protocol: Box<P>,
    answer: String,
}

impl<P> Job<P> {
    pub fn run(mut self) -> Finished<P> {
        let answer = (self.task.work)(&mut self.protocol);
        Finished { protocol: self.protocol, answer }
    }
}

pub struct Conversation<P: Protocol> {
    state: State<P>,
    waiting: Queue<P::Command>,
    sink: Sink,
    input_has_ended: bool,
}

enum State<P> {
    Idle(Box<P>),
    /// The [`Job`] has the protocol.
    Searching(Search),
    Quit,
}

impl<P: Protocol> Conversation<P> {
    pub fn new(protocol: P) -> Self {
        let sink = protocol.sink().clone();
        Self {
            state: State::Idle(Box::new(protocol)),
            waiting: Queue::default(),
            sink,
            input_has_ended: false,
        }
    }

    /// Obeys a line to its end on this thread. Nobody could stop a search that has no limit, so it answers at once.
    pub fn obey(&mut self, line: &str) {
        let mut next = self.hear(line);
        while let Some(job) = next {
            self.stop_endless_search();
            next = self.finish(job.run());
        }
    }

    /// Takes a line at any time, during a search too.
    pub fn hear(&mut self, line: &str) -> Option<Job<P>> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return None;
        }
        log::debug!("< {}", line.replace(char::is_control, " "));
        let request = P::parse(line);
        match &self.state {
            State::Searching(search) if search.settles(&request, self.waiting.searches > 0, &self.sink) => {}
            _ => self.waiting.push(request),
        }
        self.catch_up()
    }

    /// Sends a search's answer, and goes on with the lines that have waited for it.
    pub fn finish(&mut self, Finished { protocol, answer }: Finished<P>) -> Option<Job<P>> {
        self.sink.send(answer);
        self.state = State::Idle(protocol);
        self.catch_up()
    }

    /// Searches that have a limit are still finished, so that a piped script gets its answers.
    pub fn end_input(&mut self) {
        self.input_has_ended = true;
        self.stop_endless_search();
    }

    /// Whether it has been told to quit, or has answered all of its input.
    pub fn is_over(&self) -> bool {
        match self.state {
            State::Idle(_) => self.input_has_ended,
            State::Searching(_) => false,
            State::Quit => true,
        }
    }

    fn stop_endless_search(&self) {
        if let State::Searching(search) = &self.state
            && search.needs_a_stop()
        {
            search.signals.stop();
        }
    }

    /// Obeys waiting lines until one starts a search.
    fn catch_up(&mut self) -> Option<Job<P>> {
        while let State::Idle(protocol) = &mut self.state {
            match self.waiting.pop()? {
                Request::Quit => self.state = State::Quit,
                Request::Stop | Request::StartClock => {}
                Request::Ping(reply) => self.sink.send(reply),
                Request::Search(command) | Request::Other(command) => {
                    if let Some(task) = protocol.obey(command) {
                        return self.start(task);
                    }
                }
            }
        }
        None
    }

    /// A new search hears the lines that wait before the next one, and any stop beyond them.
    fn start(&mut self, task: Task<P>) -> Option<Job<P>> {
        let search = Search { signals: task.signals.clone(), endless: task.endless };
        let Queue { requests, searches, stops } = &mut self.waiting;
        let own = requests.iter().take_while(|request| !matches!(request, Request::Search(_))).count();
        let mut unsettled: Vec<_> = requests.drain(..own).collect();
        unsettled.retain(|request| !search.settles(request, false, &self.sink));
        unsettled.into_iter().rev().for_each(|request| requests.push_front(request));
        if *stops > 0 || (*searches > 0 || self.input_has_ended) && search.needs_a_stop() {
            search.signals.stop();
        }
        let State::Idle(protocol) = std::mem::replace(&mut self.state, State::Searching(search)) else {
            return None;
        };
        Some(Job { protocol, task })
    }
}

struct Search {
    signals: Arc<Signals>,
    endless: bool,
}

impl Search {
    fn needs_a_stop(&self) -> bool {
        self.endless || self.signals.is_pondering()
    }

    /// Does what a request means to this search, and says whether nothing more is to be done about it.
    fn settles<C>(&self, request: &Request<C>, is_meant_for_another: bool, sink: &Sink) -> bool {
        match request {
            // After a stop, the answer is about to come and goes first.
            Request::Ping(reply) if !self.signals.is_stopped() => sink.send(reply),
            Request::StartClock if !is_meant_for_another => self.signals.start_clock(),
            _ => {
                let displaces = matches!(request, Request::Search(_)) && self.needs_a_stop();
                if displaces || matches!(request, Request::Stop | Request::Quit) {
                    self.signals.stop();
                }
                return false;
            }
        }
        true
    }
}

/// The requests that wait their turn. It keeps counts, so that a long script is never searched through.
struct Queue<C> {
    requests: VecDeque<Request<C>>,
    searches: usize,
    stops: usize,
}

impl<C> Default for Queue<C> {
    fn default() -> Self {
        Self { requests: VecDeque::new(), searches: 0, stops: 0 }
    }
}

impl<C> Queue<C> {
    fn count_of(&mut self, request: &Request<C>) -> Option<&mut usize> {
        match request {
            Request::Search(_) => Some(&mut self.searches),
            Request::Stop | Request::Quit => Some(&mut self.stops),
            _ => None,
        }
    }

    fn push(&mut self, request: Request<C>) {
        self.count_of(&request).into_iter().for_each(|count| *count += 1);
        self.requests.push_back(request);
    }

    fn pop(&mut self) -> Option<Request<C>> {
        let request = self.requests.pop_front()?;
        self.count_of(&request).into_iter().for_each(|count| *count -= 1);
        Some(request)
    }
}
