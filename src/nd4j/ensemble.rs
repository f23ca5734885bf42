//! Sums and means, element by element, of many arrays of one dtype and shape.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::layout::Order;
use crate::ops::elementwise::arithmetic::{Add, Divide};

/// `first` plus all `others` in a new array, of a dtype in which the sum is neither rounded early nor wraps early.
fn total(first: &Array, others: &[Array]) -> Result<Array> {
    let dtype = match first.dtype() {
        dtype if dtype.is_float() => DType::F64,
        DType::U64 => DType::U64,
        _ => DType::I64,
    };
    let order = if first.layout().is_dense(Order::C) { Order::C } else { Order::F };
    let total = iter::temporary(first, dtype, order)?;
    for other in others {
        Add::FORMULA.apply(dtype, &Params::NONE, &[&total, other], &total)?;
    }
    Ok(total)
}

/// Adds `arrays` to `target`, pairing elements in row-major order.
pub fn accumulate(arrays: &[Array], target: &Array) -> Result<()> {
    let Some(first) = arrays.first() else { return Ok(()) };
    let total = total(&iter::reshape(target, first.shape())?, arrays)?;
    iter::write_as(target, total.shape(), |target| iter::copy(&total, target))
}

/// Sets `target` to the mean of `arrays`, and each of them too if `propagate`. An integer mean truncates.
pub fn average(arrays: &[Array], target: Option<&Array>, propagate: bool) -> Result<()> {
    ensure!(!arrays.is_empty(), Argument, "there is no array to average");
    ensure!(target.is_some() || propagate, Argument, "the mean has nowhere to go: z is null and propagate is false");
    let (mean, count) = (total(&arrays[0], &arrays[1..])?, Array::from_slice(&[arrays.len() as i64], &[])?);
    Divide::FORMULA.apply(mean.dtype(), &Params::NONE, &[&mean, &count], &mean)?;
    let mut targets = target.into_iter().chain(arrays.iter().filter(|_| propagate));
    targets.try_for_each(|target| iter::write_as(target, mean.shape(), |target| iter::copy(&mean, target)))
}
