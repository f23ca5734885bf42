//! The convert and compress groups: narrow types and the threshold code.

use std::ffi::c_void;

use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::ffi::guard::guard;
use crate::ffi::pointers::{borrow, count, raw_array, raw_dense};
use crate::iter;
use crate::kernels::narrow::{self, Narrow};
use crate::kernels::threshold;
use crate::layout::Order;

/// The type with one of `convertTypes`' codes, or `None` for the threshold code.
fn coded(code: i32, name: &str) -> Result<Option<Narrow>> {
    use DType::*;
    match code {
        0 => Ok(Some(Narrow::Float8)),
        1..=7 => Ok(Some(Narrow::Plain([I8, U8, F16, I16, U16, F32, F64][code as usize - 1]))),
        8 => Ok(None),
        _ => fail!(DType, "{name} {code} is not between 0 and 8"),
    }
}

/// The threshold code at `data`, which goes with `values`.
unsafe fn threshold_code(data: *mut c_void, values: &Array, name: &str) -> Result<Array> {
    // SAFETY: `data` is null or a threshold code, whose first word counts its entries.
    let words = threshold::code_words(*unsafe { borrow(data.cast(), name) }?)?;
    // SAFETY: a threshold code has as many words as its first one implies.
    let code = unsafe { raw_dense(data, DType::I32, &[words], name) }?;
    ensure!(code.aliasing(values) == Aliasing::Disjoint, Argument, "the threshold code overlaps the values");
    Ok(code)
}

/// Converts `n` contiguous values. The types are not dtype codes: 0 is an 8-bit float (E3M4), 1 int8, 2 uint8,
/// 3 float16, 4 int16, 5 uint16, 6 float, 7 double and 8 the threshold code. Floats saturate in an integer type, and
/// integers wrap.
///
/// A threshold code is int32 words: entry count, `n`, the threshold's float bits, 0, then the entries, each plus or
/// minus (index + 1). It converts to and from types 3, 6 and 7. To encode, set its first and third words: the first
/// values of `x` that reach the threshold get an entry and **are moved towards 0** by it, and spare entries become 0.
/// Decoding **adds** plus or minus the threshold to `z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn convertTypes(
    _extras: *mut *mut c_void,
    src_type: i32,
    x: *mut c_void,
    n: i64,
    dst_type: i32,
    z: *mut c_void,
) {
    // SAFETY: each of `x` and `z` is null, or holds `n` values of its type or a whole threshold code.
    guard("convertTypes", || unsafe {
        let n = count(n, "N")?;
        match (coded(src_type, "srcType")?, coded(dst_type, "dstType")?) {
            (Some(from), Some(to)) => {
                let (x, z) = (raw_dense(x, from.storage(), &[n], "x")?, raw_dense(z, to.storage(), &[n], "z")?);
                narrow::convert(&x, from, &z, to)
            }
            (Some(Narrow::Plain(dtype)), None) if dtype.is_float() => {
                let values = raw_dense(x, dtype, &[n], "x")?;
                let code = threshold_code(z, &values, "z")?;
                iter::update_beside(&code, [&values], |code, [values]| threshold::encode(values, code))
            }
            (None, Some(Narrow::Plain(dtype))) if dtype.is_float() => {
                let values = raw_dense(z, dtype, &[n], "z")?;
                let code = threshold_code(x, &values, "x")?;
                iter::read_beside(&code, [&values], |code, [values]| threshold::decode(code, values))
            }
            _ => fail!(DType, "type {src_type} does not convert to {dst_type}: the threshold code needs 3, 6 or 7"),
        }
    });
}

/// How many of the first `n` elements of a floating array have a magnitude of at least `threshold`, or 0 on failure.
/// A column-major array is counted in that order, and any other in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn estimateThreshold(
    _extra_pointers: *mut *mut c_void,
    x: *mut c_void,
    x_shape_info: *const i64,
    n: i32,
    threshold: f32,
) -> i32 {
    guard("estimateThreshold", || {
        // SAFETY: `x_shape_info` is null or a shapeInfo, and `x` null or the array that it describes.
        let x = unsafe { raw_array(x, x_shape_info, "x") }?;
        let in_memory_order = if x.layout().is_dense(Order::F) { x.transposed() } else { x };
        Ok(threshold::count(&in_memory_order, count(n, "N")?, threshold)? as i32)
    })
}
