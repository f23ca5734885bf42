//! GELU in its three forms, SiLU and Mish, however they are spelled.
//!
//! A spelling is a few analytic functions of one array. Two such formulas that agree to rounding at dozens of points,
//! from near 0 to far out, are the same function.

use std::collections::BTreeSet;

use super::chains::{chain_of, link};
use crate::error::Result;
use crate::graph::net::{Node, Origin};
use crate::graph::{Id, Net};
use crate::iter::Params;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::{ExactGELU, Mish, SigmoidGELU, Swish, TanhGELU};

const KNOWN: [&Formula; 5] =
    [&ExactGELU::FORMULA, &TanhGELU::FORMULA, &SigmoidGELU::FORMULA, &Swish::FORMULA, &Mish::FORMULA];
const ARITHMETIC: [&str; 7] = ["Add", "Subtract", "Multiply", "Divide", "Square", "Cube", "Neg"];
const TRANSCENDENTAL: [&str; 6] = ["Erf", "Erfc", "Tanh", "Sigmoid", "Exp", "SoftPlus"];
/// The most nodes of a spelling.
const LONGEST: usize = 14;

pub fn recognised(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    if !node
        .typed::<crate::ops::pointwise::map::Map>()
        .is_some_and(|map| matches!(map.formula.name, "Multiply" | "Divide"))
    {
        return Ok(None);
    }
    // The values that the members read, by the places of their nodes. The latest is taken in first.
    let place = |id: Id| if let Origin::Node(index) = *net.origin(id) { (index + 1, id) } else { (0, id) };
    let (mut members, mut read, mut is_curved) = (Vec::new(), BTreeSet::from([place(node.outputs[0])]), false);
    while let Some((_, id)) = read.pop_last().filter(|_| members.len() < LONGEST) {
        let Some(member) = net.producer(id) else { break };
        let Some(name) = link(net, &member).map(|map| map.formula.name) else { break };
        if !ARITHMETIC.contains(&name) && !TRANSCENDENTAL.contains(&name) {
            break;
        }
        is_curved |= TRANSCENDENTAL.contains(&name);
        read.extend(member.inputs.iter().filter(|&&input| net.number(input).is_none()).map(|&input| place(input)));
        members.insert(0, member);
        if let Some(&(_, x)) = read.first().filter(|_| is_curved && read.len() == 1)
            && let Some(formula) = matching(net, &members)
        {
            return net.map(formula, &[x]).map(Some);
        }
    }
    Ok(None)
}

fn matching(net: &Net, members: &[Node]) -> Option<&'static Formula> {
    let (chain, _) = chain_of(net, members).filter(|(_, inputs)| inputs.len() == 1)?;
    let points: Vec<f32> = (-16..16).map(|k| 1.4f32.powi(k)).flat_map(|x| [x, -x]).collect();
    let (mut values, mut known) = (points.clone(), points.clone());
    chain.apply(&[&points], &mut values, &mut vec![0.0; chain.room()]);
    KNOWN.into_iter().find(|formula| {
        formula.single_kernel().inspect(|kernel| kernel.apply(&Params::NONE, &[&points], &mut known)).is_some()
            && (0..points.len()).all(|k| (values[k] - known[k]).abs() <= 1e-6 * points[k].abs())
    })
}
