//! A line protocol over the host's messages: one task reads, and another searches.

use std::rc::Rc;
use std::sync::Mutex;

use diarch_core::protocol::{Conversation, Job, Protocol};
use diarch_search::platform::lock;

use crate::host;

/// Speaks `protocol` until it is told to quit or the input ends. A message may hold several lines.
pub fn speak<P: Protocol>(protocol: P) {
    let conversation = Rc::new(Mutex::new(Conversation::new(protocol)));
    while let Some(message) = host::receive() {
        for line in String::from_utf8_lossy(&message).split(['\r', '\n']) {
            if let Some(job) = step(&conversation, |conversation| conversation.hear(line)) {
                let conversation = conversation.clone();
                host::spawn(move || search(job, &conversation));
            }
        }
    }
    lock(&conversation).end_input();
}

/// Runs a search, and those that have waited for it.
fn search<P: Protocol>(first: Job<P>, conversation: &Mutex<Conversation<P>>) {
    let mut next = Some(first);
    while let Some(job) = next {
        let finished = job.run();
        next = step(conversation, |conversation| conversation.finish(finished));
    }
}

fn step<P: Protocol>(
    conversation: &Mutex<Conversation<P>>,
    step: impl FnOnce(&mut Conversation<P>) -> Option<Job<P>>,
) -> Option<Job<P>> {
    let mut conversation = lock(conversation);
    let job = step(&mut conversation);
    if conversation.is_over() {
        host::close_input();
    }
    job
}
