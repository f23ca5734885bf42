//! Dropout. The mask follows from the seed alone, so the gradient can draw it again.

use super::listed_shape;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::random::generate;
use crate::layout::Dims;
use crate::math::random::Generator;
use crate::ops::elementwise::selection::Kept;
use crate::ops::gradient::{incoming, outline_for};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, declare, floating};

declare! {
    /// 0 with probability `rate`, and else x / (1 − rate).
    Dropout "dropout(x)" .function(1) .overlap_safe() { rate: f64, seed: Generator = Generator::fresh() }
    /// scale · x with probability `keep`, and else 0.
    RandomMask "random_mask(x)" .overlap_safe() {
        keep: f64,
        scale: f64 = 1.0,
        /// That of the mask, which broadcasts to x, if not that of x.
        shape: Option<Ints> = None,
        seed: Generator = Generator::fresh(),
    }
    /// The gradient of `random_mask` with the same seed.
    RandomMaskGradient "random_mask_gradient(x, dy)" {
        keep: f64,
        scale: f64 = 1.0,
        shape: Option<Ints> = None,
        seed: Generator,
    }
}

impl RandomMask {
    fn mask_shape(&self, x: &Array) -> Result<Dims> {
        ensure!((0.0..=1.0).contains(&self.keep), Argument, "keep must be between 0 and 1, not {}", self.keep);
        let shape = self.shape.as_deref().map_or_else(|| Ok(Dims::from_slice(x.shape())), listed_shape)?;
        let stretches = shape.iter().rev().zip(x.shape().iter().rev()).all(|(&size, &full)| size == 1 || size == full);
        ensure!(stretches && shape.len() <= x.rank(), Shape, "a mask of shape {shape:?} does not broadcast to {x}");
        Ok(shape)
    }

    /// Applies the mask for `x` to `values`.
    fn apply(&self, x: &Array, values: &Array, output: &Array) -> Result<()> {
        if output.is_empty() {
            return Ok(());
        }
        let units = Array::unfilled(DType::F32, &self.mask_shape(x)?)?;
        iter::write([], &units, |[]: [&[f32]; 0], units| {
            generate(self.seed, units, &[], 3, |generator, i, _, _| generator.unit(i as u32))
        })?;
        Steps::of(x.dtype()).with([self.keep, self.scale]).write(&Kept::FORMULA, &[values, &units], output)
    }
}

impl Operation for RandomMask {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.mask_shape(&inputs[0]).and_then(|_| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.apply(&inputs[0], &inputs[0], &outputs[0])
    }
}

impl Operation for Dropout {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!((0.0..=1.0).contains(&self.rate), Argument, "the rate must be between 0 and 1, not {}", self.rate);
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let keep = 1.0 - self.rate;
        RandomMask { keep, scale: keep.recip(), shape: None, seed: self.seed }.run(inputs, outputs)
    }
}

impl RandomMaskGradient {
    fn mask(&self) -> RandomMask {
        RandomMask { keep: self.keep, scale: self.scale, shape: self.shape.clone(), seed: self.seed }
    }
}

impl Operation for RandomMaskGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.mask().mask_shape(&inputs[0]).and_then(|_| outline_for(&inputs[0], &inputs[1]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, dx) = (&inputs[0], &outputs[0]);
        if dx.is_empty() { Ok(()) } else { self.mask().apply(x, &incoming(&inputs[1], x.shape())?, dx) }
    }
}
