//! The graph group: SameDiff's graphs in FlatBuffers, run as models are.
//!
//! No size comes with a graph, so it is trusted to hold all that it points to.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use super::custom_op::{arrays, execCustomOp};
use crate::array::Array;
use crate::error::{Result, ensure, error};
use crate::ffi::guard::{attempt, c_string, guard};
use crate::ffi::pointers::{self, borrow, boxed, check, list, release};
use crate::graph::Model;
use crate::layout::shape_info::{self, Words};
use crate::nd4j::samediff::{Saved, Source};
use crate::os::{self, Unforked};

/// The result of `executeFlatGraph`. Freed with `deleteResultWrapper`.
pub struct OpaqueResultWrapper(Vec<u8>);

/// The results of `executeStoredGraph`. Freed with `deleteVariablesSet`.
pub struct OpaqueVariablesSet(Vec<OpaqueVariable>);

/// One of those results. Its set owns it.
pub struct OpaqueVariable {
    id: [i32; 2],
    name: CString,
    shape_info: Words,
    array: Array,
}

/// ND4J's status for bad input.
const BAD_INPUT: i32 = 1;

/// A registered graph, and its model for the variables that were last replaced.
#[derive(Clone)]
struct Stored {
    saved: Arc<Saved>,
    last: Option<Arc<Replacing>>,
}

struct Replacing {
    given: Vec<usize>,
    model: Model,
    /// The variable of each input, and of each output.
    ends: [Vec<usize>; 2],
}

/// `work` is brief, and drops no graph.
fn with_stored<R>(work: impl FnOnce(&mut BTreeMap<i64, Stored>) -> R) -> R {
    static STORED: Mutex<BTreeMap<i64, Stored>> = Mutex::new(BTreeMap::new());
    work(&mut Unforked::new(|| STORED.lock().unwrap_or_else(PoisonError::into_inner)))
}

/// # Safety
/// `graph` is null or a whole `FlatGraph`.
unsafe fn read(graph: *const c_void) -> Result<Saved> {
    check(graph.cast::<u8>(), "the graph")?;
    os::on_large_stack(|| {
        // SAFETY: the graph reaches as far as any of its offsets does.
        let prefix = |len: usize| unsafe { std::slice::from_raw_parts(graph.cast(), len) };
        let source = Source::unbounded(&prefix);
        Saved::read(&source)
    })?
}

/// Runs the `FlatGraph` at `flat_buffer_pointer` on the arrays that it holds, those of its placeholders too. The result
/// has the outputs of its last nodes; or every variable, if its output mode is `VARIABLE_SPACE` and it has no condition
/// or loop. Null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn executeFlatGraph(
    _extra_pointers: *mut *mut c_void,
    flat_buffer_pointer: *mut c_void,
) -> *mut OpaqueResultWrapper {
    // SAFETY: the pointer is null or a whole graph.
    guard("executeFlatGraph", || unsafe { Ok(boxed(OpaqueResultWrapper(read(flat_buffer_pointer)?.execute()?))) })
}

/// The bytes of the `FlatResult`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getResultWrapperSize(ptr: *mut OpaqueResultWrapper) -> i64 {
    // SAFETY: `ptr` is null or a live handle.
    guard("getResultWrapperSize", || Ok(unsafe { borrow(ptr, "the result") }?.0.len() as i64))
}

/// The `FlatResult`, which the wrapper owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getResultWrapperPointer(ptr: *mut OpaqueResultWrapper) -> *mut c_void {
    // SAFETY: `ptr` is null or a live handle.
    guard("getResultWrapperPointer", || Ok(unsafe { borrow(ptr, "the result") }?.0.as_ptr().cast_mut().cast()))
}

/// Frees the result of `executeFlatGraph`. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteResultWrapper(ptr: *mut c_void) {
    // SAFETY: `ptr` is null or a live handle that is not used again.
    guard("deleteResultWrapper", || unsafe { release(ptr.cast::<OpaqueResultWrapper>()) });
}

/// Keeps a copy of a `FlatGraph` under `graph_id`, in the place of any other. Returns 0, or 1 after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn registerGraph(
    _extra_pointers: *mut *mut c_void,
    graph_id: i64,
    flat_buffer_pointer: *mut c_void,
) -> i32 {
    let register = || {
        // SAFETY: the pointer is null or a whole graph.
        let stored = Stored { saved: unsafe { read(flat_buffer_pointer) }?.into(), last: None };
        Ok(with_stored(|graphs| graphs.insert(graph_id, stored)))
    };
    attempt("registerGraph", register).map_or(BAD_INPUT, |_| 0)
}

/// Drops the graph with this id, if there is one, and returns 0. A run of it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn unregisterGraph(_extra_pointers: *mut *mut c_void, graph_id: i64) -> i32 {
    attempt("unregisterGraph", || Ok(with_stored(|graphs| graphs.remove(&graph_id)))).map_or(BAD_INPUT, |_| 0)
}

fn execute_stored(id: i64, indices: &[i32], inputs: &[Array]) -> Result<OpaqueVariablesSet> {
    let stored = with_stored(|graphs| graphs.get(&id).cloned());
    let Stored { saved, last } = stored.ok_or_else(|| error!(Argument, "no graph has the id {id}"))?;
    let find = |&index: &i32| {
        let found = saved.variables.iter().position(|variable| variable.id == [index, 0]);
        found.ok_or_else(|| error!(Argument, "the graph has no variable with the id {index}"))
    };
    let given = indices.iter().map(find).collect::<Result<Vec<_>>>()?;
    let replacing = match last.filter(|last| last.given == given) {
        Some(last) => last,
        None => saved.replacing(&given).map(|(model, ends)| Arc::new(Replacing { given, model, ends }))?,
    };
    let _earlier = with_stored(|graphs| {
        graphs.get_mut(&id).filter(|stored| Arc::ptr_eq(&stored.saved, &saved))?.last.replace(replacing.clone())
    });
    let Replacing { given, model, ends: [taken, made] } = &*replacing;
    let input = |variable: &usize| Some(inputs[given.iter().position(|known| known == variable)?].clone());
    let outputs = model.run(&taken.iter().map(input).collect::<Vec<_>>())?;
    let result = |(&index, array): (&usize, Array)| {
        let (variable, shape_info) = (&saved.variables[index], shape_info::encode(array.dtype(), array.layout()));
        OpaqueVariable { id: variable.id, name: c_string(&variable.name), shape_info, array }
    };
    Ok(OpaqueVariablesSet(made.iter().zip(outputs).map(result).collect()))
}

/// Runs a registered graph, with `num_inputs` arrays in the places of the variables whose ids are `input_indices`.
/// The results are those of `executeFlatGraph`. Null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn executeStoredGraph(
    _extra_pointers: *mut *mut c_void,
    graph_id: i64,
    input_buffers: *mut *mut c_void,
    input_shapes: *mut *mut c_void,
    input_indices: *mut i32,
    num_inputs: i32,
) -> *mut OpaqueVariablesSet {
    // SAFETY: each list is null or as long as the count, and each buffer holds what its shapeInfo describes.
    guard("executeStoredGraph", || unsafe {
        let inputs = arrays(input_buffers, input_shapes, num_inputs, "an input")?;
        execute_stored(graph_id, list(input_indices, num_inputs, "the list of ids")?, &inputs).map(boxed)
    })
}

/// The number of results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariablesSetSize(set: *mut OpaqueVariablesSet) -> i64 {
    // SAFETY: `set` is null or a live handle.
    guard("getVariablesSetSize", || Ok(unsafe { borrow(set, "the set") }?.0.len() as i64))
}

/// 0, since a run that fails gives no set; and 1 for null.
#[unsafe(no_mangle)]
pub extern "C" fn getVariablesSetStatus(set: *mut OpaqueVariablesSet) -> i32 {
    attempt("getVariablesSetStatus", || check(set, "the set")).map_or(BAD_INPUT, |()| 0)
}

/// Frees the results of `executeStoredGraph`. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteVariablesSet(pointer: *mut OpaqueVariablesSet) {
    // SAFETY: `pointer` is null or a live handle that is not used again.
    guard("deleteVariablesSet", || unsafe { release(pointer) });
}

/// Result number `i`, which the set owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariable(set: *mut OpaqueVariablesSet, i: i64) -> *mut OpaqueVariable {
    guard("getVariable", || {
        // SAFETY: `set` is null or a live handle.
        let all = &unsafe { borrow(set, "the set") }?.0;
        let found = all.get(pointers::count(i, "the index")?).map(|variable| std::ptr::from_ref(variable).cast_mut());
        found.ok_or_else(|| error!(Argument, "index {i} is out of range for {} variables", all.len()))
    })
}

/// The id of its node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariableId(variable: *mut OpaqueVariable) -> i32 {
    // SAFETY: `variable` is null or lies in a live set.
    guard("getVariableId", || Ok(unsafe { borrow(variable, "the variable") }?.id[0]))
}

/// Which output of its node it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariableIndex(variable: *mut OpaqueVariable) -> i32 {
    // SAFETY: `variable` is null or lies in a live set.
    guard("getVariableIndex", || Ok(unsafe { borrow(variable, "the variable") }?.id[1]))
}

/// Its name, which the set owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariableName(variable: *mut OpaqueVariable) -> *const c_char {
    // SAFETY: `variable` is null or lies in a live set.
    guard("getVariableName", || Ok(unsafe { borrow(variable, "the variable") }?.name.as_ptr()))
}

/// Its shapeInfo, which the set owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariableShape(variable: *mut OpaqueVariable) -> *const i64 {
    // SAFETY: `variable` is null or lies in a live set.
    guard("getVariableShape", || Ok(unsafe { borrow(variable, "the variable") }?.shape_info.as_ptr()))
}

/// Its elements, which the set owns. Strings are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getVariableBuffer(variable: *mut OpaqueVariable) -> *mut c_void {
    // SAFETY: `variable` is null or lies in a live set.
    guard("getVariableBuffer", || Ok(unsafe { borrow(variable, "the variable") }?.array.address()?.cast()))
}

/// A new state for `execCustomOpWithScope`. Freed with `deleteGraphState`.
#[unsafe(no_mangle)]
pub extern "C" fn getGraphState(id: i64) -> *mut c_void {
    guard("getGraphState", || Ok(boxed(id).cast()))
}

/// Frees a state. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteGraphState(state: *mut c_void) {
    // SAFETY: `state` is null or a live handle that is not used again.
    guard("deleteGraphState", || unsafe { release(state.cast::<i64>()) });
}

/// `execCustomOp` without arguments. No function of NativeOps adds a scope to a state, so naming one is an error;
/// conditions and loops run within graphs. Returns 0, or another status after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execCustomOpWithScope(
    extra_pointers: *mut *mut c_void,
    state: *mut c_void,
    op_hash: i64,
    scopes: *mut i64,
    num_scopes: i32,
    input_buffers: *mut *mut c_void,
    input_shapes: *mut *mut c_void,
    num_inputs: i32,
    output_buffers: *mut *mut c_void,
    output_shapes: *mut *mut c_void,
    num_outputs: i32,
) -> i32 {
    use std::ptr::null_mut;
    // SAFETY: `state` is null or a live handle, `scopes` null or as long as its count, and the rest as `execCustomOp`
    // needs.
    unsafe {
        let check = || {
            let (id, scopes) =
                (borrow(state.cast::<i64>(), "the state")?, list(scopes, num_scopes, "the list of scopes")?);
            ensure!(scopes.is_empty(), Argument, "state {id} has no scope {}", scopes[0]);
            Ok(())
        };
        attempt("execCustomOpWithScope", check).map_or(BAD_INPUT, |()| {
            execCustomOp(
                extra_pointers,
                op_hash,
                input_buffers,
                input_shapes,
                num_inputs,
                output_buffers,
                output_shapes,
                num_outputs,
                null_mut(),
                0,
                null_mut(),
                0,
                null_mut(),
                0,
                0,
            )
        })
    }
}
