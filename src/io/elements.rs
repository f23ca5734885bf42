//! Array elements as the bytes of a file.

use bytemuck::{Pod, cast_slice_mut};

use crate::array::Array;
use crate::error::Result;
use crate::layout::{Layout, Order, Span};
use crate::simd::dispatch;
use crate::{iter, runtime};

/// The most bytes that are gathered from a view at a time.
const PIECE: usize = 2 << 20;

/// The order in which an array is saved: column-major if that is how it lies, else row-major.
pub fn stored_order(layout: &Layout) -> Order {
    if layout.is_dense(Order::F) && !layout.is_dense(Order::C) { Order::F } else { Order::C }
}

/// Calls `emit` with consecutive runs of the elements of `array`, in row-major order. Only runs that are not dense
/// in memory are copied.
pub fn in_pieces(array: &Array, emit: &mut (dyn FnMut(&[u8]) -> Result<()> + Send)) -> Result<()> {
    match array.shape().iter().position(|&size| size > 1) {
        Some(axis) if array.len() * array.dtype().width() > PIECE => {
            let (size, half) = (array.shape()[axis], array.shape()[axis] / 2);
            in_pieces(&array.sliced(axis, Span::run(0, half))?, emit)?;
            in_pieces(&array.sliced(axis, Span::run(half, size - half))?, emit)
        }
        _ if array.is_empty() => Ok(()),
        _ => iter::read_bytes(array, emit),
    }
}

/// Reverses the bytes of each word of `width` bytes. `bytes` is aligned for such words.
pub fn swap_bytes(bytes: &mut [u8], width: usize) -> Result<()> {
    fn swap<T: Pod + Send>(bytes: &mut [u8], swapped: impl Fn(T) -> T + Sync) -> Result<()> {
        runtime::split_mut(cast_slice_mut(bytes), 1, 1, |_, words: &mut [T]| {
            dispatch!(_simd => words.iter_mut().for_each(|word| *word = swapped(*word)));
            Ok(())
        })
    }
    match width {
        _ if bytes.is_empty() => Ok(()),
        2 => swap(bytes, u16::swap_bytes),
        4 => swap(bytes, u32::swap_bytes),
        8 => swap(bytes, u64::swap_bytes),
        _ => Ok(()),
    }
}
