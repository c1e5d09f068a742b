//! Counts games by player and opponent, and draws the conclusions.

use std::collections::{BTreeMap, HashMap};

use diarch_search::Side;
use serde::Serialize;

use super::Finish;
use super::pairs::{Pairing, Waiting};
use super::sprt::SprtState;
use super::statistics::Estimate;
use super::summary::{Effort, ratio};
use super::{Sprt, Summary, Tally};

#[derive(Default)]
pub struct Player {
    pub name: String,
    /// By the opponent's index.
    pub against: BTreeMap<usize, Tally>,
    /// Against everyone.
    pub tally: Tally,
    effort: Effort,
    forfeits: BTreeMap<Finish, u64>,
}

/// Players are kept in the order in which they first appear.
#[derive(Default)]
pub struct Standings {
    pub players: Vec<Player>,
    indices: HashMap<String, usize>,
    waiting: Waiting,
    pub games: u64,
    pairs: u64,
    plies: u64,
    endings: BTreeMap<Finish, u64>,
    /// Whether statistics count pairs. If that is not set, they do when most games have a partner.
    pub counts_pairs: Option<bool>,
    /// Of the first player against the second.
    pub sprt: Option<Sprt>,
}

/// The conclusions, which are also what `--json` prints.
#[derive(Serialize)]
pub struct Results {
    pub games: u64,
    pub mean_plies: Option<f64>,
    pub players: Vec<PlayerResult>,
    pub endings: BTreeMap<Finish, u64>,
    pub sprt: Option<SprtState>,
}

/// One player against all its opponents.
#[derive(Serialize)]
pub struct PlayerResult {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// `None` when the statistics count single games.
    pub pentanomial: Option<[u64; 5]>,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub depth: Option<f64>,
    pub nps: Option<f64>,
    pub seconds: Option<f64>,
    pub seconds_per_move: Option<f64>,
    pub forfeits: BTreeMap<Finish, u64>,
    #[serde(skip)]
    pub tally: Tally,
}

impl Standings {
    pub fn enter(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(Player { name: name.to_owned(), ..Player::default() });
            self.players.len() - 1
        })
    }

    pub fn add(&mut self, game: &Summary, pairing: Option<Pairing>) {
        let indices = [self.enter(&game.players[0]), self.enter(&game.players[1])];
        let partner = pairing.and_then(|pairing| self.waiting.meet(indices, pairing, game.outcome));
        for side in Side::BOTH {
            let half_points = game.outcome.half_points(side);
            let mut gain = Tally::default();
            gain.games[half_points] = 1;
            if let Some(partner) = partner {
                gain.pairs[half_points + partner.half_points(!side)] = 1;
            }
            let player = &mut self.players[indices[side.index()]];
            *player.against.entry(indices[(!side).index()]).or_default() += gain;
            player.tally += gain;
            player.effort += game.effort[side.index()];
            if half_points == 0 && game.finish.is_forfeit() {
                *player.forfeits.entry(game.finish).or_default() += 1;
            }
        }
        self.games += 1;
        self.pairs += u64::from(partner.is_some());
        self.plies += game.plies as u64;
        *self.endings.entry(game.finish).or_default() += 1;
    }

    /// Keeps the games so far from pairing with later ones, which come from another match.
    pub fn close_pairs(&mut self) {
        self.waiting = Waiting::default();
    }

    pub fn is_paired(&self) -> bool {
        self.counts_pairs.unwrap_or(self.pairs * 4 > self.games)
    }

    pub fn sprt_state(&self) -> Option<SprtState> {
        Some(self.sprt?.state(&self.players.first()?.tally, self.is_paired()))
    }

    pub fn results(&self) -> Results {
        let result = |Player { name, tally, effort, forfeits, .. }: &Player| PlayerResult {
            name: name.clone(),
            wins: tally.games[2],
            draws: tally.games[1],
            losses: tally.games[0],
            pentanomial: self.is_paired().then_some(tally.pairs),
            estimate: tally.sample(self.is_paired()).estimate(),
            depth: effort.mean_depth(),
            nps: effort.nodes_per_second().map(f64::round),
            seconds: effort.seconds(),
            seconds_per_move: effort.seconds_per_move(),
            forfeits: forfeits.clone(),
            tally: *tally,
        };
        Results {
            games: self.games,
            mean_plies: ratio(self.plies as f64, self.games as f64),
            players: self.players.iter().map(result).collect(),
            endings: self.endings.clone(),
            sprt: self.sprt_state(),
        }
    }
}
