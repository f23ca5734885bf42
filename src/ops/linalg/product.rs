//! The matrix product and its gradients.

use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::kernels::blas::flipped;
use crate::kernels::matmul::Product;
use crate::layout::{Dims, Order, broadcast_shapes};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::promotion::promote;
use crate::ops::{Operation, Outlines, declare, like_each, outline};

declare! {
    /// alpha·x1 x2 + beta·out. A vector is a row on the left and a column on the right, and the axes before the last
    /// two broadcast. Integers wrap.
    Matmul "matmul(x1, x2)" .function(0) .promotes(0..2) .overlap_safe() {
        /// Swaps the last two axes, unless it is a vector.
        transpose_x1: bool = false,
        transpose_x2: bool = false,
        transpose_result: bool = false,
        alpha: f64 = 1.0,
        /// An output that is not given counts as zeros.
        beta: f64 = 0.0,
    }
    /// The gradients of `matmul`.
    MatmulGradient "matmul_gradient(x1, x2, dy) -> dx1, dx2" {
        transpose_x1: bool = false,
        transpose_x2: bool = false,
        transpose_result: bool = false,
        alpha: f64 = 1.0,
    }
}

/// The dtype of the product of `x` and `y`.
pub(super) fn product_dtype(x: &Array, y: &Array) -> Result<DType> {
    ensure!(!x.layout().is_nothing() && !y.layout().is_nothing(), Shape, "cannot multiply {x} and {y}");
    promote(x.dtype(), y.dtype()).and_then(|dtype| if dtype == DType::Utf8 { Err(refused(dtype)) } else { Ok(dtype) })
}

/// [`Product::write`] for factors that promote, and may be bools.
pub(super) fn multiply(product: &Product, c: &Array) -> Result<()> {
    let cast = |dtype| Ok(Product { a: iter::cast(&product.a, dtype)?, b: iter::cast(&product.b, dtype)?, ..*product });
    match promote(product.a.dtype(), product.b.dtype())? {
        DType::Bool => cast(DType::F32).and_then(|counts| iter::write_in(c, DType::Bool, |c| counts.write(c))),
        _ if product.a.dtype() == product.b.dtype() => product.write(c),
        dtype => cast(dtype)?.write(c),
    }
}

struct Factors {
    /// Both as stacks of matrices of one rank. They are not broadcast.
    a: Array,
    b: Array,
    /// The shape of `a b`.
    stacked: Dims,
    /// The same without the axes that vectors were given.
    shape: Dims,
}

impl Matmul {
    fn factors(&self, x: &Array, y: &Array) -> Result<Factors> {
        let refusal = |cause: &str| {
            let [first, second] = [self.transpose_x1, self.transpose_x2].map(|is| if is { " transposed" } else { "" });
            error!(Shape, "cannot multiply {:?}{first} and {:?}{second}: {cause}", x.shape(), y.shape())
        };
        if x.rank() == 0 || y.rank() == 0 {
            return Err(refusal("it takes no scalars"));
        }
        // (x y)ᵀ = yᵀ xᵀ.
        let [(left, flip_left), (right, flip_right)] = match self.transpose_result {
            true => [(y, !self.transpose_x2), (x, !self.transpose_x1)],
            false => [(x, self.transpose_x1), (y, self.transpose_x2)],
        };
        let batch = x.rank().max(y.rank()).saturating_sub(2);
        let a = as_matrices(left, flip_left, [1, left.len()], batch)?;
        let b = as_matrices(right, flip_right, [right.len(), 1], batch)?;
        if a.shape()[batch + 1] != b.shape()[batch] {
            return Err(refusal("the inner sizes differ"));
        }
        let mut stacked = broadcast_shapes(&a.shape()[..batch], &b.shape()[..batch])
            .map_err(|_| refusal("the leading axes do not broadcast"))?;
        let mut shape = stacked.clone();
        for (size, factor) in [(a.shape()[batch], left), (b.shape()[batch + 1], right)] {
            stacked.push(size);
            if factor.rank() > 1 {
                shape.push(size);
            }
        }
        Ok(Factors { a, b, stacked, shape })
    }
}

/// A view of `array` with `batch` axes before its matrices. A vector becomes a matrix of shape `of_vector`.
fn as_matrices(array: &Array, transpose: bool, of_vector: [usize; 2], batch: usize) -> Result<Array> {
    let stack = match array.rank() {
        1 => iter::reshape(array, &of_vector)?,
        _ if transpose => flipped(array),
        _ => array.clone(),
    };
    match batch + 2 - stack.rank() {
        0 => Ok(stack),
        missing => stack.broadcast(&std::iter::repeat_n(1, missing).chain(stack.shape().to_vec()).collect::<Dims>()),
    }
}

impl Operation for Matmul {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, y) = (&inputs[0], &inputs[1]);
        let dtype = product_dtype(x, y)?;
        let scales = self.alpha != 1.0 || self.beta != 0.0;
        ensure!(dtype != DType::Bool || !scales, Argument, "bools take no alpha or beta");
        let Factors { a, b, shape, .. } = self.factors(x, y)?;
        let broadcasts = a.shape()[..a.rank() - 2] != b.shape()[..a.rank() - 2];
        let by_rows = broadcasts || (x.layout().order(), y.layout().order()) == (Order::C, Order::C);
        outline(dtype, &shape, if by_rows { Order::C } else { Order::F })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let Factors { a, b, stacked, shape } = self.factors(&inputs[0], &inputs[1])?;
        // Axes of size 1 can be added to any view, so this is the output itself.
        let c = if shape.len() == stacked.len() { &outputs[0] } else { &iter::reshape(&outputs[0], &stacked)? };
        multiply(&Product { alpha: self.alpha.into(), beta: self.beta.into(), ..Product::new(a, b) }, c)
    }

    fn reads_outputs(&self) -> bool {
        self.beta != 0.0
    }
}

impl MatmulGradient {
    fn factors(&self, arrays: &[Array]) -> Result<Factors> {
        let &Self { transpose_x1, transpose_x2, transpose_result, alpha } = self;
        Matmul { transpose_x1, transpose_x2, transpose_result, alpha, beta: 0.0 }.factors(&arrays[0], &arrays[1])
    }

    /// Sets `target` to `alpha a b`, summed over the axes along which it was broadcast. Those join the inner axis.
    fn write_summed(&self, mut a: Array, mut b: Array, stacked: &[usize], target: &Array) -> Result<()> {
        let batch = target.rank() - 2;
        let summed: Dims = (0..batch).filter(|&axis| target.shape()[axis] != stacked[axis]).collect();
        let joined = |stack: &Array| {
            let kept = (0..=batch).filter(|axis| !summed.contains(axis));
            let order: Dims<i64> = kept.chain(summed.clone()).chain([batch + 1]).map(|axis| axis as i64).collect();
            let mut shape = Dims::from_slice(stack.shape());
            summed.iter().for_each(|&axis| shape[batch + 1] *= std::mem::replace(&mut shape[axis], 1));
            iter::reshape(&stack.permuted(&order)?, &shape)
        };
        if !summed.is_empty() {
            (a, b) = (joined(&a)?, flipped(&joined(&flipped(&b))?));
        }
        Product { alpha: self.alpha.into(), ..Product::new(a, b) }.write(target)
    }
}

/// The outlines of the gradients for two factors whose product has `shape`.
pub(super) fn gradient_shapes(inputs: &[Array], shape: &[usize]) -> Result<Outlines> {
    Product::check_dtypes(&inputs[0], &inputs[1])?;
    product_dtype(&inputs[0], &inputs[1])?;
    check_incoming(&inputs[2], shape)?;
    like_each(&inputs[..2])
}

/// The incoming gradient of a product of `shape`, in the factors' dtype and with shape `stacked`.
pub(super) fn incoming_factor(inputs: &[Array], shape: &[usize], stacked: &[usize]) -> Result<Array> {
    iter::reshape(&iter::cast(&incoming(&inputs[2], shape)?, inputs[0].dtype())?, stacked)
}

impl Operation for MatmulGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        gradient_shapes(inputs, &self.factors(inputs)?.shape)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (Factors { a, b, stacked, shape }, targets) = (self.factors(inputs)?, self.factors(outputs)?);
        let dc = incoming_factor(inputs, &shape, &stacked)?;
        self.write_summed(dc.clone(), flipped(&b), &stacked, &targets.a)?;
        self.write_summed(flipped(&a), dc, &stacked, &targets.b)
    }
}
