//! ND4J's threshold code for sparse updates. It is int32 words: the number of entries, the number of elements, the
//! bits of the threshold as a `float`, a 0, and then an entry `±(index + 1)` for each element that reached the
//! threshold. An entry of 0 is unused.

use crate::array::Array;
use crate::dtype::{bf16, f16, with_dtype};
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::math::Cast;

/// The fourth word.
pub const KIND: i32 = 0;
/// The number of words before the entries.
pub const HEADER_WORDS: usize = 4;

/// Evaluates `body` with `T` bound to the floating type of `array`.
macro_rules! with_float {
    ($array:expr, $T:ident => $body:expr) => {
        with_dtype!([F16 f16, BF16 bf16, F32 f32, F64 f64], $array.dtype(), $T => $body)
    };
}

pub(super) use with_float;

/// The threshold is rounded to the elements' type before it meets them.
pub(super) fn rounded<T: Cast>(threshold: f32) -> f64 {
    T::from_f32(threshold).cast()
}

/// How many of the first `len` elements of `values`, in row-major order, have a magnitude of at least `threshold`.
pub fn count(values: &Array, len: usize, threshold: f32) -> Result<usize> {
    ensure!(len <= values.len(), Shape, "{values} does not have {len} elements");
    with_float!(values, T => iter::read(values, |values: &[T]| {
        let threshold = rounded::<T>(threshold);
        Ok(values[..len].iter().filter(|value| value.cast::<f64>().abs() >= threshold).count())
    }))
}

/// The words before `entries` entries for `len` elements.
pub fn header(entries: usize, len: usize, threshold: f32) -> Result<[i32; HEADER_WORDS]> {
    let word = |count| i32::try_from(count).map_err(|_| error!(Shape, "a threshold code cannot count to {count}"));
    Ok([word(entries)?, word(len)?, threshold.to_bits().cast_signed(), KIND])
}

/// The number of words of the code that starts with `first`.
pub fn code_words(first: i32) -> Result<usize> {
    ensure!(first >= 0, Format, "a threshold code cannot have {first} entries");
    Ok(HEADER_WORDS + first as usize)
}

/// The threshold that a code states, once its length is known to be as stated.
fn threshold_of(code: &[i32]) -> Result<f32> {
    match *code {
        [entries, _, bits, ..] if code_words(entries)? == code.len() => Ok(f32::from_bits(bits.cast_unsigned())),
        _ => fail!(Format, "a threshold code of {} words does not hold the entries that it counts", code.len()),
    }
}

/// Fills the entries of `code`, whose first and third words are set, from the first elements of `values` that reach
/// the threshold, and moves those elements towards 0 by it.
pub fn encode(values: &Array, code: &mut [i32]) -> Result<()> {
    let threshold = threshold_of(code)?;
    ensure!(threshold >= 0.0, Argument, "the threshold {threshold} is not a magnitude");
    let [_, len, ..] = header(0, values.len(), threshold)?;
    with_float!(values, T => iter::update([], values, |[]: [&[T]; 0], values: &mut [T]| {
        let threshold = rounded::<T>(threshold);
        let mut reached = values.iter_mut().zip(1..=len).filter(|(value, _)| value.cast::<f64>().abs() >= threshold);
        for entry in &mut code[HEADER_WORDS..] {
            *entry = reached.next().map_or(0, |(value, number)| {
                let sign = if value.cast::<f64>() >= threshold { 1 } else { -1 };
                *value = T::from_f64(value.cast::<f64>() - f64::from(sign) * threshold);
                sign * number
            });
        }
        Ok(())
    }))?;
    code[1] = len;
    Ok(())
}

/// Fails unless `code` is whole and lists only some of `len` elements.
pub fn check(code: &[i32], len: usize) -> Result<()> {
    threshold_of(code)?;
    match code[HEADER_WORDS..].iter().find(|entry| entry.unsigned_abs() as usize > len) {
        Some(entry) => fail!(Format, "the threshold code's entry {entry} is out of range for {len} elements"),
        None => Ok(()),
    }
}

/// Adds plus or minus the threshold to each element of `target` that `code` lists.
pub fn decode(code: &[i32], target: &Array) -> Result<()> {
    check(code, target.len())?;
    let threshold = threshold_of(code)?;
    with_float!(target, T => iter::update([], target, |[]: [&[T]; 0], values: &mut [T]| {
        let threshold = rounded::<T>(threshold);
        for entry in code[HEADER_WORDS..].iter().filter(|&&entry| entry != 0) {
            let value = &mut values[entry.unsigned_abs() as usize - 1];
            *value = T::from_f64(value.cast::<f64>() + f64::from(entry.signum()) * threshold);
        }
        Ok(())
    }))
}
