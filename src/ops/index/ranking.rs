//! Ops that pick by rank along the last axis. NaN is the greatest value, and of equal values the earlier ranks higher.

use std::cmp::Reverse;

use super::keys::{keys, scan};
use super::rows::gather_at;
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{Bool, DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, store};
use crate::layout::{Dims, Order};
use crate::ops::inputs::whole_numbers;
use crate::ops::{Operation, Outlines, declare, like, outline};
use crate::runtime;

declare! {
    /// The k greatest values along the last axis, and their int64 indices. NaN is the greatest, and of equal values
    /// the earlier ranks higher.
    TopK "topk(x) -> values, indices" .function(1) {
        k: usize,
        /// Whether the greatest comes first. If not, they keep their order.
        sorted: bool = true,
    }
    /// Whether fewer than k of the scores [n, classes] are higher than that of each of the targets [n]. A target that
    /// is no class gives false.
    InTopK "in_topk(scores, targets)" { k: i64 }
    /// The element that sorting the last axis would put at an index.
    NthElement "nth_element(x)" { index: i64, descending: bool = false }
}

fn last_axis(x: &Array) -> Result<usize> {
    let Some(&width) = x.shape().last() else { fail!(Shape, "{x} has no last axis") };
    Ok(width)
}

/// Sets `output` to the elements of `x` at `columns`, of which each row has equally many.
fn pick(x: &Array, mut columns: Vec<i64>, output: &Array) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let width = last_axis(x)?;
    let each = columns.len() / (x.len() / width);
    for (row, columns) in columns.chunks_mut(each).enumerate() {
        columns.iter_mut().for_each(|column| *column += (row * width) as i64);
    }
    gather_at(x, x.rank(), columns, output)
}

/// Time per element of a row; see [`runtime::worth_splitting`].
const COST: usize = 8;

/// A key and its column. Less is better.
type Candidate = (Reverse<u64>, i64);

/// The `k` best keys of a row so far, among some that are no longer.
struct Selection {
    k: usize,
    best: Vec<Candidate>,
    /// What a key has to beat. Few do, and it rises whenever `k` of them have gathered.
    bar: u64,
}

impl Selection {
    fn new(k: usize) -> Result<Self> {
        Ok(Self { k, best: reserved(2 * k)?, bar: 0 })
    }

    /// Sets `columns` to those of the best keys: by rank if `sorted`, else in their own order.
    fn finish(&mut self, sorted: bool, columns: &mut [i64]) {
        self.trim();
        if sorted {
            self.best.sort_unstable()
        } else {
            self.best.sort_unstable_by_key(|&(_, column)| column)
        }
        columns.iter_mut().zip(&self.best).for_each(|(column, best)| *column = best.1);
    }

    /// Takes in the `keys` from column `left` on. Column 0 starts a new row.
    fn offer(&mut self, left: usize, keys: &[u64]) {
        if left == 0 {
            self.best.clear();
        }
        let (first, rest) = keys.split_at(self.k.saturating_sub(left).min(keys.len()));
        self.best.extend(first.iter().map(|&key| Reverse(key)).zip(left as i64..));
        if !first.is_empty() && self.best.len() == self.k {
            self.trim();
        }
        let mut bar = self.bar;
        for (&key, column) in rest.iter().zip((left + first.len()) as i64..) {
            if key > bar {
                self.best.push((Reverse(key), column));
                if self.best.len() == 2 * self.k {
                    bar = self.trim();
                }
            }
        }
    }

    /// Keeps the `k` best, and gives the new bar.
    fn trim(&mut self) -> u64 {
        Reverse(self.bar) = self.best.select_nth_unstable(self.k - 1).1.0;
        self.best.truncate(self.k);
        self.bar
    }
}

impl Operation for TopK {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, width) = (&inputs[0], last_axis(&inputs[0])?);
        ensure!(self.k <= width, Argument, "k = {} is more than the {width} elements of the last axis", self.k);
        let mut shape = Dims::from_slice(x.shape());
        shape[x.rank() - 1] = self.k;
        let mut outlines = outline(x.dtype(), &shape, x.layout().order())?;
        outlines.push(like(&outlines[0], DType::I64)?);
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let Self { k, sorted } = *self;
        let (x, width) = (&inputs[0], last_axis(&inputs[0])?);
        let (mut columns, mut long) = (filled(0, outputs[1].len())?, Selection::new(k)?);
        scan(x, |top, left, keys| {
            if keys.len() <= width {
                long.offer(left, keys);
                if left + keys.len() == width {
                    long.finish(sorted, &mut columns[top * k..]);
                }
                return Ok(());
            }
            runtime::split_mut(&mut columns[top * k..][..keys.len() / width * k], k, COST * width, |first, columns| {
                let mut selection = Selection::new(k)?;
                for (columns, keys) in columns.chunks_mut(k).zip(keys[first * width..].chunks(width)) {
                    selection.offer(0, keys);
                    selection.finish(sorted, columns);
                }
                Ok(())
            })
        })?;
        store(&columns, &outputs[1])?;
        pick(x, columns, &outputs[0])
    }
}

impl Operation for InTopK {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (scores, targets) = (&inputs[0], &inputs[1]);
        let fits = scores.rank() == 2 && targets.shape() == &scores.shape()[..1];
        ensure!(fits, Shape, "the scores and targets need shapes [n, classes] and [n], but are {scores} and {targets}");
        ensure!(self.k > 0, Argument, "k = {} must be positive", self.k);
        outline(DType::Bool, targets.shape(), Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (scores, targets) = (&inputs[0], whole_numbers(&inputs[1], "the targets")?);
        if scores.is_empty() {
            return iter::fill(&outputs[0], Scalar::Int(0));
        }
        let (classes, mut columns) = (0..scores.shape()[1] as i64, reserved(targets.len())?);
        columns.extend(targets.iter().map(|&target| target.clamp(0, classes.end - 1)));
        let (own, mut higher) = (Array::unfilled(scores.dtype(), &[targets.len()])?, filled(0, targets.len())?);
        pick(scores, columns, &own)?;
        let own = keys(&own)?;
        scan(scores, |top, _, keys| {
            for (row, keys) in (top..).zip(keys.chunks(scores.shape()[1])) {
                higher[row] += keys.iter().filter(|&&key| key > own[row]).count();
            }
            Ok(())
        })?;
        iter::write([], &outputs[0], |[]: [&[Bool]; 0], hits: &mut [Bool]| {
            for ((hit, higher), target) in hits.iter_mut().zip(higher).zip(targets) {
                *hit = (classes.contains(&target) && higher < self.k as usize).into();
            }
            Ok(())
        })
    }
}

impl Operation for NthElement {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, width) = (&inputs[0], last_axis(&inputs[0])?);
        let index = self.index;
        ensure!((0..width as i64).contains(&index), Argument, "index {index} is out of range for size {width}");
        outline(x.dtype(), &x.shape()[..x.rank() - 1], x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, width) = (&inputs[0], last_axis(&inputs[0])?);
        let n = if self.descending { width - 1 - self.index as usize } else { self.index as usize };
        let mut columns = filled(0, outputs[0].len())?;
        let mut whole = Vec::new();
        scan(x, |top, left, keys| {
            let keys = if keys.len() < width {
                if whole.is_empty() {
                    whole = filled(0, width)?;
                }
                whole[left..][..keys.len()].copy_from_slice(keys);
                if left + keys.len() == width { &whole } else { return Ok(()) }
            } else {
                keys
            };
            runtime::split_mut(&mut columns[top..][..keys.len() / width], 1, COST * width, |first, columns| {
                let mut sorted = filled(0, width)?;
                for (column, keys) in columns.iter_mut().zip(keys[first * width..].chunks(width)) {
                    sorted.copy_from_slice(keys);
                    let wanted = *sorted.select_nth_unstable(n).1;
                    *column = keys.iter().take_while(|&&key| key != wanted).count() as i64;
                }
                Ok(())
            })
        })?;
        pick(x, columns, &outputs[0])
    }
}
