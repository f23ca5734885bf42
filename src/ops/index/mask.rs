//! Ops that select by a mask. A mask may have any dtype: what is not 0 is true.

use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{Bool, DType};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::layout::{Order, Span};
use crate::math::cast::converter;
use crate::ops::elementwise::selection::Select;
use crate::ops::shape::vectors;
use crate::ops::{Operation, Outlines, declare, like_broadcast, outline, outline_like, promotion};

declare! {
    /// x1 where the condition is not 0, else x2. All three broadcast.
    Where "where(condition, x1, x2)" .function(0) .promotes(1..3) {
        /// What x1 and x2 are converted to; by default, the dtype that they promote to.
        dtype: Option<DType> = None,
    }
    /// For each axis, the int64 coordinates of the elements that are not 0, in row-major order.
    Nonzero "nonzero(x) -> indices.." .function(0) {}
    /// A row of int64 coordinates for each element that is not 0, in row-major order.
    Argwhere "argwhere(x)" {}
    /// The vector of the elements of x where a mask of its shape is true.
    MaskedSelect "masked_select(x, mask)" {}
    /// x, but with the k-th of the values at the k-th element where a mask of its shape is true.
    MaskedScatter "masked_scatter(x, mask, values)" {}
}

/// Sets `output` to `x` where `mask` is true and to `y` elsewhere, in `dtype`. All three are broadcast.
pub fn select(dtype: DType, [mask, x, y]: [&Array; 3], output: &Array) -> Result<()> {
    let mask = &iter::cast(mask, DType::Bool)?;
    if !dtype.is_complex() {
        return Select::FORMULA.apply(dtype, &Params::NONE, &[mask, x, y], output);
    }
    let result = Array::unfilled(dtype, output.shape())?;
    let [x, y, parts] = [iter::cast(x, dtype)?.parts()?, iter::cast(y, dtype)?.parts()?, result.parts()?];
    (0..2).try_for_each(|k| select(dtype.component(), [mask, &x[k], &y[k]], &parts[k]))?;
    iter::copy(&result, output)
}

pub fn count_true(mask: &Array) -> Result<usize> {
    iter::read(mask, |flags: &[Bool]| Ok(flags.iter().filter(|flag| flag.get()).count()))
}

/// The row-major positions of the true elements of `mask`.
fn true_positions(mask: &Array) -> Result<Vec<i64>> {
    let mask = iter::cast(mask, DType::Bool)?;
    let (mut positions, mut count) = (filled(0, count_true(&mask)? + 1)?, 0);
    iter::read(&mask, |flags: &[Bool]| {
        // Every position is stored, and kept only if it counts: there is no branch to mispredict.
        for (position, flag) in (0..).zip(flags) {
            positions[count] = position;
            count += usize::from(flag.get());
        }
        positions.truncate(count);
        Ok(positions)
    })
}

/// Sets `output` to a row for each of the row-major `positions` in `shape`: its coordinates along `axes`.
fn write_coordinates(positions: &[i64], shape: &[usize], axes: std::ops::Range<usize>, output: &Array) -> Result<()> {
    iter::write([], output, |[]: [&[i64]; 0], rows: &mut [i64]| {
        for (column, axis) in axes.clone().enumerate() {
            let (size, step) = (shape[axis] as i64, shape[axis + 1..].iter().product::<usize>() as i64);
            // Positions ascend, so most share the run of `size * step` of the one before, and need one division.
            let mut start = 0;
            for (coordinate, &position) in rows[column..].iter_mut().step_by(axes.len()).zip(positions) {
                if position - start >= size * step {
                    start = position - position % (size * step);
                }
                *coordinate = if step == 1 { position - start } else { (position - start) / step };
            }
        }
        Ok(())
    })
}

fn check_mask(x: &Array, mask: &Array) -> Result<()> {
    ensure!(mask.layout().same_shape(x.layout()), Shape, "{x} and its mask, {mask}, differ in shape");
    Ok(())
}

impl Where {
    fn dtype(&self, inputs: &[Array]) -> Result<DType> {
        self.dtype.map_or_else(|| promotion::common(&inputs[1..]), Ok)
    }
}

impl Operation for Where {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = self.dtype(inputs)?;
        inputs[1..].iter().try_for_each(|x| converter(x.dtype(), dtype).map(drop))?;
        like_broadcast(inputs, dtype)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        select(self.dtype(inputs)?, [&inputs[0], &inputs[1], &inputs[2]], &outputs[0])
    }
}

impl Operation for Nonzero {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        ensure!(x.rank() > 0, Shape, "{x} has no axis");
        vectors(std::iter::repeat_n((DType::I64, count_true(x)?), x.rank()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (positions, shape) = (true_positions(&inputs[0])?, inputs[0].shape());
        (0..).zip(outputs).try_for_each(|(axis, output)| write_coordinates(&positions, shape, axis..axis + 1, output))
    }
}

impl Operation for Argwhere {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(DType::I64, &[count_true(&inputs[0])?, inputs[0].rank()], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        write_coordinates(&true_positions(&inputs[0])?, inputs[0].shape(), 0..inputs[0].rank(), &outputs[0])
    }
}

impl Operation for MaskedSelect {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_mask(&inputs[0], &inputs[1])?;
        vectors([(inputs[0].dtype(), count_true(&inputs[1])?)])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        iter::gather(&iter::reshape(&inputs[0], &[inputs[0].len()])?, 0, &true_positions(&inputs[1])?, &outputs[0])
    }
}

impl Operation for MaskedScatter {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_mask(&inputs[0], &inputs[1]).and_then(|()| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, values) = (&inputs[0], &inputs[2]);
        let positions = true_positions(&inputs[1])?;
        let count = positions.len();
        ensure!(count <= values.len(), Shape, "{values} has too few values for {count} true elements");
        let values = iter::reshape(&iter::cast(values, x.dtype())?, &[values.len()])?.sliced(0, Span::run(0, count))?;
        iter::write_as(&outputs[0], &[x.len()], |flat| {
            iter::write_as(flat, x.shape(), |output| iter::copy(x, output))?;
            iter::scatter(&values, 0, &positions, flat)
        })
    }
}
