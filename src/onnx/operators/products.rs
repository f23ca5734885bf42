//! Products of matrices, and Einstein's sums.

use super::{operators, widened};
use crate::error::{Result, ensure, error};
use crate::graph::Term;
use crate::layout::{Dims, Span};
use crate::onnx::attributes::missing;
use crate::onnx::call::Call;
use crate::ops::linalg::decomposition::Det;
use crate::ops::reduction::SUM;

operators! {
    "MatMul" => |call| widened(call.x()?, |x| x.matmul(call.input(1)?.cast(x.dtype())?));
    "Gemm" "alpha beta transA transB" => |call| widened(call.x()?, |x| {
        let factor = |term, name| Term::sizes::<2>(term)
            .and_then(|_| if call.flag(name, false)? { term.transpose() } else { Ok(term) });
        let scaled = |term, name| scaled(term, call.float(name, 1.0)?);
        let y = scaled(factor(x, "transA")?.matmul(factor(call.input(1)?.cast(x.dtype())?, "transB")?)?, "alpha")?;
        match call.optional(2) {
            Some(addend) if call.float("beta", 1.0)? != 0.0 => y + scaled(addend.cast(x.dtype())?, "beta")?,
            _ => Ok(y),
        }
    });
    "Det" => |call| call.x()?.op(Det {}, &[])?.cast(call.x()?.dtype());
    "Einsum" "equation" => |call| einsum(call);
}

fn scaled(x: Term<'_>, factor: f64) -> Result<Term<'_>> {
    match x.dtype().is_float() {
        _ if factor == 1.0 => Ok(x),
        true => x * factor,
        false => (x.cast(crate::dtype::DType::F64)? * factor)?.cast(x.dtype()),
    }
}

/// A letter; or for an axis of an ellipsis, a negative number that counts from the ellipsis's end.
type Label = i32;

/// An array, and a label for each of its axes.
struct Labelled<'a>(Term<'a>, Vec<Label>);

/// The labels of `text`, whose ellipsis stands for `hidden` axes.
fn labels(text: &str, hidden: usize) -> Vec<Label> {
    let letters = |text: &str| text.bytes().map(Label::from).collect::<Vec<_>>();
    text.split_once("...").map_or_else(
        || letters(text),
        |(before, after)| [letters(before), (-(hidden as Label)..0).collect(), letters(after)].concat(),
    )
}

impl<'a> Labelled<'a> {
    fn place(&self, label: Label) -> Option<usize> {
        self.1.iter().position(|&known| known == label)
    }

    /// With the axes in the order of `wanted`, which has each of its labels.
    fn arranged(&self, wanted: &[Label]) -> Result<Term<'a>> {
        self.0.permute(&wanted.iter().filter_map(|&label| Some(self.place(label)? as i64)).collect::<Dims<_>>())
    }

    /// With the diagonal where a label comes twice, and summed along each label that is not `needed`.
    fn reduced(mut self, needed: impl Fn(Label) -> bool) -> Result<Self> {
        while let Some(second) = (0..self.1.len()).find(|&axis| self.place(self.1[axis]) != Some(axis)) {
            let label = self.1.remove(second);
            let first = self.place(label).expect("it came twice");
            let pair = self.0.move_axis(second as i64, -1)?.move_axis(first as i64, -2)?;
            let (size, shape) = (pair.size(-1)?, pair.shape());
            let flat = pair.reshape(&[&shape[..shape.len() - 2], &[size.saturating_mul(size)]].concat())?;
            self.0 =
                flat.slice(-1, Span { start: 0, count: size, step: size as isize + 1 })?.move_axis(-1, first as i64)?;
        }
        let axes: Vec<_> = (0..).zip(&self.1).filter(|&(_, &label)| !needed(label)).map(|(axis, _)| axis).collect();
        self.1.retain(|&label| needed(label));
        Ok(Self(if axes.is_empty() { self.0 } else { self.0.reduce(SUM, &axes, false)? }, self.1))
    }

    /// The product, summed along each label of both that is not `needed`.
    fn times(&self, other: &Self, needed: impl Fn(Label) -> bool) -> Result<Self> {
        let (shared, left): (Vec<_>, Vec<_>) = self.1.iter().partition(|&&label| other.place(label).is_some());
        let (batch, inner): (Vec<_>, Vec<_>) = shared.iter().partition(|&&label| needed(label));
        let right: Vec<_> = other.1.iter().copied().filter(|label| !shared.contains(label)).collect();
        let sizes = |of: &Self, labels: &[Label]| {
            labels.iter().filter_map(|&label| Some(of.0.shape()[of.place(label)?])).collect::<Vec<_>>()
        };
        let matrices = |of: &Self, rows: &[Label], columns: &[Label]| {
            let shape =
                [sizes(of, &batch), vec![sizes(of, rows).iter().product(), sizes(of, columns).iter().product()]]
                    .concat();
            of.arranged(&[&batch, rows, columns].concat())?.reshape(&shape)
        };
        let product = matrices(self, &left, &inner)?.matmul(matrices(other, &inner, &right)?)?;
        let shape = [&product.shape()[..batch.len()], &sizes(self, &left), &sizes(other, &right)].concat();
        Ok(Self(product.reshape(&shape)?, [batch, left, right].concat()))
    }
}

fn einsum<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let equation = call.given_text("equation")?.ok_or_else(|| missing("equation"))?.replace(' ', "");
    let (given, wanted) = equation.split_once("->").map_or((&*equation, None), |(given, wanted)| (given, Some(wanted)));
    let (inputs, refusal) = (call.all()?, || error!(Shape, "\"{equation}\" does not fit the inputs"));
    ensure!(inputs.len() <= 64, Unsupported, "it may have 64 inputs at most");
    let labelled = |(text, &x): (&str, &Term<'a>)| {
        let labels = labels(text, (x.rank() + 3).saturating_sub(text.len()));
        if labels.len() == x.rank() { Ok(Labelled(x, labels)) } else { Err(refusal()) }
    };
    let mut factors = given.split(',').zip(&inputs).map(labelled).collect::<Result<Vec<_>>>()?;
    let mut all: Vec<_> = factors.iter().flat_map(|factor| factor.1.clone()).collect();
    all.sort_unstable();
    let hidden = all.first().map_or(0, |&least| (-least).max(0) as usize);
    let implied =
        || all.chunk_by(|a, b| a == b).filter(|same| same[0] < 0 || same.len() == 1).map(|same| same[0]).collect();
    let wanted: Vec<_> = wanted.map_or_else(implied, |text| labels(text, hidden));
    if given.split(',').count() != inputs.len() || !wanted.iter().all(|label| all.contains(label)) {
        return Err(refusal());
    }
    let mut product = factors.remove(0);
    while !factors.is_empty() {
        let next = factors.remove(0);
        let needed =
            |label: Label| wanted.contains(&label) || factors.iter().any(|factor| factor.place(label).is_some());
        let left = product.reduced(|label| needed(label) || next.place(label).is_some())?;
        product = left.times(&next.reduced(|label| needed(label) || left.place(label).is_some())?, needed)?;
    }
    product.reduced(|label| wanted.contains(&label))?.arranged(&wanted)
}
