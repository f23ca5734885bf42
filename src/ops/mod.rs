//! Typed ops and their executor. An op is a value with named parameters, and means what mathematics and NumPy mean.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "an op's documentation is in its declaration, and the rest is no API")]

pub mod activation;
pub mod by_name;
pub mod cluster;
pub mod create;
pub mod declaration;
pub mod elementwise;
mod executor;
pub mod gradient;
pub mod image;
pub mod index;
pub mod inputs;
pub mod linalg;
pub mod loss;
pub mod network;
pub mod operators;
mod outlines;
pub mod parameter;
pub mod pointwise;
pub mod promotion;
pub mod reduce;
pub mod reduction;
pub mod sampling;
pub mod shape;
pub mod steps;
mod strings;
pub mod text;
pub mod training;

pub(crate) use declaration::declare;
pub use declaration::{Declaration, Declared, OwnedOp};
pub use executor::{Goal, Operation, Outputs, Recorded, execute, execute_outlined, output_shapes};
pub use outlines::{
    Outlines, dense_like, floating, like, like_broadcast, like_each, outline, outline_like, outline_of, outlines, real,
};
pub(crate) use parameter::choices;
pub use parameter::{Floats, Ints};

/// Every op that can be called by name.
pub fn declarations() -> impl Iterator<Item = &'static Declaration> {
    const FAMILIES: &[&[&[&Declaration]]] = &[
        activation::LISTS,
        cluster::LISTS,
        create::LISTS,
        image::LISTS,
        index::LISTS,
        linalg::LISTS,
        loss::LISTS,
        network::LISTS,
        pointwise::LISTS,
        reduce::LISTS,
        sampling::LISTS,
        shape::LISTS,
        text::LISTS,
        training::LISTS,
    ];
    FAMILIES.iter().copied().flatten().copied().flatten().copied()
}
