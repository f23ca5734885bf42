//! Products of tensors that are summed over pairs of axes.

use super::product::{gradient_shapes, incoming_factor, multiply, product_dtype};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::matmul::Product;
use crate::layout::{Dims, Order, resolve_axis};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// Sums the products of x1 and x2 over pairs of axes. The other axes of x1 come first, then those of x2.
    Tensordot "tensordot(x1, x2)" .function(2) .promotes(0..2) .overlap_safe() { axes1: Ints, axes2: Ints }
    /// The gradients of `tensordot`.
    TensordotGradient "tensordot_gradient(x1, x2, dy) -> dx1, dx2" { axes1: Ints, axes2: Ints }
}

struct Contraction {
    /// The first array with its summed axes last, and the second with its summed axes first.
    a: Array,
    b: Array,
    summed: usize,
}

impl Contraction {
    fn of(arrays: &[Array], axes1: &[i64], axes2: &[i64]) -> Result<Self> {
        let (x, y) = (&arrays[0], &arrays[1]);
        let (of_x, of_y) = (distinct(axes1, x.rank())?, distinct(axes2, y.rank())?);
        let sizes = |array: &Array, axes: &[usize]| axes.iter().map(|&axis| array.shape()[axis]).collect::<Dims>();
        ensure!(
            sizes(x, &of_x) == sizes(y, &of_y),
            Shape,
            "axes {of_x:?} of {:?} do not match axes {of_y:?} of {:?}",
            x.shape(),
            y.shape()
        );
        let free = |array: &Array, summed: &[usize]| (0..array.rank()).filter(|axis| !summed.contains(axis)).collect();
        let arranged = |array: &Array, parts: [&Dims; 2]| {
            array.permuted(&parts.into_iter().flatten().map(|&axis| axis as i64).collect::<Dims<i64>>())
        };
        let (a, b) = (arranged(x, [&free(x, &of_x), &of_x])?, arranged(y, [&of_y, &free(y, &of_y)])?);
        Ok(Self { a, b, summed: of_x.len() })
    }

    /// The sizes that make up the rows, the inner axis and the columns of the equivalent matrix product.
    fn groups(&self) -> [&[usize]; 3] {
        let (inner, columns) = self.b.shape().split_at(self.summed);
        [&self.a.shape()[..self.a.rank() - self.summed], inner, columns]
    }

    /// `[m, k, n]`.
    fn sizes(&self) -> [usize; 3] {
        self.groups().map(|sizes| sizes.iter().product())
    }

    fn shape(&self) -> Vec<usize> {
        let [rows, _, columns] = self.groups();
        [rows, columns].concat()
    }

    fn matrices(&self) -> Result<Product> {
        let [m, k, n] = self.sizes();
        Ok(Product::new(iter::reshape(&self.a, &[m, k])?, iter::reshape(&self.b, &[k, n])?))
    }
}

/// The axes that are `listed`, in their order.
fn distinct(listed: &[i64], rank: usize) -> Result<Dims> {
    let mut axes = Dims::new();
    for &axis in listed {
        let axis = resolve_axis(axis, rank)?;
        ensure!(!axes.contains(&axis), Argument, "axis {axis} is repeated");
        axes.push(axis);
    }
    Ok(axes)
}

impl Operation for Tensordot {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = product_dtype(&inputs[0], &inputs[1])?;
        outline(dtype, &Contraction::of(inputs, &self.axes1, &self.axes2)?.shape(), Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let contraction = Contraction::of(inputs, &self.axes1, &self.axes2)?;
        let [m, _, n] = contraction.sizes();
        iter::write_as(&outputs[0], &[m, n], |c| multiply(&contraction.matrices()?, c))
    }
}

impl Operation for TensordotGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        gradient_shapes(inputs, &Contraction::of(inputs, &self.axes1, &self.axes2)?.shape())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let forward = Contraction::of(inputs, &self.axes1, &self.axes2)?;
        let targets = Contraction::of(outputs, &self.axes1, &self.axes2)?;
        let [m, k, n] = forward.sizes();
        let Product { a, b, .. } = forward.matrices()?;
        let dc = incoming_factor(inputs, &forward.shape(), &[m, n])?;
        iter::write_as(&targets.a, &[m, k], |da| Product::new(dc.clone(), b.transposed()).write(da))?;
        iter::write_as(&targets.b, &[k, n], |db| Product::new(a.transposed(), dc).write(db))
    }
}
