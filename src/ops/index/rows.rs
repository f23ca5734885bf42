//! An array as a table of rows that indices pick: what the scatter, segment and counting ops have in common.

use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Slices};
use crate::kernels::map::Function;
use crate::kernels::rows;
use crate::layout::{Dims, Layout, Order};
use crate::math::Number;
use crate::math::cast::bits;
use crate::ops::choices;
use crate::ops::elementwise::arithmetic::{Add, Divide, Multiply, Subtract};
use crate::ops::elementwise::selection::{Greatest, Larger, Least, Second, Smaller};
use crate::ops::inputs::whole_numbers;
use crate::ops::shape::sizes_of;
use crate::simd::Baseline;

/// The rows that indices pick from a table. A row is a slice without the table's first `depth` axes.
pub struct Rows<'a> {
    indices: &'a Array,
    table: Dims,
    depth: usize,
    /// The shape of the picked rows together.
    pub picked: Dims,
}

impl<'a> Rows<'a> {
    /// Each of the `indices` is along the first axis.
    pub fn listed(indices: &'a Array, table: &[usize]) -> Result<Self> {
        Self::new(indices, table, sizes_of(indices), 1)
    }

    /// The last axis of `indices` holds those along as many leading axes.
    pub fn at_coordinates(indices: &'a Array, table: &[usize]) -> Result<Self> {
        let Some((&depth, list)) = indices.shape().split_last() else {
            fail!(Shape, "the coordinates need an axis, but are {indices}");
        };
        Self::new(indices, table, list, depth)
    }

    /// There are `depth` of the `indices` for each element of the shape `list`.
    pub fn new(indices: &'a Array, table: &[usize], list: &[usize], depth: usize) -> Result<Self> {
        Layout::dense(table, Order::C)?;
        ensure!(depth <= table.len(), Shape, "shape {table:?} cannot be indexed along {depth} axes");
        let picked = list.iter().chain(&table[depth..]).copied().collect();
        Ok(Self { indices, table: table.into(), depth, picked })
    }

    /// Fails unless `values` has a row for each index. The axes of the list may be arranged in any way.
    pub fn check_values(&self, values: &Array) -> Result<()> {
        let (picked, len) = (&self.picked, Layout::dense(&self.picked, Order::C)?.len());
        let fits = values.len() == len && (len <= 1 || values.shape().ends_with(&self.table[self.depth..]));
        ensure!(fits, Shape, "the indices call for values of shape {picked:?}, not {values}");
        Ok(())
    }

    /// The row-major number of each picked row. Fails for an index out of range.
    pub fn numbers(&self) -> Result<Vec<i64>> {
        let (indices, sizes) = (whole_numbers(self.indices, "the indices")?, &self.table[..self.depth]);
        if let [size] = *sizes {
            return iter::check_indices(&indices, size).map(|()| indices);
        }
        let count = self.picked[..self.picked.len() + self.depth - self.table.len()].iter().product();
        let mut numbers = reserved(count)?;
        for place in 0..count {
            let coordinates = &indices[place * self.depth..][..self.depth];
            let inside = coordinates.iter().zip(sizes).all(|(&index, &size)| (0..size as i64).contains(&index));
            ensure!(inside, Argument, "index {coordinates:?} (at position {place}) is out of range for {sizes:?}");
            numbers.push(coordinates.iter().zip(sizes).fold(0, |number, (index, &size)| number * size as i64 + index));
        }
        Ok(numbers)
    }

    /// Sets `output` to the picked rows of `table`.
    pub fn gather(&self, table: &Array, output: &Array) -> Result<()> {
        gather_at(table, self.depth, self.numbers()?, output)
    }
}

/// The layout of a row of `table` without `depth` axes. Turns the row-major `numbers` of rows into their offsets.
pub fn locate(table: &Array, depth: usize, numbers: &mut [i64]) -> Layout {
    let between = table.layout().pick(0..depth);
    match between.step(Order::C) {
        Some(step) => numbers.iter_mut().for_each(|number| *number = number.wrapping_mul(step as i64)),
        None => numbers.iter_mut().for_each(|number| *number = between.offset_of(*number as usize) as i64),
    }
    table.layout().pick(depth..table.rank())
}

/// Sets `output`, in row-major order, to the rows of `table` without `depth` axes that have these row-major `numbers`.
pub fn gather_at(table: &Array, depth: usize, mut numbers: Vec<i64>, output: &Array) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let row = locate(table, depth, &mut numbers);
    iter::write_as(output, &[&[numbers.len()], row.shape()].concat(), |output| {
        Slices::at_offsets(table, row, &numbers)?.copy_to(&Slices::along(output, 0)?)
    })
}

/// Sets `output`, in row-major order, to these indices of the first axis of `table`.
pub fn gather(table: &Array, rows: &[i64], output: &Array) -> Result<()> {
    iter::write_as(output, &[&[rows.len()], &table.shape()[1..]].concat(), |output| {
        iter::gather(table, 0, rows, output)
    })
}

/// Up to one in this many rows of a table are cheaper to move one by one than the table is as a whole.
const FEW: usize = 4;

choices! {
    /// What becomes of a row and its update.
    Combine {
        Replace "replace",
        Add "add",
        Subtract "subtract",
        Multiply "multiply",
        Divide "divide",
        Max "max",
        Min "min",
        /// `Max` and `Min` in which NaN loses on either side.
        Greatest "fmax",
        Least "fmin",
    }
}

impl Combine {
    /// Applies row `i` of `updates` to row `rows[i]` of `table`, one after another. The rows are in range, and an
    /// integer divisor is not 0.
    pub fn apply(self, table: &Array, rows: &[i64], updates: &Array) -> Result<()> {
        let updates = &iter::cast(updates, table.dtype())?;
        if self == Self::Replace {
            let bits = bits(table.dtype());
            return self.apply_as(bits, &table.reinterpreted(bits)?, rows, &updates.reinterpreted(bits)?);
        }
        self.apply_as(table.dtype().compute(), table, rows, updates)
    }

    fn apply_as(self, dtype: DType, table: &Array, rows: &[i64], updates: &Array) -> Result<()> {
        if updates.is_empty() {
            return Ok(());
        }
        // A table that the kernel cannot work on is copied. If few of its rows change, only those are.
        let is_usable = table.dtype() == dtype && table.layout().is_dense(Order::C);
        let is_row = |&depth: &usize| table.shape()[depth..].iter().product::<usize>() == updates.len() / rows.len();
        match (0..=table.rank()).find(is_row) {
            Some(depth) if !is_usable && updates.len() <= table.len() / FEW => {
                let mut offsets = reserved(rows.len())?;
                offsets.extend_from_slice(rows);
                let row = locate(table, depth, &mut offsets);
                Slices::update(table, row, &offsets, |copy, rows| self.apply_to_all(dtype, copy, rows, updates))
            }
            _ => self.apply_to_all(dtype, table, rows, updates),
        }
    }

    fn apply_to_all(self, dtype: DType, table: &Array, rows: &[i64], updates: &Array) -> Result<()> {
        with_dtype!(numbers, dtype, T => iter::update([updates], table, |[updates]: [&[T]; 1], table: &mut [T]| {
            let kernel = match self {
                Self::Replace => with_formula::<T, Second>,
                Self::Add => with_formula::<T, Add>,
                Self::Subtract => with_formula::<T, Subtract>,
                Self::Multiply => with_formula::<T, Multiply>,
                Self::Divide => with_formula::<T, Divide>,
                Self::Max => with_formula::<T, Larger>,
                Self::Min => with_formula::<T, Smaller>,
                Self::Greatest => with_formula::<T, Greatest>,
                Self::Least => with_formula::<T, Least>,
            };
            kernel(table, rows, updates)
        }))
    }
}

fn with_formula<T: Number, F: Function<T, 2, Output = T>>(table: &mut [T], rows: &[i64], updates: &[T]) -> Result<()> {
    rows::combine(table, rows, updates, |value, update| F::at::<Baseline>([value, update]))
}

/// A new array of `shape`, each of whose rows is the sum of the `updates` that name it. Floats are summed in `f64`.
pub fn sums(shape: &[usize], rows: &[i64], updates: &Array) -> Result<Array> {
    let dtype = updates.dtype();
    let table = Array::zeros(if dtype.is_float() { DType::F64 } else { dtype }, shape, Order::C)?;
    if dtype.compute() == DType::F32 {
        iter::update([updates], &table, |[updates]: [&[f32]; 1], table: &mut [f64]| {
            rows::combine(table, rows, updates, |sum, update| sum + f64::from(update))
        })?;
    } else {
        Combine::Add.apply(&table, rows, updates)?;
    }
    Ok(table)
}

/// Positions in a list, sorted stably by the group that each belongs to.
pub struct Groups {
    /// The positions.
    pub order: Vec<i64>,
    /// Where each group starts among them, and where the last ends.
    pub starts: Vec<i64>,
}

impl Groups {
    /// `ids` gives each position's group, which is below `count`.
    pub fn new(count: usize, ids: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone) -> Result<Self> {
        // A counting sort, from the back: each group's end moves down to its start.
        let (mut starts, mut order) = (filled(0, count + 1)?, filled(0, ids.len())?);
        ids.clone().for_each(|id| starts[id] += 1);
        (1..=count).for_each(|id| starts[id] += starts[id - 1]);
        for (position, id) in ids.enumerate().rev() {
            starts[id] -= 1;
            order[starts[id] as usize] = position as i64;
        }
        Ok(Self { order, starts })
    }
}
