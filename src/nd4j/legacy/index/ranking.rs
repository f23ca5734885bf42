//! Ops that pick by rank along the last axis. NaN is the greatest value, and of equal values the earlier ranks higher.

use std::cmp::Reverse;

use super::keys::{keys, scan};
use super::rows::gather_at;
use super::store;
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{Bool, DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::layout::{Dims, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "top_k",
        "The k greatest values along the last axis and their int64 indices, descending unless b0 is false. \
         k is input 1, or else i0 (1). Two integer arguments are (descending, k).",
        |call| TopK::parse(call)?.outlines(),
        |call, outputs| TopK::parse(call)?.run(&outputs[0], &outputs[1]),
    )
    .outputs(2)
    .ints(-1)
    .relaxed(),
    Op::new(
        "in_top_k",
        "(scores [n, classes], targets [n]). Whether fewer than i0 classes score higher than each target. \
         A target that is no class gives false.",
        in_top_k_shape,
        in_top_k,
    )
    .inputs(2)
    .ints(1)
    .in_place(),
    Op::new(
        "nth_element",
        "The element that sorting the last axis would put at the index in input 1; descending if i0.",
        |call| {
            let x = &call.inputs[0];
            nth(call).and_then(|_| outline(x.dtype(), &x.shape()[..x.rank() - 1], x.layout().order()))
        },
        nth_element,
    )
    .inputs(2),
];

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

    /// Sets `columns` to those of the best keys: by rank if `descending`, else in their own order.
    fn finish(&mut self, descending: bool, columns: &mut [i64]) {
        self.trim();
        if descending {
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

struct TopK<'a> {
    x: &'a Array,
    k: usize,
    descending: bool,
}

impl<'a> TopK<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (x, width) = (call.input(0)?, last_axis(call.input(0)?)?);
        let (descending, k) = match (call.ints, call.bools) {
            (&[descending @ (0 | 1), k], []) => (descending == 1, k),
            _ => (call.bool_or(0, true), call.int_or(0, 1)),
        };
        let k = if call.inputs.len() > 1 { call.input_int(1)? } else { k };
        ensure!((1..=width as i64).contains(&k), Argument, "k = {k} is not between 1 and {width}");
        Ok(Self { x, k: k as usize, descending })
    }

    fn outlines(&self) -> Result<Outlines> {
        let (mut shape, order) = (Dims::from_slice(self.x.shape()), self.x.layout().order());
        shape[self.x.rank() - 1] = self.k;
        Ok([outline(self.x.dtype(), &shape, order)?, outline(DType::I64, &shape, order)?]
            .into_iter()
            .flatten()
            .collect())
    }

    fn run(&self, values: &Array, indices: &Array) -> Result<()> {
        let (width, k, descending) = (last_axis(self.x)?, self.k, self.descending);
        let (mut columns, mut long) = (filled(0, indices.len())?, Selection::new(k)?);
        scan(self.x, |top, left, keys| {
            if keys.len() <= width {
                long.offer(left, keys);
                if left + keys.len() == width {
                    long.finish(descending, &mut columns[top * k..]);
                }
                return Ok(());
            }
            runtime::split_mut(&mut columns[top * k..][..keys.len() / width * k], k, COST * width, |first, columns| {
                let mut selection = Selection::new(k)?;
                for (columns, keys) in columns.chunks_mut(k).zip(keys[first * width..].chunks(width)) {
                    selection.offer(0, keys);
                    selection.finish(descending, columns);
                }
                Ok(())
            })
        })?;
        store(&columns, indices)?;
        pick(self.x, columns, values)
    }
}

fn in_top_k_shape(call: &Call<'_>) -> Result<Outlines> {
    let (scores, targets, k) = (&call.inputs[0], &call.inputs[1], call.ints[0]);
    let fits = scores.rank() == 2 && targets.shape() == &scores.shape()[..1];
    ensure!(fits, Shape, "the scores and targets need shapes [n, classes] and [n], but are {scores} and {targets}");
    ensure!(k > 0, Argument, "k = {k} must be positive");
    outline(DType::Bool, targets.shape(), Order::C)
}

fn in_top_k(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (scores, targets) = (&call.inputs[0], call.input_ints(1)?);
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
            *hit = (classes.contains(&target) && higher < call.ints[0] as usize).into();
        }
        Ok(())
    })
}

/// The index in ascending order.
fn nth(call: &Call<'_>) -> Result<usize> {
    let (width, n) = (last_axis(&call.inputs[0])?, call.input_int(1)?);
    ensure!((0..width as i64).contains(&n), Argument, "index {n} is out of range for size {width}");
    Ok(if call.int_or(0, 0) == 0 { n as usize } else { width - 1 - n as usize })
}

fn nth_element(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, n) = (&call.inputs[0], nth(call)?);
    let (width, mut columns) = (last_axis(x)?, filled(0, outputs[0].len())?);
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
