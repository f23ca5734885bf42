//! Sorting. Every real dtype is sorted as unsigned integers: a reversible map turns bit patterns into keys whose
//! order is the one wanted, so there is a loop for each width and no comparison of floats.

use std::ops::BitXor;

use crate::buffer::{filled, reserved};
use crate::dtype::{DType, Element, bf16, f16};
use crate::error::Result;
use crate::runtime::{self, settings};

/// Time per element; see [`runtime::worth_splitting`].
pub const COST: usize = 64;

/// From this length on, keys of up to four bytes are sorted by their digits.
const RADIX_LEN: usize = 512;

/// An unsigned integer type.
pub trait Key: Element + Ord + Into<u64> + BitXor<Output = Self> {
    /// The low bits of `bits`.
    fn truncated(bits: u64) -> Self;
}

macro_rules! keys {
    ($($type:ty)*) => {
        $(impl Key for $type {
            #[inline(always)]
            fn truncated(bits: u64) -> Self {
                bits as Self
            }
        })*
    };
}

keys!(u8 u16 u32 u64);

/// The order of a dtype's bit patterns. Ascending, -0 comes before 0 and every NaN comes last.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// The sign bit, if the dtype has one. Flipping it puts negative numbers first.
    sign: u64,
    /// The bits that are flipped in a negative number: a float's magnitude.
    magnitude: u64,
    /// The number of negative NaNs. They would come first, and subtracting this wraps them round to the end.
    negative_nans: u64,
    descending: bool,
    stable: bool,
}

impl Ranking {
    /// The order of a real `dtype`.
    pub fn new(dtype: DType, descending: bool) -> Self {
        let sign = if dtype.is_unsigned() || dtype == DType::Bool { 0 } else { 1 << (8 * dtype.width() - 1) };
        let digits = match dtype {
            DType::F16 => f16::MANTISSA_DIGITS,
            DType::BF16 => bf16::MANTISSA_DIGITS,
            DType::F32 => f32::MANTISSA_DIGITS,
            DType::F64 => f64::MANTISSA_DIGITS,
            _ => 1,
        };
        Self {
            sign,
            magnitude: if dtype.is_float() { sign - 1 } else { 0 },
            negative_nans: (1 << (digits - 1)) - 1,
            descending,
            stable: false,
        }
    }

    /// The order in which both zeros tie, as do all NaNs, and keep their order.
    #[must_use]
    pub fn stable(self) -> Self {
        Self { stable: self.magnitude != 0, ..self }
    }

    /// Sorts `values`, which are bit patterns, with threads if `alone`: no other slice is being sorted beside it.
    pub fn sort<K: Key>(self, values: &mut [K], alone: bool) -> Result<()> {
        let is_zero = |bits: &K| (*bits).into() & self.magnitude == 0;
        let is_nan = |bits: &K| (*bits).into() & self.magnitude > self.magnitude ^ self.negative_nans;
        if !self.stable || !values.iter().fold(false, |any, bits| any | is_nan(bits) | ((*bits).into() == self.sign)) {
            return self.sort_bits(values, alone);
        }
        let mut tied = reserved(values.len())?;
        tied.extend(values.iter().copied().filter(|bits| is_zero(bits) || is_nan(bits)));
        self.sort_bits(values, alone)?;
        for class in [&is_zero as &dyn Fn(&K) -> bool, &is_nan] {
            let places = values.iter_mut().filter(|bits| class(bits));
            places.zip(tied.iter().filter(|bits| class(bits))).for_each(|(place, bits)| *place = *bits);
        }
        Ok(())
    }

    fn sort_bits<K: Key>(self, values: &mut [K], alone: bool) -> Result<()> {
        let [sign, magnitude, reversal] =
            [self.sign, self.magnitude, if self.descending { !0 } else { 0 }].map(K::truncated);
        let mirror = |bits: K| if bits >= sign { bits ^ magnitude } else { bits };
        let shift = |key: K, by: u64| K::truncated(key.into().wrapping_add(by));
        for value in values.iter_mut() {
            *value = shift(mirror(*value) ^ sign, self.negative_nans.wrapping_neg()) ^ reversal;
        }
        let parts = if alone && runtime::worth_splitting(values.len(), 1) { settings::threads() } else { 1 };
        let part = values.len().div_ceil(parts);
        partition(values, part);
        runtime::split_mut(values, part, COST * part, |_, keys| {
            sort_keys(keys);
            keys.iter_mut().for_each(|key| *key = mirror(shift(*key ^ reversal, self.negative_nans) ^ sign));
            Ok(())
        })
    }
}

/// Moves each key into the run of `part` keys where it belongs.
fn partition<K: Key>(keys: &mut [K], part: usize) {
    if keys.len() > part {
        let middle = keys.len().div_ceil(part) / 2 * part;
        keys.select_nth_unstable(middle);
        let (low, high) = keys.split_at_mut(middle);
        partition(low, part);
        partition(high, part);
    }
}

fn sort_keys<K: Key>(keys: &mut [K]) {
    // Without room for a second copy, the comparison sort still works.
    let spare = (size_of::<K>() <= 4 && keys.len() >= RADIX_LEN).then(|| filled(K::default(), keys.len()));
    match spare {
        Some(Ok(mut spare)) if !keys.is_sorted() => radix_sort(keys, &mut spare),
        _ => keys.sort_unstable(),
    }
}

/// One stable counting pass for each byte in which the keys differ, lowest first.
fn radix_sort<K: Key>(keys: &mut [K], spare: &mut [K]) {
    let digit = |key: K, place: usize| (key.into() >> (8 * place)) as u8 as usize;
    let counts = &mut [[0usize; 256]; 4][..size_of::<K>()];
    for &key in keys.iter() {
        counts.iter_mut().enumerate().for_each(|(place, counts)| counts[digit(key, place)] += 1);
    }
    let mut from = keys;
    let mut to = spare;
    let mut in_spare = false;
    for (place, starts) in counts.iter_mut().enumerate() {
        if starts[digit(from[0], place)] == from.len() {
            continue;
        }
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &key in from.iter() {
            let next = &mut starts[digit(key, place)];
            to[*next] = key;
            *next += 1;
        }
        (from, to, in_spare) = (to, from, !in_spare);
    }
    if in_spare {
        to.copy_from_slice(from);
    }
}
