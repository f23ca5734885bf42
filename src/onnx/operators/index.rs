//! Operators that pick, place and rank elements.

use std::collections::BTreeMap;

use super::operators;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::iter;
use crate::layout::Dims;
use crate::onnx::call::Call;
use crate::ops::elementwise::arithmetic::FloorRest;
use crate::ops::elementwise::comparison::{EqualTo, LessThan};
use crate::ops::image::boxes::NonMaxSuppression;
use crate::ops::index::gather::{GatherNd, TakeAlongAxis};
use crate::ops::index::mask::Argwhere;
use crate::ops::index::ranking::TopK;
use crate::ops::index::rows::Combine;
use crate::ops::index::scatter::Scatter;
use crate::ops::index::sort::Argsort;
use crate::ops::index::unique::UniqueAll;

operators! {
    "Gather" "axis" => |call| call.x()?.take(call.input(1)?, call.int("axis", 0)?);
    "GatherElements" "axis" => |call| {
        let ([mut x, indices], axis) = (call.first()?, call.x()?.axis(call.int("axis", 0)?)? as i64);
        for other in (0..x.rank() as i64).filter(|&other| other != axis) {
            x = x.narrow(other, 0, indices.size(other)?)?;
        }
        x.op(TakeAlongAxis { axis }, &[Some(indices)])
    };
    "GatherND" "batch_dims" =>
        |call| call.x()?.op(GatherNd {}, &[Some(coordinates(call, call.count("batch_dims", Some(0))?)?)]);
    "ScatterND" "reduction" => |call| scatter(call, coordinates(call, 0)?, call.input(2)?);
    "ScatterElements" "axis reduction" =>
        |call| scatter_along(call, call.input(1)?, call.input(2)?, call.int("axis", 0)?);
    "Scatter" "axis" => |call| scatter_along(call, call.input(1)?, call.input(2)?, call.int("axis", 0)?);
    "TensorScatter" "axis mode" => |call| {
        let ([cache, update], axis) = (call.first()?, call.int("axis", -2)?);
        let mut places = call.scope.range(update.size(axis)?)?.along(axis, update.rank())?;
        if let Some(starts) = call.optional(2) {
            places = (places + starts.along(0, update.rank())?)?;
        }
        if call.word("mode", &["linear", "circular"])? == "circular" {
            places = places.zip(&FloorRest::FORMULA, cache.size(axis)? as f64)?;
        }
        scatter_along(call, places.broadcast(&update.shape())?, update, axis)
    };
    "OneHot" "axis" => |call| {
        let ([indices, depth, values], axis) = (call.first()?, call.int("axis", -1)?);
        let depth = depth.item::<i64>()?.max(0) as usize;
        let indices = from_start(indices.cast(DType::I64)?, call.scope.table(&[], |_| depth as i64)?)?.expand(axis)?;
        let is_hot = indices.zip(&EqualTo::FORMULA, call.scope.range(depth)?.along(axis, indices.rank())?)?;
        values.pick(0, 1)?.when(is_hot, values.pick(0, 0)?)
    };
    "NonZero" => |call| {
        let x = call.x()?;
        let found = if x.rank() == 0 { x.flat()? } else { x }.op(Argwhere {}, &[])?;
        found.narrow(1, 0, x.rank())?.transpose()
    };
    "Compress" "axis" => |call| {
        let chosen = call.input(1)?.op(Argwhere {}, &[])?.flat()?;
        call.given_int("axis")?.map_or_else(|| call.x()?.flat()?.take(chosen, 0), |&axis| call.x()?.take(chosen, axis))
    };
    "TopK" "axis k largest sorted" => |call| top(call);
    "Unique" "axis sorted" => |call| unique(call);
    "NonMaxSuppression" "center_point_box" => |call| suppressed(call);
}

/// `indices` into axes with these `sizes`, with the negative ones counted from the end.
fn from_start<'a>(indices: Term<'a>, sizes: Term<'a>) -> Result<Term<'a>> {
    (indices + sizes)?.when(indices.zip(&LessThan::FORMULA, 0.0)?, indices)
}

/// The index of each element of an array with `shape` along `axis`.
fn places<'a>(call: &Call<'a>, shape: &[usize], axis: usize) -> Result<Term<'a>> {
    call.scope.range(shape[axis])?.along(axis as i64, shape.len())?.broadcast(shape)
}

/// Input 1 as coordinates in input 0, of which they share the first `shared` axes.
fn coordinates<'a>(call: &Call<'a>, shared: usize) -> Result<Term<'a>> {
    let (shape, indices) = (call.x()?.shape(), call.input(1)?.cast(DType::I64)?);
    let (count, mut leading) = (indices.size(-1)?, indices.shape());
    ensure!(
        shared + count <= shape.len() && shared < leading.len(),
        Shape,
        "{count} coordinates do not fit shape {shape:?}"
    );
    leading[indices.rank() - 1] = 1;
    let own = from_start(indices, call.scope.table(&[count], |axis| shape[shared + axis] as i64)?);
    call.scope
        .concat(&(0..shared).map(|axis| places(call, &leading, axis)).chain([own]).collect::<Result<Vec<_>>>()?, -1)
}

fn scatter<'a>(call: &Call<'a>, coordinates: Term<'a>, updates: Term<'a>) -> Result<Term<'a>> {
    let by = match call.word("reduction", &["none", "add", "mul", "max", "min"])? {
        "add" => Combine::Add,
        "mul" => Combine::Multiply,
        "max" => Combine::Max,
        "min" => Combine::Min,
        _ => Combine::Replace,
    };
    if updates.count() == 0 {
        call.x()
    } else {
        call.x()?.op(Scatter { by, coordinates: true }, &[Some(coordinates), Some(updates)])
    }
}

fn scatter_along<'a>(call: &Call<'a>, indices: Term<'a>, updates: Term<'a>, axis: i64) -> Result<Term<'a>> {
    let (size, shape, axis) = (call.x()?.size(axis)?, indices.shape(), indices.axis(axis)?);
    let own = from_start(indices.cast(DType::I64)?, call.scope.table(&[], |_| size as i64)?)?;
    let each = (0..shape.len()).map(|other| if other == axis { Ok(own) } else { places(call, &shape, other) });
    scatter(call, call.scope.stack(&each.collect::<Result<Vec<_>>>()?, -1)?, updates)
}

/// Of equal elements, the earlier comes first.
fn top<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let axis = call.int("axis", -1)?;
    let (x, k) =
        (call.x()?.move_axis(axis, -1)?, if call.node.opset < 10 { call.count("k", None)? } else { call.size(1)? });
    let indices = match call.flag("largest", true)? && k > 0 {
        true => call.scope.apply(TopK { k, sorted: true }, &[Some(x)])?[1].cast(DType::I64)?,
        false => x.op(Argsort::default(), &[])?.narrow(-1, 0, k)?,
    };
    Ok(vec![x.op(TakeAlongAxis::default(), &[Some(indices)])?.move_axis(-1, axis)?, indices.move_axis(-1, axis)?])
}

/// The distinct slices, where each is first, which one each slice is, and how often each comes.
fn unique<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let (x, axis) =
        call.given_int("axis")?.map_or_else(|| Ok((call.x()?.flat()?, 0)), |&axis| Result::Ok((call.x()?, axis)))?;
    let rows = x.move_axis(axis, 0)?.matrix(1)?;
    let ([count, width], ranks) = (rows.sizes()?, call.scope.apply(UniqueAll {}, &[Some(rows)])?[2].ints()?);
    let mut groups = BTreeMap::<_, Vec<i64>>::new();
    (0..count).for_each(|row| groups.entry(&ranks[row * width..][..width]).or_default().push(row as i64));
    let mut groups: Vec<_> = groups.into_values().collect();
    if !call.flag("sorted", true)? {
        groups.sort_unstable();
    }
    let mut inverse = vec![0; count];
    (0i64..).zip(&groups).for_each(|(group, rows)| rows.iter().for_each(|&row| inverse[row as usize] = group));
    let firsts = call.scope.table(&[groups.len()], |group| groups[group][0])?;
    let counts = call.scope.table(&[groups.len()], |group| groups[group].len() as i64)?;
    Ok(vec![x.take(firsts, axis)?, firsts, call.scope.table(&[count], |row| inverse[row])?, counts])
}

/// The image, the class and the index of each box that is kept.
fn suppressed<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let [mut boxes, scores] = call.first()?;
    let [images, classes, _] = scores.sizes()?;
    if call.flag("center_point_box", false)? {
        let (centres, halves) = (boxes.narrow(-1, 0, 2)?, (boxes.narrow(-1, 2, 2)? / 2.0)?);
        boxes = call.scope.concat(&[(centres - halves)?, (centres + halves)?], -1)?;
    }
    // A score must pass its threshold, while an overlap may meet its own.
    let min_score = call.item::<f32>(4)?.map_or(f64::NEG_INFINITY, |least| least.next_up().into());
    let (count, max_overlap) = (call.item::<i64>(2)?.unwrap_or(0).max(0) as usize, call.item(3)?.unwrap_or(0.0));
    let (op, mut kept) =
        (NonMaxSuppression { count, max_overlap, min_score, ..NonMaxSuppression::default() }, Vec::<Dims<i64>>::new());
    for (image, class) in (0..images)
        .flat_map(|image| (0..classes).map(move |class| (image, class)))
        .take_while(|_| count > 0 && scores.count() > 0)
    {
        let chosen = boxes.pick(0, image)?.op(op.clone(), &[Some(scores.pick(0, image)?.pick(0, class)?)])?;
        kept.extend(
            iter::to_vec(&chosen.known()?)?.into_iter().map(|index| [image as i64, class as i64, index][..].into()),
        );
    }
    call.scope.table(&[kept.len(), 3], |index| kept[index / 3][index % 3])
}
