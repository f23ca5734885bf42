//! CBLAS level 1. As in the standard, an increment of 0 is allowed where there are two vectors.

use super::arguments::{Address, Arg, Factor, Int};
use super::{Checked, Ready, ready};
use crate::dtype::Element;
use crate::kernels::blas::{self, Field, Givens, Modified, Real, Vector, widened};

#[inline(always)]
unsafe fn pair<'a, T: Copy>(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<[Vector<'a, T>; 2]> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    unsafe { Ok([x.vector(n.size()?, incx)?, y.vector(n.size()?, incy)?]) }
}

/// The vector of a routine that the standard defines for positive increments only.
#[inline(always)]
unsafe fn forward<'a, T: Copy>(n: Int, x: Address, incx: Int) -> Checked<Vector<'a, T>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    unsafe { x.vector(n.size()?, incx.positive()?) }
}

pub unsafe fn abs1<T: Field>(z: Address) -> Checked<impl Ready<T::Real>> {
    // SAFETY: `z` holds one `T`.
    let z: T = unsafe { z.read() }?;
    ready(move || z.abs1())
}

#[inline(always)]
pub unsafe fn dot<T: Real>(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<impl Ready<T>> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair(n, x, incx, y, incy) }?;
    ready(move || blas::dot(x, y))
}

pub unsafe fn dot_sub<T: Field, const CONJUGATE: bool>(
    n: Int,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    result: Address,
) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart, and `result` has room for one.
    let ([x, y], result) = unsafe { (pair::<T>(n, x, incx, y, incy)?, result.run(1)?) };
    ready(move || result.set(0, blas::dot(x.conj_if(CONJUGATE), y)))
}

pub unsafe fn dsdot(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<impl Ready<f64>> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair(n, x, incx, y, incy) }?;
    ready(move || widened::dot::<f32, f64>(x, y))
}

pub unsafe fn sdsdot(
    n: Int,
    alpha: Arg<f32>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
) -> Checked<impl Ready<f32>> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let dot = unsafe { dsdot(n, x, incx, y, incy) }?;
    Ok(move || Ok((f64::from(alpha.value) + dot()?) as f32))
}

pub unsafe fn nrm2<T: Field>(n: Int, x: Address, incx: Int) -> Checked<impl Ready<T::Real>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { x.vector::<T>(n.size()?, incx) }?;
    ready(move || blas::nrm2(x))
}

pub unsafe fn asum<T: Field>(n: Int, x: Address, incx: Int) -> Checked<impl Ready<T::Real>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { forward::<T>(n, x, incx) }?;
    ready(move || blas::asum(x))
}

pub unsafe fn iamax<T: Field>(n: Int, x: Address, incx: Int) -> Checked<impl Ready<usize>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { forward::<T>(n, x, incx) }?;
    ready(move || blas::iamax(x))
}

pub unsafe fn scal<T: Field>(n: Int, alpha: impl Factor<T>, x: Address, incx: Int) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, and `x` holds `n` elements, `incx` apart.
    let (alpha, x) = unsafe { (alpha.get()?, forward(n, x, incx)?) };
    ready(move || blas::scal(alpha, x))
}

pub unsafe fn swap<T: Field>(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair::<T>(n, x, incx, y, incy) }?;
    ready(move || blas::swap(x, y))
}

pub unsafe fn copy<T: Field>(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair::<T>(n, x, incx, y, incy) }?;
    ready(move || blas::copy(x, y))
}

#[inline(always)]
pub unsafe fn axpy<T: Field>(
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, and `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let (alpha, [x, y]) = unsafe { (alpha.get()?, pair(n, x, incx, y, incy)?) };
    ready(move || {
        if !alpha.is_zero() {
            blas::axpy(alpha, x, y)
        }
    })
}

pub unsafe fn rot<T: Field>(
    n: Int,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    c: Arg<T::Real>,
    s: Arg<T::Real>,
) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair::<T>(n, x, incx, y, incy) }?;
    ready(move || blas::rot(x, y, c.value, s.value))
}

pub unsafe fn rotg<T: Field>(a: Address, b: Address, c: Address, s: Address) -> Checked<impl Ready> {
    // SAFETY: `a` and `b` hold one number each, and `c` and `s` have room for one.
    let (a, b, c, s) = unsafe { (a.run::<T>(1)?, b.run(1)?, c.run(1)?, s.run(1)?) };
    ready(move || {
        let rotation = Givens::new(a.get(0), b.get(0));
        a.set(0, rotation.r);
        c.set(0, rotation.c);
        s.set(0, rotation.s);
        if !T::COMPLEX {
            b.set(0, rotation.encoded());
        }
    })
}

pub unsafe fn rotm<T: Real>(
    n: Int,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    param: Address,
) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart, and `param` holds five.
    let ([x, y], param) = unsafe { (pair::<T>(n, x, incx, y, incy)?, param.read()?) };
    ready(move || blas::rotm(x, y, Modified::decode(param)))
}

pub unsafe fn rotmg<T: Real>(d1: Address, d2: Address, b1: Address, b2: Arg<T>, param: Address) -> Checked<impl Ready> {
    // SAFETY: `d1`, `d2` and `b1` hold one number each.
    let (slots, param) = unsafe { ([d1.run::<T>(1)?, d2.run(1)?, b1.run(1)?], param.first::<[T; 5]>(false)?) };
    ready(move || {
        let mut values = slots.map(|slot| slot.get(0));
        // SAFETY: `param` was checked above, and has room for five numbers that no other argument overlaps.
        Modified::new(&mut values, b2.value).encode(unsafe { &mut *param });
        slots.into_iter().zip(values).for_each(|(slot, value)| slot.set(0, value));
    })
}

pub unsafe fn half_dot<H: Element>(n: Int, x: Address, incx: Int, y: Address, incy: Int) -> Checked<impl Ready<f32>> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair(n, x, incx, y, incy) }?;
    ready(move || widened::dot::<H, f32>(x, y) as f32)
}

pub unsafe fn half_nrm2<H: Element>(n: Int, x: Address, incx: Int) -> Checked<impl Ready<f32>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { x.vector::<H>(n.size()?, incx) }?;
    ready(move || widened::nrm2(x) as f32)
}

pub unsafe fn half_asum<H: Element>(n: Int, x: Address, incx: Int) -> Checked<impl Ready<f32>> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { forward::<H>(n, x, incx) }?;
    ready(move || widened::asum(x) as f32)
}

pub unsafe fn half_scal<H: Element>(n: Int, alpha: Arg<f32>, x: Address, incx: Int) -> Checked<impl Ready> {
    // SAFETY: `x` holds `n` elements, `incx` apart.
    let x = unsafe { forward::<H>(n, x, incx) }?;
    ready(move || widened::scal(alpha.value, x))
}

pub unsafe fn half_axpy<H: Element>(
    n: Int,
    alpha: Arg<f32>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    // SAFETY: `x` and `y` hold `n` elements each, `incx` and `incy` apart.
    let [x, y] = unsafe { pair::<H>(n, x, incx, y, incy) }?;
    ready(move || {
        if alpha.value != 0.0 {
            widened::axpy(alpha.value, x, y)
        }
    })
}
