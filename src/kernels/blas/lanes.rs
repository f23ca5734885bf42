//! SIMD registers of any [`Field`]. Complex numbers stay interleaved, as they are in memory.

use fearless_simd::{Select, SimdBase, SimdFloat, SimdFloatElement, SimdMask};
use num_traits::{One, Zero};

use super::{Field, Vector};
use crate::simd::Simd;

type Register<S, T> = <<T as Field>::Real as SimdFloatElement>::Native<S>;

/// The most values in a register.
const MOST: usize = 16;

/// As many values as one register of `S` holds.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd, T: Field>(S, Register<S, T>);

impl<S: Simd, T: Field> Lanes<S, T> {
    const PARTS: usize = Register::<S, T>::LEN;
    /// The number of values.
    pub const LEN: usize = Self::PARTS / if T::COMPLEX { 2 } else { 1 };

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        let mut register = Register::<S, T>::splat(simd, value.re());
        if T::COMPLEX {
            for lane in 0..Self::LEN {
                register[2 * lane + 1] = value.im();
            }
        }
        Self(simd, register)
    }

    /// The values from `address` on.
    ///
    /// # Safety
    /// [`LEN`](Self::LEN) values are readable there.
    #[inline(always)]
    pub unsafe fn load(simd: S, address: *const T) -> Self {
        // Through a slice, the address would be tested for null, and that branch costs a tile its registers.
        let mut register = Register::<S, T>::splat(simd, T::Real::zero());
        // SAFETY: the caller vouches for the memory, and a value is one or two parts.
        unsafe { register.as_mut_slice().as_mut_ptr().copy_from_nonoverlapping(address.cast(), Self::PARTS) };
        Self(simd, register)
    }

    /// The values of `x` from `index` on.
    ///
    /// # Safety
    /// `x` has unit step, and [`LEN`](Self::LEN) elements from there on.
    #[inline(always)]
    pub unsafe fn at(simd: S, x: Vector<'_, T>, index: usize) -> Self {
        // SAFETY: the caller vouches for it.
        unsafe { Self::load(simd, x.address(0).add(index)) }.conj_if(x.is_conjugated())
    }

    /// Stores the values from `address` on.
    ///
    /// # Safety
    /// [`LEN`](Self::LEN) values are writable there.
    #[inline(always)]
    pub unsafe fn store(self, address: *mut T) {
        // SAFETY: as in `load`.
        unsafe { self.1.as_slice().as_ptr().copy_to_nonoverlapping(address.cast(), Self::PARTS) };
    }

    /// The first values of a slice.
    #[inline(always)]
    pub fn of(simd: S, values: &[T]) -> Self {
        // SAFETY: that many are there.
        unsafe { Self::load(simd, values[..Self::LEN].as_ptr()) }
    }

    /// Stores the values at the start of a slice.
    #[inline(always)]
    pub fn put(self, values: &mut [T]) {
        // SAFETY: as in `of`.
        unsafe { self.store(values[..Self::LEN].as_mut_ptr()) }
    }

    /// [`load`](Self::load) of the first `count` values, if those are fewer, and zeros for the rest.
    ///
    /// # Safety
    /// That many values are readable there.
    #[inline(always)]
    pub unsafe fn load_first(simd: S, address: *const T, count: usize) -> Self {
        // SAFETY: the caller vouches for `count` values, and the room holds a register.
        unsafe {
            if count >= Self::LEN {
                return Self::load(simd, address);
            }
            let mut room = [T::zero(); MOST];
            Self::copy_few(address, room.as_mut_ptr(), count);
            Self::load(simd, room.as_ptr())
        }
    }

    /// [`store`](Self::store) of the first `count` values, if those are fewer.
    ///
    /// # Safety
    /// That many values are writable there.
    #[inline(always)]
    pub unsafe fn store_first(self, address: *mut T, count: usize) {
        // SAFETY: as in `load_first`.
        unsafe {
            if count >= Self::LEN {
                return self.store(address);
            }
            let mut room = [T::zero(); MOST];
            self.store(room.as_mut_ptr());
            Self::copy_few(room.as_ptr(), address, count);
        }
    }

    /// Copies fewer values than a register has. A call of `memcpy` would make the caller save its registers.
    #[inline(always)]
    unsafe fn copy_few(from: *const T, to: *mut T, count: usize) {
        for size in [8, 4, 2, 1] {
            if size < Self::LEN && count & size != 0 {
                let done = count & !(2 * size - 1);
                // SAFETY: a part of the `count` values.
                unsafe { to.add(done).copy_from_nonoverlapping(from.add(done), size) };
            }
        }
    }

    /// The conjugates if `conjugate` holds.
    #[inline(always)]
    fn conj_if(self, conjugate: bool) -> Self {
        let signs = T::new(One::one(), One::one()).conj_if(conjugate);
        if T::COMPLEX { Self(self.0, self.1 * Self::splat(self.0, signs).1) } else { self }
    }

    /// The magnitude of each part.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0, self.1.abs())
    }

    /// `self + other`.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0, self.1 + other.1)
    }

    /// `self - other`.
    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self(self.0, self.1 - other.1)
    }

    /// The product of each part with its counterpart.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self(self.0, self.1 * other.1)
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        if !T::COMPLEX {
            return Self(self.0, self.1.mul_add(factor.1, term.1));
        }
        // (a + bi)(c + di) = (a, b) c + (b, a) (-d, d).
        let mut swapped = self.1;
        let mut re = factor.1;
        let mut im = factor.1;
        for part in 0..Self::PARTS {
            (swapped[part], re[part], im[part]) = (self.1[part ^ 1], factor.1[part & !1], factor.1[part | 1]);
        }
        let signs = Self::splat(self.0, T::new(-T::Real::one(), T::Real::one()));
        Self(self.0, swapped.mul_add(im * signs.1, self.1.mul_add(re, term.1)))
    }

    /// Each part, or that of `other` unless it is greater. So a NaN here is passed over.
    #[inline(always)]
    pub fn larger(self, other: Self) -> Self {
        Self(self.0, self.1.simd_gt(other.1).select(self.1, other.1))
    }

    /// Each part, or that of `other` unless it is less.
    #[inline(always)]
    pub fn smaller(self, other: Self) -> Self {
        Self(self.0, self.1.simd_lt(other.1).select(self.1, other.1))
    }

    /// The greatest part.
    #[inline(always)]
    pub fn largest(self) -> T::Real {
        self.1.reduce_max()
    }

    /// Whether any part equals `part`.
    #[inline(always)]
    pub fn contains(self, part: T::Real) -> bool {
        self.1.simd_eq(Register::<S, T>::splat(self.0, part)).any_true()
    }

    /// The value in the first lane.
    #[inline(always)]
    pub fn first(self) -> T {
        T::new(self.1[0], self.1[1])
    }

    /// The sum of the values.
    #[inline(always)]
    pub fn sum(self) -> T {
        if !T::COMPLEX {
            return T::real(self.1.reduce_sum());
        }
        let mut sum = T::zero();
        for lane in 0..Self::LEN {
            sum += T::new(self.1[2 * lane], self.1[2 * lane + 1]);
        }
        sum
    }
}
