//! Attention and rotary embeddings, spelled so that the passes fuse them.

use super::{operators, widened};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::layout::Span;
use crate::onnx::call::Call;
use crate::ops::activation::softmax::Softmax;
use crate::ops::elementwise::comparison::{GreaterThanOrEqual, IsNan, LessThan, LessThanOrEqual};
use crate::ops::elementwise::transcendental::Tanh;

operators! {
    "Attention" "is_causal kv_num_heads left_window_size q_num_heads qk_matmul_output_mode right_window_size"
        "scale softcap softmax_precision" => |call| attention(call);
    "RotaryEmbedding" "interleaved num_heads rotary_embedding_dim" => |call| widened(call.x()?, |x| rotated(call, x));
}

/// `x` as `[example, head, token, feature]`. If it has three axes, `attribute` counts its heads.
fn by_head<'a>(call: &Call<'a>, x: Term<'a>, attribute: &str) -> Result<Term<'a>> {
    let Ok([examples, tokens, width]) = x.sizes() else { return x.sizes::<4>().map(|_| x) };
    let heads = call.count(attribute, None)?;
    x.reshape(&[examples, tokens, heads, width / heads.max(1)])?.move_axis(2, 1)
}

/// The inverse, for an input that had `rank`.
fn joined(y: Term<'_>, rank: usize) -> Result<Term<'_>> {
    let [examples, heads, tokens, width] = y.sizes()?;
    if rank == 4 { Ok(y) } else { y.move_axis(1, 2)?.reshape(&[examples, tokens, heads * width]) }
}

fn attention<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let (given, scope) = (call.x()?, call.scope);
    let q = by_head(call, given, "q_num_heads")?.cast(given.dtype().compute())?;
    let [examples, heads, queries, features] = q.sizes()?;
    let present = |index: usize| {
        let new = by_head(call, call.input(index)?, "kv_num_heads")?;
        call.optional(index + 3).map_or(Ok(new), |past| scope.concat(&[past, new], 2))
    };
    let (keys, values) = (present(1)?, present(2)?);
    let shared = |x: Term<'a>| {
        let [_, own, tokens, width] = x.sizes()?;
        let copies = x.cast(q.dtype())?.expand(2)?.broadcast(&[examples, own, heads / own.max(1), tokens, width])?;
        copies.reshape(&[examples, heads, tokens, width])
    };
    let (count, cap) = (keys.size(2)?, call.float("softcap", 0.0)?);
    let products =
        (q.matmul(shared(keys)?.move_axis(-1, -2)?)? * call.float("scale", (features as f64).sqrt().recip())?)?;
    let capped = if cap > 0.0 { ((products / cap)?.map(&Tanh::FORMULA)? * cap)? } else { products };

    let mut scores = capped;
    if let Some(mask) = call.optional(3) {
        let widths = [[0, (count as i64 - mask.size(-1)? as i64).max(0)]];
        scores = match mask.dtype() {
            DType::Bool => scores.when(mask.pad(mask.rank() - 1, &widths, 0.0)?, f64::NEG_INFINITY),
            _ => scores + mask.cast(q.dtype())?.pad(mask.rank() - 1, &widths, f64::NEG_INFINITY)?,
        }?;
    }
    let (places, lengths) = (scope.range(count)?, call.optional(6).map(|lengths| lengths.along(0, 4)).transpose()?);
    let own = scope.range(queries)?.expand(1)?;
    let own = lengths.map_or_else(
        || own + call.optional(4).map_or(Ok(0), |past| past.size(2))? as f64,
        |lengths| (own + lengths)? - queries as f64,
    )?;
    let ahead = if call.flag("is_causal", false)? { 0 } else { call.int("right_window_size", -1)? };
    let behind = call.int("left_window_size", -1)?;
    let limits = [
        (ahead >= 0).then(|| places.zip(&LessThanOrEqual::FORMULA, (own + ahead as f64)?)),
        (behind >= 0).then(|| places.zip(&GreaterThanOrEqual::FORMULA, (own - behind as f64)?)),
        lengths.map(|lengths| places.zip(&LessThan::FORMULA, lengths)),
    ];
    for allowed in limits.into_iter().flatten() {
        scores = scores.when(allowed?, f64::NEG_INFINITY)?;
    }
    // A query that may see no key gets zeros.
    let weights = scores.op(Softmax::default(), &[])?;
    let weights = scope.full(q.dtype(), &[], 0.0)?.when(weights.map(&IsNan::FORMULA)?, weights)?;
    let shown = call.count("qk_matmul_output_mode", Some(0))?;
    ensure!(shown < 4, Format, "there is no output mode {shown}");
    let y = joined(weights.matmul(shared(values)?)?, given.rank())?;
    Ok(vec![y.cast(given.dtype())?, keys, values, [products, capped, scores, weights][shown].cast(given.dtype())?])
}

fn rotated<'a>(call: &Call<'a>, given: Term<'a>) -> Result<Term<'a>> {
    let x = by_head(call, given, "num_heads")?;
    let [examples, heads, tokens, width] = x.sizes()?;
    let half = Some(call.count("rotary_embedding_dim", Some(0))?).filter(|&count| count > 0).unwrap_or(width) / 2;
    let table = |index: usize| {
        let table = call.input(index)?;
        call.optional(3).map_or(Ok(table), |places| table.take(places, 0))?.cast(x.dtype())?.expand(1)
    };
    let (cos, sin, is_interleaved) = (table(1)?, table(2)?, call.flag("interleaved", false)?);
    let part = |part: usize| {
        x.slice(
            -1,
            if is_interleaved { Span { start: part, count: half, step: 2 } } else { Span::run(part * half, half) },
        )
    };
    let (real, imaginary) = (part(0)?, part(1)?);
    let turned = [((real * cos)? - (imaginary * sin)?)?, ((real * sin)? + (imaginary * cos)?)?];
    let mut parts = match is_interleaved {
        true => vec![call.scope.stack(&turned, -1)?.reshape(&[examples, heads, tokens, 2 * half])?],
        false => turned.into(),
    };
    parts.push(x.narrow(-1, 2 * half, width.saturating_sub(2 * half))?);
    joined(call.scope.concat(&parts, -1)?, given.rank())
}
