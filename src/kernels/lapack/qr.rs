//! `A = Q R`, with `Q` the product of reflectors `I - tau v vᵀ`. Each `v` starts with a 1 on the diagonal, which is
//! not stored, and goes on below it.

use std::ops::Range;

use super::{Breakdown, any, divide, halfway, zero_pivot};
use crate::buffer::filled;
use crate::error::Result;
use crate::kernels::blas::{self, Dense, Matrix, Real, Triangle, Vector, block};

/// The most reflectors that are applied one at a time.
const LEAF: usize = 8;
/// The most that are applied together; and the same where there are more than [`MANY`].
const PANEL: usize = 32;
const WIDE_PANEL: usize = 96;
const MANY: usize = 512;

/// Runs of `count` reflectors that are applied together.
fn panels(count: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let width = halfway(count).clamp(LEAF, if count > MANY { WIDE_PANEL } else { PANEL });
    (0..count.div_ceil(width)).map(move |panel| block(panel, width, count))
}

/// Several reflectors as one, `I - V T Vᵀ`. `T⁻¹` is the upper triangle of `Vᵀ V` with `1 / tau` on its diagonal.
struct Reflectors<T> {
    vectors: Dense<T>,
    inverse_of_t: Dense<T>,
}

impl<T: Real> Reflectors<T> {
    /// Those in the columns `span` of a factored matrix. They act on the rows from `span.start` on.
    fn new(qr: Matrix<'_, T>, taus: &[T], span: Range<usize>) -> Result<Self> {
        let vectors = Dense::copy_of(qr.block(span.start..qr.rows(), span.clone()))?;
        let inverse_of_t = Dense::unfilled(span.len(), span.len())?;
        let v = vectors.view();
        let gram = inverse_of_t.view();
        let taus = &taus[span];
        for (j, tau) in taus.iter().enumerate() {
            v.set(j, j, T::one());
            // A reflector with tau 0 is the identity, and so is one without a vector.
            v.column(j).part(0..if tau.is_zero() { v.rows() } else { j }).rescale(T::zero());
        }
        blas::gemm(T::one(), v.t(), v, T::zero(), gram)?;
        for (j, tau) in taus.iter().enumerate() {
            gram.set(j, j, if tau.is_zero() { T::one() } else { tau.recip() });
        }
        Ok(Self { vectors, inverse_of_t })
    }

    /// Multiplies `c` by the product of the reflectors, or by its transpose.
    fn apply(&self, transpose: bool, c: Matrix<'_, T>) -> Result<()> {
        let v = self.vectors.view();
        let weights = Dense::unfilled(v.columns(), c.columns())?;
        blas::gemm(T::one(), v.t(), c, T::zero(), weights.view())?;
        Triangle::upper(self.inverse_of_t.view()).t_if(transpose).solve(T::one(), weights.view())?;
        blas::gemm(-T::one(), v, weights.view(), T::one(), c)
    }
}

/// Replaces `x` with its image `±‖x‖` followed by the rest of its reflector's vector, and gives `tau`.
fn reflect<T: Real>(x: Vector<'_, T>) -> T {
    let (head, tail) = (x.get(0), x.part(1..x.len()));
    let rest = blas::nrm2(tail);
    if rest.is_zero() {
        return T::zero();
    }
    let image = -head.hypot(rest).copysign(head);
    let tiny = T::min_positive_value() / T::epsilon();
    if image.abs() < tiny {
        // The norm has lost digits among the subnormal numbers. The reflector does not depend on the scale.
        divide(x, tiny);
        let tau = reflect(x);
        x.set(0, x.get(0) * tiny);
        return tau;
    }
    divide(tail, head - image);
    x.set(0, image);
    (image - head) / image
}

/// Replaces `a` with `R` and the reflectors, and sets a `tau` for each element of its diagonal: `geqrf`.
pub fn factor<T: Real>(a: Matrix<'_, T>, taus: &mut [T]) -> Result<()> {
    a.by_columns(|a| {
        let (m, n) = (a.rows(), a.columns());
        if taus.len() <= LEAF {
            factor_leaf(a, taus);
            return Ok(());
        }
        for span in panels(taus.len()) {
            factor(a.block(span.start..m, span.clone()), &mut taus[span.clone()])?;
            if span.end < n {
                Reflectors::new(a, taus, span.clone())?.apply(true, a.block(span.start..m, span.end..n))?;
            }
        }
        Ok(())
    })
}

fn factor_leaf<T: Real>(a: Matrix<'_, T>, taus: &mut [T]) {
    for (j, tau) in taus.iter_mut().enumerate() {
        let rows = a.row_range(j..a.rows());
        let v = rows.column(j);
        *tau = reflect(v);
        let image = v.get(0);
        v.set(0, T::one());
        for column in (j + 1..a.columns()).map(|k| rows.column(k)) {
            blas::axpy(-*tau * blas::dot(v, column), v, column);
        }
        v.set(0, image);
    }
}

/// Replaces the reflectors in `a`, which is not wide, with as many columns of `Q` as it has: `orgqr`.
pub fn expand<T: Real>(a: Matrix<'_, T>, taus: &[T]) -> Result<()> {
    a.by_columns(|a| {
        let (m, n) = (a.rows(), a.columns());
        let start_as_identity = |columns: Range<usize>| {
            a.block(0..columns.start, columns.clone()).rescale(T::zero());
            a.block(columns.start..m, columns).set_identity();
        };
        start_as_identity(taus.len()..n);
        for span in panels(taus.len()).rev() {
            let reflectors = Reflectors::new(a, taus, span.clone())?;
            start_as_identity(span.clone());
            reflectors.apply(false, a.block(span.start..m, span.start..n))?;
        }
        Ok(())
    })
}

/// Solves `A x = b`, or `Aᵀ x = b`, for `a` of full rank: by least squares if there are more equations than unknowns,
/// else with the least norm. `b` has room for both sides, and `a` is left factored: `gels`.
pub fn least_squares<T: Real>(a: Matrix<'_, T>, transpose: bool, b: Matrix<'_, T>) -> Result<Breakdown> {
    if !any(a, |value| !value.is_zero()) {
        b.rescale(T::zero());
        return Ok(None);
    }
    // The LQ factors of a wide matrix are the QR factors of its transpose.
    let wide = a.rows() < a.columns();
    let qr = a.t_if(wide);
    let (m, n) = (qr.rows(), qr.columns());
    let mut taus = filled(T::zero(), n)?;
    factor(qr, &mut taus)?;
    if let Some(index) = zero_pivot(qr) {
        return Ok(Some(index));
    }
    let r = Triangle::upper(qr.row_range(0..n));
    let apply = |span: Range<usize>, transpose| {
        Reflectors::new(qr, &taus, span.clone())?.apply(transpose, b.row_range(span.start..m))
    };
    if wide == transpose {
        panels(n).try_for_each(|span| apply(span, true))?;
        r.solve(T::one(), b.row_range(0..n))?;
    } else {
        r.t_if(true).solve(T::one(), b.row_range(0..n))?;
        b.row_range(n..m).rescale(T::zero());
        panels(n).rev().try_for_each(|span| apply(span, false))?;
    }
    Ok(None)
}
