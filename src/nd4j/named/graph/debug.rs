//! Ops that print to standard output. Their result is an int32 0.

use std::io::{BufWriter, Write};

use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::layout::Order;
use crate::nd4j::named::named;
use crate::ops::{Declaration, Declared, Operation, Outlines, outline};
use crate::{iter, os};

named! {
    /// Prints the string in input 1, if any, and the dtype, shape and elements of input 0 to standard output.
    "print_variable" .in_place() => |call| call.run(Print(elements));
    /// As `print_variable`, but says where the array is in place of its elements: on the host.
    "print_affinity" .in_place() => |call| call.run(Print(|_, line| Ok(write!(line, "on the host")?)));
}

/// Holds what writes the end of the line.
struct Print(fn(&Array, &mut (dyn Write + Send)) -> Result<()>);

impl Declared for Print {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("print(x, message?)") }
    }
}

impl Operation for Print {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(DType::I32, &[], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let mut line = BufWriter::new(os::standard_output());
        if let Some(message) = inputs.get(1) {
            line.write_all(&message.string(0)?)?;
            write!(line, ": ")?;
        }
        write!(line, "{} ", inputs[0])?;
        self.0(&inputs[0], &mut line)?;
        writeln!(line)?;
        line.flush()?;
        iter::fill(&outputs[0], Scalar::Int(0))
    }
}

fn elements(x: &Array, line: &mut (dyn Write + Send)) -> Result<()> {
    if x.dtype() == DType::Utf8 {
        return x.read_strings(|strings| {
            write!(line, "[")?;
            for (place, string) in strings.iter().enumerate() {
                write!(line, "{}{:?}", if place == 0 { "" } else { ", " }, String::from_utf8_lossy(string))?;
            }
            Ok(write!(line, "]")?)
        });
    }
    with_dtype!(
        [F32 f32, F64 f64, U64 u64],
        x.dtype().compute(),
        T => iter::read(x, |values: &[T]| Ok(write!(line, "{values:?}")?)),
        else iter::read(x, |values: &[i64]| Ok(write!(line, "{values:?}")?))
    )
}
