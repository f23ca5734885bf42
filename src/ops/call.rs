//! The inputs and arguments of one call, with accessors that name what is missing or wrong.

use std::cell::Cell;

use smallvec::{SmallVec, smallvec};

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::layout::{self, Axes, Dims, Layout, Order, broadcast_shapes};
use crate::math::random::Generator;

/// The most values of an input that lists axes or sizes. It is far above any rank, since axes may be repeated.
const MAX_LISTED: usize = 1024;

/// What a shape function gives: an [`Array::outline`] for each output.
pub type Outlines = SmallVec<[Array; 1]>;

/// The answer of a shape function with one output.
pub fn outline(dtype: DType, shape: &[usize], order: Order) -> Result<Outlines> {
    Ok(smallvec![Array::outline(dtype, Layout::dense(shape, order)?)])
}

/// The outline of a dense array in `order` that a copy of `view` would fill.
pub fn dense_like(view: &Array, order: Order) -> Result<Array> {
    let layout = if view.layout().is_nothing() { Layout::nothing() } else { Layout::dense(view.shape(), order)? };
    Ok(Array::outline(view.dtype(), layout))
}

/// The answer of a shape function whose one output is a copy of `view`.
pub fn outline_of(view: &Array, order: Order) -> Result<Outlines> {
    Ok(smallvec![dense_like(view, order)?])
}

/// The answer of a shape function with as many outputs as its caller asks for.
pub fn outlines(count: usize, each: impl Fn(usize) -> Result<Array>) -> Result<Outlines> {
    let mut outlines = reserved(count)?;
    (0..count).try_for_each(|index| each(index).map(|outline| outlines.push(outline)))?;
    Ok(outlines.into())
}

/// Everything that an op is given, apart from its outputs. While shapes are computed, inputs may be outlines.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The input arrays.
    pub inputs: &'a [Array],
    /// ND4J's iArgs.
    pub ints: &'a [i64],
    /// ND4J's tArgs.
    pub floats: &'a [f64],
    /// ND4J's bArgs.
    pub bools: &'a [bool],
    /// ND4J's dArgs.
    pub dtypes: &'a [DType],
    /// The generator that random ops draw from and advance.
    pub generator: &'a Cell<Generator>,
}

impl<'a> Call<'a> {
    /// Input number `index`.
    pub fn input(&self, index: usize) -> Result<&'a Array> {
        self.inputs
            .get(index)
            .ok_or_else(|| error!(Argument, "input {index} is missing: {} were given", self.inputs.len()))
    }

    /// Integer argument number `index`.
    pub fn int(&self, index: usize) -> Result<i64> {
        self.ints.get(index).copied().ok_or_else(|| error!(Argument, "integer argument {index} is missing"))
    }

    /// Integer argument number `index`, or `default` if there are fewer.
    pub fn int_or(&self, index: usize, default: i64) -> i64 {
        self.ints.get(index).copied().unwrap_or(default)
    }

    /// Floating argument number `index`, or `default` if there are fewer.
    pub fn float_or(&self, index: usize, default: f64) -> f64 {
        self.floats.get(index).copied().unwrap_or(default)
    }

    /// Boolean argument number `index`, or `default` if there are fewer.
    pub fn bool_or(&self, index: usize, default: bool) -> bool {
        self.bools.get(index).copied().unwrap_or(default)
    }

    /// The dtype whose code is integer argument number `index`, or `default` if there are fewer.
    pub fn coded_dtype_or(&self, index: usize, default: DType) -> Result<DType> {
        self.ints.get(index).map_or(Ok(default), |&code| DType::from_code(code))
    }

    /// The first dtype argument, or `default`.
    pub fn dtype_or(&self, default: DType) -> DType {
        self.dtypes.first().copied().unwrap_or(default)
    }

    /// The values of input number `index`, which holds whole numbers. ND4J programs pass them as floats too.
    pub fn input_ints(&self, index: usize) -> Result<Vec<i64>> {
        let input = self.input(index)?;
        if input.dtype().is_float() {
            let fraction = iter::to_vec::<f64>(input)?.into_iter().find(|value| value.fract() != 0.0);
            if let Some(value) = fraction {
                fail!(Argument, "input {index} must hold whole numbers, not {value}");
            }
        } else {
            let fits = input.dtype().is_integer() || input.is_empty();
            ensure!(fits, DType, "input {index} must hold integers, but is {input}");
        }
        iter::to_vec(input)
    }

    /// [`input_ints`](Self::input_ints) for axes or sizes. They are few, so they may be copied and quoted freely.
    pub fn input_list(&self, index: usize) -> Result<Vec<i64>> {
        let input = self.input(index)?;
        ensure!(input.len() <= MAX_LISTED, Shape, "input {index} may list {MAX_LISTED} values at most, but is {input}");
        self.input_ints(index)
    }

    /// The values of input number `index`, which holds a shape.
    pub fn input_shape(&self, index: usize) -> Result<Dims> {
        layout::sizes(&self.input_list(index)?)
    }

    /// The only value of input number `index`, which is a whole number.
    pub fn input_int(&self, index: usize) -> Result<i64> {
        match self.input_list(index)?[..] {
            [value] => Ok(value),
            _ => fail!(Shape, "input {index} must be one integer, but is {}", self.inputs[index]),
        }
    }

    /// The list in input number `index` if there is one, else the integer arguments.
    pub fn input_or_ints(&self, index: usize) -> Result<Vec<i64>> {
        if index < self.inputs.len() { self.input_list(index) } else { Ok(self.ints.to_vec()) }
    }

    /// The axes of input 0 that input number `index`, or else the integer arguments, name. None means all.
    pub fn axes(&self, index: usize) -> Result<Axes> {
        Axes::parse(&self.input_or_ints(index)?, self.input(0)?.rank())
    }

    /// Fails unless there are exactly `wanted` inputs.
    pub fn expect_inputs(&self, wanted: usize) -> Result<()> {
        let given = self.inputs.len();
        ensure!(given == wanted, Argument, "{given} inputs were given, but it takes {wanted}");
        Ok(())
    }

    /// One output with the shape that all inputs broadcast to and the order of input 0, in `dtype`.
    pub fn like_broadcast(&self, dtype: DType) -> Result<Outlines> {
        if let [_] = self.inputs {
            return self.like_first(dtype);
        }
        let shape = self.inputs.iter().try_fold(Dims::new(), |shape, input| broadcast_shapes(&shape, input.shape()))?;
        outline(dtype, &shape, self.input(0)?.layout().order())
    }

    /// One output with the shape and order of input 0, in `dtype`.
    pub fn like_first(&self, dtype: DType) -> Result<Outlines> {
        let first = self.input(0)?.layout();
        if first.is_nothing() {
            return Ok(smallvec![Array::outline(dtype, Layout::nothing())]);
        }
        outline(dtype, first.shape(), first.order())
    }

    /// An output with the dtype, shape and order of each of the first `count` inputs, as their gradients have.
    pub fn like_inputs(&self, count: usize) -> Result<Outlines> {
        (0..count).map(|index| self.input(index).and_then(|input| dense_like(input, input.layout().order()))).collect()
    }
}
