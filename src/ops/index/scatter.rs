//! Ops that write or combine values at listed indices. An index that comes twice gets both updates, in order.

use std::collections::HashMap;

use super::rows::{Combine, Rows, sums};
use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::dtype::{Scalar, refused};
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::layout::{self, Order};
use crate::ops::inputs::optional;
use crate::ops::reduction::first_zero;
use crate::ops::{Ints, Operation, Outlines, declare, outline, outline_like};

declare! {
    /// x, with each update combined into the row that has its index.
    Scatter "scatter(x, indices, updates)" .overlap_safe() {
        by: Combine = Combine::Replace,
        /// Whether the last axis of the indices holds coordinates along the leading axes of x.
        coordinates: bool = false,
    }
    /// Zeros, with each of the values added at its coordinates. These are the last axis of `coordinates`, or follow
    /// one another in a vector.
    SumSparse "sum_sparse(coordinates, values)" { shape: Ints }
    /// As `sum_sparse`, but the last value at a place counts, and other places hold the default (0).
    FromSparse "from_sparse(coordinates, values, default?)" .moves(1..3) { shape: Ints }
    /// Each row of x holds (id, value) pairs, up to a negative id. Column k of the result sums the values that have
    /// the k-th of the ids.
    SumPairs "sum_pairs(x)" { ids: Ints }
}

impl Scatter {
    fn rows<'a>(&self, inputs: &'a [Array]) -> Result<Rows<'a>> {
        (if self.coordinates { Rows::at_coordinates } else { Rows::listed })(&inputs[1], inputs[0].shape())
    }
}

impl Operation for Scatter {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, updates) = (&inputs[0], &inputs[2]);
        if let Some(array) = [x, updates].into_iter().find(|array| !array.dtype().is_real()) {
            return Err(refused(array.dtype()));
        }
        self.rows(inputs)?.check_values(updates)?;
        outline_like(x, x.dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (dtype, numbers) = (inputs[0].dtype(), self.rows(inputs)?.numbers()?);
        let updates = match inputs[2].aliasing(&outputs[0]) {
            Aliasing::Disjoint => iter::cast(&inputs[2], dtype)?,
            _ => iter::temporary(&inputs[2], dtype, Order::C)?,
        };
        if self.by == Combine::Divide && !dtype.is_float() && !updates.is_empty() {
            let zero = first_zero(&updates, dtype)?;
            ensure!(zero < 0, Argument, "integer division by zero: element {zero} of the updates is 0 as {dtype}");
        }
        iter::write_in(&outputs[0], dtype, |result| {
            iter::copy(&inputs[0], result)?;
            self.by.apply(result, &numbers, &updates)
        })
    }
}

fn sparse_rows<'a>(inputs: &'a [Array], shape: &[usize]) -> Result<Rows<'a>> {
    let (coordinates, count) = (&inputs[0], inputs[1].len());
    match coordinates.rank() == 1 && count > 1 && count.checked_mul(shape.len()) == Some(coordinates.len()) {
        true => Rows::new(coordinates, shape, &[count], shape.len()),
        false => Rows::at_coordinates(coordinates, shape),
    }
}

fn sparse_outline(inputs: &[Array], shape: &[i64], order: Order) -> Result<Outlines> {
    let shape = layout::sizes(shape)?;
    sparse_rows(inputs, &shape)?.check_values(&inputs[1])?;
    outline(inputs[1].dtype(), &shape, order)
}

fn from_sparse(inputs: &[Array], combine: Combine, output: &Array) -> Result<()> {
    let (numbers, values) = (sparse_rows(inputs, output.shape())?.numbers()?, &inputs[1]);
    if !values.dtype().is_real() {
        return Err(refused(values.dtype()));
    }
    iter::write_in(output, values.dtype(), |result| {
        optional(inputs, 2)
            .map_or_else(|| iter::fill(result, Scalar::Int(0)), |default| iter::copy(default, result))?;
        combine.apply(result, &numbers, values)
    })
}

impl Operation for SumSparse {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        sparse_outline(inputs, &self.shape, inputs[1].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        from_sparse(inputs, Combine::Add, &outputs[0])
    }
}

impl Operation for FromSparse {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        sparse_outline(inputs, &self.shape, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        from_sparse(inputs, Combine::Replace, &outputs[0])
    }
}

impl Operation for SumPairs {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        match *inputs[0].shape() {
            [rows, width] if width % 2 == 0 => outline(inputs[0].dtype(), &[rows, self.ids.len()], Order::C),
            _ => fail!(Shape, "the input must be rows of pairs, but is {}", inputs[0]),
        }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (pairs, width) = (iter::to_vec::<f64>(&inputs[0])?, inputs[0].shape()[1].max(1));
        let columns: HashMap<i64, usize> =
            self.ids.iter().enumerate().rev().map(|(column, &id)| (id, column)).collect();
        let (mut cells, mut values) = (reserved(pairs.len() / 2)?, reserved(pairs.len() / 2)?);
        for (row, pairs) in pairs.chunks(width).enumerate() {
            for &[id, value] in pairs.as_chunks().0.iter().take_while(|[id, _]| *id >= 0.0) {
                let column =
                    columns.get(&(id as i64)).ok_or_else(|| error!(Argument, "id {id} is not one of the ids"))?;
                cells.push((row * self.ids.len() + column) as i64);
                values.push(value);
            }
        }
        iter::copy(&sums(outputs[0].shape(), &cells, &Array::from_slice(&values, &[values.len()])?)?, &outputs[0])
    }
}
