//! Arithmetic on single values, written without branches where it is hot, so that loops over it vectorise.

pub mod cast;
pub mod condition;
pub mod elementary;
pub mod float8;
pub mod gamma;
mod number;
pub mod random;
pub mod sampling;
pub mod special;
pub mod trigonometry;

pub use cast::Cast;
pub use condition::Condition;
pub use number::{Float, Number};
