//! Evaluation along a line of positions, reusing the sums of the positions before.

use std::sync::Arc;

use crate::accumulator::{FeatureList, Tile, accumulate, accumulate_in_place};
use crate::cpu::Cpu;
use crate::inputs::{Inputs, View, changed_features};
use crate::layers::Scratch;
use crate::memory::{OutOfMemory, Pages};
use crate::network::Network;

/// One thread's first-layer sums. They are brought up to date only when a score is asked for, and
/// each remembers its position, so the search need not announce its moves.
pub struct NetworkEvaluator<P> {
    network: Arc<Network>,
    /// Each ply's sums for both sides.
    sums: Pages<Tile>,
    /// The positions that those sums belong to.
    fingerprints: Vec<[u64; 2]>,
    /// The last sums made under each view, which make a change of view cheap.
    view_sums: Pages<Tile>,
    view_positions: Vec<Option<P>>,
    scratch: Scratch,
}

impl<P: Inputs> NetworkEvaluator<P> {
    /// An evaluator for lines of up to `plies` positions.
    pub fn new(network: Arc<Network>, plies: usize) -> Result<Self, OutOfMemory> {
        assert_eq!(network.shape.geometry, P::GEOMETRY);
        let views = 4 * network.shape.bucket_count();
        let mut view_sums = Pages::zeroed(views * network.tiles())?;
        for sums in view_sums.chunks_mut(network.tiles()) {
            sums.copy_from_slice(network.biases());
        }
        Ok(Self {
            sums: Pages::zeroed(2 * plies * network.tiles())?,
            fingerprints: vec![[u64::MAX; 2]; plies],
            view_sums,
            view_positions: vec![None; views],
            scratch: Scratch::new(&network),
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
        let ply = line.len() - 1;
        let position = &line[ply];
        let sides = [position.mover(), position.mover() ^ 1];
        let views = [self.view(position, sides[0]), self.view(position, sides[1])];
        for (side, view) in sides.into_iter().zip(views) {
            self.update(cpu, line, side, view);
        }
        let tiles = self.network.tiles();
        let of_side = |side: usize| &self.sums[(2 * ply + side) * tiles..][..tiles];
        self.network.score(cpu, position, views, [of_side(sides[0]), of_side(sides[1])], &mut self.scratch)
    }

    #[inline(always)]
    fn view(&self, position: &P, side: usize) -> View {
        P::GEOMETRY.view(side, position.anchor(side), &self.network.shape.buckets)
    }

    /// Goes back to the nearest ply with usable sums, and works forward from there.
    #[inline(always)]
    fn update<C: Cpu>(&mut self, cpu: C, line: &[P], side: usize, view: View) {
        let last = line.len() - 1;
        let mut ply = last;
        while self.fingerprints[ply][side] != line[ply].fingerprint() {
            if ply == 0 || self.view(&line[ply - 1], side) != view {
                self.refresh(cpu, &line[ply], ply, side, view);
                break;
            }
            ply -= 1;
        }
        let tiles = self.network.tiles();
        for ply in ply + 1..last + 1 {
            let mut changes = [FeatureList::new(), FeatureList::new()];
            let feature = |piece, square| P::GEOMETRY.feature(view, piece, square);
            changed_features(Some(&line[ply - 1]), &line[ply], feature, &mut changes);
            let (parent, child) = self.sums[(2 * (ply - 1) + side) * tiles..].split_at_mut(2 * tiles);
            accumulate(cpu, &parent[..tiles], &mut child[..tiles], &self.network.rows, &changes);
            self.fingerprints[ply][side] = line[ply].fingerprint();
        }
    }

    #[inline(always)]
    fn refresh<C: Cpu>(&mut self, cpu: C, position: &P, ply: usize, side: usize, view: View) {
        let tiles = self.network.tiles();
        let cached = &mut self.view_sums[view.index() * tiles..][..tiles];
        let cached_position = &mut self.view_positions[view.index()];
        let mut changes = [FeatureList::new(), FeatureList::new()];
        let feature = |piece, square| P::GEOMETRY.feature(view, piece, square);
        changed_features(cached_position.as_ref(), position, feature, &mut changes);
        accumulate_in_place(cpu, cached, &self.network.rows, &changes);
        *cached_position = Some(*position);
        self.sums[(2 * ply + side) * tiles..][..tiles].copy_from_slice(cached);
        self.fingerprints[ply][side] = position.fingerprint();
    }
}
