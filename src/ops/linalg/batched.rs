//! Products of matrices that come as separate arrays.

use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::matmul::Product;
use crate::layout::{Layout, Order};
use crate::ops::{Floats, Operation, Outlines, declare, outlines};

declare! {
    /// alpha·a b + beta·out for pairs of floating matrices, from every a and then every b. The results are
    /// column-major.
    MatmulEach "matmul_each(factors..) -> products.." {
        transpose_a: bool = false,
        transpose_b: bool = false,
        /// One value, or one for each pair.
        alpha: Floats = [1.0].into(),
        beta: Floats = [0.0].into(),
    }
}

impl MatmulEach {
    fn product(&self, factors: &[Array], index: usize) -> Product {
        let oriented = |matrix: &Array, transpose| if transpose { matrix.transposed() } else { matrix.clone() };
        let a = oriented(&factors[index], self.transpose_a);
        let b = oriented(&factors[factors.len() / 2 + index], self.transpose_b);
        let [alpha, beta] = [&self.alpha, &self.beta].map(|values| values[index % values.len()].into());
        Product { alpha, beta, ..Product::new(a, b) }
    }
}

impl Operation for MatmulEach {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let count = inputs.len() / 2;
        ensure!(2 * count == inputs.len(), Argument, "{} inputs do not make pairs", inputs.len());
        for given in [self.alpha.len(), self.beta.len()] {
            ensure!(given == 1 || given == count, Shape, "{count} products cannot have {given} factors");
        }
        outlines(count, |index| {
            let Product { a, b, .. } = self.product(inputs, index);
            Product::check_dtypes(&a, &b)?;
            ensure!(a.dtype().is_float(), DType, "the matrices must be floating, but one is {a}");
            let fits = matches!((a.shape(), b.shape()), ([_, k], [depth, _]) if k == depth);
            ensure!(fits, Shape, "cannot multiply {a} and {b} as matrices");
            Ok(Array::outline(a.dtype(), Layout::dense(&[a.shape()[0], b.shape()[1]], Order::F)?))
        })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        for output in outputs {
            ensure!(output.dtype().is_real(), DType, "an output must be real, but is {output}");
        }
        outputs.iter().enumerate().try_for_each(|(index, output)| self.product(inputs, index).write(output))
    }

    fn reads_outputs(&self) -> bool {
        true
    }
}
