//! Tests of a value against a comparand.

use super::Number;
use Left::{Distance, Magnitude, Value};
use Right::{Comparand, Infinity, Tolerance};

/// A test of a value against a comparand. Each is one comparison, and is held as the choices that make it
/// up, so that a loop over any of them has no branch.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    left: Left,
    right: Right,
    /// Which outcomes pass: less, equal, greater, unordered.
    passes: [bool; 4],
}

/// The left side of the comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Left {
    /// The value.
    Value,
    /// Its magnitude.
    Magnitude,
    /// Its distance from the comparand.
    Distance,
}

/// The right side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Right {
    /// The comparand.
    Comparand,
    /// The tolerance.
    Tolerance,
    /// Infinity.
    Infinity,
}

impl Condition {
    /// The condition that nothing passes.
    pub const NEVER: Self = Self::new(Value, Comparand, "");
    /// Below the comparand.
    pub const LESS: Self = Self::new(Value, Comparand, "<");
    /// Above the comparand.
    pub const GREATER: Self = Self::new(Value, Comparand, ">");
    /// Exactly the comparand.
    pub const EQUAL: Self = Self::new(Value, Comparand, "=");
    /// Anything else, NaN included.
    pub const UNEQUAL: Self = Self::new(Value, Comparand, "<>?");
    /// Plus or minus infinity.
    pub const INFINITE: Self = Self::new(Magnitude, Infinity, "=");
    /// NaN.
    pub const NAN: Self = Self::new(Magnitude, Infinity, "?");
    /// Neither infinite nor NaN.
    pub const FINITE: Self = Self::new(Magnitude, Infinity, "<");
    /// Infinite or NaN.
    pub const NOT_FINITE: Self = Self::new(Magnitude, Infinity, "=?");

    /// `outcomes` are those that pass; `?` is "unordered".
    pub const fn new(left: Left, right: Right, outcomes: &str) -> Self {
        let (mut passes, mut outcomes) = ([false; 4], outcomes.as_bytes());
        while let [outcome, rest @ ..] = outcomes {
            // The four signs are neighbours in ASCII.
            passes[(*outcome - b'<') as usize] = true;
            outcomes = rest;
        }
        Self { left, right, passes }
    }

    /// Whether the comparand plays a part. It does not in the tests for infinities and NaN.
    pub fn has_comparand(self) -> bool {
        self.right != Infinity
    }

    /// Whether `value` passes.
    #[inline(always)]
    pub fn holds<T: Number>(self, value: T, comparand: T, tolerance: T) -> bool {
        let [less, equal, greater, unordered] = self.passes;
        let shifted = value - if self.left == Distance { comparand } else { T::ZERO };
        // The magnitude of the most negative integer wraps.
        let magnitude = if !T::IS_FLOAT && shifted.abs() < T::ZERO { T::HIGHEST } else { shifted.abs() };
        let left = if self.left == Value { value } else { magnitude };
        let finite = if self.right == Tolerance { tolerance } else { comparand };
        let right = if self.right == Infinity { T::HIGHEST } else { finite };
        let outcome = (less & (left < right))
            | (equal & (left == right))
            | (greater & (left > right))
            | (unordered & (left.is_nan() | right.is_nan()));
        if !T::IS_FLOAT && self.right == Infinity { less } else { outcome }
    }
}
