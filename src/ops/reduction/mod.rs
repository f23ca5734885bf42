//! Reductions of one array or two. Each is one [`Reducer`], which serves its numbered family and the calls by name.

mod counts;
mod extrema;
mod powers;
mod sums;

use smallvec::SmallVec;

pub use counts::first_zero;
pub use extrema::extreme_position;
pub use sums::WEIGHED_SUM;

use super::{Call, Extras, Family, Operation, Outlines, Signature, outline};
use crate::array::Array;
use crate::dtype::{DType, Scalar, refused};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::fold::{Folded, Reduction};
use crate::layout::{Axes, Order, broadcast_shapes};

const LISTS: [&[Reducer]; 4] = [sums::ALL, powers::ALL, extrema::ALL, counts::ALL];

/// Every reducer.
pub fn all() -> impl Iterator<Item = &'static Reducer> {
    LISTS.into_iter().flatten()
}

/// The reducer that `family` has under `number`.
#[inline]
pub fn numbered(family: Family, number: i32) -> Result<&'static Reducer> {
    static TABLE: [[Option<&Reducer>; 16]; Family::COUNT] = {
        let (mut table, mut list) = ([[None; 16]; Family::COUNT], 0);
        while list < LISTS.len() {
            let mut reducers = LISTS[list];
            while let [reducer, rest @ ..] = reducers {
                assert!(
                    table[reducer.family as usize][reducer.number as usize].replace(reducer).is_none(),
                    "a number is used twice"
                );
                reducers = rest;
            }
            list += 1;
        }
        table
    };
    TABLE[family as usize].get(number as usize).copied().flatten().ok_or_else(|| family.unknown(number))
}

/// The reducer with ND4J's `name`. For constants, so that a wrong name does not compile.
pub const fn named(name: &str) -> &'static Reducer {
    let mut list = 0;
    loop {
        let mut reducers = LISTS[list];
        while let [reducer, rest @ ..] = reducers {
            if reducer.name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
                return reducer;
            }
            reducers = rest;
        }
        list += 1;
    }
}

/// One call of a reduction.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// One array, or two of one shape.
    pub inputs: &'a [&'a Array],
    /// The axes to reduce.
    pub axes: Axes,
    /// Has the shape of the other axes.
    pub output: &'a Array,
    /// The constants.
    pub params: &'a Params,
    /// Whether a variance divides by `n - 1`.
    pub bias_corrected: bool,
}

impl Job<'_> {
    fn dtype(&self) -> DType {
        self.inputs[0].dtype()
    }

    #[inline]
    fn run(&self, reduction: impl Reduction) -> Result<()> {
        iter::reduce(&Folded(reduction), self.inputs, self.axes, self.output)
    }
}

/// All there is to say about a reduction.
pub struct Reducer {
    /// ND4J's name.
    pub name: &'static str,
    /// The name for `nd_exec`, if it has a short one.
    pub short_name: Option<&'static str>,
    /// Its family.
    pub family: Family,
    /// Its number there.
    pub number: i32,
    /// Its constants.
    pub signature: Signature,
    /// The result for no elements, in the output's dtype.
    empty: fn(DType) -> Scalar,
    run: fn(&Job<'_>) -> Result<()>,
}

impl Reducer {
    /// A reducer without constants that gives 0 for no elements.
    const fn new(family: Family, number: i32, name: &'static str, run: fn(&Job<'_>) -> Result<()>) -> Self {
        Self { name, short_name: None, family, number, signature: Signature::of(&[]), empty: |_| Scalar::Int(0), run }
    }

    const fn called(self, short_name: &'static str) -> Self {
        Self { short_name: Some(short_name), ..self }
    }

    const fn reads(self, signature: Signature) -> Self {
        Self { signature, ..self }
    }

    const fn if_empty(self, empty: fn(DType) -> Scalar) -> Self {
        Self { empty, ..self }
    }

    /// Runs `job`, whose output need only have one element for each slice, in row-major order.
    #[inline(always)]
    pub fn apply(&self, job: &Job<'_>) -> Result<()> {
        let (x, z) = (job.inputs[0], job.output);
        let is_plain = job.axes.is_all() && z.rank() == 0 && x.dtype().is_real() && !x.is_empty() && !z.is_empty();
        if is_plain { (self.run)(job) } else { self.apply_reshaped(job) }
    }

    fn apply_reshaped(&self, job: &Job<'_>) -> Result<()> {
        let x = job.inputs[0];
        if !x.dtype().is_real() {
            return Err(refused(x.dtype()));
        }
        if x.is_empty() {
            return iter::fill(job.output, (self.empty)(job.output.dtype()));
        }
        iter::write_as(job.output, &job.axes.others().select(x.shape()), |output| (self.run)(&Job { output, ..*job }))
    }

    /// The inputs of a call by name, of one shape, and its axes.
    fn operands(&self, call: &Call<'_>) -> Result<(SmallVec<[Array; 2]>, Axes)> {
        let inputs: SmallVec<[Array; 2]> = match (self.family, call.inputs) {
            (Family::Reduce3, [x, y]) => {
                let shape = broadcast_shapes(x.shape(), y.shape())?;
                [x.broadcast(&shape)?, y.broadcast(&shape)?].into()
            }
            (family, inputs) => {
                call.expect_inputs(1 + usize::from(family == Family::Reduce3))?;
                inputs.into()
            }
        };
        let axes = Axes::parse(call.ints, inputs[0].rank())?;
        Ok((inputs, axes))
    }
}

/// By name, the integer arguments are the axes and the floating ones the constants. The first boolean keeps the
/// reduced axes; the second, true by default, corrects a variance for bias. Two inputs broadcast.
impl Operation for Reducer {
    fn name(&self) -> &'static str {
        self.short_name.unwrap_or(self.name)
    }

    fn shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        let (inputs, axes) = self.operands(call)?;
        let dtype = match self.family {
            Family::ReduceSame => inputs[0].dtype(),
            Family::ReduceBool => DType::Bool,
            Family::ReduceLong | Family::IndexReduce => DType::I64,
            _ => inputs[0].dtype().or_float(),
        };
        outline(dtype, &axes.reduce(inputs[0].shape(), call.bool_or(0, false)), Order::C)
    }

    fn run(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        let (inputs, axes) = self.operands(call)?;
        let params = &self.signature.read(&Extras::Floats(call.floats), inputs[0].dtype())?;
        let inputs = &inputs.iter().collect::<SmallVec<[&Array; 2]>>();
        self.apply(&Job { inputs, axes, output: &outputs[0], params, bias_corrected: call.bool_or(1, true) })
    }

    fn handles_overlap(&self) -> bool {
        true
    }
}
