//! Recurrent layers and their cells.

mod activation;
pub mod gru;
pub mod lstm;
mod lstm_options;
pub mod lstm_variants;
mod pass;
pub mod simple;
pub mod sru;
