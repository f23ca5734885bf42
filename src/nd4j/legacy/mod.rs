//! Named ops that still read ND4J's arguments themselves.
#![allow(dead_code)]

// Group A.
//
pub mod create;
pub mod hash;
pub mod index;
pub mod mask;
pub mod shape;
pub mod text;
//

// Group B.
//
pub mod cluster;
pub mod network;
pub mod sampling;
pub mod updater;
//

// Group C.
//
pub mod graph;
pub mod image;
pub mod linalg;
pub mod loss;
//

use std::ops::Range;

use super::Call;
pub use super::named::NamedOp as Op;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::ops::{self, Declaration, Declared, Operation, Outlines};

pub(super) const LISTS: &[&[Op]] = &[
    // Group A.
    //
    create::constant::OPS,
    create::indicator::OPS,
    create::sequence::OPS,
    hash::OPS,
    index::gather::OPS,
    index::histogram::OPS,
    index::partition::OPS,
    index::ranking::OPS,
    index::scatter::OPS,
    index::segment::OPS,
    index::slice::OPS,
    index::unique::OPS,
    mask::OPS,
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
    //
    // Group B.
    //
    cluster::OPS,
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
    sampling::distributions::OPS,
    sampling::dropout::OPS,
    sampling::selection::OPS,
    updater::OPS,
    //
    // Group C.
    //
    graph::absent::OPS,
    graph::control::OPS,
    graph::debug::OPS,
    image::boxes::OPS,
    image::colour::OPS,
    image::crop::OPS,
    image::patches::OPS,
    image::resize::OPS,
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
    //
];

#[derive(Clone, Copy)]
pub struct Parts {
    shapes: fn(&Call<'_>) -> Result<Outlines>,
    run: fn(&Call<'_>, &[Array]) -> Result<()>,
    moved: [usize; 2],
    handles_overlap: bool,
    reads_outputs: fn(&Call<'_>) -> bool,
}

impl Op {
    const fn new(
        name: &'static str,
        summary: &'static str,
        shapes: fn(&Call<'_>) -> Result<Outlines>,
        run: fn(&Call<'_>, &[Array]) -> Result<()>,
    ) -> Self {
        let mut op = Self::declared(name, None, summary, shapes);
        op.legacy = Some(Parts { shapes, run, moved: [0, 0], handles_overlap: false, reads_outputs: |_| false });
        op
    }

    const fn moves(mut self, moved: Range<usize>) -> Self {
        self.legacy.as_mut().unwrap().moved = [moved.start, moved.end];
        self
    }

    const fn reads_outputs_if(mut self, reads_outputs: fn(&Call<'_>) -> bool) -> Self {
        self.legacy.as_mut().unwrap().reads_outputs = reads_outputs;
        self
    }

    const fn overlap_safe(mut self) -> Self {
        self.legacy.as_mut().unwrap().handles_overlap = true;
        self
    }
}

struct Adapter<'a>(&'a Parts, &'a Call<'a>, Declaration);

impl Parts {
    pub(super) fn submit(&self, call: &Call<'_>) -> Result<Outlines> {
        let mut declaration = Declaration::new("legacy()").moves(self.moved[0]..self.moved[1]);
        (declaration.arity, declaration.handles_overlap) = ([0, usize::MAX], self.handles_overlap);
        call.run(Adapter(self, call, declaration))
    }
}

impl Declared for Adapter<'_> {
    fn declaration(&self) -> &Declaration {
        &self.2
    }
}

impl Operation for Adapter<'_> {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        (self.0.shapes)(&Call { inputs, ..*self.1 })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        (self.0.run)(&Call { inputs, ..*self.1 }, outputs)
    }

    fn reads_outputs(&self) -> bool {
        (self.0.reads_outputs)(self.1)
    }
}

impl Call<'_> {
    fn like_broadcast(&self, dtype: DType) -> Result<Outlines> {
        ops::like_broadcast(self.inputs, dtype)
    }

    fn like_first(&self, dtype: DType) -> Result<Outlines> {
        ops::outline_like(self.input(0)?, dtype)
    }

    fn like_inputs(&self, count: usize) -> Result<Outlines> {
        (0..count).map(|index| self.input(index).and_then(|input| ops::like(input, input.dtype()))).collect()
    }
}

fn floating(call: &Call<'_>) -> Result<Outlines> {
    ops::floating(&call.inputs[0])
}

fn real(call: &Call<'_>) -> Result<Outlines> {
    ops::real(call.input(0)?)
}

fn gradient(call: &Call<'_>) -> Result<Outlines> {
    ops::gradient::outline_for(&call.inputs[0], &call.inputs[1])
}

fn class_axis(call: &Call<'_>) -> Result<crate::layout::Axes> {
    ops::activation::softmax::class_axis(call.int_or(0, -1), &call.inputs[0])
}
