//! SameDiff's graphs and the runs of models, as packed calls.

use smallvec::SmallVec;

use super::kind::Kind;
use super::message::{Message, Reader, load_all};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::{Constant, Model, Port, Values};
use crate::iter;
use crate::nd4j::registry;
use crate::nd4j::samediff::{self, Arguments, Node, Op};

fn node(reader: &mut Reader<'_>) -> Result<Node> {
    let [kind, number] = reader.words()?;
    let (op, name) = match Kind::of(kind)? {
        Kind::Named => {
            let op = registry::by_hash(number)?;
            ensure!(!op.is_random() && !op.is_absent(), Unsupported, "{} runs only in Java", op.name());
            (Op::Named(op), op.name())
        }
        Kind::Numbered(family) => (Op::Numbered(family, number.try_into().unwrap_or(-1)), family.name()),
        Kind::Flow(index) => {
            ([Op::Pass, Op::Enter(number), Op::Exit, Op::NextIteration, Op::Merge, Op::Switch][index].clone(), "flow")
        }
        Kind::Routine(_) => fail!(Argument, "a routine is no node"),
    };
    let dtypes =
        |reader: &mut Reader<'_>| reader.list()?.iter().map(|&code| DType::from_code(code)).collect::<Result<_>>();
    let (inputs, outputs, results) = (values(reader)?, values(reader)?, dtypes(reader)?);
    let (ints, floats) = (reader.list()?.into(), bytemuck::cast_slice(reader.list()?).into());
    let arguments = Arguments {
        ints,
        floats,
        bools: reader.list()?.iter().map(|&word| word != 0).collect(),
        dtypes: dtypes(reader)?,
    };
    Ok(Node { name: name.into(), op, inputs, outputs, results, arguments })
}

fn values(reader: &mut Reader<'_>) -> Result<Vec<usize>> {
    Ok(reader.list()?.iter().map(|&value| value as usize).collect())
}

/// The graph that `nd_packed_compile` describes.
pub fn compile(message: &Message<'_>) -> Result<Model> {
    let reader = &mut Reader(message.ints);
    let (constants, given, outputs) = (values(reader)?, values(reader)?, values(reader)?);
    let mut nodes = Vec::new();
    while !reader.0.is_empty() {
        nodes.push(node(reader)?);
    }
    let mut arrays = SmallVec::new();
    // SAFETY: the arrays are dropped here, and only copies are kept.
    unsafe { load_all(message.inputs, "constant", &mut arrays) }?;
    ensure!(
        arrays.len() == constants.len(),
        Argument,
        "{} arrays were given for {} constants",
        arrays.len(),
        constants.len()
    );
    let constants = constants.into_iter().zip(&arrays).map(|(value, array)| Ok((value, Constant::copy_of(array)?)));
    let graph = samediff::graph(&nodes, constants.collect::<Result<_>>()?, outputs)?.taking(given)?;
    let port = |value: &usize| Port { name: value.to_string(), dtype: None, shape: None, is_optional: false };
    let (inputs, outputs) = (graph.inputs.iter().map(port).collect(), graph.outputs.iter().map(port).collect());
    Ok(Model::new(graph, inputs, outputs))
}

/// Calls `run` with the inputs of a model, each at the place that the integer with its number says.
pub fn with_inputs<R>(
    model: &Model,
    message: &Message<'_>,
    run: impl FnOnce(&[Option<Array>]) -> Result<R>,
) -> Result<R> {
    let mut arrays = SmallVec::new();
    // SAFETY: the arrays are dropped here. A model keeps no input, and its outputs are new.
    unsafe { load_all(message.inputs, "input", &mut arrays) }?;
    let mut inputs: Values<Array> = vec![None; model.inputs.len()];
    for (&place, array) in message.ints.iter().zip(arrays) {
        let Some(input) = inputs.get_mut(place as usize) else { fail!(Argument, "the model has no input {place}") };
        ensure!(array.dtype() != DType::Utf8, Unsupported, "strings run only in Java");
        *input = Some(array);
    }
    run(&inputs)
}

/// `output`, which is new, with a buffer of its own from the start of its memory.
pub fn whole(output: Array) -> Result<Array> {
    ensure!(output.dtype().is_real(), Unsupported, "an output is {output}");
    if output.buffer()?.offset() == 0 {
        Ok(output)
    } else {
        iter::duplicate(&output, output.dtype(), output.layout().order())
    }
}
