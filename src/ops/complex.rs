//! The ops by name that also take complex arrays. Each stands in front of the real op with its name, and hands over
//! every call without a complex input.

use super::elementwise::selection::Identity;
use super::{Call, Operation, Outlines};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::complex::{ADD, CONJUGATE, DIVIDE, Kernels, MAGNITUDE, MULTIPLY, SUBTRACT};
use crate::layout::Dims;

#[derive(Clone, Copy)]
enum Method {
    /// An elementwise function of this many inputs.
    Map(usize, &'static Kernels),
    /// The real op, which is linear, on the real parts and on the imaginary ones.
    ByParts,
}

/// A real op, and what it does with complex inputs.
pub struct Extended {
    name: &'static str,
    real: &'static dyn Operation,
    method: Method,
}

/// The conjugate, which has no real op of its own.
pub static CONJ: Extended = Extended { name: "conj", real: &Identity::FORMULA, method: Method::Map(1, &CONJUGATE) };

impl Extended {
    /// `real` with its complex form, if it has one.
    pub fn of(real: &'static dyn Operation) -> Option<Self> {
        let method = match real.name() {
            "add" => Method::Map(2, &ADD),
            "subtract" => Method::Map(2, &SUBTRACT),
            "multiply" => Method::Map(2, &MULTIPLY),
            "divide" => Method::Map(2, &DIVIDE),
            "abs" => Method::Map(1, &MAGNITUDE),
            "sum" => Method::ByParts,
            _ => return None,
        };
        Some(Self { name: real.name(), real, method })
    }
}

/// The complex dtype that NumPy would compute in, or `None` if no input is complex.
fn working_dtype(call: &Call<'_>) -> Option<DType> {
    let dtypes = || call.inputs.iter().map(Array::dtype);
    dtypes().any(DType::is_complex).then(|| if dtypes().all(DType::fits_single) { DType::C64 } else { DType::C128 })
}

impl Operation for Extended {
    fn name(&self) -> &'static str {
        self.name
    }

    fn shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        let (Some(dtype), Method::Map(wanted, kernels)) = (working_dtype(call), self.method) else {
            return self.real.shapes(call);
        };
        call.expect_inputs(wanted)?;
        call.like_broadcast(kernels.of(dtype).output)
    }

    fn run(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        match (working_dtype(call), self.method) {
            (None, _) => self.real.run(call, outputs),
            (Some(dtype), Method::Map(_, kernels)) => {
                iter::map(kernels.of(dtype), &Params::NONE, &call.inputs.iter().collect::<Dims<_>>(), &outputs[0])
            }
            (Some(dtype), Method::ByParts) => {
                // The output may overlap the imaginary parts, which are read after the real ones are done.
                let result = Array::unfilled(dtype, outputs[0].shape())?;
                for (input, output) in call.inputs[0].parts()?.into_iter().zip(result.parts()?) {
                    self.real.run(&Call { inputs: &[input], ..*call }, &[output])?;
                }
                iter::copy(&result, &outputs[0])
            }
        }
    }

    fn handles_overlap(&self) -> bool {
        self.real.handles_overlap()
    }
}
