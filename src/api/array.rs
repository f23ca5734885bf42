//! The array type: making one, viewing it and reading it.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{Bool, Complex, DType, Element, bf16, f16};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order, Span, resolve_axis, resolve_shape};

/// A Rust type that an array can be made from and read as: `bool`, an integer, a float or a complex number.
pub trait Value: Copy + Sync {
    #[doc(hidden)]
    type Stored: Element + From<Self> + Into<Self>;
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {
        $(impl Value for $type {
            type Stored = Self;
        })*
    };
}

stored_as_they_are!(i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, Complex<f32>, Complex<f64>);

impl Value for bool {
    type Stored = Bool;
}

/// An n-dimensional array of any [`DType`]. It never changes, and its clones and views share its memory.
///
/// Negative axes and indices count from the end.
///
/// ```
/// use nativeops::NdArray;
///
/// let x = NdArray::new(&[1.0f32, 2.0, 3.0, 4.0], &[2, 2])?;
/// assert_eq!(x.transpose().to_string(), "[[1. 3.]\n [2. 4.]]");
/// assert_eq!(x.index(0, 5).unwrap_err().to_string(), "index 5 is out of range for axis 0 of size 2");
/// # nativeops::Result::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct NdArray(pub(super) Array);

#[expect(unsafe_code)]
// SAFETY: nothing writes the elements once they are in an `NdArray`, and any thread may count or drop a pin.
unsafe impl Send for NdArray {}
#[expect(unsafe_code)]
// SAFETY: as above.
unsafe impl Sync for NdArray {}

impl NdArray {
    /// An array with a copy of `values`, which are in row-major order.
    pub fn new<T: Value>(values: &[T], shape: &[usize]) -> Result<Self> {
        let array = Array::unfilled(T::Stored::DTYPE, shape)?;
        ensure!(array.len() == values.len(), Shape, "{} values do not fill shape {shape:?}", values.len());
        iter::write::<T::Stored, T::Stored, 0>([], &array, |[], stored| {
            stored.iter_mut().zip(values).for_each(|(stored, &value)| *stored = value.into());
            Ok(())
        })?;
        Ok(Self(array))
    }

    /// An array of zeros, or of empty strings.
    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Self> {
        Array::zeros(dtype, shape, Order::C).map(Self)
    }

    /// An array with a copy of `strings`, which are in row-major order.
    ///
    /// ```
    /// let words = nativeops::NdArray::from_strings(&["één", "twee"], &[2])?;
    /// assert_eq!(words.strings()?[0], "één".as_bytes());
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn from_strings<S: AsRef<[u8]>>(strings: &[S], shape: &[usize]) -> Result<Self> {
        Array::from_strings(strings, Layout::dense(shape, Order::C)?).map(Self)
    }

    /// The element type.
    pub fn dtype(&self) -> DType {
        self.0.dtype()
    }

    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The element with one index for each axis, converted to `T`.
    ///
    /// ```
    /// let x = nativeops::NdArray::new(&[1, 2, 3, 4], &[2, 2])?;
    /// assert_eq!(x.get::<f64>(&[-1, 0])?, 3.0);
    /// assert!(x.get::<f64>(&[0]).is_err());
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn get<T: Value>(&self, indices: &[i64]) -> Result<T> {
        ensure!(indices.len() == self.0.rank(), Shape, "{} needs an index for each axis, not {indices:?}", self.0);
        let mut last_first = indices.iter().enumerate().rev();
        let element = last_first.try_fold(self.0.clone(), |view, (axis, &index)| view.indexed(axis as i64, index))?;
        iter::item::<T::Stored>(&element).map(Into::into)
    }

    /// The elements in row-major order, converted to `T`.
    pub fn to_vec<T: Value>(&self) -> Result<Vec<T>> {
        iter::read(&self.0, |stored: &[T::Stored]| {
            let mut values = reserved(stored.len())?;
            values.extend(stored.iter().map(|&value| value.into()));
            Ok(values)
        })
    }

    /// A copy of the bytes of each string of a string array, in row-major order.
    pub fn strings(&self) -> Result<Vec<Vec<u8>>> {
        self.0.strings()
    }

    /// The view of one `index` along `axis`, without that axis.
    pub fn index(&self, axis: i64, index: i64) -> Result<Self> {
        self.0.indexed(axis, index).map(Self)
    }

    /// The view of every `step`-th element of `range` along `axis`, by Python's rules: bounds beyond an end are
    /// clipped, and a negative step runs from the range's start down to its end.
    ///
    /// ```
    /// let x = nativeops::NdArray::new(&[0, 1, 2, 3, 4], &[5])?;
    /// assert_eq!(x.slice(0, 1..=-1, 2)?.to_vec::<i32>()?, [1, 3]);
    /// assert_eq!(x.slice(0, -2.., 1)?.to_vec::<i32>()?, [3, 4]);
    /// assert_eq!(x.slice(0, ..=0, -2)?.to_vec::<i32>()?, [4, 2, 0]);
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn slice(&self, axis: i64, range: impl RangeBounds<i64>, step: i64) -> Result<Self> {
        let (first, last, edge) = if step > 0 { (i64::MIN, i64::MAX, -1) } else { (i64::MAX, i64::MIN, 0) };
        let past = |index: i64| if index == edge { last } else { index.saturating_add(step.signum()) };
        let start = match range.start_bound() {
            Bound::Included(&index) => index,
            Bound::Excluded(&index) => past(index),
            Bound::Unbounded => first,
        };
        let stop = match range.end_bound() {
            Bound::Included(&index) => past(index),
            Bound::Excluded(&index) => index,
            Bound::Unbounded => last,
        };
        let axis = resolve_axis(axis, self.0.rank())?;
        self.0.sliced(axis, Span::python(start, stop, step, self.shape()[axis])?).map(Self)
    }

    /// The view whose axis `i` is this array's axis `axes[i]`.
    pub fn permute(&self, axes: &[i64]) -> Result<Self> {
        self.0.permuted(axes).map(Self)
    }

    /// The view with the axes in reverse order.
    #[must_use]
    pub fn transpose(&self) -> Self {
        Self(self.0.transposed())
    }

    /// The same elements in row-major order under another shape, of which one size may be -1.
    ///
    /// ```
    /// let x = nativeops::NdArray::zeros(nativeops::DType::U8, &[4, 3])?;
    /// assert_eq!(x.reshape(&[2, -1])?.broadcast(&[5, 2, 6])?.permute(&[2, 0, 1])?.shape(), [6, 5, 2]);
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn reshape(&self, shape: &[i64]) -> Result<Self> {
        iter::reshape(&self.0, &resolve_shape(shape, self.len())?).map(Self)
    }

    /// The view stretched to `shape` by NumPy's rules.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        self.0.broadcast(shape).map(Self)
    }

    /// The values converted to `dtype`. Floats become integers by truncating and saturating, and integers wrap.
    ///
    /// ```
    /// let x = nativeops::NdArray::new(&[2.7, 300.0], &[2])?;
    /// assert_eq!(x.cast(nativeops::DType::U8)?.to_vec::<i32>()?, [2, 255]);
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn cast(&self, dtype: DType) -> Result<Self> {
        iter::cast(&self.0, dtype).map(Self)
    }
}

/// The elements as NumPy prints them.
impl fmt::Display for NdArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::io::print::format(&self.0).unwrap_or_else(|error| format!("<{error}>")))
    }
}
