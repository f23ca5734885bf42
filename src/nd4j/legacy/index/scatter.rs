//! Ops that write or combine values at listed indices. An index that comes twice gets both updates, in order.

use std::collections::HashMap;

use super::rows::{Combine, Rows, locate, sums};
use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::dtype::{Scalar, refused};
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::layout::{Axes, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::tads::{self, Tads};
use crate::ops::reduction::first_zero;
use crate::ops::{Outlines, outline};

macro_rules! scatter {
    ($name:literal, $summary:literal, $rows:ident, $combine:ident) => {
        Op::new(
            $name,
            $summary,
            |call| Scatter::parse(call, Rows::$rows).and_then(|_| call.like_inputs(1)),
            |call, outputs| Scatter::parse(call, Rows::$rows)?.run(Combine::$combine, &outputs[0]),
        )
        .inputs(3)
        .in_place()
        .overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    scatter!(
        "scatter_add",
        "(x, indices, updates) gives x with each update added to the row with its index.",
        listed,
        Add
    )
    .synonyms(&["ScatterAdd"]),
    scatter!("scatter_sub", "As `scatter_add`, subtracting.", listed, Subtract).synonyms(&["ScatterSub"]),
    scatter!("scatter_mul", "As `scatter_add`, multiplying.", listed, Multiply).synonyms(&["ScatterMul"]),
    scatter!("scatter_div", "As `scatter_add`, dividing.", listed, Divide).synonyms(&["ScatterDiv"]),
    scatter!("scatter_max", "As `scatter_add`, keeping the greater value.", listed, Max).synonyms(&["ScatterMax"]),
    scatter!("scatter_min", "As `scatter_add`, keeping the lesser value.", listed, Min).synonyms(&["ScatterMin"]),
    scatter!("scatter_upd", "As `scatter_add`, replacing.", listed, Replace).synonyms(&["ScatterUpdate"]),
    scatter!(
        "scatter_nd_add",
        "As `scatter_add`, but the last axis of the indices holds coordinates along the leading axes of x.",
        at_coordinates,
        Add
    ),
    scatter!("scatter_nd_sub", "As `scatter_nd_add`, subtracting.", at_coordinates, Subtract),
    scatter!("scatter_nd_update", "As `scatter_nd_add`, replacing.", at_coordinates, Replace),
    Op::new(
        "scatter_update",
        "With three inputs, `scatter_upd`. (x, updates) changes x itself. The integer arguments are the operation \
         (0 to 6: x + u, x − u, x · u, x / u, u − x, u / x, u), the number of axes that a slice spans, those axes, \
         the number of slices, and their indices.",
        |call| match call.inputs.len() {
            3.. => Scatter::parse(call, Rows::listed).and_then(|_| call.like_inputs(1)),
            _ => SliceUpdate::parse(call).and_then(|_| call.like_inputs(1)),
        },
        |call, outputs| match call.inputs.len() {
            3.. => Scatter::parse(call, Rows::listed)?.run(Combine::Replace, &outputs[0]),
            _ => SliceUpdate::parse(call)?.run(&outputs[0]),
        },
    )
    .synonyms(&["scatterupdate"])
    .changes_input()
    .inputs(2)
    .ints(-1)
    .relaxed()
    .in_place()
    .overlap_safe(),
    Op::new(
        "scatter_nd",
        "(indices, updates, shape): `scatter_nd_add` into zeros of that shape.",
        |call| sparse_outline(call, 2, &call.inputs[1], call.inputs[1].layout().order()),
        |call, outputs| from_sparse(call, Combine::Add, &call.inputs[1], None, &outputs[0]),
    )
    .inputs(3),
    Op::new(
        "compat_sparse_to_dense",
        "(coordinates, shape, values, [default]): an array of that shape with the values at their coordinates, \
         and the default (0) elsewhere.",
        |call| sparse_outline(call, 1, call.input(2)?, Order::C),
        |call, outputs| from_sparse(call, Combine::Replace, &call.inputs[2], call.inputs.get(3), &outputs[0]),
    )
    .moves(2..4)
    .inputs(4)
    .relaxed(),
    Op::new(
        "firas_sparse",
        "Each row of the input holds (id, value) pairs, up to a negative id. Column k of the result sums the values \
         whose id is the k-th integer argument.",
        |call| match *call.inputs[0].shape() {
            [rows, width] if width % 2 == 0 => outline(call.inputs[0].dtype(), &[rows, call.ints.len()], Order::C),
            _ => fail!(Shape, "the input must be rows of pairs, but is {}", call.inputs[0]),
        },
        sum_pairs,
    )
    .ints(-1),
];

struct Scatter<'a> {
    table: &'a Array,
    rows: Rows<'a>,
    updates: &'a Array,
}

impl<'a> Scatter<'a> {
    fn parse(call: &Call<'a>, rows: fn(&Call<'a>, usize, &[usize]) -> Result<Rows<'a>>) -> Result<Self> {
        let (table, updates) = (&call.inputs[0], &call.inputs[2]);
        if let Some(array) = [table, updates].into_iter().find(|array| !array.dtype().is_real()) {
            return Err(refused(array.dtype()));
        }
        let rows = rows(call, 1, table.shape())?;
        rows.check_values(updates)?;
        Ok(Self { table, rows, updates })
    }

    fn run(&self, combine: Combine, output: &Array) -> Result<()> {
        let (dtype, numbers) = (self.table.dtype(), self.rows.numbers()?);
        let updates = match self.updates.aliasing(output) {
            Aliasing::Disjoint => iter::cast(self.updates, dtype)?,
            _ => iter::temporary(self.updates, dtype, Order::C)?,
        };
        if combine == Combine::Divide && !dtype.is_float() && !updates.is_empty() {
            let zero = first_zero(&updates, dtype)?;
            ensure!(zero < 0, Argument, "integer division by zero: element {zero} of the updates is 0 as {dtype}");
        }
        iter::write_in(output, dtype, |result| {
            iter::copy(self.table, result)?;
            combine.apply(result, &numbers, &updates)
        })
    }
}

/// The form of `scatter_update` that has its indices in the integer arguments.
struct SliceUpdate<'a> {
    table: &'a Array,
    updates: &'a Array,
    operation: i32,
    axes: Axes,
    indices: &'a [i64],
}

impl<'a> SliceUpdate<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        /// A list that starts with its length, and what follows it.
        fn counted<'a>(what: &str, ints: &'a [i64]) -> Result<(&'a [i64], &'a [i64])> {
            let list = ints.split_first().and_then(|(&count, rest)| rest.split_at_checked(count.try_into().ok()?));
            list.ok_or_else(|| error!(Argument, "{ints:?} does not start with a number of {what} and that many"))
        }
        let (table, updates, operation) = (call.input(0)?, call.input(1)?, call.int(0)?);
        ensure!((0..=6).contains(&operation), Argument, "operation {operation} is not between 0 and 6");
        let (axes, rest) = counted("axes", &call.ints[1..])?;
        let (axes, indices) = (Axes::parse(axes, table.rank())?, counted("indices", rest)?.0);
        iter::check_indices(indices, axes.others().count(table.shape()))?;
        let (count, slice) = (indices.len(), axes.select(table.shape()));
        let fits = Some(updates.len()) == count.checked_mul(axes.count(table.shape()));
        ensure!(fits, Shape, "{updates} is not {count} slices of shape {slice:?}");
        Ok(Self { table, updates, operation: operation as i32, axes, indices })
    }

    fn run(&self, output: &Array) -> Result<()> {
        let (dtype, width) = (self.table.dtype(), self.axes.count(self.table.shape()));
        let updates = match self.updates.rank() == self.table.rank() {
            true => self.updates.with_last(self.axes),
            false => self.updates.clone(),
        };
        let (table, mut starts) = (self.table.with_last(self.axes), self.indices.to_vec());
        table.address_for_writing()?;
        let row = locate(&table, self.axes.others().iter().count(), &mut starts);
        let offsets: Vec<i64> = (0..starts.len()).map(|slice| (slice * width) as i64).collect();
        let layout = Layout::dense(row.shape(), Order::C)?;
        tads::update(
            self.operation,
            &Tads { array: table, layout: row, offsets: &starts },
            Tads { array: iter::temporary(&updates, dtype, Order::C)?, layout, offsets: &offsets },
        )?;
        iter::copy(self.table, output)
    }
}

/// Input 0 holds the coordinates of the `values`, and input number `shape_at` the shape of the result.
fn sparse_outline(call: &Call<'_>, shape_at: usize, values: &Array, order: Order) -> Result<Outlines> {
    let shape = call.input_shape(shape_at)?;
    sparse_rows(call, &shape, values)?.check_values(values)?;
    outline(values.dtype(), &shape, order)
}

/// One value's coordinates may follow another's in a plain vector.
fn sparse_rows<'a>(call: &Call<'a>, shape: &[usize], values: &Array) -> Result<Rows<'a>> {
    let coordinates = &call.inputs[0];
    match coordinates.rank() == 1
        && values.len() > 1
        && values.len().checked_mul(shape.len()) == Some(coordinates.len())
    {
        true => Rows::new(call, 0, shape, &[values.len()], shape.len()),
        false => Rows::at_coordinates(call, 0, shape),
    }
}

fn from_sparse(
    call: &Call<'_>,
    combine: Combine,
    values: &Array,
    default: Option<&Array>,
    output: &Array,
) -> Result<()> {
    let numbers = sparse_rows(call, output.shape(), values)?.numbers()?;
    if !values.dtype().is_real() {
        return Err(refused(values.dtype()));
    }
    iter::write_in(output, values.dtype(), |result| {
        default.map_or_else(|| iter::fill(result, Scalar::Int(0)), |default| iter::copy(default, result))?;
        combine.apply(result, &numbers, values)
    })
}

fn sum_pairs(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (pairs, width) = (iter::to_vec::<f64>(&call.inputs[0])?, call.inputs[0].shape()[1].max(1));
    let columns: HashMap<i64, usize> = call.ints.iter().enumerate().rev().map(|(column, &id)| (id, column)).collect();
    let (mut cells, mut values) = (reserved(pairs.len() / 2)?, reserved(pairs.len() / 2)?);
    for (row, pairs) in pairs.chunks(width).enumerate() {
        for &[id, value] in pairs.as_chunks().0.iter().take_while(|[id, _]| *id >= 0.0) {
            let column =
                columns.get(&(id as i64)).ok_or_else(|| error!(Argument, "id {id} is not an integer argument"))?;
            cells.push((row * call.ints.len() + column) as i64);
            values.push(value);
        }
    }
    iter::copy(&sums(outputs[0].shape(), &cells, &Array::from_slice(&values, &[values.len()])?)?, &outputs[0])
}
