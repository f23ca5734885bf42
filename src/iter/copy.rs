//! Copies, casts and fills, and the temporaries that are made with them.

use bytemuck::bytes_of_mut;

use super::plane::transfer;
use super::tiling::{Operand, Tiling};
use crate::array::{Aliasing, Array};
use crate::buffer::Fill;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::layout::{Dims, Layout, Order};
use crate::math::cast::check_conversion;
use crate::math::cast::converter;
use crate::{runtime, stats};

/// Sets `target` to `source`, broadcast to its shape and converted to its dtype.
pub fn copy(source: &Array, target: &Array) -> Result<()> {
    check_conversion(source.dtype(), target.dtype())?;
    let (from, to) = (source.layout(), target.layout());
    // The empty array of rank 0 has no shape to broadcast to.
    if to.is_nothing() && from.is_empty() {
        return Ok(());
    }
    let small_run = to.is_dense(Order::C) && from.same_addresses(to) && !runtime::worth_splitting(to.len(), 1);
    if small_run && source.dtype() == target.dtype() {
        // SAFETY: both arrays are dense runs of this many bytes, and `copy_from` allows them to overlap.
        unsafe { target.address()?.copy_from(source.address()?, to.len() * target.dtype().width()) };
        return Ok(());
    }
    let operands = [Operand::output(target)?, Operand::input(source, target.shape())?];
    match source.aliasing(target) {
        Aliasing::Disjoint => copy_tiles(target, &operands),
        Aliasing::Identical if source.dtype() == target.dtype() => Ok(()),
        _ => copy(&temporary(source, source.dtype(), to.order())?, target),
    }
}

fn copy_tiles(target: &Array, operands: &[Operand; 2]) -> Result<()> {
    if target.is_empty() {
        return Ok(());
    }
    let tiling = Tiling::new(target.shape(), operands);
    let cost = (operands[0].dtype.width() + operands[1].dtype.width()).div_ceil(8);
    tiling.for_each(tiling.tile(false, cost), cost, |&[to, from, ..], rows, columns, scratch, ()| {
        // SAFETY: tiles of checked, disjoint arrays; no other thread has this tile of the target.
        unsafe { transfer(from, to, rows, columns, scratch) }
    })
}

/// Sets every element of `target` to `value`, converted to its dtype.
pub fn fill(target: &Array, value: Scalar) -> Result<()> {
    let (dtype, bits) = match value {
        Scalar::Float(value) => (DType::F64, value.to_bits()),
        Scalar::Int(value) => (DType::I64, value as u64),
        Scalar::Unsigned(value) => (DType::U64, value),
    };
    let mut element = 0u128;
    converter(dtype, target.dtype())?(
        bytemuck::bytes_of(&bits),
        &mut bytes_of_mut(&mut element)[..target.dtype().width()],
    );
    let source =
        Operand { first: (&raw mut element).cast(), dtype: target.dtype(), strides: Dims::from_elem(0, target.rank()) };
    copy_tiles(target, &[Operand::output(target)?, source])
}

/// A new dense array with the values of `source`, in `dtype` and `order`. Strings can be copied too.
pub fn duplicate(source: &Array, dtype: DType, order: Order) -> Result<Array> {
    let layout = if source.layout().is_nothing() { Layout::nothing() } else { Layout::dense(source.shape(), order)? };
    if (source.dtype(), dtype) == (DType::Utf8, DType::Utf8) {
        let in_memory_order = if order == Order::C { source.clone() } else { source.transposed() };
        return in_memory_order.strings_as(layout);
    }
    check_conversion(source.dtype(), dtype)?;
    let target = Array::allocate(dtype, layout, Fill::Any)?;
    copy(source, &target)?;
    Ok(target)
}

/// [`duplicate`] for a copy that no caller asked for, which `nd_stats` counts.
pub fn temporary(source: &Array, dtype: DType, order: Order) -> Result<Array> {
    let copy = duplicate(source, dtype, order)?;
    stats::BYTES_COPIED.add(copy.len() * dtype.width());
    Ok(copy)
}

/// `source` itself if it has `dtype`, else a converted copy.
pub fn cast(source: &Array, dtype: DType) -> Result<Array> {
    if source.dtype() == dtype { Ok(source.clone()) } else { temporary(source, dtype, source.layout().order()) }
}

/// The elements of `source` in row-major order under another shape: a view if there is one, else of a copy.
pub fn reshape(source: &Array, shape: &[usize]) -> Result<Array> {
    match source.reshaped(shape)? {
        Some(view) => Ok(view),
        None => reshape(&temporary(source, source.dtype(), Order::C)?, shape),
    }
}

/// Lets `write` fill `target` as if it had `shape`, pairing elements in row-major order. If no view has that
/// shape, `write` gets a new array that holds anything, which is then copied.
pub fn write_as(target: &Array, shape: &[usize], write: impl FnOnce(&Array) -> Result<()>) -> Result<()> {
    if target.shape() == shape {
        return write(target);
    }
    let len = Layout::dense(shape, Order::C)?.len();
    ensure!(
        len == target.len(),
        Shape,
        "the result has shape {shape:?}, which does not fill the output {:?}",
        target.shape()
    );
    if let Some(view) = target.reshaped(shape)? {
        return write(&view);
    }
    let dense = Array::unfilled(target.dtype(), shape)?;
    write(&dense)?;
    write_back(&reshape(&dense, target.shape())?, target)
}

/// Lets `write` fill `target` as if it had `dtype`. If it has another, `write` gets a new array that holds anything,
/// which is then converted.
pub fn write_in(target: &Array, dtype: DType, write: impl FnOnce(&Array) -> Result<()>) -> Result<()> {
    if target.dtype() == dtype {
        return write(target);
    }
    let result = Array::unfilled(dtype, target.shape())?;
    write(&result)?;
    write_back(&result, target)
}

/// Copies a result that had to be computed elsewhere, and counts that.
pub(super) fn write_back(result: &Array, target: &Array) -> Result<()> {
    stats::BYTES_COPIED.add(target.len() * target.dtype().width());
    copy(result, target)
}
