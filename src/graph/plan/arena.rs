//! One block of memory for all that lies between the steps of a run.

use std::ops::Range;

use super::{Step, Storage};
use crate::buffer::{Buffer, Fill};
use crate::dtype::DType;
use crate::error::{Result, error};
use crate::graph::locked::Locked;

const ALIGNMENT: usize = 64;

/// Gives each storage of the arena an offset, such that none shares a byte with another while both are needed. Gives
/// the size of the arena.
pub fn place(steps: &[Step], storages: &mut [Storage]) -> Result<usize> {
    let mut last_uses = vec![0; storages.len()];
    for (time, step) in steps.iter().enumerate() {
        step.inputs.iter().chain(&step.outputs).for_each(|place| last_uses[place.storage] = time);
    }
    // The gaps in order. The last never ends.
    let mut free = vec![Range { start: 0, end: usize::MAX }];
    let (mut held, mut size) = (vec![None::<Range<usize>>; storages.len()], 0);
    for (time, step) in steps.iter().enumerate() {
        for (index, output) in step.outputs.iter().enumerate() {
            let Storage::Arena { bytes, offset } = &mut storages[output.storage] else { continue };
            let bytes = bytes.next_multiple_of(ALIGNMENT);
            let is_taken_over = |input: &&super::Place| {
                let is_alike =
                    input.dtype == output.dtype && input.offset == 0 && input.layout.same_addresses(&output.layout);
                let readers = step.inputs.iter().filter(|other| other.storage == input.storage).count();
                index == 0 && is_alike && readers == 1 && last_uses[input.storage] == time
            };
            let range = match step.inputs[step.overwrites.clone()]
                .iter()
                .filter(is_taken_over)
                .find_map(|input| held[input.storage].take())
            {
                Some(range) => range,
                None => {
                    let gap = free.iter_mut().filter(|gap| gap.len() >= bytes).min_by_key(|gap| gap.len());
                    let gap = gap.ok_or_else(|| error!(Memory, "the size of the values between steps overflows"))?;
                    gap.start += bytes;
                    gap.start - bytes..gap.start
                }
            };
            (*offset, size) = (range.start, size.max(range.end));
            held[output.storage] = Some(range);
        }
        for place in step.inputs.iter().chain(&step.outputs).filter(|place| last_uses[place.storage] == time) {
            let Some(range) = held[place.storage].take() else { continue };
            free.insert(free.partition_point(|gap| gap.start < range.start), range);
            free.dedup_by(|later, earlier| {
                let joins = earlier.end == later.start || later.start == later.end;
                earlier.end = if earlier.end == later.start { later.end } else { earlier.end };
                joins
            });
        }
    }
    Ok(size)
}

struct Spare(Buffer, usize);

// SAFETY: no array on it outlives the run that it was lent to.
unsafe impl Send for Spare {}

/// The arenas that no run is using: at most as many as have run at once.
#[derive(Default)]
pub struct Arenas(Locked<Vec<Spare>>);

impl Arenas {
    pub(super) fn lend(&self, bytes: usize, work: impl FnOnce(&Buffer) -> Result<()>) -> Result<()> {
        let spare = match self.0.with(Vec::pop).filter(|spare| spare.1 >= bytes) {
            Some(spare) => spare,
            None => Spare(Buffer::allocate(bytes, DType::U8, Fill::Any)?, bytes),
        };
        let outcome = work(&spare.0);
        self.0.with(|spares| spares.push(spare));
        outcome
    }
}
