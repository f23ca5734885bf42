//! Givens rotations, plain and modified.

use num_traits::{Float, One};

use super::level1::transform_pairs;
use super::{Field, Real, Vector};

/// The rotation `[c s; -conj(s) c]` that takes a pair `(a, b)` to `(r, 0)`.
pub struct Givens<T: Field> {
    /// The cosine.
    pub c: T::Real,
    /// The sine.
    pub s: T,
    /// What `a` becomes.
    pub r: T,
}

impl<T: Field> Givens<T> {
    /// `rotg`. A real `r` has the sign of the larger number, a complex one the phase of `a`.
    pub fn new(a: T, b: T) -> Self {
        if b.is_zero() {
            return Self { c: T::Real::one(), s: T::zero(), r: a };
        }
        let leader = if T::COMPLEX || a.modulus() > b.modulus() { a } else { b };
        let phase = if leader.is_zero() { T::one() } else { leader.over(T::real(leader.modulus())) };
        let r = phase.scaled(a.modulus().hypot(b.modulus()));
        Self { c: a.over(r).re(), s: b.over(r).conj_if(true), r }
    }

    /// For a real rotation, the one number from which both the cosine and the sine can be recovered: BLAS's `z`.
    pub fn encoded(&self) -> T {
        match T::real(self.c) {
            c if c.modulus() > self.s.modulus() => self.s,
            c if c.is_zero() => T::one(),
            c => T::one() / c,
        }
    }
}

/// Multiplies each pair `(x[i], y[i])` by the real matrix `[h11 h12; h21 h22]`.
fn apply<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>, [h11, h21, h12, h22]: [T::Real; 4]) {
    transform_pairs(x, y, |x, y| (x.scaled(h11) + y.scaled(h12), x.scaled(h21) + y.scaled(h22)));
}

/// Rotates each pair `(x[i], y[i])` by the angle with cosine `c` and sine `s`.
pub fn rot<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>, c: T::Real, s: T::Real) {
    apply(x, y, [c, -s, s, c]);
}

/// A modified Givens transformation. BLAS stores it as a flag and `[h11, h21, h12, h22]`, of which the entries that
/// the flag implies are neither read nor written.
#[derive(Clone, Copy)]
pub enum Modified<T> {
    /// Flag -2.
    Identity,
    /// Flag -1: all four entries.
    Full([T; 4]),
    /// Flag 0: `h21` and `h12`, with ones on the diagonal.
    OffDiagonal(T, T),
    /// Flag 1: `h11` and `h22`, with -1 below them and 1 above.
    Diagonal(T, T),
}

impl<T: Real> Modified<T> {
    /// `rotmg`: the transformation that zeroes the second element of `(√d1 x, √d2 y)`. Updates `d1`, `d2` and `x`.
    pub fn new([d1, d2, x]: &mut [T; 3], y: T) -> Self {
        let (zero, one) = (T::zero(), T::one());
        let (p1, p2) = (*d1 * *x, *d2 * y);
        let mut form;
        if *d1 >= zero && p2.is_zero() {
            return Self::Identity;
        } else if *d1 >= zero && (p1 * *x).abs() > (p2 * y).abs() && one + p2 / p1 * (y / *x) > zero {
            let (h21, h12) = (-y / *x, p2 / p1);
            let u = one - h12 * h21;
            (form, *d1, *d2, *x) = (Self::OffDiagonal(h21, h12), *d1 / u, *d2 / u, *x * u);
        } else if *d1 >= zero && p2 * y >= zero {
            let (h11, h22) = (p1 / p2, *x / y);
            let u = one + h11 * h22;
            (form, *d1, *d2, *x) = (Self::Diagonal(h11, h22), *d2 / u, *d1 / u, y * u);
        } else {
            (*d1, *d2, *x) = (zero, zero, zero);
            return Self::Full([zero; 4]);
        }
        // Each weight is kept within 4096² of 1, at the expense of its row of the matrix.
        let limit = T::from_f64(4096.0);
        for (row, weight) in [d1, d2].into_iter().enumerate() {
            while weight.is_finite() && !weight.is_zero() && weight.abs().max(weight.abs().recip()) >= limit * limit {
                let factor = if weight.abs() > one { limit } else { limit.recip() };
                let mut entries = form.entries();
                *weight /= factor * factor;
                entries[row] *= factor;
                entries[row + 2] *= factor;
                *x *= if row == 0 { factor } else { one };
                form = Self::Full(entries);
            }
        }
        form
    }

    /// The transformation that BLAS's five numbers stand for.
    pub fn decode([flag, h11, h21, h12, h22]: [T; 5]) -> Self {
        match flag {
            _ if flag == T::from_f64(-2.0) => Self::Identity,
            _ if flag < T::zero() => Self::Full([h11, h21, h12, h22]),
            _ if flag.is_zero() => Self::OffDiagonal(h21, h12),
            _ => Self::Diagonal(h11, h22),
        }
    }

    /// Sets those of BLAS's five numbers that count.
    pub fn encode(self, param: &mut [T; 5]) {
        match self {
            Self::Identity => param[0] = T::from_f64(-2.0),
            Self::Full([h11, h21, h12, h22]) => *param = [-T::one(), h11, h21, h12, h22],
            Self::OffDiagonal(h21, h12) => (param[0], param[2], param[3]) = (T::zero(), h21, h12),
            Self::Diagonal(h11, h22) => (param[0], param[1], param[4]) = (T::one(), h11, h22),
        }
    }

    fn entries(self) -> [T; 4] {
        let (zero, one) = (T::zero(), T::one());
        match self {
            Self::Identity => [one, zero, zero, one],
            Self::Full(entries) => entries,
            Self::OffDiagonal(h21, h12) => [one, h21, h12, one],
            Self::Diagonal(h11, h22) => [h11, -one, one, h22],
        }
    }
}

/// Multiplies each pair `(x[i], y[i])` by a modified Givens transformation.
pub fn rotm<T: Field>(x: Vector<'_, T>, y: Vector<'_, T>, transformation: Modified<T::Real>) {
    if !matches!(transformation, Modified::Identity) {
        apply(x, y, transformation.entries());
    }
}
