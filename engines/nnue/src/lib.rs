//! CPU dispatch and the NNUE (efficiently updatable neural network) runtime of diarch.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod accumulator;
mod cpu;
mod evaluator;
mod file;
mod inputs;
mod layers;
mod memory;
mod network;
mod sparse;
mod sums;
mod threats;

pub use accumulator::{FeatureList, TILE, Tile};
pub use cpu::{Cpu, CpuTask, Simd, SimdError};
pub use evaluator::NetworkEvaluator;
pub use file::NetworkError;
pub use inputs::{BucketRule, Geometry, Inputs, Perspective, Planes, squares};
pub use layers::{ACCUMULATOR_ONE, HINT_ONE, HintRow, PRODUCT_ONE, SCORE_PER_LOGIT};
pub use memory::{OutOfMemory, Pages};
pub use network::{ForeignLayers, L1, L2, LayerStack, MAX_WIDTH, Network, Shape};
pub use sparse::{GroupWeights, NonzeroGroups};
pub use sums::Sums;
pub use threats::{THREAT_SCALE, Threat, ThreatIndex, ThreatList, ThreatSet, ThreatTile};
