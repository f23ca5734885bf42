//! Ops that treat an array as a set of values. Both zeros are one value, and so are all NaNs.

use std::collections::HashMap;

use super::keys::keys;
use super::rows::gather;
use super::store;
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::shape::measure::vectors;
use crate::ops::Outlines;

pub const OPS: &[Op] = &[
    Op::new(
        "unique",
        "The distinct values in order of appearance, and the int64 index of each element among them.",
        |call| unique_shapes(call, 2),
        unique,
    )
    .outputs(2),
    Op::new("unique_with_counts", "`unique`, and how often each value comes.", |call| unique_shapes(call, 3), unique)
        .outputs(3),
    Op::new(
        "listdiff",
        "The elements of input 0 that are not in input 1, and their int64 positions.",
        |call| {
            unmatched(call)
                .and_then(|kept| vectors([call.inputs[0].dtype(), DType::I64].map(|dtype| (dtype, kept.len()))))
        },
        |call, outputs| {
            let kept = unmatched(call)?;
            pick(&call.inputs[0], &kept, &outputs[0])?;
            store(&kept, &outputs[1])
        },
    )
    .inputs(2)
    .outputs(2),
];

/// The distinct values of an array, numbered in order of appearance.
struct Distinct {
    /// The number of each key.
    numbers: HashMap<u64, i64>,
    /// Where each value first comes.
    firsts: Vec<i64>,
    /// The number of each element's value.
    indices: Vec<i64>,
}

impl Distinct {
    fn of(array: &Array) -> Result<Self> {
        let (mut numbers, mut firsts, mut indices) = (HashMap::new(), reserved(array.len())?, reserved(array.len())?);
        for (place, key) in (0..).zip(keys(array)?) {
            numbers.try_reserve(1).map_err(|_| error!(Memory, "no memory for the distinct values of {array}"))?;
            indices.push(*numbers.entry(key).or_insert_with(|| {
                firsts.push(place);
                firsts.len() as i64 - 1
            }));
        }
        Ok(Self { numbers, firsts, indices })
    }
}

fn pick(x: &Array, positions: &[i64], output: &Array) -> Result<()> {
    gather(&iter::reshape(x, &[x.len()])?, positions, output)
}

fn unique_shapes(call: &Call<'_>, outputs: usize) -> Result<Outlines> {
    let (x, count) = (&call.inputs[0], Distinct::of(&call.inputs[0])?.firsts.len());
    vectors([(x.dtype(), count), (DType::I64, x.len()), (DType::I64, count)].into_iter().take(outputs))
}

fn unique(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let Distinct { firsts, indices, .. } = Distinct::of(&call.inputs[0])?;
    let mut counts = filled(0, firsts.len())?;
    indices.iter().for_each(|&index| counts[index as usize] += 1);
    pick(&call.inputs[0], &firsts, &outputs[0])?;
    [indices, counts].iter().zip(&outputs[1..]).try_for_each(|(values, output)| store(values, output))
}

/// The positions in input 0 of the values that input 1 lacks.
fn unmatched(call: &Call<'_>) -> Result<Vec<i64>> {
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.dtype() == y.dtype() || y.is_empty(), DType, "cannot compare {x} with {y}");
    let (known, mut positions) = (Distinct::of(y)?.numbers, reserved(x.len())?);
    positions.extend((0..).zip(keys(x)?).filter(|(_, key)| !known.contains_key(key)).map(|(place, _)| place));
    Ok(positions)
}
