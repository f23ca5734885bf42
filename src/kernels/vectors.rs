//! Level 1 on floating and complex arrays of any shape and strides. Elements are taken in row-major order.
//! An array without a single step in that order, or of a 16-bit type, goes through a temporary.

use num_complex::Complex;
use num_traits::Zero;

use super::blas::{self, Field, Modified, Vector};
use crate::array::{Aliasing, Array};
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::Order;
use crate::math::Cast;

/// Evaluates `body` with `T` bound to the [`Field`] that `dtype` computes in.
macro_rules! with_field {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_dtype!([F32 f32, F64 f64, C64 Complex<f32>, C128 Complex<f64>], $dtype.compute(), $T => $body,
            else Err($crate::dtype::refused($dtype)))
    };
}

pub(super) use with_field;

/// `value` as `T`, which must be complex if it has an imaginary part.
pub(super) fn factor<T: Field>(value: Complex<f64>, name: &str) -> Result<T> {
    ensure!(T::COMPLEX || value.im == 0.0, Argument, "{name} is {value}, but the arrays are real");
    Ok(T::new(value.re.cast(), value.im.cast()))
}

/// Calls `work` with `arrays` as vectors of `T`. It may change the last `outputs` of them.
fn with_vectors<T: Field, R, const N: usize>(
    arrays: [&Array; N],
    outputs: usize,
    work: impl FnOnce([Vector<'_, T>; N]) -> R,
) -> Result<R> {
    let (first, last) = (arrays[0], arrays[N - 1]);
    ensure!(first.dtype() == last.dtype(), DType, "{first} and {last} differ in dtype");
    ensure!(first.len() == last.len(), Shape, "{first} and {last} differ in length");
    arrays[N - outputs..].iter().try_for_each(|output| output.address_for_writing().map(drop))?;
    let mut stand_ins = [const { None }; N];
    let mut vectors = [Vector::of(&mut []); N];
    for (index, array) in arrays.into_iter().enumerate() {
        let overwritten = outputs > 0 && index < N - 1 && array.aliasing(last) == Aliasing::Overlapping;
        let usable = array.dtype() == T::DTYPE && !overwritten;
        let (source, step) = match array.layout().step(Order::C).filter(|_| usable) {
            Some(step) => (array, step),
            None => (&*stand_ins[index].insert(iter::temporary(array, T::DTYPE, Order::C)?), 1),
        };
        // SAFETY: the elements of a checked array, which lives to the end of this function.
        vectors[index] = unsafe { Vector::new(source.address()?.cast(), source.len(), step) };
    }
    let result = work(vectors);
    for (stand_in, array) in stand_ins.iter().zip(arrays).skip(N - outputs) {
        stand_in.iter().try_for_each(|stand_in| iter::copy(stand_in, array))?;
    }
    Ok(result)
}

/// [`with_vectors`] for work that does not depend on the order of the elements, only on how they pair up.
fn in_any_order<T: Field, R, const N: usize>(
    arrays: [&Array; N],
    outputs: usize,
    work: impl FnOnce([Vector<'_, T>; N]) -> R,
) -> Result<R> {
    let by_columns = |array: &&Array| array.shape() == arrays[0].shape() && array.layout().order() == Order::F;
    match arrays.iter().all(by_columns) {
        true => with_vectors(arrays.map(Array::transposed).each_ref(), outputs, work),
        false => with_vectors(arrays, outputs, work),
    }
}

/// `Σ x[i] y[i]`, with `x` conjugated if `conjugate` holds.
pub fn dot(x: &Array, y: &Array, conjugate: bool) -> Result<Complex<f64>> {
    with_field!(x.dtype(), T => {
        let sum: T = in_any_order([x, y], 0, |[x, y]| blas::dot(x.conj_if(conjugate), y))?;
        Ok(Complex::new(Field::re(sum).cast(), Field::im(sum).cast()))
    })
}

/// The Euclidean norm.
pub fn nrm2(x: &Array) -> Result<f64> {
    with_field!(x.dtype(), T => in_any_order([x], 0, |[x]| blas::nrm2::<T>(x).cast()))
}

/// `Σ |re x[i]| + |im x[i]|`.
pub fn asum(x: &Array) -> Result<f64> {
    with_field!(x.dtype(), T => in_any_order([x], 0, |[x]| blas::asum::<T>(x).cast()))
}

/// The row-major position of the first element with the greatest `|re| + |im|`.
pub fn iamax(x: &Array) -> Result<usize> {
    ensure!(!x.is_empty(), Shape, "{x} has no element");
    with_field!(x.dtype(), T => with_vectors([x], 0, |[x]| blas::iamax::<T>(x)))
}

/// `y += alpha x`.
pub fn axpy(alpha: Complex<f64>, x: &Array, y: &Array) -> Result<()> {
    with_field!(x.dtype(), T => {
        let alpha: T = factor(alpha, "alpha")?;
        in_any_order([x, y], 1, |[x, y]| if !alpha.is_zero() { blas::axpy(alpha, x, y) })
    })
}

/// `x *= alpha`.
pub fn scal(alpha: Complex<f64>, x: &Array) -> Result<()> {
    with_field!(x.dtype(), T => {
        let alpha: T = factor(alpha, "alpha")?;
        in_any_order([x], 1, |[x]| blas::scal(alpha, x))
    })
}

/// `y = x`.
pub fn copy(x: &Array, y: &Array) -> Result<()> {
    with_field!(x.dtype(), T => in_any_order([x, y], 1, |[x, y]| blas::copy::<T>(x, y)))
}

/// Exchanges the elements of `x` and `y`.
pub fn swap(x: &Array, y: &Array) -> Result<()> {
    with_field!(x.dtype(), T => in_any_order([x, y], 2, |[x, y]| blas::swap::<T>(x, y)))
}

/// Rotates each pair of elements by the angle with cosine `c` and sine `s`.
pub fn rot(x: &Array, y: &Array, c: f64, s: f64) -> Result<()> {
    with_field!(x.dtype(), T => in_any_order([x, y], 2, |[x, y]| blas::rot::<T>(x, y, c.cast(), s.cast())))
}

/// Applies the modified Givens transformation `param` to each pair of elements.
pub fn rotm(x: &Array, y: &Array, param: [f64; 5]) -> Result<()> {
    with_field!(x.dtype(), T => {
        in_any_order([x, y], 2, |[x, y]| blas::rotm::<T>(x, y, Modified::decode(param.map(Cast::cast))))
    })
}
