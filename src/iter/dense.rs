//! Arrays as plain row-major slices, for kernels that are not a map or a reduction. An array that does not lie
//! that way already, or has another dtype, goes through a temporary.
//!
//! While a closure here runs, it reaches the arrays only through the slices that it was given: it is `Send`, so it
//! captures no array, and no array is kept in a thread-local. One that needs other arrays gets them from a `_beside`
//! function.

use std::slice;

use super::copy::{copy, temporary, write_back};
use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::dtype::{Element, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::{Axes, Order};
use crate::math::cast::{Cast, converter};
use crate::runtime::{self, settings};

fn is_slice<T: Element>(array: &Array) -> bool {
    array.dtype() == T::DTYPE && array.layout().is_dense(Order::C)
}

fn is_slice_apart<T: Element>(array: &Array, others: &[&Array]) -> bool {
    is_slice::<T>(array) && others.iter().all(|other| array.aliasing(other) == Aliasing::Disjoint)
}

/// `array` if it is a slice of `T` apart from `others`, else a copy that is.
fn as_input<T: Element>(array: &Array, others: &[&Array]) -> Result<Array> {
    if is_slice_apart::<T>(array, others) { Ok(array.clone()) } else { temporary(array, T::DTYPE, Order::C) }
}

/// The elements of an array from [`as_input`].
///
/// # Safety
/// Nothing writes them while they are borrowed.
unsafe fn elements<T: Element>(array: &Array) -> Result<&[T]> {
    assert!(is_slice::<T>(array));
    // SAFETY: a checked array that is a dense run of `T`.
    Ok(unsafe { slice::from_raw_parts(array.address()?.cast(), array.len()) })
}

/// Calls `work` with the elements of `array`, as `T` in row-major order.
pub fn read<T: Element, R>(array: &Array, work: impl FnOnce(&[T]) -> Result<R> + Send) -> Result<R> {
    let held = as_input::<T>(array, &[])?;
    // SAFETY: `work` reaches no array that exists now.
    work(unsafe { elements(&held) }?)
}

/// [`read`] for two arrays.
pub fn read_pair<T: Element, R>([x, y]: [&Array; 2], work: impl FnOnce(&[T], &[T]) -> Result<R> + Send) -> Result<R> {
    let (x, y) = (as_input::<T>(x, &[])?, as_input::<T>(y, &[])?);
    // SAFETY: `work` reaches no array that exists now.
    let (x, y) = unsafe { (elements(&x)?, elements(&y)?) };
    work(x, y)
}

/// [`read`] for `work` that also reads or writes `others`. If `array` overlaps one of them, a copy of it is lent.
pub fn read_beside<T: Element, const N: usize>(
    array: &Array,
    others: [&Array; N],
    work: impl FnOnce(&[T], [&Array; N]) -> Result<()> + Send,
) -> Result<()> {
    let held = as_input::<T>(array, &others)?;
    // SAFETY: `work` reaches only the extents of `others`, which lie elsewhere.
    let values = unsafe { elements(&held) }?;
    Array::with_confined(others, |others| work(values, others))
}

/// Calls `work` with the bytes of the elements of `array`, in row-major order.
pub fn read_bytes<R>(array: &Array, work: impl FnOnce(&[u8]) -> Result<R> + Send) -> Result<R> {
    let dense = if array.layout().is_dense(Order::C) { array } else { &temporary(array, array.dtype(), Order::C)? };
    // SAFETY: a checked array that is a dense run of this many bytes, which `work` cannot reach otherwise.
    work(unsafe { slice::from_raw_parts(dense.address()?, dense.len() * dense.dtype().width()) })
}

/// The elements of `array`, as `T` in row-major order.
pub fn to_vec<T: Element>(array: &Array) -> Result<Vec<T>> {
    read(array, |values: &[T]| {
        let mut copy = reserved(values.len())?;
        copy.extend_from_slice(values);
        Ok(copy)
    })
}

/// The only element of `array`, as `T`.
pub fn item<T: Element>(array: &Array) -> Result<T> {
    ensure!(array.len() == 1, Shape, "expected one element, not shape {:?}", array.shape());
    read(array, |values: &[T]| Ok(values[0]))
}

/// The only element of a real `array`, exactly.
pub fn scalar(array: &Array) -> Result<Scalar> {
    with_dtype!(reals, array.dtype(), T => item(array).map(T::to_scalar))
}

/// The element of `array` with row-major number `position`, as `T`. No other is read.
pub fn element<T: Element>(array: &Array, position: usize) -> Result<T> {
    ensure!(position < array.len(), Argument, "position {position} is out of range for {array}");
    let (width, mut value) = (array.dtype().width(), T::default());
    // SAFETY: an element of a checked array.
    let bytes = unsafe {
        slice::from_raw_parts(array.address()?.offset(array.layout().offset_of(position) * width as isize), width)
    };
    converter(array.dtype(), T::DTYPE)?(bytes, bytemuck::bytes_of_mut(&mut value));
    Ok(value)
}

/// Calls `work` with `inputs` as `T` and `output` as `U`, all row-major. The output slice holds anything, and
/// `work` must set all of it.
pub fn write<T: Element, U: Element, const N: usize>(
    inputs: [&Array; N],
    output: &Array,
    work: impl FnOnce([&[T]; N], &mut [U]) -> Result<()> + Send,
) -> Result<()> {
    let target = if is_slice::<U>(output) { output.clone() } else { Array::unfilled(U::DTYPE, output.shape())? };
    with_slices(inputs, &target, output, work)
}

/// [`write`] for `work` that also reads the output, whose slice starts with the array's values.
pub fn update<T: Element, U: Element, const N: usize>(
    inputs: [&Array; N],
    output: &Array,
    work: impl FnOnce([&[T]; N], &mut [U]) -> Result<()> + Send,
) -> Result<()> {
    with_slices(inputs, &as_input::<U>(output, &[])?, output, work)
}

/// [`write`] for `work` that takes `others` as arrays. If `output` overlaps one of them, it is set afterwards.
pub fn write_beside<T: Element, const N: usize>(
    output: &Array,
    others: [&Array; N],
    work: impl FnOnce(&mut [T], [&Array; N]) -> Result<()> + Send,
) -> Result<()> {
    with_slice_beside(output, others, || Array::unfilled(T::DTYPE, output.shape()), work)
}

/// [`write_beside`] for `work` that also reads the output, as in [`update`].
pub fn update_beside<T: Element, const N: usize>(
    output: &Array,
    others: [&Array; N],
    work: impl FnOnce(&mut [T], [&Array; N]) -> Result<()> + Send,
) -> Result<()> {
    with_slice_beside(output, others, || temporary(output, T::DTYPE, Order::C), work)
}

/// `stand_in` makes a new row-major array of `T` with the shape of `output`.
fn with_slice_beside<T: Element, const N: usize>(
    output: &Array,
    others: [&Array; N],
    stand_in: impl FnOnce() -> Result<Array>,
    work: impl FnOnce(&mut [T], [&Array; N]) -> Result<()> + Send,
) -> Result<()> {
    output.address_for_writing()?;
    if output.is_empty() {
        return Ok(());
    }
    let stand_in = (!is_slice_apart::<T>(output, &others)).then(stand_in).transpose()?;
    let target = stand_in.as_ref().unwrap_or(output);
    // SAFETY: a dense run of `T`. `work` reaches only the extents of `others`, which lie elsewhere.
    let values = unsafe { slice::from_raw_parts_mut(target.address()?.cast::<T>(), target.len()) };
    Array::with_confined(others, |others| work(values, others))?;
    stand_in.map_or(Ok(()), |stand_in| write_back(&stand_in, output))
}

/// `target` is `output` itself or stands in for it.
fn with_slices<T: Element, U: Element, const N: usize>(
    inputs: [&Array; N],
    target: &Array,
    output: &Array,
    work: impl FnOnce([&[T]; N], &mut [U]) -> Result<()> + Send,
) -> Result<()> {
    output.address_for_writing()?;
    if output.is_empty() {
        return Ok(());
    }
    let held = inputs.map(|input| as_input::<T>(input, &[target]));
    let mut slices = [&[][..]; N];
    for (slice, array) in slices.iter_mut().zip(&held) {
        // SAFETY: `work` writes only `target`, which lies elsewhere.
        *slice = unsafe { elements(array.as_ref().map_err(Clone::clone)?) }?;
    }
    // SAFETY: `target` is a dense run of `U`, and no input slice overlaps it.
    work(slices, unsafe { slice::from_raw_parts_mut(target.address()?.cast(), target.len()) })?;
    if is_slice::<U>(output) { Ok(()) } else { write_back(target, output) }
}

/// Sets `output` to `input`, which has the same shape, with `work` applied in place to each slice that spans `axes`.
/// Slices come as `T` in row-major order, and are shared out over threads; `cost` is per element.
pub fn transform_slices<T: Element>(
    input: &Array,
    output: &Array,
    axes: Axes,
    cost: usize,
    work: impl Fn(&mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    ensure!(input.layout().same_shape(output.layout()), Shape, "{input} and {output} differ in shape");
    let len = axes.count(input.shape());
    let many = axes.others().count(input.shape()) >= settings::slice_threshold();
    let cost = if many { len.saturating_mul(cost) } else { 0 };
    let (input, output) = (input.with_last(axes), output.with_last(axes));
    if is_slice::<T>(&input) && input.aliasing(&output) == Aliasing::Disjoint {
        // Each slice is copied just before its turn, while the cache holds it.
        return write([&input], &output, |[from]: [&[T]; 1], to: &mut [T]| {
            runtime::split_mut(to, len, cost, |first, to| {
                to.chunks_mut(len).zip(from[first * len..].chunks(len)).try_for_each(|(to, from)| {
                    to.copy_from_slice(from);
                    work(to)
                })
            })
        });
    }
    output.address_for_writing()?;
    let target = match is_slice::<T>(&output) {
        true => copy(&input, &output).map(|()| output.clone())?,
        false => temporary(&input, T::DTYPE, Order::C)?,
    };
    with_slices([], &target, &output, |[]: [&[T]; 0], values: &mut [T]| {
        runtime::split_mut(values, len, cost, |_, values| values.chunks_mut(len).try_for_each(&work))
    })
}

/// Cuts `inputs` and `output`, as row-major `T`, into `rows` equal runs each, and calls `work` with the number and the
/// runs of every row. Rows are shared out over threads; `cost` is per element of the first input.
pub fn map_rows<T: Element, const N: usize>(
    inputs: [&Array; N],
    output: &Array,
    rows: usize,
    cost: usize,
    work: impl Fn(usize, [&[T]; N], &mut [T]) + Sync,
) -> Result<()> {
    write(inputs, output, |inputs: [&[T]; N], output: &mut [T]| {
        let (lens, len) = (inputs.map(|input| input.len() / rows), output.len() / rows);
        runtime::split_mut(output, len, lens[0].saturating_mul(cost), |first, part| {
            for (row, output) in (first..).zip(part.chunks_mut(len)) {
                work(row, std::array::from_fn(|k| &inputs[k][row * lens[k]..][..lens[k]]), output);
            }
            Ok(())
        })
    })
}

/// Sets `output` to `values`, in row-major order.
pub fn store(values: &[i64], output: &Array) -> Result<()> {
    write([], output, |[]: [&[i64]; 0], target: &mut [i64]| {
        target.copy_from_slice(values);
        Ok(())
    })
}
