//! Points and the boxes that trees divide space into.

use super::same_lengths;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::rescaled;
use crate::layout::Order;
use crate::math::Number;
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// Whether the point lies in the box with this centre and these half widths.
    BoxContains "box_contains(centre, reach, point)" {
        /// Only the first so many count.
        axes: Option<usize> = None,
    }
    /// The Euclidean distance from the point to the box with these corners.
    DistanceToBox "distance_to_box(point, lowest, highest)" {}
}

fn three_vectors(inputs: &[Array]) -> Result<[Vec<f64>; 3]> {
    Ok([iter::to_vec(&inputs[0])?, iter::to_vec(&inputs[1])?, iter::to_vec(&inputs[2])?])
}

impl Operation for BoxContains {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let known = inputs.iter().map(Array::len).min().unwrap_or(0);
        match self.axes {
            Some(axes) => ensure!(axes <= known, Argument, "the number of axes {axes} is not between 0 and {known}"),
            None => same_lengths(inputs)?,
        }
        outline(DType::Bool, &[], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [centre, reach, point] = three_vectors(inputs)?;
        let is_inside = |k: usize| (centre[k] - reach[k]..=centre[k] + reach[k]).contains(&point[k]);
        iter::fill(&outputs[0], Scalar::Int((0..self.axes.unwrap_or(point.len())).all(is_inside).into()))
    }
}

impl Operation for DistanceToBox {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        same_lengths(inputs).and_then(|()| outline(inputs[0].dtype().or_float(), &[], Order::C))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [point, mut nearest, highest] = three_vectors(inputs)?;
        (0..point.len()).for_each(|k| nearest[k] = point[k].clipped(nearest[k], highest[k]));
        iter::fill(&outputs[0], Scalar::Float(rescaled::distance(&point, &nearest)))
    }
}
