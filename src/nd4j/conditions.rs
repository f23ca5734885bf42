//! ND4J's sixteen conditions.

use crate::error::{Result, error};
use crate::math::condition::Condition;
use crate::math::condition::Left::{Distance, Magnitude, Value};
use crate::math::condition::Right::{Comparand, Tolerance};

const MODES: [Condition; 16] = [
    Condition::new(Distance, Tolerance, "<="),
    Condition::new(Distance, Tolerance, ">"),
    Condition::LESS,
    Condition::GREATER,
    Condition::new(Value, Comparand, "<="),
    Condition::new(Value, Comparand, ">="),
    Condition::new(Magnitude, Comparand, "<"),
    Condition::new(Magnitude, Comparand, ">"),
    Condition::INFINITE,
    Condition::NAN,
    Condition::EQUAL,
    Condition::UNEQUAL,
    Condition::new(Magnitude, Comparand, ">="),
    Condition::new(Magnitude, Comparand, "<="),
    Condition::FINITE,
    Condition::NOT_FINITE,
];

/// The condition with number `mode`.
pub fn condition(mode: i64) -> Result<Condition> {
    let known = MODES.get(mode as usize).copied();
    known.ok_or_else(|| error!(Argument, "condition mode {mode} is not between 0 and 15"))
}
