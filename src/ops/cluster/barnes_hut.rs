//! The steps of Barnes-Hut t-SNE.

use std::ops::Range;

use super::same_lengths;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::with_dtype;
use crate::error::{Result, Within, ensure, fail};
use crate::layout::{Layout, Order};
use crate::math::Float;
use crate::ops::index::rows::Groups;
use crate::ops::inputs::whole_numbers;
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline, outline_like};
use crate::{iter, runtime};

declare! {
    /// The first three inputs are a matrix p in compressed sparse rows, and y holds a point in each row. Row i of the
    /// result is the sum of p[i, j] (y[i] − y[j]) / (1 + |y[i] − y[j]|²).
    EdgeForces "tsne_edge_forces(starts, columns, values, y)" {
        /// Those of p, if not as many as the starts bound.
        rows: Option<usize> = None,
    }
    /// Adds 0.2 to a gain where the gradient and the last step differ in sign, and else multiplies it by 0.8, down to
    /// 0.01.
    Gains "tsne_gains(gains, gradient, step)" .overlap_safe() {}
    /// (p + pᵀ) / 2 for a square matrix p in compressed sparse rows. Each result is a matrix of one row.
    SymmetriseSparse "symmetrise_sparse(starts, columns, values) -> starts, columns, values" {
        rows: Option<usize> = None,
    }
}

impl Operation for EdgeForces {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (points, rows) = (&inputs[3], self.rows.unwrap_or(inputs[0].len().saturating_sub(1)));
        let fits = matches!(*points.shape(), [count, _] if count >= rows);
        ensure!(fits, Shape, "the points need shape [{rows} or more, n], but are {points}");
        outline(points.dtype(), points.shape(), points.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let matrix = Sparse::new(inputs, self.rows, Some(inputs[3].shape()[0]))?;
        with_dtype!(floats, inputs[3].dtype().compute(), T => edge_forces::<T>(&matrix, inputs, &outputs[0]))
    }
}

impl Operation for Gains {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        same_lengths(inputs).and_then(|()| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, Steps::floating(inputs)?.dtype, T => gains::<T>(inputs, &outputs[0]))
    }
}

/// An entry of the sum of a sparse matrix and its transpose, and the one or two entries that make it up.
#[derive(Clone, Copy)]
struct Summed {
    row: usize,
    column: usize,
    entry: usize,
    mirror: Option<usize>,
}

/// Where the entries of a matrix in compressed sparse rows lie.
struct Sparse {
    /// Where each row starts among the entries, and where the last ends.
    starts: Vec<i64>,
    columns: Vec<i64>,
}

impl Sparse {
    /// `width` is the number of columns, if not that of the rows.
    fn new(inputs: &[Array], rows: Option<usize>, width: Option<usize>) -> Result<Self> {
        let mut starts = whole_numbers(&inputs[0], "the row starts")?;
        let (mut columns, values) = (whole_numbers(&inputs[1], "the columns")?, &inputs[2]);
        let rows = rows.unwrap_or(starts.len().saturating_sub(1));
        ensure!(rows < starts.len(), Argument, "{} row starts do not bound {rows} rows", starts.len());
        starts.truncate(rows + 1);
        iter::check_indices(&starts, columns.len().min(values.len()) + 1).within("a row start")?;
        if let Some([earlier, later]) = starts.windows(2).find(|pair| pair[0] > pair[1]) {
            fail!(Argument, "the row starts must ascend, but {later} follows {earlier}");
        }
        columns.truncate(starts[rows] as usize);
        iter::check_indices(&columns, width.unwrap_or(rows)).within("a column")?;
        Ok(Self { starts, columns })
    }

    fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    fn entries(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// The entries of the sum with the transpose, in the order that they arise.
    fn with_transpose(&self) -> Result<Vec<Summed>> {
        let mut sums = reserved(2 * self.columns.len())?;
        for row in 0..self.rows() {
            for entry in self.entries(row) {
                let column = self.columns[entry] as usize;
                let mirror = self.entries(column).find(|&other| self.columns[other] as usize == row);
                if mirror.is_none() || row <= column {
                    sums.push(Summed { row, column, entry, mirror });
                    sums.extend((row != column).then_some(Summed { row: column, column: row, entry, mirror }));
                }
            }
        }
        Ok(sums)
    }
}

fn edge_forces<T: Float>(matrix: &Sparse, inputs: &[Array], output: &Array) -> Result<()> {
    let (count, width) = (output.shape()[0], output.shape()[1]);
    iter::write([&inputs[2], &inputs[3]], output, |[values, points]: [&[T]; 2], forces: &mut [T]| {
        let point = |index: usize| &points[index * width..][..width];
        runtime::split_mut(forces, width, 16 * width * (matrix.columns.len() / count + 1), |first, forces| {
            forces.fill(T::ZERO);
            for (force, row) in forces.chunks_mut(width).zip(first..matrix.rows()) {
                for entry in matrix.entries(row) {
                    let offsets = || point(row).iter().zip(point(matrix.columns[entry] as usize)).map(|(&a, &b)| a - b);
                    let pull = values[entry] / offsets().fold(T::ONE, |sum, offset| sum + offset * offset);
                    force.iter_mut().zip(offsets()).for_each(|(force, offset)| *force = *force + pull * offset);
                }
            }
            Ok(())
        })
    })
}

fn gains<T: Float>(inputs: &[Array], output: &Array) -> Result<()> {
    iter::write([0, 1, 2].map(|index| &inputs[index]), output, |[old, gradients, steps]: [&[T]; 3], new: &mut [T]| {
        let sign = |value: T| T::flag(value > T::ZERO) - T::flag(value < T::ZERO);
        for (((new, &old), &gradient), &step) in new.iter_mut().zip(old).zip(gradients).zip(steps) {
            *new = T::of(0.01).larger(if sign(gradient) == sign(step) { old * T::of(0.8) } else { old + T::of(0.2) });
        }
        Ok(())
    })
}

impl Operation for SymmetriseSparse {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let matrix = Sparse::new(inputs, self.rows, None)?;
        let (entries, indices) = (matrix.with_transpose()?.len(), inputs[0].dtype());
        let rows = [(indices, matrix.starts.len()), (indices, entries), (inputs[2].dtype(), entries)];
        rows.into_iter().map(|(dtype, len)| Ok(Array::outline(dtype, Layout::dense(&[1, len], Order::C)?))).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let matrix = Sparse::new(inputs, self.rows, None)?;
        let (sums, given) = (matrix.with_transpose()?, iter::to_vec::<f64>(&inputs[2])?);
        let Groups { order, starts } = Groups::new(matrix.rows(), sums.iter().map(|sum| sum.row))?;
        let (mut columns, mut values) = (reserved(sums.len())?, reserved(sums.len())?);
        for sum in order.into_iter().map(|position| sums[position as usize]) {
            columns.push(sum.column as i64);
            values.push((given[sum.entry] + sum.mirror.map_or(0.0, |mirror| given[mirror])) / 2.0);
        }
        iter::copy(&Array::from_slice(&values, &[values.len()])?, &outputs[2])?;
        iter::store(&starts, &outputs[0])?;
        iter::store(&columns, &outputs[1])
    }
}
