//! Random orders, parts and classes.

use super::listed_shape;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{Dims, Order, Span, resolve_axis};
use crate::math::random::Generator;
use crate::ops::{Ints, Operation, Outlines, declare, outline, real};
use crate::{iter, runtime};

declare! {
    /// x with its slices along axis 0 in a random order.
    RandomShuffle "random_shuffle(x)" { seed: Generator = Generator::fresh() }
    /// A block of x at a random place.
    RandomCrop "random_crop(x)" { shape: Ints, seed: Generator = Generator::fresh() }
    /// Draws classes from the softmax of a matrix of logits.
    RandomClasses "random_classes(logits)" {
        /// How many for each example.
        samples: usize,
        /// The axis of the examples.
        batch_axis: i64 = 0,
        dtype: DType = DType::I64,
        seed: Generator = Generator::fresh(),
    }
}

impl Operation for RandomShuffle {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        real(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        if x.len() <= 1 {
            return iter::copy(x, &outputs[0]);
        }
        let (len, mut order) = (x.shape()[0], reserved(x.shape()[0])?);
        order.extend(0..len as i64);
        for (draw, last) in (0..).zip((1..len).rev()) {
            order.swap(last, self.seed.long(draw) as usize % (last + 1));
        }
        iter::gather(x, 0, &order, &outputs[0])
    }
}

impl Operation for RandomCrop {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, shape) = (&inputs[0], listed_shape(&self.shape)?);
        let fits = shape.len() == x.rank() && shape.iter().zip(x.shape()).all(|(part, whole)| part <= whole);
        ensure!(fits, Shape, "{x} has no block of shape {shape:?}");
        outline(x.dtype(), &shape, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (mut block, generator) = (inputs[0].clone(), self.seed);
        for (axis, &size) in listed_shape(&self.shape)?.iter().enumerate() {
            let places = block.shape()[axis] - size + 1;
            block = block
                .sliced(axis, Span::run((f64::from(generator.unit(axis as u32)) * places as f64) as usize, size))?;
        }
        iter::copy(&block, &outputs[0])
    }
}

impl Operation for RandomClasses {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (logits, classes) = (&inputs[0], 1 - resolve_axis(self.batch_axis, 2)?);
        ensure!(logits.rank() == 2 && logits.shape()[classes] > 0, Shape, "{logits} is not a matrix of classes");
        let mut shape = Dims::from_slice(logits.shape());
        shape[classes] = self.samples;
        outline(self.dtype, &shape, logits.layout().order())
    }

    /// Takes the class whose logit is greatest once Gumbel noise is added.
    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let by_rows = resolve_axis(self.batch_axis, 2)? == 0;
        let [logits, output] = [&inputs[0], &outputs[0]].map(|x| if by_rows { x.clone() } else { x.transposed() });
        let (classes, samples) = (logits.shape()[1], output.shape()[1]);
        iter::write([&logits], &output, |[logits]: [&[f64]; 1], output: &mut [i64]| {
            runtime::split_mut(output, 1, classes.saturating_mul(80), |first, part| {
                for (index, chosen) in (first..).zip(part) {
                    let mut best = (0, f64::NEG_INFINITY);
                    for (class, logit) in logits[index / samples * classes..][..classes].iter().enumerate() {
                        let draw = index.wrapping_mul(classes).wrapping_add(class);
                        let unit = self.seed.for_element(draw).unit(draw as u32);
                        let score = logit - (-f64::from(unit.max(f32::MIN_POSITIVE)).ln()).ln();
                        best = if score > best.1 { (class, score) } else { best };
                    }
                    *chosen = best.0 as i64;
                }
                Ok(())
            })
        })
    }
}
