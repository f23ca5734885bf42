//! The four types that BLAS computes in.

use std::fmt::Display;
use std::ops::Neg;

use fearless_simd::SimdFloatElement;
use nativeops_faer::{Product, Spectral};
use num_complex::Complex;
use num_traits::{Float, NumAssign, Zero};

use crate::dtype::Element;
use crate::math::Cast;

/// `f32`, `f64`, or a complex number of either.
pub trait Field: Element + NumAssign + Neg<Output = Self> + Product {
    /// The type of each part.
    type Real: Real;
    /// Whether there is an imaginary part.
    const COMPLEX: bool = size_of::<Self>() > size_of::<Self::Real>();

    /// The number with these parts. A real type drops the second.
    fn new(re: Self::Real, im: Self::Real) -> Self;
    /// The real part.
    fn re(self) -> Self::Real;
    /// The imaginary part.
    fn im(self) -> Self::Real;

    /// A real number.
    #[inline(always)]
    fn real(re: Self::Real) -> Self {
        Self::new(re, Self::Real::zero())
    }

    /// The conjugate if `conjugate` holds, else the number itself.
    #[inline(always)]
    fn conj_if(self, conjugate: bool) -> Self {
        if Self::COMPLEX && conjugate { Self::new(self.re(), -self.im()) } else { self }
    }

    /// The product with a real number.
    #[inline(always)]
    fn scaled(self, factor: Self::Real) -> Self {
        Self::new(self.re() * factor, self.im() * factor)
    }

    /// `|re| + |im|`: what BLAS takes for the size of a number.
    #[inline(always)]
    fn abs1(self) -> Self::Real {
        if Self::COMPLEX { self.re().abs() + self.im().abs() } else { self.re().abs() }
    }

    /// The distance from 0.
    #[inline(always)]
    fn modulus(self) -> Self::Real {
        if Self::COMPLEX { self.re().hypot(self.im()) } else { self.re().abs() }
    }

    /// The quotient. Unlike `/` it does not square a complex divisor, which could overflow.
    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        if !Self::COMPLEX {
            return self / divisor;
        }
        let size = divisor.re().abs().max(divisor.im().abs());
        let shrunk = |value: Self| Self::new(value.re() / size, value.im() / size);
        shrunk(self) / shrunk(divisor)
    }
}

/// `f32` or `f64`.
pub trait Real: Field<Real = Self> + Float + Cast + SimdFloatElement + Spectral + Display {}

macro_rules! fields {
    ($($type:ty),*) => {$(
        impl Real for $type {}

        impl Field for $type {
            type Real = Self;

            #[inline(always)]
            fn new(re: Self, _: Self) -> Self {
                re
            }
            #[inline(always)]
            fn re(self) -> Self {
                self
            }
            #[inline(always)]
            fn im(self) -> Self {
                0.0
            }
        }

        impl Field for Complex<$type> {
            type Real = $type;

            #[inline(always)]
            fn new(re: $type, im: $type) -> Self {
                Self { re, im }
            }
            #[inline(always)]
            fn re(self) -> $type {
                self.re
            }
            #[inline(always)]
            fn im(self) -> $type {
                self.im
            }
        }
    )*};
}

fields!(f32, f64);
