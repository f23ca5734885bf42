//! The elementwise families. Operands pair by row-major position in their own shapes, so `[2, 3]` goes with `[6]`.
//! An empty input leaves the output as it is.

use super::tables::Entry;
use super::{Extras, FORMULAS, Family, expect, expect_float};
use crate::array::{Array, Flat};
use crate::dtype::DType;
use crate::error::{Result, Within, ensure};
use crate::iter::{self, Params};
use crate::layout::{Axes, Order, Span};
use crate::ops::elementwise::Formula;

/// Runs a small transform, pairwise or scalar op that needs no constant, conversion or check of values; the dtype
/// rules of every family allow such a call. For any other, valid or not, it does nothing and gives `None`.
#[inline(always)]
pub fn flat(family: Family, number: i32, inputs: &[Flat<'_>], z: Flat<'_>) -> Option<()> {
    let lengths_fit = match (family, inputs) {
        (Family::Scalar | Family::ScalarBool, [x, y]) => x.count() == z.count() && y.count() == 1,
        _ => inputs[0].count() == z.count() && !(family == Family::Pairwise && MISNUMBERED.contains(&number)),
    };
    let kernel = FORMULAS.get(family, number).ok()?.1.plain_kernel(inputs[0].dtype()).filter(|_| lengths_fit)?;
    iter::map_flat(kernel, &Params::NONE, inputs, z)
}

/// ND4J's three relative-error classes send these pairwise numbers, which are two too high.
const MISNUMBERED: [i32; 3] = [26, 27, 28];

/// The number that Java means. Constants give it away: of the ops that really have those numbers, only the first takes
/// any.
#[inline(always)]
pub fn meant(family: Family, number: i32, has_constants: bool) -> i32 {
    let is_misnumbered = family == Family::Pairwise && MISNUMBERED.contains(&number);
    if is_misnumbered && (number == MISNUMBERED[0]) != has_constants { number - 2 } else { number }
}

/// `z = op(x)`. A shorter `x` fills only the start of `z`, as in ND4J.
#[inline]
pub fn transform(family: Family, number: i32, x: &Array, z: &Array, extras: &Extras<'_>) -> Result<()> {
    let (name, op) = FORMULAS.get(family, number)?;
    let run = || {
        match family {
            Family::TransformSame => expect("z", z, x.dtype())?,
            Family::TransformStrict => expect_float("x", x).and_then(|()| expect("z", z, x.dtype()))?,
            Family::TransformFloat => expect_float("z", z)?,
            Family::TransformBool => expect("z", z, DType::Bool)?,
            _ => {}
        }
        let dtype = if family == Family::TransformFloat { z.dtype() } else { x.dtype() };
        extras.with(
            &op.signature,
            dtype,
            #[inline(always)]
            |params| match (family, x.layout().same_shape(z.layout())) {
                (Family::TransformAny, true) => iter::copy(x, z),
                (Family::TransformAny, false) => write_start(z, x, &|z| iter::copy(x, z)),
                (_, true) => op.apply(dtype, params, &[x], z),
                (_, false) => write_start(z, x, &|z| op.apply(dtype, params, &[x], z)),
            },
        )
    };
    run().within(name)
}

/// Lets `write` fill the first elements of `z`, as an array with the shape of `x`.
fn write_start(z: &Array, x: &Array, write: &dyn Fn(&Array) -> Result<()>) -> Result<()> {
    ensure!(x.len() <= z.len(), Shape, "x has shape {:?}, which does not fit in z's {:?}", x.shape(), z.shape());
    if x.is_empty() {
        return Ok(());
    }
    if x.len() == z.len() {
        return iter::write_as(z, x.shape(), write);
    }
    // Without a flat view this is a copy, and has to be put back.
    let flat = iter::reshape(z, &[z.len()])?;
    iter::write_as(&flat.sliced(0, Span::run(0, x.len()))?, x.shape(), write)?;
    iter::copy(&iter::reshape(&flat, z.shape())?, z)
}

/// The dtype rules of the binary families. Those with a numeric result convert `y` and `z`, since Java lets other
/// dtypes through to them.
#[inline(always)]
fn check(family: Family, x: &Array, y: &Array, z: &Array) -> Result<()> {
    if matches!(family, Family::Scalar | Family::ScalarBool | Family::PairwiseBool) {
        expect("y", y, x.dtype())?;
    }
    match family {
        Family::Scalar => expect("z", z, x.dtype()),
        Family::Pairwise | Family::Broadcast => Ok(()),
        _ => expect("z", z, DType::Bool),
    }
}

/// A formula of two inputs with its constants.
#[derive(Clone, Copy)]
struct Binary<'a> {
    op: &'a Formula,
    params: &'a Params,
}

impl Binary<'_> {
    #[inline(always)]
    fn apply(self, x: &Array, y: &Array, z: &Array) -> Result<()> {
        self.op.apply(x.dtype(), self.params, &[x, y], z)
    }
}

/// Checks a binary call and, unless an input is empty, has `arrange` line the operands up and apply the op.
#[inline(always)]
fn binary(
    family: Family,
    (name, op): Entry<Formula>,
    [x, y, z]: [&Array; 3],
    extras: &Extras<'_>,
    arrange: impl FnOnce(Binary<'_>) -> Result<()>,
) -> Result<()> {
    let run = || {
        check(family, x, y, z)?;
        let dtype = if family == Family::Pairwise { z.dtype() } else { x.dtype() };
        extras.with(
            &op.signature,
            dtype,
            #[inline(always)]
            |params| if x.is_empty() || y.is_empty() { Ok(()) } else { arrange(Binary { op, params }) },
        )
    };
    run().within(name)
}

/// `operand` in the shape of `z` if it has as many elements. Otherwise it is left to broadcast.
#[inline(never)]
fn paired(operand: &Array, z: &Array) -> Result<Array> {
    ensure!(!z.is_empty(), Shape, "z is empty, but an input has shape {:?}", operand.shape());
    if operand.len() == z.len() { iter::reshape(operand, z.shape()) } else { Ok(operand.clone()) }
}

/// `z = op(x, y)`. An operand whose length is not that of `z` is broadcast to it.
#[inline]
pub fn pairwise(family: Family, number: i32, x: &Array, y: &Array, z: &Array, extras: &Extras<'_>) -> Result<()> {
    let op = FORMULAS.get(family, meant(family, number, !matches!(extras, Extras::Absent)))?;
    binary(family, op, [x, y, z], extras, |op| {
        let alike = x.layout().same_shape(z.layout()) && y.layout().same_shape(z.layout());
        if alike { op.apply(x, y, z) } else { op.apply(&paired(x, z)?, &paired(y, z)?, z) }
    })
}

/// `z = op(x, y)` for a `y` of one element.
#[inline]
pub fn scalar(family: Family, number: i32, x: &Array, y: &Array, z: &Array, extras: &Extras<'_>) -> Result<()> {
    binary(family, FORMULAS.get(family, number)?, [x, y, z], extras, |op| {
        ensure!(y.len() == 1, Shape, "the scalar has shape {:?}", y.shape());
        ensure!(x.len() == z.len(), Shape, "x has shape {:?}, but z {:?}", x.shape(), z.shape());
        if x.layout().same_shape(z.layout()) { op.apply(x, y, z) } else { op.apply(&paired(x, z)?, y, z) }
    })
}

/// `y` laid along `axes` of `x`, with size 1 in every other axis.
fn along(y: &Array, x: &Array, axes: Axes) -> Result<Array> {
    iter::reshape(y, &axes.others().reduce(x.shape(), true))
}

/// `z = op(x, y)`, where each slice of `x` that spans `axes` has its own element of `y`, in memory order.
pub fn scalar_per_slice(
    family: Family,
    number: i32,
    [x, y, z]: [&Array; 3],
    axes: &[i64],
    extras: &Extras<'_>,
) -> Result<()> {
    binary(family, FORMULAS.get(family, number)?, [x, y, z], extras, |op| {
        let others = Axes::parse(axes, x.rank())?.others();
        let slices = others.count(x.shape());
        ensure!(
            y.len() == slices,
            Shape,
            "shape {:?} has {slices} slices along {axes:?}, but there are {} scalars",
            x.shape(),
            y.len()
        );
        let y = along(&if y.layout().is_dense(Order::F) { y.transposed() } else { y.clone() }, x, others)?;
        iter::write_as(z, x.shape(), |z| op.apply(x, &y, z))
    })
}

/// `z = op(x, y)`, where each slice of `x` that spans `axes` meets the whole of `y`. A `y` of another length but
/// of the same rank is broadcast instead.
pub fn broadcast(family: Family, number: i32, [x, y, z]: [&Array; 3], axes: &[i64], extras: &Extras<'_>) -> Result<()> {
    binary(family, FORMULAS.get(family, number)?, [x, y, z], extras, |op| {
        let spanned = Axes::parse(axes, x.rank())?;
        let fits = y.len() == spanned.count(x.shape());
        ensure!(
            fits || y.rank() == x.rank(),
            Shape,
            "y has shape {:?}, which does not span axes {axes:?} of {:?}",
            y.shape(),
            x.shape()
        );
        let y = if fits { along(y, x, spanned)? } else { y.clone() };
        iter::write_as(z, x.shape(), |z| op.apply(x, &y, z))
    })
}
