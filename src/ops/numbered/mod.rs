//! The calling conventions of the numbered families: which dtypes each takes, and how its operands pair up.
//! The arithmetic is in [`elementwise`](super::elementwise), [`reduction`](super::reduction) and
//! [`random`](super::random).

mod maps;
mod reductions;

use std::cell::Cell;

pub use maps::{broadcast, flat, pairwise, scalar, scalar_per_slice, transform};
pub use reductions::{Pairing, reduce, reduce_pair};

use super::Extras;
use super::random::{self, Reads};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure};
use crate::math::random::Generator;

/// Fails unless `array`, the operand called `name`, has `dtype`.
#[inline(always)]
fn expect(name: &str, array: &Array, dtype: DType) -> Result<()> {
    ensure!(array.dtype() == dtype, DType, "{name} must be {dtype}, not {}", array.dtype());
    Ok(())
}

#[inline(always)]
fn expect_float(name: &str, array: &Array) -> Result<()> {
    ensure!(array.dtype().is_float(), DType, "{name} must be floating, not {}", array.dtype());
    Ok(())
}

/// A random op. `inputs` is empty, `x`, or `x` and `y`, as the entry point has them.
pub fn random(
    number: i32,
    generator: &Cell<Generator>,
    inputs: &[Array],
    z: &Array,
    extras: &Extras<'_>,
) -> Result<()> {
    let op = random::numbered(number)?;
    let run = || {
        let read = match (op.reads, inputs) {
            // Java passes the output as `y` when there is none.
            (Reads::MaybeY, [_, y]) if y.is_empty() || y.address()? == z.address()? => &[],
            (Reads::MaybeY, [_, _]) => &inputs[1..],
            (reads, _) => {
                ensure!(reads != Reads::MaybeY, Argument, "it takes x and y, not {} inputs", inputs.len());
                inputs
            }
        };
        op.apply(generator, extras, read, z)
    };
    run().within(op.name)
}
