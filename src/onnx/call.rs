//! What an operator is given when its node is lowered.

use std::ops::Deref;
use std::sync::Arc;

use super::attributes::Attributes;
use crate::error::{Result, error};
use crate::graph::{Scope, Term};
use crate::iter;
use crate::layout::{self, Dims};

/// What the file says of a node.
pub struct Described {
    pub attributes: Attributes,
    /// The version of the operator set.
    pub opset: i64,
    /// How many outputs it has, up to the last that has a name.
    pub outputs: usize,
}

/// It also stands for its attributes.
pub struct Call<'a> {
    pub scope: Scope<'a>,
    pub inputs: Vec<Option<Term<'a>>>,
    pub node: Arc<Described>,
}

impl Deref for Call<'_> {
    type Target = Attributes;

    fn deref(&self) -> &Attributes {
        &self.node.attributes
    }
}

impl<'a> Call<'a> {
    pub fn optional(&self, index: usize) -> Option<Term<'a>> {
        self.inputs.get(index).copied().flatten()
    }

    pub fn input(&self, index: usize) -> Result<Term<'a>> {
        self.optional(index).ok_or_else(|| error!(Format, "input {index} is missing"))
    }

    /// The first `N` inputs.
    pub fn first<const N: usize>(&self) -> Result<[Term<'a>; N]> {
        let mut terms = [self.input(0)?; N];
        for (index, term) in terms.iter_mut().enumerate() {
            *term = self.input(index)?;
        }
        Ok(terms)
    }

    pub fn x(&self) -> Result<Term<'a>> {
        self.input(0)
    }

    /// All inputs, of which there is one at least.
    pub fn all(&self) -> Result<Vec<Term<'a>>> {
        (0..self.inputs.len().max(1)).map(|index| self.input(index)).collect()
    }

    /// A list that later opsets take as input number `index`, and earlier ones as an attribute.
    pub fn list(&self, name: &str, index: usize) -> Result<Option<Vec<i64>>> {
        self.optional(index).map_or_else(|| Ok(self.ints(name)?.map(Vec::from)), |input| input.ints().map(Some))
    }

    /// The sizes in input number `index`.
    pub fn shape(&self, index: usize) -> Result<Dims> {
        layout::sizes(&self.input(index)?.ints()?)
    }

    /// The values of input number `index`; none if it is left out.
    pub fn numbers(&self, index: usize) -> Result<Vec<f64>> {
        self.optional(index).map_or(Ok(Vec::new()), |input| iter::to_vec(&input.known()?))
    }

    /// The one value of input number `index`, if it is there.
    pub fn item<T: crate::dtype::Element>(&self, index: usize) -> Result<Option<T>> {
        self.optional(index).map(Term::item).transpose()
    }

    /// The one value of input number `index`, which is a size.
    pub fn size(&self, index: usize) -> Result<usize> {
        Ok(layout::sizes(&[self.input(index)?.item()?])?[0])
    }
}
