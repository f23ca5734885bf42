//! DL4J's networks: their configuration in JSON, their parameters in one vector, and the zip file that holds both.
//!
//! Each layer computes what DL4J's does in inference, with what it does to masks.

mod activations;
mod config;
mod dense;
mod layer;
mod normaliser;
mod preprocessors;
mod recurrent;
mod spatial;
mod vertices;

use std::collections::HashMap;

use config::Config;
use layer::{Layer, Parameters, Signal, chained, layer};
use normaliser::{Normaliser, Scaling};
use serde_json::Value;

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error, fail};
use crate::graph::{Constants, Graph, Model, Port, Size, Source, Values, rule};
use crate::io::{Zipped, stream};

/// The most bytes of a configuration.
const MAX_CONFIGURATION_BYTES: u64 = 64 << 20;

/// The network that `ModelSerializer` has written, with its normaliser if it has one.
pub fn load(zip: &Zipped, outputs: &[&str]) -> Result<Model> {
    let configuration = zip.named("configuration.json", |input| {
        let bytes = input.left();
        ensure!(
            bytes <= MAX_CONFIGURATION_BYTES,
            Unsupported,
            "{bytes} bytes are above the limit of {MAX_CONFIGURATION_BYTES}"
        );
        input.json(bytes as usize, "the text")
    })?;
    let configuration =
        configuration.ok_or_else(|| error!(Format, "the archive has no configuration.json, as a DL4J network has"))?;
    let parameters =
        zip.named("coefficients.bin", |input| (input.left() > 0).then(|| stream::read(input)).transpose())?;
    let normaliser = zip.named("normalizer.bin", Normaliser::read)?.unwrap_or_default();
    assemble(&configuration, parameters.flatten(), &normaliser, outputs)
}

/// A snapshot of the network with this configuration and these parameters.
pub fn network(configuration: &[u8], parameters: Option<Array>) -> Result<Model> {
    assemble(&crate::io::json(configuration).within("the configuration")?, parameters, &Normaliser::default(), &[])
}

/// The numbers of a value and of its mask.
type Wire = [usize; 2];

/// A network while its layers are added.
struct Assembly {
    nodes: Vec<Source>,
    wires: HashMap<String, Wire>,
    /// Those of the network's inputs.
    inputs: Vec<Wire>,
    count: usize,
}

impl Assembly {
    fn wire(&mut self) -> Wire {
        self.count += 2;
        [self.count - 2, self.count - 1]
    }

    fn find(&self, name: &str) -> Result<Wire> {
        self.wires.get(name).copied().ok_or_else(|| error!(Argument, "no input or earlier layer is called \"{name}\""))
    }

    /// Adds a node, and makes `name` stand for its output.
    fn add(&mut self, name: &str, inputs: &[Wire], vertex: vertices::Vertex) -> Result<Wire> {
        ensure!(!inputs.is_empty(), Format, "\"{name}\" has no input");
        let rule = rule(move |_, terms| {
            let Some(first) = terms[0] else { fail!(Argument, "the first input is missing") };
            let batch = first.size(0)?;
            let signal = |pair: &[_]| Some(Signal { x: pair[0]?, mask: pair[1], held: None, batch });
            let signals = terms[1..].chunks(2).map(signal).collect::<Option<Vec<_>>>();
            let output = vertex(&signals.ok_or_else(|| error!(Argument, "an input is missing"))?)?;
            Ok(vec![Some(output.x), output.mask])
        });
        let (output, some) = (self.wire(), |values: &[usize]| values.iter().copied().map(Some).collect::<Values<_>>());
        let inputs = some(&[&self.inputs[0][..1], inputs.as_flattened()].concat());
        self.nodes.push(Source { name: name.into(), rule, inputs, outputs: some(&output) });
        self.wires.insert(name.into(), output);
        Ok(output)
    }

    fn add_layer(&mut self, name: &str, input: Wire, layer: Layer) -> Result<Wire> {
        self.add(name, &[input], Box::new(move |signals| layer(signals[0])))
    }
}

/// A layer, with the preprocessor before it.
fn preprocessed(preprocessor: Option<Config<'_>>, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let layers = preprocessor.map(preprocessors::preprocessor).into_iter().chain([layer::of(config, parameters)]);
    Ok(chained(layers.collect::<Result<_>>()?))
}

fn assemble(
    configuration: &Value,
    parameters: Option<Array>,
    normaliser: &Normaliser,
    wanted: &[&str],
) -> Result<Model> {
    let config = Config(configuration);
    let dtype = match config.optional("dataType").map(Config::text).transpose()? {
        Some("DOUBLE") => DType::F64,
        Some("FLOAT") => DType::F32,
        Some("HALF" | "FLOAT16") => DType::F16,
        Some("BFLOAT16") => DType::BF16,
        Some(other) => fail!(Unsupported, "a network cannot have dtype {other}"),
        None => parameters.as_ref().map_or(DType::F32, Array::dtype),
    };
    let parameters = &mut Parameters::new(parameters, dtype)?;
    let is_graph = config.optional("vertices").is_some();
    let names = if is_graph { config.get("networkInputs")?.texts()? } else { vec!["input"] };
    ensure!(!names.is_empty(), Format, "the network has no input");

    let mut net = Assembly { nodes: Vec::new(), wires: HashMap::new(), inputs: Vec::new(), count: 0 };
    net.inputs = names.iter().map(|_| net.wire()).collect();
    for (index, name) in names.iter().enumerate() {
        let scaling = normaliser.input(index);
        let prepared = layer(move |signal| {
            let mask = signal.mask.map(|mask| mask.cast(dtype)).transpose()?;
            scaling.as_ref().map_or(Ok(Signal { mask, ..signal }), |scaling| scaling.apply(Signal { mask, ..signal }))
        });
        net.add_layer(name, net.inputs[index], prepared)?;
    }
    // The first layer that reads each input, unless a preprocessor comes between.
    let mut readers = HashMap::new();
    let mut outputs = vec!["output"];
    if is_graph {
        let order = config.optional("topologicalOrderStr").ok_or_else(|| error!(Unsupported, "{}", config::TOO_OLD))?;
        for name in order.texts()?.into_iter().filter(|name| config.0["vertices"].get(name).is_some()) {
            let (vertex, sources) =
                (config.get("vertices")?.get(name)?, config.get("vertexInputs")?.get(name)?.texts()?);
            let mut add = || {
                let mut inputs = sources.iter().map(|source| net.find(source)).collect::<Result<Vec<_>>>()?;
                if vertex.kind()? != "LayerVertex" {
                    let (vertex, beside) = vertices::vertex(vertex, inputs.len())?;
                    inputs.extend(beside.map(|name| net.find(name)).transpose()?);
                    return net.add(name, &inputs, vertex);
                }
                let (preprocessor, layer) = (vertex.optional("preProcessor"), vertex.get("layerConf")?.get("layer")?);
                ensure!(inputs.len() == 1, Format, "a layer has one input, not {}", inputs.len());
                readers.entry(sources[0]).or_insert((preprocessor, layer));
                net.add_layer(name, inputs[0], preprocessed(preprocessor, layer, parameters)?)
            };
            add().within(format_args!("layer \"{name}\""))?;
        }
        outputs = config.get("networkOutputs")?.texts()?;
    } else {
        let mut last = net.find("input")?;
        for (index, conf) in config.get("confs")?.list()?.enumerate() {
            let preprocessor = config.optional("inputPreProcessors").and_then(|all| all.optional(&index.to_string()));
            let layer = conf.get("layer")?;
            let name = layer
                .optional("layerName")
                .map_or(Ok(format!("layer{index}")), |name| name.text().map(String::from))?;
            readers.entry("input").or_insert((preprocessor, layer));
            last = net.add_layer(
                &name,
                last,
                preprocessed(preprocessor, layer, parameters).within(format_args!("layer \"{name}\""))?,
            )?;
        }
        net.wires.insert("output".into(), last);
    }
    parameters.expect_end()?;
    for (index, name) in outputs.iter().enumerate() {
        if let Some(scaling) = normaliser.output(index) {
            net.add_layer(name, net.find(name)?, layer(move |signal| Scaling::revert(&scaling, signal)))?;
        }
    }

    let outputs = if wanted.is_empty() { &outputs[..] } else { wanted };
    let values = outputs.iter().map(|name| Ok(net.find(name)?[0])).collect::<Result<_>>()?;
    let inputs = [0, 1].into_iter().flat_map(|part| net.inputs.iter().map(move |wire| wire[part])).collect();
    let graph =
        Graph::new(Constants::default(), &net.nodes, [inputs, values], |_| fail!(Internal, "a value is missing"))?;
    let port = |name: &str, dtype, shape| Port { name: name.into(), dtype, shape, is_optional: false };
    let input = |name: &&str| {
        let reader = readers.get(name).copied();
        let takes_indices =
            reader.is_some_and(|(_, layer)| innermost(layer).kind().is_ok_and(|kind| kind.starts_with("Embedding")));
        let shape = reader.filter(|reader| reader.0.is_none()).and_then(|(_, layer)| expected_shape(innermost(layer)));
        port(name, Some(dtype).filter(|_| !takes_indices), shape)
    };
    let masks = names.iter().map(|name| Port { is_optional: true, ..port(&format!("{name}_mask"), None, None) });
    Ok(Model::new(
        graph,
        names.iter().map(input).chain(masks).collect(),
        outputs.iter().map(|name| port(name, None, None)).collect(),
    ))
}

/// The layer within wrappers that leave its input as it is.
fn innermost(layer: Config<'_>) -> Config<'_> {
    let inner = ["underlying", "layer", "fwd"].into_iter().find_map(|key| layer.optional(key));
    inner.filter(|_| layer.kind().is_ok_and(|kind| kind != "TimeDistributed")).map_or(layer, innermost)
}

/// The shape that a layer takes, where its kind tells.
fn expected_shape(layer: Config<'_>) -> Option<Vec<Size>> {
    let any = |name: &str| Size::Dynamic(name.into());
    let (axes, is_last) = match layer.kind().ok()? {
        "DenseLayer" | "OutputLayer" => (vec![], false),
        "LSTM" | "GravesLSTM" | "SimpleRnn" | "Convolution1DLayer" => (vec![any("time")], layer.channels_last()),
        "ConvolutionLayer" | "SeparableConvolution2D" | "DepthwiseConvolution2D" => {
            (vec![any("height"), any("width")], layer.channels_last())
        }
        _ => return None,
    };
    let mut shape = [vec![any("batch")], axes].concat();
    shape.insert(if is_last { shape.len() } else { 1 }, Size::Fixed(layer.size("nin").ok()?));
    Some(shape)
}
