//! Makes a graph of SameDiff's nodes, whose conditions and loops are TensorFlow's.
//!
//! A switch gives its input on one of its two outputs, and leaves the other absent. A node with an absent input gives
//! none, and a merge gives the input that it has. The nodes between the enters and the exits of a loop become two
//! graphs: its condition and its body.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::named::Named;
use super::numbered::Numbered;
use super::{Node, Op};
use crate::array::Array;
use crate::dtype::Bool;
use crate::error::{Result, Within, ensure, error, fail};
use crate::graph::{
    Constant, Constants, Graph, MAX_NESTING, MAX_NODES, Rule, Runner, Scope, Source, Term, Values, rule,
};
use crate::iter;

/// The graph that computes `outputs`. Its inputs are the values that it needs and that nothing gives, in order.
pub fn graph(nodes: &[Node], mut constants: HashMap<usize, Constant>, outputs: Vec<usize>) -> Result<Graph> {
    ensure!(nodes.len() <= MAX_NODES, Unsupported, "a model may have {MAX_NODES} nodes at most");
    let (mut producers, mut readers) = (HashMap::new(), HashMap::<usize, Vec<&Node>>::new());
    for node in nodes {
        let counts = match node.op {
            Op::Pass | Op::Enter(_) | Op::Exit | Op::NextIteration => [1, 1],
            Op::Merge => [2, 1],
            Op::Switch => [2, 2],
            _ => [0, 0],
        };
        let fits = node.inputs.len() >= counts[0] && node.outputs.len() >= counts[1];
        ensure!(fits, Format, "node \"{}\" has too few inputs or outputs", node.name);
        producers.extend(node.outputs.iter().map(|&output| (output, node)));
        node.inputs.iter().for_each(|&input| readers.entry(input).or_default().push(node));
        if let (Op::Enter(_), Some(constant)) = (&node.op, node.inputs.first().and_then(|input| constants.get(input))) {
            constants.insert(node.outputs[0], constant.clone());
        }
    }
    let mut switched = HashSet::new();
    let mut reached: Vec<_> = nodes.iter().filter(|node| matches!(node.op, Op::Switch)).collect();
    while let Some(node) = reached.pop() {
        for &output in node.outputs.iter().filter(|&&output| switched.insert(output)) {
            reached.extend(readers.get(&output).into_iter().flatten());
        }
    }
    let mut frames = HashMap::<i64, Vec<Carried>>::new();
    let mut flow =
        Flow { producers, readers, switched, frames: HashMap::new(), constants: constants.into(), visits: 0 };
    for (frame, carried) in nodes.iter().filter_map(|node| flow.carried(node)) {
        frames.entry(frame).or_default().push(carried);
    }
    flow.frames = frames;
    let mut graph = flow.graph(Vec::new(), outputs, 0)?;
    graph.inputs.sort_unstable();
    Ok(graph)
}

/// A variable of a loop: its value before the first round, in a round, and for the next.
#[derive(Clone, Copy)]
struct Carried {
    first: usize,
    current: usize,
    next: usize,
}

struct Flow<'a> {
    producers: HashMap<usize, &'a Node>,
    readers: HashMap<usize, Vec<&'a Node>>,
    /// The values that depend on a switch.
    switched: HashSet<usize>,
    frames: HashMap<i64, Vec<Carried>>,
    constants: Constants,
    visits: usize,
}

impl<'a> Flow<'a> {
    fn producer(&self, value: usize) -> Option<&'a Node> {
        self.producers.get(&value).copied()
    }

    /// The loop and the variable of a merge that starts a round.
    fn carried(&self, merge: &Node) -> Option<(i64, Carried)> {
        let sources =
            || merge.inputs.iter().filter_map(|&input| self.producer(input)).filter(|_| matches!(merge.op, Op::Merge));
        let next = sources().find(|node| matches!(node.op, Op::NextIteration))?.inputs[0];
        let entered = |node: &Node| if let Op::Enter(frame) = node.op { Some((frame, node.inputs[0])) } else { None };
        let (frame, first) = sources().find_map(entered)?;
        Some((frame, Carried { first, current: merge.outputs[0], next }))
    }

    fn visit(&mut self, count: usize) -> Result<()> {
        self.visits += count;
        ensure!(self.visits <= 16 * MAX_NODES, Unsupported, "its loops share too many nodes");
        Ok(())
    }

    /// Within `depth` loops. What enters from outside them is a further input.
    fn graph(&mut self, inputs: Vec<usize>, outputs: Vec<usize>, depth: usize) -> Result<Graph> {
        let (mut sources, mut wanted) = (Vec::new(), outputs.clone());
        let mut seen: HashSet<_> = inputs.iter().copied().collect();
        while let Some(value) = wanted.pop() {
            let is_new = seen.insert(value) && !self.constants.contains_key(&value);
            let Some(node) = self.producer(value).filter(|_| is_new) else { continue };
            let source = match node.op {
                Op::Enter(_) if depth > 0 => continue,
                Op::Exit => self.looped(node, depth + 1),
                _ => self.rule(node).map(|rule| source(node, rule, &node.inputs, &node.outputs)),
            };
            let source = source.within(format_args!("node \"{}\"", node.name))?;
            self.visit(1 + source.inputs.len() + source.outputs.len())?;
            seen.extend(source.outputs.iter().flatten());
            wanted.extend(source.inputs.iter().flatten());
            sources.push(source);
        }
        Graph::new(self.constants.clone(), &sources, [inputs, outputs], |_| Ok(()))
    }

    fn rule(&self, node: &Node) -> Result<Arc<dyn Rule>> {
        let count = node.outputs.len();
        Ok(match node.op {
            Op::Named(op) => {
                let named = Named::new(op, node)?;
                when_live(count, move |scope, inputs| named.lower(scope, inputs))
            }
            Op::Numbered(family, number) => {
                let numbered = Numbered::new(family, number, node)?;
                when_live(count, move |_, inputs| Ok(vec![numbered.lower(inputs)?]))
            }
            Op::Pass | Op::Enter(_) => rule(|_, inputs| Ok(inputs.to_vec())),
            Op::Switch => rule(|_, inputs| match inputs {
                &[Some(x), Some(flag), ..] if holds(&flag.known()?)? => Ok(vec![None, Some(x)]),
                _ => Ok(vec![inputs[1].and(inputs[0]), None]),
            }),
            Op::Merge => {
                // A branch that is a constant is never absent, and so counts only if the other is.
                let mut order: Vec<_> = (0..node.inputs.len()).rev().collect();
                order.sort_by_key(|&place| !self.switched.contains(&node.inputs[place]));
                ensure!(self.switched.contains(&node.inputs[order[0]]), Unsupported, "no condition chooses its input");
                rule(move |_, inputs| {
                    Ok((0..count).map(|k| order.iter().find_map(|&place| inputs[place]).filter(|_| k == 0)).collect())
                })
            }
            Op::Refused(ref reason) => fail!(Unsupported, "{reason}"),
            Op::Exit | Op::NextIteration => fail!(Format, "it is read outside its loop"),
        })
    }

    /// The whole loop that `exit` leaves.
    fn looped(&mut self, exit: &Node, depth: usize) -> Result<Source> {
        ensure!(depth <= MAX_NESTING, Unsupported, "loops may lie {MAX_NESTING} deep at most");
        let switch = self.producer(exit.inputs[0]).filter(|node| matches!(node.op, Op::Switch));
        let found =
            switch.and_then(|switch| Some((switch.inputs[1], self.carried(self.producer(switch.inputs[0])?)?.0)));
        let (flag, frame) = found.ok_or_else(|| error!(Format, "it leaves no loop"))?;
        let carried = self.frames[&frame].clone();
        let currents: Vec<_> = carried.iter().map(|variable| variable.current).collect();
        let (mut entering, mut passed, mut exits, mut outputs) = (currents.clone(), Vec::new(), Vec::new(), Vec::new());
        let mut visits = 0;
        let mut readers = |value: usize| {
            let readers = self.readers.get(&value).map_or(&[][..], Vec::as_slice);
            visits += 1 + readers.len();
            readers.iter().filter(move |node| node.inputs[0] == value)
        };
        for (index, &current) in currents.iter().enumerate() {
            for switch in readers(current).filter(|node| matches!(node.op, Op::Switch) && node.inputs[1] == flag) {
                entering.push(switch.outputs[1]);
                passed.push(index);
                for exit in readers(switch.outputs[0]).filter(|node| matches!(node.op, Op::Exit)) {
                    exits.push(index);
                    outputs.push(exit.outputs[0]);
                }
            }
        }
        self.visit(visits)?;
        ensure!(outputs.contains(&exit.outputs[0]), Format, "it leaves no loop");
        let condition = self.graph(currents, vec![flag], depth)?;
        let body = self.graph(entering, carried.iter().map(|variable| variable.next).collect(), depth)?;
        let outer = |&value: &usize| self.producer(value).map_or(value, |enter| enter.inputs[0]);
        let captured = condition.inputs[carried.len()..].iter().chain(&body.inputs[carried.len() + passed.len()..]);
        let inputs: Vec<_> = carried.iter().map(|variable| variable.first).chain(captured.map(outer)).collect();
        Ok(source(exit, Arc::new(Loop { condition, body, passed, exits }), &inputs, &outputs))
    }
}

fn source(node: &Node, rule: Arc<dyn Rule>, inputs: &[usize], outputs: &[usize]) -> Source {
    let present = |values: &[usize]| values.iter().copied().map(Some).collect();
    Source { name: node.name.as_str().into(), rule, inputs: present(inputs), outputs: present(outputs) }
}

/// A rule with `count` outputs, which are absent if an input is.
fn when_live(
    count: usize,
    lower: impl for<'a> Fn(Scope<'a>, &[Term<'a>]) -> Result<Vec<Term<'a>>> + Send + Sync + 'static,
) -> Arc<dyn Rule> {
    rule(move |scope, inputs| match inputs.iter().copied().collect::<Option<Vec<_>>>() {
        Some(inputs) => Ok(lower(scope, &inputs)?.into_iter().map(Some).collect()),
        None => Ok(vec![None; count]),
    })
}

fn holds(flag: &Array) -> Result<bool> {
    Ok(!flag.is_empty() && iter::item::<Bool>(flag)?.get())
}

/// Its inputs are the variables, then what the condition captures, and then what the body does.
struct Loop {
    condition: Graph,
    body: Graph,
    /// The variables that reach the body through switches, and those that leave.
    passed: Vec<usize>,
    exits: Vec<usize>,
}

impl Rule for Loop {
    fn run(&self, runner: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
        let (for_condition, for_body) = inputs.split_at(self.condition.inputs.len());
        let (state, for_condition) = for_condition.split_at(self.body.outputs.len());
        let mut state = state.to_vec();
        let picked = |state: &[Option<Array>], places: &[usize]| {
            places.iter().map(|&place| state[place].clone()).collect::<Vec<_>>()
        };
        while state.iter().all(Option::is_some) {
            match &runner.run(&self.condition, [&state, for_condition].concat())?[0] {
                Some(flag) if holds(flag)? => {}
                Some(_) => return Ok(picked(&state, &self.exits)),
                None => break,
            }
            state = runner.run(&self.body, [&state, &picked(&state, &self.passed), for_body].concat())?;
        }
        Ok(vec![None; self.exits.len()])
    }
}
