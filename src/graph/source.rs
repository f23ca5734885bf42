//! A model as an importer gives it: nodes whose ops follow once shapes are known. Values are numbers of its choosing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::constant::unique;
use super::{Constant, Id, Net, Runner, Scope, Term};
use crate::array::Array;
use crate::error::{Result, Within, ensure, error, fail};

/// The most nodes of a model, and the deepest that conditions and loops may lie within each other.
pub const MAX_NODES: usize = 1 << 20;
pub const MAX_NESTING: usize = 32;

/// Inputs or outputs. One is absent if it is optional and left out, or if it is on a branch that was not taken.
pub type Values<T> = Vec<Option<T>>;

/// The meaning of a node. It has one of these methods, or both.
pub trait Rule: Send + Sync {
    /// Writes its outputs in typed ops. If that fails, perhaps since it needs the elements of an input, the plan ends
    /// before the node, the node is [`run`](Self::run), and another plan goes on from there.
    fn lower<'a>(&self, _: Scope<'a>, _: &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> {
        fail!(Unsupported, "it needs the elements of its inputs")
    }

    /// Computes it from the inputs themselves, which it does not write.
    fn run(&self, _: &Runner<'_>, inputs: &[Option<Array>]) -> Result<Values<Array>> {
        let net = &mut Net::new(None);
        let inputs = inputs.iter().map(|input| input.clone().map(|input| net.array(input)).transpose());
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let outputs = net.with_terms(&inputs, |scope, inputs| self.lower(scope, inputs))?;
        outputs.into_iter().map(|output| output.map(|output| net.known(output)).transpose()).collect()
    }
}

/// The rule that lowers so.
pub fn rule<F>(lower: F) -> Arc<dyn Rule>
where
    F: for<'a> Fn(Scope<'a>, &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> + Send + Sync + 'static,
{
    struct Lowering<F>(F);

    impl<F: for<'a> Fn(Scope<'a>, &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> + Send + Sync> Rule for Lowering<F> {
        fn lower<'a>(&self, scope: Scope<'a>, inputs: &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> {
            self.0(scope, inputs)
        }
    }

    Arc::new(Lowering(lower))
}

/// A node.
#[derive(Clone)]
pub struct Source {
    pub name: Arc<str>,
    pub rule: Arc<dyn Rule>,
    pub inputs: Values<usize>,
    pub outputs: Values<usize>,
}

/// The values that are constants. A graph shares them with those inside it.
pub type Constants = Arc<HashMap<usize, Constant>>;

pub struct Graph {
    pub(super) id: usize,
    pub(super) constants: Constants,
    /// Those that the outputs need, in an order in which they can run.
    pub(super) nodes: Vec<Source>,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    /// For each value that is read, the last node that reads it. Outputs are read after all nodes.
    pub(super) last_reads: HashMap<usize, usize>,
}

impl Graph {
    /// `nodes` may be in any order. `free` is asked about each value that nothing gives; unless it fails, that value
    /// becomes a further input.
    pub fn new(
        constants: Constants,
        nodes: &[Source],
        [mut inputs, outputs]: [Vec<usize>; 2],
        mut free: impl FnMut(usize) -> Result<()>,
    ) -> Result<Self> {
        ensure!(nodes.len() <= MAX_NODES, Unsupported, "a model may have {MAX_NODES} nodes at most");
        let (mut producers, mut given) = (HashMap::new(), inputs.iter().copied().collect::<HashSet<_>>());
        for (index, node) in nodes.iter().enumerate() {
            for &output in node.outputs.iter().flatten() {
                let is_new = producers.insert(output, index).is_none() && !constants.contains_key(&output);
                ensure!(is_new, Format, "an output of node \"{}\" is given twice", node.name);
            }
        }
        // For each node: whether it has been reached, and whether it has been listed.
        let (mut order, mut marks) = (Vec::new(), vec![[false; 2]; nodes.len()]);
        let mut stack: Vec<_> = outputs.iter().rev().map(|&output| (output, false)).collect();
        while let Some((value, is_ready)) = stack.pop() {
            match producers.get(&value).filter(|_| !given.contains(&value)).map(|&index| (index, marks[index])) {
                None if constants.contains_key(&value) || !given.insert(value) => {}
                None => free(value).map(|()| inputs.push(value))?,
                Some((_, [_, true])) => {}
                Some((index, _)) if is_ready => {
                    marks[index][1] = true;
                    order.push(nodes[index].clone());
                }
                Some((index, [true, _])) => fail!(Format, "node \"{}\" depends on itself", nodes[index].name),
                Some((index, _)) => {
                    marks[index][0] = true;
                    stack.push((value, true));
                    stack.extend(nodes[index].inputs.iter().rev().flatten().map(|&input| (input, false)));
                }
            }
        }
        let reads = order
            .iter()
            .enumerate()
            .flat_map(|(index, node)| node.inputs.iter().flatten().map(move |&input| (input, index)));
        let last_reads = reads.chain(outputs.iter().map(|&output| (output, order.len()))).collect();
        Ok(Self { id: unique(), constants, nodes: order, inputs, outputs, last_reads })
    }

    /// The same graph with these inputs, among which must be all that it has.
    pub fn taking(self, inputs: Vec<usize>) -> Result<Self> {
        let given: HashSet<_> = inputs.iter().collect();
        let missing = self.inputs.iter().find(|input| !given.contains(input));
        ensure!(missing.is_none(), Argument, "nothing gives value {}", missing.unwrap_or(&0));
        Ok(Self { inputs, ..self })
    }

    /// `values` in `net`, where `known` has those that are no constants of the graph.
    pub(super) fn find<'a>(
        &self,
        net: &mut Net,
        known: &mut HashMap<usize, Option<Id>>,
        values: impl IntoIterator<Item = Option<&'a usize>>,
    ) -> Result<Values<Id>> {
        let find = |value: Option<&usize>| {
            let Some(&value) = value else { return Ok(None) };
            if let Some(&id) = known.get(&value) {
                return Ok(id);
            }
            let constant = self.constants.get(&value).ok_or_else(|| error!(Internal, "value {value} is missing"))?;
            Ok(*known.entry(value).or_insert(Some(net.constant(constant.clone())?)))
        };
        values.into_iter().map(find).collect()
    }

    /// Lowers node number `index`, and notes its outputs in `known`.
    pub(super) fn lower_node(&self, index: usize, net: &mut Net, known: &mut HashMap<usize, Option<Id>>) -> Result<()> {
        let node = &self.nodes[index];
        let inputs = self.find(net, known, node.inputs.iter().map(Option::as_ref))?;
        net.label = node.name.clone();
        let outputs = net.with_terms(&inputs, |scope, inputs| node.rule.lower(scope, inputs));
        let outputs = outputs.and_then(|outputs| node.counted(outputs)).within(&node.name)?;
        known.extend(node.outputs.iter().zip(outputs).filter_map(|(&value, id)| Some((value?, id))));
        Ok(())
    }

    /// Writes all of its outputs, as a rule does.
    pub fn lower<'a>(&self, scope: Scope<'a>, inputs: &[Option<Term<'a>>]) -> Result<Values<Term<'a>>> {
        scope.with_net(inputs, |net, inputs| {
            let known = &mut self.inputs.iter().copied().zip(inputs.iter().copied()).collect();
            (0..self.nodes.len()).try_for_each(|index| self.lower_node(index, net, known))?;
            self.find(net, known, self.outputs.iter().map(Some))
        })
    }
}

impl Source {
    /// As many of the rule's `outputs` as the node has.
    pub(super) fn counted<T>(&self, mut outputs: Vec<T>) -> Result<Vec<T>> {
        let (given, wanted) = (outputs.len(), self.outputs.len());
        ensure!(given >= wanted, Argument, "it has {given} outputs, not {wanted}");
        outputs.truncate(wanted);
        Ok(outputs)
    }
}
