//! ND4J's shapeInfo: `2r + 4` words that hold rank, sizes, strides, extras (dtype and flags), ews and order.
//! No other module knows what the words mean.

use smallvec::SmallVec;

use super::intern::Interner;
use super::{Layout, MAX_RANK, Order};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::stats;

/// The words of a shapeInfo.
pub type Words = SmallVec<[i64; 16]>;

/// The flag of an array without elements.
pub const EMPTY: i64 = 8;

const COMPLEX: i64 = 1 << 9;
const UNSIGNED: i64 = 1 << 23;
/// Every bit of the extras that speaks of the dtype, with UTF-16 and UTF-32, which nothing sends.
const DTYPE_BITS: i64 = COMPLEX | 0x1F_F800 | 1 << 22 | UNSIGNED | 1 << 24;

const fn dtype_bits(dtype: DType) -> i64 {
    match dtype {
        DType::BF16 => 1 << 11,
        DType::F16 => 1 << 12,
        DType::F32 => 1 << 13,
        DType::F64 => 1 << 14,
        DType::I8 => 1 << 15,
        DType::I16 => 1 << 16,
        DType::I32 => 1 << 17,
        DType::I64 => 1 << 18,
        DType::U8 => 1 << 15 | UNSIGNED,
        DType::U16 => 1 << 16 | UNSIGNED,
        DType::U32 => 1 << 17 | UNSIGNED,
        DType::U64 => 1 << 18 | UNSIGNED,
        DType::Bool => 1 << 19,
        DType::Utf8 => 1 << 20,
        DType::C64 => 1 << 13 | COMPLEX,
        DType::C128 => 1 << 14 | COMPLEX,
    }
}

#[inline(always)]
fn dtype_of(extras: i64) -> Result<DType> {
    let search = |bits| DType::ALL.into_iter().find(|&dtype| dtype_bits(dtype) == bits);
    match extras & DTYPE_BITS {
        bits if bits == dtype_bits(DType::F32) => Ok(DType::F32),
        bits if bits == dtype_bits(DType::F64) => Ok(DType::F64),
        bits => search(bits).ok_or_else(|| error!(DType, "the extras word {extras} of a shapeInfo names no dtype")),
    }
}

/// How many words a shapeInfo has whose first word is `rank`.
#[inline]
pub fn word_count(rank: i64) -> Result<usize> {
    ensure!((0..=MAX_RANK as i64).contains(&rank), Shape, "rank {rank} is not between 0 and {MAX_RANK}");
    Ok(2 * rank as usize + 4)
}

/// The order that an order word means. Java writes `'a'` for an array that lies alike in both.
#[inline]
fn order_of(word: i64) -> Result<Order> {
    if word == i64::from(b'a') { Ok(Order::C) } else { Order::from_char(word) }
}

/// The dtype and layout that `words` describe.
pub fn decode(words: &[i64]) -> Result<(DType, Layout)> {
    let mut layout = Layout::scalar();
    decode_into(words, &mut layout).map(|dtype| (dtype, layout))
}

/// [`decode`] into a layout that is in its place already. Moving one costs as much as a small op's arithmetic.
#[inline(always)]
pub fn decode_into(words: &[i64], layout: &mut Layout) -> Result<DType> {
    let &[rank, ref axes @ .., extras, ews, order] = words else {
        return Err(error!(Shape, "a shapeInfo has at least 4 words, not {}", words.len()));
    };
    ensure!(word_count(rank)? == words.len(), Shape, "a shapeInfo of rank {rank} cannot have {} words", words.len());
    let (shape, strides) = axes.split_at(rank as usize);
    let (dtype, order) = (dtype_of(extras)?, order_of(order)?);
    // A negative size reads as a huge one, and is told apart only when that has failed.
    let checked = layout.set(bytemuck::cast_slice(shape), bytemuck::cast_slice(strides), order);
    checked.map_err(|error| super::sizes(shape).err().unwrap_or(error))?;
    layout.admits_ews = ews > 0;
    if extras & EMPTY != 0 && !layout.is_empty() {
        *layout = Layout::nothing();
    }
    Ok(dtype)
}

/// The dtype and number of elements, if `words` are valid and describe a dense row-major array that is not empty.
#[inline(always)]
pub fn decode_flat(words: &[i64]) -> Option<(DType, usize)> {
    let &[_, ref axes @ .., extras, _, order] = words else { return None };
    let (shape, strides) = axes.split_at(axes.len() / 2);
    let len = super::row_major_len(bytemuck::cast_slice(shape), bytemuck::cast_slice(strides))?;
    (extras & EMPTY == 0 && order_of(order).is_ok()).then_some((dtype_of(extras).ok()?, len))
}

/// [`decode`] for a shapeInfo from a file, which names no dtype if a release before 1.0.0-beta4 wrote it.
pub fn decode_stored(words: &[i64]) -> Result<(Option<DType>, Layout)> {
    let mut words = Words::from_slice(words);
    let untyped = extras_mut(&mut words).filter(|extras| **extras & DTYPE_BITS == 0);
    let typed = untyped.map(|extras| *extras |= dtype_bits(DType::F32)).is_none();
    decode(&words).map(|(dtype, layout)| (typed.then_some(dtype), layout))
}

/// Zeroes the word of the extras, and gives what it held. Until early 2018 that was an offset in elements.
pub fn take_extras(words: &mut [i64]) -> i64 {
    extras_mut(words).map_or(0, std::mem::take)
}

fn extras_mut(words: &mut [i64]) -> Option<&mut i64> {
    words.iter_mut().nth_back(2)
}

/// The shapeInfo of an array.
pub fn encode(dtype: DType, layout: &Layout) -> Words {
    let flags = if layout.is_empty() { EMPTY } else { 0 };
    let (shape, strides) = (bytemuck::cast_slice(layout.shape()), bytemuck::cast_slice(layout.strides()));
    assemble(dtype, shape, strides, flags, layout.ews() as i64, layout.order())
}

/// The shapeInfo that `shapeBufferEx` makes of its arguments: they stay as given, unless the array is empty.
pub fn assemble(dtype: DType, shape: &[i64], strides: &[i64], flags: i64, ews: i64, order: Order) -> Words {
    let mut words = Words::new();
    words.push(shape.len() as i64);
    words.extend_from_slice(shape);
    let (bits, order) = (dtype_bits(dtype), i64::from(order.char()));
    if shape.contains(&0) {
        words.extend(shape.iter().map(|_| 0));
        words.extend([bits | EMPTY, 0, order]);
    } else if shape.is_empty() && flags & EMPTY != 0 {
        words.extend([bits | EMPTY, 1, 99]);
    } else {
        words.extend_from_slice(strides);
        words.extend([bits | flags & !DTYPE_BITS, ews, if shape.is_empty() { 99 } else { order }]);
    }
    words
}

/// A copy of `words` that stays at its address for the life of the process. Equal words share one copy.
pub fn intern(words: &[i64]) -> Result<&'static [i64]> {
    static CACHE: Interner = Interner::new(&stats::SHAPES);
    Ok(CACHE.get_or_insert(words, || decode(words).map(|_| 0), |_| ())?.key())
}
