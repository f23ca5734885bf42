//! Elementwise arithmetic on complex numbers.

use crate::dtype::{Bool, Complex, DType, Element};
use crate::iter::{Kernel, Run};
use crate::math::Cast;

/// The kernels of one function.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    single: Kernel,
    double: Kernel,
}

impl Kernels {
    /// The kernel for a complex `dtype`.
    pub fn of(&self, dtype: DType) -> &Kernel {
        if dtype == DType::C64 { &self.single } else { &self.double }
    }
}

/// The [`Kernels`] of an expression, in which `T` is the type of a part.
macro_rules! kernels {
    ($cost:literal, |$($input:ident),+| -> $output:ty $body:block) => {
        Kernels {
            single: kernels!(f32, $cost, |$($input),+| -> $output $body),
            double: kernels!(f64, $cost, |$($input),+| -> $output $body),
        }
    };
    ($part:ty, $cost:literal, |$($input:ident),+| -> $output:ty $body:block) => {{
        type T = $part;
        let run = |run: &mut Run<'_>| each(run, |[$($input),+]: [Complex<T>; _]| -> $output { $body });
        Kernel { run, input: <Complex<T>>::DTYPE, output: <$output>::DTYPE, flexible: false, cost: $cost }
    }};
}

/// `x + y`.
pub const ADD: Kernels = kernels!(3, |x, y| -> Complex<T> { x + y });
/// `x - y`.
pub const SUBTRACT: Kernels = kernels!(3, |x, y| -> Complex<T> { x - y });
/// `x * y`.
pub const MULTIPLY: Kernels = kernels!(6, |x, y| -> Complex<T> { x * y });
/// `x / y`, which overflows only if the result does.
pub const DIVIDE: Kernels = kernels!(30, |x, y| -> Complex<T> { convert(quotient(convert(x), convert(y))) });
/// `-x`.
pub const NEGATIVE: Kernels = kernels!(2, |x| -> Complex<T> { -x });
/// `x`.
pub const POSITIVE: Kernels = kernels!(2, |x| -> Complex<T> { x });
/// `x == y`.
pub const EQUAL: Kernels = kernels!(2, |x, y| -> Bool { (x == y).into() });
/// `x != y`.
pub const UNEQUAL: Kernels = kernels!(2, |x, y| -> Bool { (x != y).into() });
/// The conjugate.
pub const CONJUGATE: Kernels = kernels!(2, |x| -> Complex<T> { x.conj() });
/// The magnitude, which overflows only if the result does.
pub const MAGNITUDE: Kernels = kernels!(15, |x| -> T { magnitude(convert(x)).cast() });

#[inline(always)]
fn each<T: Element, U: Element, const N: usize>(run: &mut Run<'_>, function: impl Fn([T; N]) -> U) {
    let (inputs, output) = run.slices::<T, U, N>();
    let inputs = inputs.map(|input| &input[..output.len()]);
    for (index, result) in output.iter_mut().enumerate() {
        *result = function(std::array::from_fn(|k| inputs[k][index]));
    }
}

#[inline(always)]
fn convert<T: Cast, U: Cast>(value: Complex<T>) -> Complex<U> {
    Complex::new(value.re.cast(), value.im.cast())
}

#[inline(always)]
fn magnitude(x: Complex<f64>) -> f64 {
    let square = x.norm_sqr();
    if square.is_normal() { square.sqrt() } else { libm::hypot(x.re, x.im) }
}

/// Smith's method, which divides through by the larger part of `y` instead of squaring it. Operands near either end
/// of the range are first scaled by a power of two. As in NumPy, a zero `y` divides each part of `x`.
#[inline(always)]
fn quotient(x: Complex<f64>, y: Complex<f64>) -> Complex<f64> {
    const LIFT: f64 = 1.0 / (f64::EPSILON * f64::EPSILON);
    let scale = |z: Complex<f64>| match z.re.abs().max(z.im.abs()) {
        size if size >= f64::MAX / 2.0 => 0.5,
        size if size < f64::MIN_POSITIVE / f64::EPSILON => LIFT,
        _ => 1.0,
    };
    if y == Complex::ZERO {
        return x / 0.0;
    }
    let (x_scale, y_scale) = (scale(x), scale(y));
    let (x, y) = (x * x_scale, y * y_scale);
    // Multiplying both by -i swaps the parts of `y`.
    let turned = |z: Complex<f64>| if y.re.abs() >= y.im.abs() { z } else { Complex::new(z.im, -z.re) };
    let (x, y) = (turned(x), turned(y));
    let ratio = y.im / y.re;
    Complex::new(x.re + x.im * ratio, x.im - x.re * ratio) / (y.re + y.im * ratio) * (y_scale / x_scale)
}
