//! Level 1: vectors. Unit steps are vectorised, and long vectors are split over threads in blocks that follow from
//! the length alone.

use std::array;
use std::ops::Range;

use num_traits::{Float, NumAssign, Zero};

use super::lanes::Lanes;
use super::partition::block;
use super::{Field, Vector};
use crate::runtime::{self, settings};
use crate::simd::{Simd, dispatch};

/// The longest vector that is never split.
const BLOCK: usize = 16_384;
/// Vectors are cut at multiples of this many elements.
const GRAIN: usize = 64;
/// The most blocks of a sum.
const PARTIAL_SUMS: usize = 64;

/// The cost of visiting `len` elements, in the unit of [`runtime::split`].
pub(super) fn cost<T>(len: usize) -> usize {
    len.saturating_mul(size_of::<T>()) / 12
}

/// [`runtime::split_shared`] into one range for each thread. Work that memory bounds gains more from finding its part
/// in the same core's cache next time than from finer balancing.
///
/// # Safety
/// As for [`runtime::split_shared`].
#[inline(never)]
pub(super) unsafe fn share_out(count: usize, cost: usize, work: impl Fn(Range<usize>)) {
    if !runtime::worth_splitting(count, cost) {
        return work(0..count);
    }
    let share = count.div_ceil(settings::threads());
    let work = |shares: Range<usize>| work(shares.start * share..(shares.end * share).min(count));
    // SAFETY: a share is a run of the items that the caller vouches for.
    unsafe { runtime::split_shared(count.div_ceil(share), share.saturating_mul(cost), work) };
}

/// The sum of `part` over blocks that cover `0..len`.
///
/// # Safety
/// `part` writes nothing that it captures.
#[inline(never)]
pub(super) unsafe fn sum_blocks<T, V: NumAssign + Copy + Send>(len: usize, part: impl Fn(Range<usize>) -> V) -> V {
    if len <= BLOCK {
        return part(0..len);
    }
    let count = len.div_ceil(BLOCK).next_power_of_two().min(PARTIAL_SUMS);
    let size = len.div_ceil(count).next_multiple_of(GRAIN);
    let mut room = [V::zero(); PARTIAL_SUMS];
    let sums = Vector::of(&mut room);
    let add = |blocks: Range<usize>| blocks.for_each(|index| sums.set(index, part(block(index, size, len))));
    // SAFETY: an item writes only its own sum.
    unsafe { share_out(count, cost::<T>(size), add) };
    (0..count).fold(V::zero(), |total, index| total + sums.stored(index))
}

/// Calls `work` on matching parts of `x` and `y`. BLAS lets a step be 0, and then the order matters, as it does
/// for vectors that overlap without being the same.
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
    let same = x.address(0) == y.address(0) && x.step() == y.step();
    let cost = if same || x.as_column().is_apart_from(y.as_column()) { cost::<T>(GRAIN) } else { 0 };
    let work = move |grains: Range<usize>| {
        let range = grains.start * GRAIN..(grains.end * GRAIN).min(x.len());
        work(x.part(range.clone()), y.part(range));
    };
    // SAFETY: `work` is `Sync`, so it holds no other view, and with a cost the parts of different grains are apart.
    unsafe { share_out(x.len().div_ceil(GRAIN), cost, work) };
}

/// `Σ x[i] y[i]`.
#[inline(always)]
pub fn dot<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>) -> T {
    assert_eq!(x.len(), y.len());
    match x.len() {
        ..=BLOCK => dot_block(&x, &y),
        // SAFETY: the vectors are only read.
        len => unsafe { sum_blocks::<T, T>(len, move |range| dot_block(&x.part(range.clone()), &y.part(range))) },
    }
}

// This and `axpy_block` take references: copying views that were just built stalls a short call noticeably.
#[inline(never)]
fn dot_block<T: Field>(x: &Vector<'_, T>, y: &Vector<'_, T>) -> T {
    match (x.step(), y.step()) {
        (1, 1) => dispatch!(simd => dots::<_, _, 1, 8>(simd, [*x], *y)[0]),
        _ => strided_sum(x.len(), |i| x.get(i) * y.get(i)),
    }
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
#[inline(always)]
pub fn axpy<T: Field>(alpha: T, x: Vector<'_, T>, y: Vector<'_, T>) {
    for_blocks(x, y, move |x, y| axpy_block(alpha, &x, &y));
}

#[inline(never)]
fn axpy_block<T: Field>(alpha: T, x: &Vector<'_, T>, y: &Vector<'_, T>) {
    match (x.step(), y.step()) {
        (1, 1) => dispatch!(simd => axpys(simd, [alpha], [*x], *y)),
        _ => (0..y.len()).for_each(|i| y.set(i, y.stored(i) + alpha * x.get(i))),
    }
}

/// `y += Σ alphas[k] xs[k]`. All have unit steps. Every element gets the same arithmetic wherever it lies, so neither
/// alignment nor the way that a vector is cut changes a bit.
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
    let Some(last) = y.len().checked_sub(lanes) else {
        for i in 0..y.len() {
            let mut sum = Lanes::splat(simd, y.stored(i));
            for k in 0..N {
                sum = Lanes::splat(simd, xs[k].get(i)).mul_add(factors[k], sum);
            }
            y.set(i, sum.first());
        }
        return;
    };
    // The registers in between are aligned. Those at the ends overlap them, so they are read first and stored last.
    let busiest = if N == 1 { y } else { xs[0] };
    let mut i = lanes - busiest.address(0).addr() / size_of::<T>() % lanes;
    // SAFETY: no register starts after `last`.
    unsafe {
        let (head, tail) = (combination(simd, factors, xs, y, 0), combination(simd, factors, xs, y, last));
        while N == 1 && i + 3 * lanes < last {
            let mut sums = [head; 4];
            for (k, sum) in sums.iter_mut().enumerate() {
                *sum = combination(simd, factors, xs, y, i + k * lanes);
            }
            for sum in sums {
                sum.store(y.address(0).add(i));
                i += lanes;
            }
        }
        while i < last {
            combination(simd, factors, xs, y, i).store(y.address(0).add(i));
            i += lanes;
        }
        head.store(y.address(0));
        tail.store(y.address(last));
    }
}

/// One register of `y + Σ factors[k] xs[k]`.
///
/// # Safety
/// As for [`Lanes::at`].
#[inline(always)]
unsafe fn combination<S: Simd, T: Field, const N: usize>(
    simd: S,
    factors: [Lanes<S, T>; N],
    xs: [Vector<'_, T>; N],
    y: Vector<'_, T>,
    index: usize,
) -> Lanes<S, T> {
    // SAFETY: the caller vouches for it.
    unsafe {
        let mut sum = Lanes::load(simd, y.address(0).add(index));
        for k in 0..N {
            sum = Lanes::at(simd, xs[k], index).mul_add(factors[k], sum);
        }
        sum
    }
}

/// `Σ |re x[i]| + |im x[i]|`.
pub fn asum<T: Field>(x: Vector<'_, T>) -> T::Real {
    let part = |range| match x.part(range) {
        x if x.step() == 1 => dispatch!(simd => dense_asum(simd, x)),
        x => strided_sum(x.len(), |i| x.get(i).abs1()),
    };
    // SAFETY: the vector is only read.
    unsafe { sum_blocks::<T, T::Real>(x.len(), part) }
}

#[inline(always)]
fn dense_asum<S: Simd, T: Field>(simd: S, x: Vector<'_, T>) -> T::Real {
    assert!(x.step() == 1);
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
    // SAFETY: the vector is only read.
    largest * unsafe { sum_blocks::<T, T::Real>(x.len(), |range| sum(x.part(range))) }.sqrt()
}

/// The first index with the greatest [`Field::abs1`], or 0 if there is none. A NaN wins only at index 0.
pub fn iamax<T: Field>(x: Vector<'_, T>) -> usize {
    let Some(first) = x.values().next() else { return 0 };
    if T::COMPLEX || x.step() != 1 || first.abs1().is_nan() {
        let larger = |best: (usize, T::Real), (i, value): (usize, T)| {
            if value.abs1() > best.1 { (i, value.abs1()) } else { best }
        };
        return x.values().enumerate().fold((0, first.abs1()), larger).0;
    }
    dispatch!(simd => dense_iamax(simd, x))
}

/// Finds the greatest magnitude of real numbers, and then its place.
#[inline(always)]
fn dense_iamax<S: Simd, T: Field>(simd: S, x: Vector<'_, T>) -> usize {
    assert!(x.step() == 1);
    let lanes = Lanes::<S, T>::LEN;
    let (whole, mut greatest) = (x.len() / lanes * lanes, Lanes::splat(simd, T::zero()));
    // SAFETY: the step is 1, and both loops take whole registers.
    unsafe {
        for i in (0..whole).step_by(lanes) {
            greatest = Lanes::at(simd, x, i).abs().larger(greatest);
        }
        let greatest = x.part(whole..x.len()).values().fold(greatest.largest(), |size, value| size.max(value.abs1()));
        let mut start = 0;
        while start < whole && !Lanes::at(simd, x, start).abs().contains(greatest) {
            start += lanes;
        }
        (start..x.len()).find(|&i| x.get(i).abs1() == greatest).unwrap_or(0)
    }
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
