//! Whole models: graphs with dynamic axes, the passes that rewrite them, and the plans that run them.
//!
//! An importer gives a [`Graph`], whose nodes are [`Rule`]s. Once the shapes of the inputs are known, each rule adds
//! typed ops to a [`Net`], in which every shape is known and constants fold. The [`passes`] rewrite that, and a plan
//! gives its values their layouts and places, and its ops their kernels.

#![allow(missing_docs, reason = "this is no API")]

mod compose;
mod constant;
mod fused;
mod locked;
mod model;
mod net;
pub mod passes;
mod plan;
mod profile;
mod runner;
mod source;
mod term;
mod view;

pub use constant::Constant;
pub use model::{Model, Port, Size};
use net::{Id, Net};
pub use profile::{Profile, Report};
pub use runner::Runner;
pub use source::{Constants, Graph, MAX_NESTING, MAX_NODES, Rule, Source, Values, rule};
pub use term::{Operand, Scope, Term};
