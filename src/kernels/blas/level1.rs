//! Level 1: vectors. Unit steps are vectorised, and long vectors are split over threads in blocks that follow from
//! the length alone.

use std::array;
use std::ops::Range;

use num_traits::{Float, NumAssign, Zero};

use super::lanes::Lanes;
use super::view::block;
use super::{Field, Vector};
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// The shortest block. Every block's length is a multiple of it.
const BLOCK: usize = 8192;
/// The most blocks of a sum.
const PARTIAL_SUMS: usize = 64;

/// The cost of visiting `len` elements, in the unit of [`runtime::split`].
pub(super) fn cost<T>(len: usize) -> usize {
    len.saturating_mul(size_of::<T>()) / 8
}

/// The sum of `part` over blocks that cover `0..len`.
#[inline(always)]
pub(super) fn sum_blocks<T, V: NumAssign + Copy + Send>(len: usize, part: impl Fn(Range<usize>) -> V + Sync) -> V {
    if len <= BLOCK {
        return part(0..len);
    }
    let size = len.div_ceil(PARTIAL_SUMS).next_multiple_of(BLOCK);
    let sums = &mut [V::zero(); PARTIAL_SUMS][..len.div_ceil(size)];
    let outcome = runtime::split_mut(sums, 1, cost::<T>(size), |first, sums| {
        (first..).zip(sums).for_each(|(index, sum)| *sum = part(block(index, size, len)));
        Ok(())
    });
    outcome.expect("the parts cannot fail");
    sums.iter().fold(V::zero(), |total, &sum| total + sum)
}

/// Calls `work` on matching parts of `x` and `y`. BLAS lets a step be 0, and then the order matters.
#[inline(always)]
pub(super) fn for_blocks<T: Copy + Sync>(
    x: Vector<'_, T>,
    y: Vector<'_, T>,
    work: impl Fn(Vector<'_, T>, Vector<'_, T>) + Sync,
) {
    assert_eq!(x.len(), y.len());
    if x.len() <= BLOCK || x.step() == 0 || y.step() == 0 {
        return work(x, y);
    }
    runtime::split(x.len().div_ceil(BLOCK), cost::<T>(BLOCK), |blocks| {
        let range = blocks.start * BLOCK..(blocks.end * BLOCK).min(x.len());
        work(x.part(range.clone()), y.part(range));
    });
}

/// `Σ x[i] y[i]`.
pub fn dot<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>) -> T {
    assert_eq!(x.len(), y.len());
    sum_blocks::<T, T>(x.len(), |range| {
        let (x, y) = (x.part(range.clone()), y.part(range));
        match (x.step(), y.step()) {
            (1, 1) => dispatch!(simd => dots::<_, _, 1, 8>(simd, [x], y)[0]),
            _ => strided_sum(x.len(), |i| x.get(i) * y.get(i)),
        }
    })
}

/// `Σ term(i)`, in four chains so that the additions overlap.
#[inline(always)]
fn strided_sum<V: NumAssign + Copy>(len: usize, term: impl Fn(usize) -> V) -> V {
    let mut sums = [V::zero(); 4];
    for start in (0..len / 4).map(|group| 4 * group) {
        sums = array::from_fn(|k| sums[k] + term(start + k));
    }
    (len / 4 * 4..len).fold(sums[0] + sums[1] + (sums[2] + sums[3]), |sum, i| sum + term(i))
}

/// The dot products of `N` vectors with `y`, each in `CHAINS` registers. All have unit steps.
#[inline(always)]
pub(super) fn dots<S: Simd, T: Field, const N: usize, const CHAINS: usize>(
    simd: S,
    xs: [Vector<'_, T>; N],
    y: Vector<'_, T>,
) -> [T; N] {
    assert!(y.step() == 1 && xs.iter().all(|x| x.step() == 1 && x.len() == y.len()));
    let (lanes, len) = (Lanes::<S, T>::LEN, y.len());
    let mut sums = [[Lanes::splat(simd, T::zero()); N]; CHAINS];
    let mut i = 0;
    // SAFETY: both loops keep `i + lanes` within the common length.
    unsafe {
        while i + CHAINS * lanes <= len {
            for chain in &mut sums {
                add_products(simd, xs, y, i, chain);
                i += lanes;
            }
        }
        while i + lanes <= len {
            add_products(simd, xs, y, i, &mut sums[0]);
            i += lanes;
        }
    }
    let mut totals = [T::zero(); N];
    for k in 0..N {
        let mut total = sums[0][k];
        for chain in &sums[1..] {
            total = total.plus(chain[k]);
        }
        totals[k] = total.sum();
        for i in i..len {
            totals[k] += xs[k].get(i) * y.get(i);
        }
    }
    totals
}

/// Adds the products of one register of each of `xs` and of `y` to `sums`.
///
/// # Safety
/// As for [`Lanes::at`].
#[inline(always)]
unsafe fn add_products<S: Simd, T: Field, const N: usize>(
    simd: S,
    xs: [Vector<'_, T>; N],
    y: Vector<'_, T>,
    index: usize,
    sums: &mut [Lanes<S, T>; N],
) {
    for k in 0..N {
        // SAFETY: the caller vouches for it.
        sums[k] = unsafe { Lanes::at(simd, xs[k], index).mul_add(Lanes::at(simd, y, index), sums[k]) };
    }
}

/// `y += alpha x`.
pub fn axpy<T: Field>(alpha: T, x: Vector<'_, T>, y: Vector<'_, T>) {
    for_blocks(x, y, |x, y| match (x.step(), y.step()) {
        (1, 1) => dispatch!(simd => axpys(simd, [alpha], [x], y)),
        _ => (0..y.len()).for_each(|i| y.set(i, y.stored(i) + alpha * x.get(i))),
    });
}

/// `y += Σ alphas[k] xs[k]`. All have unit steps.
#[inline(always)]
pub(super) fn axpys<S: Simd, T: Field, const N: usize>(
    simd: S,
    alphas: [T; N],
    xs: [Vector<'_, T>; N],
    y: Vector<'_, T>,
) {
    assert!(y.step() == 1 && xs.iter().all(|x| x.step() == 1 && x.len() == y.len()));
    let lanes = Lanes::<S, T>::LEN;
    let mut factors = [Lanes::splat(simd, T::zero()); N];
    for k in 0..N {
        factors[k] = Lanes::splat(simd, alphas[k]);
    }
    for i in (0..y.len() / lanes).map(|register| register * lanes) {
        // SAFETY: `i + lanes` is within the common length.
        unsafe {
            let mut sum = Lanes::load(simd, y.address(0).add(i));
            for k in 0..N {
                sum = Lanes::at(simd, xs[k], i).mul_add(factors[k], sum);
            }
            sum.store(y.address(0).add(i));
        }
    }
    for i in y.len() / lanes * lanes..y.len() {
        y.set(i, (0..N).fold(y.stored(i), |sum, k| sum + alphas[k] * xs[k].get(i)));
    }
}

/// `Σ |re x[i]| + |im x[i]|`.
pub fn asum<T: Field>(x: Vector<'_, T>) -> T::Real {
    sum_blocks::<T, T::Real>(x.len(), |range| match x.part(range) {
        x if x.step() == 1 => dispatch!(simd => dense_asum(simd, x)),
        x => strided_sum(x.len(), |i| x.get(i).abs1()),
    })
}

#[inline(always)]
fn dense_asum<S: Simd, T: Field>(simd: S, x: Vector<'_, T>) -> T::Real {
    let (lanes, mut i) = (Lanes::<S, T>::LEN, 0);
    let mut sums = [Lanes::splat(simd, T::zero()); 4];
    while i + sums.len() * lanes <= x.len() {
        for sum in &mut sums {
            // SAFETY: the step is 1, and `i + lanes` is within the length.
            *sum = sum.plus(unsafe { Lanes::at(simd, x, i) }.abs());
            i += lanes;
        }
    }
    let total = sums[0].plus(sums[1]).plus(sums[2].plus(sums[3])).sum().abs1();
    x.part(i..x.len()).values().fold(total, |total, value| total + value.abs1())
}

/// The Euclidean norm, without overflow or underflow on the way.
pub fn nrm2<T: Field>(x: Vector<'_, T>) -> T::Real {
    let squares = dot(x.conj_if(true), x).re();
    let epsilon = T::Real::epsilon();
    if squares.is_nan() || (squares.is_finite() && squares > T::Real::min_positive_value() / (epsilon * epsilon)) {
        return squares.sqrt();
    }
    let largest =
        x.values().fold(T::Real::zero(), |largest, value| largest.max(value.re().abs()).max(value.im().abs()));
    if largest.is_zero() || largest.is_infinite() {
        return largest;
    }
    let square = |part: T::Real| (part / largest).powi(2);
    let sum = |x: Vector<'_, T>| strided_sum(x.len(), |i| square(x.get(i).re()) + square(x.get(i).im()));
    largest * sum_blocks::<T, T::Real>(x.len(), |range| sum(x.part(range))).sqrt()
}

/// The first index with the greatest [`Field::abs1`], or 0 if there is none. A NaN wins only at index 0.
pub fn iamax<T: Field>(x: Vector<'_, T>) -> usize {
    /// Few runs hold a new maximum, and a vectorised test finds those.
    const RUN: usize = 32;
    let Some(first) = x.values().next() else { return 0 };
    let (mut best, mut greatest) = (0, first.abs1());
    dispatch!(_simd => {
        for start in (0..x.len()).step_by(RUN) {
            if x.step() == 1 && start + RUN <= x.len() {
                // SAFETY: that many adjacent elements of the view.
                let run = unsafe { x.address(start).cast::<[T; RUN]>().read() };
                if run.iter().map(|value| u32::from(value.abs1() > greatest)).sum::<u32>() == 0 {
                    continue;
                }
            }
            for index in start..(start + RUN).min(x.len()) {
                if x.stored(index).abs1() > greatest {
                    (best, greatest) = (index, x.stored(index).abs1());
                }
            }
        }
    });
    best
}

/// `x *= alpha`. A real factor multiplies each part on its own, so that an infinite one leaves the other alone.
pub fn scal<T: Field>(alpha: T, x: Vector<'_, T>) {
    for_blocks(x, x, |x, _| match alpha.im().is_zero() {
        true => dispatch!(_simd => x.update(|value| value.scaled(alpha.re()))),
        false => dispatch!(_simd => x.update(|value| alpha * value)),
    });
}

/// Replaces each pair of elements with `change` of it: `swap` and the rotations.
#[inline(always)]
pub(super) fn transform_pairs<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>, change: impl Fn(T, T) -> (T, T) + Sync) {
    for_blocks(x, y, |x, y| {
        dispatch!(_simd => for i in 0..x.len().min(y.len()) {
            let (new_x, new_y) = change(x.stored(i), y.stored(i));
            x.set(i, new_x);
            y.set(i, new_y);
        });
    });
}

/// Exchanges the elements of `x` and `y`.
pub fn swap<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>) {
    transform_pairs(x, y, |x, y| (y, x));
}

/// `y = x`.
pub fn copy<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>) {
    for_blocks(x, y, |x, y| match (x.step(), y.step()) {
        // SAFETY: two runs of this length, which `copy_from` allows to overlap.
        (1, 1) if !x.is_conjugated() => unsafe { y.address(0).copy_from(x.address(0), y.len()) },
        _ => (0..y.len()).for_each(|i| y.set(i, x.get(i))),
    });
}
