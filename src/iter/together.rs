//! The driver for ops that turn several arrays into as many, element by element.

use std::ops::Range;
use std::slice;

use super::copy::{copy, temporary};
use crate::array::{Aliasing, Array};
use crate::dtype::Element;
use crate::error::Result;
use crate::layout::Order;
use crate::runtime;

/// Threads share out blocks of this many elements.
const BLOCK: usize = 1024;

/// Sets the `outputs` to the `inputs`, which all have one shape, and lets `work` change matching runs of them in place,
/// as `T`. That is one pass if each output is its input, and all are dense alike. `cost` is per element.
pub fn update_together<T: Element, const N: usize>(
    inputs: &[Array; N],
    outputs: &[Array; N],
    cost: usize,
    work: impl Fn([&mut [T]; N]) + Sync,
) -> Result<()> {
    outputs.iter().try_for_each(|output| output.address_for_writing().map(drop))?;
    let is_usable = |(k, output): (usize, &Array)| {
        let apart = |others: &[Array; N]| (0..N).all(|j| j == k || others[j].aliasing(output) == Aliasing::Disjoint);
        let alike = output.flat().is_some() && output.layout().same_addresses(outputs[0].layout());
        output.dtype() == T::DTYPE && alike && apart(inputs) && apart(outputs)
    };
    let direct = outputs.iter().enumerate().all(is_usable);
    let mut targets = outputs.clone();
    for (input, target) in inputs.iter().zip(&mut targets) {
        if !direct {
            *target = temporary(input, T::DTYPE, Order::C)?;
        } else if input.dtype() != T::DTYPE || input.aliasing(target) != Aliasing::Identical {
            copy(input, target)?;
        }
    }
    let len = targets[0].len();
    let update = |blocks: Range<usize>| {
        let start = blocks.start * BLOCK;
        let end = len.min(blocks.end * BLOCK);
        let mut firsts = [std::ptr::null_mut(); N];
        for (first, target) in firsts.iter_mut().zip(&targets) {
            *first = target.address()?.cast::<T>();
        }
        // SAFETY: the targets are dense runs of `len` elements of `T`, apart from one another, and no other thread
        // has these blocks.
        work(firsts.map(|first| unsafe { slice::from_raw_parts_mut(first.add(start), end - start) }));
        Ok(())
    };
    // SAFETY: an item reaches only its own block of each target.
    unsafe { runtime::try_split_shared(len.div_ceil(BLOCK), BLOCK * cost, update) }?;
    if direct { Ok(()) } else { targets.iter().zip(outputs).try_for_each(|(target, output)| copy(target, output)) }
}
