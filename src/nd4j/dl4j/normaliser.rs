//! The normaliser that `ModelSerializer` keeps beside a network. Inputs are scaled as it says, and outputs are scaled
//! back if it was fitted to labels.

use std::collections::HashMap;

use super::layer::Signal;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::{Constant, Term};
use crate::io::{Input, stream};
use crate::iter;

/// ND4J's least deviation and least range.
const LEAST_SPREAD: f64 = 1e-5;
/// The means of blue, green and red, which is the order that ND4J's image loaders give.
const VGG_MEANS: [f64; 3] = [103.939, 116.779, 123.68];

/// `low + (high - low) * (x - origin) / spread`, with an origin and a spread for each index of axis 1, or one for all.
#[derive(Clone)]
pub struct Scaling {
    origin: Constant,
    spread: Constant,
    range: [f64; 2],
}

const UNIT: [f64; 2] = [0.0, 1.0];

impl Scaling {
    fn new(origin: &[f64], spread: &[f64], range: [f64; 2]) -> Result<Self> {
        let constant = |values: &[f64]| Array::from_slice(values, &[values.len()]).map(Constant::new);
        Ok(Self { origin: constant(origin)?, spread: constant(spread)?, range })
    }

    /// Means and deviations; or with a `range`, the least and the greatest values.
    fn read(input: &mut Input<'_>, range: Option<[f64; 2]>) -> Result<Self> {
        let (origin, mut spread) =
            (iter::to_vec::<f64>(&stream::read(input)?)?, iter::to_vec::<f64>(&stream::read(input)?)?);
        ensure!(origin.len() == spread.len(), Format, "its statistics differ in length");
        for (spread, origin) in spread.iter_mut().zip(&origin) {
            *spread = (*spread - if range.is_some() { *origin } else { 0.0 }).max(LEAST_SPREAD);
        }
        Self::new(&origin, &spread, range.unwrap_or(UNIT))
    }

    fn terms<'a>(&self, x: Term<'a>) -> Result<[Term<'a>; 2]> {
        let term = |constant| x.scope.constant(constant)?.cast(x.dtype())?.along(1, x.rank());
        Ok([term(&self.origin)?, term(&self.spread)?])
    }

    pub fn apply<'a>(&self, signal: Signal<'a>) -> Result<Signal<'a>> {
        let x = signal.x.cast(if signal.x.dtype().is_float() { signal.x.dtype() } else { DType::F32 })?;
        let ([origin, spread], [low, high]) = (self.terms(x)?, self.range);
        let y = ((x - origin)? / spread)?;
        let y = if self.range == UNIT { y } else { ((y * (high - low))? + low)? };
        Ok(signal.with(signal.mask.filter(|_| y.rank() == 3).map_or(Ok(y), |mask| y * mask.expand(1)?)?))
    }

    pub fn revert<'a>(&self, signal: Signal<'a>) -> Result<Signal<'a>> {
        let ([origin, spread], [low, high]) = (self.terms(signal.x)?, self.range);
        let y = if self.range == UNIT { signal.x } else { ((signal.x - low)? / (high - low))? };
        Ok(signal.with(((y * spread)? + origin)?))
    }
}

/// The scalings of the inputs and of the outputs, by their numbers.
#[derive(Default)]
pub struct Normaliser([HashMap<usize, Scaling>; 2]);

fn count(input: &mut Input<'_>) -> Result<usize> {
    Ok(i32::from_be_bytes(input.bytes("a count")?).max(0) as usize)
}

fn number(input: &mut Input<'_>) -> Result<f64> {
    input.bytes("a number").map(f64::from_be_bytes)
}

fn word(input: &mut Input<'_>) -> Result<String> {
    let len = u16::from_be_bytes(input.bytes("a word")?);
    Ok(String::from_utf8_lossy(input.block(len.into(), "a word")?.as_mut_slice()).into_owned())
}

impl Normaliser {
    pub fn input(&self, index: usize) -> Option<Scaling> {
        self.0[0].get(&index).cloned()
    }

    pub fn output(&self, index: usize) -> Option<Scaling> {
        self.0[1].get(&index).cloned()
    }

    pub fn read(input: &mut Input<'_>) -> Result<Self> {
        ensure!(word(input)? == "NORMALIZER" && count(input)? == 1, Unsupported, "{}", super::config::TOO_OLD);
        let kind = word(input)?;
        let only = |scaling: Scaling| Self([[(0, scaling)].into(), HashMap::new()]);
        match &*kind {
            "STANDARDIZE" | "MIN_MAX" | "MULTI_STANDARDIZE" | "MULTI_MIN_MAX" => {
                let fits_labels = input.bytes("a flag")? != [0];
                let counts =
                    if kind.starts_with("MULTI") { [count(input)?, count(input)?] } else { [1, fits_labels.into()] };
                let range = if kind.ends_with("MAX") { Some([number(input)?, number(input)?]) } else { None };
                let mut side = |count: usize| {
                    (0..count).map(|index| Ok((index, Scaling::read(input, range)?))).collect::<Result<_>>()
                };
                Ok(Self([side(counts[0])?, side(counts[1])?]))
            }
            "IMAGE_MIN_MAX" => {
                let range = [number(input)?, number(input)?];
                Scaling::new(&[0.0], &[number(input)?], range).map(only)
            }
            "IMAGE_VGG16" => Scaling::new(&VGG_MEANS, &[1.0], UNIT).map(only),
            "MULTI_HYBRID" => Self::hybrid(input),
            _ => fail!(Unsupported, "normalisers of kind {kind} are not supported"),
        }
    }

    /// The statistics of both sides, then the strategy of each side, and then those of single arrays. A kind is 0 for
    /// none, 1 for standardising and 2 for a range.
    fn hybrid(input: &mut Input<'_>) -> Result<Self> {
        let strategy = |input: &mut Input<'_>| match count(input)? {
            0 => Ok(None),
            1 => Ok(Some(UNIT)),
            _ => Result::Ok(Some([number(input)?, number(input)?])),
        };
        let mut sides = Self::default();
        for side in &mut sides.0 {
            for _ in 0..count(input)? {
                let (index, kind) = (count(input)?, count(input)?);
                if kind != 0 {
                    side.insert(index, Scaling::read(input, (kind == 2).then_some(UNIT))?);
                }
            }
        }
        for side in &mut sides.0 {
            let range = strategy(input)?.unwrap_or(UNIT);
            side.values_mut().for_each(|scaling| scaling.range = range);
        }
        for side in &mut sides.0 {
            for _ in 0..count(input)? {
                if let (Some(scaling), Some(range)) = (side.get_mut(&count(input)?), strategy(input)?) {
                    scaling.range = range;
                }
            }
        }
        Ok(sides)
    }
}
