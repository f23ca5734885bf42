//! Eigenvectors for known eigenvalues, for the matrices on which faer's back substitution overflows or loses accuracy:
//! defective or strongly graded ones, and those with a repeated complex pair.

use num_complex::Complex;

use crate::error::Result;
use crate::kernels::blas::{self, Dense, Field, Givens, Matrix, Real};

/// A matrix as `Q H Qᵀ`, where `H` is zero below its first subdiagonal. Each vector then costs `O(n²)`.
pub struct Hessenberg {
    h: Dense<f64>,
    q: Dense<f64>,
}

impl Hessenberg {
    /// The form of `a`, whose largest element is near 1.
    pub fn new<T: Real>(a: Matrix<'_, T>) -> Result<Self> {
        let n = a.rows();
        let form = Self { h: Dense::unfilled(n, n)?, q: Dense::unfilled(n, n)? };
        let (h, q) = (form.h.view(), form.q.view());
        q.set_identity();
        for (i, j) in (0..n).flat_map(|j| (0..n).map(move |i| (i, j))) {
            h.set(i, j, a.get(i, j).cast());
        }
        for (i, j) in (0..n).flat_map(|j| (j + 2..n).map(move |i| (i, j))).filter(|&(i, j)| h.get(i, j) != 0.0) {
            let Givens { c, s, .. } = Givens::new(h.get(j + 1, j), h.get(i, j));
            for matrix in [h.t(), h, q] {
                blas::rot(matrix.column(j + 1), matrix.column(i), c, s);
            }
        }
        Ok(form)
    }

    /// Sets the columns of `target` to the real part of a vector for the eigenvalue `shift`, and to the imaginary
    /// part if there are two. Different `seed`s give independent vectors if the eigenvalue has several.
    pub fn vector<T: Real>(&self, shift: Complex<f64>, seed: usize, target: Matrix<'_, T>) -> Result<()> {
        let (h, n) = (self.h.view(), target.rows());
        let (triangle, solution) = (Dense::<Complex<f64>>::zeros(n, n)?, Dense::unfilled(n, 1)?);
        let (r, x) = (triangle.view().t(), solution.view().column(0));
        // Elimination with row exchanges turns H - shift into the triangle R.
        for i in 0..n {
            (i.saturating_sub(1)..n).for_each(|j| r.set(i, j, h.get(i, j).into()));
            r.set(i, i, r.get(i, i) - shift);
            if i > 0 && h.get(i, i - 1) != 0.0 {
                let (upper, lower) = (r.row(i - 1).part(i - 1..n), r.row(i).part(i - 1..n));
                if lower.get(0).abs1() > upper.get(0).abs1() {
                    blas::swap(upper, lower);
                }
                blas::axpy(-lower.get(0).over(upper.get(0)), upper, lower);
            }
        }
        // R is singular to working precision, so solving with an arbitrary right side gives nearly a null vector.
        let (floor, mut size) = (T::epsilon().cast::<f64>(), 1.0);
        for i in (0..n).rev() {
            let noise = (((i + 1) * (seed + 1)) as f64).powf(1.5).cos();
            let side = size * (noise + noise.signum());
            let pivot = if r.get(i, i).abs1() < floor { floor.into() } else { r.get(i, i) };
            x.set(i, (side - blas::dot(r.row(i).part(i + 1..n), x.part(i + 1..n))).over(pivot));
            let shrink = x.get(i).abs1().max(1.0).recip();
            blas::scal(shrink.into(), x.part(i..n));
            size *= shrink;
        }
        for i in 0..n {
            let value: Complex<f64> = self.q.view().row(i).values().zip(x.values()).map(|(q, x)| q * x).sum();
            (0..target.columns()).zip([value.re, value.im]).for_each(|(j, part)| target.set(i, j, T::from_f64(part)));
        }
        Ok(())
    }
}
