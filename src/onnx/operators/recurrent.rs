//! Recurrent layers. An LSTM with the usual options is one op; any other layer is spelled out step by step.

use super::elementwise::hard_sigmoid;
use super::operators;
use crate::buffer::filled;
use crate::error::{Result, ensure, fail};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::elementwise::activation::{ELU, LeakyRELU, Rectified, Sigmoid, SoftPlus, SoftSign, ThresholdedRELU};
use crate::ops::elementwise::arithmetic::OneMinus;
use crate::ops::elementwise::comparison::GreaterThan;
use crate::ops::elementwise::selection::ClipByValue;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::network::recurrent::lstm::{self, Lstm};

operators! {
    "RNN" "activation_alpha activation_beta activations clip direction hidden_size layout" =>
        |call| layer(call, Kind::Simple);
    "GRU" "activation_alpha activation_beta activations clip direction hidden_size layout linear_before_reset" =>
        |call| layer(call, Kind::Gru);
    "LSTM" "activation_alpha activation_beta activations clip direction hidden_size input_forget layout" =>
        |call| layer(call, Kind::Lstm);
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Simple,
    Gru,
    Lstm,
}

impl Kind {
    fn usual_activations(self) -> &'static [&'static str] {
        [&["tanh"][..], &["sigmoid", "tanh"], &["sigmoid", "tanh", "tanh"]][self as usize]
    }
}

/// A function's name in lower case, and its two constants.
type Activation = (String, [f64; 2]);

/// Those of all directions. Each takes as many of the constants as it has.
fn activations(call: &Call<'_>, kind: Kind, directions: usize) -> Result<Vec<Activation>> {
    let usual = kind.usual_activations().repeat(directions);
    let names = call.texts("activations")?.map_or(usual.clone(), |names| names.iter().map(String::as_str).collect());
    ensure!(names.len() >= usual.len(), Format, "it needs {} activations", usual.len());
    let mut given =
        [call.floats("activation_alpha")?, call.floats("activation_beta")?].map(|list| list.unwrap_or_default().iter());
    let activation = |name: &str| {
        let (name, mut constants) = (name.to_lowercase(), [0.0; 2]);
        let defaults: &[f64] = match &*name {
            "affine" => &[1.0, 0.0],
            "scaledtanh" => &[1.0, 1.0],
            "hardsigmoid" => &[0.2, 0.5],
            "leakyrelu" => &[0.01],
            "thresholdedrelu" | "elu" => &[1.0],
            _ => &[],
        };
        (0..defaults.len()).for_each(|k| constants[k] = *given[k].next().unwrap_or(&defaults[k]));
        (name, constants)
    };
    Ok(names.into_iter().map(activation).collect())
}

fn activate<'a>((name, [alpha, beta]): &Activation, x: Term<'a>) -> Result<Term<'a>> {
    match &**name {
        "tanh" => x.map(&Tanh::FORMULA),
        "sigmoid" => x.map(&Sigmoid::FORMULA),
        "relu" => x.map(&Rectified::FORMULA),
        "softsign" => x.map(&SoftSign::FORMULA),
        "softplus" => x.map(&SoftPlus::FORMULA),
        "affine" => (x * *alpha)? + *beta,
        "scaledtanh" => (x * *beta)?.map(&Tanh::FORMULA)? * *alpha,
        "hardsigmoid" => hard_sigmoid(x, *alpha, *beta),
        "leakyrelu" => x.zip(&LeakyRELU::FORMULA, *alpha),
        "thresholdedrelu" => x.zip(&ThresholdedRELU::FORMULA, *alpha),
        "elu" => x.zip(&ELU::FORMULA, *alpha),
        _ => fail!(Unsupported, "activation {name} is not supported"),
    }
}

/// One direction of a layer. An LSTM's gates are i, o, f and the candidate; a GRU's are z, r and the candidate.
struct Pass<'a, 'b> {
    call: &'b Call<'a>,
    kind: Kind,
    is_backward: bool,
    activations: &'b [Activation],
    /// Both are `[input, gate · unit]`.
    inward: Term<'a>,
    recurrent: Term<'a>,
    /// That of the input and that of the state.
    biases: [Term<'a>; 2],
    peepholes: Option<Term<'a>>,
    units: usize,
}

impl<'a> Pass<'a, '_> {
    /// Every output, the last output and the last memory.
    fn run(&self, x: Term<'a>, mut state: [Term<'a>; 2]) -> Result<[Term<'a>; 3]> {
        let (call, scope, steps) = (self.call, x.scope, x.size(0)?);
        let is_usual =
            self.activations.iter().map(|activation| &*activation.0).eq(self.kind.usual_activations().iter().copied());
        let (lengths, bias) = (call.optional(4), (self.biases[0] + self.biases[1])?);
        if self.kind == Kind::Lstm
            && is_usual
            && lengths.is_none()
            && call.get("clip").is_none()
            && !call.flag("input_forget", false)?
        {
            let ordered = |gates: Term<'a>, order: &[usize]| {
                let places = |k: usize| (order[k / self.units] * self.units + k % self.units) as i64;
                gates.take(scope.table(&[order.len() * self.units], places)?, -1).map(Some)
            };
            let [inward, recurrent, bias] =
                [self.inward, self.recurrent, bias].map(|gates| ordered(gates, &[0, 2, 3, 1]));
            let peepholes = self.peepholes.map_or(Ok(None), |gates| ordered(gates, &[0, 2, 1]))?;
            let direction = if self.is_backward { lstm::Direction::Backward } else { lstm::Direction::Forward };
            let op = Lstm { direction, last_output: true, last_memory: true, ..Lstm::default() };
            let outputs = scope
                .apply(op, &[Some(x), inward?, recurrent?, bias?, None, Some(state[0]), Some(state[1]), peepholes])?;
            return Ok([outputs[0], outputs[1], outputs[2]]);
        }
        let shares = (x.matmul(self.inward)? + if self.kind == Kind::Gru { self.biases[0] } else { bias })?;
        let mut outputs = filled(state[0], steps)?;
        for step in (0..steps).map(|step| if self.is_backward { steps - 1 - step } else { step }) {
            let next = self.step(shares.pick(0, step)?, state)?;
            (outputs[step], state) = match lengths {
                Some(lengths) => {
                    let is_live = lengths.zip(&GreaterThan::FORMULA, step as f64)?.expand(1)?;
                    (next[0].when(is_live, 0.0)?, [next[0].when(is_live, state[0])?, next[1].when(is_live, state[1])?])
                }
                None => (next[0], next),
            };
        }
        Ok([scope.stack(&outputs, 0)?, state[0], state[1]])
    }

    fn step(&self, share: Term<'a>, [output, memory]: [Term<'a>; 2]) -> Result<[Term<'a>; 2]> {
        let limit = self.call.given_float("clip")?;
        let squashed = |which: usize, sum: Term<'a>| {
            activate(
                &self.activations[which],
                limit.map_or(Ok(sum), |&limit| sum.map_with(&ClipByValue::FORMULA, [-limit, limit]))?,
            )
        };
        let gates = |of: Term<'a>, first: usize, count: usize| of.narrow(-1, first * self.units, count * self.units);
        match self.kind {
            Kind::Simple => Ok([squashed(0, (output.matmul(self.recurrent)? + share)?)?, memory]),
            Kind::Gru => {
                let product = |x: Term<'a>, first, count| {
                    x.matmul(gates(self.recurrent, first, count)?)? + gates(self.biases[1], first, count)?
                };
                let resets_last = self.call.flag("linear_before_reset", false)?;
                let sums = product(output, 0, if resets_last { 3 } else { 2 })?;
                let opened = squashed(0, (gates(sums, 0, 2)? + gates(share, 0, 2)?)?)?;
                let (kept, reset) = (gates(opened, 0, 1)?, gates(opened, 1, 1)?);
                let recalled = if resets_last { reset * gates(sums, 2, 1)? } else { product((reset * output)?, 2, 1) }?;
                let candidate = squashed(1, (recalled + gates(share, 2, 1)?)?)?;
                Ok([((kept.map(&OneMinus::FORMULA)? * candidate)? + (kept * output)?)?, memory])
            }
            Kind::Lstm => {
                let sums = (output.matmul(self.recurrent)? + share)?;
                let gate = |gate: usize, memory: Term<'a>| {
                    let sum = gates(sums, gate, 1)?;
                    squashed(
                        0,
                        self.peepholes.map_or(Ok(sum), |peepholes| sum + (memory * gates(peepholes, gate, 1)?)?)?,
                    )
                };
                let input = gate(0, memory)?;
                let forget = if self.call.flag("input_forget", false)? {
                    input.map(&OneMinus::FORMULA)
                } else {
                    gate(2, memory)
                }?;
                let memory = ((forget * memory)? + (input * squashed(1, gates(sums, 3, 1)?)?)?)?;
                Ok([(gate(1, memory)? * activate(&self.activations[2], memory)?)?, memory])
            }
        }
    }
}

fn layer<'a>(call: &Call<'a>, kind: Kind) -> Result<Vec<Term<'a>>> {
    let ([x, inward, recurrent], direction) =
        (call.first()?, call.word("direction", &["forward", "reverse", "bidirectional"])?);
    let batch_axis = i64::from(!call.flag("layout", false)?);
    let x = x.move_axis(batch_axis, 1)?;
    let ([steps, examples, _], [directions, width, units]) = (x.sizes()?, recurrent.sizes()?);
    ensure!(
        directions == 1 + usize::from(direction == "bidirectional"),
        Shape,
        "the weights have {directions} directions"
    );
    ensure!(steps > 0 && units > 0, Shape, "it has no step, or no unit");
    let (activations, mut results) = (activations(call, kind, directions)?, [vec![], vec![], vec![]]);
    for index in 0..directions {
        let bias = call
            .optional(3)
            .map_or_else(|| call.scope.full(x.dtype(), &[2 * width], 0.0), |bias| bias.pick(0, index))?;
        let start = |input: usize| match call.optional(input) {
            Some(state) => state.pick(1 - batch_axis, index),
            None => call.scope.full(x.dtype(), &[examples, units], 0.0),
        };
        let pass = Pass {
            call,
            kind,
            is_backward: index == 1 || direction == "reverse",
            activations: &activations[index * kind.usual_activations().len()..][..kind.usual_activations().len()],
            inward: inward.pick(0, index)?.transpose()?,
            recurrent: recurrent.pick(0, index)?.transpose()?,
            biases: [bias.narrow(0, 0, width)?, bias.narrow(0, width, width)?],
            peepholes: call.optional(7).map(|peepholes| peepholes.pick(0, index)).transpose()?,
            units,
        };
        results.iter_mut().zip(pass.run(x, [start(5)?, start(6)?])?).for_each(|(all, result)| all.push(result));
    }
    let last = |parts: &[Term<'a>]| call.scope.stack(parts, 1 - batch_axis);
    Ok(vec![call.scope.stack(&results[0], 1)?.move_axis(2, 2 * batch_axis)?, last(&results[1])?, last(&results[2])?])
}
