//! A graph of typed ops in which every shape is known. An op of constants is folded as it is added.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Constant;
use super::constant::{Folds, SMALL};
use super::fused::Fused;
use super::view::View;
use crate::array::Array;
use crate::buffer::{admit, byte_size};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{Dims, Layout, Order};
use crate::ops::shape::rearrange::Reshape;
use crate::ops::{self, Goal, Outputs, OwnedOp};

/// The most nodes of one plan.
const MOST_NODES: usize = 1 << 22;

/// A value of a [`Net`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) usize);

pub type Ids = SmallVec<[Id; 3]>;

#[derive(Clone)]
pub(super) enum Op {
    View(View),
    Typed(Arc<dyn OwnedOp>),
    Fused(Arc<Fused>),
}

#[derive(Clone)]
pub(super) struct Node {
    pub op: Op,
    pub inputs: Ids,
    pub outputs: Ids,
    /// The name that the model has for it.
    pub label: Arc<str>,
}

impl Node {
    pub fn typed<T: OwnedOp>(&self) -> Option<&T> {
        if let Op::Typed(op) = &self.op { op.downcast() } else { None }
    }
}

#[derive(Clone)]
pub(super) enum Origin {
    Input(usize),
    Constant(Constant),
    Node(usize),
    /// A pass has put that one in its place.
    Replaced(Id),
}

struct Value {
    dtype: DType,
    /// Row-major.
    layout: Layout,
    origin: Origin,
    /// How many inputs of nodes, and outputs of the net, it is.
    uses: usize,
}

pub struct Net {
    values: Vec<Value>,
    pub(super) nodes: Vec<Node>,
    pub(super) outputs: Vec<Id>,
    pub(super) label: Arc<str>,
    /// Without them, every constant is computed at once.
    folds: Option<Arc<Folds>>,
    /// The bytes of the constants that have been made for this net alone.
    pub(super) folded_bytes: usize,
}

impl Net {
    pub(super) fn new(folds: Option<Arc<Folds>>) -> Self {
        Self {
            values: Vec::new(),
            nodes: Vec::new(),
            outputs: Vec::new(),
            label: Arc::default(),
            folds,
            folded_bytes: 0,
        }
    }

    pub(super) fn is_eager(&self) -> bool {
        self.folds.is_none()
    }

    fn add(&mut self, dtype: DType, like: &Layout, origin: Origin) -> Result<Id> {
        let layout = if like.is_nothing() { like.clone() } else { Layout::dense(like.shape(), Order::C)? };
        // A view costs nothing itself, but its readers keep tables that grow with its sizes.
        admit(byte_size(layout.len(), dtype)?)?;
        self.values.push(Value { dtype, layout, origin, uses: 0 });
        Ok(Id(self.values.len() - 1))
    }

    /// Input number `index`, which is like `array`.
    pub(super) fn input(&mut self, index: usize, array: &Array) -> Result<Id> {
        if array.is_empty() {
            return self.empty(array.dtype(), array.layout());
        }
        self.add(array.dtype(), array.layout(), Origin::Input(index))
    }

    fn empty(&mut self, dtype: DType, layout: &Layout) -> Result<Id> {
        self.constant(Constant::new(Array::outline(dtype, layout.clone())))
    }

    pub fn constant(&mut self, constant: Constant) -> Result<Id> {
        self.add(constant.dtype(), &constant.layout().clone(), Origin::Constant(constant))
    }

    pub(super) fn resolved(&self, mut id: Id) -> Id {
        while let Origin::Replaced(new) = self.values[id.0].origin {
            id = new;
        }
        id
    }

    pub(super) fn origin(&self, id: Id) -> &Origin {
        &self.values[self.resolved(id).0].origin
    }

    pub(super) fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn dtype(&self, id: Id) -> DType {
        self.values[id.0].dtype
    }

    pub fn layout(&self, id: Id) -> &Layout {
        &self.values[id.0].layout
    }

    pub fn shape(&self, id: Id) -> Dims {
        self.layout(id).shape().into()
    }

    pub fn rank(&self, id: Id) -> usize {
        self.layout(id).rank()
    }

    pub fn len(&self, id: Id) -> usize {
        self.layout(id).len()
    }

    pub(super) fn uses(&self, id: Id) -> usize {
        self.values[self.resolved(id).0].uses
    }

    pub fn as_constant(&self, id: Id) -> Option<&Constant> {
        if let Origin::Constant(constant) = self.origin(id) { Some(constant) } else { None }
    }

    /// What a shape rule may see of a value: the elements of a small constant, and otherwise an outline with `label`.
    pub fn seen(&self, id: Id, label: usize) -> Result<Array> {
        match self.as_constant(id) {
            Some(constant) if self.is_eager() || self.len(id) <= SMALL => constant.array(),
            _ => Ok(Array::labelled(self.dtype(id), self.layout(id).clone(), label)),
        }
    }

    /// Node number `index`, with the inputs that it has now.
    pub(super) fn node(&self, index: usize) -> Node {
        let node = &self.nodes[index];
        Node { inputs: node.inputs.iter().map(|&input| self.resolved(input)).collect(), ..node.clone() }
    }

    pub(super) fn producer(&self, id: Id) -> Option<Node> {
        if let Origin::Node(index) = *self.origin(id) { Some(self.node(index)) } else { None }
    }

    pub(super) fn push(&mut self, op: Op, inputs: &[Id], outlines: &[Array]) -> Result<Ids> {
        ensure!(self.nodes.len() < MOST_NODES, Unsupported, "a plan may have {MOST_NODES} ops at most");
        let inputs: Ids = inputs.iter().map(|&input| self.resolved(input)).collect();
        inputs.iter().for_each(|input| self.values[input.0].uses += 1);
        let origin = Origin::Node(self.nodes.len());
        let outputs = outlines.iter().map(|outline| self.add(outline.dtype(), outline.layout(), origin.clone()));
        let outputs = outputs.collect::<Result<Ids>>()?;
        self.nodes.push(Node { op, inputs, outputs: outputs.clone(), label: self.label.clone() });
        Ok(outputs)
    }

    /// A fused op with one float32 output.
    pub(super) fn fuse(&mut self, op: Fused, inputs: &[Id], shape: &[usize]) -> Result<Id> {
        Ok(self.push(Op::Fused(op.into()), inputs, &ops::outline(DType::F32, shape, Order::C)?)?[0])
    }

    /// Every output of `op`.
    pub fn apply(&mut self, op: Arc<dyn OwnedOp>, inputs: &[Id]) -> Result<Ids> {
        let seen = inputs.iter().map(|&input| self.seen(input, 0)).collect::<Result<SmallVec<[Array; 3]>>>()?;
        let outlines = ops::output_shapes(&*op, &seen)?;
        if outlines.iter().all(Array::is_empty) {
            return outlines.iter().map(|outline| self.empty(outline.dtype(), outline.layout())).collect();
        }
        if let Some(views) = self.as_views(&*op, inputs, &outlines)? {
            return Ok(views);
        }
        let has_strings = seen.iter().chain(&outlines).any(|array| array.dtype() == DType::Utf8);
        let Some(constants) = inputs.iter().map(|&id| self.as_constant(id).cloned()).collect::<Option<Vec<_>>>() else {
            ensure!(!has_strings, Unsupported, "strings have no size to plan for");
            let outputs = self.push(Op::Typed(op), inputs, &outlines)?;
            let settled = |(id, outline): (Id, &Array)| match outline.is_empty() {
                true => self.empty(outline.dtype(), outline.layout()),
                false => Ok(id),
            };
            return outputs.into_iter().zip(&outlines).map(settled).collect();
        };
        let bytes = outlines.iter().map(|outline| outline.len().saturating_mul(outline.dtype().width())).sum::<usize>();
        if let (Some(folds), [outline], false) = (&self.folds, &outlines[..], has_strings)
            && outline.len() > SMALL
        {
            let (constant, is_new) = folds.deferred(op, constants, outline)?;
            self.folded_bytes = self.folded_bytes.saturating_add(if is_new { bytes } else { 0 });
            return Ok([self.constant(constant)?][..].into());
        }
        let arrays = constants.iter().map(Constant::array).collect::<Result<Vec<_>>>()?;
        let results = ops::execute(&*op, &arrays, Goal::Run(Outputs::default()))?;
        self.folded_bytes = self.folded_bytes.saturating_add(bytes);
        results.into_iter().map(|result| self.constant(Constant::new(result))).collect()
    }

    /// The view of `x` with `shape`.
    pub(super) fn view(&mut self, view: View, x: Id, shape: &[usize]) -> Result<Id> {
        let (x, outline) = (self.resolved(x), ops::outline(self.dtype(x), shape, Order::C)?);
        if outline[0].is_empty() {
            return self.empty(self.dtype(x), outline[0].layout());
        }
        // This checks the view too.
        let dense = view.of(self.layout(x), shape)?;
        if dense.is_some_and(|(layout, offset)| {
            offset == 0 && layout.shape() == self.layout(x).shape() && layout.is_dense(Order::C)
        }) {
            return Ok(x);
        }
        ensure!(self.dtype(x) != DType::Utf8, Unsupported, "strings have no views");
        if let Some(constant) = self.as_constant(x) {
            return match view.of(constant.layout(), shape)? {
                Some(part) => self.constant(constant.view(part)),
                None => Ok(self.apply(Arc::new(Copied(Reshape::to(shape))), &[x])?[0]),
            };
        }
        match (&view, self.producer(x)) {
            (View::Reshape, Some(Node { op: Op::View(View::Reshape), inputs, .. })) => {
                self.view(view, inputs[0], shape)
            }
            (View::Permute(outer), Some(Node { op: Op::View(View::Permute(inner)), inputs, .. })) => {
                self.view(View::Permute(outer.iter().map(|&axis| inner[axis as usize]).collect()), inputs[0], shape)
            }
            _ => Ok(self.push(Op::View(view), &[x], &outline)?[0]),
        }
    }

    pub(super) fn add_output(&mut self, id: Id) -> usize {
        self.values[id.0].uses += 1;
        self.outputs.push(id);
        self.outputs.len() - 1
    }

    /// Puts `new`, which has as many elements, in the place of `old`.
    pub(super) fn replace(&mut self, old: Id, new: Id) -> Result<()> {
        let new = self.view(View::Reshape, new, &self.shape(old))?;
        ensure!(self.dtype(old) == self.dtype(new), Internal, "a pass has changed a dtype");
        if new != old {
            self.values[new.0].uses += std::mem::take(&mut self.values[old.0].uses);
            self.release(old);
            self.values[old.0].origin = Origin::Replaced(new);
        }
        Ok(())
    }

    /// Takes back the uses of the nodes that only the unused value `id` needed.
    fn release(&mut self, id: Id) {
        let mut unused = vec![id];
        while let Some(id) = unused.pop() {
            let Some(node) = self.producer(id) else { continue };
            if node.outputs.iter().all(|output| self.values[output.0].uses == 0) {
                for input in node.inputs {
                    self.values[input.0].uses -= 1;
                    unused.extend((self.values[input.0].uses == 0).then_some(input));
                }
                self.nodes[if let Origin::Node(index) = self.values[id.0].origin { index } else { continue }]
                    .inputs
                    .clear();
            }
        }
    }

    /// Drops the nodes that no output needs, puts the others in an order in which they can run, and counts the uses.
    pub(super) fn tidy(&mut self) {
        self.outputs = self.outputs.iter().map(|&output| self.resolved(output)).collect();
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut stack: Vec<_> = self.outputs.iter().rev().map(|&output| (output, false)).collect();
        while let Some((id, is_ready)) = stack.pop() {
            let Origin::Node(index) = *self.origin(id) else { continue };
            if is_ready {
                order.push(self.node(index));
            } else if !std::mem::replace(&mut is_seen[index], true) {
                stack.push((id, true));
                stack.extend(self.nodes[index].inputs.iter().rev().map(|&input| (input, false)));
            }
        }
        self.values.iter_mut().for_each(|value| value.uses = 0);
        for (index, node) in order.iter().enumerate() {
            for output in &node.outputs {
                if let Origin::Node(place) = &mut self.values[output.0].origin {
                    *place = index;
                }
            }
        }
        for id in order.iter().flat_map(|node| &node.inputs).chain(&self.outputs) {
            self.values[id.0].uses += 1;
        }
        self.nodes = order;
    }
}

/// A reshape that is no view.
#[derive(Debug)]
struct Copied(Reshape);

impl ops::Declared for Copied {
    fn declaration(&self) -> &ops::Declaration {
        self.0.declaration()
    }
}

impl ops::Operation for Copied {
    fn shapes(&self, inputs: &[Array]) -> Result<ops::Outlines> {
        self.0.shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.0.run(inputs, outputs)
    }
}
