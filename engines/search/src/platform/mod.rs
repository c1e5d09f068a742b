//! What differs between an operating system and WebAssembly: the clock, waiting, and the shipped networks.
//!
//! WebAssembly has one thread, on which tasks take turns. A task gives way only in the functions here, and
//! so a mutex that is held across a search or a download has to be taken with [`lock`].

#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod system;

pub(crate) use self::system::{Instant, shipped_network, wait_while};
pub use self::system::{lock, take_turns};

pub const HAS_THREADS: bool = cfg!(not(target_arch = "wasm32"));
