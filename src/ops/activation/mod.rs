//! Activation functions with parameters, the affine layers before them, and their gradients.

pub mod affine;
pub mod rectifiers;
pub mod softmax;

pub const LISTS: &[&[&super::Declaration]] = &[affine::ALL, rectifiers::ALL, softmax::ALL];
