//! Pooling of every kind and rank.

use std::num::Wrapping;

use super::arguments::{Form, slides, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::pooling::{Pooling, maximum};
use crate::kernels::spatial::{Slide, Windows};
use crate::layout::{Dims, Layout};
use crate::math::Number;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{expect_shape, gradients, result_dtype};
use crate::ops::{Outlines, outline};

/// An op that runs the [`Pool`] that `parse` gives.
macro_rules! forward {
    ($name:literal, $parse:expr, $summary:literal) => {
        Op::new($name, $summary, |call| $parse(call)?.outline(call), |call, outputs| $parse(call)?.forward(&outputs[0]))
    };
}

/// The gradient of a `forward!` op.
macro_rules! backward {
    ($name:literal, $parse:expr, $summary:literal) => {
        Op::new(
            $name,
            $summary,
            |call| $parse(call)?.gradient(call),
            |call, outputs| $parse(call)?.backward(&call.inputs[1], &outputs[0]),
        )
        .inputs(2)
    };
}

pub const OPS: &[Op] = &[
    forward!(
        "maxpool2d",
        Pool::max::<2>,
        "The greatest element of each window. The first nine integer arguments are `conv2d`'s, and i10 is its layout. \
         Padding never wins, nor NaN over a number."
    )
    .synonyms(&["MaxPool", "MaxPool2D", "maxpool"])
    .ints(9),
    backward!(
        "maxpool2d_bp",
        Pool::max::<2>,
        "The gradient of `maxpool2d`, from x and dy. It goes to the first greatest element of a window."
    )
    .synonyms(&["MaxPool2D_bp", "MaxPool_bp"])
    .ints(10),
    forward!(
        "avgpool2d",
        Pool::mean::<2>,
        "The mean of each window of floating x, with the arguments of `maxpool2d`. Padding counts as zeros if i9 is 1, \
         and not at all if it is 0."
    )
    .synonyms(&["AvgPool", "AvgPool2D", "avgpool"])
    .ints(10),
    backward!("avgpool2d_bp", Pool::mean::<2>, "The gradient of `avgpool2d`, from x and dy.").ints(10),
    forward!(
        "pnormpool2d",
        Pool::norm,
        "The norm with exponent i9 of each window of floating x, with the arguments of `maxpool2d`."
    )
    .synonyms(&["PnormPool", "PnormPool2D", "pnormpool"])
    .ints(10),
    backward!("pnormpool2d_bp", Pool::norm, "The gradient of `pnormpool2d`, from x and dy. t0 is not used.")
        .floats(1)
        .ints(10),
    forward!("maxpool3dnew", Pool::max::<3>, "`maxpool2d` with depth, height and width.").ints(14),
    backward!("maxpool3dnew_bp", Pool::max::<3>, "The gradient of `maxpool3dnew`, from x and dy.").ints(14),
    forward!("avgpool3dnew", Pool::mean::<3>, "`avgpool2d` with depth, height and width.").ints(14),
    backward!("avgpool3dnew_bp", Pool::mean::<3>, "The gradient of `avgpool3dnew`, from x and dy.").ints(14),
    Op::new(
        "max_pool_with_argmax",
        "`maxpool2d`, and the row-major position of each greatest element within its image, as d0 (int64); \
         -1 if a window holds only padding.",
        |call| {
            let pool = Pool::max::<2>(call)?;
            let positions = Layout::dense(&pool.shape, pool.x.layout().order())?;
            Ok(pool.outline(call)?.into_iter().chain([Array::outline(call.dtype_or(DType::I64), positions)]).collect())
        },
        |call, outputs| {
            let pool = Pool::max::<2>(call)?;
            let y = Array::unfilled(pool.dtype(), &pool.shape)?;
            pool.forward(&y)?;
            with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>, U64 Wrapping<u64>], y.dtype(), T => {
                pool.positions::<T>(&y, &outputs[1])
            })?;
            iter::copy(&y, &outputs[0])
        },
    )
    .outputs(2)
    .ints(9),
];

struct Pool<'a> {
    pooling: Pooling,
    x: &'a Array,
    form: Form,
    windows: Windows,
    /// The shape of the result.
    shape: Dims,
}

impl<'a> Pool<'a> {
    fn parse(call: &Call<'a>, axes: usize, pooling: Pooling) -> Result<Self> {
        let (x, form) = (&call.inputs[0], Form { axes, channels_last: call.int_or(4 * axes + 2, 0) != 0 });
        let (images, channels, sizes) = form.split(x.shape(), "x")?;
        let windows = windows(&slides(call, axes)?, sizes, Slide::over)?;
        Ok(Self { pooling, x, form, windows, shape: form.shape(images, channels, windows.map(|window| window.output)) })
    }

    fn max<const AXES: usize>(call: &Call<'a>) -> Result<Self> {
        Self::parse(call, AXES, Pooling::Max)
    }

    fn mean<const AXES: usize>(call: &Call<'a>) -> Result<Self> {
        let divisor = call.ints[4 * AXES + 1];
        ensure!(matches!(divisor, 0 | 1), Argument, "divisor {divisor} is neither 0 (without padding) nor 1 (with it)");
        Self::parse(call, AXES, Pooling::Mean { with_padding: divisor == 1 })
    }

    fn norm(call: &Call<'a>) -> Result<Self> {
        let exponent = call.ints[9];
        ensure!(exponent >= 1, Argument, "exponent {exponent} is below 1");
        Self::parse(call, 2, Pooling::Norm(exponent as f64))
    }

    fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        let dtype = match self.x.dtype() {
            dtype if self.pooling == Pooling::Max && dtype.is_integer() => dtype,
            _ => result_dtype(call, 0)?,
        };
        outline(dtype, &self.shape, self.x.layout().order())
    }

    fn gradient(&self, call: &Call<'_>) -> Result<Outlines> {
        expect_shape(&call.inputs[1], "dy", &self.shape)?;
        gradients([self.x], result_dtype(call, 1)?)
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

    fn forward(&self, y: &Array) -> Result<()> {
        if y.is_empty() {
            return Ok(());
        }
        let dtype = self.dtype();
        let (x, windows) = (&self.images(self.x, dtype)?, self.windows);
        iter::write_in(&self.form.images(y)?, dtype, |y| match dtype {
            DType::F32 => self.pooling.forward::<f32>(x, y, windows),
            DType::F64 => self.pooling.forward::<f64>(x, y, windows),
            DType::I64 => maximum::<Wrapping<i64>>(x, y, windows),
            DType::U64 => maximum::<Wrapping<u64>>(x, y, windows),
            _ => Err(refused(dtype)),
        })
    }

    fn backward(&self, dy: &Array, dx: &Array) -> Result<()> {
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
