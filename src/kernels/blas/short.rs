//! Level 1 for a kernel that makes many calls on short vectors: inlined, on one thread, and with no register that
//! overlaps another, since the next call would have to wait for such a store.

use super::lanes::Lanes;
use super::{Real, Vector, level1};
use crate::simd::Simd;

/// `Σ x[i] y[i]`.
#[inline(always)]
pub fn dot<S: Simd, T: Real>(simd: S, x: Vector<'_, T>, y: Vector<'_, T>) -> T {
    match (x.step(), y.step()) {
        (1, 1) => level1::dots::<_, _, 1, 3>(simd, [x], y)[0],
        _ => level1::dot(x, y),
    }
}

/// `y += alpha x`.
#[inline(always)]
pub fn axpy<S: Simd, T: Real>(simd: S, alpha: T, x: Vector<'_, T>, y: Vector<'_, T>) {
    assert_eq!(x.len(), y.len());
    let (lanes, factor) = (Lanes::<S, T>::LEN, Lanes::splat(simd, alpha));
    let registers = if (x.step(), y.step()) == (1, 1) { y.len() / lanes } else { 0 };
    for i in (0..registers).map(|register| register * lanes) {
        // SAFETY: a register of each vector.
        unsafe { Lanes::at(simd, x, i).mul_add(factor, Lanes::at(simd, y, i)).store(y.address(0).add(i)) };
    }
    for i in registers * lanes..y.len() {
        y.set(i, y.stored(i) + alpha * x.stored(i));
    }
}
