//! The operators of the default domain. Each has the meaning of the opset that its model declares.

mod attention;
pub mod control;
mod elementwise;
mod index;
mod normalise;
mod products;
mod quantised;
mod recurrent;
mod reduce;
mod resize;
mod sampling;
mod shape;
mod signal;
mod windows;

use std::collections::HashMap;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::attributes::Attributes;
use super::call::{Call, Described};
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::{Rule, Term, rule};

pub struct Operator {
    pub name: &'static str,
    /// The names of its attributes, in any opset.
    attributes: &'static str,
    lower: for<'a> fn(&Call<'a>) -> Result<Vec<Term<'a>>>,
}

/// What an operator's formula gives.
trait Outputs<'a> {
    fn listed(self) -> Vec<Term<'a>>;
}

impl<'a> Outputs<'a> for Term<'a> {
    fn listed(self) -> Vec<Self> {
        vec![self]
    }
}

impl<'a> Outputs<'a> for Vec<Term<'a>> {
    fn listed(self) -> Self {
        self
    }
}

/// Declares a list `ALL` of operators: `"Name" "its attributes" => |call| one output, or several;`.
macro_rules! operators {
    ($($name:literal $($attributes:literal)* => |$call:pat_param| $outputs:expr;)*) => {
        pub const ALL: &[super::Operator] = &[$(super::Operator {
            name: $name,
            attributes: concat!($($attributes, " "),*),
            lower: |$call| crate::error::Result::map($outputs, super::Outputs::listed),
        }),*];
    };
}

use operators;

fn all() -> impl Iterator<Item = &'static Operator> {
    const FAMILIES: [&[Operator]; 14] = [
        attention::ALL,
        control::ALL,
        elementwise::ALL,
        index::ALL,
        normalise::ALL,
        products::ALL,
        quantised::ALL,
        recurrent::ALL,
        reduce::ALL,
        resize::ALL,
        sampling::ALL,
        shape::ALL,
        signal::ALL,
        windows::ALL,
    ];
    FAMILIES.into_iter().flatten()
}

/// The name of every operator, in order.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = all().map(|operator| operator.name).collect();
    names.sort_unstable();
    names
}

pub fn find(name: &str) -> Option<&'static Operator> {
    static BY_NAME: OnceBox<HashMap<&str, &Operator>> = OnceBox::new();
    BY_NAME.get_or_init(|| Box::new(all().map(|operator| (operator.name, operator)).collect())).get(name).copied()
}

/// The rule of a node that keeps its model from being loaded.
pub fn refused() -> Arc<dyn Rule> {
    rule(|_, _| fail!(Unsupported, "the operator is not supported"))
}

impl Operator {
    /// Fails if an attribute is one whose meaning is not known here, or names a dtype that is not supported.
    pub fn check(&self, attributes: &Attributes) -> Result<()> {
        for (name, _) in &attributes.0 {
            ensure!(
                self.attributes.split_whitespace().any(|known| known == name),
                Unsupported,
                "attribute {name} is not supported"
            );
            if matches!(&**name, "to" | "dtype" | "output_dtype" | "output_datatype") {
                attributes.dtype(name, DType::F32)?;
            }
        }
        Ok(())
    }

    pub fn rule(&'static self, node: Described) -> Arc<dyn Rule> {
        let node = Arc::new(node);
        rule(move |scope, inputs| {
            let outputs = (self.lower)(&Call { scope, inputs: inputs.to_vec(), node: node.clone() })?;
            Ok(outputs.into_iter().map(Some).collect())
        })
    }
}

/// What `compute` gives for `x` in float32, if `x` is a float of 16 bits, and back in the dtype of `x`.
fn widened<'a>(x: Term<'a>, compute: impl FnOnce(Term<'a>) -> Result<Term<'a>>) -> Result<Term<'a>> {
    compute(x.cast(if x.dtype().is_float() { x.dtype().compute() } else { x.dtype() })?)?.cast(x.dtype())
}

/// The axes of `x` from `first` on.
fn axes_from(x: Term<'_>, first: usize) -> Vec<i64> {
    (first as i64..x.rank() as i64).collect()
}
