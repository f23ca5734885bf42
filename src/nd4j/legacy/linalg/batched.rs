//! Products of matrices that come as separate arrays.

use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::matmul::Product;
use crate::layout::{Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::outlines;

pub const OPS: &[Op] = &[Op::new(
    "batched_gemm",
    "c = alpha a b + beta c for i8 pairs of matrices, from alpha and beta (one value, or one for each pair; or \
         neither), every a, and every b. i0 and i1 transpose a and b, and i2 to i4 are the sizes m, n and k.",
    |call| {
        let (products, shape) = parse(call)?;
        outlines(products.len(), |k| Ok(Array::outline(products[k].a.dtype(), Layout::dense(&shape, Order::F)?)))
    },
    multiply,
)
.inputs(-1)
.outputs(-1)
.ints(9)
.reads_outputs_if(|_| true)];

fn multiply(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    for output in outputs {
        ensure!(output.dtype().is_real(), DType, "an output must be real, but is {output}");
    }
    parse(call)?.0.iter().zip(outputs).try_for_each(|(product, output)| product.write(output))
}

/// The products, and the shape of each. The leading dimensions i5 to i7 are not read: arrays know their strides.
fn parse(call: &Call<'_>) -> Result<(Vec<Product>, [usize; 2])> {
    let (count, given) = (usize::try_from(call.ints[8]).unwrap_or(0), call.inputs.len());
    let surplus = given.checked_sub(count.saturating_mul(2)).filter(|surplus| count > 0 && matches!(surplus, 0 | 2));
    let Some(surplus) = surplus else { fail!(Argument, "{given} inputs do not make {} products", call.ints[8]) };
    let (scales, factors) = call.inputs.split_at(surplus);
    let scale = |index: usize, default: f64| {
        let values = scales.get(index).map_or(Ok(vec![default]), iter::to_vec)?;
        ensure!(
            values.len() == 1 || values.len() == count,
            Shape,
            "{count} products cannot have {} factors",
            values.len()
        );
        Ok(values)
    };
    let oriented = |matrix: &Array, flag: i64| match flag {
        0 | 111 => Ok(matrix.clone()),
        1 | 112 => Ok(matrix.transposed()),
        _ => fail!(Argument, "a transposition must be 0, 1, 111 or 112, not {flag}"),
    };
    let (alphas, betas, mut products) = (scale(0, 1.0)?, scale(1, 0.0)?, reserved(count)?);
    let [m, n, k] = [2, 3, 4].map(|index| call.ints[index] as usize);
    for index in 0..count {
        let (a, b) = (oriented(&factors[index], call.ints[0])?, oriented(&factors[count + index], call.ints[1])?);
        Product::check_dtypes(&a, &b)?;
        ensure!(a.dtype().is_float(), DType, "the matrices must be floating, but one is {a}");
        let sizes = &call.ints[2..5];
        ensure!(a.shape() == [m, k] && b.shape() == [k, n], Shape, "{a} and {b} do not have sizes m, n, k = {sizes:?}");
        let (alpha, beta) = (alphas[index % alphas.len()].into(), betas[index % betas.len()].into());
        products.push(Product { alpha, beta, ..Product::new(a, b) });
    }
    Ok((products, [m, n]))
}
