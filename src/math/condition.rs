//! ND4J's sixteen conditions.

use super::Number;
use crate::error::{Result, fail};

/// A test of a value against a comparand. Every mode is one comparison, and is held as the choices that make it
/// up, so that a loop over any of them has no branch.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    left: Left,
    right: Right,
    /// Which outcomes pass: less, equal, greater, unordered.
    passes: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Left {
    Value,
    Magnitude,
    Distance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Right {
    Comparand,
    Tolerance,
    Infinity,
}

impl Condition {
    /// The condition that nothing passes.
    pub const NEVER: Self = Self { left: Left::Value, right: Right::Comparand, passes: [false; 4] };

    /// The condition with ND4J's number `mode`.
    pub fn from_mode(mode: i64) -> Result<Self> {
        use {Left::*, Right::*};
        let (left, right, outcomes) = match mode {
            0 => (Distance, Tolerance, "<="),
            1 => (Distance, Tolerance, ">"),
            2 => (Value, Comparand, "<"),
            3 => (Value, Comparand, ">"),
            4 => (Value, Comparand, "<="),
            5 => (Value, Comparand, ">="),
            6 => (Magnitude, Comparand, "<"),
            7 => (Magnitude, Comparand, ">"),
            8 => (Magnitude, Infinity, "="),
            9 => (Magnitude, Infinity, "?"),
            10 => (Value, Comparand, "="),
            11 => (Value, Comparand, "<>?"),
            12 => (Magnitude, Comparand, ">="),
            13 => (Magnitude, Comparand, "<="),
            14 => (Magnitude, Infinity, "<"),
            15 => (Magnitude, Infinity, "=?"),
            _ => fail!(Argument, "condition mode {mode} is not between 0 and 15"),
        };
        Ok(Self { left, right, passes: ['<', '=', '>', '?'].map(|outcome| outcomes.contains(outcome)) })
    }

    /// Whether `value` passes. Only modes 0 and 1 use `tolerance`.
    #[inline(always)]
    pub fn holds<T: Number>(self, value: T, comparand: T, tolerance: T) -> bool {
        let [less, equal, greater, unordered] = self.passes;
        let shifted = value - if self.left == Left::Distance { comparand } else { T::ZERO };
        let left = if self.left == Left::Value { value } else { shifted.abs() };
        let finite = if self.right == Right::Tolerance { tolerance } else { comparand };
        let right = if self.right == Right::Infinity { T::HIGHEST } else { finite };
        let outcome = (less & (left < right))
            | (equal & (left == right))
            | (greater & (left > right))
            | (unordered & (left.is_nan() | right.is_nan()));
        if !T::IS_FLOAT && self.right == Right::Infinity { less } else { outcome }
    }
}
