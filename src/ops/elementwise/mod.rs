//! Elementwise arithmetic. Each function is one [`Formula`]; the files beside this one list them with `formulas!`.

pub mod activation;
pub mod arithmetic;
pub mod bits;
pub mod comparison;
pub mod gradients;
pub mod losses;
pub mod selection;
pub mod transcendental;

use std::fmt;

use smallvec::SmallVec;

use super::reduction;
use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter::{self, Kernel, Params};

/// Which constants an op reads.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// Their names. A leading underscore marks one that only holds a place.
    pub names: &'static [&'static str],
    /// Whether the mode of a [`Condition`](crate::math::Condition) follows them.
    pub condition: bool,
    /// Whether they may be left out, and are then 0.
    pub optional: bool,
}

impl Signature {
    /// These constants, all of them required.
    pub const fn of(names: &'static [&'static str]) -> Self {
        Self { names, condition: false, optional: false }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.names.iter().map(|&name| if name.starts_with('_') { "unused" } else { name });
        f.write_str(&names.chain(self.condition.then_some("mode")).collect::<Vec<_>>().join(", "))
    }
}

/// All there is to say about an elementwise function.
pub struct Formula {
    pub name: &'static str,
    /// The names of its inputs.
    pub inputs: &'static [&'static str],
    /// Its constants.
    pub signature: Signature,
    /// The input that must not hold a zero, unless the dtype is floating.
    divisor: Option<usize>,
    kernel: fn(DType) -> Option<&'static Kernel>,
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Formula {
    /// For `formulas!`.
    pub(crate) const fn new(
        name: &'static str,
        inputs: &'static [&'static str],
        signature: Signature,
        kernel: fn(DType) -> Option<&'static Kernel>,
    ) -> Self {
        Self { name, inputs, signature, divisor: None, kernel }
    }

    pub(crate) const fn divides_by(self, input: usize) -> Self {
        Self { divisor: Some(input), ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { signature: Signature { optional: true, ..self.signature }, ..self }
    }

    /// Whether it can be computed in `dtype`.
    pub fn takes(&self, dtype: DType) -> bool {
        (self.kernel)(dtype.compute()).is_some()
    }

    /// Its loop from float32 to float32, if it has one.
    pub fn single_kernel(&self) -> Option<&'static Kernel> {
        (self.kernel)(DType::F32).filter(|kernel| kernel.output == DType::F32)
    }

    /// The dtype of its result, if it is computed in `dtype`.
    pub fn gives(&self, dtype: DType) -> Result<DType> {
        let kernel = (self.kernel)(dtype.compute()).ok_or_else(|| refused(dtype))?;
        Ok(if kernel.output == DType::Bool { DType::Bool } else { dtype })
    }

    /// Whether no input of `dtype` has to be searched for zeros.
    #[inline(always)]
    fn is_total(&self, dtype: DType) -> bool {
        self.divisor.is_none() || dtype.is_float()
    }

    /// The kernel for `dtype`, if running it is all there is to do: no constants, and nothing to check.
    #[inline(always)]
    pub fn plain_kernel(&self, dtype: DType) -> Option<&'static Kernel> {
        (self.kernel)(dtype).filter(|_| self.signature.names.is_empty() && self.is_total(dtype))
    }

    /// Sets `output` to the formula of `inputs`, which are first converted to `dtype` and broadcast to its shape.
    pub fn apply(&self, dtype: DType, params: &Params, inputs: &[&Array], output: &Array) -> Result<()> {
        let kernel = (self.kernel)(dtype.compute()).ok_or_else(|| refused(dtype))?;
        if self.is_total(dtype) && (dtype == kernel.input || inputs.iter().all(|input| input.dtype() == dtype)) {
            return iter::map(kernel, params, inputs, output);
        }
        self.apply_checked(kernel, dtype, params, inputs, output)
    }

    /// For inputs that must be rounded to `dtype` before the driver widens them, or searched for zeros.
    #[inline(never)]
    fn apply_checked(
        &self,
        kernel: &Kernel,
        dtype: DType,
        params: &Params,
        inputs: &[&Array],
        output: &Array,
    ) -> Result<()> {
        let inputs = inputs.iter().map(|input| iter::cast(input, dtype)).collect::<Result<SmallVec<[Array; 2]>>>()?;
        if let Some(index) = self.divisor.filter(|_| !dtype.is_float() && !output.is_empty()) {
            let zero = reduction::first_zero(&inputs[index], dtype)?;
            let name = self.inputs[index];
            ensure!(zero < 0, Argument, "integer division by zero: element {zero} of {name} is 0 as {dtype}");
        }
        iter::map(kernel, params, &inputs.iter().collect::<SmallVec<[&Array; 2]>>(), output)
    }
}

/// Declares formulas. An entry reads:
///
/// ```text
/// Name: class -> Bool, Speed(cost) .builder(…)
///     => |inputs; constants; condition| expression;
/// ```
///
/// `class` is `numbers`, `integers` or `floats`; `-> Bool`, the builders, the constants and the condition
/// are optional. In the expression `T` is the type of the values and `S` the instruction set. `Name::FORMULA` is the
/// [`Formula`], and `Name::at` the function on single values.
macro_rules! formulas {
    ($(
        $(#[$doc:meta])*
        $name:ident: $class:ident $(-> $output:ident)?, $speed:ident($cost:literal)
        $(.$builder:ident($($argument:expr),*))*
        => |$($input:ident),+ $(; $($constant:ident),+ $(; $condition:ident)?)?| $body:expr;
    )*) => {
        $(
            #[doc = concat!("`", stringify!($body), "`")]
            $(#[$doc])*
            pub struct $name;

            impl $name {
                const INPUTS: &[&str] = &[$(stringify!($input)),+];

                /// The descriptor.
                pub const FORMULA: $crate::ops::elementwise::Formula = $crate::ops::elementwise::Formula::new(
                    stringify!($name),
                    Self::INPUTS,
                    $crate::ops::elementwise::Signature {
                        condition: 0 < <[&str]>::len(&[$($(stringify!($condition))?)?]),
                        ..$crate::ops::elementwise::Signature::of(&[$($(stringify!($constant)),+)?])
                    },
                    |dtype| $crate::dtype::with_dtype!($class, dtype, T => {
                        Some(&<$name as $crate::kernels::map::Function<T, { $name::INPUTS.len() }>>::KERNEL)
                    }, else None),
                )$(.$builder($($argument),*))*;
            }

            $crate::ops::elementwise::formulas!(@function $class, $name, {
                type Output = $crate::ops::elementwise::formulas!(@output T $($output)?);
                const SPEED: $crate::kernels::map::Speed = $crate::kernels::map::Speed::$speed($cost);

                #[inline(always)]
                fn apply<S: $crate::simd::Simd, const ANY_ANGLE: bool>(
                    [$($input),+]: [T; $name::INPUTS.len()],
                    _constants: &$crate::kernels::map::Constants<T>,
                ) -> Self::Output {
                    $(let [$($constant,)+ ..] = _constants.values;
                    $(let $condition = _constants.condition;)?)?
                    Self::Output::from($body)
                }
            });
        )*
    };
    (@function floats, $name:ident, $items:tt) => {
        impl<T: $crate::math::Float> $crate::kernels::map::Function<T, { $name::INPUTS.len() }> for $name $items
    };
    (@function $class:ident, $name:ident, $items:tt) => {
        impl<T: $crate::math::Number> $crate::kernels::map::Function<T, { $name::INPUTS.len() }> for $name $items
    };
    (@output $same:ident) => { $same };
    (@output $same:ident Bool) => { $crate::dtype::Bool };
}

pub(crate) use formulas;
