//! Turns a typed [`Reduction`] into the [`Fold`] that the driver runs.

use bytemuck::{Pod, bytes_of_mut, cast_slice, cast_slice_mut};

use crate::dtype::{DType, Element, Scalar};
use crate::iter::{Fold, MAX_COLUMNS, Tile};
use crate::math::{Cast, Number};
use crate::simd::{self, Simd, dispatch};

/// A reduction of one or two inputs of one type. The two loops must be `#[inline(always)]`.
pub trait Reduction: Sync {
    /// The type of the inputs.
    type Input: Number;
    /// What is known of the elements so far.
    type State: Pod;
    /// The type of the result.
    type Output: Cast;
    /// Whether there is a loop for each instruction set.
    const VECTORISED: bool = Self::Input::IS_FLOAT;

    /// See [`Fold::cost`].
    fn cost(&self) -> usize {
        size_of::<Self::Input>().div_ceil(4)
    }

    /// See [`Fold::positional`].
    fn positional(&self) -> bool {
        false
    }

    /// The state before any element.
    fn start(&self) -> Self::State;
    /// The state after two sets of elements.
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State;
    /// The result for `count` elements.
    fn finish(&self, state: Self::State, count: usize) -> Self::Output;
    /// The state after one row of `tile`.
    fn along<S: Simd>(
        &self,
        simd: S,
        state: Self::State,
        x: &[Self::Input],
        y: &[Self::Input],
        tile: &Tile,
    ) -> Self::State;
    /// Adds each column of `tile` to its state.
    fn across<S: Simd>(&self, simd: S, states: &mut [Self::State], tile: &Tile);
}

/// Calls `step` with each column's state and the elements of both inputs.
#[inline(always)]
pub fn sweep<T: Element, A: Copy>(states: &mut [A], tile: &Tile, step: impl Fn(A, T, T) -> A) {
    let nothing = &mut [(); MAX_COLUMNS][..states.len()];
    sweep_pairs(
        states,
        nothing,
        tile,
        #[inline(always)]
        |(state, ()), (x, y), _| (step(state, x, y), ()),
    );
}

/// [`sweep`] for a state in two parts, each in an array of its own so that the loop vectorises. `step` also gets the
/// row and column. Four rows go at once, which saves three in four loads and stores of the states.
#[inline(always)]
pub fn sweep_pairs<T: Element, A: Copy, B: Copy>(
    a: &mut [A],
    b: &mut [B],
    tile: &Tile,
    step: impl Fn((A, B), (T, T), (usize, usize)) -> (A, B),
) {
    let (b, grouped) = (&mut b[..a.len()], tile.rows() / 4 * 4);
    macro_rules! rows {
        ($first:ident + [$($row:ident = $k:literal),+]) => {{
            $(let $row = tile.row::<T>($first + $k);
            let $row = (&$row.0[..a.len()], &$row.1[..a.len()]);)+
            for column in 0..a.len() {
                let mut state = (a[column], b[column]);
                $(state = step(state, ($row.0[column], $row.1[column]), ($first + $k, column));)+
                (a[column], b[column]) = state;
            }
        }};
    }
    for first in (0..grouped).step_by(4) {
        rows!(first + [p = 0, q = 1, r = 2, s = 3]);
    }
    for first in grouped..tile.rows() {
        rows!(first + [p = 0]);
    }
}

/// A [`Reduction`] as a [`Fold`].
pub struct Folded<R>(pub R);

impl<R: Reduction> Folded<R> {
    /// The loop may keep 20 KiB of states on the stack. Inlined into the dispatch, the baseline's frame would come on
    /// top of that of the level in use.
    #[inline(never)]
    fn columns_across<S: Simd>(&self, simd: S, states: &mut [R::State], tile: &Tile) {
        simd.vectorize(
            #[inline(always)]
            || self.0.across(simd, states, tile),
        );
    }

    #[inline(always)]
    fn rows_along<S: Simd>(&self, simd: S, states: &mut [R::State], tile: &Tile) {
        for (row, state) in states.iter_mut().enumerate() {
            let (x, y) = tile.row(row);
            *state = self.0.along(simd, *state, x, y, tile);
        }
    }
}

impl<R: Reduction> Fold for Folded<R> {
    fn input(&self) -> DType {
        R::Input::DTYPE
    }

    fn output(&self) -> DType {
        R::Output::DTYPE
    }

    fn state_bytes(&self) -> usize {
        size_of::<R::State>()
    }

    fn cost(&self) -> usize {
        self.0.cost()
    }

    fn positional(&self) -> bool {
        self.0.positional()
    }

    fn start(&self, accumulators: &mut [u8]) {
        cast_slice_mut(accumulators).fill(self.0.start());
    }

    fn whole(&self, tile: &Tile) -> Option<Scalar> {
        (tile.dtype() == R::Input::DTYPE).then(|| {
            let mut state = self.0.start();
            self.along(bytes_of_mut(&mut state), tile);
            self.0.finish(state, tile.row::<R::Input>(0).0.len()).to_scalar()
        })
    }

    #[inline(never)]
    fn along(&self, accumulators: &mut [u8], tile: &Tile) {
        let states = cast_slice_mut(accumulators);
        if R::VECTORISED {
            dispatch!(simd => self.rows_along(simd, states, tile));
        } else {
            self.rows_along(simd::baseline(), states, tile);
        }
    }

    fn across(&self, accumulators: &mut [u8], tile: &Tile) {
        let states = cast_slice_mut(accumulators);
        if R::VECTORISED {
            dispatch!(simd => self.columns_across(simd, states, tile));
        } else {
            self.0.across(simd::baseline(), states, tile);
        }
    }

    fn merge(&self, accumulators: &mut [u8], others: &[u8]) {
        for (state, &other) in cast_slice_mut(accumulators).iter_mut().zip(cast_slice(others)) {
            *state = self.0.merge(*state, other);
        }
    }

    fn finish(&self, accumulators: &[u8], count: usize, results: &mut [u8]) {
        for (result, &state) in cast_slice_mut(results).iter_mut().zip(cast_slice(accumulators)) {
            *result = self.0.finish(state, count);
        }
    }
}
