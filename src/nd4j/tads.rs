//! Work on whole slices of an array, which come as ND4J's TAD packs: one layout, and an offset for each slice.

use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::error::{Result, ensure, error};
use crate::iter::{self, Params, Slices};
use crate::layout::{Layout, Order};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Add, Divide, Multiply, ReverseDivide, ReverseSubtract, Subtract};
use crate::ops::elementwise::selection::Second;

/// An array and a TAD pack of it.
#[derive(Clone)]
pub struct Tads<'a> {
    /// The memory that the slices must lie in.
    pub array: Array,
    /// The layout of each slice.
    pub layout: Layout,
    /// Where each slice starts, in elements from the array's first.
    pub offsets: &'a [i64],
}

impl Tads<'_> {
    fn slices(&self) -> Result<Slices<'_>> {
        Slices::at_offsets(&self.array, self.layout.clone(), self.offsets)
    }
}

/// The entries of `offsets` at `indices`.
pub fn pick(offsets: &[i64], indices: &[i64]) -> Result<Vec<i64>> {
    iter::check_indices(indices, offsets.len())?;
    let mut picked = reserved(indices.len())?;
    picked.extend(indices.iter().map(|&index| offsets[index as usize]));
    Ok(picked)
}

/// Sets slice `i` of `target` to slice `indices[i]` of `source`.
pub fn pull(source: Tads<'_>, indices: &[i64], target: Tads<'_>) -> Result<()> {
    let (wanted, room) = (indices.len(), target.offsets.len());
    if source.array.is_empty() && target.array.is_empty() {
        return Ok(());
    }
    ensure!(wanted <= room, Shape, "{wanted} slices do not fit in an output with {room}");
    let source = Tads { offsets: &pick(source.offsets, indices)?, ..source };
    source.slices()?.copy_to(&Tads { offsets: &target.offsets[..wanted], ..target }.slices()?)
}

/// Copies each slice of `source` to the target with its number. The targets have one dtype and layout.
pub fn tear(source: &Tads<'_>, targets: &[Array]) -> Result<()> {
    let slices = source.slices()?;
    targets.iter().enumerate().try_for_each(|(index, target)| {
        let slice = slices.get(index)?;
        iter::write_as(target, slice.shape(), |target| iter::copy(&slice, target))
    })
}

/// In each array, for ascending `r`, exchanges slices `r` and `partners[r]` unless that is negative.
/// The slices of a vector are its elements, whatever its pack says.
pub fn shuffle(arrays: &[Tads<'_>], partners: &[i32]) -> Result<()> {
    let mut pairs = reserved(partners.len())?;
    pairs.extend((0..).zip(partners).filter(|&(_, &partner)| partner >= 0).map(|(r, &partner)| [r, partner.into()]));
    let mut checked = reserved(arrays.len())?;
    for tads in arrays {
        let slices = if tads.array.rank() == 1 { Slices::along(&tads.array, 0) } else { tads.slices() }?;
        let (count, wanted) = (slices.count(), partners.len());
        ensure!(count == wanted, Shape, "the {} array has {count} slices, but the first has {wanted}", tads.array);
        tads.array.address_for_writing()?;
        checked.push(slices);
    }
    checked.iter().try_for_each(|slices| slices.swap(&pairs))
}

/// Sets each slice of `targets` to operation number `code` of itself and its counterpart in `updates`, one after
/// another, so that a slice that is listed twice gets both. The array of `updates` is dense and row-major.
pub fn update(code: i32, targets: &Tads<'_>, mut updates: Tads<'_>) -> Result<()> {
    const FORMULAS: [&Formula; 7] = [
        &Add::FORMULA,
        &Subtract::FORMULA,
        &Multiply::FORMULA,
        &Divide::FORMULA,
        &ReverseSubtract::FORMULA,
        &ReverseDivide::FORMULA,
        &Second::FORMULA,
    ];
    const DIVISIONS: [i32; 2] = [3, 5];
    let formula =
        FORMULAS.get(code as usize).ok_or_else(|| error!(Argument, "opCode {code} is not between 0 and 6"))?;
    let dtype = targets.array.dtype();
    let shape = targets.layout.shape();
    let given = updates.layout.shape();
    ensure!(targets.layout.len() == updates.layout.len(), Shape, "an update of shape {given:?} does not fit {shape:?}");
    if updates.array.aliasing(&targets.array) != Aliasing::Disjoint {
        updates.array = iter::temporary(&updates.array, updates.array.dtype(), Order::C)?;
    }
    let run = |targets: &Tads<'_>| {
        let (targets, updates) = (targets.slices()?, updates.slices()?);
        (0..targets.count()).try_for_each(|index| {
            let (target, mut update) = (targets.get(index)?, updates.get(index)?);
            if !update.layout().same_shape(target.layout()) {
                update = iter::reshape(&update, shape)?;
            }
            formula.apply(dtype, &Params::NONE, &[&target, &update], &target)
        })
    };
    if !DIVISIONS.contains(&code) || dtype.is_float() {
        return run(targets);
    }
    // An earlier update can make a later divisor zero, so integer divisions are done on a copy.
    Slices::update(&targets.array, targets.layout.clone(), targets.offsets, |copy, places| {
        let (layout, mut offsets) = (Layout::dense(shape, Order::C)?, reserved(places.len())?);
        offsets.extend(places.iter().map(|place| place * layout.len() as i64));
        run(&Tads { array: copy.clone(), layout, offsets: &offsets })
    })
}
