//! The scaled sum of two arrays.

use crate::error::ensure;
use crate::iter;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::floating;
use crate::ops::elementwise::arithmetic::Axpy;
use crate::ops::steps::Steps;

pub const OPS: &[Op] = &[Op::new(
    "axpy",
    "a·x + y for floating arrays of one shape. a is the scalar input 2, or else t0 (1).",
    |call| {
        let (x, y) = (&call.inputs[0], &call.inputs[1]);
        ensure!(x.layout().same_shape(y.layout()), Shape, "{x} and {y} differ in shape");
        floating(call)
    },
    |call, outputs| {
        let factor = call.inputs.get(2).map_or(Ok(call.float_or(0, 1.0)), iter::item)?;
        let (x, y) = (&call.inputs[0], &call.inputs[1]);
        Steps::of(x.dtype()).with([factor]).write(&Axpy::FORMULA, &[x, y], &outputs[0])
    },
)
.inputs(2)
.floats(-2)
.overlap_safe()];
