//! The vertices of a `ComputationGraph` that are no layers.

use super::config::Config;
use super::layer::Signal;
use super::preprocessors::preprocessor;
use super::recurrent::last_step;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::Term;
use crate::layout::{Dims, resolve_shape};
use crate::ops::elementwise::arithmetic::{Add, Multiply, Subtract};
use crate::ops::elementwise::comparison::{EqualTo, NotEqualTo};
use crate::ops::elementwise::selection::{Larger, Maximum};
use crate::ops::index::gather::TakeAlongAxis;
use crate::ops::index::sort::Argsort;
use crate::ops::reduce::scan::CumulativeSum;
use crate::ops::reduction::NORM;

pub type Vertex = Box<dyn for<'a> Fn(&[Signal<'a>]) -> Result<Signal<'a>> + Send + Sync>;

fn boxed(apply: impl for<'a> Fn(&[Signal<'a>]) -> Result<Signal<'a>> + Send + Sync + 'static) -> Vertex {
    Box::new(apply)
}

/// A vertex that passes the mask of its first input on.
fn plain(apply: impl for<'a> Fn(Term<'a>) -> Result<Term<'a>> + Send + Sync + 'static) -> Vertex {
    boxed(move |signals| apply(signals[0].x).map(|x| signals[0].with(x)))
}

/// The vertex with `count` inputs; and the input of the network that it needs after those, if any.
pub fn vertex(config: Config<'_>, count: usize) -> Result<(Vertex, Option<&str>)> {
    let beside = ["maskArrayInputName", "inputName"]
        .into_iter()
        .find_map(|key| config.optional(key))
        .map(Config::text)
        .transpose()?;
    let vertex = match config.kind()? {
        "FrozenVertex" => return vertex(config.get("underlying")?, count),
        "PreprocessorVertex" => {
            let layer = preprocessor(config.get("preProcessor")?)?;
            boxed(move |signals| layer(signals[0]))
        }
        "MergeVertex" => {
            let axis = config.optional("mergeAxis").map_or(Ok(1), |_| config.int("mergeAxis"))?;
            boxed(move |signals| {
                let parts: Vec<_> = signals.iter().map(|signal| signal.x).collect();
                joined(signals, parts[0].scope.concat(&parts, axis)?)
            })
        }
        "ElementWiseVertex" => {
            let (formula, divisor) = match config.word("op")? {
                "Add" => (&Add::FORMULA, 1),
                "Average" => (&Add::FORMULA, count),
                "Subtract" => (&Subtract::FORMULA, 1),
                "Product" => (&Multiply::FORMULA, 1),
                "Max" => (&Maximum::FORMULA, 1),
                other => fail!(Unsupported, "the elementwise op {other} is not supported"),
            };
            boxed(move |signals| {
                let y = signals[1..].iter().try_fold(signals[0].x, |y, signal| y.zip(formula, signal.x))?;
                joined(signals, if divisor > 1 { (y / divisor as f64)? } else { y })
            })
        }
        "ScaleVertex" => config.number("scaleFactor").map(|factor| plain(move |x| x * factor))?,
        "ShiftVertex" => config.number("shiftFactor").map(|shift| plain(move |x| x + shift))?,
        "PoolHelperVertex" => plain(|x| x.pad(2, &[[-1, 0]; 2], 0.0)),
        "SubsetVertex" => {
            let (first, last) = (config.size("from")?, config.size("to")?);
            plain(move |x| x.narrow(1, first, (last + 1).saturating_sub(first)))
        }
        "L2NormalizeVertex" => {
            let (axes, least) = (config.ints("dimension").unwrap_or_default(), config.number("eps")?);
            plain(move |x| {
                let axes = if axes.is_empty() { (1..x.rank() as i64).collect() } else { axes.clone() };
                x / x.reduce(NORM, &axes, true)?.zip(&Larger::FORMULA, least)?
            })
        }
        "L2Vertex" => {
            ensure!(count == 2, Format, "a distance has two inputs, not {count}");
            boxed(|signals| Ok(signals[0].with((signals[0].x - signals[1].x)?.matrix(1)?.reduce(NORM, &[1], true)?)))
        }
        "ReshapeVertex" => reshape(config)?,
        "StackVertex" => boxed(|signals| {
            let masks = signals.iter().map(|signal| signal.mask).collect::<Option<Vec<_>>>();
            let mask = masks.map(|masks| stacked(masks, 2)).transpose()?;
            Ok(Signal { x: stacked(signals.iter().map(|signal| signal.x).collect(), 3)?, mask, ..signals[0] })
        }),
        "UnstackVertex" => {
            let (index, parts) = (config.size("from")?, config.size("stackSize")?.max(1));
            boxed(move |signals| {
                let size = signals[0].x.size(0)? / parts;
                let mask = signals[0].mask.map(|mask| mask.narrow(0, index.saturating_mul(size), size)).transpose()?;
                Ok(Signal { x: signals[0].x.narrow(0, index.saturating_mul(size), size)?, mask, ..signals[0] })
            })
        }
        "LastTimeStepVertex" => boxed(move |signals| {
            let mask = signals.get(count).and_then(|input| input.mask);
            Ok(Signal { x: last_step(signals[0].x, 2, mask)?, mask: None, ..signals[0] })
        }),
        "DuplicateToTimeSeriesVertex" => boxed(|signals| {
            let ([examples, features], series) = (signals[0].x.sizes()?, signals[signals.len() - 1]);
            Ok(series.with(signals[0].x.expand(-1)?.broadcast(&[examples, features, series.x.size(2)?])?))
        }),
        "ReverseTimeSeriesVertex" => boxed(move |signals| {
            Ok(signals[0].with(reversed(signals[0].x, signals.get(count).and_then(|input| input.mask))?))
        }),
        other => fail!(Unsupported, "vertices of kind {other} are not supported"),
    };
    Ok((vertex, beside))
}

/// `y`, with a mask that keeps what any input's does. An input without a mask keeps all.
fn joined<'a>(signals: &[Signal<'a>], y: Term<'a>) -> Result<Signal<'a>> {
    let masks = signals.iter().map(|signal| signal.mask).collect::<Option<Vec<_>>>();
    let union =
        |masks: Vec<Term<'a>>| masks[1..].iter().try_fold(masks[0], |all, &mask| all.zip(&Larger::FORMULA, mask));
    Ok(Signal { x: y, mask: masks.map(union).transpose()?, ..signals[0] })
}

/// One after another. If they have `rank`, their last axes are padded to the longest.
fn stacked(mut parts: Vec<Term<'_>>, rank: usize) -> Result<Term<'_>> {
    let longest = parts.iter().filter_map(|part| part.size(-1).ok()).max().unwrap_or(0);
    for part in parts.iter_mut().filter(|part| part.rank() == rank) {
        *part = part.pad(rank - 1, &[[0, (longest - part.size(-1)?) as i64]], 0.0)?;
    }
    parts[0].scope.concat(&parts, 0)
}

fn reshape(config: Config<'_>) -> Result<Vertex> {
    fn reshaped<'a>(x: Term<'a>, shape: &[i64], by_columns: bool) -> Result<Term<'a>> {
        let shape = resolve_shape(shape, x.count())?;
        if by_columns {
            x.transpose()?.reshape(&shape.into_iter().rev().collect::<Dims>())?.transpose()
        } else {
            x.reshape(&shape)
        }
    }
    let (shape, mask_shape, by_columns) =
        (config.ints("newShape")?, config.ints("maskShape").ok(), config.0["reshapeOrder"] == "f");
    Ok(boxed(move |signals| {
        let x = reshaped(signals[0].x, &shape, by_columns)?;
        let mask = signals[0].mask.map(|mask| match (&mask_shape, &x.shape()[..]) {
            (Some(shape), _) => reshaped(mask, shape, by_columns),
            (_, &[examples, _, steps]) => reshaped(mask, &[examples as i64, steps as i64], by_columns),
            _ => reshaped(mask, &[-1, 1], by_columns),
        });
        Ok(Signal { x, mask: mask.transpose()?, ..signals[0] })
    }))
}

/// The steps that `mask` keeps in reverse order, in the places of those steps, and elsewhere zeros.
fn reversed<'a>(x: Term<'a>, mask: Option<Term<'a>>) -> Result<Term<'a>> {
    let Some(mask) = mask else { return x.flip(2) };
    let kept = mask.zip(&NotEqualTo::FORMULA, 0.0)?;
    let in_order = mask.zip(&EqualTo::FORMULA, 0.0)?.cast(DType::U8)?.op(Argsort::default(), &[])?;
    let later = CumulativeSum { axis: Some([1].into()), exclusive: true, reverse: true, ..CumulativeSum::default() };
    let sources = in_order.op(TakeAlongAxis { axis: 1 }, &[Some(kept.cast(DType::I64)?.op(later, &[])?)])?;
    x.op(TakeAlongAxis { axis: 2 }, &[Some(sources.expand(1)?)])?.when(kept.expand(1)?, 0.0)
}
