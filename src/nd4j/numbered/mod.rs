//! The calling conventions of the numbered families: which dtypes each takes, and how its operands pair up.

mod by_name;
mod family;
pub(super) mod formulas;
mod maps;
pub(super) mod random;
mod reductions;
mod tables;

use std::cell::Cell;

pub(super) use by_name::{UNLISTED, submit};
pub use family::{Extras, Family};
pub use maps::flat;
pub(super) use maps::meant;
use random::Reads;
use reductions::Pairing;
pub(super) use tables::{FORMULAS, REDUCERS, SHORT_NAMES};

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, fail};
use crate::math::random::Generator;
use crate::ops::elementwise::Signature;

/// Every numbered op, in order: its family, number, name and constants.
pub fn all() -> impl Iterator<Item = (Family, i32, &'static str, Signature)> {
    let maps = FORMULAS.iter().map(|(family, number, (name, op))| (family, number, name, op.signature));
    let reductions = REDUCERS.iter().map(|(family, number, (name, op))| (family, number, name, op.signature));
    maps.chain(reductions).chain(random::ALL.iter().map(|op| (Family::Random, op.number, op.name, op.signature)))
}

/// One call of a numbered op, from NativeOps or from a packed call.
#[derive(Clone, Copy)]
pub struct NumberedCall<'a> {
    pub family: Family,
    pub number: i32,
    pub inputs: &'a [&'a Array],
    pub output: &'a Array,
    /// `None` for the form of a family that takes no axes.
    pub axes: Option<&'a [i64]>,
    pub extras: &'a Extras<'a>,
    /// Asks a variance for its bias-corrected form, and a reduction of two arrays for all pairs of slices.
    pub option: bool,
    /// What a random op draws from.
    pub generator: Option<&'a Cell<Generator>>,
}

impl<'a> NumberedCall<'a> {
    /// A call without axes, option or generator.
    #[inline(always)]
    pub fn new(
        family: Family,
        number: i32,
        inputs: &'a [&'a Array],
        output: &'a Array,
        extras: &'a Extras<'a>,
    ) -> Self {
        Self { family, number, inputs, output, axes: None, extras, option: false, generator: None }
    }

    /// The caller has chosen the output, so this lines the operands up with it and starts the formula or reducer.
    #[inline(always)]
    pub fn run(self) -> Result<()> {
        use Family::*;
        let Self { family, number, output: z, extras, .. } = self;
        match (family, self.inputs, self.axes) {
            (TransformSame | TransformFloat | TransformStrict | TransformBool | TransformAny, [x], _) => {
                maps::transform(family, number, x, z, extras)
            }
            (Pairwise | PairwiseBool, [x, y], _) => maps::pairwise(family, number, x, y, z, extras),
            (Broadcast | BroadcastBool, [x, y], axes) => {
                maps::broadcast(family, number, [x, y, z], axes.unwrap_or_default(), extras)
            }
            (Scalar | ScalarBool, [x, y], None) => maps::scalar(family, number, x, y, z, extras),
            (Scalar | ScalarBool, [x, y], Some(axes)) => {
                maps::scalar_per_slice(family, number, [x, y, z], axes, extras)
            }
            (ReduceFloat | ReduceSame | ReduceBool | ReduceLong | IndexReduce | SummaryStats, [x], axes) => {
                reductions::reduce(family, number, x, axes.unwrap_or_default(), z, extras, self.option)
            }
            (Reduce3, [x, y], axes) => {
                let pairing = match axes {
                    _ if self.option => Pairing::AllPairs(axes.unwrap_or_default()),
                    None => Pairing::Whole,
                    Some(axes) => Pairing::Slices(axes),
                };
                reductions::reduce_pair(number, x, y, pairing, z, extras)
            }
            (Random, ..) => self.draw(),
            _ => fail!(Argument, "an op of family {family} cannot take {} inputs", self.inputs.len()),
        }
    }

    fn draw(self) -> Result<()> {
        let op = random::numbered(self.number)?;
        let run = || {
            let Some(generator) = self.generator else { fail!(Argument, "there is no generator") };
            let read = match (op.reads, self.inputs) {
                // Java passes the output as `y` when there is none.
                (Reads::MaybeY, [_, y]) if y.is_empty() || y.address()? == self.output.address()? => &[],
                (Reads::MaybeY, [_, _]) => &self.inputs[1..],
                (reads, inputs) => {
                    ensure!(reads != Reads::MaybeY, Argument, "it takes x and y, not {} inputs", inputs.len());
                    inputs
                }
            };
            op.apply(generator, self.extras, &read.iter().copied().cloned().collect::<Vec<_>>(), self.output)
        };
        run().within(op.name)
    }
}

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
