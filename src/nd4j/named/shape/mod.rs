//! Ops that move elements to new places, and ops that describe a shape.

pub mod join;
mod matrix;
mod measure;
mod rearrange;
pub mod reshape;
mod widen;

pub const LISTS: &[&[super::NamedOp]] =
    &[join::OPS, matrix::OPS, measure::OPS, rearrange::OPS, reshape::OPS, widen::OPS];
