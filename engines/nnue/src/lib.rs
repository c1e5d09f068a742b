//! CPU dispatch and the network runtime of diarch.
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

pub use accumulator::{FeatureList, TILE, Tile, accumulate, accumulate_in_place, sum_rows};
pub use cpu::{Cpu, CpuTask, Simd, SimdError};
pub use evaluator::NetworkEvaluator;
pub use file::NetworkError;
pub use inputs::{Geometry, Inputs, View, changed_features};
pub use layers::{ACTIVE_ONE, ActiveGroups, GroupWeights, SCORE_PER_LOGIT, SUM_ONE, sparse_product};
pub use memory::{OutOfMemory, Pages};
pub use network::{Head, MAX_WIDTH, NARROW, Network, Shape, WIDE};
