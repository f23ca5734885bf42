//! A pooling checked against its input, and the choice of kernels for it.

use std::num::Wrapping;

use super::geometry::{Form, Sliding};
use super::pooling::PoolKind;
use crate::array::Array;
use crate::dtype::{DType, Scalar, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::Windows;
use crate::kernels::spatial::pooling::{Pooling, maximum, maximum_or_nan};
use crate::layout::Dims;
use crate::math::Number;
use crate::ops::{Outlines, outline};

/// A pooling that fits its input.
pub struct Plan<'a> {
    pooling: Pooling,
    /// Whether NaN wins a maximum.
    keeps_nan: bool,
    x: &'a Array,
    form: Form,
    windows: Windows,
    /// The shape of the result.
    pub shape: Dims,
}

impl<'a> Plan<'a> {
    pub fn new(
        x: &'a Array,
        form: Form,
        sliding: Sliding<'_>,
        kernel: &[i64],
        kind: PoolKind,
        exponent: f64,
    ) -> Result<Self> {
        ensure!((1.0..f64::INFINITY).contains(&exponent), Argument, "exponent {exponent} is below 1 or not finite");
        let pooling = match kind {
            PoolKind::Max | PoolKind::NanMax => Pooling::Max,
            PoolKind::Mean | PoolKind::InnerMean => Pooling::Mean { with_padding: kind == PoolKind::Mean },
            PoolKind::Norm => Pooling::Norm(exponent),
        };
        let (images, channels, sizes) = form.split(x.shape(), "x")?;
        let windows = sliding.over(kernel, sizes)?;
        let shape = form.shape(images, channels, windows.map(|window| window.output));
        Ok(Self { pooling, keeps_nan: kind == PoolKind::Max, x, form, windows, shape })
    }

    pub fn outline(&self) -> Result<Outlines> {
        let dtype = self.x.dtype();
        let fits = dtype.is_float() || (self.pooling == Pooling::Max && dtype.is_integer());
        ensure!(fits, DType, "x must be floating, not {dtype}");
        outline(dtype, &self.shape, self.x.layout().order())
    }

    /// What the forward op computes in.
    fn dtype(&self) -> DType {
        match self.x.dtype() {
            dtype if dtype.is_integer() && dtype != DType::U64 => DType::I64,
            dtype => dtype.compute(),
        }
    }

    fn images(&self, array: &Array, dtype: DType) -> Result<Array> {
        iter::cast(&self.form.images(array)?, dtype)
    }

    pub fn forward(&self, y: &Array) -> Result<()> {
        if y.is_empty() {
            return Ok(());
        }
        let dtype = self.dtype();
        let (x, windows) = (&self.images(self.x, dtype)?, self.windows);
        iter::write_in(&self.form.images(y)?, dtype, |y| match dtype {
            DType::F32 if self.keeps_nan => maximum_or_nan::<f32>(x, y, windows),
            DType::F64 if self.keeps_nan => maximum_or_nan::<f64>(x, y, windows),
            DType::F32 => self.pooling.forward::<f32>(x, y, windows),
            DType::F64 => self.pooling.forward::<f64>(x, y, windows),
            DType::I64 => maximum::<Wrapping<i64>>(x, y, windows),
            DType::U64 => maximum::<Wrapping<u64>>(x, y, windows),
            _ => Err(refused(dtype)),
        })
    }

    pub fn backward(&self, dy: &Array, dx: &Array) -> Result<()> {
        if dy.is_empty() {
            return iter::fill(dx, Scalar::Int(0));
        }
        // Rounding x could make a tie of what is none.
        let dtype = if self.x.dtype().fits_single() { dy.dtype().compute() } else { DType::F64 };
        let (x, dy) = (self.images(self.x, dtype)?, self.images(dy, dtype)?);
        iter::write_in(
            &self.form.images(dx)?,
            dtype,
            |dx| with_dtype!(floats, dtype, T => self.pooling.backward::<T>(&x, &dy, dx, self.windows)),
        )
    }

    /// [`forward`](Self::forward) for a maximum along two axes, with its [`positions`](Self::positions).
    pub fn locate(&self, output: &Array, positions: &Array) -> Result<()> {
        let y = Array::unfilled(self.dtype(), &self.shape)?;
        self.forward(&y)?;
        with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>, U64 Wrapping<u64>], y.dtype(), T => {
            self.positions::<T>(&y, positions)
        })?;
        iter::copy(&y, output)
    }

    /// Sets `positions` to where in its image the first element of each window that equals `y`, its maximum, lies.
    fn positions<T: Number>(&self, y: &Array, positions: &Array) -> Result<()> {
        let ([_, down, across], channels) = (self.windows, self.shape[self.form.channel_axis()]);
        let [channel_step, line_step, column_step] = match self.form.channels_last {
            true => [1, across.input * channels, channels],
            false => [down.input * across.input, across.input, 1],
        };
        let [y, positions] = [self.form.images(y)?, self.form.images(positions)?];
        iter::write([self.x, &y], &positions, |[x, y]: [&[T]; 2], positions: &mut [i64]| {
            for (number, (position, &maximum)) in positions.iter_mut().zip(y).enumerate() {
                let (line, column) = (number / across.output, number % across.output);
                let (plane, line) = (line / down.output, line % down.output);
                let image = &x[plane / channels * channels * down.input * across.input..];
                let lines = down.taps_inside(line).map(|tap| down.index(line, tap) as usize * line_step);
                let mut places = lines.flat_map(|start| {
                    across.taps_inside(column).map(move |tap| {
                        plane % channels * channel_step + start + across.index(column, tap) as usize * column_step
                    })
                });
                *position =
                    places.find(|&place| image[place] == maximum || maximum.is_nan()).map_or(-1, |place| place as i64);
            }
            Ok(())
        })
    }
}
