//! The ops that move no element, since their results can be other layouts over their inputs.

use crate::error::Result;
use crate::layout::{Dims, Layout, Span};

/// The shape of the result completes each.
#[derive(Clone, Debug)]
pub enum View {
    Reshape,
    Permute(Dims<i64>),
    Slice(usize, Span),
    Broadcast,
}

impl View {
    /// The view of `shape` over `layout`, and the offset of its first element. `None` if only a copy could have it.
    pub fn of(&self, layout: &Layout, shape: &[usize]) -> Result<Option<(Layout, isize)>> {
        Ok(match self {
            Self::Reshape => layout.reshaped(shape)?.map(|layout| (layout, 0)),
            Self::Permute(axes) => Some((layout.permuted(axes)?, 0)),
            Self::Slice(axis, span) => Some(layout.sliced(*axis, *span)?),
            Self::Broadcast => Some((layout.broadcast(shape)?, 0)),
        })
    }
}
