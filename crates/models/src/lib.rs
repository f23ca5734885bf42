//! Compiles the library's own lock-free files against `loom`, which runs each test under every schedule with up to
//! [`PREEMPTIONS`] preemptions, and under every reordering of memory that it models.

#![cfg(test)]
#![allow(dead_code, unused_imports, unused_macros, reason = "the models use only part of each file")]

mod buffer;
mod layout;
mod runtime;
mod sync;

#[path = "../../../src/error.rs"]
mod error;

use nativeops::{dtype, os, stats};

const PREEMPTIONS: usize = 3;

fn model(test: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(PREEMPTIONS);
    builder.check(test);
}
