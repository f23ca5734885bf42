//! A call as ND4J makes it, and its translation into a typed op.

use std::cell::Cell;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::layout::{self, Axes, Dims, Layout, Order};
use crate::math::random::Generator;
use crate::ops::inputs::whole_numbers;
use crate::ops::{self, Declaration, Declared, Goal, Operation, Outlines, Outputs, OwnedOp};

/// The most values of an input that lists axes or sizes. It is far above any rank, since axes may be repeated.
const MAX_LISTED: usize = 1024;

/// ND4J's lists of anonymous arguments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Positional<'a> {
    pub ints: &'a [i64],
    pub floats: &'a [f64],
    pub bools: &'a [bool],
    pub dtypes: &'a [DType],
}

/// One call of an op of the catalogue, whichever surface it came through. If only shapes are wanted, inputs may be
/// outlines.
#[derive(Clone, Copy)]
pub struct Call<'a> {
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
    pub goal: Goal<'a>,
}

/// Reading the arguments. Each accessor names what is missing or wrong.
impl<'a> Call<'a> {
    pub fn new(inputs: &'a [Array], lists: Positional<'a>, generator: &'a Cell<Generator>, goal: Goal<'a>) -> Self {
        let Positional { ints, floats, bools, dtypes } = lists;
        Self { inputs, ints, floats, bools, dtypes, generator, goal }
    }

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

    /// Integer argument number `index`, if it is there. It is a count, which errors call `name`.
    pub fn int_count(&self, index: usize, name: &str) -> Result<Option<usize>> {
        let count = |&value: &i64| usize::try_from(value).map_err(|_| error!(Argument, "{name} {value} is negative"));
        self.ints.get(index).map(count).transpose()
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
        whole_numbers(self.input(index)?, format_args!("input {index}"))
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

    /// The array that the caller gave for output `index`, if any.
    pub fn output(&self, index: usize) -> Option<&'a Array> {
        if let Goal::Run(outputs) = self.goal { outputs.get(index) } else { None }
    }

    /// Whether the op is to be run, now or by a graph. If not, only shapes are wanted, and inputs may have no elements
    /// to read.
    pub fn runs(&self) -> bool {
        !matches!(self.goal, Goal::Shapes)
    }

    /// `input` in another shape with as many elements; only its outline, unless the op [`runs`](Self::runs).
    pub fn reshaped(&self, input: &Array, shape: &[usize]) -> Result<Array> {
        if self.runs() {
            iter::reshape(input, shape)
        } else {
            Ok(Array::outline(input.dtype(), Layout::dense(shape, Order::C)?))
        }
    }

    /// Moves the generator on, as after an op that drew for `count` elements.
    pub fn advance(&self, count: usize) {
        if self.runs() {
            let mut next = self.generator.get();
            next.advance(count as u64);
            self.generator.set(next);
        }
    }
}

/// Handing the call over to a typed op.
impl Call<'_> {
    /// Runs `op` on as many of the leading inputs as it takes. The others are arguments, which have been read.
    pub fn run(&self, op: impl Operation) -> Result<Outlines> {
        ops::execute(&op, &self.inputs[..self.inputs.len().min(op.declaration().arity[1])], self.goal)
    }

    /// Runs `op` on these inputs.
    pub fn run_on(&self, op: impl Operation, inputs: &[Array]) -> Result<Outlines> {
        ops::execute(&op, inputs, self.goal)
    }

    /// [`run_on`](Self::run_on) where ND4J's outputs are not the op's. `amend` may give each another dtype, order or
    /// shape with as many elements, and may drop the last ones.
    pub fn run_as(
        &self,
        op: impl Operation,
        inputs: &[Array],
        amend: impl FnOnce(Outlines) -> Result<Outlines>,
    ) -> Result<Outlines> {
        let own = ops::output_shapes(&op, inputs)?;
        self.run_amended(&op, inputs, amend(own.clone())?, &own)
    }

    /// [`run_on`](Self::run_on) where ND4J has further outputs, each an outline and the one value that it holds.
    pub fn run_with_constants(
        &self,
        op: impl Operation,
        inputs: &[Array],
        constants: &[(Array, Scalar)],
    ) -> Result<Outlines> {
        let own = ops::output_shapes(&op, inputs)?;
        let theirs = own.iter().chain(constants.iter().map(|(outline, _)| outline)).cloned().collect();
        let outputs = self.run_amended(&op, inputs, theirs, &own)?;
        let mut further = outputs[own.len()..].iter().zip(constants).filter(|_| self.runs());
        further.try_for_each(|(output, &(_, value))| iter::fill(output, value))?;
        Ok(outputs)
    }

    fn run_amended(&self, op: &dyn Operation, inputs: &[Array], theirs: Outlines, own: &[Array]) -> Result<Outlines> {
        let alike =
            own.len() == theirs.len() && own.iter().zip(&theirs).all(|(a, b)| a.layout().same_shape(b.layout()));
        let reshaped = Reshaped { op, own };
        ops::execute_outlined(if alike { op } else { &reshaped }, inputs, theirs, self.goal)
    }
}

/// The goal of a call that runs. If it is `in_place`, an output that is not supplied is the input with the same number,
/// and need only have the right number of elements.
pub fn goal<'a>(outputs: Outputs<'a>, inputs: &'a [Array], in_place: bool) -> Goal<'a> {
    Goal::Run(if in_place { Outputs { fallbacks: inputs, any_shape: true, ..outputs } } else { outputs })
}

/// For [`Call::run_as`]: every output in `order`.
pub fn ordered(order: Order) -> impl FnOnce(Outlines) -> Result<Outlines> {
    move |outputs| outputs.iter().map(|output| ops::dense_like(output, order)).collect()
}

/// For [`Call::run_as`]: every output in `dtype`.
pub fn typed(dtype: DType) -> impl FnOnce(Outlines) -> Result<Outlines> {
    move |outputs| outputs.iter().map(|output| ops::like(output, dtype)).collect()
}

/// An op whose outputs come in other shapes than its `own`, or not at all.
struct Reshaped<'a> {
    op: &'a dyn Operation,
    own: &'a [Array],
}

impl Declared for Reshaped<'_> {
    fn declaration(&self) -> &Declaration {
        self.op.declaration()
    }

    fn owned(&self) -> Option<Arc<dyn OwnedOp>> {
        self.op.owned()
    }
}

impl Operation for Reshaped<'_> {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.op.shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (mut targets, mut copied) = (SmallVec::<[Array; 2]>::new(), Vec::new());
        for (index, own) in self.own.iter().enumerate() {
            targets.push(match outputs.get(index) {
                None => Array::zeros(own.dtype(), own.shape(), Order::C)?,
                Some(output) if own.is_empty() => Array::outline(output.dtype(), Layout::clone(own.layout())),
                Some(output) => match output.reshaped(own.shape())? {
                    Some(view) => view,
                    None => {
                        copied.push(index);
                        iter::reshape(output, own.shape())?
                    }
                },
            });
        }
        self.op.run(inputs, &targets)?;
        copied.into_iter().try_for_each(|k| iter::copy(&iter::reshape(&targets[k], outputs[k].shape())?, &outputs[k]))
    }

    fn reads_outputs(&self) -> bool {
        self.op.reads_outputs()
    }
}
