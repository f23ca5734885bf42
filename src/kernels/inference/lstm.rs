//! The steps of an LSTM with the usual activations. A thread keeps to its own units, so that their weights stay in its
//! cache, and goes through them the other way at each step, so that those which it read last are read first.

use std::ops::Range;
use std::sync::Arc;

use super::block as whole;
use super::convolution::Items;
use super::room::with_room;
use crate::array::{Aliasing, Array};
use crate::error::{Result, ensure};
use crate::kernels::blas::{self, Depth, Epilogue, Kept, PanelProduct, TILE_ROWS, WIDEST, block, panel_width};
use crate::kernels::recurrent::lstm::Gates;
use crate::math::elementary::{sigmoid, tanh};
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// The most examples whose gates are computed at once.
const EXAMPLES: usize = 48;

/// One direction of a layer.
pub struct LstmSteps {
    /// The recurrent weights, with a group for each gate.
    pub weights: Arc<Kept>,
    /// The order of those groups, and of the gates of the input.
    pub order: Gates,
    /// The weights with which the input, the forget and the output gate see the memory: `[3, unit]`.
    pub peepholes: Vec<f32>,
    /// Whether it starts at the last step.
    pub backward: bool,
}

impl LstmSteps {
    /// The inputs are the input's share of the gates `[time, example, 4 · unit]`, and the first output and memory
    /// `[example, unit]`. The outputs are `[time, example, unit]`, and the last memory. All are row-major.
    pub fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (weights, &[steps, examples, units]) = (&*self.weights, outputs[0].shape().first_chunk().expect("rank 3"));
        let state = examples * units;
        let fits =
            (weights.groups, weights.depth, weights.columns, self.peepholes.len()) == (4, units, units, 3 * units);
        let apart = |output: &Array| inputs.iter().all(|input| input.aliasing(output) == Aliasing::Disjoint);
        let is_apart = outputs.iter().all(apart) && outputs[0].aliasing(&outputs[1]) == Aliasing::Disjoint;
        ensure!(fits && is_apart, Internal, "an LSTM cannot take these operands");
        let (given, mut previous) = (whole(&inputs[0], 4 * steps * state)?, whole(&inputs[1], state)?);
        let (sequence, memory) = (whole(&outputs[0], steps * state)?, whole(&outputs[1], state)?);
        // SAFETY: two blocks of that length, which are apart.
        unsafe { memory.copy_from_nonoverlapping(whole(&inputs[2], state)?, state) };

        let (full, depth) = (panel_width(), Depth::adjacent(units));
        let cost = blas::cost::<f32>(examples + TILE_ROWS, units, 4 * units);
        let threads = runtime::threads_for(cost);
        let items = Items::new(examples, EXAMPLES, units.div_ceil(full), threads);
        let (rows, share) = (std::array::from_fn::<_, EXAMPLES, _>(|row| row * units), items.count.div_ceil(threads));
        for step in 0..steps {
            let time = if self.backward { steps - 1 - step } else { step };
            let (given, output) = (given.wrapping_add(4 * time * state), sequence.wrapping_add(time * state));
            let work = |shares: Range<usize>| {
                with_room([4 * EXAMPLES * WIDEST, PanelProduct::ROOM], |[gates, room]| {
                    let own = shares.start * share..items.count.min(shares.end * share);
                    // The four gates of an item follow each other, in whichever direction.
                    let task = |index: usize| {
                        let index = index.min(4 * own.len() - 1);
                        let index = 4 * own.start + if step % 2 == 0 { index } else { 4 * own.len() - 1 - index };
                        (items.get(index / 4), index % 4)
                    };
                    for index in 0..4 * own.len() {
                        let (((band, panel), gate), ((_, next_panel), next_gate)) = (task(index), task(index + 1));
                        let (span, columns) = (block(band, items.height, examples), block(panel, full, units));
                        let residual = given.wrapping_add((4 * span.start + gate) * units + columns.start);
                        let product = PanelProduct {
                            a: previous.wrapping_add(span.start * units),
                            rows: &rows[..span.len()],
                            depth: &depth,
                            b: weights.panel(gate, columns.start),
                            next: weights.panel(next_gate, next_panel * full),
                            width: columns.len(),
                            c: (gates[gate * WIDEST..].as_mut_ptr(), 4 * WIDEST),
                            epilogue: Epilogue { residual: (residual, 4 * units), ..Epilogue::NONE },
                        };
                        // SAFETY: the operands have been checked, and these units of these examples are this item's.
                        unsafe {
                            product.run(room);
                            let part = |first: *mut f32, example: usize| {
                                std::slice::from_raw_parts_mut(
                                    first.add(example * units + columns.start),
                                    columns.len(),
                                )
                            };
                            for (example, gates) in span.zip(gates.chunks(4 * WIDEST)).filter(|_| index % 4 == 3) {
                                let (memory, output) = (part(memory, example), part(output, example));
                                dispatch!(simd => self.cell(simd, gates, columns.start, memory, output));
                            }
                        }
                    }
                })
            };
            // SAFETY: an item writes its own part of this step's output and of the memory, and reads another step's.
            unsafe { runtime::try_split_shared(items.count.div_ceil(share), cost / threads, work) }?;
            previous = output;
        }
        Ok(())
    }

    #[inline(always)]
    fn cell<S: Simd>(&self, _: S, gates: &[f32], first: usize, memory: &mut [f32], output: &mut [f32]) {
        let (len, units) = (memory.len(), self.peepholes.len() / 3);
        let [i, f, g, o] = self.order.named([0, 1, 2, 3]);
        let (i, f) = (&gates[i * WIDEST..][..len], &gates[f * WIDEST..][..len]);
        let (g, o) = (&gates[g * WIDEST..][..len], &gates[o * WIDEST..][..len]);
        let (seen_by_i, seen_by_f) = (&self.peepholes[first..][..len], &self.peepholes[units + first..][..len]);
        let (seen_by_o, output) = (&self.peepholes[2 * units + first..][..len], &mut output[..len]);
        for k in 0..len {
            let kept = sigmoid::<S, f32>(f[k] + seen_by_f[k] * memory[k]) * memory[k];
            memory[k] = kept + sigmoid::<S, f32>(i[k] + seen_by_i[k] * memory[k]) * tanh::<S, f32>(g[k]);
            output[k] = sigmoid::<S, f32>(o[k] + seen_by_o[k] * memory[k]) * tanh::<S, f32>(memory[k]);
        }
    }
}
