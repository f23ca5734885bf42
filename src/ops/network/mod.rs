//! Layers of networks, and their gradients.

pub mod attention;
pub mod attention_heads;
pub mod attention_plan;
pub mod batch_norm;
pub mod layer_norm;
pub mod operands;
pub mod recurrent;
pub mod response_norm;
pub mod spatial;

pub const LISTS: &[&[&super::Declaration]] = &[
    attention::ALL,
    attention_heads::ALL,
    batch_norm::ALL,
    layer_norm::ALL,
    recurrent::gru::ALL,
    recurrent::lstm::ALL,
    recurrent::lstm_variants::ALL,
    recurrent::simple::ALL,
    recurrent::sru::ALL,
    response_norm::ALL,
    spatial::columns::ALL,
    spatial::convolution::ALL,
    spatial::dilation::ALL,
    spatial::pooling::ALL,
    spatial::upsampling::ALL,
];
