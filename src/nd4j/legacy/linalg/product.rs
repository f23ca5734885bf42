//! Matrix and tensor products.

use crate::array::Array;
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::kernels::blas::flipped;
use crate::kernels::matmul::Product;
use crate::layout::{Dims, Order, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::like_each;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "matmul",
        "z = t0 x y + t1 z, by default x y, for vectors, matrices, or stacks of matrices with equal leading axes. \
         i0, i1 and i2 transpose x, y and the result.",
        |call| Matmul::parse(call)?.outline(),
        |call, outputs| Matmul::parse(call)?.run(call, &outputs[0]),
    )
    .synonyms(&["dot", "gemm", "gemv", "mMul", "mmul"])
    .inputs(2)
    .ints(-2)
    .reads_outputs_if(|call| call.float_or(1, 0.0) != 0.0)
    .overlap_safe(),
    Op::new(
        "tensormmul",
        "Sums the products of x and y over pairs of axes. The integer arguments are the number of axes of x, \
         those axes, the number of axes of y, and those axes.",
        |call| Contraction::parse(call)?.outline(),
        |call, outputs| Contraction::parse(call)?.run(&outputs[0]),
    )
    .synonyms(&["tensordot"])
    .inputs(2)
    .ints(-1)
    .overlap_safe(),
    Op::new(
        "matmul_bp",
        "The gradients of `matmul` for x and y, from x, y and dz.",
        |call| gradient_shapes(call, &Matmul::parse(call)?.shape),
        matmul_gradients,
    )
    .inputs(3)
    .outputs(2)
    .ints(-2),
    Op::new(
        "tensormmul_bp",
        "The gradients of `tensormmul` for x and y, from x, y and dz.",
        |call| gradient_shapes(call, &Contraction::parse(call)?.shape()),
        contraction_gradients,
    )
    .inputs(3)
    .outputs(2)
    .ints(-1),
];

/// The two inputs, which must be numbers of one dtype.
fn factors<'a>(call: &Call<'a>) -> Result<(&'a Array, &'a Array)> {
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    Product::check_dtypes(x, y)?;
    ensure!(!x.layout().is_nothing() && !y.layout().is_nothing(), Shape, "cannot multiply {x} and {y}");
    Ok((x, y))
}

struct Matmul {
    /// Both factors as stacks of matrices: a vector is a row on the left and a column on the right.
    a: Array,
    b: Array,
    /// The shape of `a b`.
    stacked: Dims,
    /// The same without the axes that vectors were given.
    shape: Dims,
    order: Order,
}

impl Matmul {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (x, y) = factors(call)?;
        Self::of(call, x, y)
    }

    fn of(call: &Call<'_>, x: &Array, y: &Array) -> Result<Self> {
        let [flip_x, flip_y, flip_z] = [0, 1, 2].map(|index| call.int_or(index, 0) != 0);
        let refusal = |cause: &str| {
            let note = |flipped| if flipped { " transposed" } else { "" };
            error!(
                Shape,
                "cannot multiply {:?}{} and {:?}{}: {cause}",
                x.shape(),
                note(flip_x),
                y.shape(),
                note(flip_y)
            )
        };
        match (x.rank(), y.rank()) {
            (0, _) | (_, 0) => return Err(refusal("a scalar is not a matrix")),
            (1, 2) | (2, 1) => {}
            (left, right) if left != right => return Err(refusal("the ranks differ")),
            _ => {}
        }
        // (x y)ᵀ = yᵀ xᵀ.
        let [(left, flip_left), (right, flip_right)] =
            if flip_z { [(y, !flip_y), (x, !flip_x)] } else { [(x, flip_x), (y, flip_y)] };
        let a = as_matrices(left, flip_left, [1, left.len()])?;
        let b = as_matrices(right, flip_right, [right.len(), 1])?;
        let batch = a.rank() - 2;
        if a.shape()[..batch] != b.shape()[..batch] {
            return Err(refusal("the leading axes differ"));
        }
        if a.shape()[batch + 1] != b.shape()[batch] {
            return Err(refusal("the inner sizes differ"));
        }
        let mut stacked = Dims::from_slice(a.shape());
        stacked[batch + 1] = b.shape()[batch + 1];
        let kept = usize::from(left.rank() == 1)..stacked.len() - usize::from(right.rank() == 1);
        let order = if x.layout().order() == Order::C { y.layout().order() } else { Order::F };
        Ok(Self { a, b, shape: Dims::from_slice(&stacked[kept]), stacked, order })
    }

    fn outline(&self) -> Result<Outlines> {
        outline(self.a.dtype(), &self.shape, self.order)
    }

    fn run(self, call: &Call<'_>, output: &Array) -> Result<()> {
        let (alpha, beta) = (call.float_or(0, 1.0).into(), call.float_or(1, 0.0).into());
        // Axes of size 1 can be added to any view, so this is the output itself.
        let c = if self.shape.len() == self.stacked.len() { output } else { &iter::reshape(output, &self.stacked)? };
        Product { alpha, beta, ..Product::new(self.a, self.b) }.write(c)
    }
}

/// `array` with its last two axes swapped if `transpose` holds; or, if it is a vector, with shape `of_vector`.
fn as_matrices(array: &Array, transpose: bool, of_vector: [usize; 2]) -> Result<Array> {
    match array.rank() {
        1 => iter::reshape(array, &of_vector),
        _ if transpose => Ok(flipped(array)),
        _ => Ok(array.clone()),
    }
}

struct Contraction {
    /// `x` with its summed axes last, and `y` with its summed axes first.
    a: Array,
    b: Array,
    summed: usize,
}

impl Contraction {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (x, y) = factors(call)?;
        Self::of(call, x, y)
    }

    fn of(call: &Call<'_>, x: &Array, y: &Array) -> Result<Self> {
        let (of_x, rest) = axis_list(call.ints, x.rank())?;
        let (of_y, _) = axis_list(rest, y.rank())?;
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

    fn outline(&self) -> Result<Outlines> {
        outline(self.a.dtype(), &self.shape(), Order::C)
    }

    fn run(&self, output: &Array) -> Result<()> {
        let [m, k, n] = self.sizes();
        let product = Product::new(iter::reshape(&self.a, &[m, k])?, iter::reshape(&self.b, &[k, n])?);
        iter::write_as(output, &[m, n], |c| product.write(c))
    }
}

/// Reads a count and that many distinct axes from the start of `ints`. Also gives what follows.
fn axis_list(ints: &[i64], rank: usize) -> Result<(Dims, &[i64])> {
    let Some((&count, rest)) = ints.split_first() else { fail!(Argument, "the number of axes of y is missing") };
    let Some((listed, rest)) = usize::try_from(count).ok().and_then(|count| rest.split_at_checked(count)) else {
        fail!(Argument, "{count} axes are announced, but {rest:?} follows")
    };
    let mut axes = Dims::new();
    for &axis in listed {
        let axis = resolve_axis(axis, rank)?;
        ensure!(!axes.contains(&axis), Argument, "axis {axis} is repeated in {listed:?}");
        axes.push(axis);
    }
    Ok((axes, rest))
}

fn gradient_shapes(call: &Call<'_>, product: &[usize]) -> Result<Outlines> {
    check_incoming(&call.inputs[2], product)?;
    like_each(&call.inputs[..2])
}

/// The incoming gradient of a product of shape `product`, in the factors' dtype and with shape `stacked`.
fn incoming_factor(call: &Call<'_>, product: &[usize], stacked: &[usize]) -> Result<Array> {
    iter::reshape(&iter::cast(&incoming(&call.inputs[2], product)?, call.inputs[0].dtype())?, stacked)
}

fn matmul_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (forward, targets) = (Matmul::parse(call)?, Matmul::of(call, &outputs[0], &outputs[1])?);
    let (dc, alpha) = (incoming_factor(call, &forward.shape, &forward.stacked)?, call.float_or(0, 1.0).into());
    Product { alpha, ..Product::new(dc.clone(), flipped(&forward.b)) }.write(&targets.a)?;
    Product { alpha, ..Product::new(flipped(&forward.a), dc) }.write(&targets.b)
}

fn contraction_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (forward, targets) = (Contraction::parse(call)?, Contraction::of(call, &outputs[0], &outputs[1])?);
    let [m, k, n] = forward.sizes();
    let (a, b) = (iter::reshape(&forward.a, &[m, k])?, iter::reshape(&forward.b, &[k, n])?);
    let dc = incoming_factor(call, &forward.shape(), &[m, n])?;
    iter::write_as(&targets.a, &[m, k], |da| Product::new(dc.clone(), b.transposed()).write(da))?;
    iter::write_as(&targets.b, &[k, n], |db| Product::new(a.transposed(), dc).write(db))
}
