//! Elementwise arithmetic. Each function is one [`Formula`], which serves every family that has it, the named ops
//! and the calls by name. The files beside this one list them with `formulas!`.

pub mod activation;
pub mod arithmetic;
pub mod bits;
pub mod comparison;
pub mod gradients;
pub mod losses;
pub mod selection;
pub mod transcendental;

use smallvec::SmallVec;

use super::{Call, Extras, Family, Operation, Outlines, Signature, reduction};
use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter::{self, Kernel, Params};

const LISTS: &[&[&Formula]] = &[
    activation::ALL,
    arithmetic::ALL,
    bits::ALL,
    comparison::ALL,
    gradients::ALL,
    losses::ALL,
    selection::ALL,
    transcendental::ALL,
];

/// Every formula.
pub fn all() -> impl Iterator<Item = &'static Formula> {
    LISTS.iter().copied().flatten().copied()
}

/// The formula that `family` has under `number`.
#[inline]
pub fn numbered(family: Family, number: i32) -> Result<&'static Formula> {
    static TABLE: [[Option<&Formula>; 64]; Family::COUNT] = {
        let (mut table, mut list) = ([[None; 64]; Family::COUNT], 0);
        while list < LISTS.len() {
            let mut formulas = LISTS[list];
            while let [formula, rest @ ..] = formulas {
                let mut numbers = formula.numbers;
                while let [(family, number, _), others @ ..] = numbers {
                    assert!(
                        table[*family as usize][*number as usize].replace(*formula).is_none(),
                        "a number is used twice"
                    );
                    numbers = others;
                }
                formulas = rest;
            }
            list += 1;
        }
        table
    };
    TABLE[family as usize].get(number as usize).copied().flatten().ok_or_else(|| family.unknown(number))
}

/// All there is to say about an elementwise function.
pub struct Formula {
    /// ND4J's name.
    pub name: &'static str,
    /// The name for `nd_exec`, if it has a short one.
    pub short_name: Option<&'static str>,
    /// Its number, and its name there, in each family that has it.
    pub numbers: &'static [(Family, i32, &'static str)],
    /// The names of its inputs.
    pub inputs: &'static [&'static str],
    /// Its constants.
    pub signature: Signature,
    /// The input that must not hold a zero, unless the dtype is floating.
    divisor: Option<usize>,
    kernel: fn(DType) -> Option<&'static Kernel>,
}

impl Formula {
    /// For `formulas!`.
    pub(in crate::ops) const fn new(
        name: &'static str,
        numbers: &'static [(Family, i32, &'static str)],
        inputs: &'static [&'static str],
        signature: Signature,
        kernel: fn(DType) -> Option<&'static Kernel>,
    ) -> Self {
        Self { name, short_name: None, numbers, inputs, signature, divisor: None, kernel }
    }

    const fn called(self, short_name: &'static str) -> Self {
        Self { short_name: Some(short_name), ..self }
    }

    const fn divides_by(self, input: usize) -> Self {
        Self { divisor: Some(input), ..self }
    }

    const fn optional(self) -> Self {
        Self { signature: Signature { optional: true, ..self.signature }, ..self }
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

    /// The dtype that a call by name computes in: its first input's, or the default float if the formula needs one.
    fn dtype_for(&self, call: &Call<'_>) -> DType {
        let dtype = call.inputs[0].dtype();
        if dtype.is_real() && (self.kernel)(dtype.compute()).is_none() { dtype.or_float() } else { dtype }
    }
}

/// By name, the inputs broadcast as in NumPy, and the constants are the floating arguments.
impl Operation for Formula {
    fn name(&self) -> &'static str {
        self.short_name.unwrap_or(self.name)
    }

    fn shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        call.expect_inputs(self.inputs.len())?;
        let dtype = self.dtype_for(call);
        let kernel = (self.kernel)(dtype.compute()).ok_or_else(|| refused(dtype))?;
        call.like_broadcast(if kernel.output == DType::Bool { DType::Bool } else { dtype })
    }

    fn run(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        let (dtype, inputs) = (self.dtype_for(call), call.inputs.iter().collect::<SmallVec<[&Array; 3]>>());
        self.apply(dtype, &self.signature.read(&Extras::Floats(call.floats), dtype)?, &inputs, &outputs[0])
    }

    fn handles_overlap(&self) -> bool {
        true
    }
}

/// Declares formulas, and a list `ALL` of them. An entry reads:
///
/// ```text
/// Name [Family number as OtherName, …]: class -> Bool, Speed(cost) .builder(…)
///     => |inputs; constants; condition| expression;
/// ```
///
/// `class` is `numbers`, `integers` or `floats`; other names, `-> Bool`, the builders, the constants and the condition
/// are optional. In the expression `T` is the type of the values and `S` the instruction set. `Name::FORMULA` is the
/// [`Formula`], and `Name::at` the function on single values.
macro_rules! formulas {
    ($(
        $(#[$doc:meta])*
        $name:ident [$($family:ident $number:literal $(as $alias:ident)?),*]:
        $class:ident $(-> $output:ident)?, $speed:ident($cost:literal) $(.$builder:ident($($argument:expr),*))*
        => |$($input:ident),+ $(; $($constant:ident),+ $(; $condition:ident)?)?| $body:expr;
    )*) => {
        /// The formulas of this file.
        pub const ALL: &[&$crate::ops::elementwise::Formula] = &[$(&$name::FORMULA),*];

        $(
            #[doc = concat!("`", stringify!($body), "`")]
            $(#[$doc])*
            pub struct $name;

            impl $name {
                const INPUTS: &[&str] = &[$(stringify!($input)),+];

                /// The descriptor.
                pub const FORMULA: $crate::ops::elementwise::Formula = $crate::ops::elementwise::Formula::new(
                    stringify!($name),
                    &[$(($crate::ops::Family::$family, $number, [$(stringify!($alias),)? stringify!($name)][0])),*],
                    Self::INPUTS,
                    $crate::ops::Signature {
                        condition: 0 < <[&str]>::len(&[$($(stringify!($condition))?)?]),
                        ..$crate::ops::Signature::of(&[$($(stringify!($constant)),+)?])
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

pub(in crate::ops) use formulas;
