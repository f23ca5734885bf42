//! Ops that put the elements of their input in another order.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Axes, Dims, Order, Span, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Outlines, outline_of};

pub const OPS: &[Op] = &[
    Op::new(
        "permute",
        "Gives axis k of the result the input's axis with the k-th number in input 1 or the integer \
         arguments. With none, the axes are reversed.",
        permuted_shape,
        permute,
    )
    .moves(0..1)
    .ints(-2)
    .in_place()
    .overlap_safe(),
    Op::new("transpose", "As `permute`.", permuted_shape, permute).moves(0..1).overlap_safe(),
    Op::new(
        "order",
        "A copy that is column-major if i0 is 1, else row-major.",
        |call| outline_of(&call.inputs[0], if call.ints[0] == 1 { Order::F } else { Order::C }),
        |call, outputs| iter::copy(&call.inputs[0], &outputs[0]),
    )
    .ints(1)
    .overlap_safe(),
    Op::new(
        "reverse",
        "Reverses the axes in input 1 or the integer arguments. With none it is a copy.",
        |call| reversed(&call.inputs[0], &call.input_or_ints(1)?).and_then(|_| call.like_inputs(1)),
        |call, outputs| iter::copy(&reversed(&call.inputs[0], &call.input_or_ints(1)?)?, &outputs[0]),
    )
    .moves(0..1)
    .synonyms(&["reverse_v2"])
    .ints(-2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "reverse_bp",
        "(x, [axes], dy) gives dy reversed.",
        |call| reversed_gradient(call).and_then(|_| call.like_inputs(1)),
        |call, outputs| iter::copy(&reversed_gradient(call)?, &outputs[0]),
    )
    .inputs(2)
    .ints(-2)
    .overlap_safe(),
    Op::new(
        "reverse_sequence",
        "For each index of axis i1, reverses as many leading elements along axis i0 as input 1 says.",
        |call| Sequences::parse(call).and_then(|_| call.like_inputs(1)),
        |call, outputs| Sequences::parse(call)?.reverse(&call.inputs[0], &outputs[0]),
    )
    .inputs(2)
    .ints(2),
    Op::new(
        "roll",
        "Rotates the axes in input 2 by the shifts in input 1, or the axes i1 onwards by i0. \
         With no axis it rotates the elements in row-major order.",
        |call| Roll::parse(call).and_then(|_| call.like_inputs(1)),
        |call, outputs| Roll::parse(call)?.run(&call.inputs[0], &outputs[0]),
    )
    .in_place(),
];

fn permuted(call: &Call<'_>) -> Result<Array> {
    let (input, axes) = (&call.inputs[0], call.input_or_ints(1)?);
    if axes.is_empty() || input.layout().is_nothing() { Ok(input.transposed()) } else { input.permuted(&axes) }
}

fn permuted_shape(call: &Call<'_>) -> Result<Outlines> {
    outline_of(&permuted(call)?, call.inputs[0].layout().order())
}

fn permute(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    iter::copy(&permuted(call)?, &outputs[0])
}

/// The first `count` indices, backwards.
fn backwards(count: usize) -> Span {
    Span { start: count.saturating_sub(1), count, step: -1 }
}

fn reversed(array: &Array, axes: &[i64]) -> Result<Array> {
    if axes.is_empty() || array.layout().is_nothing() {
        return Ok(array.clone());
    }
    let axes = Axes::parse(axes, array.rank())?;
    axes.iter().try_fold(array.clone(), |view, axis| view.sliced(axis, backwards(array.shape()[axis])))
}

fn reversed_gradient(call: &Call<'_>) -> Result<Array> {
    let (x, dy) = (&call.inputs[0], &call.inputs[call.inputs.len() - 1]);
    let axes = if call.inputs.len() > 2 { call.input_list(1)? } else { call.ints.to_vec() };
    check_incoming(dy, x.shape())?;
    reversed(&incoming(dy, x.shape())?, &axes)
}

struct Sequences {
    time: usize,
    batch: usize,
    lengths: Vec<i64>,
}

impl Sequences {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (input, lengths) = (&call.inputs[0], call.input_ints(1)?);
        let (time, batch) = (resolve_axis(call.ints[0], input.rank())?, resolve_axis(call.ints[1], input.rank())?);
        ensure!(time != batch, Argument, "axis {time} cannot be both the sequence and the batch");
        let (given, steps) = (lengths.len(), input.shape()[time]);
        ensure!(given == input.shape()[batch], Shape, "axis {batch} of {input} does not match {given} lengths");
        if let Some(length) = lengths.iter().find(|length| !(0..=steps as i64).contains(length)) {
            fail!(Argument, "the length {length} is not between 0 and {steps}");
        }
        Ok(Self { time, batch, lengths })
    }

    fn reverse(&self, input: &Array, output: &Array) -> Result<()> {
        iter::copy(input, output)?;
        for (index, length) in self.lengths.iter().map(|&length| length as usize).enumerate().filter(|&(_, n)| n > 1) {
            let part = |array: &Array, span| array.sliced(self.batch, Span::run(index, 1))?.sliced(self.time, span);
            iter::copy(&part(input, backwards(length))?, &part(output, Span::run(0, length))?)?;
        }
        Ok(())
    }
}

struct Roll {
    /// The input's shape, or its length if it is rolled as a vector.
    shape: Dims,
    /// For each axis of that shape, a shift below its size.
    shifts: Dims,
}

impl Roll {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let input = &call.inputs[0];
        let (shifts, mut axes) = match call.inputs.len() {
            1 => (vec![call.int(0)?], call.ints[1..].to_vec()),
            2 => (call.input_list(1)?, Vec::new()),
            _ => (call.input_list(1)?, call.input_list(2)?),
        };
        let mut shape = Dims::from_slice(input.shape());
        if axes.is_empty() {
            (shape, axes) = (Dims::from_elem(input.len(), 1), vec![0]);
        }
        ensure!([1, axes.len()].contains(&shifts.len()), Shape, "the shifts {shifts:?} do not match the axes {axes:?}");
        let mut totals = Dims::from_elem(0, shape.len());
        for (&axis, shift) in axes.iter().zip(shifts.iter().cycle()) {
            let axis = resolve_axis(axis, shape.len())?;
            let size = shape[axis].max(1);
            totals[axis] = (totals[axis] + shift.rem_euclid(size as i64) as usize) % size;
        }
        Ok(Self { shape, shifts: totals })
    }

    fn run(&self, input: &Array, output: &Array) -> Result<()> {
        if output.is_empty() {
            return Ok(());
        }
        iter::write_as(output, &self.shape, |output| self.rotate(0, &iter::reshape(input, &self.shape)?, output))
    }

    /// Rotates the axes from `first` on: the two parts of each change places.
    fn rotate(&self, first: usize, from: &Array, to: &Array) -> Result<()> {
        let Some(axis) = (first..self.shape.len()).find(|&axis| self.shifts[axis] > 0) else {
            return iter::copy(from, to);
        };
        let (shift, rest) = (self.shifts[axis], self.shape[axis] - self.shifts[axis]);
        [(0, shift, rest), (rest, 0, shift)].into_iter().try_for_each(|(source, target, count)| {
            let (from, to) = (from.sliced(axis, Span::run(source, count))?, to.sliced(axis, Span::run(target, count))?);
            self.rotate(axis + 1, &from, &to)
        })
    }
}
