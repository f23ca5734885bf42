//! Pooling of every kind and rank.

use super::geometry::{Form, ImageLayout, PaddingMode, Sliding};
use super::pooling_plan::Plan;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::ops::network::operands::{expect_shape, floating_dtype, gradients, result_dtype};
use crate::ops::{Ints, Operation, Outlines, choices, declare};

choices! {
    /// What becomes of the elements of a window.
    PoolKind {
        /// The greatest, or NaN if there is one. Padding never wins.
        Max "max",
        /// `Max`, but NaN never wins over a number.
        NanMax "nanmax",
        /// The mean, in which padding counts as zeros.
        Mean "mean",
        /// The mean of those that are not padding.
        InnerMean "inner_mean",
        /// Their norm.
        Norm "norm",
    }
}

/// `declare!` for ops that have the parameters of a window before their own.
macro_rules! poolings {
    ($($(#[doc = $doc:literal])+ $name:ident $signature:literal $(.function($count:literal))? { $($own:tt)* })*) => {
        declare! {$(
            $(#[doc = $doc])+
            $name $signature $(.function($count))? {
                /// The size of a window. Here and below, one value serves every axis.
                kernel: Ints,
                /// From one window to the next, if not the kernel's size.
                strides: Option<Ints> = None,
                /// The pad at both ends of each axis; or a pair for each axis, before and after.
                padding: Ints = [0].into(),
                /// From one element of a window to the next.
                dilations: Ints = [1].into(),
                /// Same and causal choose the pads themselves, to give one output for each stride.
                padding_mode: PaddingMode = PaddingMode::Explicit,
                layout: ImageLayout = ImageLayout::ChannelsFirst,
                $($own)*
            }
        )*}

        $(impl $name {
            /// The op with the windows of `pool`.
            #[allow(clippy::needless_update, reason = "some ops have further parameters")]
            pub fn with(pool: Pool) -> Self {
                let Pool { kernel, strides, padding, dilations, padding_mode, layout, .. } = pool;
                Self { kernel, strides, padding, dilations, padding_mode, layout, ..Self::default() }
            }

            fn plan<'a>(&self, x: &'a Array, form: Form, kind: PoolKind, exponent: f64) -> Result<Plan<'a>> {
                let Self { kernel, padding, dilations, .. } = self;
                let strides = self.strides.as_ref().unwrap_or(kernel);
                let sliding = Sliding { strides, padding, mode: self.padding_mode, dilations };
                Plan::new(x, form, sliding, kernel, kind, exponent)
            }
        })*
    };
}

poolings! {
    /// Reduces each window of x [image, channel, spatial…], which has one to three spatial axes. x must be floating,
    /// unless the greatest is wanted.
    Pool "pool(x)" {
        kind: PoolKind = PoolKind::Max,
        /// That of the norm.
        exponent: f64 = 2.0,
    }
    /// The gradient of `pool`. That of a maximum goes to the first greatest number of a window.
    PoolGradient "pool_gradient(x, dy)" { kind: PoolKind = PoolKind::Max, exponent: f64 = 2.0 }
    /// The greatest element of each window of x [image, channel, height, width], or NaN if it holds one. Padding never
    /// wins.
    MaxPool2d "max_pool2d(x)" .function(1) {}
    /// The mean of each window of x [image, channel, height, width].
    AvgPool2d "avg_pool2d(x)" .function(1) {
        /// Whether padding counts as zeros, or not at all.
        count_padding: bool = true,
    }
    /// `pool` with nanmax along two axes, and the row-major position of each greatest element within its image; −1 if
    /// a window holds only padding.
    MaxPoolPositions "max_pool_positions(x) -> y, positions" {
        /// That of the positions.
        dtype: DType = DType::I64,
    }
}

impl Operation for Pool {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.plan(&inputs[0], Form::of(inputs[0].shape(), self.layout)?, self.kind, self.exponent)?.outline()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.plan(&inputs[0], Form::of(inputs[0].shape(), self.layout)?, self.kind, self.exponent)?.forward(&outputs[0])
    }
}

impl Operation for PoolGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, dy) = (&inputs[0], &inputs[1]);
        expect_shape(dy, "dy", &self.plan(x, Form::of(x.shape(), self.layout)?, self.kind, self.exponent)?.shape)?;
        gradients([x], result_dtype(dy, "dy", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let form = Form::of(inputs[0].shape(), self.layout)?;
        self.plan(&inputs[0], form, self.kind, self.exponent)?.backward(&inputs[1], &outputs[0])
    }
}

impl Operation for MaxPool2d {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        floating_dtype(inputs)?;
        self.plan(&inputs[0], Form::new(2, self.layout), PoolKind::Max, 1.0)?.outline()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.plan(&inputs[0], Form::new(2, self.layout), PoolKind::Max, 1.0)?.forward(&outputs[0])
    }
}

impl Operation for AvgPool2d {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.plan(&inputs[0], Form::new(2, self.layout), PoolKind::Mean, 1.0)?.outline()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let kind = if self.count_padding { PoolKind::Mean } else { PoolKind::InnerMean };
        self.plan(&inputs[0], Form::new(2, self.layout), kind, 1.0)?.forward(&outputs[0])
    }
}

impl Operation for MaxPoolPositions {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let mut outlines = self.plan(&inputs[0], Form::new(2, self.layout), PoolKind::NanMax, 1.0)?.outline()?;
        outlines.push(Array::outline(self.dtype, outlines[0].layout().clone()));
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.plan(&inputs[0], Form::new(2, self.layout), PoolKind::NanMax, 1.0)?.locate(&outputs[0], &outputs[1])
    }
}
