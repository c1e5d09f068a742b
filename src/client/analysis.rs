//! An outside engine as an analysis engine. It is never told of a mate limit, at which most would stop at
//! their first.

use std::time::Duration;

use anyhow::{Context, anyhow};
use diarch_core::analysis::{
    self, Analysable, Analysis, AnalysisEngine, AnalysisError, Cancellation, Situation,
};

use super::{Client, ClientProtocol, Launch, Limits, Supervision};

/// How far past its time an engine may go before it is given up.
const GRACE: Duration = Duration::from_secs(10);

pub struct Outside<G: ClientProtocol> {
    /// None before the first position, and after a fault.
    client: Option<Client<G>>,
    launch: Launch,
    cancellation: Cancellation,
    plays_chess960: bool,
    has_complained: bool,
}

impl<G: Analysable + ClientProtocol> Outside<G> {
    pub fn new(launch: Launch, cancellation: Cancellation) -> Self {
        Self { client: None, launch, cancellation, plays_chess960: false, has_complained: false }
    }

    /// Starts the engine if need be, and tells it of a new game with positions like `sample`.
    pub fn new_game(&mut self, sample: &G) -> anyhow::Result<()> {
        let name = &self.launch.name;
        let supervision = Supervision { cancelled: self.cancellation.flag(), ..Supervision::default() };
        let running = self.client.take().filter(|_| self.plays_chess960 == sample.is_chess960());
        let mut client = running.map_or_else(|| Client::start(&self.launch, sample, &supervision), Ok)?;
        if !std::mem::replace(&mut self.has_complained, true) {
            client.greeting.complaints.iter().for_each(|complaint| log::warn!("{name} {complaint}"));
        }
        client.new_game(sample).with_context(|| format!("{name} failed"))?;
        (self.client, self.plays_chess960) = (Some(client), sample.is_chess960());
        Ok(())
    }

    fn search(&mut self, situation: &Situation<G>, limits: &Limits) -> anyhow::Result<Analysis<G::Move>> {
        let (position, mut client) = (situation.position(), self.client.take().context("it is not running")?);
        client.set_up(&situation.start);
        situation.moves.iter().for_each(|&mv| client.play(mv));
        client.get_ready()?;
        let answer = client.search(limits, limits.move_time.map(|time| time + GRACE), |_| {})?;
        let info = answer.info;
        let line: Vec<_> = position.read_line(info.line.split(' ')).map_while(Result::ok).collect();
        let mv = match answer.text {
            Some(text) => answer.mv.ok_or_else(|| anyhow!("'{text:.100}' is not a legal move"))?,
            None => *line.first().context("it gave up the game, and named no move")?,
        };
        if client.greeting.is_single_use {
            self.new_game(&situation.start)?;
        } else {
            self.client = Some(client);
        }

        let read_choice = |(nodes, text): &(u64, String)| Some((*nodes, position.parse_move(text).ok()?));
        Ok(Analysis {
            line: if line.first() == Some(&mv) { line } else { vec![mv] },
            score: info.score,
            proven: None,
            depth: info.depth.unwrap_or(0),
            nodes: info.nodes.unwrap_or(0),
            elapsed: answer.elapsed,
            best_move_changes: info.choices.iter().filter_map(read_choice).collect(),
        })
    }
}

impl<G: Analysable + ClientProtocol> AnalysisEngine<G> for Outside<G> {
    fn analyse(
        &mut self,
        situation: &Situation<G>,
        limits: &analysis::Limits,
    ) -> analysis::Result<Analysis<G::Move>> {
        let game = situation.game();
        if game.position().count_moves() == 0 {
            return Ok(Analysis::of_finished(&game).unwrap_or_default());
        }
        let limits =
            Limits { clocks: None, move_time: limits.time, nodes: limits.nodes, depth: limits.depth };
        let found = self.search(situation, &limits);
        self.cancellation.check()?;
        found.map_err(|error| {
            AnalysisError::Outside(format!(
                "{} failed in {}: {error:#}",
                self.launch.name,
                game.position().fen()
            ))
        })
    }
}
