//! The layers of neural networks, and their gradients.

pub mod attention;
pub mod attention_heads;
pub mod batch_norm;
pub mod compression;
pub mod layer_norm;
mod operands;
pub mod recurrent;
pub mod response_norm;
pub mod spatial;
pub mod word2vec;
