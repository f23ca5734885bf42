//! What the values of a loss are computed from before they are weighted, and where their gradients go.

use crate::array::Array;
use crate::error::Result;
use crate::iter;
use crate::layout::Axes;
use crate::ops::steps::Steps;

/// What an unweighted loss is computed from.
pub struct Operands<'a> {
    pub predictions: &'a Array,
    pub labels: &'a Array,
    /// The axes that one value of the loss spans.
    pub axes: Axes,
    pub steps: Steps,
}

/// Gives the unweighted values of a loss, with the axes kept, and writes the gradients if they are wanted.
type Values<'a> = &'a dyn Fn(Option<Gradients<'_>>) -> Result<Array>;

impl Operands<'_> {
    /// Calls `values` for the gradients. It may read that of the predictions back.
    pub fn differentiate(
        &self,
        values: Values<'_>,
        scale: &Array,
        predictions: &Array,
        labels: &Array,
    ) -> Result<Array> {
        if predictions.dtype() == self.steps.dtype {
            return values(Some(Gradients { scale, predictions, labels }));
        }
        let exact = Array::unfilled(self.steps.dtype, predictions.shape())?;
        let values = self.differentiate(values, scale, &exact, labels)?;
        iter::copy(&exact, predictions).map(|()| values)
    }
}

/// Where the gradients of the sum of `scale` times the loss go.
pub struct Gradients<'a> {
    /// Broadcasts to the predictions, and is constant along the axes of the loss.
    pub scale: &'a Array,
    pub predictions: &'a Array,
    pub labels: &'a Array,
}
