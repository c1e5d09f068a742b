//! A network's shape and weights.
//!
//! The feature transformer gives each side an accumulator: the sum of a row of weights for every piece
//! and threat. Its values are clamped and multiplied in pairs. The products go through a layer stack,
//! which is two hidden layers (L1 and L2) and an output. The number of pieces picks the stack, so these
//! are also called output buckets. Hints add to the sums of the two hidden layers.

use bytemuck::{Pod, Zeroable};

use crate::accumulator::{TILE, Tile};
use crate::file::NetworkError;
use crate::inputs::{Geometry, Inputs};
use crate::layers::HintRow;
use crate::memory::Pages;
use crate::sparse::GroupWeights;
use crate::threats::{ThreatIndex, ThreatSet, ThreatTile};

/// The outputs of the first hidden layer. Each goes on twice: clamped, and squared.
pub const L1: usize = 16;
/// The inputs and the outputs of the second hidden layer.
pub const L2: usize = 2 * L1;
pub const MAX_WIDTH: usize = 2048;
const MAX_BUCKETS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub geometry: Geometry,
    /// The length of an accumulator: a multiple of [`TILE`], up to [`MAX_WIDTH`].
    pub width: usize,
    /// The input bucket for each key; see [`Geometry::perspective`].
    pub buckets: [u8; 32],
    /// How many layer stacks there are.
    pub stacks: usize,
    /// As many as the game has, or none.
    pub hints: usize,
    pub threats: Option<&'static ThreatSet>,
}

impl Shape {
    /// One input bucket and one layer stack, with neither hints nor threats.
    pub const fn plain(geometry: Geometry, width: usize) -> Self {
        Self { geometry, width, buckets: [0; 32], stacks: 1, hints: 0, threats: None }
    }

    pub fn bucket_count(&self) -> usize {
        1 + self.buckets.into_iter().max().map_or(0, usize::from)
    }

    /// Those of the pieces, in all buckets.
    pub fn features(&self) -> usize {
        self.bucket_count() * self.geometry.features()
    }

    pub fn threat_features(&self) -> usize {
        self.threats.map_or(0, |set| set.rows)
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        self.width / TILE
    }

    /// Which layer stack evaluates a position with this many pieces.
    #[inline(always)]
    pub fn stack(&self, geometry: &Geometry, pieces: usize) -> usize {
        (pieces.clamp(1, geometry.pieces) - 1) * self.stacks / geometry.pieces
    }

    pub fn check(&self) -> Result<(), NetworkError> {
        let width_fits = self.width.is_multiple_of(TILE) && (TILE..=MAX_WIDTH).contains(&self.width);
        if !width_fits {
            return Err(NetworkError::Width(self.width));
        }
        if self.bucket_count() > MAX_BUCKETS || !(1..=MAX_BUCKETS).contains(&self.stacks) {
            return Err(NetworkError::Buckets(MAX_BUCKETS));
        }
        if self.hints != 0 && self.hints != self.geometry.hints {
            return Err(NetworkError::Hints(self.hints));
        }
        Ok(())
    }
}

/// The floating-point part of the layers after the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LayerStack {
    /// Turns L1's integer sums into real values.
    pub l1_scales: [f32; L1],
    pub l1_biases: [f32; L1],
    /// A row for each input.
    pub l2_weights: [[f32; L2]; L2],
    pub l2_biases: [f32; L2],
    pub output_weights: [f32; L2],
    /// Lead from L1 straight to the output, which so never saturates.
    pub skip_weights: [f32; L1],
    /// The output's bias is their sum; a whole vector keeps stacks aligned.
    pub output_biases: [f32; L1],
}

/// The layers after the accumulator in another engine's network. No file of ours holds them.
pub trait ForeignLayers: Send + Sync {
    /// The score for the side to move, whose accumulator comes first.
    fn score(&self, stack: usize, accumulators: [&[Tile]; 2]) -> i32;
}

pub struct Network {
    pub shape: Shape,
    /// A row for each piece feature, then the biases as one more row.
    pub rows: Pages<Tile>,
    pub threat_rows: Pages<ThreatTile>,
    /// For each stack, L1's weights for the mover's products and then the other side's.
    pub l1_weights: Pages<GroupWeights>,
    pub stacks: Pages<LayerStack>,
    /// By stack and hint.
    pub hint_rows: Pages<HintRow>,
    /// These stand in for the three before.
    pub foreign: Option<Box<dyn ForeignLayers>>,
    threat_index: Option<Box<ThreatIndex>>,
}

impl Network {
    pub fn zeroed(shape: Shape) -> Result<Self, NetworkError> {
        shape.check()?;
        Ok(Self {
            shape,
            rows: Pages::zeroed((shape.features() + 1) * shape.tiles())?,
            threat_rows: Pages::zeroed(shape.threat_features() * shape.tiles())?,
            l1_weights: Pages::zeroed(shape.stacks * shape.width / 4)?,
            stacks: Pages::zeroed(shape.stacks)?,
            hint_rows: Pages::zeroed(shape.stacks * shape.hints)?,
            foreign: None,
            threat_index: shape.threats.map(|set| (set.index)()),
        })
    }

    #[inline(always)]
    pub(crate) fn tiles(&self) -> usize {
        self.shape.tiles()
    }

    /// In a game without threats the compiler knows the answer, and drops their code.
    #[inline(always)]
    pub(crate) fn threat_index<P: Inputs>(&self) -> Option<&ThreatIndex> {
        self.threat_index.as_deref().filter(|_| !P::GEOMETRY.threat_sets.is_empty())
    }

    pub(crate) fn biases(&self) -> &[Tile] {
        &self.rows[self.rows.len() - self.tiles()..]
    }
}
