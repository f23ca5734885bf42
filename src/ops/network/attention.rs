//! Dot-product attention.

use super::attention_plan::Plan;
use super::operands::{expect_shape, floating_dtype, gradients, result_dtype};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, Within, ensure, error};
use crate::iter;
use crate::kernels::blas::flipped;
use crate::kernels::softmax::softmax;
use crate::layout::{Axes, Dims, Order, broadcast_shapes};
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::elementwise::selection::Select;
use crate::ops::inputs::optional;
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// softmax(query keyᵀ · scale + mask) value, for arrays […, length, features] whose leading axes broadcast. The
    /// mask broadcasts to […, queries, keys]; it is floating, or true where a query may attend to a key. A query that
    /// may attend to none gives zeros.
    Attention "attention(query, key, value, mask?)" .function(0) {
        /// By default 1 / √features.
        scale: Option<f64> = None,
        /// Whether query i attends only to keys 0 to i.
        causal: bool = false,
    }
    /// `attention` for arrays [batch, features, length], which may have heads after the batch, in the floating dtype of
    /// the values. Where `present` [batch, keys] is 0, a key's score is lowered by 10⁹.
    PaddedAttention "padded_attention(query, key, value, present?) -> y, weights?" {
        scale: Option<f64> = None,
        /// Whether the softmax […, keys, queries] is an output too.
        show_weights: bool = false,
    }
    /// The gradients of `padded_attention`.
    PaddedAttentionGradient "padded_attention_gradient(query, key, value, dy, present?) -> dquery, dkey, dvalue" {
        scale: Option<f64> = None,
    }
}

/// The leading axes of the result of [`Attention`], followed by `last`.
fn batched(inputs: &[Array], last: [usize; 2]) -> Result<Dims> {
    let leading = |shape: Dims, input: &Array| broadcast_shapes(&shape, &input.shape()[..input.rank() - 2]);
    Ok(inputs[..3].iter().try_fold(Dims::new(), leading)?.into_iter().chain(last).collect())
}

/// The length and the features.
fn last_sizes(array: &Array) -> Result<[usize; 2]> {
    let sizes = array.shape().last_chunk().copied();
    sizes.ok_or_else(|| error!(Shape, "an input must have a length and features, but is {array}"))
}

impl Operation for Attention {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [query, key, value] = [&inputs[0], &inputs[1], &inputs[2]];
        let [queries, features] = last_sizes(query)?;
        let [keys, taken] = last_sizes(key)?;
        let [values, width] = last_sizes(value)?;
        ensure!(features == taken, Shape, "the query, {query}, and the key, {key}, differ in their features");
        ensure!(keys == values, Shape, "the key, {key}, and the value, {value}, differ in length");
        if let Some(mask) = optional(inputs, 3) {
            let fits = mask.dtype().is_float() || mask.dtype() == DType::Bool;
            ensure!(fits, DType, "the mask must be bool or floating, but is {mask}");
            mask.layout().broadcast_strides(&batched(inputs, [queries, keys])?).within("the mask")?;
        }
        outline(floating_dtype(&inputs[..3])?, &batched(inputs, [queries, width])?, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let steps = Steps::of(inputs[0].dtype());
        let arranged = |input: &Array| {
            let shape = batched(inputs, last_sizes(input)?)?;
            iter::cast(input, steps.dtype)?.broadcast(&shape).map(|input| flipped(&input))
        };
        let arrays = [arranged(&inputs[0])?, arranged(&inputs[1])?, arranged(&inputs[2])?];
        let plan = Plan::unchecked(arrays, None, self.scale, steps.dtype);
        let weights = &plan.products()?;
        let hide =
            |mask: &Array| steps.write(&Select::FORMULA, &[mask, weights, &steps.scalar(-f64::INFINITY)?], weights);
        match optional(inputs, 3) {
            Some(mask) if mask.dtype() == DType::Bool => hide(mask)?,
            Some(mask) => steps.write(&Add::FORMULA, &[weights, mask], weights)?,
            None => {}
        }
        if self.causal {
            hide(&lower_triangle(last_sizes(weights)?)?)?;
        }
        let keys = Axes::one(-1, weights.rank())?;
        with_dtype!(floats, steps.dtype, T => iter::transform_slices(weights, weights, keys, 8, |row: &mut [T]| {
            if row.iter().all(|&score| score == -T::INFINITY) { row.fill(0.0) } else { softmax(row) }
            Ok(())
        }))?;
        plan.attend(weights, &flipped(&outputs[0]))
    }
}

/// Ones on and below the diagonal, and zeros above it.
fn lower_triangle([rows, columns]: [usize; 2]) -> Result<Array> {
    let triangle = Array::unfilled(DType::U8, &[rows, columns])?;
    iter::write([], &triangle, |[]: [&[u8]; 0], flags: &mut [u8]| {
        for (row, flags) in flags.chunks_mut(columns).enumerate() {
            flags.iter_mut().enumerate().for_each(|(column, flag)| *flag = u8::from(column <= row));
        }
        Ok(())
    })?;
    Ok(triangle)
}

fn padded(inputs: &[Array], mask: usize, scale: Option<f64>) -> Result<Plan<'_>> {
    let dtype = result_dtype(&inputs[2], "v", inputs)?;
    Plan::new([0, 1, 2].map(|index| inputs[index].clone()), inputs.get(mask), scale, dtype)
}

impl Operation for PaddedAttention {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        padded(inputs, 3, self.scale)?.outlines(inputs[2].dtype(), inputs[2].shape(), self.show_weights)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        padded(inputs, 3, self.scale)?.forward(&outputs[0], outputs.get(1))
    }
}

impl Operation for PaddedAttentionGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        expect_shape(&inputs[3], "dy", &padded(inputs, 4, self.scale)?.shape(inputs[2].shape()))?;
        gradients(&inputs[..3], inputs[2].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let plan = padded(inputs, 4, self.scale)?;
        plan.backward(&plan.weights()?, &inputs[3], outputs)
    }
}
