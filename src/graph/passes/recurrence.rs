//! An LSTM as one product for the inputs of all steps, and the steps themselves.

use crate::dtype::DType;
use crate::error::Result;
use crate::graph::fused::{Fused, Recurrence};
use crate::graph::net::{Node, Op};
use crate::graph::{Id, Net};
use crate::iter;
use crate::kernels::recurrent::lstm::Gates;
use crate::layout::Order;
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::inputs::is_absent;
use crate::ops::network::recurrent::activation::Squash;
use crate::ops::network::recurrent::lstm::{Direction, GateOrder, Lstm};
use crate::ops::network::recurrent::pass::SequenceLayout;
use crate::ops::outline;
use crate::ops::shape::join::Stack;

/// x, wx, wr, bias, lengths, h, c and the peepholes.
type Operands = [Option<Id>; 8];

pub fn split(net: &mut Net) -> Result<()> {
    for index in 0..net.nodes.len() {
        let node = net.node(index);
        let Some((op, operands)) = usual(net, &node) else { continue };
        net.label = node.label.clone();
        let wanted = [op.sequence, op.last_output, op.last_memory];
        let results = layer(net, op, operands)?.into_iter().zip(wanted).filter(|&(_, wanted)| wanted);
        node.outputs.iter().zip(results).try_for_each(|(&old, (new, _))| net.replace(old, new))?;
    }
    Ok(())
}

fn usual<'a>(net: &Net, node: &'a Node) -> Option<(&'a Lstm, Operands)> {
    let op = node.typed::<Lstm>()?;
    let given = |place: usize| {
        node.inputs.get(place).copied().filter(|&id| net.seen(id, 0).is_ok_and(|seen| !is_absent(&seen)))
    };
    let operands: Operands = std::array::from_fn(given);
    let functions = [op.gate_activation, op.candidate_activation, op.memory_activation];
    let is_usual = functions == [Squash::Sigmoid, Squash::Tanh, Squash::Tanh] && op.clip.is_none() && !op.gates;
    let are_constant = [2, 7].iter().all(|&place| operands[place].is_none_or(|id| net.as_constant(id).is_some()));
    let are_single = operands.iter().flatten().all(|&id| net.is_single(id) && net.len(id) > 0);
    (is_usual && are_constant && are_single && operands[4].is_none() && op.layout != SequenceLayout::Step)
        .then_some((op, operands))
}

/// Every output, the last output and the last memory.
fn layer(net: &mut Net, op: &Lstm, mut operands: Operands) -> Result<[Id; 3]> {
    let [inward, outward] = match op.layout {
        SequenceLayout::BatchFirst => [[1, 0, 2], [1, 0, 2]],
        SequenceLayout::TimeLast => [[2, 0, 1], [1, 2, 0]],
        _ => [[0, 1, 2]; 2],
    };
    operands[0] = operands[0].map(|x| net.permute(x, &inward)).transpose()?;
    let order = if op.gate_order == GateOrder::InputFirst { Gates::InputFirst } else { Gates::CandidateFirst };
    if matches!(op.direction, Direction::Forward | Direction::Backward) {
        let [sequence, output, memory] = direction(net, order, operands, op.direction == Direction::Backward)?;
        return Ok([net.permute(sequence, &outward)?, output, memory]);
    }
    let mut side = |index: usize| {
        let mut own = operands;
        for operand in own[1..].iter_mut().flatten() {
            *operand = net.pick(*operand, 0, index)?;
        }
        direction(net, order, own, index == 1)
    };
    let (first, second) = (side(0)?, side(1)?);
    let pair = |place: usize| [first[place], second[place]];
    let sequence = match op.direction {
        Direction::Added => net.map(&Add::FORMULA, &pair(0)).and_then(|sum| net.permute(sum, &outward))?,
        Direction::Joined => net.concat(&pair(0), 2).and_then(|joined| net.permute(joined, &outward))?,
        _ => net.op(Stack { axis: 1, dtype: None }, &pair(0))?,
    };
    Ok([sequence, net.op(Stack::default(), &pair(1))?, net.op(Stack::default(), &pair(2))?])
}

/// x is `[time, example, feature]`.
fn direction(net: &mut Net, order: Gates, operands: Operands, backward: bool) -> Result<[Id; 3]> {
    let [Some(x), Some(wx), Some(wr), bias, _, output, memory, peepholes] = operands else {
        unreachable!("they are needed")
    };
    let (steps, state) = (net.shape(x)[0], [net.shape(x)[1], net.shape(wr)[0]]);
    let mut gates = net.matmul(x, wx)?;
    if let Some(bias) = bias {
        gates = net.map(&Add::FORMULA, &[gates, bias])?;
    }
    let zeros = net.array(crate::array::Array::zeros(DType::F32, &state, Order::C)?)?;
    let weights = net.reshape(wr, &[state[1], 4, state[1]]).and_then(|weights| net.permute(weights, &[1, 0, 2]))?;
    let op = Recurrence {
        weights: net.as_constant(weights).expect("a view of a constant").clone(),
        peepholes: peepholes.map_or(Ok(vec![0.0; 3 * state[1]]), |id| iter::to_vec(&net.known(id)?))?,
        order,
        backward,
    };
    let outlines =
        [&outline(DType::F32, &[steps, state[0], state[1]], Order::C)?[..], &outline(DType::F32, &state, Order::C)?]
            .concat();
    let inputs = [gates, output.unwrap_or(zeros), memory.unwrap_or(zeros)];
    let results = net.push(Op::Fused(Fused::Recurrence(op).into()), &inputs, &outlines)?;
    Ok([results[0], net.pick(results[0], 0, if backward { 0 } else { steps - 1 })?, results[1]])
}
