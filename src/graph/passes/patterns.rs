//! The parts of which passes make their patterns.

use crate::dtype::DType;
use crate::graph::fused::{Fused, Product};
use crate::graph::net::{Node, Op};
use crate::graph::view::View;
use crate::graph::{Id, Net};
use crate::iter;
use crate::ops::pointwise::map::Map;

impl Net {
    /// The map that `node` is, if it has one floating dtype throughout.
    pub(super) fn floating_map<'a>(&self, node: &'a Node) -> Option<&'a Map> {
        let is_uniform = |map: &&Map| node.inputs.iter().chain(&node.outputs).all(|&id| self.dtype(id) == map.dtype);
        node.typed::<Map>().filter(|map| map.dtype.is_float()).filter(is_uniform)
    }

    /// The inputs of the formula called `name`, if that is what gives `id`.
    pub(super) fn formula<const N: usize>(&self, id: Id, name: &str) -> Option<[Id; N]> {
        let node = self.producer(id)?;
        self.floating_map(&node).filter(|map| map.formula.name == name).and_then(|_| node.inputs[..].try_into().ok())
    }

    /// The first match of `pattern` with the two inputs of a formula that commutes, in either order.
    pub(super) fn either<T>(&self, id: Id, name: &str, pattern: impl Fn(Id, Id) -> Option<T>) -> Option<T> {
        let [x, y] = self.formula(id, name)?;
        pattern(x, y).or_else(|| pattern(y, x))
    }

    /// `x` and the factor, where `id` is `x` times or over a number.
    pub(super) fn scaled(&self, id: Id) -> Option<(Id, f64)> {
        let divided = || self.formula(id, "Divide").and_then(|[x, y]| Some((x, 1.0 / self.number(y)?)));
        let found = self.either(id, "Multiply", |x, y| Some((x, self.number(y)?))).or_else(divided);
        found.filter(|&(x, factor)| self.shape(x) == self.shape(id) && (factor as f32).is_normal())
    }

    /// What `id` is a reshape of, or itself.
    pub(super) fn unshaped(&self, id: Id) -> Id {
        match self.producer(id) {
            Some(Node { op: Op::View(View::Reshape), inputs, .. }) => inputs[0],
            _ => self.resolved(id),
        }
    }

    pub(super) fn is_single(&self, id: Id) -> bool {
        self.dtype(id) == DType::F32
    }

    /// The product that gives `id`, and its inputs, if nothing else reads it.
    pub(super) fn sole_product(&self, id: Id) -> Option<(Product, Node)> {
        let node = self.producer(id).filter(|_| self.uses(id) == 1)?;
        let Op::Fused(fused) = &node.op else { return None };
        if let Fused::Product(product) = &**fused { Some((product.clone(), node)) } else { None }
    }

    /// The value of a constant at each index of `axis` of `shape`, if it broadcasts to that and varies along no other.
    pub(super) fn per_index(&self, id: Id, shape: &[usize], axis: usize) -> Option<Vec<f64>> {
        let constant = self.as_constant(id)?;
        let strides = constant.layout().broadcast_strides(shape).ok()?;
        let is_flat = (0..shape.len()).all(|other| other == axis || shape[other] == 1 || strides[other] == 0);
        let line = crate::layout::Layout::new(&shape[axis..=axis], &strides[axis..=axis]).ok().filter(|_| is_flat)?;
        iter::to_vec(&constant.array().ok()?.view(line, 0).ok()?).ok()
    }
}
