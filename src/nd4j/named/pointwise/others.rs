//! Elementwise ops of one array, or of many.

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::math::Cast as _;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Floor, Rint, Square};
use crate::ops::elementwise::bits::BitNot;
use crate::ops::elementwise::comparison::Not;
use crate::ops::elementwise::selection::ClipByValue;
use crate::ops::elementwise::transcendental::{Digamma, IncompleteBeta, Log1p, LogGamma, Polygamma, Zeta};
use crate::ops::pointwise::conversion::{Bitcast, Cast};
use crate::ops::pointwise::map::Map;
use crate::ops::pointwise::merge::{Merge, MergeArgmax, MergeGradient, Merging};
use crate::ops::pointwise::quantise::{FakeQuantise, PackAbove};
use crate::ops::steps::Steps;
use crate::ops::{Declaration, Declared, Operation, Outlines, execute_outlined, like_broadcast, like_each, real};

/// What an input must be, in words, and the test for a value that is not.
type Domain = (&'static str, fn(f64) -> bool);

const POSITIVE: Domain = ("positive", |x| x <= 0.0);
const UNIT: Domain = ("from 0 to 1", |x| !(0.0..=1.0).contains(&x) && !x.is_nan());

named! {
    /// x, rounded down.
    "Floor" .synonyms(&["floor"]) .in_place() => |call| call.map(&Floor::FORMULA);
    /// x, rounded to the nearest integer, halves to even.
    "rint" .in_place() => |call| call.map(&Rint::FORMULA);
    /// x².
    "square" .in_place() => |call| call.map(&Square::FORMULA);
    /// ln(1 + x).
    "Log1p" .synonyms(&["log1p"]) .in_place() => |call| call.map(&Log1p::FORMULA);
    /// Whether x is false, or 0.
    "boolean_not" .in_place() => |call| call.map(&Not::FORMULA);
    /// Each integer input with all its bits inverted.
    "toggle_bits" .inputs(-1) .outputs(-1) .in_place() => |call| call.run(ToggleBits);
    /// x, kept between t0 and t1, or else between the scalar inputs 1 and 2.
    "clipbyvalue" .synonyms(&["ClipByValue"]) .inputs(-2) .floats(-2) .in_place() => clip;

    /// ln abs(Γ(x)).
    "lgamma" .in_place() => |call| call.map(&LogGamma::FORMULA);
    /// The derivative of `lgamma`. Its poles give infinity.
    "digamma" => |call| call.map(&Digamma::FORMULA);
    /// Derivative number n of `digamma` at x > 0, from n and x.
    "polygamma" .synonyms(&["PolyGamma", "polyGamma"]) .inputs(2)
        => |call| special(&Polygamma::FORMULA, &[("at least 0", |n| n < 0.0), POSITIVE], call);
    /// Σ (q + k)⁻ˣ over k ≥ 0, from x > 1 and q > 0.
    "zeta" .synonyms(&["Zeta"]) .inputs(2)
        => |call| special(&Zeta::FORMULA, &[("above 1", |x| x <= 1.0), POSITIVE], call);
    /// The regularised incomplete beta function, from a > 0, b > 0 and x from 0 to 1.
    "betainc" .synonyms(&["BetaInc", "betaInc"]) .inputs(3)
        => |call| special(&IncompleteBeta::FORMULA, &[POSITIVE, POSITIVE, UNIT], call);

    /// i0, or else d0: dtype.
    "cast": Cast .synonyms(&["Cast"]) .ints(-2) => |call| match (call.ints, call.dtypes) {
        ([], &[dtype, ..]) => call.run(Cast { dtype }),
        _ => call.run(Cast { dtype: DType::from_code(call.int(0)?)? }),
    };
    "to_double": Cast .in_place() => |call| call.run(Cast { dtype: DType::F64 });
    "to_float32": Cast .in_place() => |call| call.run(Cast { dtype: DType::F32 });
    "to_float16": Cast .in_place() => |call| call.run(Cast { dtype: DType::F16 });
    "to_int32": Cast .in_place() => |call| call.run(Cast { dtype: DType::I32 });
    "to_int64": Cast .in_place() => |call| call.run(Cast { dtype: DType::I64 });
    "to_uint32": Cast .in_place() => |call| call.run(Cast { dtype: DType::U32 });
    "to_uint64": Cast .in_place() => |call| call.run(Cast { dtype: DType::U64 });
    /// i0: dtype.
    "bitcast": Bitcast .synonyms(&["BitCast"]) .ints(1)
        => |call| call.run(Bitcast { dtype: DType::from_code(call.ints[0])? });

    /// By sum.
    "mergeadd": Merge .synonyms(&["accumulate_n", "accumulaten", "add_n", "addn", "mergesum"]) .inputs(-1)
        => |call| call.run(Merge { by: Merging::Sum });
    /// By mean.
    "mergeavg": Merge .inputs(-1) => |call| call.run(Merge { by: Merging::Mean });
    /// By max.
    "mergemax": Merge .synonyms(&["MergeMax"]) .inputs(-1) => |call| call.run(Merge { by: Merging::Max });
    /// i0: dtype (int32).
    "mergemaxindex": MergeArgmax .synonyms(&["MergeMaxIndex"]) .inputs(-1)
        => |call| call.run(MergeArgmax { dtype: call.coded_dtype_or(0, DType::I32)? });
    "mergeadd_bp": MergeGradient .inputs(2) => |call| call.run(MergeGradient { by: Merging::Sum });
    "mergeavg_bp": MergeGradient .inputs(2) => |call| call.run(MergeGradient { by: Merging::Mean });
    "mergemax_bp": MergeGradient .inputs(2) => |call| call.run(MergeGradient { by: Merging::Max });

    /// i0: bits. b0: narrow. The bounds are single values, and may be t0 and t1.
    "fake_quant_with_min_max_vars": FakeQuantise .synonyms(&["fake_quant_with_min_max_args"]) .in_place()
        => |call| quantise(call, 1);
    /// i0: bits. b0: narrow. There are bounds for each index of the last axis.
    "fake_quant_with_min_max_vars_per_channel": FakeQuantise
        .synonyms(&["fake_quant_with_min_max_args_per_channel"]) .inputs(3) .in_place()
        => |call| quantise(call, call.inputs[0].shape().last().copied().unwrap_or(1));
    "compare_and_bitpack": PackAbove .inputs(2) => |call| call.run(PackAbove {});
}

struct ToggleBits;

impl Declared for ToggleBits {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("toggle_bits(arrays..)") }
    }
}

impl Operation for ToggleBits {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        for input in inputs {
            ensure!(input.dtype().is_integer(), DType, "an input must hold integers, but is {input}");
        }
        like_each(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        inputs.iter().zip(outputs).try_for_each(|(x, z)| Steps::of(x.dtype()).write(&BitNot::FORMULA, &[x], z))
    }
}

fn clip(call: &Call<'_>) -> Result<Outlines> {
    let mut params = Params::NONE;
    [params.values[0], params.values[1]] = match *call.floats {
        [low, high, ..] => [Scalar::Float(low), Scalar::Float(high)],
        _ => [iter::scalar(call.input(1)?)?, iter::scalar(call.input(2)?)?],
    };
    let [low, high, ..] = params.values.map(f64::from_scalar);
    ensure!(low <= high, Argument, "the lower bound {low} is not below the upper bound {high}");
    let x = call.input(0)?;
    let op = Map { formula: &ClipByValue::FORMULA, dtype: x.dtype(), params };
    execute_outlined(&op, &call.inputs[..1], real(x)?, call.goal)
}

/// A special function. As in ND4J, arguments outside their domains are errors.
fn special(formula: &'static Formula, domains: &[Domain], call: &Call<'_>) -> Result<Outlines> {
    call.expect_inputs(domains.len())?;
    for ((input, name), &(wanted, outside)) in call.inputs.iter().zip(formula.inputs).zip(domains) {
        ensure!(input.dtype().is_float(), DType, "an input must be floating, but is {input}");
        let find = || iter::read(input, |values| Ok(values.iter().copied().find(|&value| outside(value))));
        if let Some(value) = call.runs().then(find).transpose()?.flatten() {
            fail!(Argument, "{name} must be {wanted}, not {value}");
        }
    }
    let first = &call.inputs[0];
    let outlines = if first.layout().is_nothing() { real(first) } else { like_broadcast(call.inputs, first.dtype()) };
    execute_outlined(&Map::new(formula, Steps::floating(call.inputs)?.dtype), call.inputs, outlines?, call.goal)
}

fn quantise(call: &Call<'_>, channels: usize) -> Result<Outlines> {
    let op = FakeQuantise { bits: call.int_or(0, 8), narrow: call.bool_or(0, false) };
    op.shapes(call.inputs)?;
    let bound = |index: usize| match call.floats.get(index).filter(|_| call.inputs.len() < 3) {
        Some(&bound) => Steps::of(call.inputs[0].dtype()).scalar(bound),
        None => {
            let bounds = call.input(1 + index)?;
            ensure!(bounds.len() == channels, Shape, "a bound must have {channels} values, but is {bounds}");
            call.reshaped(bounds, &[channels])
        }
    };
    call.run_on(op, &[call.inputs[0].clone(), bound(0)?, bound(1)?])
}
