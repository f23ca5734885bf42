//! Conditions, loops and calls of a model's own functions.

use std::ops::Range;
use std::sync::Arc;

use super::operators;
use crate::array::Array;
use crate::buffer::admit;
use crate::dtype::{Bool, DType};
use crate::error::{Result, ensure, error, fail};
use crate::graph::{Graph, Port, Rule, Runner, Scope, Size, Term, Values};
use crate::iter;
use crate::layout::{Order, resolve_axis};
use crate::onnx::call::Described;
use crate::ops::shape::join::Stack;
use crate::ops::{self, Goal, Outputs};

// The importer makes these itself.
operators! {
    "Constant" => |_| made();
    "If" "then_branch else_branch" => |_| made();
    "Loop" "body" => |_| made();
    "Scan" "body num_scan_inputs directions scan_input_axes scan_output_axes"
        "scan_input_directions scan_output_directions" => |_| made();
}

fn made<'a>() -> Result<Term<'a>> {
    fail!(Format, "it has no output")
}

/// A graph within a node.
pub struct Inner {
    pub graph: Graph,
    /// The places among the node's inputs of what the graph captures.
    pub captured: Range<usize>,
    pub outputs: Vec<Option<Port>>,
}

impl Inner {
    fn expect(&self, inputs: usize, outputs: usize) -> Result<()> {
        let (taken, given) = (self.graph.inputs.len() - self.captured.len(), self.outputs.len());
        ensure!(taken == inputs && given >= outputs, Format, "its graph has {taken} inputs and {given} outputs");
        Ok(())
    }

    fn run(&self, runner: &Runner<'_>, own: Vec<Array>, inputs: &[Option<Array>]) -> Result<Vec<Array>> {
        present(
            &runner
                .run(&self.graph, own.into_iter().map(Some).chain(inputs[self.captured.clone()].to_vec()).collect())?,
        )
    }

    /// What output number `index` was in each round, along a new `axis`.
    fn stacked(&self, index: usize, rounds: &[Array], axis: i64) -> Result<Array> {
        if !rounds.is_empty() {
            return Ok(
                ops::execute(&Stack { axis, dtype: None }, rounds, Goal::Run(Outputs::default()))?.swap_remove(0)
            );
        }
        let port = self.outputs[index].as_ref();
        let sizes = port.and_then(|port| port.shape.as_ref()).into_iter().flatten();
        let mut shape: Vec<_> = sizes.map(|size| if let Size::Fixed(size) = size { *size } else { 0 }).collect();
        shape.insert(resolve_axis(axis, shape.len() + 1)?, 0);
        Array::zeros(port.and_then(|port| port.dtype).unwrap_or(DType::F32), &shape, Order::C)
    }
}

fn present(values: &[Option<Array>]) -> Result<Vec<Array>> {
    values.iter().map(|value| value.clone().ok_or_else(|| error!(Format, "a value is left out"))).collect()
}

fn holds(flag: &Array) -> Result<bool> {
    Ok(iter::item::<Bool>(flag)?.get())
}

/// Adds the arrays of one round to their lists.
fn note(lists: &mut [Vec<Array>], round: Vec<Array>) -> Result<()> {
    for (list, array) in lists.iter_mut().zip(round) {
        admit(2 * size_of_val(&list[..]))?;
        list.try_reserve(1).map_err(|_| error!(Memory, "cannot keep the outputs of {} rounds", list.len()))?;
        list.push(array);
    }
    Ok(())
}

pub fn inlined(graph: Graph) -> Arc<dyn Rule> {
    struct Function(Graph);

    impl Rule for Function {
        fn lower<'a>(&self, scope: Scope<'a>, inputs: &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> {
            self.0.lower(scope, inputs)
        }

        fn run(&self, runner: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
            runner.run(&self.0, inputs.to_vec())
        }
    }

    Arc::new(Function(graph))
}

/// `If`, with the graph for false first. The node has `count` inputs of its own.
pub fn branches(count: usize, graphs: [Inner; 2]) -> Result<Arc<dyn Rule>> {
    struct If([Inner; 2]);

    impl Rule for If {
        fn lower<'a>(&self, scope: Scope<'a>, inputs: &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> {
            let flag = inputs[0].ok_or_else(|| error!(Format, "it has no condition"))?;
            let taken = &self.0[usize::from(holds(&flag.known()?)?)];
            taken.graph.lower(scope, &inputs[taken.captured.clone()])
        }

        fn run(&self, runner: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
            let taken = &self.0[usize::from(holds(&present(&inputs[..1])?[0])?)];
            runner.run(&taken.graph, inputs[taken.captured.clone()].to_vec())
        }
    }

    ensure!(count == 1, Format, "it has one input, not {count}");
    graphs.iter().try_for_each(|graph| graph.expect(0, 0))?;
    Ok(Arc::new(If(graphs)))
}

/// `Loop`, of the most rounds, a condition, and its variables.
pub fn repeated(count: usize, body: Inner) -> Result<Arc<dyn Rule>> {
    struct Loop(Inner);

    impl Rule for Loop {
        fn run(&self, runner: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
            let (Self(body), most) = (self, inputs[0].as_ref().map_or(Ok(i64::MAX), iter::item)?);
            let mut flag = inputs[1].clone().map_or_else(|| Array::from_slice(&[Bool::from(true)], &[]), Ok)?;
            let mut state = present(&inputs[2..body.captured.start])?;
            let mut lists = vec![Vec::new(); body.outputs.len() - 1 - state.len()];
            for round in 0..most {
                if inputs[1].is_some() && !holds(&flag)? {
                    break;
                }
                let kept = state.len();
                state = body.run(runner, [vec![Array::from_slice(&[round], &[])?, flag], state].concat(), inputs)?;
                flag = state.remove(0);
                note(&mut lists, state.split_off(kept))?;
            }
            let lists = (1 + state.len()..).zip(&lists).map(|(index, list)| body.stacked(index, list, 0));
            state.iter().cloned().map(Ok).chain(lists).map(|output| output.map(Some)).collect()
        }
    }

    ensure!(count >= 2, Format, "it has two inputs at least, not {count}");
    body.expect(count, count - 1)?;
    Ok(Arc::new(Loop(body)))
}

/// The inputs are the variables and then the series. In opset 8, lengths come first, and all have a batch axis.
struct Scan {
    body: Inner,
    variables: usize,
    /// For the series that go in and for those that come out: the axis, and whether it runs backwards.
    series: [Vec<(i64, bool)>; 2],
    has_batch: bool,
}

pub fn scan(count: usize, body: Inner, node: &Described) -> Result<Arc<dyn Rule>> {
    let (attributes, has_batch) = (&node.attributes, node.opset < 9);
    let (count, scanned) = (count.saturating_sub(has_batch.into()), attributes.count("num_scan_inputs", None)?);
    ensure!((1..=count).contains(&scanned), Format, "it cannot scan {scanned} of {count} inputs");
    body.expect(count, count - scanned)?;
    let side = |count: usize, axes: &str, directions: &str| {
        let at = |name: &str, index: usize| {
            Result::Ok(attributes.ints(name)?.and_then(|list| list.get(index).copied()).unwrap_or(0))
        };
        (0..count).map(|index| Ok((at(axes, index)?, at(directions, index)? != 0))).collect::<Result<Vec<_>>>()
    };
    let series = [
        side(scanned, "scan_input_axes", if has_batch { "directions" } else { "scan_input_directions" })?,
        side(body.outputs.len() - (count - scanned), "scan_output_axes", "scan_output_directions")?,
    ];
    Ok(Arc::new(Scan { body, variables: count - scanned, series, has_batch }))
}

impl Scan {
    fn once(&self, runner: &Runner<'_>, own: &[Array], inputs: &[Option<Array>]) -> Result<Vec<Array>> {
        let (mut state, series) = (own[..self.variables].to_vec(), own[self.variables..].iter().zip(&self.series[0]));
        let lengths = series
            .clone()
            .map(|(x, &(axis, _))| Ok(x.shape()[resolve_axis(axis, x.rank())?] as i64))
            .collect::<Result<Vec<_>>>()?;
        ensure!(lengths.iter().all(|&length| length == lengths[0]), Shape, "its series have the lengths {lengths:?}");
        let mut lists = vec![Vec::new(); self.series[1].len()];
        for step in 0..lengths[0] {
            for (x, &(axis, is_reversed)) in series.clone() {
                state.push(x.indexed(axis, if is_reversed { -1 - step } else { step })?);
            }
            state = self.body.run(runner, state, inputs)?;
            note(&mut lists, state.split_off(self.variables))?;
        }
        for (mut list, &(axis, is_reversed)) in lists.into_iter().zip(&self.series[1]) {
            if is_reversed {
                list.reverse();
            }
            state.push(self.body.stacked(state.len(), &list, axis)?);
        }
        Ok(state)
    }
}

impl Rule for Scan {
    fn run(&self, runner: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
        let own = present(&inputs[self.has_batch.into()..self.body.captured.start])?;
        if !self.has_batch {
            return Ok(self.once(runner, &own, inputs)?.into_iter().map(Some).collect());
        }
        ensure!(inputs[0].is_none(), Unsupported, "the lengths of opset 8 are not supported");
        let mut lists = vec![Vec::new(); self.body.outputs.len()];
        for example in 0..own[0].shape().first().copied().unwrap_or(0) {
            let own = own.iter().map(|input| input.indexed(0, example as i64)).collect::<Result<Vec<_>>>()?;
            note(&mut lists, self.once(runner, &own, inputs)?)?;
        }
        lists.iter().enumerate().map(|(index, list)| self.body.stacked(index, list, 0).map(Some)).collect()
    }
}
