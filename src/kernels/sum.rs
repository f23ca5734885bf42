//! Sums, products and variance. Floats accumulate in `f64`, whatever their own width; integers wrap.

use std::marker::PhantomData;

use fearless_simd::{SimdBase, SimdSplit, f64x4, f64x8};

use super::fold::{Reduction, sweep, sweep_pairs};
use crate::iter::{MAX_COLUMNS, Tile};
use crate::math::{Float, Number};
use crate::simd::Simd;

/// The sums of `K` terms of each pair of elements. The order of the additions is the same for every instruction set.
#[inline(always)]
pub fn sums<S: Simd, T: Float, const K: usize>(
    simd: S,
    x: &[T],
    y: &[T],
    terms: impl Fn(f64, f64) -> [f64; K],
) -> [f64; K] {
    #[inline(always)]
    fn add<S: Simd, V: SimdBase<S, Element = f64>, T: Float, const K: usize>(
        simd: S,
        sums: &mut [V; K],
        x: &[T],
        y: &[T],
        terms: &impl Fn(f64, f64) -> [f64; K],
    ) {
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum += V::from_fn(
                simd,
                #[inline(always)]
                |i| terms(x[i].cast(), y[i].cast())[k],
            );
        }
    }
    let ((x_blocks, x), (y_blocks, y)) = (x.as_chunks::<16>(), y[..x.len()].as_chunks::<16>());
    let [mut even, mut odd] = [[f64x8::splat(simd, 0.0); K]; 2];
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        add(simd, &mut even, &x[..8], &y[..8], &terms);
        add(simd, &mut odd, &x[8..], &y[8..], &terms);
    }
    let mut lanes = [f64x4::splat(simd, 0.0); K];
    for k in 0..K {
        let (low, high) = (even[k] + odd[k]).split();
        lanes[k] = low + high;
    }
    let ((x_blocks, x), (y_blocks, y)) = (x.as_chunks::<4>(), y.as_chunks::<4>());
    for (x, y) in x_blocks.iter().zip(y_blocks) {
        add(simd, &mut lanes, x, y, &terms);
    }
    let mut totals = lanes.map(|lanes| (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]));
    for (x, y) in x.iter().zip(y) {
        totals = plus(totals, terms(x.cast(), y.cast()));
    }
    totals
}

#[inline(always)]
fn plus<const K: usize>(mut a: [f64; K], b: [f64; K]) -> [f64; K] {
    a.iter_mut().zip(b).for_each(|(a, b)| *a += b);
    a
}

/// Sums `K` terms of each element, or pair of elements, and combines the sums and the count into a result.
pub struct Sum<'a, T, F, const K: usize> {
    terms: F,
    result: &'a (dyn Fn([f64; K], f64) -> f64 + Sync),
    cost: usize,
    input: PhantomData<T>,
}

impl<'a, T, F, const K: usize> Sum<'a, T, F, K> {
    /// `cost` is that of the terms, relative to an addition.
    pub fn new(terms: F, cost: usize, result: &'a (dyn Fn([f64; K], f64) -> f64 + Sync)) -> Self {
        Self { terms, result, cost, input: PhantomData }
    }
}

impl<T: Float, F: Fn(f64, f64) -> [f64; K] + Copy + Sync, const K: usize> Reduction for Sum<'_, T, F, K> {
    type Input = T;
    type State = [f64; K];
    type Output = f64;

    fn cost(&self) -> usize {
        self.cost
    }

    fn start(&self) -> [f64; K] {
        [0.0; K]
    }

    fn merge(&self, a: [f64; K], b: [f64; K]) -> [f64; K] {
        plus(a, b)
    }

    fn finish(&self, sums: [f64; K], count: usize) -> f64 {
        (self.result)(sums, count as f64)
    }

    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, state: [f64; K], x: &[T], y: &[T], _: &Tile) -> [f64; K] {
        plus(state, sums(simd, x, y, self.terms))
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [[f64; K]], tile: &Tile) {
        let terms = self.terms;
        sweep(
            states,
            tile,
            #[inline(always)]
            move |sums, x: T, y: T| plus(sums, terms(x.cast(), y.cast())),
        );
    }
}

/// Sums (`PRODUCT` false) or multiplies the elements, or their magnitudes, in their own type.
pub struct Accumulate<T, const PRODUCT: bool, const MAGNITUDE: bool>(pub PhantomData<T>);

impl<T: Number, const PRODUCT: bool, const MAGNITUDE: bool> Accumulate<T, PRODUCT, MAGNITUDE> {
    #[inline(always)]
    fn step(&self, state: T, x: T) -> T {
        self.merge(state, if MAGNITUDE { x.abs() } else { x })
    }
}

impl<T: Number, const PRODUCT: bool, const MAGNITUDE: bool> Reduction for Accumulate<T, PRODUCT, MAGNITUDE> {
    type Input = T;
    type State = T;
    type Output = T;
    const VECTORISED: bool = false;

    fn start(&self) -> T {
        T::flag(PRODUCT)
    }

    #[inline(always)]
    fn merge(&self, a: T, b: T) -> T {
        if PRODUCT { a * b } else { a + b }
    }

    fn finish(&self, state: T, _: usize) -> T {
        state
    }

    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: T, x: &[T], _: &[T], _: &Tile) -> T {
        x.iter().fold(state, |state, &x| self.step(state, x))
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [T], tile: &Tile) {
        sweep(states, tile, |state, x, _| self.step(state, x));
    }
}

/// The Manhattan distance of 64-bit integers, or if `euclidean` the Euclidean one. Differences are taken exactly.
pub struct IntegerDistance<T> {
    /// Whether the differences are squared.
    pub euclidean: bool,
    /// The type of the inputs.
    pub input: PhantomData<T>,
}

impl<T: Number> IntegerDistance<T> {
    #[inline(always)]
    fn step(&self, sum: f64, x: T, y: T) -> f64 {
        let gap = (x.larger(y) - x.smaller(y)).cast::<u64>() as f64;
        sum + if self.euclidean { gap * gap } else { gap }
    }
}

impl<T: Number> Reduction for IntegerDistance<T> {
    type Input = T;
    type State = f64;
    type Output = f64;

    fn start(&self) -> f64 {
        0.0
    }

    fn merge(&self, a: f64, b: f64) -> f64 {
        a + b
    }

    fn finish(&self, sum: f64, _: usize) -> f64 {
        if self.euclidean { sum.sqrt() } else { sum }
    }

    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: f64, x: &[T], y: &[T], _: &Tile) -> f64 {
        state + x.iter().zip(y).fold(0.0, |sum, (&x, &y)| self.step(sum, x, y))
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [f64], tile: &Tile) {
        sweep(states, tile, |sum, x, y| self.step(sum, x, y));
    }
}

/// The variance or standard deviation, in one pass.
///
/// Within a tile it sums the deviations from the tile's first element, and their squares, which cannot cancel by more
/// than the tile's length. Tiles then meet by Chan's formula. A state is count, mean and sum of squared deviations.
pub struct Variance<T> {
    /// Divide by `n - 1`, not `n`. One element gives 0 either way.
    pub bias_corrected: bool,
    /// Take the square root.
    pub deviation: bool,
    /// The type of the input.
    pub input: PhantomData<T>,
}

/// The distance of `x` from `origin`, and its square.
#[inline(always)]
pub(super) fn deviations(x: f64, origin: f64) -> [f64; 2] {
    [x - origin, (x - origin) * (x - origin)]
}

#[inline(always)]
fn moments(count: usize, origin: f64, [sum, squares]: [f64; 2]) -> [f64; 3] {
    let shift = sum / count as f64;
    // Squares that overflow stay infinite.
    [count as f64, origin + shift, 0.0.larger(squares - f64::MAX.smaller(sum * shift))]
}

impl<T: Float> Reduction for Variance<T> {
    type Input = T;
    type State = [f64; 3];
    type Output = f64;

    fn cost(&self) -> usize {
        3
    }

    fn start(&self) -> [f64; 3] {
        [0.0; 3]
    }

    #[inline(always)]
    fn merge(&self, [n, mean, squares]: [f64; 3], other @ [m, other_mean, other_squares]: [f64; 3]) -> [f64; 3] {
        if n == 0.0 {
            return other;
        }
        let (gap, share) = (other_mean - mean, m / (n + m));
        [n + m, mean + gap * share, squares + other_squares + gap * gap * n * share]
    }

    fn finish(&self, [count, _, squares]: [f64; 3], _: usize) -> f64 {
        let variance = squares / (count - f64::from(self.bias_corrected)).max(1.0);
        if self.deviation { variance.sqrt() } else { variance }
    }

    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, state: [f64; 3], x: &[T], _: &[T], _: &Tile) -> [f64; 3] {
        let origin = x[0].cast();
        self.merge(
            state,
            moments(
                x.len(),
                origin,
                sums(
                    simd,
                    x,
                    x,
                    #[inline(always)]
                    move |x, _| deviations(x, origin),
                ),
            ),
        )
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [[f64; 3]], tile: &Tile) {
        let [mut sums, mut squares] = [[0.0; MAX_COLUMNS]; 2];
        let (origins, len) = (&tile.row::<T>(0).0[..states.len()], states.len());
        let (sums, squares) = (&mut sums[..len], &mut squares[..len]);
        sweep_pairs(
            sums,
            squares,
            tile,
            #[inline(always)]
            |(sum, squares), (x, _): (T, T), (_, column)| {
                plus([sum, squares], deviations(x.cast(), origins[column].cast())).into()
            },
        );
        for (column, state) in states.iter_mut().enumerate() {
            *state = self.merge(*state, moments(tile.rows(), origins[column].cast(), [sums[column], squares[column]]));
        }
    }
}
