//! What the map driver and an elementwise kernel agree on.

use std::slice;

use crate::dtype::{DType, Element, Scalar};
use crate::math::Condition;

/// The most inputs of an elementwise kernel.
pub const INPUTS: usize = super::walk::OPERANDS - 1;

/// The constants of one call of a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Params {
    /// The op's constants. The kernel converts them to its own type.
    pub values: [Scalar; 4],
    /// The condition, for kernels that test one.
    pub condition: Condition,
}

impl Params {
    /// For kernels without constants.
    pub const NONE: Self = Self { values: [Scalar::Int(0); 4], condition: Condition::NEVER };

    /// The leading constants; the others are 0.
    pub fn new<const N: usize>(leading: [f64; N]) -> Self {
        let mut params = Self::NONE;
        params.values[..N].copy_from_slice(&leading.map(Scalar::Float));
        params
    }
}

/// An elementwise loop for one dtype.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// The loop.
    pub run: fn(&mut Run<'_>),
    /// The dtype that every input is converted to.
    pub input: DType,
    /// The dtype that it writes.
    pub output: DType,
    /// Whether it takes every [`Form`]. If not, the driver stages operands until the plain form fits.
    pub flexible: bool,
    /// Time per element; see [`crate::runtime::worth_splitting`].
    pub cost: usize,
}

impl Kernel {
    /// Runs on slices of one length. If the kernel is flexible, the last of several inputs may be one value instead.
    pub fn apply<T: Element>(&self, params: &Params, inputs: &[&[T]], output: &mut [T]) {
        let mut run = Run {
            kernel: self,
            len: output.len(),
            inputs: [std::ptr::null(); INPUTS],
            output: output.as_mut_ptr().cast(),
            form: Form::default(),
            params,
        };
        assert!(T::DTYPE == self.input && T::DTYPE == self.output);
        for (index, input) in inputs.iter().enumerate() {
            run.form.scalar = self.flexible && index > 0 && index + 1 == inputs.len() && input.len() == 1;
            assert!(run.form.scalar || input.len() == run.len);
            run.inputs[index] = input.as_ptr().cast();
        }
        (self.run)(&mut run);
    }

    #[inline(always)]
    pub(super) fn runs_in_place(&self) -> bool {
        self.flexible && self.input == self.output
    }
}

/// The two cases that are common and cheap enough for a loop of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// The first input is the output: read it from there.
    pub in_place: bool,
    /// The last input is one value for the whole run.
    pub scalar: bool,
}

/// One run of elements for a kernel. No input overlaps the output, except as the [`Form`] says.
pub struct Run<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) len: usize,
    /// Null past the last input.
    pub(super) inputs: [*const u8; INPUTS],
    pub(super) output: *mut u8,
    pub(super) form: Form,
    /// The call's constants.
    pub params: &'a Params,
}

impl Run<'_> {
    /// Which special cases hold.
    #[inline(always)]
    pub fn form(&self) -> Form {
        self.form
    }

    /// The inputs and the output. An input that is in place comes empty, and a scalar with one element.
    #[inline(always)]
    pub fn slices<T: Element, U: Element, const N: usize>(&mut self) -> ([&[T]; N], &mut [U]) {
        let arity_fits = !self.inputs[N - 1].is_null() && self.inputs.get(N).is_none_or(|next| next.is_null());
        assert!(arity_fits && T::DTYPE == self.kernel.input && U::DTYPE == self.kernel.output);
        let inputs = std::array::from_fn(|k| {
            let len = if k == N - 1 && self.form.scalar { 1 } else { self.len };
            if k == 0 && self.form.in_place {
                return &[][..];
            }
            // SAFETY: the driver gave `len` aligned elements of the kernel's input type, apart from the output.
            unsafe { slice::from_raw_parts(self.inputs[k].cast(), len) }
        });
        // SAFETY: the driver gave `len` aligned elements of the kernel's output type to this thread alone.
        (inputs, unsafe { slice::from_raw_parts_mut(self.output.cast(), self.len) })
    }
}
