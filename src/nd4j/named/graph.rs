//! Ops that serve graphs: they pass their inputs on, check them or print them.

pub const LISTS: &[&[super::NamedOp]] = &[];
