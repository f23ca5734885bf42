//! Chooses the order in which each value lies in memory.
//!
//! A convolution keeps its channels last, and the ops between convolutions follow their inputs, so that nothing is
//! transposed on the way. A view is only another layout. A copy is added where a step cannot take what it gets.

use std::collections::HashMap;

use super::steps::{self, Choice, Needs};
use super::{Place, Plan, Step, Storage};
use crate::buffer::byte_size;
use crate::dtype::DType;
use crate::error::{Result, Within, error};
use crate::graph::constant::Frozen;
use crate::graph::net::{Node, Op, Origin};
use crate::graph::{Id, Net};
use crate::layout::{Dims, Layout, Order};

/// The axes from the outermost in memory to the innermost.
pub type AxisOrder = Dims;

pub fn row_major(rank: usize) -> AxisOrder {
    (0..rank).collect()
}

/// With `axis` innermost.
pub fn with_last(rank: usize, axis: usize) -> AxisOrder {
    (0..rank).filter(|&other| other != axis).chain([axis]).collect()
}

/// That of `layout`. An axis of size 1 stays behind the one before it.
pub fn order_of(layout: &Layout) -> AxisOrder {
    let mut keys = Dims::<usize>::new();
    for (&size, &stride) in layout.shape().iter().zip(layout.strides()) {
        keys.push(if size == 1 { keys.last().copied().unwrap_or(usize::MAX) } else { stride.unsigned_abs() });
    }
    let mut order = row_major(layout.rank());
    order.sort_by_key(|&axis| std::cmp::Reverse(keys[axis]));
    order
}

fn dense_in(shape: &[usize], order: &[usize]) -> Result<Layout> {
    let (mut strides, mut stride) = (Dims::from_elem(0, shape.len()), 1);
    for &axis in order.iter().rev() {
        strides[axis] = stride as isize;
        stride *= shape[axis].max(1);
    }
    Layout::new(shape, &strides)
}

struct Arranger<'a> {
    net: &'a Net,
    plan: Plan,
    places: Vec<Option<Place>>,
    /// The copies that have been made of values.
    copies: HashMap<(Id, AxisOrder), Place>,
    /// The order that a reader of a value needs.
    wanted: HashMap<Id, AxisOrder>,
}

pub fn arrange(net: &Net) -> Result<Plan> {
    let plan = Plan { storages: vec![], steps: vec![], outputs: vec![], arena_bytes: 0, constants: vec![], bytes: 0 };
    let wanted = net.nodes.iter().filter_map(|node| Some((*node.inputs.first()?, steps::wanted_order(net, node)?)));
    let mut arranger =
        Arranger { net, plan, places: vec![None; net.value_count()], copies: HashMap::new(), wanted: wanted.collect() };
    for node in &net.nodes {
        arranger.add(node).within(&node.label)?;
    }
    net.outputs.iter().try_for_each(|&output| arranger.add_output(output))?;
    Ok(arranger.plan)
}

impl Arranger<'_> {
    fn store(&mut self, storage: Storage, dtype: DType, layout: Layout) -> Place {
        self.plan.storages.push(storage);
        Place { storage: self.plan.storages.len() - 1, dtype, layout, offset: 0 }
    }

    fn fresh(&mut self, id: Id, order: &[usize]) -> Result<Place> {
        let (dtype, like) = (self.net.dtype(id), self.net.layout(id));
        let layout = if like.is_empty() { like.clone() } else { dense_in(like.shape(), order)? };
        Ok(self.store(Storage::Arena { bytes: byte_size(layout.len(), dtype)?, offset: 0 }, dtype, layout))
    }

    fn place(&mut self, id: Id) -> Result<Place> {
        if let Some(place) = &self.places[id.0] {
            return Ok(place.clone());
        }
        let (dtype, dense) = (self.net.dtype(id), self.net.layout(id));
        let place = match self.net.origin(id) {
            Origin::Input(index) => self.store(Storage::Input(*index), dtype, dense.clone()),
            Origin::Constant(constant) => {
                self.plan.constants.push(constant.clone());
                self.store(Storage::Constant(Frozen(constant.kept()?)), dtype, constant.layout().clone())
            }
            _ => return Err(error!(Internal, "a value is read before it is made")),
        };
        Ok(self.places[id.0].insert(place).clone())
    }

    fn copy(&mut self, id: Id, order: &[usize], label: &str) -> Result<Place> {
        let (source, target) = (self.place(id)?, self.fresh(id, order)?);
        let (inputs, outputs) = (vec![source], vec![target.clone()]);
        let step =
            Step { kind: "copy".into(), label: label.into(), kernel: steps::copy(), inputs, outputs, overwrites: 0..0 };
        self.plan.steps.push(step);
        Ok(target)
    }

    /// A place at which the value lies densely in `order`.
    fn in_order(&mut self, id: Id, order: &AxisOrder, label: &str) -> Result<Place> {
        let (place, key) = (self.place(id)?, (id, order.clone()));
        if place.layout.same_addresses(&dense_in(place.layout.shape(), order)?) {
            return Ok(place);
        }
        if !self.copies.contains_key(&key) {
            let copy = self.copy(id, order, label)?;
            self.copies.insert(key.clone(), copy);
        }
        Ok(self.copies[&key].clone())
    }

    fn add(&mut self, node: &Node) -> Result<()> {
        let mut inputs = node.inputs.iter().map(|&input| self.place(input)).collect::<Result<Vec<_>>>()?;
        if let Op::View(view) = &node.op {
            let (mut source, shape) = (inputs.swap_remove(0), self.net.shape(node.outputs[0]));
            if view.of(&source.layout, &shape)?.is_none() {
                source = self.in_order(node.inputs[0], &row_major(source.layout.rank()), &node.label)?;
            }
            let (layout, offset) = view.of(&source.layout, &shape)?.ok_or_else(|| error!(Internal, "it is no view"))?;
            self.places[node.outputs[0].0] = Some(Place { layout, offset: source.offset + offset, ..source });
            return Ok(());
        }
        let layouts: Vec<_> = inputs.iter().map(|place| &place.layout).collect();
        let Choice { kind, kernel, needs, order, overwrites, constant, bytes } =
            steps::choose(self.net, node, &layouts, self.wanted.get(&node.outputs[0]))?;
        for Needs { input, order } in needs {
            inputs[input] = self.in_order(node.inputs[input], &order, &node.label)?;
        }
        let mut outputs = Vec::new();
        for &output in &node.outputs {
            let rank = self.net.rank(output);
            outputs.push(
                self.fresh(output, &order.clone().filter(|order| order.len() == rank).unwrap_or(row_major(rank)))?,
            );
            self.places[output.0] = outputs.last().cloned();
        }
        self.plan.constants.extend(constant);
        self.plan.bytes += bytes;
        self.plan.steps.push(Step { kind, label: node.label.clone(), kernel, inputs, outputs, overwrites });
        Ok(())
    }

    /// The step that makes an output writes it where it is to be, unless it lies in another order or is a part.
    fn add_output(&mut self, id: Id) -> Result<()> {
        let (mut place, dense) = (self.place(id)?, self.net.layout(id));
        let size = byte_size(dense.len(), place.dtype)?;
        let is_whole = matches!(self.plan.storages[place.storage], Storage::Arena { bytes, .. } if bytes == size);
        if !(is_whole && place.offset == 0 && place.layout.is_dense(Order::C)) {
            place = self.copy(id, &row_major(dense.rank()), "output")?;
        }
        self.plan.storages[place.storage] = Storage::Output(self.plan.outputs.len());
        self.plan.outputs.push((place.dtype, dense.clone()));
        Ok(())
    }
}
