//! The reducing families. The result for slice `k` goes to row-major element `k` of the output, whatever its shape.

use super::{Extras, Family, REDUCERS, expect, expect_float};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure};
use crate::iter::{self, Params};
use crate::layout::{Axes, Dims};
use crate::ops::elementwise::Signature;
use crate::ops::reduction::Job;

/// Reduces `x` along `axes`; no axes means all.
#[inline]
pub fn reduce(
    family: Family,
    number: i32,
    x: &Array,
    axes: &[i64],
    z: &Array,
    extras: &Extras<'_>,
    bias_corrected: bool,
) -> Result<()> {
    let (name, op) = REDUCERS.get(family, number)?;
    let run = || {
        match family {
            Family::ReduceSame => expect("z", z, x.dtype())?,
            Family::ReduceBool => expect("z", z, DType::Bool)?,
            Family::IndexReduce if z.dtype() == DType::I32 => {}
            Family::ReduceLong | Family::IndexReduce => expect("z", z, DType::I64)?,
            _ => expect_float("z", z)?,
        }
        let whole = axes.is_empty() || x.layout().is_nothing();
        let axes = if whole { Axes::all(x.rank()) } else { Axes::parse(axes, x.rank())? };
        let dtype = if family == Family::ReduceFloat { z.dtype() } else { x.dtype() };
        extras.with(&op.signature, dtype, |params| {
            op.apply(&Job { inputs: &[x], axes, output: z, params, bias_corrected })
        })
    };
    run().within(name)
}

/// Which parts of two arrays meet.
#[derive(Clone, Copy, Debug)]
pub enum Pairing<'a> {
    /// The whole of both.
    Whole,
    /// Slice `k` of each, along these axes; or if their lengths differ, the shorter array and each slice of the longer.
    Slices(&'a [i64]),
    /// Every slice of `x` and every slice of `y`, along these axes.
    AllPairs(&'a [i64]),
}

/// Reduces `x` and `y` together.
pub fn reduce_pair(
    number: i32,
    x: &Array,
    y: &Array,
    pairing: Pairing<'_>,
    z: &Array,
    extras: &Extras<'_>,
) -> Result<()> {
    let (name, op) = REDUCERS.get(Family::Reduce3, number)?;
    let run = || {
        expect_float("z", z)?;
        let params = &match pairing {
            // For whole arrays Java sends the one constant of this family in third place.
            Pairing::Whole if !op.signature.names.is_empty() => {
                let third = extras.read(&Signature { names: &["_", "_", "eps"], ..op.signature }, z.dtype())?.values[2];
                Params { values: [third; 4], ..Params::NONE }
            }
            _ => extras.read(&op.signature, z.dtype())?,
        };
        let (x, y, axes) = match pairing {
            Pairing::Slices(_) if z.is_empty() && (x.is_empty() || y.is_empty()) => return Ok(()),
            _ if x.is_empty() && y.is_empty() => (x.clone(), y.clone(), Axes::all(x.rank())),
            Pairing::Whole => {
                ensure!(x.len() == y.len(), Shape, "shapes {:?} and {:?} differ in length", x.shape(), y.shape());
                (x.clone(), iter::reshape(y, x.shape())?, Axes::all(x.rank()))
            }
            // Every op of the family is symmetric.
            Pairing::Slices(axes) if x.len() < y.len() => slices(y, x, axes)?,
            Pairing::Slices(axes) => slices(x, y, axes)?,
            Pairing::AllPairs(axes) => all_pairs(x, y, axes)?,
        };
        op.apply(&Job { inputs: &[&x, &y], axes, output: z, params, bias_corrected: false })
    };
    run().within(name)
}

/// `array` with the axes in `list` moved to the end, and how many other axes there are.
fn slices_last(array: &Array, list: &[i64]) -> Result<(Array, usize)> {
    let axes = Axes::parse(list, array.rank())?;
    Ok((array.with_last(axes), axes.others().iter().count()))
}

fn slices(long: &Array, short: &Array, list: &[i64]) -> Result<(Array, Array, Axes)> {
    let (x, kept) = slices_last(long, list)?;
    let slice = &x.shape()[kept..];
    let y = if short.len() == long.len() {
        // A `y` that has no such slices of its own pairs element by element.
        let own = slices_last(short, list)
            .ok()
            .filter(|(y, kept)| y.shape()[*kept..].iter().product::<usize>() == slice.iter().product::<usize>());
        match own {
            Some((y, _)) => iter::reshape(&y, x.shape())?,
            None => slices_last(&iter::reshape(short, long.shape())?, list)?.0,
        }
    } else {
        let fits = short.len() == slice.iter().product::<usize>();
        ensure!(
            fits,
            Shape,
            "shape {:?} matches neither {:?} nor its slices along {list:?}",
            short.shape(),
            long.shape()
        );
        iter::reshape(short, slice)?.broadcast(x.shape())?
    };
    let axes = Axes::matching(x.rank(), |axis| axis >= kept);
    Ok((x, y, axes))
}

/// Both arrays stretched to the other axes of `x`, then those of `y`, then a slice.
fn all_pairs(x: &Array, y: &Array, list: &[i64]) -> Result<(Array, Array, Axes)> {
    let ((xs, x_kept), (ys, y_kept)) = (slices_last(x, list)?, slices_last(y, list)?);
    let ((x_outer, slice), (y_outer, y_slice)) = (xs.shape().split_at(x_kept), ys.shape().split_at(y_kept));
    let fits = slice.iter().product::<usize>() == y_slice.iter().product::<usize>();
    ensure!(fits, Shape, "the slices of {:?} and {:?} along {list:?} differ in length", x.shape(), y.shape());
    let shape = [x_outer, y_outer, slice].concat();
    let xs = iter::reshape(&xs, &[x_outer, &Dims::from_elem(1, y_kept), slice].concat())?.broadcast(&shape)?;
    let ys = iter::reshape(&ys, &shape[x_kept..])?.broadcast(&shape)?;
    Ok((xs, ys, Axes::matching(shape.len(), |axis| axis >= x_kept + y_kept)))
}
