//! Ops that pass their inputs on, or check them.

use crate::array::Array;
use crate::dtype::{Bool, DType, Scalar, refused, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::Layout;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::pointwise::conversion::Copies;
use crate::ops::reduction::first_zero;
use crate::ops::{Declaration, Declared, Operation, Outlines, like, outline_like};

named! {
    /// A copy of the input.
    "stop_gradient" .synonyms(&["StopGradient"]) .in_place() => |call| call.run(PassOn);
    /// It takes no strings.
    "expose": Copies .synonyms(&["Enter", "enter"]) .inputs(-2) .outputs(-2) .in_place() => |call| {
        if call.input(0)?.dtype() == DType::Utf8 { Err(refused(DType::Utf8)) } else { call.run(Copies {}) }
    };
    /// A copy of input 0, or an empty array if there is none.
    "noop" .inputs(-2) .outputs(-2) .in_place()
        => |call| if call.inputs.is_empty() { call.run(Flag(None)) } else { call.run(PassOn) };
    /// (x, condition). Copies x to output 1 if the condition holds, else to output 0. The other output is zeros.
    "Switch" .synonyms(&["if", "switch"]) .inputs(2) .outputs(2) .in_place() => |call| call.run(Switch);
    /// Fails if an element of input 0 is 0, and else copies it.
    "Assert" => |call| checked(call, assert);
    /// Fails with the string in input 1 if input 0 holds NaN or an infinity, and else copies it.
    "check_numerics" .inputs(2) .in_place() => |call| checked(call, check_numerics);
    /// Whether the input holds integers or floats.
    "is_numeric_tensor" .in_place() => |call| {
        let dtype = call.inputs[0].dtype();
        call.run(Flag(Some(dtype.is_integer() || dtype.is_float())))
    };
}

/// The most bytes of a caller's message that an error quotes.
const QUOTED: usize = 4096;

/// [`Copies`] for one array, which costs nothing in place.
struct PassOn;

impl Declared for PassOn {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("pass_on(x)").moves(0..1).overlap_safe() }
    }
}

impl Operation for PassOn {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Copies {}.run(inputs, outputs)
    }
}

/// One truth value, or an array without any.
struct Flag(Option<bool>);

impl Declared for Flag {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("flag()") }
    }
}

impl Operation for Flag {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        Ok([Array::outline(DType::Bool, self.0.map_or(Layout::nothing(), |_| Layout::scalar()))].into())
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        self.0.map_or(Ok(()), |flag| iter::fill(&outputs[0], Scalar::Int(flag.into())))
    }
}

struct Switch;

impl Declared for Switch {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("switch(x, condition)") }
    }
}

impl Operation for Switch {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Ok(Outlines::from_elem(like(&inputs[0], inputs[0].dtype())?, 2))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let taken = usize::from(iter::item::<Bool>(&inputs[1])?.get());
        iter::copy(&inputs[0], &outputs[taken])?;
        iter::fill(&outputs[1 - taken], Scalar::Int(0))
    }
}

fn checked(call: &Call<'_>, check: fn(&Call<'_>) -> Result<()>) -> Result<Outlines> {
    if call.runs() {
        check(call)?;
    }
    call.run(PassOn)
}

fn assert(call: &Call<'_>) -> Result<()> {
    let condition = &call.inputs[0];
    if !condition.is_empty() {
        let zero = first_zero(condition, condition.dtype())?;
        ensure!(zero < 0, Argument, "the assertion failed: element {zero} of {condition} is false");
    }
    Ok(())
}

fn check_numerics(call: &Call<'_>) -> Result<()> {
    let x = &call.inputs[0];
    if !x.dtype().is_float() {
        return Err(refused(x.dtype()));
    }
    with_dtype!(floats, x.dtype().compute(), T => {
        let found = iter::read(x, |values: &[T]| {
            // A loop without an exit vectorises.
            if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
                return Ok(None);
            }
            Ok(values.iter().copied().enumerate().find(|(_, value)| !value.is_finite()))
        })?;
        found.map_or(Ok(()), |(place, value)| {
            let message = call.inputs[1].string(0);
            let message = message.as_deref().unwrap_or(b"the check failed");
            let message = String::from_utf8_lossy(&message[..message.len().min(QUOTED)]);
            fail!(Argument, "{message}: element {place} of {x} is {value}")
        })
    })
}
