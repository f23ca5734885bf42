//! Products of vectors, matrices and tensors.

use super::in_first_dtype;
use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::kernels::matmul::Product;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::elementwise::arithmetic::Axpy;
use crate::ops::linalg::batched::MatmulEach;
use crate::ops::linalg::contraction::{Tensordot, TensordotGradient};
use crate::ops::linalg::cross::Cross;
use crate::ops::linalg::product::{Matmul, MatmulGradient};
use crate::ops::pointwise::map::Map;
use crate::ops::{Ints, Outlines, execute_outlined, floating};

named! {
    /// i0, i1 and i2 transpose x1, x2 and the result. t0: alpha. t1: beta. The inputs are numbers of one dtype.
    "matmul": Matmul .synonyms(&["dot", "gemm", "gemv", "mMul", "mmul"]) .inputs(2) .ints(-2)
        => |call| call.run(matmul(call)?);
    "matmul_bp": MatmulGradient .inputs(3) .outputs(2) .ints(-2) => |call| {
        let Matmul { transpose_x1, transpose_x2, transpose_result, alpha, .. } = matmul(call)?;
        call.run(MatmulGradient { transpose_x1, transpose_x2, transpose_result, alpha })
    };
    /// The integers: the length of axes1, axes1, the length of axes2, and axes2. The inputs are numbers of one dtype.
    "tensormmul": Tensordot .synonyms(&["tensordot"]) .inputs(2) .ints(-1) => |call| call.run(tensordot(call)?);
    "tensormmul_bp": TensordotGradient .inputs(3) .outputs(2) .ints(-1)
        => |call| tensordot(call).and_then(|Tensordot { axes1, axes2 }| call.run(TensordotGradient { axes1, axes2 }));
    /// The inputs are alpha and beta (or neither), and then the factors of i8 products. i0 and i1 transpose a and b,
    /// and i2 to i4 are the sizes m, n and k.
    "batched_gemm": MatmulEach .inputs(-1) .outputs(-1) .ints(9) => batched_gemm;
    /// Along the last axis of two inputs of one shape, in the dtype of the first.
    "cross": Cross .inputs(2) => cross;
    /// a·x + y for floating arrays of one shape. a is the scalar input 2, or else t0 (1).
    "axpy" .inputs(2) .floats(-2) => axpy;
}

fn matmul(call: &Call<'_>) -> Result<Matmul> {
    Product::check_dtypes(&call.inputs[0], &call.inputs[1])?;
    let [transpose_x1, transpose_x2, transpose_result] = [0, 1, 2].map(|index| call.int_or(index, 0) != 0);
    let (alpha, beta) = (call.float_or(0, 1.0), call.float_or(1, 0.0));
    Ok(Matmul { transpose_x1, transpose_x2, transpose_result, alpha, beta })
}

fn tensordot(call: &Call<'_>) -> Result<Tensordot> {
    Product::check_dtypes(&call.inputs[0], &call.inputs[1])?;
    let (axes1, rest) = counted(call.ints)?;
    Ok(Tensordot { axes1, axes2: counted(rest)?.0 })
}

/// Reads a count and that many axes from the start of `ints`. Also gives what follows.
fn counted(ints: &[i64]) -> Result<(Ints, &[i64])> {
    let Some((&count, rest)) = ints.split_first() else { fail!(Argument, "the number of axes of y is missing") };
    let Some((listed, rest)) = usize::try_from(count).ok().and_then(|count| rest.split_at_checked(count)) else {
        fail!(Argument, "{count} axes are announced, but {} integers follow", rest.len())
    };
    Ok((Ints::copied(listed, |axis| axis)?, rest))
}

/// The leading dimensions i5 to i7 are not read: arrays know their strides.
fn batched_gemm(call: &Call<'_>) -> Result<Outlines> {
    let (count, given) = (usize::try_from(call.ints[8]).unwrap_or(0), call.inputs.len());
    let surplus = given.checked_sub(count.saturating_mul(2)).filter(|surplus| count > 0 && matches!(surplus, 0 | 2));
    let Some(surplus) = surplus else { fail!(Argument, "{given} inputs do not make {} products", call.ints[8]) };
    let (scales, factors) = call.inputs.split_at(surplus);
    let transposes = |flag: i64| match flag {
        0 | 111 => Ok(false),
        1 | 112 => Ok(true),
        _ => fail!(Argument, "a transposition must be 0, 1, 111 or 112, not {flag}"),
    };
    let (transpose_a, transpose_b) = (transposes(call.ints[0])?, transposes(call.ints[1])?);
    let [m, n, k] = [2, 3, 4].map(|index| call.ints[index] as usize);
    let has = |matrix: &Array, transpose, [m, n]: [usize; 2]| matrix.shape() == if transpose { [n, m] } else { [m, n] };
    for (a, b) in factors.iter().zip(&factors[count..]) {
        let fits = has(a, transpose_a, [m, k]) && has(b, transpose_b, [k, n]);
        ensure!(fits, Shape, "{a} and {b} do not have sizes m, n, k = {:?}", &call.ints[2..5]);
    }
    let mut op = MatmulEach { transpose_a, transpose_b, ..MatmulEach::default() };
    if let [alpha, beta] = scales {
        (op.alpha, op.beta) = (iter::to_vec(alpha)?.into(), iter::to_vec(beta)?.into());
    }
    call.run_on(op, factors)
}

fn cross(call: &Call<'_>) -> Result<Outlines> {
    let (a, b) = (&call.inputs[0], &call.inputs[1]);
    let fits = a.layout().same_shape(b.layout()) && a.shape().last() == Some(&3);
    ensure!(fits, Shape, "the inputs need one shape that ends in 3, but are {a} and {b}");
    let converts = a.dtype() == b.dtype() || a.dtype().is_float() || a.is_empty();
    ensure!(converts, DType, "{b} would lose values in the dtype of {a}");
    if a.dtype() == DType::Bool || !a.dtype().is_real() {
        return Err(refused(a.dtype()));
    }
    in_first_dtype(call, Cross { axis: -1 })
}

fn axpy(call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.layout().same_shape(y.layout()), Shape, "{x} and {y} differ in shape");
    let factor = call.inputs.get(2).filter(|_| call.runs()).map_or(Ok(call.float_or(0, 1.0)), iter::item)?;
    let op = Map { formula: &Axpy::FORMULA, dtype: x.dtype().compute(), params: Params::new([factor]) };
    execute_outlined(&op, &call.inputs[..2], floating(x)?, call.goal)
}
