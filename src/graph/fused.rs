//! The ops that passes make. Each says what is computed; a plan chooses how.

use super::Constant;
use crate::kernels::inference::Geometry;
use crate::kernels::inference::attention::Attention;
use crate::kernels::inference::chain::Chain;
use crate::kernels::recurrent::lstm::Gates;

#[expect(clippy::large_enum_variant, reason = "it is always behind a pointer")]
pub enum Fused {
    /// Of x, and perhaps a residual.
    Product(Product),
    /// Of the inputs that [`Attention::run`] takes.
    Attention(Attention),
    Chain(Chain),
    /// Of the input's share of the gates, the first output and the first memory. It gives every output and the last
    /// memory.
    Recurrence(Recurrence),
}

/// `after(clamp(x ⋆ weights · scale + bias + residual))`: a dense layer or a convolution, with constant weights.
#[derive(Clone)]
pub struct Product {
    /// `[group, …, filter]`; the axes between are the taps and the channels.
    pub weights: Constant,
    pub geometry: Geometry,
    /// The axis of the channels in x and in the result, counted back from the last, which is 0.
    pub from_last: usize,
    /// For each filter.
    pub scale: Vec<f64>,
    pub bias: Vec<f64>,
    pub clamp: Option<[f32; 2]>,
    pub after: Option<Chain>,
    /// For a dense layer that quantises x: its weights are a matrix of bytes, and these are their zeros.
    pub quantises: Option<Option<Constant>>,
}

impl Product {
    pub fn new(weights: Constant, geometry: Geometry, from_last: usize) -> Self {
        let (scale, bias) = (vec![1.0; geometry.filters], vec![-0.0; geometry.filters]);
        Self { weights, geometry, from_last, scale, bias, clamp: None, after: None, quantises: None }
    }

    /// Whether each channel is a group with one filter.
    pub fn is_depthwise(&self) -> bool {
        let groups = self.weights.layout().shape()[0];
        self.quantises.is_none() && groups > 1 && groups == self.geometry.channels && groups == self.geometry.filters
    }
}

/// One direction of an LSTM with the usual activations.
pub struct Recurrence {
    /// `[gate, unit, unit]`.
    pub weights: Constant,
    pub order: Gates,
    pub peepholes: Vec<f32>,
    pub backward: bool,
}
