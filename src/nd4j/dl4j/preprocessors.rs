//! The changes of shape between layers. Where steps become rows, all examples of one step are adjacent.

use super::config::Config;
use super::layer::{Layer, Signal, chained, layer, plain};
use crate::error::{Result, fail};
use crate::graph::Term;
use crate::layout::{self, Dims};

pub fn preprocessor(config: Config<'_>) -> Result<Layer> {
    let sizes = |keys: &[&str]| keys.iter().map(|key| config.size(key)).collect::<Result<Dims>>();
    let image = || sizes(&["numChannels", "inputHeight", "inputWidth"]);
    let time = if config.channels_last() { 1 } else { 2 };
    Ok(match config.kind()? {
        "CnnToFeedForwardPreProcessor" | "Cnn3DToFeedForwardPreProcessor" | "KerasFlattenRnnPreprocessor" => {
            layer(|signal| {
                let mask = signal.mask.map(|mask| mask.matrix(1)).transpose()?;
                Ok(Signal { x: signal.x.matrix(1)?, mask, ..signal })
            })
        }
        "TensorFlowCnnToFeedForwardPreProcessor" => plain(|x| x.move_axis(1, -1)?.matrix(1)),
        "FeedForwardToCnnPreProcessor" => unflattened(image()?),
        "FeedForwardToCnn3DPreProcessor" => {
            let mut shape = sizes(&["numChannels", "inputDepth", "inputHeight", "inputWidth"])?;
            shape.rotate_left(usize::from(!config.flag("ncdhw") && !config.flag("isNCDHW")));
            unflattened(shape)
        }
        "RnnToFeedForwardPreProcessor" => layer(move |signal| to_rows(signal, time)),
        "RnnToCnnPreProcessor" => {
            let masks = layer(|signal| {
                Ok(Signal { mask: signal.mask.map(|mask| mask.expand(-1)?.expand(-1)).transpose()?, ..signal })
            });
            chained(vec![layer(move |signal| to_rows(signal, time)), unflattened(image()?), masks])
        }
        "FeedForwardToRnnPreProcessor" | "CnnToRnnPreProcessor" => layer(move |signal| {
            let ([rows, features], batch) = (signal.x.matrix(1)?.sizes()?, signal.batch);
            let steps = rows.checked_div(batch).unwrap_or(0);
            let mask = signal.mask.map(|mask| mask.reshape(&[steps, batch])?.transpose()).transpose()?;
            Ok(Signal { x: signal.x.reshape(&[steps, batch, features])?.move_axis(0, time)?, mask, ..signal })
        }),
        "ReshapePreprocessor" => {
            let target = config.ints("targetShape")?;
            let shape =
                layout::sizes(target.get(usize::from(config.flag("hasMiniBatchDimension"))..).unwrap_or_default())?;
            layer(move |signal| Ok(signal.with(signal.x.reshape(&[&[signal.batch], &shape[..]].concat())?)))
        }
        "PermutePreprocessor" => {
            let axes = config.ints("permutationIndices")?;
            plain(move |x| x.permute(&[&[0][..usize::from(axes.len() < x.rank())], &axes].concat()))
        }
        "ComposableInputPreProcessor" => {
            chained(config.get("inputPreProcessors")?.list()?.map(preprocessor).collect::<Result<_>>()?)
        }
        other => fail!(Unsupported, "preprocessors of kind {other} are not supported"),
    })
}

/// Gives each row `shape`, unless it has that many axes already.
fn unflattened(shape: Dims) -> Layer {
    plain(move |x| if x.rank() == shape.len() + 1 { Ok(x) } else { x.reshape(&[&[x.size(0)?], &shape[..]].concat()) })
}

fn to_rows(signal: Signal<'_>, time: i64) -> Result<Signal<'_>> {
    let x = if signal.x.rank() == 2 { signal.x } else { signal.x.move_axis(time, 0)?.matrix(2)? };
    Ok(Signal { x, mask: signal.mask.map(|mask: Term<'_>| mask.transpose()?.matrix(2)).transpose()?, ..signal })
}
