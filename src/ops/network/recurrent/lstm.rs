//! The LSTM layer with all of its options.

use super::activation::{Activation, Squash};
use super::lstm_plan::{GATES, INCOMING, Layer};
use super::pass::{SequenceLayout, limit};
use crate::array::Array;
use crate::error::Result;
use crate::kernels::recurrent::lstm::Gates;
use crate::ops::inputs::optional;
use crate::ops::{Floats, Operation, Outlines, choices, declare};

choices! {
    /// Which way a layer goes through time. If both, every weight and state has a first axis of size 2.
    Direction {
        Forward "forward",
        /// The lengths count from the end.
        Backward "backward",
        /// Both, with the outputs added.
        Added "added",
        /// Both, with the outputs joined along the features.
        Joined "joined",
        /// Both, with the outputs as [time, 2, example, unit].
        Stacked "stacked",
    }
    /// The order of the input gate i, the forget gate f, the candidate g and the output gate o in the weights.
    GateOrder { InputFirst "ifgo", CandidateFirst "gfoi" }
}

/// `declare!` for ops that have the parameters of an LSTM before their own.
macro_rules! layers {
    ($($(#[doc = $doc:literal])+ $name:ident $signature:literal { $($own:tt)* })*) => {
        declare! {$(
            $(#[doc = $doc])+
            $name $signature {
                layout: SequenceLayout = SequenceLayout::TimeFirst,
                direction: Direction = Direction::Forward,
                gate_order: GateOrder = GateOrder::InputFirst,
                gate_activation: Squash = Squash::Sigmoid,
                candidate_activation: Squash = Squash::Tanh,
                /// For the memory on its way to the output.
                memory_activation: Squash = Squash::Tanh,
                /// The constants of those three, in turn, where they are not the usual ones.
                constants: Floats = Floats::default(),
                /// The greatest magnitude of the memory.
                clip: Option<f64> = None,
                $($own)*
            }
        )*}

        $(impl $name {
            fn layer<'a>(&self, inputs: &'a [Array], wanted: [bool; 3], keeps_gates: bool) -> Result<Layer<'a>> {
                let functions = [self.gate_activation, self.candidate_activation, self.memory_activation];
                Layer {
                    inputs,
                    layout: self.layout,
                    direction: self.direction,
                    wanted,
                    order: match self.gate_order {
                        GateOrder::InputFirst => Gates::InputFirst,
                        GateOrder::CandidateFirst => Gates::CandidateFirst,
                    },
                    keeps_gates,
                    activations: Activation::each(functions, &self.constants),
                    limit: limit(self.clip)?,
                    units: inputs[1].shape().last().map_or(0, |gates| gates / 4),
                }
                .checked()
            }
        })*
    };
}

layers! {
    /// An LSTM over floating x, with weights wx [features, 4 · units] and wr [units, 4 · units]. It starts from the
    /// output h and the memory c [example, units], or from zeros. Past an example's length its outputs are 0. Through
    /// the peepholes [3 · units], the gates i, f and o see the memory. Gives the results that are asked for.
    Lstm "lstm(x, wx, wr, bias?, lengths?, h?, c?, peepholes?) -> sequence?, h?, c?, gates?" {
        /// Asks for the output of every step.
        sequence: bool = true,
        last_output: bool = false,
        last_memory: bool = false,
        /// Asks for the gates before their activations, [time, example, 4 · units], of one direction without peepholes.
        gates: bool = false,
    }
    /// The gradient of each input of `lstm` that is given, from those of its results, which may be scalars. The gates
    /// spare it the forward products.
    LstmGradient
    "lstm_gradient(x, wx, wr, bias?, lengths?, h?, c?, peepholes?, dsequence?, dh?, dc?, gates?) -> gradients.." {}
}

impl Lstm {
    fn wanted(&self) -> [bool; 3] {
        [self.sequence, self.last_output, self.last_memory]
    }
}

impl Operation for Lstm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.layer(inputs, self.wanted(), self.gates)?.outlines()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.layer(inputs, self.wanted(), self.gates)?.forward(outputs)
    }
}

impl LstmGradient {
    /// The gradient of `lstm`.
    pub fn of(lstm: Lstm) -> Self {
        Self {
            layout: lstm.layout,
            direction: lstm.direction,
            gate_order: lstm.gate_order,
            gate_activation: lstm.gate_activation,
            candidate_activation: lstm.candidate_activation,
            memory_activation: lstm.memory_activation,
            constants: lstm.constants,
            clip: lstm.clip,
        }
    }

    fn layer_for<'a>(&self, inputs: &'a [Array]) -> Result<Layer<'a>> {
        let is_given = |place: usize| optional(inputs, place).is_some();
        self.layer(inputs, INCOMING.map(is_given), is_given(GATES))
    }
}

impl Operation for LstmGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.layer_for(inputs)?.gradients()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.layer_for(inputs)?.backward(outputs)
    }
}
