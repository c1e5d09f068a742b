//! diarch as a CheckerBoard plug-in.
//!
//! This crate is an internal part of diarch and offers no stable API.
