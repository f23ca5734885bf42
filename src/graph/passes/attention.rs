//! `softmax(masks(q k · scale)) v` as one op.

use smallvec::SmallVec;

use crate::dtype::DType;
use crate::error::Result;
use crate::graph::fused::Fused;
use crate::graph::net::Node;
use crate::graph::{Id, Net};
use crate::kernels::inference::attention::{Attention, Mask};
use crate::layout::Dims;
use crate::ops::activation::softmax::Softmax;
use crate::ops::index::mask::Where;
use crate::ops::linalg::product::Matmul;
use crate::ops::pointwise::map::Map;

/// The most ops between the product and the softmax.
const LONGEST: usize = 8;

struct Scores {
    factors: [Id; 2],
    /// The shape of their product.
    shape: Dims,
    scale: f64,
    masks: Vec<(Mask, Id)>,
    /// The shape of the scores that the masks apply to.
    masked: Option<Dims>,
}

/// The factors of a plain float32 product of matrices.
pub(super) fn factors(net: &Net, node: &Node) -> Option<[Id; 2]> {
    let op = node.typed::<Matmul>()?;
    let is_plain = !(op.transpose_x1 || op.transpose_x2 || op.transpose_result) && op.alpha == 1.0 && op.beta == 0.0;
    let factors = [node.inputs[0], node.inputs[1]];
    (is_plain && factors.iter().all(|&id| net.is_single(id) && net.len(id) > 0) && net.rank(factors[1]) >= 2)
        .then_some(factors)
}

/// What `id` is a reshape of, if that leaves its matrices alone and nothing else reads it.
fn unshaped(net: &Net, id: Id) -> Id {
    let inner = net.unshaped(id);
    let is_alike = net.rank(inner) >= 2 && net.shape(inner).last_chunk::<2>() == net.shape(id).last_chunk();
    if is_alike && net.uses(id) == 1 { inner } else { id }
}

fn scores(net: &Net, id: Id, depth: usize) -> Option<Scores> {
    let id = unshaped(net, id);
    let (node, shape) = (net.producer(id).filter(|_| depth < LONGEST && net.uses(id) == 1)?, net.shape(id));
    if let Some(factors) = factors(net, &node).filter(|&[q, _]| net.rank(q) >= 2) {
        let [(q, first), (k, second)] = factors.map(|id| net.scaled(id).unwrap_or((id, 1.0)));
        return Some(Scores { factors: [q, k], shape, scale: first * second, masks: Vec::new(), masked: None });
    }
    if let Some((inner, factor)) = net.scaled(id) {
        let mut scores = scores(net, inner, depth + 1)?;
        scores.scale *= factor;
        for (Mask::Added(value) | Mask::Replacing(_, value), _) in &mut scores.masks {
            *value *= factor as f32;
        }
        return Some(scores);
    }
    let masked = |inner: Id, mask: Mask, source: Id| {
        let mut scores = scores(net, Some(inner).filter(|&inner| net.shape(inner) == shape)?, depth + 1)?;
        scores.masks.push((mask, source));
        (*scores.masked.get_or_insert(shape.clone()) == shape).then_some(scores)
    };
    if let (Some(Where { .. }), &[condition, x, y]) = (node.typed(), &node.inputs[..]) {
        let replacing =
            |when: bool, by: Id, inner: Id| masked(inner, Mask::Replacing(when, net.number(by)? as f32), condition);
        let fits = net.dtype(condition) == DType::Bool && net.is_single(id);
        return fits.then(|| replacing(true, x, y).or_else(|| replacing(false, y, x)))?;
    }
    net.either(id, "Add", |inner, mask| masked(inner, Mask::Added(1.0), mask))
}

/// `weights`, where `id` is `where(isnan(weights), 0, weights)`.
fn cleared(net: &Net, id: Id) -> Option<Id> {
    let node = net.producer(id).filter(|node| node.typed::<Where>().is_some() && net.uses(id) == 1)?;
    let (test, weights) = (net.producer(node.inputs[0])?, node.inputs[2]);
    let is_test = test.typed::<Map>()?.formula.name == "IsNan" && test.inputs[0] == weights;
    (is_test && net.number(node.inputs[1]) == Some(0.0) && net.shape(weights) == net.shape(id)).then_some(weights)
}

pub fn recognised(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let Some([given, values]) = factors(net, node).filter(|&[weights, _]| net.rank(weights) >= 2) else {
        return Ok(None);
    };
    let clear = cleared(net, unshaped(net, given));
    let weights = clear.unwrap_or(unshaped(net, given));
    let is_along_keys = |op: &Softmax| op.axis == -1 || op.axis == net.rank(weights) as i64 - 1;
    let softmax = net.producer(weights).filter(|node| node.typed().is_some_and(is_along_keys));
    let is_alone = net.uses(weights) == 1 + usize::from(clear.is_some());
    let Some(scores) = softmax.filter(|_| is_alone).and_then(|softmax| scores(net, softmax.inputs[0], 0)) else {
        return Ok(None);
    };
    let (shape, result) = (net.shape(given), net.shape(node.outputs[0]));
    if shape[..shape.len() - 1] != result[..result.len() - 1] {
        return Ok(None);
    }

    let leading = |shape: &[usize]| Dims::from_slice(&shape[..shape.len() - 2]);
    let common = leading(scores.masked.as_ref().unwrap_or(&scores.shape));
    let mut inputs = Vec::new();
    for (id, own) in [(scores.factors[0], &scores.shape), (scores.factors[1], &scores.shape), (values, &shape)] {
        let sizes = net.shape(id)[net.rank(id) - 2..].to_vec();
        let whole = net.broadcast(id, &[&leading(own), &sizes[..]].concat())?;
        inputs.push(net.reshape(whole, &[&common, &sizes[..]].concat())?);
    }
    let masks: SmallVec<_> = scores.masks.iter().map(|&(mask, _)| mask).collect();
    inputs.extend(scores.masks.iter().map(|&(_, source)| source));
    let op = Attention { scale: scores.scale as f32, masks, clears_nan: clear.is_some() };
    net.fuse(Fused::Attention(op), &inputs, &[&common, &result[result.len() - 2..]].concat()).map(Some)
}
