//! The random ops. They give stock ND4J's numbers for the same seed, so its oddities are kept: which element gets
//! which index, the truncated normal's spike at the mean, binomial elements that share draws, and `Linspace`
//! advancing the state.

mod draws;

use std::cell::Cell;

use super::{Extras, Family};
use crate::array::Array;
use crate::dtype::{DType, bf16, f16, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter::Params;
use crate::layout::{self, Layout, Order};
use crate::math::random::Generator;
use crate::nd4j::Call;
use crate::ops::elementwise::Signature;
use crate::ops::{Declaration, Declared, Operation, Outlines, outline, outline_like};

/// The arrays that a distribution reads. They decide its entry point, and the order in which elements are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// None.
    Nothing,
    /// `x`.
    X,
    /// `x` if there is one.
    MaybeX,
    /// `x` if there is one, and then no constant.
    XOrConstant,
    /// `x` and `y`, element by element.
    Both,
    /// Values and their probabilities, of any common length.
    Table,
    /// `y` unless it is the output itself; `x` is ignored.
    MaybeY,
}

/// All there is to say about a random op.
pub struct Distribution {
    /// ND4J's name.
    pub name: &'static str,
    /// Its number in the random family.
    pub number: i32,
    /// See [`Reads`].
    pub reads: Reads,
    /// Its constants.
    pub signature: Signature,
    run: fn(Generator, &Params, &[Array], &Array) -> Result<()>,
}

macro_rules! distributions {
    ($($number:literal $name:literal $reads:ident($($constant:literal),*) => $draw:ident,)*) => {
        /// Every distribution, by number.
        pub const ALL: &[Distribution] = &[$(Distribution {
            name: $name,
            number: $number,
            reads: Reads::$reads,
            signature: Signature::of(&[$($constant),*]),
            run: |generator, params, inputs, output| {
                with_dtype!([F32 f32, F64 f64, F16 f16, BF16 bf16], output.dtype(), Z => {
                    draws::with_slices::<Z>(generator, params, inputs, output, draws::$draw)
                })
            },
        }),*];
    };
}

distributions! {
    0 "UniformDistribution" Nothing("low", "high") => uniform,
    1 "DropOut" X("keep") => dropout,
    2 "DropOutInverted" X("keep") => inverted_dropout,
    3 "ProbablisticMerge" Both("probability") => merge,
    4 "Linspace" Nothing("first", "last", "step") => linspace,
    5 "Choice" Table() => choice,
    6 "GaussianDistribution" MaybeY("mean", "deviation") => gaussian,
    7 "BernoulliDistribution" XOrConstant("probability") => bernoulli,
    8 "BinomialDistribution" MaybeY("trials", "probability") => binomial_by_trial,
    9 "BinomialDistributionEx" MaybeY("trials", "probability") => binomial_by_element,
    10 "LogNormalDistribution" MaybeY("mean", "deviation") => log_normal,
    11 "TruncatedNormalDistribution" MaybeY("mean", "deviation") => truncated_normal,
    12 "AlphaDropOut" X("keep", "scale", "shift", "dropped") => alpha_dropout,
    13 "ExponentialDistribution" MaybeX("rate") => exponential,
    14 "ExponentialDistributionInv" MaybeX("rate") => inverse_exponential,
    15 "PoissonDistribution" MaybeX("rate") => poisson,
    16 "GammaDistribution" MaybeX("shape", "rate") => gamma,
}

/// The distribution with this number.
pub fn numbered(number: i32) -> Result<&'static Distribution> {
    ALL.get(number as usize).ok_or_else(|| Family::Random.unknown(number))
}

/// Whether ND4J takes two layouts for the same. Even the strides of axes of size 1 count.
fn numbered_alike(a: &Layout, b: &Layout) -> bool {
    (a.shape(), a.strides(), a.order()) == (b.shape(), b.strides(), b.order())
}

impl Distribution {
    fn check(&self, inputs: &[Array]) -> Result<()> {
        let counts = match self.reads {
            Reads::Nothing => 0..=0,
            Reads::X => 1..=1,
            Reads::MaybeX | Reads::XOrConstant | Reads::MaybeY => 0..=1,
            Reads::Both | Reads::Table => 2..=2,
        };
        ensure!(counts.contains(&inputs.len()), Argument, "it cannot take {} inputs", inputs.len());
        Ok(())
    }

    /// Fills `output` from the `inputs` that the distribution reads, and advances `generator`.
    pub fn apply(
        &self,
        generator: &Cell<Generator>,
        extras: &Extras<'_>,
        inputs: &[Array],
        output: &Array,
    ) -> Result<()> {
        self.check(inputs)?;
        ensure!(output.dtype().is_float(), DType, "the output must be floating, not {}", output.dtype());
        let unread = self.reads == Reads::XOrConstant && !inputs.is_empty();
        let params = if unread { Params::NONE } else { extras.read(&self.signature, output.dtype())? };
        if !output.is_empty() {
            ensure!(
                inputs.iter().all(|input| !input.is_empty()),
                Shape,
                "an input is empty, but the output is {output}"
            );
            let arrays = || inputs.iter().chain([output]).map(Array::layout);
            // Elements are numbered row-major, unless ND4J would walk an array by its element-wise stride.
            let by_stride = match self.reads {
                Reads::MaybeY => true,
                Reads::Table => arrays().all(|layout| layout.ews() > 0),
                _ => arrays().all(|layout| layout.ews() == 1 && numbered_alike(layout, output.layout())),
            };
            let numbered =
                |array: &Array| match by_stride && array.layout().order() == Order::F && array.layout().ews() > 0 {
                    true => array.transposed(),
                    false => array.clone(),
                };
            (self.run)(generator.get(), &params, &inputs.iter().map(numbered).collect::<Vec<_>>(), &numbered(output))?;
        }
        let mut state = generator.get();
        state.advance(output.len() as u64);
        generator.set(state);
        Ok(())
    }

    /// By name, the floating arguments are the constants. The output's shape is the integer arguments, or else
    /// the first input's; its dtype is the first dtype argument, or else the first input's.
    pub fn submit(&self, call: &Call<'_>) -> Result<Outlines> {
        self.check(call.inputs)?;
        call.run(ByName(self, call))
    }
}

struct ByName<'a>(&'a Distribution, &'a Call<'a>);

impl Declared for ByName<'_> {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("draw(x?, y?)").overlap_safe() }
    }
}

impl Operation for ByName<'_> {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        if let Some(input) = inputs.iter().find(|input| !input.dtype().is_real()) {
            return Err(refused(input.dtype()));
        }
        let dtype = inputs.first().map_or(DType::F32, |first| first.dtype().or_float());
        match inputs.first() {
            Some(first) if self.1.ints.is_empty() => outline_like(first, dtype),
            _ => outline(self.1.dtype_or(dtype), &layout::sizes(self.1.ints)?, Order::C),
        }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.0.apply(self.1.generator, &Extras::Floats(self.1.floats), inputs, &outputs[0])
    }
}
