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
macro_rules! exec {
    ($function:literal, $($array:ident($buffer:expr, $shape:expr)),+; $extras:ident($params:expr) => $call:expr) => {
        $crate::ffi::guard::guard($function, || unsafe {
            let mut first = None;
            $(let mut array = $crate::array::Array::outline($crate::dtype::DType::F32, $crate::layout::Layout::nothing());
            $crate::ffi::pointers::load_array(&mut array, $buffer, $shape, stringify!($array), first)?;
            let $array = &array;
            first.get_or_insert(($array, $shape));)+
            $crate::ffi::nativeops::exec_args::with_extras($params, |$extras| $call)
        })
    };
}

pub(super) use exec;

/// Calls `work` with `extraParams`, of which an op reads only the entries that it needs.
#[inline(always)]
pub(super) unsafe fn with_extras(params: *mut c_void, work: impl FnOnce(&Extras<'_>) -> Result<()>) -> Result<()> {
    let read = |index, dtype| with_dtype!(reals, dtype, T => Ok(unsafe { params.cast::<T>().add(index).read_unaligned() }.to_scalar()));
    work(&if params.is_null() { Extras::Absent } else { Extras::Untyped(&read) })
}

/// A list of dimensions, in whichever integer dtype its shapeInfo names.
pub(super) unsafe fn axes(buffer: *mut OpaqueDataBuffer, shape: *const i64) -> Result<Vec<i64>> {
    let list = unsafe { buffer_array(buffer, shape, "the list of dimensions") }?;
    ensure!(list.dtype().is_integer() || list.is_empty(), DType, "the list of dimensions is {list}");
    iter::to_vec(&list)
}
