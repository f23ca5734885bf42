//! Ops that serve a graph rather than compute: control flow, checks and debugging.

pub(super) mod absent;
mod control;
mod debug;

pub const LISTS: &[&[super::NamedOp]] = &[absent::OPS, control::OPS, debug::OPS];
