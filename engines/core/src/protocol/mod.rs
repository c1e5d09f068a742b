//! The line protocols, UCI and the checkers text protocol: parse a line, drive an engine, format a reply.
//!
//! They read no input and never exit. A front end hands each line to a [`Conversation`], and
//! gets the replies through a [`Sink`].

pub mod checkers;
mod conversation;
pub mod uci;

use std::sync::Arc;

use diarch_search::Signals;

pub use self::checkers::TextProtocol;
pub use self::conversation::{Conversation, Finished, Job};
pub use self::uci::Uci;

/// Long enough for every way to play an ambiguous capture.
const MAX_MESSAGE_CHARS: usize = 1000;

/// Where replies go. A search calls it from its own threads.
#[derive(Clone)]
pub struct Sink(Arc<dyn Fn(&str) + Send + Sync>);

impl Sink {
    /// `write` gets one line, or several that belong together, without the final newline.
    pub fn new(write: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Arc::new(write))
    }

    pub fn send(&self, text: impl AsRef<str>) {
        text.as_ref().lines().for_each(|line| log::debug!("> {line}"));
        self.0(text.as_ref());
    }
}

/// A parsed line, by what it means to a search that is running.
#[derive(Debug)]
pub enum Request<C> {
    /// It is answered by this text at once.
    Ping(&'static str),
    Stop,
    StartClock,
    Quit,
    /// It asks for another search.
    Search(C),
    /// It waits until the search is over.
    Other(C),
}

/// A search that a line has asked for.
pub struct Task<P> {
    signals: Arc<Signals>,
    /// Whether it would go on until it is stopped.
    endless: bool,
    /// Searches, and gives the final answer.
    work: Box<dyn FnOnce(&mut P) -> String + Send>,
}

impl<P> Task<P> {
    fn new(
        signals: Signals,
        endless: bool,
        work: impl FnOnce(&mut P, &Signals) -> String + Send + 'static,
    ) -> Self {
        let signals = Arc::new(signals);
        Self { signals: signals.clone(), endless, work: Box::new(move |protocol| work(protocol, &signals)) }
    }
}

pub trait Protocol: Sized + Send + 'static {
    type Command;

    fn parse(line: &str) -> Request<Self::Command>;

    /// Obeys a command while no search is running.
    fn obey(&mut self, command: Self::Command) -> Option<Task<Self>>;

    /// The reply to a line that cannot be obeyed.
    fn error_line(cause: &str) -> String;

    fn sink(&self) -> &Sink;
}

/// `message` may quote the input, and still has to be one line of modest length.
fn one_line(opening: &str, message: &str) -> String {
    let message: String = message.chars().take(MAX_MESSAGE_CHARS).collect();
    format!("{opening} {}", message.replace(char::is_control, " "))
}
