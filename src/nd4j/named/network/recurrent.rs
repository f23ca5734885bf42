//! Recurrent layers and their cells.

use super::{announced, placed};
use crate::error::{Result, ensure, error};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::Outlines;
use crate::ops::network::operands::sizes;
use crate::ops::network::recurrent::activation::Squash;
use crate::ops::network::recurrent::gru::{Gru, GruCell, GruCellGradient, GruGradient};
use crate::ops::network::recurrent::lstm::{Direction, GateOrder, Lstm, LstmGradient};
use crate::ops::network::recurrent::lstm_variants::{BlockLstm, ProjectedLstm};
use crate::ops::network::recurrent::pass::SequenceLayout::{self, BatchFirst, Step, TimeFirst, TimeLast};
use crate::ops::network::recurrent::simple::{BidirectionalRnn, Rnn};
use crate::ops::network::recurrent::sru::{Sru, SruForm, SruGradient};

named! {
    /// b0 to b4 announce the optional inputs. b5 to b7: sequence, last_output and last_memory. i0: layout (TNS, NTS,
    /// NST, TNS). i1: direction (forward, backward, added, joined, stacked). i2 to i4: the activations, numbered as
    /// `LSTMActivations`. t0, unless it is 0: clip; the constants follow. With exactly ten booleans, b8 orders the
    /// gates as gfoi, as DL4J does, and b9 is gates.
    "lstmLayer": Lstm .inputs(3) .floats(1) .ints(5) => |call| forward(call, layer(call)?);
    /// The inputs of `lstmLayer` are followed by the gradient of each output, and with b9 by the gates.
    "lstmLayer_bp": LstmGradient .inputs(4) .floats(1) .ints(5) => |call| backward(call, layer(call)?);
    /// One step: the output and the memory from x, wx, wr, a bias if b0, h, c, and peepholes if b1. The integers are
    /// the activations, and the floats as for `lstmLayer`.
    "lstmLayerCell": Lstm .inputs(5) .outputs(2) .floats(1) .ints(3) => |call| forward(call, cell(call, true)?);
    /// The inputs of `lstmLayerCell` are followed by the gradient of its first output.
    "lstmLayerCellBp": LstmGradient .inputs(7) .outputs(5) .floats(1) .ints(3) .relaxed()
        => |call| backward(call, cell(call, false)?);

    /// One step. i0: use_peepholes. i1: use_projection. t0 and t1, unless they are 0: clip and projection_clip.
    /// t2: forget_bias.
    "lstmCell": ProjectedLstm .inputs(8) .outputs(2) .floats(3) .ints(2) => projected::<2>;
    /// As `lstmCell`, over a sequence.
    "lstm": ProjectedLstm .inputs(8) .outputs(2) .floats(3) .ints(2) => projected::<3>;
    /// One step. i0: use_peepholes. t0: forget_bias. t1, if it is positive: clip.
    "lstmBlockCell": BlockLstm .inputs(8) .outputs(7) .floats(2) .ints(1)
        => |call| sizes::<2>(&call.inputs[0], "x").and_then(|_| call.run(block(call, Step)));
    /// As `lstmBlockCell`. i1: layout (TNS, NST, NTS). A number of steps, which is not used, comes before or after x.
    "lstmBlock": BlockLstm .inputs(9) .outputs(7) .floats(2) .ints(2) => |call| {
        // SameDiff passes x first.
        let x = usize::from(call.inputs[0].rank() != 3);
        let op = block(call, numbered(&[TimeFirst, TimeLast, BatchFirst], call.ints[1], "layout")?);
        call.run_on(op, &[x, 2, 3, 4, 5, 6, 7, 8].map(|index| call.inputs[index].clone()))
    };

    /// The lengths may come without a first h.
    "static_rnn": Rnn .inputs(4) .outputs(2) => |call| rnn(call, TimeFirst);
    /// As `static_rnn`, with the examples before the time unless i0 is 1.
    "dynamic_rnn": Rnn .inputs(4) .outputs(2) => |call| rnn(call, dynamic(call));
    /// Joined. The lengths may come without the two first h.
    "static_bidirectional_rnn": BidirectionalRnn .inputs(7) .outputs(3) => |call| bidirectional(call, TimeFirst, true);
    /// As `static_bidirectional_rnn`, but not joined, and in the layout of `dynamic_rnn`.
    "dynamic_bidirectional_rnn": BidirectionalRnn .inputs(7) .outputs(4)
        => |call| bidirectional(call, dynamic(call), false);

    "gru": Gru .inputs(5) => |call| call.run(Gru {});
    "gru_bp": GruGradient .inputs(6) .outputs(5) => |call| call.run(GruGradient {});
    "gruCell": GruCell .inputs(6) .outputs(4) => |call| call.run(GruCell {});
    "gruCell_bp": GruCellGradient .inputs(10) .outputs(6) => |call| call.run(GruCellGradient {});

    /// One step, from x [example, n], c, w [n, 3n] and the bias.
    "sruCell": Sru .inputs(4) .outputs(2) => |call| {
        let inputs = placed(call, [Some(0), Some(2), Some(3), Some(1), (call.inputs.len() > 4).then_some(4)])?;
        call.run_on(Sru { form: SruForm::Step }, &inputs)
    };
    /// For x [example, n, time] and w [3n, n].
    "sru": Sru .inputs(5) .outputs(2) .relaxed()
        => |call| call.input(3).and_then(|_| call.run(Sru { form: SruForm::Forward }));
    "sru_bp": SruGradient .inputs(8) .outputs(4) .in_place() .relaxed()
        => |call| call.input(6).and_then(|_| call.run(SruGradient { form: SruForm::Forward }));
    /// For x [time, example, n], whose second half of features runs backward. w [n, 3n] has z, f and r of each feature
    /// side by side, and the mask applies to tanh(c) too.
    "sru_bi": Sru .inputs(5) .outputs(2) .in_place() .relaxed()
        => |call| call.input(3).and_then(|_| call.run(Sru { form: SruForm::Both }));
    "sru_bi_bp": SruGradient .inputs(8) .outputs(4) .in_place() .relaxed()
        => |call| call.input(6).and_then(|_| call.run(SruGradient { form: SruForm::Both }));
}

/// The one of `choices` with this number.
fn numbered<T: Copy>(choices: &[T], number: i64, name: &str) -> Result<T> {
    let choice = usize::try_from(number).ok().and_then(|index| choices.get(index).copied());
    choice.ok_or_else(|| error!(Argument, "{name} {number} is not between 0 and {}", choices.len() - 1))
}

fn clip(limit: f64) -> Option<f64> {
    (limit > 0.0).then_some(limit)
}

/// An LSTM, and which of its optional inputs are given.
type Announced = (Lstm, [bool; 5]);

/// With the floating arguments, and with the activations that the integers from `first` on name.
fn lstm(call: &Call<'_>, first: usize) -> Result<Lstm> {
    use Squash::*;
    const ALL: [Squash; 11] =
        [Tanh, Relu, Sigmoid, Affine, LeakyRelu, ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign, Softplus];
    let activation = |index: usize| numbered(&ALL, call.int(first + index)?, "activation");
    let (&limit, constants) = call.floats.split_first().unwrap_or((&0.0, &[]));
    ensure!(limit >= 0.0, Argument, "the memory cannot be clipped to {limit}");
    Ok(Lstm {
        gate_activation: activation(0)?,
        candidate_activation: activation(1)?,
        memory_activation: activation(2)?,
        constants: constants[..constants.len().min(6)].into(),
        clip: clip(limit),
        ..Lstm::default()
    })
}

fn layer(call: &Call<'_>) -> Result<Announced> {
    use Direction::*;
    let flag = |index: usize| call.bool_or(index, false);
    let is_extended = call.bools.len() == 10;
    let op = Lstm {
        layout: numbered(&[TimeFirst, BatchFirst, TimeLast, TimeFirst], call.ints[0], "layout")?,
        direction: numbered(&[Forward, Backward, Added, Joined, Stacked], call.ints[1], "direction")?,
        gate_order: if is_extended && flag(8) { GateOrder::CandidateFirst } else { GateOrder::InputFirst },
        sequence: flag(5),
        last_output: flag(6),
        last_memory: flag(7),
        gates: is_extended && flag(9),
        ..lstm(call, 2)?
    };
    Ok((op, [0, 1, 2, 3, 4].map(flag)))
}

fn cell(call: &Call<'_>, last_memory: bool) -> Result<Announced> {
    let op = Lstm { layout: Step, sequence: false, last_output: true, last_memory, ..lstm(call, 0)? };
    Ok((op, [call.bool_or(0, false), false, true, true, call.bool_or(1, false)]))
}

fn forward(call: &Call<'_>, (op, [bias, lengths, h, c, peepholes]): Announced) -> Result<Outlines> {
    call.run_on(op, &placed(call, announced([true, true, true, bias, lengths, h, c, peepholes]))?)
}

fn backward(call: &Call<'_>, (op, [bias, lengths, h, c, peepholes]): Announced) -> Result<Outlines> {
    let Lstm { sequence, last_output, last_memory, gates, .. } = op;
    let given = [true, true, true, bias, lengths, h, c, peepholes, sequence, last_output, last_memory, gates];
    call.run_on(LstmGradient::of(op), &placed(call, announced(given))?)
}

fn projected<const RANK: usize>(call: &Call<'_>) -> Result<Outlines> {
    sizes::<RANK>(&call.inputs[0], "x")?;
    call.run(ProjectedLstm {
        use_peepholes: call.ints[0] != 0,
        use_projection: call.ints[1] != 0,
        clip: clip(call.floats[0]),
        projection_clip: clip(call.floats[1].abs()),
        forget_bias: call.floats[2],
    })
}

fn block(call: &Call<'_>, layout: SequenceLayout) -> BlockLstm {
    BlockLstm { layout, use_peepholes: call.ints[0] != 0, clip: clip(call.floats[1]), forget_bias: call.floats[0] }
}

fn dynamic(call: &Call<'_>) -> SequenceLayout {
    if call.int_or(0, 0) == 0 { BatchFirst } else { TimeFirst }
}

/// Whether the weights of that many directions are followed by first states, and by lengths.
fn extras(call: &Call<'_>, directions: usize) -> Result<[bool; 2]> {
    let rest = &call.inputs[1 + 3 * directions..];
    let has_first = rest.len() >= directions && rest[0].rank() == 2;
    let more = rest.len() - if has_first { directions } else { 0 };
    ensure!(more <= 1, Argument, "{more} inputs follow the weights and any first states");
    Ok([has_first, more == 1])
}

fn rnn(call: &Call<'_>, layout: SequenceLayout) -> Result<Outlines> {
    let [first, lengths] = extras(call, 1)?;
    call.run_on(Rnn { layout }, &placed(call, announced([true, true, true, true, first, lengths]))?)
}

fn bidirectional(call: &Call<'_>, layout: SequenceLayout, joined: bool) -> Result<Outlines> {
    let [first, lengths] = extras(call, 2)?;
    let given = [true, true, true, true, true, true, true, first, first, lengths];
    call.run_on(BidirectionalRnn { layout, joined }, &placed(call, announced(given))?)
}
