//! Running typed ops.

use std::ops::RangeFull;

use smallvec::SmallVec;

use super::{NdArray, Value};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, error};
use crate::iter;
use crate::ops::by_name::{self, Operands};
use crate::ops::inputs::absent;
use crate::ops::parameter::Arguments;
use crate::ops::{Declaration, Goal, Ints, Operation, Outlines, Outputs};

/// An input of a function or an operator: an array, or a single [`Value`]. That is a literal, and takes the dtype of
/// the arrays beside it unless it is of a higher kind.
pub trait Operand {
    /// The array, and whether it is a literal.
    #[doc(hidden)]
    fn operand(&self) -> Result<(Array, bool)>;
}

impl Operand for NdArray {
    fn operand(&self) -> Result<(Array, bool)> {
        Ok((self.0.clone(), false))
    }
}

impl Operand for &NdArray {
    fn operand(&self) -> Result<(Array, bool)> {
        (*self).operand()
    }
}

/// An optional input.
impl Operand for Option<&NdArray> {
    fn operand(&self) -> Result<(Array, bool)> {
        self.map_or(Ok((absent(), false)), NdArray::operand)
    }
}

impl<T: Value> Operand for T {
    fn operand(&self) -> Result<(Array, bool)> {
        Ok((NdArray::new(&[*self], &[])?.0, true))
    }
}

/// The axes that an op spans: one, several, or `..` for all.
pub trait AxisList {
    #[doc(hidden)]
    fn listed(self) -> Option<Ints>;
}

macro_rules! axis_lists {
    ($($(<$count:ident>)? for $type:ty: |$axes:pat_param| $listed:expr;)*) => {
        $(impl$(<const $count: usize>)? AxisList for $type {
            fn listed(self) -> Option<Ints> {
                let $axes = self;
                $listed
            }
        })*
    };
}

axis_lists! {
    for RangeFull: |_| None;
    for i64: |axis| Some([axis].into());
    for &[i64]: |axes| Some(axes.into());
    <N> for [i64; N]: |axes| Some(axes.into());
    <N> for &[i64; N]: |axes| Some(axes[..].into());
}

fn with_operands(inputs: &[&dyn Operand], run: impl FnOnce(Operands<'_>) -> Result<Outlines>) -> Result<Vec<NdArray>> {
    let operands = inputs.iter().map(|input| input.operand());
    let (mut arrays, literals): (SmallVec<[Array; 2]>, SmallVec<[bool; 2]>) = operands.collect::<Result<_>>()?;
    Ok(run(Operands { arrays: &mut arrays, literals: &literals })?.into_iter().map(NdArray).collect())
}

/// Every output of an op with all of its parameters, for which its function has no room.
///
/// ```
/// use nativeops::{NdArray, options::Var, run};
///
/// let x = NdArray::new(&[1.0, 3.0], &[2])?;
/// assert_eq!(run(&Var { correction: 1.0, keepdims: true, ..Var::default() }, &[&x])?[0].to_vec::<f64>()?, [2.0]);
/// # nativeops::Result::Ok(())
/// ```
pub fn run(op: &dyn Operation, inputs: &[&dyn Operand]) -> Result<Vec<NdArray>> {
    with_operands(inputs, |operands| by_name::run(op, operands, Goal::Run(Outputs::default())))
        .map_err(|error| error.within(op.name()))
}

/// [`run`] for an op with `N` outputs.
pub(super) fn run_for<const N: usize>(op: &dyn Operation, inputs: &[&dyn Operand]) -> Result<[NdArray; N]> {
    run(op, inputs)?.try_into().map_err(|all: Vec<_>| error!(Argument, "{} gave {} outputs", op.name(), all.len()))
}

pub(super) fn run_one(op: &dyn Operation, inputs: &[&dyn Operand]) -> Result<NdArray> {
    run_for(op, inputs).map(|[output]| output)
}

pub(super) fn listed<'a>(arrays: &[&'a NdArray]) -> Vec<&'a dyn Operand> {
    arrays.iter().map(|&array| array as _).collect()
}

pub(super) fn number(value: impl Value) -> Result<Scalar> {
    iter::scalar(&value.operand()?.0)
}

/// The one output of an op without arguments.
pub(super) fn by_declaration(op: &Declaration, inputs: &[&dyn Operand]) -> Result<NdArray> {
    let call = |operands: Operands<'_>| by_name::call(op, operands, &Arguments(&[]), Goal::Run(Outputs::default()));
    Ok(with_operands(inputs, call)?.swap_remove(0))
}
