//! Arguments that know their name and position, so that a refusal can blame one, and the checks that routines share.

use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::ptr::NonNull;

use crate::error::{Error, error};
use crate::ffi::nd::blas::*;
use crate::kernels::blas::{Field, Matrix, Vector};

/// Why a call failed.
pub struct Refusal {
    /// The position of the bad argument, counted from 1, if one was bad.
    pub position: Option<i32>,
    pub error: Error,
}

pub type Checked<T> = Result<T, Refusal>;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { position: None, error }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.error
    }
}

/// An argument of an export.
#[derive(Clone, Copy)]
pub struct Arg<V> {
    pub value: V,
    name: &'static str,
    position: i32,
}

pub type Int = Arg<i32>;
pub type Letter = Arg<c_char>;
pub type Address = Arg<*mut c_void>;

/// A type that exports take. All pointers become an [`Address`].
pub trait Argument: Sized {
    type Plain;

    fn plain(self) -> Self::Plain;

    /// This value as the argument after `position`, which is advanced.
    #[inline(always)]
    fn labelled(self, name: &'static str, position: &mut i32) -> Arg<Self::Plain> {
        *position += 1;
        Arg { value: self.plain(), name, position: *position }
    }
}

macro_rules! arguments {
    ($([$($generic:ident)?] $type:ty => $plain:ty),*) => {$(
        impl<$($generic)?> Argument for $type {
            type Plain = $plain;

            #[inline(always)]
            fn plain(self) -> $plain {
                self as $plain
            }
        }
    )*};
}

arguments!([] c_char => Self, [] i32 => Self, [] i64 => Self, [] f32 => Self, [] f64 => Self);
arguments!([T] *const T => *mut c_void, [T] *mut T => *mut c_void);

/// An argument that gives a number of type `T`: a real one by value, or a complex one by address.
pub trait Factor<T>: Copy {
    unsafe fn get(self) -> Checked<T>;
}

impl<T: Field<Real = f32>> Factor<T> for Arg<f32> {
    unsafe fn get(self) -> Checked<T> {
        Ok(T::real(self.value))
    }
}

impl<T: Field<Real = f64>> Factor<T> for Arg<f64> {
    unsafe fn get(self) -> Checked<T> {
        Ok(T::real(self.value))
    }
}

impl<T: Field> Factor<T> for Address {
    #[inline(always)]
    unsafe fn get(self) -> Checked<T> {
        // SAFETY: the address of a factor is null or holds one `T`.
        unsafe { self.read() }
    }
}

/// How a matrix lies in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Major {
    Row,
    Column,
}

/// What is done to a matrix before it is used.
#[derive(Clone, Copy)]
pub struct Transposition {
    pub transposed: bool,
    pub conjugated: bool,
}

impl<V: Copy> Arg<V> {
    /// The refusal that goes on with `complaint` after naming this argument.
    #[cold]
    #[inline(never)]
    pub fn refuse(self, complaint: impl Display) -> Refusal {
        let error = error!(Argument, "parameter {} ({}) {complaint}", self.position, self.name);
        Refusal { position: Some(self.position), error }
    }
}

impl<V: Copy + Display> Arg<V> {
    /// The value if `holds`, else a refusal saying what it must be.
    #[inline(always)]
    pub fn must_be(self, holds: bool, what: &str) -> Checked<V> {
        if holds { Ok(self.value) } else { Err(self.refuse(format_args!("must be {what}, but is {}", self.value))) }
    }
}

impl Int {
    #[inline(always)]
    pub fn at_least(self, least: usize) -> Checked<usize> {
        let value = usize::try_from(self.value).ok().filter(|&value| value >= least);
        value.ok_or_else(|| self.refuse(format_args!("must be at least {least}, but is {}", self.value)))
    }

    #[inline(always)]
    pub fn size(self) -> Checked<usize> {
        self.at_least(0)
    }

    #[inline(always)]
    pub fn nonzero(self) -> Checked<Self> {
        self.must_be(self.value != 0, "other than 0").map(|_| self)
    }

    #[inline(always)]
    pub fn positive(self) -> Checked<Self> {
        self.at_least(1).map(|_| self)
    }

    /// Whether the value is `yes`. The only other choice is `no`.
    #[inline(always)]
    fn either(self, yes: i32, no: i32, what: &str) -> Checked<bool> {
        Ok(self.must_be(self.value == yes || self.value == no, what)? == yes)
    }

    #[inline(always)]
    pub fn major(self) -> Checked<Major> {
        let by_rows = self.either(ND_ROW_MAJOR, ND_COL_MAJOR, "101 (row-major) or 102 (column-major)")?;
        Ok(if by_rows { Major::Row } else { Major::Column })
    }

    #[inline(always)]
    pub fn is_lower(self) -> Checked<bool> {
        self.either(ND_LOWER, ND_UPPER, "121 (upper) or 122 (lower)")
    }

    #[inline(always)]
    pub fn is_unit(self) -> Checked<bool> {
        self.either(ND_UNIT, ND_NON_UNIT, "131 (non-unit) or 132 (unit)")
    }

    #[inline(always)]
    pub fn is_right(self) -> Checked<bool> {
        self.either(ND_RIGHT, ND_LEFT, "141 (left) or 142 (right)")
    }

    #[inline(always)]
    pub fn transposition(self) -> Checked<Transposition> {
        let known = (ND_NO_TRANS..=ND_CONJ_TRANS).contains(&self.value);
        let code = self.must_be(known, "111 (no transpose), 112 (transpose) or 113 (conjugate transpose)")?;
        Ok(Transposition { transposed: code != ND_NO_TRANS, conjugated: code == ND_CONJ_TRANS })
    }
}

impl Letter {
    /// The letter in upper case, which must be among `choices`.
    pub fn one_of(self, choices: &str) -> Checked<char> {
        let given = char::from(self.value as u8);
        let letter = Some(given.to_ascii_uppercase()).filter(|&letter| choices.contains(letter));
        letter.ok_or_else(|| self.refuse(format_args!("must be one of the letters {choices}, but is {given:?}")))
    }
}

impl Address {
    /// The address of the first element. If there is none, any address will do.
    #[inline(always)]
    pub fn first<T>(self, empty: bool) -> Checked<*mut T> {
        match self.value.cast::<T>() {
            _ if empty => Ok(NonNull::dangling().as_ptr()),
            first if first.is_null() => Err(self.refuse("is null")),
            first if !first.is_aligned() => Err(self.refuse(format_args!("is not aligned: {first:p}"))),
            first => Ok(first),
        }
    }

    #[inline(always)]
    pub unsafe fn read<T>(self) -> Checked<T> {
        // SAFETY: `first` is aligned and not null, and the caller vouches for one `T` there.
        self.first::<T>(false).map(|first| unsafe { first.read() })
    }

    /// `len` adjacent elements.
    #[inline(always)]
    pub unsafe fn run<'a, T: Copy>(self, len: usize) -> Checked<Vector<'a, T>> {
        // SAFETY: `first` checks the address, and the caller vouches for `len` elements there.
        Ok(unsafe { Vector::new(self.first(len == 0)?, len, 1) })
    }

    /// `len` elements. With a negative increment this is the address of the last one.
    #[inline(always)]
    pub unsafe fn vector<'a, T: Copy>(self, len: usize, increment: Int) -> Checked<Vector<'a, T>> {
        let (lowest, step) = (self.first::<T>(len == 0)?, increment.value as isize);
        // SAFETY: `lowest` is checked, and the caller vouches for `len` elements from it on, `|step|` apart.
        Ok(unsafe { Vector::new(lowest.wrapping_offset(len.saturating_sub(1) as isize * -step.min(0)), len, step) })
    }

    /// The matrix of this shape with leading dimension `leading`.
    #[inline(always)]
    pub unsafe fn matrix<'a, T: Copy>(self, major: Major, [m, n]: [usize; 2], leading: Int) -> Checked<Matrix<'a, T>> {
        let first = self.first(m == 0 || n == 0)?;
        let step = leading.at_least(if major == Major::Row { n } else { m }.max(1))? as isize;
        // SAFETY: `first` is checked, `step` keeps the elements distinct, and the caller vouches for them.
        Ok(unsafe { Matrix::new(first, [m, n], if major == Major::Row { [step, 1] } else { [1, step] }) })
    }

    /// The matrix that has this shape after `op`.
    #[inline(always)]
    pub unsafe fn operand<'a, T: Copy>(
        self,
        major: Major,
        op: Transposition,
        [m, n]: [usize; 2],
        leading: Int,
    ) -> Checked<Matrix<'a, T>> {
        // SAFETY: the address holds the matrix as it is before `op`, with leading dimension `leading`.
        let stored = unsafe { self.matrix(major, if op.transposed { [n, m] } else { [m, n] }, leading) }?;
        Ok(stored.t_if(op.transposed).conj_if(op.conjugated))
    }
}
