//! The operators of C++, Python and Rust.

use super::Declaration;
use super::by_name::declared;
use crate::error::{Result, fail};

/// The op that `symbol` stands for between two operands, or else before one.
pub fn operator(symbol: &str, is_binary: bool) -> Result<&'static Declaration> {
    declared(match (symbol, is_binary) {
        ("-", false) => "negative",
        ("~", false) => "bitwise_invert",
        (_, false) => fail!(Argument, "unknown operator \"{symbol}\" for one operand"),
        ("+", _) => "add",
        ("-", _) => "subtract",
        ("*", _) => "multiply",
        ("/", _) => "divide",
        ("@", _) => "matmul",
        ("//", _) => "floor_divide",
        ("%", _) => "remainder",
        ("**", _) => "pow",
        ("&", _) => "bitwise_and",
        ("|", _) => "bitwise_or",
        ("^", _) => "bitwise_xor",
        ("<<", _) => "bitwise_left_shift",
        (">>", _) => "bitwise_right_shift",
        ("==", _) => "equal",
        ("!=", _) => "not_equal",
        ("<", _) => "less",
        ("<=", _) => "less_equal",
        (">", _) => "greater",
        (">=", _) => "greater_equal",
        _ => fail!(Argument, "unknown operator \"{symbol}\""),
    })
}
