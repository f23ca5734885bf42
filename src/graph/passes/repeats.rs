//! Computes once what the model asks for twice.

use std::collections::HashMap;

use smallvec::SmallVec;

use crate::dtype::DType;
use crate::error::Result;
use crate::graph::net::{Node, Op};
use crate::graph::{Id, Net};

/// Exporters give each use of a number a constant of its own.
#[derive(PartialEq, Eq, Hash)]
enum Operand {
    Value(Id),
    Number(u64, bool),
}

fn description(net: &Net, node: &Node) -> Option<String> {
    let shapes: Vec<_> = node.outputs.iter().map(|&output| (net.dtype(output), net.shape(output))).collect();
    match &node.op {
        Op::View(view) => Some(format!("{view:?} {shapes:?}")),
        Op::Typed(op) => Some(format!("{op:?} {shapes:?}")),
        Op::Fused(_) => None,
    }
}

pub fn merge(net: &mut Net) -> Result<()> {
    // The first node with some inputs is only described once there is a second.
    let mut firsts = HashMap::<SmallVec<[Operand; 3]>, usize>::new();
    let mut described = HashMap::<(usize, Option<String>), usize>::new();
    let mut is_described = vec![false; net.nodes.len()];
    for index in 0..net.nodes.len() {
        let node = net.node(index);
        let operand = |&id: &Id| match (net.dtype(id), net.number(id)) {
            (dtype @ (DType::F32 | DType::F64), Some(number)) => Operand::Number(number.to_bits(), dtype == DType::F32),
            _ => Operand::Value(id),
        };
        let first = *firsts.entry(node.inputs.iter().map(operand).collect()).or_insert(index);
        if first == index || matches!(node.op, Op::Fused(_)) {
            continue;
        }
        if !std::mem::replace(&mut is_described[first], true) {
            described.insert((first, description(net, &net.nodes[first])), first);
        }
        let earlier = *described.entry((first, description(net, &node))).or_insert(index);
        for (&old, new) in node.outputs.iter().zip(net.nodes[earlier].outputs.clone()).filter(|&(&old, new)| old != new)
        {
            if net.len(old) > 0 {
                net.replace(old, new)?;
            }
        }
    }
    Ok(())
}
