//! The ops of ND4J's catalogue, by name.

use std::cell::Cell;

use super::NdArray;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, error};
use crate::iter;
use crate::math::random::{Generator, THREAD_GENERATOR};
use crate::nd4j::{Call, Positional, registry};
use crate::ops::by_name::{self, Operands};
use crate::ops::parameter::{Arguments, Value};
use crate::ops::{Goal, Outputs};

/// An op of ND4J's catalogue, with its positional arguments and ND4J's meaning. `docs/ops.md` lists them.
///
/// ```
/// use nativeops::{NdArray, Op};
///
/// let x = NdArray::new(&[3.0, 9.0, 4.0], &[3])?;
/// assert_eq!(Op::named("concat").ints(&[0]).run(&[&x, &x])?.shape(), [6]);
/// let top = Op::named("top_k").ints(&[2]).bools(&[true]).run_all(&[&x])?;
/// assert_eq!((top[0].to_vec::<f64>()?, top[1].to_vec::<i64>()?), (vec![9.0, 4.0], vec![1, 2]));
/// # nativeops::Result::Ok(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Op<'a> {
    name: &'a str,
    ints: &'a [i64],
    floats: &'a [f64],
    bools: &'a [bool],
    dtypes: &'a [DType],
    seed: Option<i64>,
}

impl<'a> Op<'a> {
    /// The op called `name`, without arguments. An unknown name is an error when it is run.
    pub fn named(name: &'a str) -> Self {
        Self { name, ints: &[], floats: &[], bools: &[], dtypes: &[], seed: None }
    }

    /// Sets the integer arguments.
    pub fn ints(self, ints: &'a [i64]) -> Self {
        Self { ints, ..self }
    }

    /// Sets the floating arguments.
    pub fn floats(self, floats: &'a [f64]) -> Self {
        Self { floats, ..self }
    }

    /// Sets the boolean arguments.
    pub fn bools(self, bools: &'a [bool]) -> Self {
        Self { bools, ..self }
    }

    /// Sets the dtype arguments.
    pub fn dtypes(self, dtypes: &'a [DType]) -> Self {
        Self { dtypes, ..self }
    }

    /// Makes a random op give the numbers that ND4J gives after `setSeed(seed)`.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The first output.
    pub fn run(self, inputs: &[&NdArray]) -> Result<NdArray> {
        self.run_all(inputs)?.into_iter().next().ok_or_else(|| error!(Argument, "{}: there is no output", self.name))
    }

    /// Every output. No input changes, whatever the op.
    ///
    /// ```
    /// use nativeops::{NdArray, Op};
    ///
    /// let (x, update) = (NdArray::new(&[1, 2], &[2, 1])?, NdArray::new(&[10], &[1, 1])?);
    /// let changed = Op::named("scatter_update").ints(&[0, 1, 1, 1, 0]).run_all(&[&x, &update])?;
    /// assert_eq!((changed[0].to_vec::<i32>()?, x.to_vec::<i32>()?), (vec![11, 2], vec![1, 2]));
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn run_all(self, inputs: &[&NdArray]) -> Result<Vec<NdArray>> {
        let Self { ints, floats, bools, dtypes, .. } = self;
        let op = registry::by_name(self.name)?;
        let mut inputs: Vec<Array> = inputs.iter().map(|input| input.0.clone()).collect();
        if let Some(first) = inputs.first_mut().filter(|_| op.changes_input()) {
            *first = iter::duplicate(first, first.dtype(), first.layout().order())?;
        }
        let run = |generator: &Cell<Generator>| {
            let lists = Positional { ints, floats, bools, dtypes };
            op.submit(&Call::new(&inputs, lists, generator, Goal::Run(Outputs::default())))
        };
        let outputs =
            self.seed.map_or_else(|| THREAD_GENERATOR.with(run), |seed| run(&Generator::from_seed(seed).into()))?;
        Ok(outputs.into_iter().map(NdArray).collect())
    }
}

/// Every name that [`Op::named`] knows, sorted.
pub fn op_names() -> Vec<&'static str> {
    let mut names: Vec<_> = registry::names().keys().map(String::as_str).collect();
    names.sort_unstable();
    names
}

impl NdArray {
    /// The function called `name` with `arguments`; or if there is none, `op`.
    fn run_either(&self, name: &str, arguments: &[(&str, Value<'_>)], op: Op<'_>) -> Result<Self> {
        let Some(typed) = by_name::find(name).filter(|op| op.positional.is_some()) else { return op.run(&[self]) };
        let operands = Operands { arrays: &mut [self.0.clone()], literals: &[] };
        Ok(Self(by_name::call(typed, operands, &Arguments(arguments), Goal::Run(Outputs::default()))?.swap_remove(0)))
    }

    /// The function called `name`, such as "exp" or "softmax", of this array; or if there is none, ND4J's op.
    pub fn apply(&self, name: &str) -> Result<Self> {
        self.run_either(name, &[], Op::named(name))
    }

    /// A reduction such as "sum", "mean", "max" or "argmax" along `axes`. No axes means all.
    ///
    /// ```
    /// let x = nativeops::NdArray::new(&[1.0, 4.0, 9.0, 16.0], &[2, 2])?;
    /// assert_eq!(x.apply("sqrt")?.reduce("sum", &[1])?.to_vec::<f64>()?, [3.0, 7.0]);
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn reduce(&self, name: &str, axes: &[i64]) -> Result<Self> {
        let arguments = [("axis", Value::Ints(axes))];
        self.run_either(name, &arguments[..axes.len().min(1)], Op::named(name).ints(axes))
    }
}
