//! Reductions and scans, what is built on them, and their gradients.

pub mod clip;
pub mod gradients;
pub mod maximum;
pub mod position;
pub mod predicates;
pub mod scan;
pub mod statistics;
pub mod values;

use crate::ops::Call;

/// Switch number `index`: a boolean argument, or if there is none at all, a floating one.
fn switch(call: &Call<'_>, index: usize) -> bool {
    if call.bools.is_empty() { call.float_or(index, 0.0) != 0.0 } else { call.bool_or(index, false) }
}
