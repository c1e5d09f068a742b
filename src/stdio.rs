//! A protocol on standard input and output: one thread reads, one searches, and this one decides.

use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use diarch_core::protocol::{Conversation, Finished, Job, Protocol, Sink};

use crate::files::{Decoded, exit};
use crate::stdout::print;

/// Far above the longest game's `position` line.
const MAX_LINE_BYTES: u64 = 16 << 20;

enum Event<P> {
    Line(String),
    EndOfInput,
    Finished(Finished<P>),
}

/// Standard output, flushed after each reply. An engine that cannot be heard has no reason to go on.
pub fn sink() -> Sink {
    Sink::new(|text| {
        if let Err(error) = print(&format!("{text}\n")) {
            log::error!("{error:#}");
            exit(2)
        }
    })
}

/// Speaks `protocol` until it is told to quit or the input ends.
pub fn speak<P: Protocol>(protocol: P) {
    let (events, inbox) = channel();
    let (reader_events, sink) = (events.clone(), protocol.sink().clone());
    thread::spawn(move || read_lines(Decoded::new(io::stdin().lock()), &reader_events, &sink));

    let mut conversation = Conversation::new(protocol);
    while !conversation.is_over()
        && let Ok(event) = inbox.recv()
    {
        let job = match event {
            Event::Line(line) => conversation.hear(&line),
            Event::Finished(finished) => conversation.finish(finished),
            Event::EndOfInput => {
                conversation.end_input();
                None
            }
        };
        if let Some(job) = job {
            start(job, events.clone());
        }
    }
}

fn start<P: Protocol>(job: Job<P>, events: Sender<Event<P>>) {
    thread::spawn(move || {
        // An engine that has failed must be seen to die, not to hang.
        let finished = catch_unwind(AssertUnwindSafe(|| job.run())).unwrap_or_else(|_| exit(101));
        events.send(Event::Finished(finished)).ok();
    });
}

fn read_lines<P: Protocol>(mut input: impl BufRead, events: &Sender<Event<P>>, sink: &Sink) {
    let mut bytes = Vec::new();
    while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            sink.send(P::error_line(&format!("a line may have at most {} MB", MAX_LINE_BYTES >> 20)));
            input.skip_until(b'\n').ok();
        } else {
            for line in String::from_utf8_lossy(&bytes).trim_end().split('\r') {
                events.send(Event::Line(line.to_owned())).ok();
            }
        }
        bytes.clear();
    }
    events.send(Event::EndOfInput).ok();
}
