//! Rewrites of a net that change no answer beyond rounding. Each stands alone: without any of them a model only runs
//! more slowly. Nodes that nothing needs are dropped after each.

mod activations;
mod attention;
mod canonical;
mod chains;
mod epilogues;
mod layer_norm;
mod patterns;
mod products;
mod quantised;
mod recurrence;
mod repeats;

use super::net::Node;
use super::{Id, Net};
use crate::error::Result;

pub struct Pass {
    pub name: &'static str,
    pub(super) run: fn(&mut Net) -> Result<()>,
}

/// Those that only simplify come first, then those that recognise a formula, and last those that fuse.
pub const ALL: &[Pass] = &[
    Pass { name: "canonical", run: |net| rewrite(net, canonical::simplified) },
    Pass { name: "repeats", run: repeats::merge },
    Pass { name: "layer norm", run: |net| rewrite(net, layer_norm::recognised) },
    Pass { name: "activations", run: |net| rewrite(net, activations::recognised) },
    Pass { name: "attention", run: |net| rewrite(net, attention::recognised) },
    Pass { name: "recurrence", run: recurrence::split },
    Pass { name: "products", run: |net| rewrite(net, products::with_constant_weights) },
    Pass { name: "quantised", run: |net| rewrite(net, quantised::recognised) },
    Pass { name: "epilogues", run: |net| rewrite(net, epilogues::absorbed) },
    Pass { name: "chains", run: chains::fuse },
    Pass { name: "functions", run: |net| rewrite(net, epilogues::with_function) },
];

/// Offers `rule` each node with one output, in order, and puts what it gives in that output's place.
fn rewrite(net: &mut Net, rule: fn(&mut Net, &Node) -> Result<Option<Id>>) -> Result<()> {
    for index in 0..net.nodes.len() {
        let node = net.node(index);
        if let [output] = node.outputs[..]
            && net.uses(output) > 0
        {
            net.label = node.label.clone();
            rule(net, &node)?.map_or(Ok(()), |new| net.replace(output, new))?;
        }
    }
    Ok(())
}
