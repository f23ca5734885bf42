//! The positions of extremes.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::layout::{ALL_AXES, Order};
use crate::ops::named::Op;
use crate::ops::reduction::{Job, extreme_position};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "argmax",
        "The position of the first greatest element along the axes in the integer arguments or input 1; none means all. \
         b0 keeps the axes that are listed, and d0 is the dtype (int64). A NaN wins only as the first element.",
        shapes,
        run::<true, false>,
    )
    .ints(-2)
    .overlap_safe(),
    Op::new("argmin", "As `argmax`, for the least element.", shapes, run::<false, false>).ints(-2).overlap_safe(),
    Op::new("argamax", "As `argmax`, for the greatest magnitude.", shapes, run::<true, true>).ints(-2).overlap_safe(),
    Op::new("argamin", "As `argmax`, for the least magnitude.", shapes, run::<false, true>).ints(-2).overlap_safe(),
];

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    let (x, axes, dtype) = (&call.inputs[0], call.axes(1)?, call.dtype_or(DType::I64));
    ensure!(dtype.is_integer(), DType, "a position cannot be {dtype}");
    ensure!(axes.count(x.shape()) > 0 && !x.layout().is_nothing(), Shape, "{x} has no element along those axes");
    let keeps = call.bool_or(0, false) && !matches!(call.input_or_ints(1)?[..], [] | [ALL_AXES]);
    outline(dtype, &axes.reduce(x.shape(), keeps), Order::C)
}

fn run<const MAX: bool, const MAGNITUDE: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, axes) = (&call.inputs[0], call.axes(1)?);
    iter::write_as(&outputs[0], &axes.others().select(x.shape()), |output| {
        extreme_position::<MAX, MAGNITUDE>(
            &Job { inputs: &[x], axes, output, params: &Params::NONE, bias_corrected: false },
            true,
        )
    })
}
