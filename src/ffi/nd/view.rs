//! Views, copies and casts.

use std::ffi::c_char;

use super::array::{give, nd_array, per_axis, pinned};
use super::status::{nd_dtype, nd_status};
use crate::dtype::DType;
use crate::ffi::guard::status;
use crate::ffi::pointers::{count, list, store};
use crate::iter;
use crate::layout::{self, Axes, Order, Span, resolve_axis, resolve_shape};

/// A view of `start:stop:step` along `axis`, by Python's rules: negative axes and bounds count from the end, and
/// bounds beyond an end are clipped. So `INT64_MAX` runs to the end, and with a negative step `INT64_MIN` to the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_slice(
    array: *const nd_array,
    axis: i32,
    start: i64,
    stop: i64,
    step: i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe {
        give("nd_slice", out, || {
            let array = pinned(array, "array")?;
            let axis = resolve_axis(axis.into(), array.rank())?;
            array.sliced(axis, Span::python(start, stop, step, array.shape()[axis])?)
        })
    }
}

/// A view of one `index` along `axis`, without that axis. Negative numbers count from the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_index(array: *const nd_array, axis: i32, index: i64, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe { give("nd_index", out, || pinned(array, "array")?.indexed(axis.into(), index)) }
}

/// A view of the real parts of a complex array. An array of real numbers gives a view of itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_real(array: *const nd_array, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe {
        give("nd_real", out, || match pinned(array, "array")? {
            array if array.dtype().is_real() => Ok(array),
            array => array.parts().map(|[real, _]| real),
        })
    }
}

/// A view of the imaginary parts of a complex array. Any other array has none to view, which is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_imag(array: *const nd_array, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe { give("nd_imag", out, || pinned(array, "array")?.parts().map(|[_, imaginary]| imaginary)) }
}

/// A view whose axis `i` is the array's axis `axes[i]`. With `rank` 0 the axes are reversed: a transpose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_permute(
    array: *const nd_array,
    rank: i32,
    axes: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `axes` null or `rank` numbers, and `out` null or writable.
    unsafe {
        give("nd_permute", out, || match (pinned(array, "array")?, per_axis(rank, axes, "axes")?) {
            (array, []) => Ok(array.transposed()),
            (array, axes) => array.permuted(axes),
        })
    }
}

/// The same elements in row-major order under another shape, of which one size may be -1. The result is a view if
/// strides can express it, and otherwise a copy, as in NumPy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_reshape(
    array: *const nd_array,
    rank: i32,
    shape: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `shape` null or `rank` sizes, and `out` null or writable.
    unsafe {
        give("nd_reshape", out, || {
            let array = pinned(array, "array")?;
            iter::reshape(&array, &resolve_shape(per_axis(rank, shape, "shape")?, array.len())?)
        })
    }
}

/// A view stretched to `shape` by NumPy's broadcasting rules. It cannot be an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_broadcast(
    array: *const nd_array,
    rank: i32,
    shape: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `shape` null or `rank` sizes, and `out` null or writable.
    unsafe {
        give("nd_broadcast", out, || {
            pinned(array, "array")?.broadcast(&layout::sizes(per_axis(rank, shape, "shape")?)?)
        })
    }
}

/// A view of tensor along dimension (TAD) number `index`: the sub-array that spans `axes`. TADs are numbered in
/// row-major order of the other axes. For a matrix, axes {1} gives rows and {0} columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_tad(
    array: *const nd_array,
    axis_count: i32,
    axes: *const i64,
    index: i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `axes` null or `axis_count` numbers, and `out` null or writable.
    unsafe {
        give("nd_tad", out, || {
            let array = pinned(array, "array")?;
            array.slice_along(Axes::parse(list(axes, axis_count, "axes")?, array.rank())?, count(index, "index")?)
        })
    }
}

/// Stores how many TADs span `axes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_tad_count(
    array: *const nd_array,
    axis_count: i32,
    axes: *const i64,
    count: *mut i64,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `axes` null or `axis_count` numbers, and `count` null or writable.
    status("nd_tad_count", || unsafe {
        let array = pinned(array, "array")?;
        let axes = Axes::parse(list(axes, axis_count, "axes")?, array.rank())?;
        store(count, "count", axes.others().count(array.shape()) as i64)
    })
}

/// A new dense array with the same values, in `order`: 'c' for row-major or 'f' for column-major.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_copy(array: *const nd_array, order: c_char, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe {
        give("nd_copy", out, || {
            let array = pinned(array, "array")?;
            iter::duplicate(&array, array.dtype(), Order::from_char(order.into())?)
        })
    }
}

/// A new array with the values converted to `dtype`. Floats become integers by truncating and saturating, with NaN
/// as 0; integers wrap; anything but 0 is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cast(array: *const nd_array, dtype: nd_dtype, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    unsafe {
        give("nd_cast", out, || {
            let array = pinned(array, "array")?;
            iter::duplicate(&array, DType::from_code(dtype)?, array.layout().order())
        })
    }
}

/// Sets the elements of `target` to those of `source`, broadcast to its shape and converted to its dtype.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_assign(target: *mut nd_array, source: *const nd_array) -> nd_status {
    // SAFETY: `source` and `target` are null or live handles.
    status("nd_assign", || unsafe {
        let (values, target) = (pinned(source, "source")?, pinned(target, "target")?);
        if crate::ffi::pointers::borrow(source, "source")?.is_literal {
            crate::ops::promotion::ensure_holds(target.dtype(), &values)?;
        }
        iter::copy(&values, &target)
    })
}
