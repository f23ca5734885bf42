//! Ops that put the elements of their input in another shape or order.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Axes, Dims, Order, Span, resolve_axis, resolve_shape};
use crate::ops::inputs::whole_numbers;
use crate::ops::{Ints, Operation, Outlines, declare, outline, outline_like, outline_of};

declare! {
    /// The same elements in the same row-major order, in another shape.
    Reshape "reshape(x)" .moves(0..1) .overlap_safe() {
        /// One size may be -1, which stands for what is left.
        shape: Ints,
    }
    /// Axis k of the result is the axis of x with the k-th number. By default the axes are reversed.
    PermuteDims "permute_dims(x)" .moves(0..1) .overlap_safe() { axes: Option<Ints> = None }
    /// Reverses the order of the elements along these axes, by default all.
    Flip "flip(x)" .function(1) .moves(0..1) .overlap_safe() { axis: Option<Ints> = None }
    /// For each index of the batch axis, reverses as many leading elements along the time axis as its length says.
    FlipSequences "flip_sequences(x, lengths)" { time_axis: i64, batch_axis: i64 }
    /// Moves the elements on along some axes. Those that pass the end come in at the start.
    Roll "roll(x)" .function(2) {
        /// One for all axes, or one for each.
        shift: Ints,
        /// Without any, x is rolled as a vector in row-major order.
        axis: Option<Ints> = None,
    }
}

impl Operation for Reshape {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), &resolve_shape(&self.shape, inputs[0].len())?, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (input, output) = (&inputs[0], &outputs[0]);
        if input.is_empty() {
            return Ok(());
        }
        match input.reshaped(output.shape())? {
            Some(view) => iter::copy(&view, output),
            None => iter::write_as(output, input.shape(), |output| iter::copy(input, output)),
        }
    }
}

impl PermuteDims {
    fn view(&self, x: &Array) -> Result<Array> {
        self.axes.as_ref().map_or_else(|| Ok(x.transposed()), |axes| x.permuted(axes))
    }
}

impl Operation for PermuteDims {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_of(&self.view(&inputs[0])?, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        iter::copy(&self.view(&inputs[0])?, &outputs[0])
    }
}

/// The first `count` indices, backwards.
fn backwards(count: usize) -> Span {
    Span { start: count.saturating_sub(1), count, step: -1 }
}

impl Operation for Flip {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Axes::chosen(self.axis.as_deref(), inputs[0].rank()).and_then(|_| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, axes) = (&inputs[0], Axes::chosen(self.axis.as_deref(), inputs[0].rank())?);
        let view = axes.iter().try_fold(x.clone(), |view, axis| view.sliced(axis, backwards(x.shape()[axis])))?;
        iter::copy(&view, &outputs[0])
    }
}

impl FlipSequences {
    /// The time and batch axes, and the lengths.
    fn sequences(&self, inputs: &[Array]) -> Result<([usize; 2], Vec<i64>)> {
        let (input, lengths) = (&inputs[0], whole_numbers(&inputs[1], "the lengths")?);
        let (time, batch) = (resolve_axis(self.time_axis, input.rank())?, resolve_axis(self.batch_axis, input.rank())?);
        ensure!(time != batch, Argument, "axis {time} cannot be both the sequence and the batch");
        let (given, steps) = (lengths.len(), input.shape()[time]);
        ensure!(given == input.shape()[batch], Shape, "axis {batch} of {input} does not match {given} lengths");
        if let Some(length) = lengths.iter().find(|length| !(0..=steps as i64).contains(length)) {
            fail!(Argument, "the length {length} is not between 0 and {steps}");
        }
        Ok(([time, batch], lengths))
    }
}

impl Operation for FlipSequences {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.sequences(inputs).and_then(|_| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let ([time, batch], lengths) = self.sequences(inputs)?;
        iter::copy(&inputs[0], &outputs[0])?;
        for (index, length) in lengths.iter().map(|&length| length as usize).enumerate().filter(|&(_, n)| n > 1) {
            let part = |array: &Array, span| array.sliced(batch, Span::run(index, 1))?.sliced(time, span);
            iter::copy(&part(&inputs[0], backwards(length))?, &part(&outputs[0], Span::run(0, length))?)?;
        }
        Ok(())
    }
}

impl Roll {
    /// The shape in which `x` is rolled, and for each of its axes a shift below its size.
    fn shifts(&self, x: &Array) -> Result<[Dims; 2]> {
        let (shape, axes) = match self.axis.as_deref() {
            Some(axes) => (Dims::from_slice(x.shape()), axes),
            None => (Dims::from_elem(x.len(), 1), &[0][..]),
        };
        let count = if axes.len() == 1 { self.shift.len() } else { axes.len() };
        let given = self.shift.len();
        ensure!(given == 1 || given == count, Shape, "{given} shifts do not match {count} axes");
        let mut totals = Dims::from_elem(0, shape.len());
        for (&axis, shift) in axes.iter().cycle().zip(self.shift.iter().cycle()).take(count) {
            let axis = resolve_axis(axis, shape.len())?;
            let size = shape[axis].max(1);
            totals[axis] = (totals[axis] + shift.rem_euclid(size as i64) as usize) % size;
        }
        Ok([shape, totals])
    }
}

/// Rotates the axes from `first` on: the two parts of each change places.
fn rotate(shifts: &[usize], first: usize, from: &Array, to: &Array) -> Result<()> {
    let Some(axis) = (first..shifts.len()).find(|&axis| shifts[axis] > 0) else { return iter::copy(from, to) };
    let (shift, rest) = (shifts[axis], from.shape()[axis] - shifts[axis]);
    [(0, shift, rest), (rest, 0, shift)].into_iter().try_for_each(|(source, target, count)| {
        let (from, to) = (from.sliced(axis, Span::run(source, count))?, to.sliced(axis, Span::run(target, count))?);
        rotate(shifts, axis + 1, &from, &to)
    })
}

impl Operation for Roll {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.shifts(&inputs[0]).and_then(|_| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let [shape, shifts] = self.shifts(&inputs[0])?;
        iter::write_as(&outputs[0], &shape, |output| rotate(&shifts, 0, &iter::reshape(&inputs[0], &shape)?, output))
    }
}
