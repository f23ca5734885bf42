//! Picking by index, by rank and by value.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::Order;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::nd4j::named::shape::join::stack;
use crate::ops::index::gather::{GatherNd, InvertPermutation, Take};
use crate::ops::index::ranking::{InTopK, NthElement, TopK};
use crate::ops::index::unique::{Distinct, ListDifference, UniqueAll};
use crate::ops::{Goal, Outlines, Outputs};

named! {
    /// Input 1, or else i1 onwards, are the indices. Floats lose their fractions, and negative ones are out of range.
    /// Input 2, or else i0: axis (0).
    "gather": Take .ints(-2) => gather;
    "gather_nd": GatherNd .inputs(2) => |call| call.run(GatherNd {});
    /// `gather` of the rows of input 0 that the last input lists. With more inputs before that, it picks among the
    /// inputs. i0 has no effect.
    "embedding_lookup": Take .inputs(2) .ints(1) => lookup;
    "invert_permutation": InvertPermutation .synonyms(&["InvertPermutation"]) => |call| call.run(InvertPermutation {});

    /// Input 1, or else i0: k (1), which must be positive. b0: sorted. Two integers are (sorted, k).
    "top_k": TopK .outputs(2) .ints(-1) .relaxed() => top_k;
    /// i0: k.
    "in_top_k": InTopK .inputs(2) .ints(1) .in_place() => |call| call.run(InTopK { k: call.ints[0] });
    /// Input 1: index. i0: descending.
    "nth_element": NthElement .inputs(2)
        => |call| call.run(NthElement { index: call.input_int(1)?, descending: call.int_or(0, 0) != 0 });

    /// Gives only the values, in order of appearance, and the inverse indices as a vector: it is `distinct`.
    "unique": UniqueAll .outputs(2) => |call| call.run(Distinct { counts: false });
    /// As `unique`, and then the counts.
    "unique_with_counts": UniqueAll .outputs(3) => |call| call.run(Distinct { counts: true });
    "listdiff": ListDifference .inputs(2) .outputs(2) => |call| call.run(ListDifference {});
}

fn gather(call: &Call<'_>) -> Result<Outlines> {
    let indices = match (call.inputs.get(1), call.ints) {
        (Some(indices), _) => integers(call, indices)?,
        (None, [] | [_]) => fail!(Argument, "the indices are missing: give input 1, or integers after the axis"),
        (None, &[_, index]) => Array::from_slice(&[index], &[])?,
        (None, [_, indices @ ..]) => Array::from_slice(indices, &[indices.len()])?,
    };
    let axis = call.inputs.get(2).map_or(Ok(call.int_or(0, 0)), iter::item)?;
    call.run_on(Take { axis: Some(axis), from_end: false }, &[call.inputs[0].clone(), indices])
}

/// ND4J takes floating indices too. They truncate, but NaN would pass for 0.
fn integers(call: &Call<'_>, indices: &Array) -> Result<Array> {
    if indices.dtype().is_integer() {
        return Ok(indices.clone());
    } else if !call.runs() {
        return Ok(Array::outline(DType::I64, indices.layout().clone()));
    }
    let has_nan = iter::read(indices, |indices: &[f32]| Ok(indices.iter().any(|index| index.is_nan())))?;
    ensure!(!has_nan, Argument, "an index is NaN");
    iter::temporary(indices, DType::I64, Order::C)
}

fn lookup(call: &Call<'_>) -> Result<Outlines> {
    let (tables, indices) = call.inputs.split_at(call.inputs.len() - 1);
    let table = match tables {
        [table] => table.clone(),
        _ => {
            let goal = if call.runs() { Goal::Run(Outputs::default()) } else { Goal::Shapes };
            stack(&Call { inputs: tables, goal, ..*call }, 0, Some(Order::C))?.remove(0)
        }
    };
    gather(&Call { inputs: &[table, indices[0].clone()], ints: &[], ..*call })
}

fn top_k(call: &Call<'_>) -> Result<Outlines> {
    let (sorted, k) = match (call.ints, call.bools) {
        (&[sorted @ (0 | 1), k], []) => (sorted == 1, k),
        _ => (call.bool_or(0, true), call.int_or(0, 1)),
    };
    let k = if call.inputs.len() > 1 { call.input_int(1)? } else { k };
    ensure!(k > 0, Argument, "k = {k} must be positive");
    call.run(TopK { k: k as usize, sorted })
}
