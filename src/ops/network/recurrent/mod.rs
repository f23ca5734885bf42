//! Recurrent layers and their cells.

pub mod activation;
pub mod gru;
pub mod lstm;
mod lstm_passes;
mod lstm_plan;
pub mod lstm_variants;
pub mod pass;
pub mod simple;
pub mod sru;
