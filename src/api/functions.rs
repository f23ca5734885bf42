//! Generated.

/// Options.
pub mod options {}
