//! Ops that print to standard output. Their result is an int32 0.

use std::io::{BufWriter, Write};

use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::layout::Order;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};
use crate::{iter, os};

pub const OPS: &[Op] = &[
    Op::new(
        "print_variable",
        "Prints the string in input 1, if any, and the dtype, shape and elements of input 0 to standard output.",
        status_shape,
        |call, outputs| print(call, &outputs[0], elements),
    )
    .in_place(),
    Op::new(
        "print_affinity",
        "As `print_variable`, but says where the array is in place of its elements: on the host.",
        status_shape,
        |call, outputs| print(call, &outputs[0], |_, line| Ok(write!(line, "on the host")?)),
    )
    .in_place(),
];

fn status_shape(_: &Call<'_>) -> Result<Outlines> {
    outline(DType::I32, &[], Order::C)
}

fn print(call: &Call<'_>, status: &Array, details: fn(&Array, &mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    let mut line = BufWriter::new(os::standard_output());
    if let Some(message) = call.inputs.get(1) {
        line.write_all(&message.string(0)?)?;
        write!(line, ": ")?;
    }
    write!(line, "{} ", call.inputs[0])?;
    details(&call.inputs[0], &mut line)?;
    writeln!(line)?;
    line.flush()?;
    iter::fill(status, Scalar::Int(0))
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
