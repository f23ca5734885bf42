//! Operators, for bindings in languages that have them.

use std::ffi::c_char;

use super::array::{nd_array, pinned};
use super::status::nd_status;
use crate::ffi::guard::status;
use crate::ffi::pointers::{borrow_mut, boxed, text};
use crate::ops::operators;

/// `x symbol y` as NumPy computes it. The symbols are `+ - / // * ** % @ & | ^ << >> == != < <= > >=`, and with a null
/// `y`, `-` and `~`. `*out` is null or the array to write into, whose dtype may be narrower but not of a lower kind.
///
/// Unlike the ops, operators promote: int32 + float32 is float64, and `/` of integers is too. An operand of rank 0
/// beside one of higher rank counts as a literal, and takes the other's dtype if that is of its kind and holds it.
/// Integer division by zero is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_operator(
    symbol: *const c_char,
    x: *const nd_array,
    y: *const nd_array,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `symbol` is null or a C string, `out` null or writable, and each array null or a live handle.
    status("nd_operator", || unsafe {
        let (symbol, x, slot) = (text(symbol, "symbol")?, pinned(x, "x")?, borrow_mut(out, "out")?);
        let target = (!slot.is_null()).then(|| pinned(*slot, "the output")).transpose()?;
        let result = match y.is_null() {
            true => operators::unary(symbol, &x, target.as_ref())?,
            false => operators::binary(symbol, &x, &pinned(y, "y")?, target.as_ref())?,
        };
        if slot.is_null() {
            *slot = boxed(nd_array(result.handle()?));
        }
        Ok(())
    })
}
