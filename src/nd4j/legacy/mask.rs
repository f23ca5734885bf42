//! Ops that select by a mask or a condition. A mask may have any dtype: what is not 0 is true.

use super::Op;
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{Bool, DType, Scalar, refused};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::layout::{Axes, Layout, Order, Span};
use crate::math::Condition;
use crate::nd4j::Call;
use crate::nd4j::numbered::formulas::{MatchCondition, MatchConditionBool};
use crate::ops::elementwise::selection::Select;
use crate::ops::{Outlines, outline, outline_of};

pub const OPS: &[Op] = &[
    Op::new(
        "Where",
        "With a mask: the int64 coordinates [count, rank] of its true elements. With (mask, x, y): x where it is true, \
         else y. That mask has their shape, or one element for each index of their first axis.",
        |call| match Masked::parse(call)? {
            Masked::Alone(mask) => coordinate_outlines(mask, |count| outline(DType::I64, &[count, mask.rank()], Order::C)),
            Masked::Elements(_, x, y) | Masked::Rows(_, x, y) => same_shape(x, y).and_then(|()| like(x)),
        },
        |call, outputs| match Masked::parse(call)? {
            Masked::Alone(mask) => write_coordinates(&true_positions(mask)?, mask.shape(), 0..mask.rank(), &outputs[0]),
            Masked::Elements(mask, x, y) => select(mask, x, y, &outputs[0]),
            Masked::Rows(mask, x, y) => select(&mask, x, y, &outputs[0]),
        },
    ),
    Op::new(
        "where_np",
        "With a mask: for each axis, the int64 coordinates of its true elements. With (mask, x, y): x, but with y[k] at \
         the k-th true element, or y if that is one value. A mask of the first axis alone acts as in `Where`.",
        where_np_shapes,
        where_np,
    )
    .inputs(-1),
    Op::new(
        "choose",
        "The floats of input 0 that pass condition i0 against input 1, or else t0; and their int64 count.",
        choose_shapes,
        choose,
    )
    .inputs(-1)
    .outputs(2)
    .floats(-2)
    .ints(-1),
    Op::new(
        "select",
        "x where the condition holds, else y, from the condition, x and y. The condition has their shape, is one \
         value, or has one for each index of axis 0.",
        |call| condition(call).and_then(|_| like(&call.inputs[1])),
        |call, outputs| select(&condition(call)?, &call.inputs[1], &call.inputs[2], &outputs[0]),
    )
    .inputs(3),
];

/// The condition of the op `select`, in a shape that broadcasts to x.
fn condition(call: &Call<'_>) -> Result<Array> {
    let [mask, x, y] = [0, 1, 2].map(|index| &call.inputs[index]);
    same_shape(x, y)?;
    if mask.len() == 1 || mask.layout().same_shape(x.layout()) {
        return Ok(mask.clone());
    }
    ensure!(x.shape().first() == Some(&mask.len()), Shape, "the condition {mask} does not fit {x}");
    by_rows(mask, x)
}

/// A mask with an element for each index of the first axis of `x`, in a shape that broadcasts to it.
fn by_rows(mask: &Array, x: &Array) -> Result<Array> {
    iter::reshape(mask, &Axes::one(0, x.rank())?.others().reduce(x.shape(), true))
}

/// Sets `output` to `x` where `mask` is true and to `y` elsewhere, in `x`'s dtype. All three are broadcast.
pub(super) fn select(mask: &Array, x: &Array, y: &Array, output: &Array) -> Result<()> {
    Select::FORMULA.apply(x.dtype(), &Params::NONE, &[&iter::cast(mask, DType::Bool)?, x, y], output)
}

fn count_true(mask: &Array) -> Result<usize> {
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

/// The forms that `Where` and `where_np` take.
enum Masked<'a> {
    Alone(&'a Array),
    /// A mask with the shape of x; x; y.
    Elements(&'a Array, &'a Array, &'a Array),
    /// A mask that broadcasts along the first axis of x; x; y.
    Rows(Array, &'a Array, &'a Array),
}

impl<'a> Masked<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        match call.inputs {
            [mask] => Ok(Self::Alone(mask)),
            [mask, x, y] if mask.layout().same_shape(x.layout()) => Ok(Self::Elements(mask, x, y)),
            [mask, x, y] if x.shape().first() == Some(&mask.len()) => Ok(Self::Rows(by_rows(mask, x)?, x, y)),
            [mask, x, _] => fail!(Shape, "the mask {mask} fits neither {x} nor its first axis"),
            inputs => fail!(Argument, "1 or 3 inputs are needed, not {}", inputs.len()),
        }
    }
}

fn same_shape(x: &Array, y: &Array) -> Result<()> {
    ensure!(x.layout().same_shape(y.layout()), Shape, "{x} and {y} differ in shape");
    Ok(())
}

/// One output like `x`.
fn like(x: &Array) -> Result<Outlines> {
    outline_of(x, x.layout().order())
}

/// `outlines` of the number of true elements. If there is none, ND4J expects one empty array of rank 0.
fn coordinate_outlines(mask: &Array, outlines: impl FnOnce(usize) -> Result<Outlines>) -> Result<Outlines> {
    match count_true(mask)? {
        0 => Ok([Array::outline(DType::I64, Layout::nothing())].into()),
        count => outlines(count),
    }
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

fn where_np_shapes(call: &Call<'_>) -> Result<Outlines> {
    match Masked::parse(call)? {
        Masked::Alone(mask) => coordinate_outlines(mask, |count| {
            Ok(Outlines::from_elem(Array::outline(DType::I64, Layout::dense(&[count], Order::C)?), mask.rank().max(1)))
        }),
        Masked::Elements(_, x, _) => like(x),
        Masked::Rows(_, x, y) => same_shape(x, y).and_then(|()| like(x)),
    }
}

fn where_np(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    match Masked::parse(call)? {
        Masked::Alone(mask) => {
            let (positions, shape) = (true_positions(mask)?, if mask.rank() == 0 { &[1] } else { mask.shape() });
            (0..)
                .zip(outputs)
                .try_for_each(|(axis, output)| write_coordinates(&positions, shape, axis..axis + 1, output))
        }
        Masked::Elements(mask, x, y) if y.len() == 1 => select(mask, &iter::cast(y, x.dtype())?, x, &outputs[0]),
        Masked::Elements(mask, x, y) => {
            let positions = true_positions(mask)?;
            ensure!(positions.len() <= y.len(), Shape, "{y} has too few values for {} true elements", positions.len());
            let values =
                iter::reshape(&iter::cast(y, x.dtype())?, &[y.len()])?.sliced(0, Span::run(0, positions.len()))?;
            iter::write_as(&outputs[0], &[x.len()], |flat| {
                iter::write_as(flat, x.shape(), |output| iter::copy(x, output))?;
                iter::scatter(&values, 0, &positions, flat)
            })
        }
        Masked::Rows(mask, x, y) => select(&mask, x, y, &outputs[0]),
    }
}

/// The candidates of `choose` as a vector, and the mask of those that pass.
fn chosen(call: &Call<'_>) -> Result<(Array, Array)> {
    const TOLERANCE: f64 = 1e-5;
    let (mode, dtype) = (call.ints[0], call.inputs[0].dtype());
    let condition = Condition::from_mode(mode)?;
    let (values, against) = match call.inputs {
        // As in ND4J, a single value is the comparand on whichever side it stands.
        [single, values, ..] if single.len() == 1 && values.len() != 1 => (values, single.clone()),
        [values, against, ..] => (values, against.clone()),
        _ if call.floats.is_empty() && condition.has_comparand() => {
            fail!(Argument, "condition {mode} needs a comparand: input 1, or t0")
        }
        _ => (&call.inputs[0], Array::from_slice(&[call.float_or(0, 0.0)], &[])?),
    };
    ensure!(against.len() == 1 || against.len() == values.len(), Shape, "cannot compare {values} with {against}");
    if !dtype.is_float() {
        return Err(refused(dtype));
    }
    let values = iter::reshape(&iter::cast(values, dtype)?, &[values.len()])?;
    let against = iter::reshape(&iter::cast(&against, dtype)?, &[against.len()])?;
    let passed = Array::unfilled(DType::Bool, values.shape())?;
    let params = |comparand| Params { condition, ..Params::new([comparand, TOLERANCE]) };
    match against.len() {
        1 => MatchConditionBool::FORMULA.apply(dtype, &params(iter::item(&against)?), &[&values], &passed)?,
        _ => MatchCondition::FORMULA.apply(dtype, &params(0.0), &[&values, &against], &passed)?,
    }
    Ok((values, passed))
}

fn choose_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (values, passed) = chosen(call)?;
    let mut outlines = outline(values.dtype(), &[count_true(&passed)?], Order::C)?;
    outlines.push(Array::outline(DType::I64, Layout::scalar()));
    Ok(outlines)
}

fn choose(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (values, passed) = chosen(call)?;
    let positions = true_positions(&passed)?;
    outputs[1].address()?;
    iter::gather(&values, 0, &positions, &outputs[0])?;
    iter::fill(&outputs[1], Scalar::Int(positions.len() as i64))
}
