//! Running the ops of ND4J's catalogue by name, and the short forms of calls.

use std::cell::Cell;
use std::ffi::{CString, c_char};

use once_cell::race::OnceBox;
use smallvec::SmallVec;

use super::array::{nd_array, pinned};
use super::call::{Inputs, into_slots};
use super::status::{nd_dtype, nd_status};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Within};
use crate::ffi::guard::{cached_text, guard, status};
use crate::ffi::handles::CBool;
use crate::ffi::lists::{collected, converted, reserve};
use crate::ffi::pointers::{list, optional, store, text};
use crate::math::random::{Generator, THREAD_GENERATOR};
use crate::nd4j::registry::{self, Entry};
use crate::nd4j::{Call, Positional};
use crate::ops::parameter::Value;
use crate::ops::{Goal, Outlines, by_name};

/// The arguments of one of ND4J's ops, besides its arrays. Zero the struct and set what the op needs; the op reference
/// says what each means.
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
    /// Submits these arguments and `inputs` to `op`.
    pub(in crate::ffi) unsafe fn submit(
        &self,
        op: Entry,
        inputs: &[Array],
        generator: &Cell<Generator>,
        goal: Goal<'_>,
    ) -> Result<Outlines> {
        // SAFETY: `ints` is null or holds `int_count` values, and `floats` null or `float_count`.
        let (ints, floats) =
            unsafe { (list(self.ints, self.int_count, "ints")?, list(self.floats, self.float_count, "floats")?) };
        // SAFETY: `bools` is null or holds `bool_count` bytes.
        let bools = converted(unsafe { list(self.bools, self.bool_count, "bools") }?, |byte| byte != 0)?;
        // SAFETY: `dtypes` is null or holds `dtype_count` codes.
        let codes = unsafe { list(self.dtypes, self.dtype_count, "dtypes") }?;
        let dtypes = collected(codes.iter().map(|&code| DType::from_code(code)))?;
        op.submit(&Call::new(inputs, Positional { ints, floats, bools: &bools, dtypes: &dtypes }, generator, goal))
    }
}

unsafe fn pin_all(op: Entry, inputs: &[*const nd_array]) -> Result<SmallVec<[Array; 2]>> {
    let mut arrays = SmallVec::new();
    reserve(&mut arrays, inputs.len())?;
    for &input in inputs {
        // SAFETY: each input is null or a live handle.
        arrays.push(unsafe { pinned(input, "an input") }.within(op.name())?);
    }
    Ok(arrays)
}

unsafe fn submit(op: Entry, inputs: &[Array], args: &nd_args, goal: Goal<'_>) -> Result<Outlines> {
    // SAFETY: each list in `args` is null or as long as its count.
    THREAD_GENERATOR.with(|generator| unsafe { args.submit(op, inputs, generator, goal) })
}

/// Runs the typed op called `name` with `arguments`, or if there is none, the op of the catalogue with `args`.
unsafe fn run_either(
    name: *const c_char,
    inputs: &[*const nd_array],
    (arguments, args): (&[(&str, Value<'_>)], &nd_args),
    out: *mut *mut nd_array,
) -> Result<()> {
    // SAFETY: `name` is null or a C string, each input null or a live handle, and `out` null or a writable slot.
    unsafe {
        let name = text(name, "op")?;
        if let Some(op) = by_name::find(name).filter(|op| op.positional.is_some()) {
            let mut inputs = Inputs::pin(op, inputs)?;
            return into_slots(name, out, 1, |outputs| inputs.call(op, arguments, Goal::Run(outputs)));
        }
        let op = registry::by_name(name)?;
        let inputs = pin_all(op, inputs)?;
        into_slots(name, out, 1, |outputs| submit(op, &inputs, args, Goal::Run(outputs)))
    }
}

/// Runs an op of ND4J's catalogue, with ND4J's meaning: a named op ("add", "matmul"), a numbered op with its family
/// ("transform_strict.Mish"), or the short name of one ("exp", "sum"). `args` may be null.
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
    status("nd_exec", || unsafe {
        let op = registry::by_name(text(op, "op")?)?;
        let inputs = pin_all(op, list(inputs, input_count, "inputs")?)?;
        let args = optional(args, "args")?.copied().unwrap_or_default();
        into_slots(op.name(), outputs, output_count, |outputs| submit(op, &inputs, &args, Goal::Run(outputs)))
    })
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
        let op = registry::by_name(text(op, "op")?)?;
        let inputs = pin_all(op, list(inputs, input_count, "inputs")?)?;
        let args = optional(args, "args")?.copied().unwrap_or_default();
        store(count, "count", submit(op, &inputs, &args, Goal::Shapes)?.len() as i32)
    })
}

/// `nd_call` for a function of one input; or `nd_exec`, if no function has that name. `*out` is null or the array to
/// write into, of any dtype.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_unary(op: *const c_char, x: *const nd_array, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `op` is null or a C string, `x` null or a live handle, and `out` null or a writable slot.
    status("nd_unary", || unsafe { run_either(op, &[x], (&[], &nd_args::default()), out) })
}

/// `nd_unary` for two inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_binary(
    op: *const c_char,
    x: *const nd_array,
    y: *const nd_array,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `op` is null or a C string, `x` and `y` null or live handles, and `out` null or a writable slot.
    status("nd_binary", || unsafe { run_either(op, &[x, y], (&[], &nd_args::default()), out) })
}

/// `nd_unary` for a reduction such as "sum", "mean", "max", "var" or "argmax" along `axes`; no axes means all.
/// With `keep_dims` the reduced axes stay, with size 1.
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
        let axes = match list(axes, axis_count, "axes")? {
            [] => (0..pinned(x, "x")?.rank() as i64).collect(),
            listed => converted(listed, |axis| axis)?,
        };
        let named = [("axis", Value::Ints(&axes)), ("keepdims", Value::Number(Scalar::Int((keep_dims != 0).into())))];
        let (ints, int_count) = (axes.as_ptr(), axes.len() as i32);
        let args = nd_args { ints, int_count, bools: &raw const keep_dims, bool_count: 1, ..nd_args::default() };
        run_either(op, &[x], (&named, &args), out)
    })
}

/// Seeds the generator that random ops use on the calling thread, as ND4J's `setSeed` does, and so gives its numbers.
/// Seed 0, like no seed, means the current time.
#[unsafe(no_mangle)]
pub extern "C" fn nd_seed(seed: i64) {
    guard("nd_seed", || {
        THREAD_GENERATOR.set(Generator::from_seed(seed));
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
