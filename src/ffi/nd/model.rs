//! Whole models.

use std::ffi::{CString, c_char};
use std::ptr;

use super::array::{give, nd_array, pinned};
use super::status::{nd_dtype, nd_status};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error};
use crate::ffi::guard::{c_string, cached_text, guard, status};
use crate::ffi::lists::collected;
use crate::ffi::pointers::{self, borrow, boxed, list, list_mut, release, store, text};
use crate::graph::{Model, Port, Report, Size, Values};
use crate::layout::Layout;
use crate::nd4j::dl4j;
use crate::{models, onnx};

/// A model that is ready to run. Many threads may run it at once. Freed with `nd_model_free`.
pub struct nd_model {
    pub(super) model: Model,
    /// Those of the inputs and of the outputs.
    ports: [Vec<Described>; 2],
}

/// What an `nd_port` points to.
struct Described {
    name: CString,
    shape: Vec<i64>,
    axes: Vec<*const c_char>,
    _names: Vec<CString>,
}

impl Described {
    fn of(port: &Port) -> Self {
        let sizes = || port.shape.iter().flatten();
        let names: Vec<_> =
            sizes().map(|size| c_string(if let Size::Dynamic(name) = size { name } else { "" })).collect();
        let shape = sizes().map(|size| if let Size::Fixed(size) = size { *size as i64 } else { -1 }).collect();
        Self {
            name: c_string(&port.name),
            shape,
            axes: names.iter().map(|name| name.as_ptr()).collect(),
            _names: names,
        }
    }
}

/// The body of an export that gives a new model through `out`, and null if it fails.
pub(super) unsafe fn give_model(
    function: &str,
    out: *mut *mut nd_model,
    make: impl FnOnce() -> Result<Model>,
) -> nd_status {
    // SAFETY: `out` is null or writable.
    status(function, || unsafe {
        store(out, "out", ptr::null_mut())?;
        let model = make()?;
        let ports = [&model.inputs, &model.outputs].map(|ports| ports.iter().map(Described::of).collect());
        store(out, "out", boxed(nd_model { model, ports }))
    })
}

/// An input or an output of a model. What it points to is valid until the model is freed.
#[repr(C)]
pub struct nd_port {
    /// In UTF-8.
    pub name: *const c_char,
    /// 0 if any real dtype will do, or if the model does not say.
    pub dtype: nd_dtype,
    /// -1 if the model does not say.
    pub rank: i32,
    /// The size of each axis, or -1 where it may be any.
    pub shape: *const i64,
    /// The name of each axis that may have any size, such as "batch", or an empty string.
    pub axis_names: *const *const c_char,
    /// 1 for an input that may be left out, and otherwise 0. Those come after the others.
    pub is_optional: i32,
}

/// Loads an ONNX model, a SameDiff graph (.fb) or a DL4J network (.zip, with its normaliser if it has one). The content
/// tells the format, not the name. What is not supported is refused here. `*out` is null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_load(path: *const c_char, out: *mut *mut nd_model) -> nd_status {
    // SAFETY: `path` is null or a C string, and `out` null or writable.
    unsafe { give_model("nd_model_load", out, || models::load(pointers::path(path, "path")?, &[])) }
}

/// `nd_model_load` with the `count` values or layers that have these `names` for its outputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_load_outputs(
    path: *const c_char,
    count: i64,
    names: *const *const c_char,
    out: *mut *mut nd_model,
) -> nd_status {
    // SAFETY: `path` is null or a C string, `names` null or `count` C strings, and `out` null or writable.
    unsafe {
        give_model("nd_model_load_outputs", out, || {
            let names = collected(list(names, count, "names")?.iter().map(|&name| text(name, "a name")))?;
            models::load(pointers::path(path, "path")?, &names)
        })
    }
}

/// The DL4J network with this `configuration`, in JSON, and a copy of these `parameters`, which may be null if it has
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_from_dl4j(
    configuration: *const c_char,
    parameters: *const nd_array,
    out: *mut *mut nd_model,
) -> nd_status {
    // SAFETY: `configuration` is null or a C string, `parameters` null or live, and `out` null or writable.
    unsafe {
        give_model("nd_model_from_dl4j", out, || {
            let parameters = (!parameters.is_null()).then(|| pinned(parameters, "parameters")).transpose()?;
            let configuration = pointers::bytes(configuration, "configuration")?;
            crate::os::on_large_stack(|| dl4j::network(configuration, parameters))?
        })
    }
}

/// Stores the numbers of inputs and of outputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_counts(model: *const nd_model, inputs: *mut i64, outputs: *mut i64) -> nd_status {
    // SAFETY: `model` is null or a live handle, and `inputs` and `outputs` null or writable.
    status("nd_model_counts", || unsafe {
        let counts = borrow(model, "model")?.ports.each_ref().map(|ports| ports.len() as i64);
        pointers::check(outputs, "outputs")?;
        store(inputs, "inputs", counts[0]).and_then(|()| store(outputs, "outputs", counts[1]))
    })
}

impl nd_model {
    fn port(&self, side: usize, index: i64) -> Result<nd_port> {
        let (ports, at) = ([&self.model.inputs, &self.model.outputs][side], pointers::count(index, "index")?);
        let port =
            ports.get(at).ok_or_else(|| error!(Argument, "index {index} is out of range for {}", ports.len()))?;
        let Described { name, shape, axes, .. } = &self.ports[side][at];
        Ok(nd_port {
            name: name.as_ptr(),
            dtype: port.dtype.map_or(0, DType::code),
            rank: port.shape.as_ref().map_or(-1, |shape| shape.len() as i32),
            shape: shape.as_ptr(),
            axis_names: axes.as_ptr(),
            is_optional: port.is_optional.into(),
        })
    }

    /// # Safety
    /// `names` is null or `count` C strings, and `arrays` null or as many handles, which may be null.
    unsafe fn arranged(
        &self,
        count: i64,
        names: *const *const c_char,
        arrays: *const *const nd_array,
    ) -> Result<Values<Array>> {
        // SAFETY: as the caller promises.
        unsafe {
            let (arrays, ports) = (list(arrays, count, "inputs")?, &self.model.inputs);
            let names = match names.is_null() {
                true => collected(ports.iter().map(|port| Ok(&*port.name)))?,
                false => collected(list(names, count, "names")?.iter().map(|&name| text(name, "a name")))?,
            };
            ensure!(
                arrays.len() <= names.len(),
                Argument,
                "{count} inputs were given, but the model has {}",
                ports.len()
            );
            let given = names.into_iter().zip(arrays).filter(|(_, array)| !array.is_null());
            let given =
                given.map(|(name, &array)| Ok((name, pinned(array, "the array").within(format_args!("\"{name}\""))?)));
            self.model.arranged(given.collect::<Result<Vec<_>>>()?)
        }
    }
}

/// Describes input number `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_input(model: *const nd_model, index: i64, port: *mut nd_port) -> nd_status {
    // SAFETY: `model` is null or a live handle, and `port` null or writable.
    status("nd_model_input", || unsafe { store(port, "port", borrow(model, "model")?.port(0, index)?) })
}

/// Describes output number `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_output(model: *const nd_model, index: i64, port: *mut nd_port) -> nd_status {
    // SAFETY: `model` is null or a live handle, and `port` null or writable.
    status("nd_model_output", || unsafe { store(port, "port", borrow(model, "model")?.port(1, index)?) })
}

/// Runs a model on `count` inputs, which it only reads. If `names` is null they are in the model's order; a null input
/// is left out. `outputs` gets a new row-major array for each of the model's outputs, of which there must be
/// `output_count`. They are all null after an error. The first run with some shapes also makes their plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_run(
    model: *const nd_model,
    count: i64,
    names: *const *const c_char,
    inputs: *const *const nd_array,
    output_count: i64,
    outputs: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `model` is null or live, `names` null or `count` C strings, `inputs` null or as many handles, and
    // `outputs` null or `output_count` writable slots, which are borrowed once the inputs have been read.
    status("nd_model_run", || unsafe {
        let given = borrow(model, "model").and_then(|model| Ok((&model.model, model.arranged(count, names, inputs)?)));
        let slots = list_mut(outputs, output_count, "outputs")?;
        slots.fill(ptr::null_mut());
        let (model, inputs) = given?;
        ensure!(
            slots.len() == model.outputs.len(),
            Argument,
            "the model has {} outputs, not {output_count}",
            model.outputs.len()
        );
        let handles = collected(model.run(&inputs)?.iter().map(Array::handle))?;
        slots.iter_mut().zip(handles).for_each(|(slot, handle)| *slot = boxed(nd_array::new(handle)));
        Ok(())
    })
}

/// For `nd_model_report`: a table of the steps, with their shapes.
pub const ND_REPORT_PLAN: i32 = 0;
/// For `nd_model_report`: that table with the time of each step, and of each kind of step.
pub const ND_REPORT_TIMES: i32 = 1;
/// For `nd_model_report`: the times as JSON, in Chrome's trace event format.
pub const ND_REPORT_TRACE: i32 = 2;

pub(super) fn reported(model: &Model, inputs: &[Option<Array>], report: i64) -> Result<Array> {
    let kind = usize::try_from(report).ok().and_then(|index| [Report::Plan, Report::Times, Report::Trace].get(index));
    let kind = *kind.ok_or_else(|| error!(Argument, "there is no report {report}"))?;
    Array::from_strings(&[model.profile(inputs)?.report(kind)], Layout::scalar())
}

/// Runs a model twice as `nd_model_run` does, and gives an `ND_REPORT_` of the second run as an array of one string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_report(
    model: *const nd_model,
    count: i64,
    names: *const *const c_char,
    inputs: *const *const nd_array,
    report: i32,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: as for `nd_model_run`, and `out` is null or writable.
    unsafe {
        give("nd_model_report", out, || {
            let model = borrow(model, "model")?;
            reported(&model.model, &model.arranged(count, names, inputs)?, report.into())
        })
    }
}

/// Frees a model that no call is running. Its outputs stay valid. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_model_free(model: *mut nd_model) {
    // SAFETY: `model` is null or a live handle that is not used again.
    guard("nd_model_free", || unsafe { release(model) });
}

/// The ONNX operators that a model may have, a line each. The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_onnx_operators() -> *const c_char {
    static TEXT: once_cell::race::OnceBox<CString> = once_cell::race::OnceBox::new();
    cached_text("nd_onnx_operators", &TEXT, || onnx::operators().join("\n"))
}
