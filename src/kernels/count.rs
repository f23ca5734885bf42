//! Counting and finding the elements that pass a test.

use std::marker::PhantomData;

use super::extreme::find;
use super::fold::{Reduction, sweep, sweep_pairs};
use crate::iter::{MAX_COLUMNS, Tile};
use crate::math::Number;
use crate::simd::Simd;

/// Counts the elements, or pairs of elements, that pass `test`, and combines that with their number into a result.
pub struct Count<T, F> {
    /// The test.
    pub test: F,
    /// From the count and the number of elements.
    pub result: fn(f64, f64) -> f64,
    /// The type of the inputs.
    pub input: PhantomData<T>,
}

impl<T: Number, F: Fn(T, T) -> bool + Copy + Sync> Reduction for Count<T, F> {
    type Input = T;
    type State = u64;
    type Output = f64;

    fn cost(&self) -> usize {
        3
    }

    fn start(&self) -> u64 {
        0
    }

    fn merge(&self, a: u64, b: u64) -> u64 {
        a + b
    }

    fn finish(&self, passed: u64, count: usize) -> f64 {
        (self.result)(passed as f64, count as f64)
    }

    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: u64, x: &[T], y: &[T], _: &Tile) -> u64 {
        // A row is short enough for 32 bits, which halves the width of the loop.
        let (test, mut passed) = (self.test, 0u32);
        for (&x, &y) in x.iter().zip(y) {
            passed = passed.wrapping_add(test(x, y).into());
        }
        state + u64::from(passed)
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [u64], tile: &Tile) {
        let test = self.test;
        sweep(
            states,
            tile,
            #[inline(always)]
            move |passed, x, y| passed.wrapping_add(test(x, y).into()),
        );
    }
}

/// The lowest, or with `last` the highest, position of an element that passes `test`; -1 if none does.
pub struct Locate<T, F> {
    /// The test.
    pub test: F,
    /// Whether the highest position wins.
    pub last: bool,
    /// The type of the input.
    pub input: PhantomData<T>,
}

impl<T: Number, F: Fn(T) -> bool + Copy + Sync> Reduction for Locate<T, F> {
    type Input = T;
    type State = i64;
    type Output = i64;
    const VECTORISED: bool = false;

    fn cost(&self) -> usize {
        4
    }

    fn positional(&self) -> bool {
        true
    }

    fn start(&self) -> i64 {
        -1
    }

    fn merge(&self, a: i64, b: i64) -> i64 {
        // As an unsigned number, -1 is above every position.
        if self.last { a.max(b) } else { (a as u64).min(b as u64) as i64 }
    }

    fn finish(&self, position: i64, _: usize) -> i64 {
        position
    }

    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: i64, x: &[T], _: &[T], tile: &Tile) -> i64 {
        if !self.last && (state as usize) < tile.position(0) {
            return state;
        }
        let index = if self.last { x.iter().rposition(|&x| (self.test)(x)) } else { find(x, self.test) };
        index.map_or(state, |index| self.merge(state, tile.position(index) as i64))
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [i64], tile: &Tile) {
        sweep_pairs(states, &mut [(); MAX_COLUMNS], tile, |(state, ()), (x, _), (row, _)| {
            (if (self.test)(x) { self.merge(state, tile.position(row) as i64) } else { state }, ())
        });
    }
}
