//! Other arrays on the same memory. Each is checked against the storage again, so none can leave it.

use super::{Array, locate};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{Axes, Dims, Layout, Order, Span};

impl Array {
    /// Bytes from the start of the storage to the first element.
    pub(super) fn byte_offset(&self) -> usize {
        self.pin.as_ref().map_or(0, |pin| self.first.addr().get() - pin.block().address().addr())
    }

    /// The array with any `layout` whose first element is `offset` elements from this one's.
    pub fn view(&self, layout: Layout, offset: isize) -> Result<Self> {
        let Some(pin) = self.pin.as_ref().filter(|_| !layout.is_empty()) else {
            let keeps_label = offset == 0 && !layout.is_empty() && self.pin.is_none();
            return Ok(if keeps_label { self.rearranged(layout) } else { Self::outline(self.dtype, layout) });
        };
        // A string array's bytes start after one offset per string, so only all of them can be viewed.
        let whole = offset == 0 && layout.len() == self.len() && layout.reach() == self.layout.reach();
        ensure!(self.dtype != DType::Utf8 || whole, DType, "part of a string array cannot be viewed");
        let start = self.byte_offset().wrapping_add_signed(offset.saturating_mul(self.dtype.width() as isize));
        let first = locate(pin.block(), start, self.dtype, &layout)?;
        Ok(Self { first, dtype: self.dtype, layout, pin: Some(pin.clone()) })
    }

    /// The same bytes read as another dtype of the same width.
    pub fn reinterpreted(&self, dtype: DType) -> Result<Self> {
        let fits = dtype.width() == self.dtype.width() && (dtype == DType::Utf8) == (self.dtype == DType::Utf8);
        ensure!(fits, DType, "{} cannot be read as {dtype}", self.dtype);
        let first = self.first;
        ensure!(
            first.addr().get().is_multiple_of(dtype.alignment()),
            Argument,
            "the address {first:p} is not aligned for {dtype}"
        );
        Ok(Self { dtype, ..self.clone() })
    }

    /// The bytes from the first element on, as a row-major array of `dtype` and `shape`.
    pub fn as_dense(&self, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self { dtype, ..self.clone() }.view(Layout::dense(shape, Order::C)?, 0)
    }

    /// The real and the imaginary parts of a complex array.
    pub fn parts(&self) -> Result<[Self; 2]> {
        ensure!(self.dtype.is_complex(), DType, "a {} array is not complex", self.dtype);
        let components = Self { dtype: self.dtype.component(), ..self.clone() };
        if self.is_empty() {
            return Ok([components.clone(), components]);
        }
        let strides: Dims<isize> = self.layout.strides().iter().map(|stride| stride.saturating_mul(2)).collect();
        let layout = Layout::new(self.shape(), &strides)?;
        Ok([components.view(layout.clone(), 0)?, components.view(layout, 1)?])
    }

    /// The view whose axis `i` is this array's axis `axes[i]`.
    pub fn permuted(&self, axes: &[i64]) -> Result<Self> {
        self.view(self.layout.permuted(axes)?, 0)
    }

    /// The view with the axes in reverse order.
    #[must_use]
    pub fn transposed(&self) -> Self {
        self.rearranged(self.layout.transposed())
    }

    /// The view with `axes` moved behind the others.
    #[must_use]
    pub fn with_last(&self, axes: Axes) -> Self {
        self.rearranged(self.layout.with_last(axes))
    }

    /// For a `layout` that reaches exactly the same elements.
    fn rearranged(&self, layout: Layout) -> Self {
        Self { first: self.first, dtype: self.dtype, layout, pin: self.pin.clone() }
    }

    /// The view that `span` selects along `axis`.
    pub fn sliced(&self, axis: usize, span: Span) -> Result<Self> {
        let (layout, offset) = self.layout.sliced(axis, span)?;
        self.view(layout, offset)
    }

    /// Slice number `index` of those that span `axes`: ND4J's tensor along dimension.
    pub fn slice_along(&self, axes: Axes, index: usize) -> Result<Self> {
        let (layout, offset) = self.layout.slice_along(axes, index)?;
        self.view(layout, offset)
    }

    /// The view of one `index` along `axis`, without that axis. Negative numbers count from the end.
    pub fn indexed(&self, axis: i64, index: i64) -> Result<Self> {
        let chosen = Axes::one(axis, self.rank())?;
        let size = chosen.count(self.shape()) as i64;
        ensure!(
            (-size..size).contains(&index),
            Argument,
            "index {index} is out of range for axis {axis} of size {size}"
        );
        self.slice_along(chosen.others(), index.rem_euclid(size) as usize)
    }

    /// The view stretched to `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        self.view(self.layout.broadcast(shape)?, 0)
    }

    /// The view of shape `shape` with the same row-major order, or `None` if only a copy could have it.
    pub fn reshaped(&self, shape: &[usize]) -> Result<Option<Self>> {
        Ok(self.layout.reshaped(shape)?.map(|layout| self.rearranged(layout)))
    }
}
