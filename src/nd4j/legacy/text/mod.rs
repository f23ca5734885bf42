//! Ops on strings and on sequences of labels.

pub mod decode;
pub mod split;
