//! Recurrent layers, and the layers that wrap them.

use super::activations::Activation;
use super::config::Config;
use super::layer::{self, Layer, Parameters, Signal, layer, plain};
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::{Constant, Term};
use crate::layout::Order;
use crate::ops::elementwise::comparison::NotEqualTo;
use crate::ops::index::gather::TakeAlongAxis;
use crate::ops::network::layer_norm::LayerNorm;
use crate::ops::network::recurrent::lstm::{GateOrder, Lstm};
use crate::ops::reduction::{ANY, MAX};

pub fn of(kind: &str, config: Config<'_>, parameters: &mut Parameters) -> Result<Option<Layer>> {
    let (features, time) = if config.channels_last() { (2, 1) } else { (1, 2) };
    Ok(Some(match kind {
        "LSTM" | "GravesLSTM" => {
            let cell = Cell::new(kind == "GravesLSTM", config, parameters)?;
            layer(move |signal| Ok(signal.with(over_time(signal.x, time, |x| cell.run(x, signal.held))?)))
        }
        "GravesBidirectionalLSTM" => {
            let (forward, backward) = (Cell::new(true, config, parameters)?, Cell::new(true, config, parameters)?);
            layer(move |signal| {
                let (mask, reversed) = (signal.own_mask(), signal.own_mask().map(|mask| mask.flip(1)).transpose()?);
                Ok(signal.with(over_time(signal.x, time, |x| {
                    forward.run(x, mask)? + backward.run(x.flip(0)?, reversed)?.flip(0)?
                })?))
            })
        }
        "SimpleRnn" => simple(time, config, parameters)?,
        "Bidirectional" => bidirectional([features, time], config, parameters)?,
        "RepeatVector" => {
            let count = config.size("n")?;
            plain(move |x| x.broadcast(&[&[count], &x.sizes::<2>()?[..]].concat())?.move_axis(0, time))
        }
        "LastTimeStep" => {
            let inner = layer::of(config.get("underlying")?, parameters)?;
            layer(move |signal| {
                let output = inner(Signal { held: signal.own_mask(), ..signal })?;
                Ok(Signal { x: last_step(output.x, time, output.held)?, mask: None, ..output })
            })
        }
        "MaskZeroLayer" => {
            let (inner, value) = (layer::of(config.get("underlying")?, parameters)?, config.number("maskingValue")?);
            layer(move |signal| {
                let kept = signal.x.zip(&NotEqualTo::FORMULA, value)?.reduce(ANY, &[features], false)?;
                Ok(Signal { mask: None, ..inner(Signal { held: Some(kept.cast(signal.x.dtype())?), ..signal })? })
            })
        }
        "TimeDistributed" => {
            let inner = layer::of(config.get("underlying")?, parameters)?;
            layer(move |signal| {
                let x = signal.x.move_axis(time, 1)?;
                let (shape, rows) = (x.shape(), x.size(0)? * x.size(1)?);
                // DL4J lists the mask by steps, but the rows by examples, and saved models were trained with that.
                let mask = signal.mask.map(|mask| mask.transpose()?.reshape(&[rows, 1])).transpose()?;
                let y = inner(Signal { x: x.reshape(&[&[rows], &shape[2..]].concat())?, mask, ..signal })?.x;
                Ok(signal.with(
                    y.reshape(&[&shape[..2], y.shape().get(1..).unwrap_or_default()].concat())?.move_axis(1, time)?,
                ))
            })
        }
        _ => return Ok(None),
    }))
}

/// What `run` gives for `x` as `[time, example, feature]`, in the layout of `x`.
fn over_time<'a>(x: Term<'a>, time: i64, run: impl FnOnce(Term<'a>) -> Result<Term<'a>>) -> Result<Term<'a>> {
    ensure!(x.sizes::<3>()?[time as usize] > 0, Shape, "a series has no step");
    run(x.move_axis(time, 0)?)?.move_axis(0, time)
}

/// `x` of one step, times the mask of that step.
fn at_step<'a>(x: Term<'a>, mask: Option<Term<'a>>, step: usize) -> Result<Term<'a>> {
    mask.map_or(Ok(x), |mask| x * mask.narrow(1, step, 1)?)
}

/// The last step of each example that `mask` keeps.
pub fn last_step<'a>(x: Term<'a>, time: i64, mask: Option<Term<'a>>) -> Result<Term<'a>> {
    let steps = x.size(time)?;
    let Some(mask) = mask else { return x.pick(time, steps.saturating_sub(1)) };
    let places = (mask.zip(&NotEqualTo::FORMULA, 0.0)?.cast(DType::I64)? * x.scope.range(steps)?)?;
    x.op(TakeAlongAxis { axis: time }, &[Some(places.reduce(MAX, &[1], true)?.expand(-1)?)])?.pick(time, 0)
}

/// One direction of an LSTM. Its gates are the candidate, the forget gate, the output gate and the input gate.
struct Cell {
    inward: Constant,
    /// The recurrent weights, and after them any peepholes, for the last three gates.
    recurrent: Constant,
    bias: Constant,
    has_peepholes: bool,
    activation: Activation,
    gate: Activation,
}

impl Cell {
    fn new(has_peepholes: bool, config: Config<'_>, parameters: &mut Parameters) -> Result<Self> {
        let units = config.size("nout")?;
        Ok(Self {
            inward: parameters.take(&[config.size("nin")?, 4 * units], Order::F)?,
            recurrent: parameters.take(&[units, 4 * units + 3 * usize::from(has_peepholes)], Order::F)?,
            bias: parameters.vector(4 * units)?,
            has_peepholes,
            activation: Activation::of(config)?,
            gate: Activation::described(config.get("gateActivationFn")?)?,
        })
    }

    fn run<'a>(&self, x: Term<'a>, mask: Option<Term<'a>>) -> Result<Term<'a>> {
        let (scope, x) = (x.scope, x.cast(self.bias.dtype())?);
        let (inward, all, bias) =
            (scope.constant(&self.inward)?, scope.constant(&self.recurrent)?, scope.constant(&self.bias)?);
        let ([steps, examples, _], units) = (x.sizes()?, all.size(0)?);
        let (recurrent, peephole) = (all.narrow(1, 0, 4 * units)?, |gate: usize| all.pick(1, 4 * units + gate - 1));
        if mask.is_none() && self.activation.is("Tanh") && self.gate.is("Sigmoid") {
            let peepholes =
                self.has_peepholes.then(|| scope.concat(&[peephole(3)?, peephole(1)?, peephole(2)?], 0)).transpose()?;
            let op = Lstm { gate_order: GateOrder::CandidateFirst, ..Lstm::default() };
            return x.op(op, &[Some(inward), Some(recurrent), Some(bias), None, None, None, peepholes]);
        }
        let (shares, mut outputs) = ((x.matmul(inward)? + bias)?, Vec::new());
        let mut memory = scope.full(x.dtype(), &[examples, units], 0.0)?;
        for step in 0..steps {
            let share = shares.pick(0, step)?;
            let sums = outputs.last().map_or(Ok(share), |last: &Term<'a>| last.matmul(recurrent)? + share)?;
            let gate = |gate: usize, memory: Term<'a>| {
                let sum = sums.narrow(1, gate * units, units)?;
                self.gate.apply(if self.has_peepholes { (sum + (memory * peephole(gate)?)?)? } else { sum })
            };
            let candidate = self.activation.apply(sums.narrow(1, 0, units)?)?;
            memory = ((gate(1, memory)? * memory)? + (gate(3, memory)? * candidate)?)?;
            outputs.push(at_step((self.activation.apply(memory)? * gate(2, memory)?)?, mask, step)?);
            memory = at_step(memory, mask, step)?;
        }
        scope.stack(&outputs, 0)
    }
}

fn simple(time: i64, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (units, activation) = (config.size("nout")?, Activation::of(config)?);
    let inward = parameters.take(&[config.size("nin")?, units], Order::F)?;
    let (recurrent, bias) = (parameters.take(&[units, units], Order::F)?, parameters.vector(units)?);
    let gains = config.flag("hasLayerNorm").then(|| parameters.take(&[2, units], Order::C)).transpose()?;
    Ok(layer(move |signal| {
        let ([x, inward], scope) = (signal.beside(&inward)?, signal.x.scope);
        let product = |x, weights, gain: usize| match &gains {
            Some(gains) => {
                Term::matmul(x, weights)?.op(LayerNorm::default(), &[Some(scope.constant(gains)?.pick(0, gain)?)])
            }
            None => Term::matmul(x, weights),
        };
        let y = over_time(x, time, |x| {
            let (shares, recurrent) = ((product(x, inward, 0)? + scope.constant(&bias)?)?, scope.constant(&recurrent)?);
            let mut outputs = Vec::new();
            for step in 0..x.size(0)? {
                let share = shares.pick(0, step)?;
                let sum = outputs.last().map_or(Ok(share), |&last| product(last, recurrent, 1)? + share)?;
                outputs.push(at_step(activation.apply(sum)?, signal.own_mask(), step)?);
            }
            scope.stack(&outputs, 0)
        })?;
        Ok(signal.with(y))
    }))
}

fn bidirectional([features, time]: [i64; 2], config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (forward, backward) = (layer::of(config.get("fwd")?, parameters)?, layer::of(config.get("bwd")?, parameters)?);
    let mode = config.word("mode")?.to_owned();
    Ok(layer(move |signal| {
        let [mask, held] = [signal.mask, signal.held].map(|mask| mask.map(|mask| mask.flip(1)).transpose());
        let (first, second) =
            (forward(signal)?, backward(Signal { x: signal.x.flip(time)?, mask: mask?, held: held?, ..signal })?.x);
        let (second, axis) = if second.rank() == 3 { (second.flip(time)?, features) } else { (second, 1) };
        Ok(first.with(match &*mode {
            "ADD" => first.x + second,
            "MUL" => first.x * second,
            "AVERAGE" => (first.x + second)? * 0.5,
            "CONCAT" => second.scope.concat(&[first.x, second], axis),
            _ => fail!(Unsupported, "mode {mode} is not supported"),
        }?))
    }))
}
