//! Chess for diarch: rules, notation and the shipped network.
//!
//! This crate is an internal part of diarch and offers no stable API.
