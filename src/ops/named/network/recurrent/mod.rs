//! Recurrent layers and their cells.

mod activation;
pub mod gru;
pub mod lstm;
pub mod lstm_variants;
mod pass;
pub mod simple;
pub mod sru;
