//! The elementwise driver.

use std::ptr;

use smallvec::SmallVec;

use super::copy::temporary;
use super::plane::{Plane, SHORT, transfer};
use super::run::{Form, INPUTS, Kernel, Params, Run};
use super::tiling::{Operand, Tiling};
use super::walk::OPERANDS;
use crate::array::{Aliasing, Array};
use crate::error::Result;
use crate::layout::Order;
use crate::math::cast::converter;
use crate::runtime;

/// Sets each element of `output` to `kernel` of the `inputs`, which are broadcast to its shape.
/// Operands of other dtypes than the kernel's are converted on the way.
#[inline(always)]
pub fn map(kernel: &Kernel, params: &Params, inputs: &[&Array], output: &Array) -> Result<()> {
    match single_run(kernel, params, inputs, output) {
        Some(mut run) => {
            (kernel.run)(&mut run);
            Ok(())
        }
        None => map_tiles(kernel, params, inputs, output),
    }
}

/// The whole op as one run, if it is small and every operand can be used as it lies.
#[inline(always)]
fn single_run<'a>(kernel: &'a Kernel, params: &'a Params, inputs: &[&Array], output: &Array) -> Option<Run<'a>> {
    let (layout, len) = (output.layout(), output.len());
    let dense = layout.is_dense(Order::C) || layout.is_dense(Order::F);
    if !dense || output.dtype() != kernel.output || runtime::worth_splitting(len, kernel.cost) {
        return None;
    }
    let (output_address, form) = (output.address().ok()?, Form::default());
    let mut run = Run { kernel, len, inputs: [ptr::null(); INPUTS], output: output_address, form, params };
    for (k, input) in inputs.iter().enumerate() {
        if input.dtype() != kernel.input {
            return None;
        }
        if !input.layout().same_addresses(layout) {
            run.form.scalar =
                (kernel.flexible && k > 0 && k + 1 == inputs.len() && input.len() == 1).then_some(true)?;
        }
        match input.aliasing(output) {
            Aliasing::Disjoint => {}
            Aliasing::Identical if k == 0 && runs_in_place(kernel) => run.form.in_place = true,
            _ => return None,
        }
        run.inputs[k] = input.address().ok()?;
    }
    Some(run)
}

fn runs_in_place(kernel: &Kernel) -> bool {
    kernel.flexible && kernel.input == kernel.output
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
    tiling.for_each(tile, cost, |planes, rows, columns, scratch, held: &mut Held| {
        let mut ready = *planes;
        for k in (0..=inputs.len()).filter(|&k| staged[k]) {
            ready[k] = Plane::packed(scratch.block(k), if k == 0 { kernel.output } else { kernel.input }, columns);
            let wanted = Some((planes[k].start, rows, columns));
            if k > 0 && std::mem::replace(&mut held[k], wanted) != wanted {
                // SAFETY: a tile of a checked array, and a block that holds a tile.
                unsafe { transfer(planes[k], ready[k], rows, columns, scratch) };
            }
        }
        let is_one_run = |k: usize| match k == inputs.len() && form.scalar {
            true => rows == 1 || ready[k].row_step == 0,
            false => ready[k].is_packed(rows, columns),
        };
        let (runs, len) = if (0..=inputs.len()).all(is_one_run) { (1, rows * columns) } else { (rows, columns) };
        for run in 0..runs {
            let inputs = std::array::from_fn(|k| if k < inputs.len() { ready[k + 1].row(run) } else { ptr::null() });
            (kernel.run)(&mut Run { kernel, len, inputs, output: ready[0].row(run), form, params });
        }
        if staged[0] {
            // SAFETY: the block that the kernel has filled, and a tile of the output that no other thread has.
            unsafe { transfer(ready[0], planes[0], rows, columns, scratch) };
        }
    })
}

pub(super) fn check_conversion(from: crate::dtype::DType, to: crate::dtype::DType) -> Result<()> {
    if from == to { Ok(()) } else { converter(from, to).map(drop) }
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
                staged[k] = k > 1 || !runs_in_place(kernel);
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
