//! Operators that make, measure, cut and rearrange arrays.

use super::operators;
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::graph::Term;
use crate::iter;
use crate::layout::{self, Axes, Dims, Span, broadcast_shapes, resolve_shape};
use crate::onnx::attributes::missing;
use crate::onnx::call::Call;
use crate::ops::create::constant::Eye;
use crate::ops::create::sequence::Arange;
use crate::ops::shape::rearrange::FlipSequences;
use crate::ops::shape::replicate::Tile;
use crate::ops::shape::triangle::{Tril, Triu};

operators! {
    "Shape" "start end" => |call| {
        let shape = call.x()?.shape();
        let span = Span::python(call.int("start", 0)?, call.int("end", i64::MAX)?, 1, shape.len())?;
        call.scope.table(&[span.count], |axis| shape[span.start + axis] as i64)
    };
    "Size" => |call| call.x().and_then(|x| call.scope.table(&[], |_| x.count() as i64));
    "ConstantOfShape" "value" => |call| {
        let value = call.tensor("value")?
            .map_or_else(|| call.scope.full(DType::F32, &[], 0.0), |value| call.scope.constant(value))?;
        value.reshape(&[])?.broadcast(&call.shape(0)?)
    };
    "EyeLike" "dtype k" => |call| {
        let ([n_rows, columns], dtype) = (call.x()?.sizes()?, call.dtype("dtype", call.x()?.dtype())?);
        call.scope.apply(Eye { n_rows, n_cols: Some(columns), k: call.int("k", 0)?, dtype, batch: None }, &[])
    };
    "Range" "stash_type" => |call| {
        let [start, stop, step] = call.first()?.map(|bound: Term<'_>| iter::scalar(&bound.known()?));
        call.scope.apply(Arange { start: start?, stop: stop?, step: step?, dtype: Some(call.x()?.dtype()) }, &[])
    };

    "Reshape" "allowzero" => |call| {
        let (x, mut wanted) = (call.x()?, call.input(1)?.ints()?);
        for (axis, size) in (0..).zip(&mut wanted) {
            if *size == 0 && !call.flag("allowzero", false)? {
                *size = x.size(axis)? as i64;
            }
        }
        x.reshape(&resolve_shape(&wanted, x.count())?)
    };
    "Flatten" "axis" => |call| {
        let (x, axis) = (call.x()?, call.int("axis", 1)?);
        x.matrix(if axis < 0 { x.axis(axis)? } else { axis as usize })
    };
    "Squeeze" "axes" => |call| {
        let (x, shape) = (call.x()?, call.x()?.shape());
        let all = || Ok(Axes::matching(x.rank(), |axis| shape[axis] == 1));
        x.reshape(&call.list("axes", 1)?.map_or_else(all, |axes| Axes::chosen(Some(&axes), x.rank()))?.others()
            .select(&shape))
    };
    "Unsqueeze" "axes" => |call| {
        let (x, axes) = (call.x()?, call.list("axes", 1)?.ok_or_else(|| missing("axes"))?);
        ensure!(x.rank() + axes.len() <= layout::MAX_RANK, Unsupported, "the rank would be above {}", layout::MAX_RANK);
        Axes::chosen(Some(&axes), x.rank() + axes.len())?.iter().try_fold(x, |x, axis| x.expand(axis as i64))
    };
    "Transpose" "perm" =>
        |call| call.ints("perm")?.map_or_else(|| call.x()?.transpose(), |axes| call.x()?.permute(axes));
    "Expand" => |call| call.x()?.broadcast(&broadcast_shapes(&call.x()?.shape(), &call.shape(1)?)?);
    "Tile" => |call| call.x()?.op(Tile { repetitions: call.input(1)?.ints()?.into_iter().collect() }, &[]);
    "Concat" "axis" => |call| {
        let (mut parts, axis) = (call.all()?, call.needed("axis")?);
        // Exporters give an empty cache any shape.
        if parts.iter().any(|part| part.count() > 0) {
            parts.retain(|part| part.count() > 0);
        }
        call.scope.concat(&parts, axis)
    };
    "Split" "axis split num_outputs" => |call| split(call);
    "Slice" "starts ends axes" => |call| slice(call);
    "Pad" "mode pads value" => |call| pad(call);
    "CenterCropPad" "axes" => |call| {
        let (mut x, wanted) = (call.x()?, call.shape(1)?);
        for (index, &size) in wanted.iter().enumerate() {
            let axis = call.ints("axes")?.and_then(|axes| axes.get(index).copied()).unwrap_or(index as i64);
            let more = size as i64 - x.size(axis)? as i64;
            x = x.pad(x.axis(axis)?, &[[more / 2, more - more / 2]], 0.0)?;
        }
        Ok(x)
    };
    "DepthToSpace" "blocksize mode" => |call| {
        let ([n, channels, h, w], b) = (call.x()?.sizes()?, block(call)?);
        let c = channels / (b * b);
        let blocks = match call.word("mode", &["DCR", "CRD"])? {
            "DCR" => call.x()?.reshape(&[n, b, b, c, h, w])?.permute(&[0, 3, 4, 1, 5, 2]),
            _ => call.x()?.reshape(&[n, c, b, b, h, w])?.permute(&[0, 1, 4, 2, 5, 3]),
        };
        blocks?.reshape(&[n, c, h.saturating_mul(b), w.saturating_mul(b)])
    };
    "SpaceToDepth" "blocksize" => |call| {
        let ([n, c, h, w], b) = (call.x()?.sizes()?, block(call)?);
        call.x()?.reshape(&[n, c, h / b, b, w / b, b])?.permute(&[0, 3, 5, 1, 2, 4])?
            .reshape(&[n, c.saturating_mul(b * b), h / b, w / b])
    };
    "Trilu" "upper" => |call| {
        let k = call.item(1)?.unwrap_or(0);
        if call.flag("upper", true)? { call.x()?.op(Triu { k }, &[]) } else { call.x()?.op(Tril { k }, &[]) }
    };
    "ReverseSequence" "batch_axis time_axis" => |call| {
        let op = FlipSequences { time_axis: call.int("time_axis", 0)?, batch_axis: call.int("batch_axis", 1)? };
        call.x()?.op(op, &[Some(call.input(1)?)])
    };
}

fn block(call: &Call<'_>) -> Result<usize> {
    Some(call.count("blocksize", None)?).filter(|&size| size > 0).ok_or_else(|| error!(Format, "blocksize cannot be 0"))
}

fn split<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let (x, axis, count) = (call.x()?, call.int("axis", 0)?, call.node.outputs.max(1));
    let (size, mut end) = (x.size(axis)?, 0usize);
    let most = size.div_ceil(call.count("num_outputs", Some(count))?.max(1));
    let equal = || Ok((0..count).map(|part| most.min(size.saturating_sub(part * most))).collect());
    let sizes: Dims = call
        .list("split", 1)?
        .map_or_else(equal, |sizes| sizes.iter().map(|&size| Ok(layout::sizes(&[size])?[0])).collect::<Result<_>>())?;
    let part = |&size: &usize| {
        end = end.saturating_add(size);
        x.narrow(axis, end - size, size)
    };
    sizes.iter().map(part).collect()
}

fn slice<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let [starts, ends] =
        [("starts", 1), ("ends", 2)].map(|(name, index)| call.list(name, index)?.ok_or_else(|| missing(name)));
    let (mut x, starts, ends) = (call.x()?, starts?, ends?);
    let axes = call.list("axes", 3)?.unwrap_or_else(|| (0..starts.len() as i64).collect());
    let steps = call.list("steps", 4)?.unwrap_or(vec![1; starts.len()]);
    ensure!([&ends, &axes, &steps].iter().all(|list| list.len() == starts.len()), Shape, "its lists differ in length");
    for index in 0..starts.len() {
        let size = x.size(axes[index])?;
        // Going backwards, a start before the first element means that element.
        let (start, step) = (starts[index].max(-(size as i64)), steps[index].clamp(-1 - size as i64, 1 + size as i64));
        x = x.slice(axes[index], Span::python(start, ends[index], step, size)?)?;
    }
    Ok(x)
}

fn pad<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let (mut x, pads) = (call.x()?, call.list("pads", 1)?.ok_or_else(|| missing("pads"))?);
    let axes = call.list("axes", 3)?.unwrap_or_else(|| super::axes_from(x, 0));
    ensure!(pads.len() == 2 * axes.len(), Shape, "{} pads do not fit {} axes", pads.len(), axes.len());
    let mut widths = vec![[0; 2]; x.rank()];
    for (index, &axis) in axes.iter().enumerate() {
        widths[x.axis(axis)?] = [pads[index], pads[axes.len() + index]];
    }
    let mode = call.word("mode", &["constant", "reflect", "edge", "wrap"])?;
    if mode == "constant" {
        return match call.optional(2).filter(|value| value.count() > 0) {
            Some(value) => x.pad(0, &widths, value.reshape(&[])?),
            None => x.pad(0, &widths, call.float("value", 0.0)?),
        };
    }
    x = x.pad(0, &widths.iter().map(|pair| pair.map(|width| width.min(0))).collect::<Vec<_>>(), 0.0)?;
    for (axis, [before, after]) in (0..).zip(widths.iter().map(|pair| pair.map(|width| width.max(0)))) {
        let size = x.size(axis)? as i64;
        if before > 0 || after > 0 {
            ensure!(size > 0, Shape, "an empty axis has no edge");
            let source = |index: usize| match (mode, index as i64 - before) {
                ("edge", index) => index.clamp(0, size - 1),
                ("wrap", index) => index.rem_euclid(size),
                (_, index) => size - 1 - (index.rem_euclid((2 * size - 2).max(1)) - (size - 1)).abs(),
            };
            x =
                x.take(call.scope.table(&[size.saturating_add(before).saturating_add(after) as usize], source)?, axis)?;
        }
    }
    Ok(x)
}
