//! Ops that pick by rank along the last axis. NaN is the greatest value, and of equal values the earlier ranks higher.

use std::cmp::Reverse;

use super::rows::gather;
use super::store;
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{Bool, DType, Element, refused};
use crate::error::{Result, Within, ensure, fail};
use crate::layout::{Dims, Order};
use crate::ops::named::Op;
use crate::ops::{Call, Outlines, outline};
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
        "(scores [n, classes], targets [n]). Whether fewer than i0 classes score higher than each target.",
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

/// For each element, in row-major order, an integer that orders as it does. Both zeros are one key, as are all NaNs.
pub fn keys(array: &Array) -> Result<Vec<u64>> {
    const SIGN: u64 = 1 << 63;
    fn of_float(value: f64) -> u64 {
        let bits = (value + 0.0).to_bits();
        if value.is_nan() { u64::MAX } else { bits ^ ((bits as i64 >> 63) as u64 | SIGN) }
    }
    fn mapped<T: Element>(array: &Array, key: impl Fn(T) -> u64) -> Result<Vec<u64>> {
        let mut keys = reserved(array.len())?;
        iter::read(array, |values: &[T]| {
            keys.extend(values.iter().map(|&value| key(value)));
            Ok(keys)
        })
    }
    match array.dtype() {
        DType::F64 => mapped(array, of_float),
        DType::U64 => iter::to_vec(array),
        dtype if dtype.is_float() => mapped(array, |value: f32| of_float(value.into())),
        dtype if dtype.is_real() => mapped(array, |value: i64| value as u64 ^ SIGN),
        dtype => Err(refused(dtype)),
    }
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
    gather(&iter::reshape(x, &[x.len()])?, &columns, output)
}

/// Time per element of a row; see [`runtime::worth_splitting`].
const COST: usize = 8;

/// A key and its column. Less is better.
type Candidate = (Reverse<u64>, i64);

/// Sets `best` to the `k` best of `keys`, with the worst of them last.
fn select(keys: &[u64], k: usize, best: &mut Vec<Candidate>) {
    let trim = |best: &mut Vec<Candidate>| {
        let Reverse(bar) = best.select_nth_unstable(k - 1).1.0;
        best.truncate(k);
        bar
    };
    best.clear();
    best.extend(keys.iter().map(|&key| Reverse(key)).zip(0..k as i64));
    // Few keys pass the bar, which rises whenever as many again have gathered.
    let mut bar = trim(best);
    for (&key, column) in keys[k..].iter().zip(k as i64..) {
        if key > bar {
            best.push((Reverse(key), column));
            if best.len() == 2 * k {
                bar = trim(best);
            }
        }
    }
    trim(best);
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
        let (keys, width, k) = (keys(self.x)?, last_axis(self.x)?, self.k);
        let (mut columns, descending) = (filled(0, indices.len())?, self.descending);
        runtime::split_mut(&mut columns, k, COST * width, |first, columns| {
            let mut best = reserved(2 * k)?;
            for (columns, keys) in columns.chunks_mut(k).zip(keys[first * width..].chunks(width)) {
                select(keys, k, &mut best);
                if descending {
                    best.sort_unstable()
                } else {
                    best.sort_unstable_by_key(|&(_, column)| column)
                }
                columns.iter_mut().zip(&best).for_each(|(column, best)| *column = best.1);
            }
            Ok(())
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
    let (keys, classes, targets) = (keys(&call.inputs[0])?, call.inputs[0].shape()[1], call.input_ints(1)?);
    iter::check_indices(&targets, classes).within("a target")?;
    iter::write([], &outputs[0], |[]: [&[Bool]; 0], hits: &mut [Bool]| {
        for ((hit, keys), target) in hits.iter_mut().zip(keys.chunks(classes)).zip(targets) {
            *hit = (keys.iter().filter(|&&key| key > keys[target as usize]).count() < call.ints[0] as usize).into();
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
    let (keys, width, mut columns) = (keys(x)?, last_axis(x)?, filled(0, outputs[0].len())?);
    runtime::split_mut(&mut columns, 1, COST * width, |first, columns| {
        let mut sorted = filled(0, width)?;
        for (column, keys) in columns.iter_mut().zip(keys[first * width..].chunks(width)) {
            sorted.copy_from_slice(keys);
            let wanted = *sorted.select_nth_unstable(n).1;
            *column = keys.iter().take_while(|&&key| key != wanted).count() as i64;
        }
        Ok(())
    })?;
    pick(x, columns, &outputs[0])
}
