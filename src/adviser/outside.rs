//! Another engine as an adviser. It is never told of `--mate`, at which most would stop at their first.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::{Advised, Adviser, Opinion, Situation, Terms};
use crate::client::{Client, Launch, Limits, Supervision};

/// How far past its time an engine may go before it is given up.
const GRACE: Duration = Duration::from_secs(10);

pub struct Outside<G> {
    /// None before the first position, and after a fault.
    client: Option<Client<G>>,
    launch: Launch,
    plays_chess960: bool,
    has_complained: bool,
}

impl<G> Default for Outside<G> {
    fn default() -> Self {
        Self { client: None, launch: Launch::default(), plays_chess960: false, has_complained: false }
    }
}

impl<G: Advised> Outside<G> {
    /// Starts the engine if need be, and tells it of a new game.
    pub fn prepare(&mut self, launch: &Launch, sample: &G) -> Result<()> {
        let running = self.client.take().filter(|_| self.plays_chess960 == sample.is_chess960());
        let mut client =
            running.map_or_else(|| Client::start(launch, sample, &Supervision::default()), Ok)?;
        if !std::mem::replace(&mut self.has_complained, true) {
            client.complaints.iter().for_each(|complaint| log::warn!("{} {complaint}", launch.name));
        }
        client.new_game(sample).with_context(|| format!("{} failed", launch.name))?;
        (self.client, self.launch, self.plays_chess960) =
            (Some(client), launch.clone(), sample.is_chess960());
        Ok(())
    }
}

impl<G: Advised> Adviser<G> for Outside<G> {
    fn advise(&mut self, situation: &Situation<G>, terms: &Terms) -> Result<Opinion<G::Move>> {
        let game = situation.game();
        let position = *game.position();
        if position.count_moves() == 0 {
            return Ok(Opinion::of_finished(&game).unwrap_or_default());
        }
        let failure = || format!("{} failed in {}", self.launch.name, position.fen());
        let mut client = self.client.take().with_context(failure)?;
        client.set_up(&situation.start);
        situation.moves.iter().for_each(|&mv| client.play(mv));
        let limits = Limits { clocks: None, move_time: terms.time, nodes: terms.nodes, depth: terms.depth };
        let answer = client.search(&limits, terms.time.map(|time| time + GRACE)).with_context(failure)?;
        let illegal = || anyhow!("'{:.100}' is not a legal move", answer.mv).context(failure());
        let mv = position.read_answer(&answer.mv).ok_or_else(illegal)?;
        self.client = Some(client);

        let thought = answer.thought;
        let line: Vec<_> = position.read_line(thought.line.split(' ')).map_while(Result::ok).collect();
        let read_choice = |(nodes, text): &(u64, String)| Some((*nodes, position.parse_move(text).ok()?));
        Ok(Opinion {
            line: if line.first() == Some(&mv) { line } else { vec![mv] },
            score: thought.score,
            certainty: None,
            depth: thought.depth.unwrap_or(0),
            nodes: thought.nodes.unwrap_or(0),
            elapsed: answer.elapsed,
            choices: thought.choices.iter().filter_map(read_choice).collect(),
        })
    }
}
