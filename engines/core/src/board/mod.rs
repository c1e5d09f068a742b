//! The engine's side of the board in the browser. `docs/board.md` lists the messages.
//!
//! A front end keeps one [`Session`] for each page and only carries messages. The page holds the games, so a
//! request says all that its answer depends on.

mod analysis;
mod engines;
mod files;
mod games;
mod play;
mod practice;
mod request;
mod review;
mod tree;
mod view;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use diarch_checkers::endgame::Databases;
use diarch_chess::Tablebases;
use diarch_search::platform::lock;
use serde::Deserialize;
use serde_json::{Value, json};

use self::engines::Engines;
use self::games::BoardGame;
use self::request::{Question, Request};
pub use self::review::review_view;
pub use self::view::Position;
use crate::analysis::Cancellation;
use crate::record::{Checkers, Chess, Lines};

/// The most bytes in a file that the page hands over.
pub const UPLOAD_LIMIT: usize = 64 << 20;

/// What a session needs of the program around it.
pub trait Host: Send + Sync {
    fn threads(&self) -> usize;

    /// The files that the user named when starting the program.
    fn file_names(&self) -> Vec<String>;

    /// One of those, and no other.
    fn open(&self, name: &str) -> Result<Lines>;

    /// The text of a file that the page has handed over.
    fn decode(&self, name: &str, bytes: Vec<u8>) -> Result<Lines>;

    fn tablebases(&self) -> Arc<Tablebases>;

    fn databases(&self) -> Arc<Databases>;

    /// The moves of the chess opening book, with their weights.
    fn book_moves(&self, position: &Chess) -> Result<Vec<(diarch_chess::Move, u16)>>;
}

/// The engines of one page, and its unanswered requests.
pub struct Session {
    host: Arc<dyn Host>,
    chess: Engines<Chess>,
    checkers: Engines<Checkers>,
    pending: Mutex<HashMap<u64, Cancellation>>,
}

/// A request that is waiting to be answered.
pub struct Job {
    session: Arc<Session>,
    id: u64,
    message: Vec<u8>,
    cancellation: Cancellation,
}

/// What every request has, or else the id of one to call off.
#[derive(Default, Deserialize)]
struct Envelope {
    #[serde(default)]
    id: u64,
    cancel: Option<u64>,
}

/// What an answer may use while it is being worked out.
struct Context<'a> {
    host: &'a dyn Host,
    cancellation: &'a Cancellation,
    progress: &'a (dyn Fn(Value) + Sync),
}

impl Session {
    pub fn new(host: Arc<dyn Host>) -> Arc<Self> {
        let (chess, checkers, pending) = Default::default();
        Arc::new(Self { host, chess, checkers, pending })
    }

    /// Takes a line of JSON, which a file's bytes may follow. It never waits: a cancellation takes effect at
    /// once, and all other work is left to the job.
    pub fn receive(self: &Arc<Self>, message: Vec<u8>) -> Option<Job> {
        let envelope: Envelope = serde_json::from_slice(split(&message).0).unwrap_or_default();
        let mut pending = lock(&self.pending);
        if let Some(id) = envelope.cancel {
            pending.get(&id).inspect(|cancellation| cancellation.cancel());
            return None;
        }
        let cancellation = pending.entry(envelope.id).or_default().clone();
        Some(Job { session: self.clone(), id: envelope.id, message, cancellation })
    }

    /// Calls off every job, since the page has gone.
    pub fn close(&self) {
        lock(&self.pending).values().for_each(Cancellation::cancel);
    }

    fn answer(&self, message: &[u8], context: &Context) -> Result<Value> {
        let (header, upload) = split(message);
        match serde_json::from_slice(header)? {
            Request::Hello => Ok(json!({
                "threads": self.host.threads(),
                "files": self.host.file_names(),
                "uploadLimit": UPLOAD_LIMIT,
            })),
            Request::Open(request) => request.answer(upload, context),
            Request::Chess { question } => answer(question, &self.chess, context),
            Request::Checkers { question } => answer(question, &self.checkers, context),
        }
    }
}

fn answer<G: BoardGame>(question: Question, engines: &Engines<G>, context: &Context) -> Result<Value> {
    match question {
        Question::Read { text } => Ok(json!(tree::Tree::of(&tree::read::<G>(&text)?))),
        Question::Write { tree } => Ok(json!(files::Entry::of(&tree.record::<G>()?))),
        Question::SetUp(set_up) => Ok(json!(view::Start::of(&G::from_fen(&G::fen_of(&set_up)?)?))),
        Question::Moves { place } => analysis::moves::<G>(&place, context),
        Question::Parse { place, text } => {
            let position = place.situation::<G>()?.position();
            let mv = position.parse_move(text.trim()).map_err(|error| anyhow!(error.for_player()))?;
            Ok(json!(view::Step::of(&position, Some(mv))))
        }
        Question::Analyse(request) => request.answer(engines, context),
        Question::Prove(request) => request.answer(engines, context),
        Question::NewGame(request) => request.answer::<G>(),
        Question::Play(request) => request.answer(engines, context),
        Question::Review(request) => request.answer(engines, context),
        Question::Practise(request) => request.answer(engines, context),
    }
}

impl Job {
    /// Sends any number of `progress` messages, and then one `result` or `error`. It needs the stack of a
    /// search, and may run beside other jobs.
    pub fn run(self, send: impl Fn(String) + Sync) {
        let Self { session, id, message, cancellation } = self;
        let reply = |field: &str, value: Value| send(format!(r#"{{"id":{id},"{field}":{value}}}"#));
        let progress = |value| reply("progress", value);
        let context = Context { host: &*session.host, cancellation: &cancellation, progress: &progress };
        let answer = catch_unwind(AssertUnwindSafe(|| session.answer(&message, &context)));
        lock(&session.pending).remove(&id);
        match answer.unwrap_or_else(|_| Err(anyhow!("diarch met a fault of its own"))) {
            Ok(result) => reply("result", result),
            Err(error) => reply("error", json!(format!("{error:#}"))),
        }
    }
}

/// The first line, and what follows it.
fn split(message: &[u8]) -> (&[u8], Option<&[u8]>) {
    let end = message.iter().position(|&byte| byte == b'\n');
    end.map_or((message, None), |end| (&message[..end], Some(&message[end + 1..])))
}
