//! ND4J's named ("custom") ops. Each family is one file with one list of descriptors.

mod activation;
mod cluster;
mod create;
mod gradient;
mod graph;
mod hash;
mod image;
mod index;
mod linalg;
mod loss;
mod mask;
mod network;
mod pointwise;
mod reduce;
mod sampling;
mod shape;
mod text;
mod updater;

use std::ops::Range;

use self::text::numbering::Numbered;
use super::{Call, Operation, Outlines};
use crate::array::Array;
use crate::error::{Result, ensure};

/// Every family's list.
pub(super) const FAMILIES: &[&[Op]] = &[
    activation::affine::OPS,
    activation::functions::OPS,
    activation::rectifiers::OPS,
    activation::softmax::OPS,
    cluster::OPS,
    create::constant::OPS,
    create::indicator::OPS,
    create::sequence::OPS,
    graph::absent::OPS,
    graph::control::OPS,
    graph::debug::OPS,
    hash::OPS,
    image::boxes::OPS,
    image::colour::OPS,
    image::crop::OPS,
    image::patches::OPS,
    image::resize::OPS,
    index::gather::OPS,
    index::histogram::OPS,
    index::partition::OPS,
    index::ranking::OPS,
    index::scatter::OPS,
    index::segment::OPS,
    index::slice::OPS,
    index::unique::OPS,
    linalg::axpy::OPS,
    linalg::batched::OPS,
    linalg::cross::OPS,
    linalg::decomposition::OPS,
    linalg::diagonal::OPS,
    linalg::product::OPS,
    linalg::systems::OPS,
    loss::ctc::OPS,
    loss::pointwise::OPS,
    loss::softmax::OPS,
    loss::vectors::OPS,
    mask::OPS,
    network::attention::OPS,
    network::attention_heads::OPS,
    network::batch_norm::OPS,
    network::compression::OPS,
    network::layer_norm::OPS,
    network::recurrent::gru::OPS,
    network::recurrent::lstm::OPS,
    network::recurrent::lstm_variants::OPS,
    network::recurrent::simple::OPS,
    network::recurrent::sru::OPS,
    network::response_norm::OPS,
    network::spatial::columns::OPS,
    network::spatial::convolution::OPS,
    network::spatial::dilation::OPS,
    network::spatial::pooling::OPS,
    network::spatial::upsampling::OPS,
    network::word2vec::OPS,
    pointwise::binary::OPS,
    pointwise::binary_gradients::OPS,
    pointwise::conversion::OPS,
    pointwise::merge::OPS,
    pointwise::quantise::OPS,
    pointwise::special::OPS,
    pointwise::unary::OPS,
    reduce::clip::OPS,
    reduce::gradients::OPS,
    reduce::maximum::OPS,
    reduce::position::OPS,
    reduce::predicates::OPS,
    reduce::scan::OPS,
    reduce::statistics::OPS,
    reduce::values::OPS,
    sampling::distributions::OPS,
    sampling::dropout::OPS,
    sampling::selection::OPS,
    shape::blocks::OPS,
    shape::join::OPS,
    shape::measure::OPS,
    shape::pad::OPS,
    shape::rearrange::OPS,
    shape::replicate::OPS,
    shape::reshape::OPS,
    shape::split::OPS,
    text::decode::OPS,
    text::split::OPS,
    updater::OPS,
];

/// The counts that ND4J's catalogue lists for an op, and that its Java acts on. A positive count is a minimum,
/// 0 demands nothing, -1 is "at least one" and -2 is "any number".
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// Input arrays.
    pub inputs: i32,
    /// Output arrays.
    pub outputs: i32,
    /// Floating arguments.
    pub floats: i32,
    /// Integer arguments.
    pub ints: i32,
    /// Whether Java may ask for an in-place call.
    pub in_place: bool,
}

/// All there is to say about a named op.
pub struct Op {
    /// The name, from which the hash follows.
    pub name: &'static str,
    /// Other names for the same hash.
    pub synonyms: &'static [&'static str],
    /// One or two sentences for the op reference: inputs, arguments and result.
    pub summary: &'static str,
    /// See [`Counts`].
    pub counts: Counts,
    /// False for the ops that ND4J lists with hash -1.
    pub hashed: bool,
    shapes: fn(&Call<'_>) -> Result<Outlines>,
    run: fn(&Call<'_>, &[Array]) -> Result<()>,
    checks_counts: bool,
    moved: Range<usize>,
    handles_overlap: bool,
    reads_outputs: fn(&Call<'_>) -> bool,
}

impl Op {
    /// An op with one input, one output and no required argument. See [`Operation`] for the two functions,
    /// which may index as many inputs and arguments as the counts demand.
    const fn new(
        name: &'static str,
        summary: &'static str,
        shapes: fn(&Call<'_>) -> Result<Outlines>,
        run: fn(&Call<'_>, &[Array]) -> Result<()>,
    ) -> Self {
        let counts = Counts { inputs: 1, outputs: 1, floats: 0, ints: 0, in_place: false };
        Self {
            name,
            synonyms: &[],
            summary,
            counts,
            shapes,
            run,
            hashed: true,
            checks_counts: true,
            moved: 0..0,
            handles_overlap: false,
            reads_outputs: |_| false,
        }
    }

    const fn synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    const fn inputs(self, inputs: i32) -> Self {
        Self { counts: Counts { inputs, ..self.counts }, ..self }
    }

    const fn outputs(self, outputs: i32) -> Self {
        Self { counts: Counts { outputs, ..self.counts }, ..self }
    }

    const fn floats(self, floats: i32) -> Self {
        Self { counts: Counts { floats, ..self.counts }, ..self }
    }

    const fn ints(self, ints: i32) -> Self {
        Self { counts: Counts { ints, ..self.counts }, ..self }
    }

    const fn in_place(self) -> Self {
        Self { counts: Counts { in_place: true, ..self.counts }, ..self }
    }

    const fn unhashed(self) -> Self {
        Self { hashed: false, ..self }
    }

    /// For an op that has a form with fewer inputs or arguments than its counts say, and so checks them itself.
    const fn relaxed(self) -> Self {
        Self { checks_counts: false, ..self }
    }

    /// For an op whose results hold only elements of these inputs, which may then be strings.
    const fn moves(self, moved: Range<usize>) -> Self {
        Self { moved, ..self }
    }

    /// See [`Operation::reads_outputs`].
    const fn reads_outputs_if(self, reads_outputs: fn(&Call<'_>) -> bool) -> Self {
        Self { reads_outputs, ..self }
    }

    /// See [`Operation::handles_overlap`].
    const fn overlap_safe(self) -> Self {
        Self { handles_overlap: true, ..self }
    }
}

impl Operation for Op {
    fn name(&self) -> &'static str {
        self.name
    }

    fn shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        for (what, count, given) in [
            ("inputs", self.counts.inputs, call.inputs.len()),
            ("floating arguments", self.counts.floats, call.floats.len()),
            ("integer arguments", self.counts.ints, call.ints.len()),
        ] {
            let least = if count == -1 { 1 } else { count.max(0) as usize };
            ensure!(
                given >= least || !self.checks_counts,
                Argument,
                "too few {what}: {given} given, at least {least} needed"
            );
        }
        match Numbered::of(call, &self.moved) {
            None => (self.shapes)(call),
            Some(numbered) => numbered?.outlines(self.shapes),
        }
    }

    fn run(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        match Numbered::of(call, &self.moved) {
            None => (self.run)(call, outputs),
            Some(numbered) => numbered?.run(self.run, outputs),
        }
    }

    fn handles_overlap(&self) -> bool {
        self.handles_overlap
    }

    fn reads_outputs(&self, call: &Call<'_>) -> bool {
        (self.reads_outputs)(call)
    }
}
