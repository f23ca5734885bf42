//! The short cut for small elementwise ops: one call of the kernel, with no plan and no threads.

use std::mem::MaybeUninit;
use std::ptr;

use super::plane::{Plane, rearrange};
use super::run::{Form, INPUTS, Kernel, Params, Run};
use crate::array::Flat;
use crate::runtime;

/// The longest input that is staged on the stack.
const STAGED: usize = 32;

/// Sets `output` to `kernel` of the `inputs`, each of which has as many elements, or one.
/// `None` if that takes more than one call of the kernel; nothing is written then.
#[inline(always)]
pub fn map_flat(kernel: &Kernel, params: &Params, inputs: &[Flat<'_>], output: Flat<'_>) -> Option<()> {
    let len = output.count();
    if output.dtype() != kernel.output || runtime::worth_splitting(len, kernel.cost) {
        return None;
    }
    let mut run =
        Run { kernel, len, inputs: [ptr::null(); INPUTS], output: output.address(), form: Form::default(), params };
    let mut blocks = [MaybeUninit::<[u128; STAGED]>::uninit(); INPUTS];
    for (k, (&input, block)) in inputs.iter().zip(&mut blocks).enumerate() {
        let (whole, apart) = (input.count() == len, input.is_apart_from(output));
        if input.dtype() != kernel.input || !(whole || input.count() == 1) {
            return None;
        }
        run.inputs[k] = input.address();
        if whole && apart {
            continue;
        } else if whole && k == 0 && kernel.runs_in_place() && input.address() == output.address() {
            run.form.in_place = true;
        } else if apart && kernel.flexible && k > 0 && k + 1 == inputs.len() {
            run.form.scalar = true;
        } else if len <= STAGED {
            let to = Plane::packed(block.as_mut_ptr().cast(), kernel.input, len);
            let from = Plane { start: input.address(), column_step: if whole { to.column_step } else { 0 }, ..to };
            // SAFETY: the input's own elements, and a block that holds `STAGED` of the widest.
            unsafe { rearrange(from, to, 1, len) };
            run.inputs[k] = to.start;
        } else {
            return None;
        }
    }
    (kernel.run)(&mut run);
    Some(())
}
