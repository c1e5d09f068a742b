//! CPU dispatch and the network runtime of diarch.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod accumulator;
mod cpu;
mod evaluator;
mod file;
mod inputs;
mod layers;
mod links;
mod memory;
mod network;
mod teacher;

pub use accumulator::{FeatureList, TILE, Tile, sum_rows};
pub use cpu::{Cpu, CpuTask, Simd, SimdError};
pub use evaluator::NetworkEvaluator;
pub use file::NetworkError;
pub use inputs::{Anchor, Geometry, Inputs, Planes, View, squares};
pub use layers::{ACTIVE_ONE, GroupWeights, HINT_ONE, HintRow, SCORE_PER_LOGIT, SUM_ONE};
pub use links::{LinkRow, Links};
pub use memory::{OutOfMemory, Pages};
pub use network::{Head, MAX_WIDTH, NARROW, Network, Shape, WIDE};
pub use teacher::{TEACHER_HEADS, TEACHER_TILES, TeacherHead, TeacherLayers};
