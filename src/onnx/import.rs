//! Turns the graphs of a file into ours, and says all that is not supported at once.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::attributes::{Attribute, Attributes, missing};
use super::call::Described;
use super::operators::{self, control};
use super::outline;
use super::proto::{self, decode};
use super::tensor::{self, Tensors};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error, fail};
use crate::graph::{Constant, Graph, MAX_NESTING, MAX_NODES, Model, Port, Rule, Size, Source, Values};
use crate::io::Opened;
use crate::iter;
use crate::layout::MAX_RANK;

const OPSETS: std::ops::RangeInclusive<i64> = 7..=25;

/// The model in `file`, whose external data lies in `folder`.
pub fn load(file: Opened, folder: &Path, wanted: &[&str]) -> Result<Model> {
    let model: proto::Model = decode(&outline::read(&file)?)?;
    let graph: proto::Graph = decode(&model.graph.ok_or_else(|| error!(Format, "the model has no graph"))?)?;
    ensure!(!model.opsets.is_empty(), Format, "the model names no operator set");
    let mut importer = Importer {
        tensors: Tensors::new(file, folder),
        functions: HashMap::new(),
        missing: BTreeSet::new(),
        values: 0,
        work: 0,
    };
    importer.count(model.functions.len())?;
    for function in model.functions.iter().map(decode::<proto::Function>) {
        let function = function?;
        importer
            .functions
            .insert([function.domain.clone(), function.name.clone(), function.overload.clone()], function.into());
    }
    let [inputs, mut outputs] = importer.ends(&graph)?;
    if !wanted.is_empty() {
        outputs = wanted.iter().map(|&name| proto::Value { name: name.into(), kind: None }).collect();
    }
    ensure!(!outputs.is_empty(), Format, "the model has no output");
    let frame = Frame {
        names: HashMap::new(),
        constants: HashMap::new(),
        outer: None,
        given: None,
        opset: opset(&model.opsets, 7)?,
        depth: 0,
    };
    let (graph, taken) = importer.graph(&graph, [&inputs, &outputs], frame)?;
    let missing: Vec<_> = importer.missing.iter().map(String::as_str).collect();
    ensure!(missing.is_empty(), Unsupported, "these operators are not supported: {}", missing.join(", "));
    let port = |value: &proto::Value| port(value).within(format_args!("\"{}\"", value.name));
    let inputs = taken.into_iter().map(|index| port(&inputs[index])).collect::<Result<_>>()?;
    Ok(Model::new(graph, inputs, outputs.iter().map(port).collect::<Result<_>>()?))
}

fn is_standard(domain: &str) -> bool {
    matches!(domain, "" | "ai.onnx")
}

fn opset(opsets: &[proto::Opset], default: i64) -> Result<i64> {
    let version = opsets.iter().find(|opset| is_standard(&opset.domain)).map_or(default, |opset| opset.version);
    ensure!(
        OPSETS.contains(&version),
        Unsupported,
        "opset {version} is not among {} to {}",
        OPSETS.start(),
        OPSETS.end()
    );
    Ok(version)
}

fn port(value: &proto::Value) -> Result<Port> {
    let mut port = Port { name: value.name.clone(), dtype: None, shape: None, is_optional: false };
    let Some(kind) = &value.kind else { return Ok(port) };
    let tensor = kind
        .tensor
        .as_ref()
        .ok_or_else(|| error!(Unsupported, "sequences, maps and optional values are not supported"))?;
    let size = |axis: &proto::Axis| {
        axis.size.and_then(|size| size.try_into().ok()).map_or(Size::Dynamic(axis.name.clone()), Size::Fixed)
    };
    port.dtype = (tensor.dtype != 0).then(|| tensor::dtype(tensor.dtype)).transpose()?;
    port.shape = tensor.shape.as_ref().map(|shape| shape.axes.iter().map(size).collect());
    ensure!(
        port.shape.as_ref().is_none_or(|shape| shape.len() <= MAX_RANK),
        Unsupported,
        "its rank is above {MAX_RANK}"
    );
    Ok(port)
}

/// The names of a graph or of a function, while it is imported.
struct Frame<'a> {
    names: HashMap<String, usize>,
    constants: HashMap<usize, Constant>,
    /// The graph whose names it sees too.
    outer: Option<&'a Frame<'a>>,
    /// The attributes that the function around it was called with.
    given: Option<&'a Attributes>,
    opset: i64,
    depth: usize,
}

impl Frame<'_> {
    /// The value with this name, or none for an empty name. A constant of an outer graph becomes one of this.
    fn find(&mut self, name: &str) -> Result<Option<usize>> {
        let found = std::iter::successors(Some(&*self), |frame| frame.outer).find_map(|frame| {
            let value = *frame.names.get(name)?;
            Some((value, frame.constants.get(&value).cloned()))
        });
        ensure!(found.is_some() || name.is_empty(), Format, "nothing gives the value \"{name}\"");
        self.constants.extend(found.clone().and_then(|(value, constant)| Some((value, constant?))));
        Ok(found.map(|found| found.0))
    }
}

struct Importer {
    tensors: Tensors,
    functions: HashMap<[String; 3], Arc<proto::Function>>,
    missing: BTreeSet<String>,
    values: usize,
    /// The nodes and values so far, with each call of a function spelled out.
    work: usize,
}

impl Importer {
    fn count(&mut self, more: usize) -> Result<()> {
        self.work += more;
        ensure!(
            self.work <= 8 * MAX_NODES,
            Unsupported,
            "a model may have {} nodes, inputs, outputs and attributes in all",
            8 * MAX_NODES
        );
        Ok(())
    }

    fn define(&mut self, frame: &mut Frame<'_>, name: &str) -> Result<Option<usize>> {
        self.values += 1;
        let is_new = name.is_empty() || frame.names.insert(name.into(), self.values).is_none();
        ensure!(is_new, Format, "the value \"{name}\" is given twice");
        Ok((!name.is_empty()).then_some(self.values))
    }

    fn ends(&mut self, graph: &proto::Graph) -> Result<[Vec<proto::Value>; 2]> {
        self.count(graph.inputs.len() + graph.outputs.len() + graph.initializers.len())?;
        Ok([
            graph.inputs.iter().map(decode).collect::<Result<_>>()?,
            graph.outputs.iter().map(decode).collect::<Result<_>>()?,
        ])
    }

    /// The graph, and the places among `inputs` of those that it takes: those without an initializer.
    fn graph(
        &mut self,
        graph: &proto::Graph,
        [inputs, outputs]: [&[proto::Value]; 2],
        mut frame: Frame<'_>,
    ) -> Result<(Graph, Vec<usize>)> {
        ensure!(graph.sparse_initializers.is_empty(), Unsupported, "sparse initializers are not supported");
        for tensor in graph.initializers.iter().map(decode::<proto::Tensor>) {
            let tensor = tensor?;
            let array = self.tensors.read(&tensor).within(format_args!("initializer \"{}\"", tensor.name))?;
            let value = self.define(&mut frame, &tensor.name)?;
            frame.constants.extend(value.map(|value| (value, Constant::new(array))));
        }
        let taken: Vec<_> = (0..inputs.len()).filter(|&index| !frame.names.contains_key(&inputs[index].name)).collect();
        let inputs: Vec<_> = taken.iter().map(|&index| &*inputs[index].name).collect();
        let outputs: Vec<_> = outputs.iter().map(|value| &*value.name).collect();
        Ok((self.body(&graph.nodes, [&inputs, &outputs], frame)?, taken))
    }

    /// What it reads of the graphs around it are further inputs.
    fn body(&mut self, nodes: &[Bytes], [inputs, outputs]: [&[&str]; 2], mut frame: Frame<'_>) -> Result<Graph> {
        ensure!(frame.depth <= MAX_NESTING, Unsupported, "graphs and functions may lie {MAX_NESTING} deep at most");
        ensure!(nodes.len() <= MAX_NODES, Unsupported, "a model may have {MAX_NODES} nodes at most");
        let unnamed = || error!(Format, "an input or an output has no name");
        let inputs =
            inputs.iter().map(|name| self.define(&mut frame, name)?.ok_or_else(unnamed)).collect::<Result<_>>()?;
        let mut others = Vec::new();
        for node in nodes.iter().map(decode::<proto::Node>) {
            let mut node = node?;
            self.count(1 + node.inputs.len() + node.outputs.len() + node.attributes.len())?;
            node.outputs.truncate(node.outputs.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
            let name = if node.name.is_empty() { node.outputs.first().unwrap_or(&node.name) } else { &node.name };
            let name: Arc<str> = format!("{} \"{name}\"", node.operator).into();
            let outputs =
                node.outputs.iter().map(|name| self.define(&mut frame, name)).collect::<Result<Values<_>>>()?;
            match (&*node.operator, &outputs[..]) {
                ("Constant", &[Some(value)]) if is_standard(&node.domain) => {
                    let constant = self.attributes(&node.attributes, &frame).and_then(constant).within(&name)?;
                    frame.constants.insert(value, constant);
                }
                _ => others.push((name, node, outputs)),
            }
        }
        let mut sources = Vec::new();
        for (name, node, outputs) in others {
            let mut inputs =
                node.inputs.iter().map(|name| frame.find(name)).collect::<Result<Values<_>>>().within(&name)?;
            let rule = self.rule(&node, &mut inputs, &frame).within(&name)?;
            sources.push(Source { name, rule, inputs, outputs });
        }
        let outputs = outputs.iter().map(|name| frame.find(name)?.ok_or_else(unnamed)).collect::<Result<_>>()?;
        Graph::new(frame.constants.into(), &sources, [inputs, outputs], |_| Ok(()))
    }

    fn attributes(&mut self, attributes: &[Bytes], frame: &Frame<'_>) -> Result<Attributes> {
        let mut read = Attributes::default();
        for attribute in attributes.iter().map(decode::<proto::Attribute>) {
            let attribute = attribute?;
            let name = attribute.name.clone();
            let value = match &*attribute.reference {
                "" => Some(Attribute::read(attribute, &mut self.tensors).within(&name)?),
                reference => frame.given.and_then(|given| given.get(reference)).cloned(),
            };
            read.0.extend(value.map(|value| (name, value)));
        }
        Ok(read)
    }

    /// The graph in an attribute, and how many inputs it has of its own. What it captures is appended to `inputs`.
    fn inner(
        &mut self,
        attributes: &Attributes,
        name: &str,
        inputs: &mut Values<usize>,
        frame: &Frame<'_>,
    ) -> Result<control::Inner> {
        let graph: proto::Graph = decode(attributes.graph(name)?.ok_or_else(|| missing(name))?)?;
        let [own, outputs] = self.ends(&graph)?;
        let frame = Frame {
            names: HashMap::new(),
            constants: HashMap::new(),
            outer: Some(frame),
            depth: frame.depth + 1,
            ..*frame
        };
        let (graph, taken) = self.graph(&graph, [&own, &outputs], frame).within(name)?;
        let start = inputs.len();
        inputs.extend(graph.inputs[taken.len()..].iter().copied().map(Some));
        let outputs = outputs.iter().map(|value| port(value).ok()).collect();
        Ok(control::Inner { graph, captured: start..inputs.len(), outputs })
    }

    fn rule(&mut self, node: &proto::Node, inputs: &mut Values<usize>, frame: &Frame<'_>) -> Result<Arc<dyn Rule>> {
        let function =
            self.functions.get(&[node.domain.clone(), node.operator.clone(), node.overload.clone()]).cloned();
        let operator = operators::find(&node.operator).filter(|_| is_standard(&node.domain));
        let Some(operator) = operator else {
            if let Some(function) = function {
                return self.call(&function, node, inputs, frame);
            }
            let domain = if is_standard(&node.domain) { String::new() } else { format!("{}.", node.domain) };
            self.missing.insert(domain + &node.operator);
            return Ok(operators::refused());
        };
        let attributes = self.attributes(&node.attributes, frame)?;
        operator.check(&attributes)?;
        let described = Described { attributes, opset: frame.opset, outputs: node.outputs.len() };
        let count = inputs.len();
        let mut inner = |name: &str| self.inner(&described.attributes, name, inputs, frame);
        match operator.name {
            "If" => control::branches(count, [inner("else_branch")?, inner("then_branch")?]),
            "Loop" => control::repeated(count, inner("body")?),
            "Scan" => control::scan(count, inner("body")?, &described),
            _ => Ok(operator.rule(described)),
        }
    }

    fn call(
        &mut self,
        function: &proto::Function,
        node: &proto::Node,
        inputs: &mut Values<usize>,
        frame: &Frame<'_>,
    ) -> Result<Arc<dyn Rule>> {
        self.count(function.defaults.len() + function.inputs.len() + function.outputs.len())?;
        let mut given = self.attributes(&node.attributes, frame)?;
        given.0.extend(self.attributes(&function.defaults, frame)?.0);
        ensure!(
            inputs.len() <= function.inputs.len(),
            Format,
            "it has {} inputs, not {}",
            function.inputs.len(),
            inputs.len()
        );
        inputs.resize(function.inputs.len(), None);
        let (opset, depth) = (opset(&function.opsets, frame.opset)?, frame.depth + 1);
        let frame =
            Frame { names: HashMap::new(), constants: HashMap::new(), outer: None, given: Some(&given), opset, depth };
        let [inputs, outputs] =
            [&function.inputs, &function.outputs].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        self.body(&function.nodes, [&inputs, &outputs], frame).map(control::inlined)
    }
}

/// The value of a `Constant` node.
fn constant(mut attributes: Attributes) -> Result<Constant> {
    let single = |values: &[f64], shape: &[usize]| iter::cast(&Array::from_slice(values, shape)?, DType::F32);
    match attributes.0.pop().map(|(_, value)| value) {
        Some(Attribute::Tensor(constant)) => return Ok(constant),
        Some(Attribute::Float(value)) => single(&[value], &[]),
        Some(Attribute::Floats(values)) => single(&values, &[values.len()]),
        Some(Attribute::Int(value)) => Array::from_slice(&[value], &[]),
        Some(Attribute::Ints(values)) => Array::from_slice(&values, &[values.len()]),
        _ => fail!(Unsupported, "it holds no numbers"),
    }
    .map(Constant::new)
}
