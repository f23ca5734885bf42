//! SameDiff's graphs, as Java describes them and as `.fb` files hold them.

mod flat;
mod flow;
mod named;
mod numbered;
mod saved;

pub use flat::Source;
pub use flow::graph;
pub use saved::{Saved, Variable};

use super::numbered::Family;
use super::registry::Entry;
use crate::dtype::DType;

/// What a node does.
#[derive(Clone)]
pub enum Op {
    Named(Entry),
    /// Its integers are axes. The first boolean keeps reduced axes, and the second corrects a variance for bias.
    /// A scalar op's scalar, and perhaps a reduction's axes, are its second input.
    Numbered(Family, i32),
    /// Gives its input.
    Pass,
    /// Into the loop with this number.
    Enter(i64),
    Exit,
    NextIteration,
    Merge,
    Switch,
    /// What to say if an output needs it.
    Refused(String),
}

/// ND4J's lists of anonymous arguments.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub ints: Vec<i64>,
    pub floats: Vec<f64>,
    pub bools: Vec<bool>,
    pub dtypes: Vec<DType>,
}

/// Values are known by numbers.
#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub op: Op,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    /// The dtypes that the graph declares for the outputs of a named op, as far as it does. For a numbered op, that of
    /// a floating result of integers.
    pub results: Vec<DType>,
    pub arguments: Arguments,
}
