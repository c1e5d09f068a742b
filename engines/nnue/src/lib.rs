//! CPU dispatch and the network runtime of diarch.
//!
//! This crate is an internal part of diarch and offers no stable API.
