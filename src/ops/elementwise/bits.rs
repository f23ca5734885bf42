//! Functions of the bits of integers.

use super::formulas;
use crate::math::Number;

const fn width<T>() -> u64 {
    8 * size_of::<T>() as u64
}

/// The bits of `x` without the extension of its sign.
#[inline(always)]
fn bits<T: Number>(x: T) -> u64 {
    x.cast::<u64>() & (u64::MAX >> (64 - width::<T>()))
}

#[inline(always)]
fn rotate_left<T: Number>(x: T, count: u64) -> T {
    let (x, width) = (bits(x), width::<T>());
    T::from_u64(x << (count % width) | x >> (count.wrapping_neg() % width))
}

formulas! {
    BitNot: integers, Plain(1) => |x| T::from_u64(!bits(x));
    BitAnd: integers, Plain(1) => |x, y| T::from_u64(bits(x) & bits(y));
    BitOr: integers, Plain(1) => |x, y| T::from_u64(bits(x) | bits(y));
    BitXor: integers, Plain(1) => |x, y| T::from_u64(bits(x) ^ bits(y));
    DifferingBits: integers, Plain(4) => |x, y| T::from_u64((bits(x) ^ bits(y)).count_ones().into());
    ShiftLeft: integers, Plain(3)
        => |x, y| if bits(y) < width::<T>() { T::from_u64(bits(x) << bits(y)) } else { T::ZERO };
    ShiftRight: integers, Plain(3) => |x, y| match T::LOWEST < T::ZERO {
        true => T::from_i64(x.cast::<i64>() >> bits(y).min(63)),
        false => if bits(y) < width::<T>() { T::from_u64(bits(x) >> bits(y)) } else { T::ZERO },
    };
    RotateLeft: integers, Plain(4) => |x, y| rotate_left(x, bits(y));
    RotateRight: integers, Plain(4) => |x, y| rotate_left(x, bits(y).wrapping_neg());
}
