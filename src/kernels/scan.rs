//! Running sums and products, and the gradients of products.

use crate::math::{Float, Number};
use crate::simd::dispatch;

/// The way that a scan runs.
#[derive(Clone, Copy)]
pub struct Scan {
    /// Whether an element is left out of its own result.
    pub exclusive: bool,
    /// Whether it starts at the end.
    pub reverse: bool,
}

impl Scan {
    /// The position of step number `step` of `len`.
    #[inline(always)]
    fn position(self, step: usize, len: usize) -> usize {
        if self.reverse { len - 1 - step } else { step }
    }

    /// Sets `z` to the running sums, or products, down each of the `columns` of the row-major matrix `x`.
    pub fn run<T: Number, const PRODUCT: bool>(self, x: &[T], z: &mut [T], columns: usize) {
        let (start, combine) = (T::flag(PRODUCT), |a: T, b: T| if PRODUCT { a * b } else { a + b });
        if columns == 1 {
            let mut total = start;
            let step = |(z, &x): (&mut T, &T)| {
                let next = combine(total, x);
                *z = if self.exclusive { total } else { next };
                total = next;
            };
            return if self.reverse {
                z.iter_mut().zip(x).rev().for_each(step)
            } else {
                z.iter_mut().zip(x).for_each(step)
            };
        }
        let rows = x.len() / columns;
        let row = |step| self.position(step, rows) * columns..(self.position(step, rows) + 1) * columns;
        if self.exclusive {
            z[row(0)].fill(start)
        } else {
            z[row(0)].copy_from_slice(&x[row(0)])
        }
        dispatch!(_simd => for step in 1..rows {
            let [totals, next] = z.get_disjoint_mut([row(step - 1), row(step)]).expect("rows do not overlap");
            for ((next, &total), &x) in next.iter_mut().zip(&*totals).zip(&x[row(step - usize::from(self.exclusive))]) {
                *next = combine(total, x);
            }
        });
    }

    /// Sets `dx` to the gradient of the running products of the vector `x`. Nothing is divided, so zeros do no harm.
    pub fn product_gradient<T: Float>(self, x: &[T], dy: &[T], dx: &mut [T]) {
        Self { exclusive: true, ..self }.run::<T, true>(x, dx, 1);
        let mut later = T::ZERO;
        for k in (0..x.len()).rev().map(|step| self.position(step, x.len())) {
            let own = if self.exclusive { later } else { later + dy[k] };
            dx[k] = dx[k] * own;
            later = if self.exclusive { dy[k] + x[k] * own } else { x[k] * own };
        }
    }
}

/// Sets each element of `z` to the product of all the other elements of `x`.
pub fn products_of_others<T: Float>(x: &[T], z: &mut [T]) {
    Scan { exclusive: true, reverse: false }.run::<T, true>(x, z, 1);
    let mut later = T::ONE;
    for (z, &x) in z.iter_mut().zip(x).rev() {
        (*z, later) = (*z * later, later * x);
    }
}
