//! Level 1 for a type `N` that computes in a wider one: runs of elements are converted, and sums are kept in `f64`.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::level1::{self, for_blocks, sum_blocks};
use super::{Real, Vector};
use crate::dtype::Element;
use crate::math::cast::converter;

const RUN: usize = 256;

fn convert<A: Element, B: Element>(from: &[A], to: &mut [B]) {
    converter(A::DTYPE, B::DTYPE).expect("floats convert to each other")(cast_slice(from), cast_slice_mut(to));
}

/// A run of `x` as `W`, in `room`.
fn widen<'a, N: Element, W: Real>(x: Vector<'_, N>, room: &'a mut [W; RUN]) -> &'a mut [W] {
    let (narrow, wide) = (&mut [N::default(); RUN][..x.len()], &mut room[..x.len()]);
    narrow.iter_mut().enumerate().for_each(|(i, value)| *value = x.stored(i));
    convert(narrow, wide);
    wide
}

fn runs(range: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(len).map(move |start| start..(start + len).min(range.end))
}

/// The sum of `part` over matching runs of `vectors`.
fn sum<N: Element, W: Real, const COUNT: usize>(
    vectors: [Vector<'_, N>; COUNT],
    part: impl Fn([Vector<'_, W>; COUNT]) -> W + Sync,
) -> f64 {
    let block = |range| {
        let mut rooms = [[W::zero(); RUN]; COUNT];
        runs(range, RUN).fold(0.0, |total, run| {
            let mut rooms = rooms.iter_mut();
            let wide = vectors.map(|x| Vector::of(widen(x.part(run.clone()), rooms.next().expect("one for each"))));
            total + part(wide).cast::<f64>()
        })
    };
    // SAFETY: the vectors are only read, and `part` is `Sync`.
    unsafe { sum_blocks::<W, f64>(vectors[0].len(), block) }
}

/// Lets `change` update runs of `y` in `f32`, given the same runs of `x`. Each result is rounded once.
fn update<N: Element>(x: Vector<'_, N>, y: Vector<'_, N>, change: impl Fn(Vector<'_, N>, &mut [f32]) + Sync) {
    for_blocks(x, y, |x, y| {
        let (mut room, mut narrow) = ([0.0; RUN], [N::default(); RUN]);
        // With step 0 each element depends on the one before.
        for run in runs(0..y.len(), if y.step() == 0 { 1 } else { RUN }) {
            let (wide, narrow) = (widen(y.part(run.clone()), &mut room), &mut narrow[..run.len()]);
            change(x.part(run.clone()), wide);
            convert(wide, narrow);
            run.zip(narrow).for_each(|(i, value)| y.set(i, *value));
        }
    });
}

/// `Σ x[i] y[i]`, with the products in `W`.
pub fn dot<N: Element, W: Real>(x: Vector<'_, N>, y: Vector<'_, N>) -> f64 {
    sum::<N, W, 2>([x, y], |[x, y]| level1::dot(x, y))
}

/// `Σ |x[i]|`.
pub fn asum<N: Element>(x: Vector<'_, N>) -> f64 {
    sum::<N, f32, 1>([x], |[x]| level1::asum(x))
}

/// The Euclidean norm. The square of a `bf16` needs the range of `f64`.
pub fn nrm2<N: Element>(x: Vector<'_, N>) -> f64 {
    sum::<N, f64, 1>([x], |[x]| level1::dot(x, x)).sqrt()
}

/// `y += alpha x`.
pub fn axpy<N: Element>(alpha: f32, x: Vector<'_, N>, y: Vector<'_, N>) {
    update(x, y, |x, y| level1::axpy(alpha, Vector::of(widen(x, &mut [0.0; RUN])), Vector::of(y)));
}

/// `x *= alpha`.
pub fn scal<N: Element>(alpha: f32, x: Vector<'_, N>) {
    update(x, x, |_, values| values.iter_mut().for_each(|value| *value *= alpha));
}
