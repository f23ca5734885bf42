//! A graph as `SameDiff.save` writes it.

use std::collections::{HashMap, HashSet};

use super::flat::{self, Source, Table};
use super::{Arguments, Node, Op, flow};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error, fail};
use crate::graph::{Constant, Model, Port, Size};
use crate::nd4j::numbered::Family;
use crate::nd4j::registry;

/// The `VariableType` of a node's output, and that of a placeholder.
const COMPUTED: u8 = 2;
const PLACEHOLDER: u8 = 3;
/// The `OutputMode` that asks for every variable.
const VARIABLE_SPACE: u8 = 3;

/// The family of each `OpType`, from 0 on.
const FAMILIES: [Family; 18] = {
    use Family::*;
    [
        TransformFloat,
        TransformSame,
        TransformBool,
        TransformStrict,
        TransformAny,
        ReduceFloat,
        ReduceSame,
        ReduceLong,
        ReduceBool,
        IndexReduce,
        Scalar,
        ScalarBool,
        Broadcast,
        BroadcastBool,
        Pairwise,
        PairwiseBool,
        Reduce3,
        SummaryStats,
    ]
};
const CUSTOM: u8 = 21;
const LOGIC: u8 = 119;

pub struct Variable {
    /// The number of its node, and of the output.
    pub id: [i32; 2],
    pub name: String,
    dtype: Option<DType>,
    shape: Vec<i64>,
    is_placeholder: bool,
    /// Its array, or why that cannot be read.
    value: Option<Result<Constant>>,
}

impl Variable {
    fn read(table: Table<'_>) -> Result<Self> {
        let (kind, name) = (table.number::<u8>(6)?, table.text(1)?);
        let array = table.table(4)?.filter(|_| kind != COMPUTED);
        Ok(Self {
            id: pair(table.table(0)?.ok_or_else(|| error!(Format, "variable \"{name}\" has no id"))?)?,
            dtype: DType::from_code(table.number::<i8>(2)?).ok(),
            shape: table.numbers(3)?,
            is_placeholder: kind == PLACEHOLDER,
            value: array.map(|array| array.array().map(Constant::new).within(format_args!("variable \"{name}\""))),
            name,
        })
    }

    /// SameDiff's users leave a shape empty where they do not know it.
    fn port(&self) -> Port {
        let size = |&size: &i64| usize::try_from(size).map_or(Size::Dynamic(String::new()), Size::Fixed);
        let shape = (!self.shape.is_empty()).then(|| self.shape.iter().map(size).collect());
        Port { name: self.name.clone(), dtype: self.dtype, shape, is_optional: false }
    }
}

fn pair(table: Table<'_>) -> Result<[i32; 2]> {
    Ok([table.number(0)?, table.number(1)?])
}

/// Its values are numbered as its variables are.
pub struct Saved {
    id: i64,
    pub variables: Vec<Variable>,
    nodes: Vec<Node>,
    /// The scalars of scalar ops, which are numbered after the variables.
    scalars: Vec<Constant>,
    /// What only training needs: the placeholders of labels, and the outputs of losses.
    for_training: Vec<usize>,
    wants_all: bool,
}

impl Saved {
    pub fn read<'a>(source: &'a Source<'a>) -> Result<Self> {
        let root = source.root()?;
        let variables = root.tables(1)?.into_iter().map(Variable::read).collect::<Result<Vec<_>>>()?;
        ensure!(!variables.is_empty(), Format, "the graph has no variable");
        let by_id: HashMap<_, _> = variables.iter().enumerate().map(|(index, variable)| (variable.id, index)).collect();
        let by_name: HashMap<_, _> =
            variables.iter().enumerate().map(|(index, variable)| (&*variable.name, index)).collect();
        let (mut nodes, mut scalars) = (Vec::new(), Vec::new());
        for table in root.tables(2)? {
            let name = table.text(1)?;
            let read = |scalars: &mut Vec<Constant>| {
                let input =
                    |id| by_id.get(&pair(id)?).copied().ok_or_else(|| error!(Format, "an input is no variable"));
                let output = |name: &String| {
                    by_name.get(&**name).copied().ok_or_else(|| error!(Format, "\"{name}\" is no variable"))
                };
                let mut inputs = table.tables(6)?.into_iter().map(input).collect::<Result<Vec<_>>>()?;
                let outputs = table.texts(15)?.iter().map(output).collect::<Result<Vec<_>>>()?;
                if let Some(scalar) = table.table(18)?.filter(|_| inputs.len() == 1) {
                    inputs.push(variables.len() + scalars.len());
                    scalars.push(Constant::new(scalar.array()?));
                }
                let (op, arguments) = call(table)?;
                let results = outputs.iter().map_while(|&output| variables[output].dtype).collect();
                Ok(Node { name: name.clone(), op, inputs, outputs, results, arguments })
            };
            nodes.push(read(&mut scalars).within(format_args!("node \"{name}\""))?);
        }
        let training: serde_json::Value = serde_json::from_str(&root.text(7)?).unwrap_or_default();
        let labels =
            ["dataSetLabelMapping", "dataSetLabelMaskMapping"].into_iter().filter_map(|key| training[key].as_array());
        let labels = labels.flatten().filter_map(|name| by_name.get(name.as_str()?));
        let losses = nodes.iter().filter(|node| matches!(node.op, Op::Named(op) if op.name().contains("loss")));
        let for_training = labels.chain(losses.flat_map(|node| &node.outputs)).copied().collect();
        let wants_all =
            root.table(4)?.map(|configuration| configuration.number(3)).transpose()? == Some(VARIABLE_SPACE);
        Ok(Self { id: root.number(0)?, variables, nodes, scalars, for_training, wants_all })
    }

    /// The outputs of the nodes that no other reads, leaving out all that depends on `ignored`.
    fn ends(&self, ignored: &[usize]) -> Vec<usize> {
        let mut readers = vec![Vec::new(); self.variables.len() + self.scalars.len()];
        self.nodes.iter().for_each(|node| node.inputs.iter().for_each(|&input| readers[input].push(node)));
        let (mut left_out, mut reached) = (HashSet::new(), ignored.to_vec());
        while let Some(value) = reached.pop() {
            if left_out.insert(value) {
                reached.extend(readers[value].iter().flat_map(|node| &node.outputs));
            }
        }
        let is_kept = |node: &&Node| !node.outputs.iter().any(|output| left_out.contains(output));
        let is_end = |node: &&Node| {
            !matches!(node.op, Op::Switch) && !node.outputs.iter().any(|&output| readers[output].iter().any(is_kept))
        };
        // What a loss takes beside its prediction, such as its weights, is no answer.
        let is_answer = |node: &&Node| !node.inputs.is_empty() || ignored.is_empty();
        self.nodes
            .iter()
            .filter(is_kept)
            .filter(is_end)
            .filter(is_answer)
            .flat_map(|node| node.outputs.clone())
            .collect()
    }

    /// The model with the outputs that are named; by default the last values that need no label.
    pub fn model(&self, names: &[&str]) -> Result<Model> {
        let find = |name: &&str| {
            let found = self.variables.iter().position(|variable| variable.name == *name);
            found.ok_or_else(|| error!(Argument, "the graph has no variable \"{name}\""))
        };
        let mut outputs = names.iter().map(find).collect::<Result<Vec<_>>>()?;
        for ignored in [&self.for_training[..], &[]] {
            outputs = if outputs.is_empty() { self.ends(ignored) } else { outputs };
        }
        Ok(self.model_of(outputs, |index| self.variables[index].is_placeholder)?.0)
    }

    /// The model that NativeOps runs when the variables with the numbers `given` are replaced; the variable of each
    /// input; and that of each output.
    pub fn replacing(&self, given: &[usize]) -> Result<(Model, [Vec<usize>; 2])> {
        let has_branches = self.nodes.iter().any(|node| matches!(node.op, Op::Switch));
        let outputs =
            if self.wants_all && !has_branches { (0..self.variables.len()).collect() } else { self.ends(&[]) };
        let (mut model, inputs) = self.model_of(outputs.clone(), |index| given.contains(&index))?;
        model.inputs.iter_mut().for_each(|port| port.shape = None);
        Ok((model, [inputs, outputs]))
    }

    fn model_of(&self, outputs: Vec<usize>, is_given: impl Fn(usize) -> bool) -> Result<(Model, Vec<usize>)> {
        ensure!(!outputs.is_empty(), Format, "the graph computes nothing");
        let stored = self.variables.iter().enumerate().filter(|&(index, _)| !is_given(index));
        let stored = stored.filter_map(|(index, variable)| Some((index, variable.value.clone()?.ok()?)));
        let constants = stored.chain((self.variables.len()..).zip(self.scalars.iter().cloned())).collect();
        let graph = flow::graph(&self.nodes, constants, outputs)?;
        for (&index, variable) in graph.inputs.iter().map(|index| (index, &self.variables[*index])) {
            match &variable.value {
                _ if is_given(index) || variable.is_placeholder => {}
                Some(Err(error)) => return Err(error.clone()),
                _ => fail!(Format, "variable \"{}\" has no value", variable.name),
            }
        }
        let ports = |values: &[usize]| values.iter().map(|&index| self.variables[index].port()).collect();
        let (used, inputs, outputs) = (graph.inputs.clone(), ports(&graph.inputs), ports(&graph.outputs));
        Ok((Model::new(graph, inputs, outputs), used))
    }

    /// Runs it on the arrays that it holds, and gives a `FlatResult`.
    pub fn execute(&self) -> Result<Vec<u8>> {
        let (model, [inputs, outputs]) = self.replacing(&[])?;
        let arrays = model.run(&vec![None::<Array>; inputs.len()])?;
        let variables = outputs.iter().map(|&index| &self.variables[index]);
        flat::result(
            self.id,
            &variables.zip(arrays).map(|(variable, array)| (variable.id, &*variable.name, array)).collect::<Vec<_>>(),
        )
    }
}

/// What a `FlatNode` does.
fn call(node: Table<'_>) -> Result<(Op, Arguments)> {
    let (kind, number, name) = (node.number::<u8>(2)?, node.number::<i64>(3)?, node.text(16)?);
    let mut arguments = Arguments {
        ints: node.numbers(9)?,
        floats: node.numbers(8)?,
        bools: node.numbers::<u8>(10)?.into_iter().map(|flag| flag != 0).collect(),
        dtypes: node.numbers::<i8>(22)?.into_iter().map(DType::from_code).collect::<Result<_>>()?,
    };
    let mut flags = HashMap::new();
    for property in node.tables(4)? {
        if let [flag] = property.numbers::<u8>(5)?[..] {
            flags.insert(property.text(0)?, flag != 0);
        }
    }
    let refused = || Op::Refused(format!("op \"{name}\" runs only in Java"));
    let op = match (kind, &*name, FAMILIES.get(usize::from(kind))) {
        (_, "enter", _) => Op::Enter(arguments.ints.first().copied().unwrap_or_default()),
        (_, "exit", _) => Op::Exit,
        (_, "next_iteration", _) => Op::NextIteration,
        (_, "switch", _) => Op::Switch,
        (LOGIC, "merge", _) => Op::Merge,
        (_, "loop_cond" | "identity", _) => Op::Pass,
        (CUSTOM, ..) => match registry::by_hash(number) {
            Ok(op) if op.is_absent() => refused(),
            Ok(op) => {
                // The class sends the first scale again, in the place of the layout.
                if op.name() == "upsampling3d" && arguments.ints.len() == 5 {
                    arguments.ints.remove(3);
                }
                Op::Named(op)
            }
            Err(_) => refused(),
        },
        (.., Some(&family)) if flags.get("isComplex") != Some(&true) => {
            arguments.ints = node.numbers::<i32>(11)?.into_iter().map(i64::from).collect();
            let keeps = arguments.bools.first().or(flags.get("keepDims")) == Some(&true);
            arguments.bools = vec![keeps, flags.get("biasCorrected") != Some(&false)];
            Op::Numbered(family, i32::try_from(number).unwrap_or(-1))
        }
        _ => refused(),
    };
    Ok((op, arguments))
}
