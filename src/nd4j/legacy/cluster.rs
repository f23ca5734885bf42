//! The steps of Barnes-Hut t-SNE and of nearest-neighbour trees.

use std::ops::Range;

use super::Op;
use super::index::rows::Groups;
use super::index::store;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, Within, ensure, fail};
use crate::kernels::rescaled;
use crate::layout::{Layout, Order};
use crate::math::{Float, Number};
use crate::nd4j::Call;
use crate::ops::steps::Steps;
use crate::ops::{Outlines, outline};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "barnes_edge_forces",
        "(row starts, columns, values) are a sparse matrix p of i0 rows, and input 3 holds a point y in each row. \
         Row i of the result is the sum of p[i, j]·(y[i] − y[j]) / (1 + |y[i] − y[j]|²).",
        edge_forces_shape,
        |call, outputs| with_dtype!(floats, call.inputs[3].dtype().compute(), T => edge_forces::<T>(call, &outputs[0])),
    )
    .inputs(4)
    .ints(1),
    Op::new(
        "barnes_gains",
        "(gains, gradient, last step). Adds 0.2 to a gain where the other two differ in sign, and else multiplies it \
         by 0.8, down to 0.01.",
        |call| same_lengths(call).and_then(|()| call.like_inputs(1)),
        |call, outputs| with_dtype!(floats, Steps::floating(call.inputs)?.dtype, T => gains::<T>(call, &outputs[0])),
    )
    .inputs(3)
    .in_place()
    .overlap_safe(),
    Op::new(
        "barnes_symmetrized",
        "(row starts, columns, values) are a sparse square matrix p of i0 rows, by default all. \
         Gives the same three for (p + pᵀ) / 2, as rows.",
        symmetrized_shapes,
        symmetrized,
    )
    .inputs(3)
    .outputs(3)
    .ints(-1)
    .relaxed(),
    Op::new(
        "cell_contains",
        "(centre, half widths, point). Whether the point lies in that box, along the first i0 axes.",
        |_| outline(DType::Bool, &[], Order::C),
        cell_contains,
    )
    .inputs(3)
    .ints(1),
    Op::new(
        "knn_mindistance",
        "(point, lowest corner, highest corner). The Euclidean distance from the point to that box.",
        |call| same_lengths(call).and_then(|()| outline(call.inputs[0].dtype().or_float(), &[], Order::C)),
        distance_to_box,
    )
    .inputs(3),
];

fn same_lengths(call: &Call<'_>) -> Result<()> {
    let [a, b, c] = [0, 1, 2].map(|index| &call.inputs[index]);
    ensure!(a.len() == b.len() && a.len() == c.len(), Shape, "{a}, {b} and {c} differ in length");
    Ok(())
}

fn three_vectors(call: &Call<'_>) -> Result<[Vec<f64>; 3]> {
    Ok([iter::to_vec(&call.inputs[0])?, iter::to_vec(&call.inputs[1])?, iter::to_vec(&call.inputs[2])?])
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
    fn parse(call: &Call<'_>, width: Option<usize>) -> Result<Self> {
        let (mut starts, mut columns, values) = (call.input_ints(0)?, call.input_ints(1)?, call.input(2)?);
        let rows = call.int_or(0, starts.len() as i64 - 1);
        ensure!(
            (0..starts.len() as i64).contains(&rows),
            Argument,
            "{} row starts do not bound {rows} rows",
            starts.len()
        );
        starts.truncate(rows as usize + 1);
        iter::check_indices(&starts, columns.len().min(values.len()) + 1).within("a row start")?;
        if let Some([earlier, later]) = starts.windows(2).find(|pair| pair[0] > pair[1]) {
            fail!(Argument, "the row starts must ascend, but {later} follows {earlier}");
        }
        columns.truncate(starts[rows as usize] as usize);
        iter::check_indices(&columns, width.unwrap_or(rows as usize)).within("a column")?;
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

fn edge_forces_shape(call: &Call<'_>) -> Result<Outlines> {
    let (points, rows) = (&call.inputs[3], call.ints[0]);
    let fits = matches!(*points.shape(), [count, _] if count as i64 >= rows);
    ensure!(fits, Shape, "the points need shape [{rows} or more, n], but are {points}");
    outline(points.dtype(), points.shape(), points.layout().order())
}

fn edge_forces<T: Float>(call: &Call<'_>, output: &Array) -> Result<()> {
    let (count, width) = (output.shape()[0], output.shape()[1]);
    let matrix = Sparse::parse(call, Some(count))?;
    iter::write([&call.inputs[2], &call.inputs[3]], output, |[values, points]: [&[T]; 2], forces: &mut [T]| {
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

fn gains<T: Float>(call: &Call<'_>, output: &Array) -> Result<()> {
    iter::write(
        [0, 1, 2].map(|index| &call.inputs[index]),
        output,
        |[old, gradients, steps]: [&[T]; 3], new: &mut [T]| {
            let sign = |value: T| T::flag(value > T::ZERO) - T::flag(value < T::ZERO);
            for (((new, &old), &gradient), &step) in new.iter_mut().zip(old).zip(gradients).zip(steps) {
                *new =
                    T::of(0.01).larger(if sign(gradient) == sign(step) { old * T::of(0.8) } else { old + T::of(0.2) });
            }
            Ok(())
        },
    )
}

fn symmetrized_shapes(call: &Call<'_>) -> Result<Outlines> {
    let matrix = Sparse::parse(call, None)?;
    let (entries, indices) = (matrix.with_transpose()?.len(), call.inputs[0].dtype());
    let rows = [(indices, matrix.starts.len()), (indices, entries), (call.inputs[2].dtype(), entries)];
    rows.into_iter().map(|(dtype, len)| Ok(Array::outline(dtype, Layout::dense(&[1, len], Order::C)?))).collect()
}

fn symmetrized(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let matrix = Sparse::parse(call, None)?;
    let (sums, given) = (matrix.with_transpose()?, iter::to_vec::<f64>(&call.inputs[2])?);
    let Groups { order, starts } = Groups::new(matrix.rows(), sums.iter().map(|sum| sum.row))?;
    let (mut columns, mut values) = (reserved(sums.len())?, reserved(sums.len())?);
    for sum in order.into_iter().map(|position| sums[position as usize]) {
        columns.push(sum.column as i64);
        values.push((given[sum.entry] + sum.mirror.map_or(0.0, |mirror| given[mirror])) / 2.0);
    }
    iter::copy(&Array::from_slice(&values, &[values.len()])?, &outputs[2])?;
    store(&starts, &outputs[0])?;
    store(&columns, &outputs[1])
}

fn cell_contains(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let ([centre, reach, point], axes) = (three_vectors(call)?, call.ints[0]);
    let known = centre.len().min(reach.len()).min(point.len());
    ensure!((0..=known as i64).contains(&axes), Argument, "the number of axes {axes} is not between 0 and {known}");
    let inside = (0..axes as usize).all(|k| (centre[k] - reach[k]..=centre[k] + reach[k]).contains(&point[k]));
    iter::fill(&outputs[0], Scalar::Int(inside.into()))
}

fn distance_to_box(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let [point, mut nearest, highest] = three_vectors(call)?;
    (0..point.len()).for_each(|k| nearest[k] = point[k].clipped(nearest[k], highest[k]));
    iter::fill(&outputs[0], Scalar::Float(rescaled::distance(&point, &nearest)))
}
