//! Random ops. Unlike stock's, they advance the generator, so two calls in a row differ.

pub mod distributions;
pub mod dropout;
pub mod selection;

use crate::math::random::Generator;
use crate::nd4j::Call;

/// The call's generator as it is now. It then moves on, as after an op that drew for `count` elements.
fn take_generator(call: &Call<'_>, count: usize) -> Generator {
    let mut next = call.generator.get();
    next.advance(count as u64);
    call.generator.replace(next)
}

/// [`take_generator`], unless i0 is a seed other than 0. That replaces the node state, so every call draws the same.
fn take_or_seed(call: &Call<'_>, count: usize) -> Generator {
    match call.int_or(0, 0) {
        0 => take_generator(call, count),
        seed => Generator::new(call.generator.get().root(), seed),
    }
}
