//! The arguments that all exec functions share.

use std::ffi::c_void;

use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::ffi::handles::OpaqueDataBuffer;
use crate::ffi::pointers::buffer_array;
use crate::iter;
use crate::math::Cast;
use crate::nd4j::numbered::Extras;

/// The body of an exec function: pins the inputs and the output, each given as `name(buffer, shapeInfo)`, and runs the
/// [`NumberedCall`](crate::nd4j::numbered::NumberedCall), with any further fields as given. With `quickly` in front, it
/// first tries the short cut for small elementwise ops.
macro_rules! exec {
    (
        quickly $function:literal, $family:ident $number:ident, $($x:ident($x_buffer:expr, $x_shape:expr)),+
        => $z:ident($z_buffer:expr, $z_shape:expr), $params:expr
    ) => {{
        use $crate::ffi::pointers::flat;
        let quickly = || {
            $(let mut pin = None;
            // SAFETY: the buffer is null or a live handle, and the shape null or a shapeInfo.
            let $x = unsafe { flat($x_buffer, $x_shape, &mut pin) }?;)+
            let mut pin = None;
            // SAFETY: as above.
            let $z = unsafe { flat($z_buffer, $z_shape, &mut pin) }?;
            $crate::nd4j::numbered::flat($crate::nd4j::numbered::Family::$family, $number, &[$($x),+], $z)
        };
        if $crate::ffi::guard::attempt($function, || Ok(quickly())).is_ok_and(|done: Option<()>| done.is_none()) {
            exec!($function, $family $number, $($x($x_buffer, $x_shape)),+ => $z($z_buffer, $z_shape), $params);
        }
    }};
    (
        $function:literal, $family:ident $number:ident, $($x:ident($x_buffer:expr, $x_shape:expr)),*
        => $z:ident($z_buffer:expr, $z_shape:expr), $params:expr $(, $field:ident: $value:expr)*
    ) => {
        // SAFETY: each handle, here and in a further field, is null or live, each shape null or a shapeInfo, and
        // `$params` null or the constants that the op reads.
        $crate::ffi::guard::guard($function, || unsafe {
            use $crate::nd4j::numbered::{Family, NumberedCall};
            $(let mut array = $crate::array::Array::default();
            $crate::ffi::pointers::load_array(&mut array, $x_buffer, $x_shape, stringify!($x))?;
            let $x = &array;)*
            let mut output = $crate::array::Array::default();
            $crate::ffi::pointers::load_array(&mut output, $z_buffer, $z_shape, stringify!($z))?;
            $crate::ffi::nativeops::exec_args::with_extras($params, |extras| {
                let inputs = &[$($x),*];
                NumberedCall { $($field: $value,)* ..NumberedCall::new(Family::$family, $number, inputs, &output, extras) }.run()
            })
        })
    };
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
