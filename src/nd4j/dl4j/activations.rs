//! Activation functions.

use super::config::Config;
use crate::error::{Result, fail};
use crate::graph::Term;
use crate::nd4j::numbered::formulas::PreciseGELU;
use crate::ops::activation::softmax::Softmax;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::*;
use crate::ops::elementwise::arithmetic::Cube;
use crate::ops::elementwise::comparison::GreaterThanOrEqual;
use crate::ops::elementwise::selection::Minimum;
use crate::ops::elementwise::transcendental::Tanh;

#[derive(Clone, Copy)]
pub enum Activation {
    Identity,
    Softmax,
    /// A formula, and its second input if it has one.
    Formula(&'static Formula, Option<f64>),
    /// Keras's rectifier.
    Rectifier {
        threshold: f64,
        slope: f64,
        most: Option<f64>,
    },
}

impl Activation {
    /// That of a layer.
    pub fn of(layer: Config<'_>) -> Result<Self> {
        match layer.optional("activation") {
            Some(name) => {
                Self::named(name.text()?, Config(&serde_json::json!({"alpha": if name.0 == "ELU" { 1 } else { 0 }})))
            }
            None => Self::described(layer.get("activationFn")?),
        }
    }

    pub fn described(config: Config<'_>) -> Result<Self> {
        let kind = config.kind()?;
        Self::named(kind.strip_prefix("Activation").unwrap_or(kind), config)
    }

    fn named(name: &str, config: Config<'_>) -> Result<Self> {
        let (plain, with) =
            (|formula| Self::Formula(formula, None), |formula, number| Self::Formula(formula, Some(number)));
        Ok(match &*name.to_lowercase() {
            "identity" => Self::Identity,
            "softmax" => Self::Softmax,
            "relu" => {
                let [threshold, slope] = ["threshold", "negativeSlope"].map(|key| config.number(key).unwrap_or(0.0));
                Self::Rectifier { threshold, slope, most: config.number("max").ok() }
            }
            "relu6" => with(&RELU6::FORMULA, 0.0),
            "lrelu" | "leakyrelu" => with(&LeakyRELU::FORMULA, config.number("alpha")?),
            // In inference DL4J takes the mean slope for a floor.
            "rrelu" => with(&RELU::FORMULA, (config.number("l")? + config.number("u")?) / 2.0),
            "thresholdedrelu" => with(&ThresholdedRELU::FORMULA, config.number("theta")?),
            "elu" => with(&ELU::FORMULA, config.number("alpha")?),
            "gelu" => plain(if config.flag("precise") { &PreciseGELU::FORMULA } else { &SigmoidGELU::FORMULA }),
            "cube" => plain(&Cube::FORMULA),
            "hardsigmoid" => plain(&HardSigmoid::FORMULA),
            "hardtanh" => plain(&HardTanh::FORMULA),
            "mish" => plain(&Mish::FORMULA),
            "rationaltanh" => plain(&RationalTanh::FORMULA),
            "rectifiedtanh" => plain(&RectifiedTanh::FORMULA),
            "selu" => plain(&SELU::FORMULA),
            "sigmoid" => plain(&Sigmoid::FORMULA),
            "softplus" => plain(&SoftPlus::FORMULA),
            "softsign" => plain(&SoftSign::FORMULA),
            "swish" => plain(&Swish::FORMULA),
            "tanh" => plain(&Tanh::FORMULA),
            _ => fail!(Unsupported, "activations of kind {name} are not supported"),
        })
    }

    pub fn is(self, name: &str) -> bool {
        matches!(self, Self::Formula(formula, None) if formula.name == name)
    }

    pub fn apply(self, x: Term<'_>) -> Result<Term<'_>> {
        self.along(x, -1)
    }

    /// With a softmax along `axis`.
    pub fn along(self, x: Term<'_>, axis: i64) -> Result<Term<'_>> {
        match self {
            Self::Identity => Ok(x),
            Self::Softmax => x.op(Softmax { axis }, &[]),
            Self::Formula(formula, None) => x.map(formula),
            Self::Formula(formula, Some(number)) => x.zip(formula, number),
            Self::Rectifier { threshold, slope, most } => {
                let y = match (threshold, slope) {
                    (0.0, 0.0) => x.map(&Rectified::FORMULA)?,
                    (0.0, _) => x.zip(&LeakyRELU::FORMULA, slope)?,
                    _ => x.when(x.zip(&GreaterThanOrEqual::FORMULA, threshold)?, ((x - threshold)? * slope)?)?,
                };
                most.map_or(Ok(y), |most| y.zip(&Minimum::FORMULA, most))
            }
        }
    }
}
