//! English checkers for diarch: rules, notation, endgame databases and the shipped network.
//!
//! This crate is an internal part of diarch and offers no stable API.
