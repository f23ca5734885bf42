//! The elementwise driver.

use std::ptr;

use smallvec::SmallVec;

use super::copy::temporary;
use super::plane::{Plane, SHORT, transfer};
use super::run::{Form, INPUTS, Kernel, Params, Run};
use super::single::map_flat;
use super::tiling::{Operand, Tiling};
use super::walk::OPERANDS;
use crate::array::{Aliasing, Array};
use crate::error::Result;
use crate::math::cast::check_conversion;

/// Sets each element of `output` to `kernel` of the `inputs`, which are broadcast to its shape.
/// Operands of other dtypes than the kernel's are converted on the way.
pub fn map(kernel: &Kernel, params: &Params, inputs: &[&Array], output: &Array) -> Result<()> {
    let as_one_run = || {
        let mut flats = [output.flat()?; INPUTS];
        for (flat, input) in flats.iter_mut().zip(inputs) {
            *flat = input.flat().filter(|_| input.len() == 1 || input.layout().same_addresses(output.layout()))?;
        }
        map_flat(kernel, params, &flats[..inputs.len()], output.flat()?)
    };
    as_one_run().map_or_else(|| map_tiles(kernel, params, inputs, output), Ok)
}

#[inline(never)]
fn map_tiles(kernel: &Kernel, params: &Params, inputs: &[&Array], output: &Array) -> Result<()> {
    let mut operands = SmallVec::<[Operand; OPERANDS]>::new();
    operands.push(Operand::output(output)?);
    check_conversion(kernel.output, output.dtype())?;
    let (mut copies, mut identical) = (Vec::new(), [false; OPERANDS]);
    for (k, &input) in (1..).zip(inputs) {
        check_conversion(input.dtype(), kernel.input)?;
        // The empty array of rank 0 has no shape to broadcast to.
        if output.layout().is_nothing() && input.len() <= 1 {
            continue;
        }
        operands.push(Operand::input(input, output.shape())?);
        match input.aliasing(output) {
            Aliasing::Disjoint => {}
            Aliasing::Identical => identical[k] = true,
            Aliasing::Overlapping => {
                let copy = temporary(input, input.dtype(), output.layout().order())?;
                operands[k] = Operand::input(&copy, output.shape())?;
                copies.push(copy);
            }
        }
    }
    if output.is_empty() {
        return Ok(());
    }

    let tiling = Tiling::new(output.shape(), &operands);
    let Staging { staged, form } = Staging::new(kernel, &tiling, inputs.len(), identical);
    let cost = kernel.cost + staged.iter().filter(|&&staged| staged).count();
    let tile = tiling.tile(staged.contains(&true), cost);
    // What each input's block holds. A broadcast input is often the same for tile after tile.
    type Held = [Option<(*mut u8, usize, usize)>; OPERANDS];
    let count = inputs.len();
    tiling.for_each(tile, cost, |planes, rows, columns, scratch, held: &mut Held| {
        let mut ready = *planes;
        for k in (0..=count).filter(|&k| staged[k]) {
            ready[k] = Plane::packed(scratch.block(k), if k == 0 { kernel.output } else { kernel.input }, columns);
            let wanted = Some((planes[k].start, rows, columns));
            if k > 0 && std::mem::replace(&mut held[k], wanted) != wanted {
                // SAFETY: a tile of a checked array, and a block that holds a tile.
                unsafe { transfer(planes[k], ready[k], rows, columns, scratch) };
            }
        }
        let is_one_run = |k: usize| match k == count && form.scalar {
            true => rows == 1 || ready[k].row_step == 0,
            false => ready[k].is_packed(rows, columns),
        };
        let (runs, len) = if (0..=count).all(is_one_run) { (1, rows * columns) } else { (rows, columns) };
        for run in 0..runs {
            let inputs = std::array::from_fn(|k| if k < count { ready[k + 1].row(run) } else { ptr::null() });
            (kernel.run)(&mut Run { kernel, len, inputs, output: ready[0].row(run), form, params });
        }
        if staged[0] {
            // SAFETY: the block that the kernel has filled, and a tile of the output that no other thread has.
            unsafe { transfer(ready[0], planes[0], rows, columns, scratch) };
        }
    })
}

/// Which operands pass through scratch blocks, and the form that the kernel then gets.
struct Staging {
    staged: [bool; OPERANDS],
    form: Form,
}

impl Staging {
    fn new(kernel: &Kernel, tiling: &Tiling, arity: usize, identical: [bool; OPERANDS]) -> Self {
        let (rows, columns) = tiling.tile(true, 1);
        // Short rows are packed into one run, which is cheaper than a call for each.
        let by_row = columns >= SHORT || rows == 1;
        let usable = |plane: Plane| (by_row && plane.has_runs()) || plane.is_packed(rows, columns);
        let (mut staged, mut form) = ([false; OPERANDS], Form::default());
        staged[0] = tiling.planes[0].dtype != kernel.output || !usable(tiling.planes[0]);
        for (k, &plane) in tiling.planes.iter().enumerate().take(arity + 1).skip(1) {
            let constant = plane.column_step == 0 && (by_row || plane.row_step == 0);
            if plane.dtype != kernel.input {
                staged[k] = true;
            } else if identical[k] && !staged[0] {
                staged[k] = k > 1 || !kernel.runs_in_place();
                form.in_place |= !staged[k];
            } else if constant && kernel.flexible && k > 1 && k == arity {
                form.scalar = true;
            } else {
                staged[k] = !usable(plane);
            }
        }
        Self { staged, form }
    }
}
