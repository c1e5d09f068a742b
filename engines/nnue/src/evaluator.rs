//! Evaluation along a line of positions, updating each accumulator from the one before.

use std::sync::Arc;

use crate::accumulator::{Changes, Tile};
use crate::cpu::Cpu;
use crate::inputs::{Inputs, Perspective};
use crate::layers::Scratch;
use crate::memory::{OutOfMemory, Pages};
use crate::network::Network;
use crate::outlined;

/// One thread's accumulators. They are updated lazily, when a score is asked for, and each remembers
/// its position, so the search need not announce its moves.
pub struct NetworkEvaluator<P> {
    network: Arc<Network>,
    /// By ply and side.
    accumulators: Pages<Tile>,
    /// The positions that those belong to.
    fingerprints: Vec<[u64; 2]>,
    /// The last accumulator of each perspective, which makes a change of bucket cheap (a Finny table).
    refresh_cache: Pages<Tile>,
    cached_positions: Vec<Option<P>>,
    changes: Box<Changes>,
    scratch: Scratch,
}

impl<P: Inputs> NetworkEvaluator<P> {
    /// An evaluator for lines of up to `plies` positions.
    pub fn new(network: Arc<Network>, plies: usize) -> Result<Self, OutOfMemory> {
        assert_eq!(network.shape.geometry, P::GEOMETRY);
        let perspectives = 4 * network.shape.bucket_count();
        let mut refresh_cache = Pages::zeroed(perspectives * network.tiles())?;
        for accumulator in refresh_cache.chunks_mut(network.tiles()) {
            accumulator.copy_from_slice(network.biases());
        }
        Ok(Self {
            accumulators: Pages::zeroed(2 * plies * network.tiles())?,
            fingerprints: vec![[u64::MAX; 2]; plies],
            refresh_cache,
            cached_positions: vec![None; perspectives],
            changes: Box::default(),
            scratch: Scratch::default(),
            network,
        })
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// The score of the last position of `line` for its side to move. It is cheapest when each
    /// position follows from the one before.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(&mut self, cpu: C, line: &[P]) -> i32 {
        self.update(cpu, line);
        let (ply, tiles) = (line.len() - 1, self.network.tiles());
        let position = &line[ply];
        let of_side = |side: usize| &self.accumulators[(2 * ply + side) * tiles..][..tiles];
        let accumulators = [of_side(position.mover()), of_side(position.mover() ^ 1)];
        self.network.score(cpu, position, accumulators, &mut self.scratch)
    }

    #[inline(always)]
    fn perspective(&self, position: &P, side: usize) -> Perspective {
        P::GEOMETRY.perspective(side, position.bucket_key(side), &self.network.shape.buckets)
    }

    /// Works forward from the nearest plies with usable accumulators.
    #[inline(always)]
    fn update<C: Cpu>(&mut self, cpu: C, line: &[P]) {
        let (last, tiles) = (line.len() - 1, self.network.tiles());
        let perspectives = [self.perspective(&line[last], 0), self.perspective(&line[last], 1)];
        let usable = [
            self.nearest_usable(cpu, line, perspectives[0]),
            self.nearest_usable(cpu, line, perspectives[1]),
        ];
        for ply in usable[0].min(usable[1]) + 1..last + 1 {
            self.changes.list(cpu, &self.network, Some(&line[ply - 1]), &line[ply], perspectives);
            for (side, usable) in usable.into_iter().enumerate() {
                if ply > usable {
                    let from_parent = &mut self.accumulators[(2 * (ply - 1) + side) * tiles..];
                    let (parent, child) = from_parent.split_at_mut(2 * tiles);
                    self.changes.apply::<P, C>(
                        cpu,
                        &self.network,
                        side,
                        &parent[..tiles],
                        &mut child[..tiles],
                    );
                    self.fingerprints[ply][side] = line[ply].fingerprint();
                }
            }
        }
    }

    /// The last ply whose accumulator for this perspective is up to date, if need be by a refresh.
    #[inline(always)]
    fn nearest_usable<C: Cpu>(&mut self, cpu: C, line: &[P], perspective: Perspective) -> usize {
        let (side, mut ply) = (perspective.side(), line.len() - 1);
        while self.fingerprints[ply][side] != line[ply].fingerprint() {
            if ply == 0 || self.perspective(&line[ply - 1], side) != perspective {
                outlined!(cpu, self.refresh(cpu, &line[ply], ply, perspective));
                break;
            }
            ply -= 1;
        }
        ply
    }

    #[inline(always)]
    fn refresh<C: Cpu>(&mut self, cpu: C, position: &P, ply: usize, perspective: Perspective) {
        let (side, tiles) = (perspective.side(), self.network.tiles());
        let cached = &mut self.refresh_cache[perspective.index() * tiles..][..tiles];
        let cached_position = &mut self.cached_positions[perspective.index()];
        let accumulator = &mut self.accumulators[(2 * ply + side) * tiles..][..tiles];
        if self.network.threat_index::<P>().is_some()
            && cached_position.take_if(|cached| shares_few_threats(position, cached)).is_some()
        {
            cached.copy_from_slice(self.network.biases());
        }
        self.changes.list(cpu, &self.network, cached_position.as_ref(), position, [perspective]);
        self.changes.apply::<P, C>(cpu, &self.network, 0, cached, accumulator);
        cached.copy_from_slice(accumulator);
        *cached_position = Some(*position);
        self.fingerprints[ply][side] = position.fingerprint();
    }
}

/// Whether an empty board is the cheaper start for `position`'s accumulator. A threat changes with either of
/// its two squares, so few are left long before all the pieces have moved.
#[inline(always)]
fn shares_few_threats<P: Inputs>(position: &P, other: &P) -> bool {
    5 * position.differences(other).count_ones() > 3 * position.occupied().count_ones()
}
