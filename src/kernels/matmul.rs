//! The matrix product of arrays of any numeric dtype and layout.

use std::num::Wrapping;

use num_complex::Complex;

use super::blas::{self, Activation, Field, Real, Stack};
use super::vectors::{factor, with_field};
use crate::array::{Aliasing, Array};
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::{Layout, Order, Span};
use crate::math::Number;
use crate::simd::dispatch;
use crate::{iter, runtime};

/// About the most elements of 16-bit operands that are widened at once.
const WIDENED: usize = 1 << 20;

/// `c = alpha a b + beta c` for each matrix of a stack. All three have one rank, but a leading axis of a factor may
/// have size 1.
#[derive(Clone)]
pub struct Product {
    /// The factor of the product.
    pub alpha: Complex<f64>,
    /// The left matrices, `[…, m, k]`.
    pub a: Array,
    /// The right matrices, `[…, k, n]`, of the same dtype.
    pub b: Array,
    /// The factor of the output's old values. If it is 0, they are not read.
    pub beta: Complex<f64>,
    /// Whether `a` and `b` stand for their conjugates.
    pub conjugated: [bool; 2],
}

impl Product {
    /// The plain product.
    pub fn new(a: Array, b: Array) -> Self {
        Self { alpha: Complex::ONE, a, b, beta: Complex::ZERO, conjugated: [false; 2] }
    }

    /// [`write`](Self::write) for three matrices that have not been checked yet.
    pub fn gemm(&self, c: &Array) -> Result<()> {
        let (a, b) = (&self.a, &self.b);
        let fits = matches!((a.shape(), b.shape()), (&[m, k], &[depth, n]) if k == depth && c.shape() == [m, n]);
        ensure!(fits, Shape, "the product of {a} and {b} does not give {c}");
        Self::check_dtypes(a, b)?;
        self.write(c)
    }

    /// [`gemm`](Self::gemm) where `b` and `y` are vectors.
    pub fn gemv(self, y: &Array) -> Result<()> {
        let (a, x) = (&self.a, &self.b);
        let fits = x.rank() == 1 && y.rank() == 1 && a.shape() == [y.len(), x.len()];
        ensure!(fits, Shape, "the product of {a} and {x} does not give {y}");
        Self { b: iter::reshape(x, &[x.len(), 1])?, ..self }.gemm(&iter::reshape(y, &[y.len(), 1])?)
    }

    /// Refuses factors that are not numbers of one dtype.
    pub fn check_dtypes(a: &Array, b: &Array) -> Result<()> {
        ensure!(a.dtype() == b.dtype(), DType, "cannot multiply {a} and {b}, whose dtypes differ");
        if matches!(a.dtype(), DType::Bool | DType::Utf8) { Err(refused(a.dtype())) } else { Ok(()) }
    }

    /// Computes the product in `c`, which is `[…, m, n]` of any dtype and may overlap the inputs.
    /// The 16-bit floats accumulate in `f32`, and integers wrap.
    pub fn write(&self, c: &Array) -> Result<()> {
        c.address_for_writing()?;
        if let Some((tall, c)) = self.as_one(c)? {
            return tall.write(&c);
        }
        match self.a.dtype() {
            _ if c.is_empty() => Ok(()),
            DType::I64 | DType::U64 => self.of_integers::<Wrapping<i64>>(c),
            dtype if dtype.is_integer() => self.of_integers::<Wrapping<i32>>(c),
            DType::F16 | DType::BF16 if self.is_apart_from(c) => self.widened(c),
            dtype => with_field!(dtype, T => self.of_floats::<T>(c)),
        }
    }

    /// Where all products share their right matrix, they are one product of all the rows, if views allow it.
    fn as_one(&self, c: &Array) -> Result<Option<(Self, Array)>> {
        let [m, k, n] = self.sizes();
        if c.len() <= m.saturating_mul(n) || self.b.shape().iter().rev().skip(2).any(|&size| size != 1) {
            return Ok(None);
        }
        let (rows, b) = (c.len() / n, iter::reshape(&self.b, &[k, n])?);
        Ok(self.a.reshaped(&[rows, k])?.map(|a| Self { a, b, ..*self }).zip(c.reshaped(&[rows, n])?))
    }

    fn is_apart_from(&self, c: &Array) -> bool {
        c.layout().is_injective() && [&self.a, &self.b].iter().all(|input| input.aliasing(c) == Aliasing::Disjoint)
    }

    /// Halves a product of 16-bit floats until its operands fit the caches as `f32`.
    fn widened(&self, c: &Array) -> Result<()> {
        let ([m, k, n], rows) = (self.sizes(), c.rank() - 2);
        if self.a.len().saturating_add(self.b.len()).saturating_add(c.len()) <= WIDENED {
            return self.of_floats::<f32>(c);
        }
        let halves = |len: usize| {
            let half = if len > 128 { (len / 2).next_multiple_of(64) } else { len / 2 };
            [Span::run(0, half), Span::run(half, len - half)]
        };
        let stacked = (0..rows).find(|&axis| c.shape()[axis] > 1);
        if stacked.is_none() && k > m.max(n) && c.len() <= WIDENED / 2 {
            return self.computed_as(DType::F32, c, |sums| {
                halves(k).into_iter().zip([self.beta, Complex::ONE]).try_for_each(|(inner, beta)| {
                    let (a, b) = (self.a.sliced(rows + 1, inner)?, self.b.sliced(rows, inner)?);
                    Self { a, b, beta, ..*self }.widened(sums)
                })
            });
        }
        let axis = stacked.unwrap_or(if m >= n { rows } else { rows + 1 });
        halves(c.shape()[axis]).into_iter().try_for_each(|half| {
            let part = |factor: &Array, inner| match axis == inner || factor.shape()[axis] != c.shape()[axis] {
                true => Ok(factor.clone()),
                false => factor.sliced(axis, half),
            };
            Self { a: part(&self.a, rows + 1)?, b: part(&self.b, rows)?, ..*self }.widened(&c.sliced(axis, half)?)
        })
    }

    /// Lets `work` compute in `c` itself if that has `dtype`, else in a stand-in that is then converted.
    fn computed_as(&self, dtype: DType, c: &Array, work: impl FnOnce(&Array) -> Result<()>) -> Result<()> {
        if c.dtype() == dtype {
            return work(c);
        }
        let result = match self.beta == Complex::ZERO {
            true => Array::unfilled(dtype, c.shape())?,
            false => iter::temporary(c, dtype, Order::C)?,
        };
        work(&result)?;
        iter::copy(&result, c)
    }

    fn of_floats<T: Field>(&self, c: &Array) -> Result<()> {
        let (alpha, beta) = (factor::<T>(self.alpha, "alpha")?, factor::<T>(self.beta, "beta")?);
        self.computed_as(T::DTYPE, c, |c| {
            let (a, b) = (stretched(usable::<T>(&self.a, c)?, c)?, stretched(usable::<T>(&self.b, c)?, c)?);
            let a = Stack::new(&a)?;
            let b = Stack::new(&b)?;
            let c = Stack::new(c)?;
            let ([conjugate_a, conjugate_b], [m, k, n]) = (self.conjugated, self.sizes());
            let product = |index| {
                let (a, b) = (a.matrix(index).conj_if(conjugate_a), b.matrix(index).conj_if(conjugate_b));
                blas::provided_gemm(alpha, a, b, beta, c.matrix(index))
            };
            // SAFETY: a product writes its own matrix of `c`, which overlaps neither itself nor the factors.
            unsafe { blas::for_each_product(c.count(), blas::cost::<T>(m, k, n).max(1), product) }
        })
    }

    /// Narrow integers compute in `T` too: the low bits of a wrapping sum depend on the low bits alone.
    fn of_integers<T: Number>(&self, c: &Array) -> Result<()> {
        let whole = |value: Complex<f64>, name| {
            let factor = factor::<f64>(value, name)?;
            let fits = factor.fract() == 0.0 && factor.abs() < i64::MAX as f64;
            ensure!(fits, Argument, "{name} must be an integer for {}, but is {factor}", self.a.dtype());
            Ok(T::from_i64(factor as i64))
        };
        let (alpha, beta) = (whole(self.alpha, "alpha")?, whole(self.beta, "beta")?);
        let [m, k, n] = self.sizes();
        // For each product, the number of a factor's matrix is an offset in this layout.
        let batch = c.rank() - 2;
        let numbers =
            |factor: &Array| Layout::dense(&factor.shape()[..batch], Order::C)?.broadcast(&c.shape()[..batch]);
        let numbers = [numbers(&self.a)?, numbers(&self.b)?];
        let multiply = |[a, b]: [&[T]; 2], c: &mut [T]| {
            runtime::split_mut(c, n, blas::cost::<T>(4, k, n), |first, rows| {
                for (row, c) in (first..).zip(rows.chunks_mut(n)) {
                    let [left, right] = numbers.each_ref().map(|numbers| numbers.offset_of(row / m) as usize);
                    let (a, b) = (&a[(left * m + row % m) * k..][..k], &b[right * k * n..][..k * n]);
                    dispatch!(_simd => combine_rows(alpha, a, b, beta, c));
                }
                Ok(())
            })
        };
        self.computed_as(self.a.dtype(), c, |c| match beta == T::ZERO {
            true => iter::write([&self.a, &self.b], c, multiply),
            false => iter::update([&self.a, &self.b], c, multiply),
        })
    }

    /// `[m, k, n]`.
    fn sizes(&self) -> [usize; 3] {
        let last = self.a.rank() - 1;
        [self.a.shape()[last - 1], self.a.shape()[last], self.b.shape()[last]]
    }
}

/// `factor` with the leading axes of `c`.
fn stretched(factor: Array, c: &Array) -> Result<Array> {
    let (batch, matrix) = factor.shape().split_at(factor.rank() - 2);
    let leading = &c.shape()[..batch.len()];
    if batch == leading { Ok(factor) } else { factor.broadcast(&[leading, matrix].concat()) }
}

/// `input` as `T` and apart from `output`, through a copy if need be.
fn usable<T: Field>(input: &Array, output: &Array) -> Result<Array> {
    match input.dtype() == T::DTYPE && input.aliasing(output) == Aliasing::Disjoint {
        true => Ok(input.clone()),
        false => iter::temporary(input, T::DTYPE, input.layout().order()),
    }
}

/// Sets the matrix `y`, which holds `T`, to the `activation` of `x weights` plus the vector `bias` in each row.
pub fn dense<T: Real>([x, weights, bias]: [&Array; 3], activation: Activation<T>, y: &Array) -> Result<()> {
    y.address_for_writing()?;
    let (x, weights) = (usable::<T>(x, y)?, usable::<T>(weights, y)?);
    let bias = usable::<T>(&iter::reshape(bias, &[bias.len()])?, y)?.broadcast(y.shape())?;
    let matrix = |array| Stack::new(array).map(|stack| stack.matrix(0));
    blas::gemm_onto([matrix(&x)?, matrix(&weights)?], matrix(&bias)?, activation, matrix(y)?)
}

/// `c = alpha Σ weights[i] rows[i] + beta c`.
#[inline(always)]
fn combine_rows<T: Number>(alpha: T, weights: &[T], rows: &[T], beta: T, c: &mut [T]) {
    for sum in c.iter_mut() {
        *sum = beta * *sum;
    }
    if let [sum] = c {
        *sum = *sum + alpha * weights.iter().zip(rows).fold(T::ZERO, |sum, (&weight, &value)| sum + weight * value);
        return;
    }
    for (&weight, row) in weights.iter().zip(rows.chunks_exact(c.len())) {
        for (sum, &value) in c.iter_mut().zip(row) {
            *sum = *sum + alpha * weight * value;
        }
    }
}
