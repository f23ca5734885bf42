//! Running typed ops, with named parameters and NumPy's meanings.

use std::ffi::{CString, c_char, c_void};

use once_cell::race::OnceBox;
use smallvec::SmallVec;

use super::array::{nd_array, pinned};
use super::status::{ND_OK, nd_status};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, Within, ensure, fail};
use crate::ffi::guard::{self, cached_text, status};
use crate::ffi::lists::{List, collected, reserve};
use crate::ffi::pointers::{borrow, boxed, list, list_mut, store, text};
use crate::nd4j::registry;
use crate::ops::by_name::{self, Operands};
use crate::ops::inputs::absent;
use crate::ops::parameter::{Arguments, Value};
use crate::ops::{Declaration, Goal, Outlines, Outputs, operators};

/// An `nd_param` whose `integer` holds an integer, a truth value or an `nd_dtype`.
pub const ND_PARAM_INT: i32 = 0;
/// An `nd_param` whose `integer` holds the bits of a `uint64_t`.
pub const ND_PARAM_UNSIGNED: i32 = 1;
/// An `nd_param` whose `real` holds a float.
pub const ND_PARAM_FLOAT: i32 = 2;
/// An `nd_param` whose `data` is `count` values of `int64_t`.
pub const ND_PARAM_INTS: i32 = 3;
/// An `nd_param` whose `data` is `count` values of `double`.
pub const ND_PARAM_FLOATS: i32 = 4;
/// An `nd_param` whose `data` is a C string, such as the word for a choice.
pub const ND_PARAM_TEXT: i32 = 5;

/// A named argument of `nd_call`. In C, write one with `ND_INT`, `ND_FLOAT`, `ND_INTS`, `ND_FLOATS` or `ND_TEXT`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nd_param {
    /// The parameter's name in the op reference.
    pub name: *const c_char,
    /// One of the `ND_PARAM_` codes, which says which of the other fields count.
    pub kind: i32,
    /// The length of a list.
    pub count: i32,
    /// An integer.
    pub integer: i64,
    /// A float.
    pub real: f64,
    /// A list or a text.
    pub data: *const c_void,
}

/// The body of an export that runs an op into the slots `outputs`, of which the null ones get new arrays.
pub(super) unsafe fn into_slots(
    name: &str,
    outputs: *mut *mut nd_array,
    output_count: i32,
    run: impl FnOnce(Outputs<'_>) -> Result<Outlines>,
) -> Result<()> {
    // SAFETY: `outputs` is null or `output_count` writable slots, to which nothing else refers.
    let slots = unsafe { list_mut(outputs, output_count, "the output") }?;
    ensure!(!slots.is_empty(), Argument, "{name}: there is no slot for an output");
    let mut supplied = SmallVec::<[Option<Array>; 1]>::new();
    reserve(&mut supplied, slots.len())?;
    for &slot in &*slots {
        // SAFETY: each slot that is not null holds a live handle.
        supplied.push((!slot.is_null()).then(|| unsafe { pinned(slot, "an output") }).transpose().within(name)?);
    }
    let results = run(Outputs { supplied: &supplied, ..Outputs::default() })?;
    for (slot, result) in slots.iter_mut().zip(&results).filter(|(slot, _)| slot.is_null()) {
        *slot = boxed(nd_array::new(result.handle()?));
    }
    Ok(())
}

/// The inputs of a typed op, pinned.
pub(super) struct Inputs {
    arrays: SmallVec<[Array; 2]>,
    literals: List<bool>,
}

impl Inputs {
    /// A null handle is an optional input that is left out.
    pub(super) unsafe fn pin(op: &Declaration, handles: &[*const nd_array]) -> Result<Self> {
        let mut inputs = Self { arrays: SmallVec::new(), literals: List::new() };
        reserve(&mut inputs.arrays, handles.len()).and_then(|()| reserve(&mut inputs.literals, handles.len()))?;
        for &handle in handles {
            // SAFETY: each input is null or a live handle.
            let input = (!handle.is_null()).then(|| unsafe { borrow(handle, "an input") }).transpose()?;
            let array = input.map_or_else(|| Ok(absent()), |input| input.handle.pin().within("an input"));
            inputs.arrays.push(array.map_err(|error| error.within(op.name()))?);
            inputs.literals.push(input.is_some_and(|input| input.is_literal));
        }
        Ok(inputs)
    }

    pub(super) fn call(
        &mut self,
        op: &Declaration,
        arguments: &[(&str, Value<'_>)],
        goal: Goal<'_>,
    ) -> Result<Outlines> {
        by_name::call(op, Operands { arrays: &mut self.arrays, literals: &self.literals }, &Arguments(arguments), goal)
    }

    /// [`call`](Self::call) into the slots `outputs`, whose arrays may not be of a lower kind than the results.
    unsafe fn run(
        mut self,
        op: &Declaration,
        arguments: &[(&str, Value<'_>)],
        outputs: *mut *mut nd_array,
        output_count: i32,
    ) -> Result<()> {
        let run = |outputs: Outputs<'_>| self.call(op, arguments, Goal::Run(Outputs { same_kind: true, ..outputs }));
        // SAFETY: `outputs` is null or `output_count` writable slots, and the inputs have been read.
        unsafe { into_slots(op.signature, outputs, output_count, run) }
    }
}

unsafe fn arguments<'a>(params: *const nd_param, count: i32) -> Result<List<(&'a str, Value<'a>)>> {
    // SAFETY: the name of a parameter is null or a C string, and its data null or what its kind and count say.
    let argument = |param: &nd_param| unsafe {
        let name = text(param.name, "the name of a parameter")?;
        let value = match param.kind {
            ND_PARAM_INT => Value::Number(Scalar::Int(param.integer)),
            ND_PARAM_UNSIGNED if param.integer >= 0 => Value::Number(Scalar::Int(param.integer)),
            ND_PARAM_UNSIGNED => Value::Number(Scalar::Unsigned(param.integer as u64)),
            ND_PARAM_FLOAT => Value::Number(Scalar::Float(param.real)),
            ND_PARAM_INTS => Value::Ints(list(param.data.cast(), param.count, name)?),
            ND_PARAM_FLOATS => Value::Floats(list(param.data.cast(), param.count, name)?),
            ND_PARAM_TEXT => Value::Text(text(param.data.cast(), name)?),
            kind => fail!(Argument, "{name} has the unknown kind {kind}"),
        };
        Ok((name, value))
    };
    // SAFETY: `params` is null or holds `count` parameters.
    collected(unsafe { list(params, count, "params") }?.iter().map(argument))
}

/// Runs the op called `op`, such as "sum" or "conv2d", with named parameters. The op reference lists them; an unknown
/// one is an error that does too. Ops mean what they do in NumPy, and promote as it does. An optional input may be
/// null, or left off the end.
///
/// Each of `outputs` is either **null, to be given a new array**, or an array of the result's shape to write into.
/// That may be a view, one of the inputs, or of another dtype, but not of a lower kind. Results past `output_count`
/// are dropped, and slots past the last result stay null. After an error no output has changed.
///
/// If `error` is not null, a failed call writes its message there, cut to `error_size` bytes with the NUL. That serves
/// callers whose threads migrate between calls, as Go's do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_call(
    op: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    params: *const nd_param,
    param_count: i32,
    outputs: *mut *mut nd_array,
    output_count: i32,
    error: *mut c_char,
    error_size: usize,
) -> nd_status {
    // SAFETY: `op` is null or a C string, and each list is null or as long as its count.
    let outcome = status("nd_call", || unsafe {
        let op = by_name::declared(text(op, "op")?)?;
        let inputs = Inputs::pin(op, list(inputs, input_count, "inputs")?)?;
        inputs.run(op, &arguments(params, param_count)?, outputs, output_count)
    });
    // SAFETY: `error` is null or holds `error_size` bytes.
    unsafe { reported(outcome, error, error_size) }
}

/// Stores how many outputs `nd_call` would give for this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_call_output_count(
    op: *const c_char,
    inputs: *const *const nd_array,
    input_count: i32,
    params: *const nd_param,
    param_count: i32,
    count: *mut i32,
) -> nd_status {
    // SAFETY: as in `nd_call`; `count` is null or writable.
    status("nd_call_output_count", || unsafe {
        let op = by_name::declared(text(op, "op")?)?;
        let mut inputs = Inputs::pin(op, list(inputs, input_count, "inputs")?)?;
        store(count, "count", inputs.call(op, &arguments(params, param_count)?, Goal::Shapes)?.len() as i32)
    })
}

/// Calls `body(context)` and returns its status. If that is an error, it also writes the message of the call that
/// failed in `body` to `error`, as `nd_call` does. So a caller whose threads migrate gets any function's message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_capture(
    body: Option<unsafe extern "C" fn(context: *mut c_void) -> nd_status>,
    context: *mut c_void,
    error: *mut c_char,
    error_size: usize,
) -> nd_status {
    let outcome = match body {
        // SAFETY: `body` may be called with `context`.
        Some(body) => unsafe { body(context) },
        None => status("nd_capture", || fail!(Argument, "body is null")),
    };
    // SAFETY: `error` is null or holds `error_size` bytes.
    unsafe { reported(outcome, error, error_size) }
}

unsafe fn reported(outcome: nd_status, error: *mut c_char, size: usize) -> nd_status {
    if outcome != ND_OK && !error.is_null() && size > 0 {
        // SAFETY: the message is a C string until this thread's next error, and `error` holds `size` bytes.
        unsafe {
            let message = std::ffi::CStr::from_ptr(guard::take_message()).to_string_lossy();
            let len = (0..size.min(message.len() + 1)).rfind(|&len| message.is_char_boundary(len)).unwrap_or(0);
            error.copy_from(message.as_ptr().cast(), len);
            error.add(len).write(0);
        }
    }
    outcome
}

/// `x symbol y` as NumPy computes it. The symbols are `+ - / // * ** % @ & | ^ << >> == != < <= > >=`, and with a null
/// `y`, `-` and `~`. Each is an op of `nd_call`, and `*out` is its output. Integer division by zero is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_operator(
    symbol: *const c_char,
    x: *const nd_array,
    y: *const nd_array,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `symbol` is null or a C string, `out` null or writable, and each array null or a live handle.
    status("nd_operator", || unsafe {
        let op = operators::operator(text(symbol, "symbol")?, !y.is_null())?;
        Inputs::pin(op, &[x, y][..2 - usize::from(y.is_null())])?.run(op, &[], out, 1)
    })
}

/// What is declared about every op, for generating bindings and the op reference. The library owns the text. Each line
/// is fields between tabs, of which the first is its kind:
///
/// - "op", "function" or "method": the signature, how many parameters are positional, the Rust type, the formula.
/// - "parameter", of the op before it: the name, the kind, the default in JSON or nothing, the Rust type, a note.
/// - "named", an op of `nd_exec`: the name, synonyms, the typed op, how many inputs it needs, whether it changes
///   input 0, and where the parameters are.
/// - "numbered": the name, the family and number, the short name, the constants.
#[unsafe(no_mangle)]
pub extern "C" fn nd_op_declarations() -> *const c_char {
    static TEXT: OnceBox<CString> = OnceBox::new();
    cached_text("nd_op_declarations", &TEXT, || by_name::listing() + &registry::declarations())
}
