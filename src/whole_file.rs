//! Files that are replaced in one step.

pub use crate::files::replace as write_atomically;
