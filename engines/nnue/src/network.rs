//! A network's shape and weights.
//!
//! Each side sums a row of weights for every piece. Those sums are clamped and multiplied in pairs,
//! and the products go through a narrow layer, a wide layer and an output, all three chosen by the
//! number of pieces. Hints add to the sums of those two layers.

use bytemuck::{Pod, Zeroable};

use crate::accumulator::{TILE, Tile};
use crate::file::NetworkError;
use crate::inputs::Geometry;
use crate::layers::{GroupWeights, HintRow};
use crate::memory::Pages;
use crate::teacher::TeacherLayers;

/// The outputs of the narrow layer. Each goes on twice: clamped, and squared.
pub const NARROW: usize = 16;
/// The inputs and the outputs of the wide layer.
pub const WIDE: usize = 2 * NARROW;
pub const MAX_WIDTH: usize = 2048;
const MAX_BUCKETS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub geometry: Geometry,
    /// The sums that each side keeps: a multiple of [`TILE`], up to [`MAX_WIDTH`].
    pub width: usize,
    /// The bucket of first-layer weights for each place of the anchor; see [`Geometry::view`].
    pub buckets: [u8; 32],
    /// How many sets of later layers there are.
    pub heads: usize,
    /// As many as the game has, or none.
    pub hints: usize,
}

impl Shape {
    pub fn bucket_count(&self) -> usize {
        1 + self.buckets.into_iter().max().map_or(0, usize::from)
    }

    pub fn features(&self) -> usize {
        self.bucket_count() * self.geometry.features()
    }

    /// Which head evaluates a position with this many pieces.
    #[inline(always)]
    pub fn head(&self, geometry: &Geometry, pieces: usize) -> usize {
        (pieces.clamp(1, geometry.pieces) - 1) * self.heads / geometry.pieces
    }

    pub fn check(&self) -> Result<(), NetworkError> {
        let width_fits = self.width.is_multiple_of(TILE) && (TILE..=MAX_WIDTH).contains(&self.width);
        if !width_fits {
            return Err(NetworkError::Width(self.width));
        }
        if self.bucket_count() > MAX_BUCKETS || !(1..=MAX_BUCKETS).contains(&self.heads) {
            return Err(NetworkError::Buckets(MAX_BUCKETS));
        }
        if self.hints != 0 && self.hints != self.geometry.hints {
            return Err(NetworkError::Hints(self.hints));
        }
        Ok(())
    }
}

/// The floating-point part of the later layers.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// Turns the narrow layer's integer sums into real values.
    pub narrow_scales: [f32; NARROW],
    pub narrow_biases: [f32; NARROW],
    /// A row for each input.
    pub wide_weights: [[f32; WIDE]; WIDE],
    pub wide_biases: [f32; WIDE],
    pub output_weights: [f32; WIDE],
    /// Lead from the narrow layer straight to the output, which so never saturates.
    pub skip_weights: [f32; NARROW],
    /// The output's bias is their sum; a whole vector keeps heads aligned.
    pub output_biases: [f32; NARROW],
}

pub struct Network {
    pub shape: Shape,
    /// A row for each feature, then the biases as one more row.
    pub rows: Pages<Tile>,
    /// For each head, the narrow layer's weights for the mover's products and then the other side's.
    pub narrow_weights: Pages<GroupWeights>,
    pub heads: Pages<Head>,
    /// By head and hint.
    pub hint_rows: Pages<HintRow>,
    /// In a teacher's network these stand in for `heads`. No file of ours holds them.
    pub teacher: Option<TeacherLayers>,
}

impl Network {
    pub fn zeroed(shape: Shape) -> Result<Self, NetworkError> {
        shape.check()?;
        Ok(Self {
            shape,
            rows: Pages::zeroed((shape.features() + 1) * shape.width / TILE)?,
            narrow_weights: Pages::zeroed(shape.heads * shape.width / 4)?,
            heads: Pages::zeroed(shape.heads)?,
            hint_rows: Pages::zeroed(shape.heads * shape.hints)?,
            teacher: None,
        })
    }

    #[inline(always)]
    pub(crate) fn tiles(&self) -> usize {
        self.shape.width / TILE
    }

    pub(crate) fn biases(&self) -> &[Tile] {
        &self.rows[self.rows.len() - self.tiles()..]
    }
}
