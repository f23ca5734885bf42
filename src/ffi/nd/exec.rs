//! Running ops by name.

use std::cell::Cell;
use std::convert::identity;
use std::ffi::{CString, c_char};
use std::ptr;

use once_cell::race::OnceBox;
use smallvec::SmallVec;

use super::array::{nd_array, pinned};
use super::status::{nd_dtype, nd_status};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure};
use crate::ffi::guard::{cached_text, guard, status};
use crate::ffi::handles::CBool;
use crate::ffi::lists::{collected, converted, reserve};
use crate::ffi::pointers::{boxed, list, list_mut, optional, store, text};
use crate::math::random::Generator;
use crate::ops::{self, Call, Operation, Outputs, registry};

thread_local! {
    pub(super) static GENERATOR: Cell<Generator> = Cell::default();
}

/// The arguments of an op, besides its arrays. Zero the struct and set what the op needs; the op reference says
/// what each means.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct nd_args {
    /// Integer arguments: axes, sizes and modes.
    pub ints: *const i64,
    /// How many there are.
    pub int_count: i32,
    /// Floating arguments.
    pub floats: *const f64,
    /// How many there are.
    pub float_count: i32,
    /// Boolean arguments.
    pub bools: *const CBool,
    /// How many there are.
    pub bool_count: i32,
    /// Dtype arguments.
    pub dtypes: *const nd_dtype,
    /// How many there are.
    pub dtype_count: i32,
}

impl nd_args {
    /// Calls `work` with these arguments and `inputs`.
    pub(in crate::ffi) unsafe fn with_call<R>(
        &self,
        inputs: &[Array],
        generator: &Cell<Generator>,
        work: impl FnOnce(&Call<'_>) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: `ints` is null or holds `int_count` values, and `floats` null or `float_count`.
        let (ints, floats) =
            unsafe { (list(self.ints, self.int_count, "ints")?, list(self.floats, self.float_count, "floats")?) };
        // SAFETY: `bools` is null or holds `bool_count` bytes.
        let bools = converted(unsafe { list(self.bools, self.bool_count, "bools") }?, |byte| byte != 0)?;
        // SAFETY: `dtypes` is null or holds `dtype_count` codes.
        let codes = unsafe { list(self.dtypes, self.dtype_count, "dtypes") }?;
        let dtypes = collected(codes.iter().map(|&code| DType::from_code(code)))?;
        work(&Call { inputs, ints, floats, bools: &bools, dtypes: &dtypes, generator })
    }
}

/// Calls `work` with the op called `name` and its call. The list of inputs is no longer borrowed by then, so it may
/// also be the list of outputs.
unsafe fn with_op(
    name: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    args: *const nd_args,
    work: impl FnOnce(&dyn Operation, &Call<'_>) -> Result<()>,
) -> Result<()> {
    // SAFETY: `inputs` is null or holds `input_count` entries, and `name` is null or a C string.
    let (inputs, name) = unsafe { (list(inputs, input_count, "inputs")?, text(name, "op")?) };
    let (op, mut arrays) = (registry::by_name(name)?, SmallVec::<[Array; 2]>::new());
    reserve(&mut arrays, inputs.len())?;
    for &input in inputs {
        // SAFETY: each input is null or a live handle.
        arrays.push(unsafe { pinned(input, "an input") }.within(op.name())?);
    }
    // SAFETY: `args` is null or an `nd_args`.
    let args = unsafe { optional(args, "args") }?.copied().unwrap_or_default();
    // SAFETY: each list in `args` is null or as long as its count.
    GENERATOR.with(|generator| unsafe { args.with_call(&arrays, generator, |call| work(op, call)) })
}

unsafe fn exec(
    name: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    args: *const nd_args,
    outputs: *mut *mut nd_array,
    output_count: i32,
) -> Result<()> {
    let run = |op: &dyn Operation, call: &Call<'_>| {
        // SAFETY: `outputs` is null or `output_count` writable slots, and `with_op` has finished with `inputs`.
        let slots = unsafe { list_mut(outputs, output_count, "the output") }?;
        ensure!(!slots.is_empty(), Argument, "{}: there is no slot for an output", op.name());
        let mut supplied = SmallVec::<[Option<Array>; 1]>::new();
        reserve(&mut supplied, slots.len())?;
        for &slot in &*slots {
            // SAFETY: each slot that is not null holds a live handle.
            let output = (!slot.is_null()).then(|| unsafe { pinned(slot, "an output") });
            supplied.push(output.transpose().within(op.name())?);
        }
        let results = ops::execute(op, call, Outputs { supplied: &supplied, ..Outputs::default() })?;
        for (slot, result) in slots.iter_mut().zip(&results).filter(|(slot, _)| slot.is_null()) {
            *slot = boxed(nd_array(result.handle()?));
        }
        Ok(())
    };
    // SAFETY: `name` is null or a C string, `inputs` null or `input_count` handles, and `args` null or valid.
    unsafe { with_op(name, inputs, input_count, args, run) }
}

/// Runs the op called `op`: one of ND4J's named ops ("add", "matmul"), a short name ("exp", "sum"), or a numbered
/// op with its family ("transform_strict.Mish"). `args` may be null.
///
/// Each of `outputs` is either **null, to be given a new array**, or an array of the result's shape to write into,
/// which may be a view, have another dtype, or be one of the inputs. Results past `output_count` are dropped, and
/// slots past the last result stay null. After an error no output has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_exec(
    op: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    args: *const nd_args,
    outputs: *mut *mut nd_array,
    output_count: i32,
) -> nd_status {
    // SAFETY: `op` is null or a C string, `args` null or valid, and `inputs` and `outputs` hold their counts.
    status("nd_exec", || unsafe { exec(op, inputs, input_count, args, outputs, output_count) })
}

/// Stores how many outputs `nd_exec` would give for this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_output_count(
    op: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    args: *const nd_args,
    count: *mut i32,
) -> nd_status {
    // SAFETY: `op`, `inputs` and `args` are as for `nd_exec`, and `count` is null or writable.
    status("nd_output_count", || unsafe {
        with_op(op, inputs, input_count, args, |op, call| {
            store(count, "count", ops::output_shapes(op, call)?.len() as i32)
        })
    })
}

/// `nd_exec` for one input and one output. `*out` is null or the array to write into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_unary(op: *const c_char, x: *const nd_array, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `op` is null or a C string, `x` null or a live handle, and `out` null or a writable slot.
    status("nd_unary", || unsafe { exec(op, &raw const x, 1, ptr::null(), out, 1) })
}

/// `nd_exec` for two inputs and one output. `*out` is null or the array to write into. Elementwise ops broadcast as
/// in NumPy, and the result has the dtype of `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_binary(
    op: *const c_char,
    x: *const nd_array,
    y: *const nd_array,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `op` is null or a C string, `x` and `y` null or live handles, and `out` null or a writable slot.
    status("nd_binary", || unsafe { exec(op, [x, y].as_ptr(), 2, ptr::null(), out, 1) })
}

/// `nd_exec` for a reduction such as "sum", "mean", "max", "var" or "argmax" along `axes`; no axes means all.
/// With `keep_dims` the reduced axes stay, with size 1. `*out` is null or the array to write into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_reduce(
    op: *const c_char,
    x: *const nd_array,
    axis_count: i32,
    axes: *const i64,
    keep_dims: CBool,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: as in `nd_unary`; `axes` is null or `axis_count` numbers, and `args` points to live locals.
    status("nd_reduce", || unsafe {
        // ND4J's `argmax` and `argmin` keep only axes that are listed.
        let axes = match list(axes, axis_count, "axes")? {
            [] if keep_dims != 0 => (0..pinned(x, "x")?.rank() as i64).collect(),
            listed => converted(listed, identity)?,
        };
        let (ints, int_count) = (axes.as_ptr(), axes.len() as i32);
        let args = nd_args { ints, int_count, bools: &raw const keep_dims, bool_count: 1, ..nd_args::default() };
        exec(op, &raw const x, 1, &raw const args, out, 1)
    })
}

/// Seeds the generator that random ops use on the calling thread, as ND4J's `setSeed` does, and so gives its numbers.
/// Seed 0, like no seed, means the current time.
#[unsafe(no_mangle)]
pub extern "C" fn nd_seed(seed: i64) {
    guard("nd_seed", || {
        GENERATOR.set(Generator::from_seed(seed));
        Ok(())
    });
}

/// Every name that `nd_exec` knows, sorted, each on a line of its own. The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_op_names() -> *const c_char {
    static NAMES: OnceBox<CString> = OnceBox::new();
    cached_text("nd_op_names", &NAMES, || {
        let mut lines: Vec<_> = registry::names().keys().map(|name| format!("{name}\n")).collect();
        lines.sort();
        lines.concat()
    })
}
