//! What a command writes: files, standard output and standard error.

pub use crate::files::check_apart;
pub use crate::stdout::{notify, offer, print, tame};
