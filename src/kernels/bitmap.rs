//! ND4J's bitmap code for dense updates. It is int32 words: the number of elements twice, the bits of the threshold as
//! a `float`, a 1, and then a word for every 16 elements. Bit `j` says that element `j` moved by the threshold, and bit
//! `j + 16` that it was negative; if that is set alone, it moved by half the threshold.

use super::threshold::{HEADER_WORDS, header, rounded, with_float};
use crate::array::Array;
use crate::dtype::{bf16, f16, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::math::Cast;

/// The fourth word.
pub const KIND: i32 = 1;

const GROUP: usize = 16;

/// The number of words of the code for `len` elements.
pub fn code_words(len: usize) -> usize {
    HEADER_WORDS + len / GROUP + 1
}

/// What the bits of element `index` stand for, in thresholds.
#[inline(always)]
fn change(word: i32, index: usize) -> f64 {
    [0.0, 1.0, -0.5, -1.0][((word >> index & 1) | (word >> (index + GROUP - 1) & 2)) as usize]
}

/// Fills `code` from `values`, and takes what it lists off them. Gives the number of elements that moved.
pub fn encode(values: &Array, threshold: f32, code: &mut [i32]) -> Result<i32> {
    let ([_, len, bits, _], mut moved) = (header(0, values.len(), threshold)?, 0);
    code.fill(0);
    code[..HEADER_WORDS].copy_from_slice(&[len, len, bits, KIND]);
    with_float!(values, T => iter::update([], values, |[]: [&[T]; 0], values: &mut [T]| {
        let threshold = rounded::<T>(threshold);
        for (word, group) in code[HEADER_WORDS..].iter_mut().zip(values.chunks_mut(GROUP)) {
            for (index, element) in group.iter_mut().enumerate() {
                let value = element.cast::<f64>();
                let (whole, negative) = (value.abs() >= threshold, value < 0.0 && value <= -threshold / 2.0);
                *word |= i32::from(whole) << index | i32::from(negative) << (index + GROUP);
                *element = T::from_f64(value - change(*word, index) * threshold);
                moved += i32::from(whole || negative);
            }
        }
        Ok(())
    }))?;
    Ok(moved)
}

/// Fails unless `code` has a word for each of `len` elements.
pub fn check(code: &[i32], len: usize) -> Result<()> {
    let words = code.len();
    ensure!(
        words >= HEADER_WORDS + len.div_ceil(GROUP),
        Format,
        "a bitmap of {words} words cannot cover {len} elements"
    );
    Ok(())
}

/// Adds what a checked `code` lists to `target`.
pub fn decode(code: &[i32], target: &Array) -> Result<()> {
    with_float!(target, T => iter::update([], target, |[]: [&[T]; 0], values: &mut [T]| {
        let threshold = rounded::<T>(f32::from_bits(code[2].cast_unsigned()));
        let groups = code[HEADER_WORDS..].iter().zip(values.chunks_mut(GROUP));
        for (&word, group) in groups.filter(|(word, _)| **word != 0) {
            for (index, element) in group.iter_mut().enumerate() {
                *element = T::from_f64(element.cast::<f64>() + change(word, index) * threshold);
            }
        }
        Ok(())
    }))
}
