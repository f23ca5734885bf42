//! Turns a function of single values into an elementwise [`Kernel`].

use crate::dtype::Element;
use crate::iter::{Form, Kernel, Params, Run};
use crate::math::trigonometry::MAX_ANGLE;
use crate::math::{Condition, Number};
use crate::simd::{self, Simd, dispatch};

/// A call's [`Params`] in the kernel's own type.
#[derive(Clone, Copy)]
pub struct Constants<T> {
    /// The op's constants.
    pub values: [T; 4],
    /// The condition, for kernels that test one.
    pub condition: Condition,
}

impl<T: Number> Constants<T> {
    /// Converts `params`.
    #[inline(always)]
    pub fn new(params: &Params) -> Self {
        let [a, b, c, d] = params.values;
        let values = [T::from_scalar(a), T::from_scalar(b), T::from_scalar(c), T::from_scalar(d)];
        Self { values, condition: params.condition }
    }
}

/// How much code a function is worth, and its time per `f32` element relative to an addition.
#[derive(Clone, Copy, Debug)]
pub enum Speed {
    /// One loop for each dtype.
    Plain(usize),
    /// For floats, also one for each instruction set; and if it is cheap, for each [`Form`].
    Tuned(usize),
    /// `Tuned`, for a function whose branch-free form takes only angles within [`MAX_ANGLE`]. A run that holds a larger
    /// one gets a second loop, in which `ANY_ANGLE` is true.
    Periodic(usize),
}

/// A function of `N` values of type `T`.
///
/// The loops are methods, so that rustc compiles them with the module of the implementing type,
/// and editing one family of ops recompiles only that family.
pub trait Function<T: Number, const N: usize>: Sized {
    /// The type of the result.
    type Output: Element;
    /// See [`Speed`].
    const SPEED: Speed;
    /// Whether there is a loop for each instruction set.
    const VECTORISED: bool = T::IS_FLOAT && !matches!(Self::SPEED, Speed::Plain(_));
    /// Whether there is a loop for each [`Form`]. For dearer functions, staging costs next to nothing.
    const FLEXIBLE: bool = T::IS_FLOAT && matches!(Self::SPEED, Speed::Tuned(..=2));

    /// The kernel.
    const KERNEL: Kernel = {
        let (Speed::Plain(cost) | Speed::Tuned(cost) | Speed::Periodic(cost)) = Self::SPEED;
        let cost = cost * size_of::<T>().div_ceil(4);
        Kernel { run: Self::run, input: T::DTYPE, output: Self::Output::DTYPE, flexible: Self::FLEXIBLE, cost }
    };

    /// The function. Must be `#[inline(always)]`.
    fn apply<S: Simd, const ANY_ANGLE: bool>(inputs: [T; N], constants: &Constants<T>) -> Self::Output;

    /// The function without constants, for building other functions from it.
    #[inline(always)]
    fn at<S: Simd>(inputs: [T; N]) -> Self::Output {
        Self::apply::<S, true>(inputs, &Constants::new(&Params::NONE))
    }

    /// The loop that suits the CPU and the run.
    fn run(run: &mut Run<'_>) {
        if Self::VECTORISED {
            dispatch!(simd => Self::run_form(simd, run));
        } else {
            Self::run_as::<_, false, false>(simd::baseline(), run);
        }
    }

    /// The loop that suits the run.
    #[inline(always)]
    fn run_form<S: Simd>(simd: S, run: &mut Run<'_>) {
        let Form { in_place, scalar } = run.form();
        if const { Self::FLEXIBLE && size_of::<T>() == size_of::<Self::Output>() } && in_place {
            if const { N > 1 } && scalar {
                Self::run_as::<S, true, true>(simd, run);
            } else {
                Self::run_as::<S, true, false>(simd, run);
            }
        } else if const { Self::FLEXIBLE && N > 1 } && scalar {
            Self::run_as::<S, false, true>(simd, run);
        } else {
            Self::run_as::<S, false, false>(simd, run);
        }
    }

    /// The loop for one form.
    #[inline(always)]
    fn run_as<S: Simd, const IN_PLACE: bool, const SCALAR: bool>(_: S, run: &mut Run<'_>) {
        let constants = Constants::new(run.params);
        let (mut inputs, output) = run.slices::<T, Self::Output, N>();
        let last = if SCALAR { inputs[N - 1][0] } else { T::ZERO };
        let streamed = usize::from(IN_PLACE)..N - usize::from(SCALAR);
        for input in &mut inputs[streamed.clone()] {
            *input = &input[..output.len()];
        }
        if const { matches!(Self::SPEED, Speed::Periodic(_)) }
            && inputs[0].iter().fold(false, |large, x| large | (x.abs() > T::of(MAX_ANGLE)))
        {
            for (i, output) in output.iter_mut().enumerate() {
                *output = Self::apply::<S, true>(inputs.map(|input| input[i]), &constants);
            }
            return;
        }
        for i in 0..output.len() {
            let mut values = [last; N];
            for k in streamed.clone() {
                values[k] = inputs[k][i];
            }
            if IN_PLACE {
                values[0] = bytemuck::cast(output[i]);
            }
            output[i] = Self::apply::<S, false>(values, &constants);
        }
    }
}

/// Sets `to` to the function `F` of `from`. `constants` are its constants, or else the first is its second input.
pub fn apply_to<T: Number, F: Function<T, N, Output = T>, const N: usize>(
    constants: [f64; 2],
    from: &[T],
    to: &mut [T],
) {
    #[inline(always)]
    fn run<S: Simd, T: Number, F: Function<T, N, Output = T>, const N: usize>(
        _: S,
        constants: &Constants<T>,
        from: &[T],
        to: &mut [T],
    ) {
        for (to, &from) in to.iter_mut().zip(from) {
            let mut inputs = [constants.values[0]; N];
            inputs[0] = from;
            *to = F::apply::<S, true>(inputs, constants);
        }
    }
    let constants = &Constants::new(&Params::new(constants));
    dispatch!(simd => run::<_, T, F, N>(simd, constants, from, to));
}
