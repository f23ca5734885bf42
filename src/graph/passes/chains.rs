//! Elementwise ops that only feed each other, as one pass over memory.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::graph::Net;
use crate::graph::fused::Fused;
use crate::graph::net::{Ids, Node, Origin};
use crate::kernels::inference::chain::{Chain, Link, Operand};
use crate::ops::pointwise::map::Map;

/// The most links of a chain.
const LONGEST: usize = 16;

/// The map that `node` is, if it can be a link.
pub(super) fn link<'a>(net: &Net, node: &'a Node) -> Option<&'a Map> {
    let fits = net.is_single(node.outputs[0]) && node.inputs.len() <= 3;
    net.floating_map(node).filter(|map| fits && map.formula.single_kernel().is_some())
}

/// The chain of `members`, which are in order, and its inputs.
pub(super) fn chain_of(net: &Net, members: &[Node]) -> Option<(Chain, Ids)> {
    let (mut links, mut inputs) = (Vec::new(), Ids::new());
    for (index, member) in members.iter().enumerate() {
        let operand =
            |&id: &_| match (members[..index].iter().position(|earlier| earlier.outputs[0] == id), net.number(id)) {
                (Some(link), _) => Operand::Link(link),
                (_, Some(number)) => Operand::Scalar(number as f32),
                _ => Operand::Input(inputs.iter().position(|&known| known == id).unwrap_or_else(|| {
                    inputs.push(id);
                    inputs.len() - 1
                })),
            };
        let map = link(net, member)?;
        let operands = member.inputs.iter().map(operand).collect();
        links.push(Link { kernel: map.formula.single_kernel()?, params: map.params, operands });
    }
    Some((Chain(links), inputs))
}

pub fn fuse(net: &mut Net) -> Result<()> {
    for index in (0..net.nodes.len()).rev() {
        let last = net.node(index);
        let (output, shape) = (last.outputs[0], net.shape(last.outputs[0]));
        if net.uses(output) == 0 || link(net, &last).is_none() {
            continue;
        }
        // For each node that the members read, how often they do. All readers of the latest have been seen.
        let (mut members, mut read) = (Vec::new(), BTreeMap::from([(index, net.uses(output))]));
        while let Some((place, count)) = read.pop_last().filter(|_| members.len() < LONGEST) {
            let node = net.node(place);
            if link(net, &node).is_some() && net.uses(node.outputs[0]) == count && net.shape(node.outputs[0]) == shape {
                for &input in &node.inputs {
                    if let Origin::Node(earlier) = *net.origin(input) {
                        *read.entry(earlier).or_default() += 1;
                    }
                }
                members.insert(0, node);
            }
        }
        if let Some((chain, inputs)) = chain_of(net, &members).filter(|_| members.len() > 1) {
            net.label = last.label;
            net.fuse(Fused::Chain(chain), &inputs, &shape).and_then(|new| net.replace(output, new))?;
        }
    }
    Ok(())
}
