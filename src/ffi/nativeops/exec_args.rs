//! The arguments that all exec functions share.

use std::ffi::c_void;

use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::ffi::handles::OpaqueDataBuffer;
use crate::ffi::pointers::buffer_array;
use crate::iter;
use crate::math::Cast;
use crate::ops::Extras;

/// The body of an exec function: pins the arrays, each given as `name(buffer, shapeInfo)`, and evaluates `call`.
/// With `or quickly`, it first tries an expression in which the same names are [`Flat`](crate::array::Flat)s.
macro_rules! exec {
    ($function:literal, $($array:ident($buffer:expr, $shape:expr)),+; $extras:ident($params:expr) => $call:expr) => {
        // SAFETY: each handle, here and in `$call`, is null or live, each shape null or a shapeInfo, and `$params`
        // null or the constants that the op reads.
        $crate::ffi::guard::guard($function, || unsafe {
            $(let mut array = $crate::array::Array::default();
            $crate::ffi::pointers::load_array(&mut array, $buffer, $shape, stringify!($array))?;
            let $array = &array;)+
            $crate::ffi::nativeops::exec_args::with_extras($params, |$extras| $call)
        })
    };
    (
        $function:literal, $($array:ident($buffer:expr, $shape:expr)),+; $extras:ident($params:expr) => $call:block
        or quickly $quick:expr
    ) => {{
        let quickly = || {
            $(let mut pin = None;
            // SAFETY: `$buffer` is null or a live handle, and `$shape` null or a shapeInfo.
            let $array = unsafe { $crate::ffi::pointers::flat($buffer, $shape, &mut pin) }?;)+
            $quick
        };
        if $crate::ffi::guard::attempt($function, || Ok(quickly())).is_ok_and(|done: Option<()>| done.is_none()) {
            exec!($function, $($array($buffer, $shape)),+; $extras($params) => $call);
        }
    }};
}

pub(super) use exec;

/// Calls `work` with `extraParams`, of which an op reads only the entries that it needs.
#[inline(always)]
pub(super) unsafe fn with_extras(params: *mut c_void, work: impl FnOnce(&Extras<'_>) -> Result<()>) -> Result<()> {
    let read = |index, dtype| {
        with_dtype!(reals, dtype, T => {
            // SAFETY: `params` is not null, and holds every constant that the op asks for, in the dtype that it names.
            let value = unsafe { params.cast::<T>().add(index).read_unaligned() };
            Ok(value.to_scalar())
        })
    };
    work(&if params.is_null() { Extras::Absent } else { Extras::Untyped(&read) })
}

/// A list of dimensions, in whichever integer dtype its shapeInfo names.
pub(super) unsafe fn axes(buffer: *mut OpaqueDataBuffer, shape: *const i64) -> Result<Vec<i64>> {
    // SAFETY: `buffer` is null or a live handle, and `shape` null or a shapeInfo.
    let list = unsafe { buffer_array(buffer, shape, "the list of dimensions") }?;
    ensure!(list.dtype().is_integer() || list.is_empty(), DType, "the list of dimensions is {list}");
    iter::to_vec(&list)
}
