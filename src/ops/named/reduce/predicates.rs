//! Tests that give one bool.

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Order, Span};
use crate::math::Cast;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::comparison::{
    EqualTo, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, NotEqualTo,
};
use crate::ops::named::Op;
use crate::ops::named::create::sequence::wide;
use crate::ops::reduction::{self, Reducer};
use crate::ops::steps::Steps;
use crate::ops::{Call, outline};

const EVERY: &Reducer = reduction::named("All");

macro_rules! predicate {
    ($name:literal, $summary:literal, $run:ident, $formula:ident) => {
        Op::new(
            $name,
            $summary,
            |_| outline(DType::Bool, &[], Order::C),
            |call, outputs| $run(&$formula::FORMULA, call, &outputs[0]),
        )
        .in_place()
    };
}

pub const OPS: &[Op] = &[
    predicate!("eq_scalar", "x == y, for two single values.", compare, EqualTo).synonyms(&["Equals"]).inputs(2),
    predicate!("neq_scalar", "x != y, for two single values.", compare, NotEqualTo)
        .synonyms(&["NotEquals", "notequals"])
        .inputs(2),
    predicate!("gt_scalar", "x > y, for two single values.", compare, GreaterThan).inputs(2),
    predicate!("gte_scalar", "x >= y, for two single values.", compare, GreaterThanOrEqual)
        .synonyms(&["GreaterOrEquals", "greaterOrEquals"])
        .inputs(2),
    predicate!("lt_scalar", "x < y, for two single values.", compare, LessThan).inputs(2),
    predicate!("lte_scalar", "x <= y, for two single values.", compare, LessThanOrEqual)
        .synonyms(&["LessOrEquals", "lessorequals"])
        .inputs(2),
    predicate!(
        "is_non_decreasing",
        "Whether each element is at most the next, in row-major order.",
        ordered,
        LessThanOrEqual
    ),
    predicate!(
        "is_strictly_increasing",
        "Whether each element is below the next, in row-major order.",
        ordered,
        LessThan
    ),
];

fn compare(test: &Formula, call: &Call<'_>, output: &Array) -> Result<()> {
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.len() == 1 && y.len() == 1, Shape, "{x} and {y} are not two single values");
    // No dtype holds both the integers and the floats, but equal roundings leave only integers to tell apart.
    let [x, y] = [iter::scalar(x)?, iter::scalar(y)?];
    let whole = |value| if let Scalar::Float(value) = value { value as i128 } else { wide(value) };
    let values = match [x, y].map(f64::from_scalar) {
        [left, right] if left == right => [(whole(x) - whole(y)) as f64, 0.0],
        values => values,
    };
    let steps = Steps::of(DType::F64);
    steps.write(test, &[&steps.scalar(values[0])?, &steps.scalar(values[1])?], output)
}

fn ordered(test: &Formula, call: &Call<'_>, output: &Array) -> Result<()> {
    let (x, steps) = (&call.inputs[0], Steps::of(call.inputs[0].dtype()));
    let Some(pairs @ 1..) = x.len().checked_sub(1) else { return iter::fill(output, Scalar::Int(1)) };
    let (x, holds) = (iter::reshape(x, &[x.len()])?, Array::unfilled(DType::Bool, &[pairs])?);
    steps.write(test, &[&x.sliced(0, Span::run(0, pairs))?, &x.sliced(0, Span::run(1, pairs))?], &holds)?;
    steps.write_reduced(EVERY, &[&holds], Axes::all(1), output)
}
