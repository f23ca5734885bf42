//! Ops that serve a graph rather than compute: control flow, checks and debugging.

pub mod absent;
pub mod control;
pub mod debug;
