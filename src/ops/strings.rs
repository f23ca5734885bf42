//! Strings for the ops that only move elements: such an op runs on a number for each string, and the numbers in its
//! results are looked up.

use std::ops::Range;

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order};
use crate::ops::{Operation, Outlines};

const NUMBER: DType = DType::U64;

/// The inputs of a call with numbers in place of their strings.
pub struct Numbered<'a> {
    inputs: Vec<Array>,
    /// Their strings are numbered from 1. Number 0 is the empty string, which so stands where an op would put a zero.
    sources: &'a [Array],
}

impl<'a> Numbered<'a> {
    /// `None` unless the first of the inputs that the op moves, numbers `moved`, holds strings.
    #[inline]
    pub fn of(inputs: &'a [Array], moved: &Range<usize>) -> Option<Result<Self>> {
        let first = inputs.get(moved.start).filter(|_| !moved.is_empty())?;
        (first.dtype() == DType::Utf8).then(|| Self::new(inputs, moved))
    }

    #[cold]
    fn new(inputs: &'a [Array], moved: &Range<usize>) -> Result<Self> {
        let sources = &inputs[moved.start..moved.end.min(inputs.len())];
        let (mut inputs, mut next) = (inputs.to_vec(), 1);
        for (index, input) in (moved.start..).zip(sources) {
            ensure!(input.dtype() == DType::Utf8, DType, "input {index} must hold strings too, but is {input}");
            let mut numbers = reserved(input.len())?;
            numbers.extend(next..next + input.len() as u64);
            next += input.len() as u64;
            inputs[index] = match input.layout().is_nothing() {
                true => Array::outline(NUMBER, Layout::nothing()),
                false => Array::from_slice(&numbers, input.shape())?,
            };
        }
        Ok(Self { inputs, sources })
    }

    /// What `op` gives, with strings for numbers.
    pub fn outlines(&self, op: &dyn Operation) -> Result<Outlines> {
        let outlines = op.shapes(&self.inputs)?;
        Ok(outlines.iter().map(|outline| Array::outline(DType::Utf8, outline.layout().clone())).collect())
    }

    /// Sets `outputs` to the strings whose numbers `op` gives.
    pub fn run(self, op: &dyn Operation, outputs: &[Array]) -> Result<()> {
        let blank = |output: &Array| match output.is_empty() {
            true => Ok(Array::outline(NUMBER, output.layout().clone())),
            false => Array::zeros(NUMBER, output.shape(), Order::C),
        };
        let numbers = outputs.iter().map(blank).collect::<Result<Vec<_>>>()?;
        op.run(&self.inputs, &numbers)?;
        // All results are made before any is stored, since an output may be an input.
        let picks = numbers.iter().map(|numbers| Ok((iter::to_vec(numbers)?, numbers.layout().clone())));
        let picks = picks.collect::<Result<Vec<_>>>()?;
        let results = Array::read_all_strings(self.sources, |strings| {
            picks.into_iter().map(|(numbers, layout)| look_up(strings, &numbers, layout)).collect::<Result<Vec<_>>>()
        })?;
        outputs.iter().zip(&results).try_for_each(|(output, result)| output.set_strings(result))
    }
}

fn look_up(strings: &[&[u8]], numbers: &[u64], layout: Layout) -> Result<Array> {
    let mut picked = reserved(numbers.len())?;
    picked.extend(numbers.iter().map(|number| number.checked_sub(1).map_or(&[][..], |place| strings[place as usize])));
    Array::from_strings(&picked, layout)
}
