//! Convolutions of every kind, along one to three axes.

use super::filter::{Filter, Kind, Settings, WeightLayout};
use super::geometry::{Form, ImageLayout, PaddingMode, Sliding};
use super::layer::Layer;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{self, Dims, Layout, Order};
use crate::ops::inputs::optional;
use crate::ops::network::operands::{chosen_dtype, expect_shape};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

/// `declare!` for ops that have the parameters of a convolution before their own.
macro_rules! convolutions {
    ($($(#[doc = $doc:literal])+ $name:ident $signature:literal $(.function($count:literal))? { $($own:tt)* })*) => {
        declare! {$(
            $(#[doc = $doc])+
            $name $signature $(.function($count))? {
                /// From one window to the next. Here and below, one value serves every axis.
                strides: Ints = [1].into(),
                /// The zeros at both ends of each axis; or a pair for each axis, before and after.
                padding: Ints = [0].into(),
                /// From one tap to the next.
                dilations: Ints = [1].into(),
                /// Into how many separate convolutions the channels are divided.
                groups: usize = 1,
                /// Same and causal choose the pads themselves, to give one output for each stride.
                padding_mode: PaddingMode = PaddingMode::Explicit,
                layout: ImageLayout = ImageLayout::ChannelsFirst,
                weight_layout: WeightLayout = WeightLayout::OutInSpatial,
                /// That of the result, if not that of x. With one, the inputs need not be floating.
                dtype: Option<DType> = None,
                $($own)*
            }
        )*}

        $(impl $name {
            /// The op with the parameters of `conv`.
            #[allow(clippy::needless_update, reason = "some ops have further parameters")]
            pub fn with(conv: Conv) -> Self {
                let Conv { strides, padding, dilations, groups, padding_mode, layout, weight_layout, dtype } = conv;
                Self {
                    strides, padding, dilations, groups, padding_mode, layout, weight_layout, dtype, ..Self::default()
                }
            }

            /// `conv` with the parameters that it has.
            pub fn plain(&self) -> Conv {
                let Self { strides, padding, dilations, groups, padding_mode, layout, weight_layout, dtype, .. } =
                    self.clone();
                Conv { strides, padding, dilations, groups, padding_mode, layout, weight_layout, dtype }
            }

            /// For an x with `shape`.
            fn settings(&self, kind: Kind, shape: &[usize]) -> Result<Settings<'_>> {
                let Self { strides, padding, dilations, .. } = self;
                Ok(Settings {
                    kind,
                    form: Form::of(shape, self.layout)?,
                    weight_layout: self.weight_layout,
                    groups: self.groups,
                    sliding: Sliding { strides, padding, mode: self.padding_mode, dilations },
                    output_padding: &[0],
                })
            }
        })*
    };
}

convolutions! {
    /// Correlates x [image, channel, spatial…] along one to three axes with w [out, in / groups, spatial…], and adds a
    /// bias for each output channel.
    Conv "conv(x, w, bias?)" .function(0) {}
    /// `conv` along two axes.
    Conv2d "conv2d(x, w, bias?)" .function(0) {}
    /// The transpose of `conv`, plus a bias. The weights are those of that convolution: [in, out / groups, spatial…].
    ConvTranspose "conv_transpose(x, w, bias?)" .function(0) {
        /// Added to the size of each axis of the result. It is below the stride.
        output_padding: Ints = [0].into(),
    }
    /// `conv` of each channel on its own. The weights have a multiplier m for output channels, and channel c gives
    /// channels c·m to c·m + m − 1.
    DepthwiseConv "depthwise_conv(x, w, bias?)" {}
    /// `depthwise_conv`, and then `conv` with weights of one tap.
    SeparableConv "separable_conv(x, w, pointwise, bias?)" {}
    /// The gradients of a convolution.
    ConvGradient "conv_gradient(x, w, dy, bias?) -> dx, dw, dbias?" {
        of: Kind = Kind::Dense,
        /// That of `conv_transpose`.
        output_padding: Ints = [0].into(),
    }
    /// The gradients of `separable_conv`.
    SeparableConvGradient "separable_conv_gradient(x, w, pointwise, dy, bias?) -> dx, dw, dpointwise, dbias?" {}
    /// The gradient of the x of `conv`.
    ConvInputGradient "conv_input_gradient(w, dy)" {
        /// That of x.
        shape: Ints,
    }
}

/// Implements each op by the [`Layer`] of its first `count` inputs, with the settings for the shape of x.
macro_rules! forward {
    ($($name:ident: $count:literal, |$op:ident, $shape:ident| $settings:expr;)*) => {$(
        impl $name {
            fn layer<'a>(&self, inputs: &'a [Array]) -> Result<Layer<'a>> {
                let ($op, $shape) = (self, inputs[0].shape());
                Layer::new($settings, &inputs[..$count], optional(inputs, $count), chosen_dtype(self.dtype, inputs)?)
            }
        }

        impl Operation for $name {
            fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
                self.layer(inputs)?.outline()
            }

            fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
                self.layer(inputs)?.forward(&outputs[0])
            }
        }
    )*};
}

forward! {
    Conv: 2, |op, shape| op.settings(Kind::Dense, shape)?;
    Conv2d: 2, |op, shape| Settings { form: Form::new(2, op.layout), ..op.settings(Kind::Dense, shape)? };
    ConvTranspose: 2, |op, shape| {
        Settings { output_padding: &op.output_padding, ..op.settings(Kind::Transposed, shape)? }
    };
    DepthwiseConv: 2, |op, shape| op.settings(Kind::Depthwise, shape)?;
    SeparableConv: 3, |op, shape| op.settings(Kind::Depthwise, shape)?;
}

impl ConvGradient {
    fn layer<'a>(&self, inputs: &'a [Array]) -> Result<Layer<'a>> {
        let is_used = self.of == Kind::Transposed || *self.output_padding == [0];
        ensure!(is_used, Argument, "only conv_transpose has an output padding");
        let settings = Settings { output_padding: &self.output_padding, ..self.settings(self.of, inputs[0].shape())? };
        Layer::new(settings, &inputs[..2], optional(inputs, 3), chosen_dtype(self.dtype, inputs)?)
    }
}

impl Operation for ConvGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.layer(inputs)?.gradients(&inputs[2])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.layer(inputs)?.backward(&inputs[2], outputs)
    }
}

impl SeparableConvGradient {
    fn layer<'a>(&self, inputs: &'a [Array]) -> Result<Layer<'a>> {
        let settings = self.settings(Kind::Depthwise, inputs[0].shape())?;
        Layer::new(settings, &inputs[..3], optional(inputs, 4), chosen_dtype(self.dtype, inputs)?)
    }
}

impl Operation for SeparableConvGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.layer(inputs)?.gradients(&inputs[3])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.layer(inputs)?.backward(&inputs[3], outputs)
    }
}

impl ConvInputGradient {
    /// The shape of x, and the filter for it.
    fn filter(&self, weights: &Array) -> Result<(Dims, Filter)> {
        ensure!(self.shape.len() <= 5, Shape, "x cannot have rank {}", self.shape.len());
        let shape = layout::sizes(&self.shape)?;
        Layout::dense(&shape, Order::C)?;
        Filter::new(self.settings(Kind::Dense, &shape)?, &shape, weights).map(|filter| (shape, filter))
    }
}

impl Operation for ConvInputGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (shape, filter) = self.filter(&inputs[0])?;
        expect_shape(&inputs[1], "dy", &filter.output)?;
        outline(chosen_dtype(self.dtype, inputs)?, &shape, inputs[1].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.filter(&inputs[0])?.1.input_gradient(chosen_dtype(self.dtype, inputs)?.compute(), &inputs[1], &outputs[0])
    }
}
