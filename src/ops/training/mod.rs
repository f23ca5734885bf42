//! Optimisers, word vectors, and the codes in which workers share gradients.

pub mod compression;
pub mod updater;
pub mod word2vec;

use crate::array::{Aliasing, Array};
use crate::error::Result;
use crate::iter;

pub const LISTS: &[&[&super::Declaration]] = &[compression::ALL, updater::ALL, word2vec::ALL];

/// Sets each of `outputs` to its input, as an op that works in place must if it is given other outputs.
fn carry_over(inputs: &[Array], outputs: &[Array]) -> Result<()> {
    let moved = |(input, output): &(&Array, &Array)| {
        !input.is_empty() && (input.aliasing(output) != Aliasing::Identical || input.dtype() != output.dtype())
    };
    let pairs = || inputs.iter().zip(outputs).filter(moved);
    let copies = pairs().map(|(input, _)| iter::temporary(input, input.dtype(), input.layout().order()));
    copies.collect::<Result<Vec<_>>>()?.iter().zip(pairs()).try_for_each(|(copy, (_, output))| iter::copy(copy, output))
}
