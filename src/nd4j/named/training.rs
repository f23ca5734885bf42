//! Optimisers, word vectors and shared gradients. An updater takes the gradient g and its states, and gives the update
//! u and the new states. Scalar inputs after the states may stand for the floating arguments.

use super::named;
use crate::error::{Result, ensure};
use crate::iter;
use crate::nd4j::Call;
use crate::ops::Outlines;
use crate::ops::training::compression::{Code, DecodeChanges, EncodeBitmap, EncodeThreshold};
use crate::ops::training::updater::Rule::{self, *};
use crate::ops::training::updater::{Descend, OptimiserStep};
use crate::ops::training::word2vec::{Cbow, Skipgram};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// (g): u = lr·g. t0 is lr.
    "sgd_updater": OptimiserStep .in_place() => |call| update(call, Sgd);
    /// (g, w): w′ = μ·w − lr·g, and u = μ·w − (1 + μ)·w′. t0 and t1 are lr and μ.
    "nesterovs_updater": OptimiserStep .inputs(2) .outputs(2) .in_place() => |call| update(call, Nesterov);
    /// (g, h): h gains g², and u = lr·g/(√h + ε). t0 and t1 are lr and ε.
    "ada_grad_updater": OptimiserStep .inputs(2) .outputs(2) .in_place() => |call| update(call, AdaGrad);
    /// (g, h): h averages g² with decay ρ, and u = lr·g/(√h + ε). t0 to t2 are lr, ρ and ε.
    "rms_prop_updater": OptimiserStep .inputs(2) .outputs(2) .in_place() => |call| update(call, RmsProp);
    /// (g, h, x): h averages g² and x averages u² with decay ρ, and u = g·√(x + ε)/√(h + ε). t0 and t1 are ρ and ε.
    "ada_delta_updater": OptimiserStep .inputs(3) .outputs(3) .in_place() => |call| update(call, AdaDelta);
    /// (g, v, m): m averages g with decay β₁ and v averages g² with β₂, and u = a·m/(√v + ε), where a is lr corrected
    /// for bias after i0 + 1 steps. t0 to t3 are lr, β₁, β₂ and ε.
    "adam_updater": OptimiserStep .inputs(3) .outputs(3) .in_place() => |call| update(call, Adam);
    /// As `adam_updater`, but v averages (g − m)² and gains ε.
    "adabelief_updater": OptimiserStep .inputs(3) .outputs(3) .in_place() => |call| update(call, AdaBelief);
    /// (g, v, m, h): as `adam_updater`, but u divides by the greatest v so far, which h holds.
    "ams_grad_updater": OptimiserStep .inputs(4) .outputs(4) .in_place() => |call| update(call, AmsGrad);
    /// As `adam_updater`, but u = lr·(β₁·m + (1 − β₁)·g)/((1 − β₁ⁿ)·(√v + ε)) after n = i0 + 1 steps.
    "nadam_updater": OptimiserStep .inputs(3) .outputs(3) .in_place() => |call| update(call, Nadam);
    /// As `adam_updater`, but v becomes max(β₂·v, |g|) + 1e-32, and u = lr·m/((1 − β₁ⁿ)·v) after n = i0 + 1 steps.
    "ada_max_updater": OptimiserStep .inputs(3) .outputs(3) .in_place() => |call| update(call, AdaMax);
    /// Input 2, or else t0: rate.
    "apply_sgd": Descend .synonyms(&["ApplyGradientDescent"]) .inputs(2) .floats(-2) .in_place()
        => |call| constants(call, 2).and_then(|[rate]| call.run(Descend { rate }));

    /// i1: draws.
    "skipgram": Skipgram .inputs(12) .outputs(12) .in_place()
        => |call| call.run_on(Skipgram { draws: draws(call)? }, call.inputs);
    /// i1: draws. b0: train_words.
    "cbow": Cbow .inputs(15) .outputs(15) .in_place()
        => |call| call.run_on(Cbow { draws: draws(call)?, train_words: call.bool_or(0, true) }, call.inputs);

    /// t0: threshold. i0: limit.
    "encode_threshold": EncodeThreshold .outputs(2) .floats(1) .in_place()
        => |call| call.run(EncodeThreshold { threshold: call.floats[0], limit: call.int_count(0, "the limit")? });
    /// For a code of `encode_threshold`.
    "decode_threshold": DecodeChanges .inputs(2) .in_place()
        => |call| call.run(DecodeChanges { format: Code::Threshold });
    /// t0: threshold.
    "encode_bitmap": EncodeBitmap .outputs(3) .floats(1) .in_place()
        => |call| call.run(EncodeBitmap { threshold: call.floats[0] });
    /// For a code of `encode_bitmap`.
    "decode_bitmap": DecodeChanges .inputs(2) .in_place() => |call| call.run(DecodeChanges { format: Code::Bitmap });
}

/// The constants that follow `arrays` inputs, or else the floating arguments.
fn constants<const N: usize>(call: &Call<'_>, arrays: usize) -> Result<[f64; N]> {
    let (scalars, mut values) = (&call.inputs[arrays..], [0.0; N]);
    let given = if scalars.is_empty() { call.floats.len() } else { scalars.len() };
    ensure!(given == N, Argument, "it takes {N} constants, as floating arguments or as inputs, not {given}");
    for (index, value) in values.iter_mut().enumerate() {
        *value = scalars.get(index).map_or_else(|| Ok(call.floats[index]), iter::item)?;
    }
    Ok(values)
}

fn update(call: &Call<'_>, rule: Rule) -> Result<Outlines> {
    let mut op = OptimiserStep { rule, iteration: call.int_or(0, 0), ..OptimiserStep::default() };
    let arrays = 1 + rule.states();
    match rule {
        Sgd => [op.rate] = constants(call, arrays)?,
        Nesterov => [op.rate, op.momentum] = constants(call, arrays)?,
        AdaGrad => [op.rate, op.epsilon] = constants(call, arrays)?,
        RmsProp => [op.rate, op.decay, op.epsilon] = constants(call, arrays)?,
        AdaDelta => [op.decay, op.epsilon] = constants(call, arrays)?,
        _ => [op.rate, op.momentum, op.decay, op.epsilon] = constants(call, arrays)?,
    }
    call.run_on(op, &call.inputs[..arrays])
}

fn draws(call: &Call<'_>) -> Result<usize> {
    Ok(call.int_count(1, "the number of draws")?.unwrap_or(0))
}
