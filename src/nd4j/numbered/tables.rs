//! The number and name of each formula and reducer in its families.

use super::Family;
use super::formulas::*;
use crate::error::Result;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::*;
use crate::ops::elementwise::arithmetic::*;
use crate::ops::elementwise::comparison::*;
use crate::ops::elementwise::selection::*;
use crate::ops::elementwise::transcendental::*;
use crate::ops::reduction::*;

/// ND4J's name for a formula or reducer, and that.
pub type Entry<T> = (&'static str, &'static T);

/// For each family, its entries by number.
pub struct Table<T: 'static, const N: usize>([[Option<Entry<T>>; N]; Family::COUNT]);

impl<T, const N: usize> Table<T, N> {
    /// What `family` has under `number`.
    #[inline]
    pub fn get(&self, family: Family, number: i32) -> Result<Entry<T>> {
        self.0[family as usize].get(number as usize).copied().flatten().ok_or_else(|| family.unknown(number))
    }

    /// Every entry, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Family, i32, Entry<T>)> {
        let rows = Family::ALL.into_iter().zip(&self.0);
        rows.flat_map(|(family, row)| (0..).zip(row).filter_map(move |(number, &entry)| Some((family, number, entry?))))
    }
}

/// An entry is `number Name = ours`, or `number Name` if the names agree.
macro_rules! table {
    ($kind:ident $($family:ident: $($number:literal $name:ident $(= $ours:ident)?),*;)*) => {{
        let mut table = [[None; _]; Family::COUNT];
        $($(let entry = (stringify!($name), table!(@$kind $($ours)? $name));
        assert!(table[Family::$family as usize][$number].replace(entry).is_none(), "a number is used twice");)*)*
        Table(table)
    }};
    (@formulas $ours:ident $($name:ident)?) => { &$ours::FORMULA };
    (@reducers $ours:ident $name:ident) => { $ours };
}

/// The elementwise families.
pub static FORMULAS: Table<Formula, 64> = table! { formulas
    TransformSame: 0 Abs, 1 Sign, 2 Ones, 3 Neg, 4 Round, 5 TimesOneMinus, 6 Cube, 7 OneMinus, 11 Reciprocal, 12 Square,
        13 CompareAndSetTransform, 15 Identity, 17 Ceiling, 18 Floor, 19 ClipByValue, 21 Copy = Identity;
    TransformFloat: 1 Sqrt, 3 RSqrt;
    TransformStrict: 2 ScaledTanh, 3 Affine, 4 TanhDerivative, 5 HardTanhDerivative, 6 SigmoidDerivative,
        7 SoftSignDerivative, 8 TanDerivative, 9 SELUDerivative, 10 HardSigmoidDerivative, 11 RationalTanhDerivative,
        12 RectifiedTanhDerivative, 13 SwishDerivative, 14 ACoshDerivative, 15 ASinhDerivative,
        16 SinhDerivative = Cosh, 17 LogSigmoidDerivative, 18 SpecialDerivative = TimesOneMinus, 19 Stabilize,
        20 StabilizeFP16, 21 CubeDerivative, 22 Cosine = Cos, 23 Exp, 24 Log, 25 SetRange = ClipByValue, 26 Sigmoid,
        27 Sin, 28 SoftPlus, 29 Tanh, 30 ACos, 31 ASin, 32 ATan, 33 HardTanh, 34 SoftSign, 36 HardSigmoid,
        37 RationalTanh, 38 RectifiedTanh, 39 Sinh, 40 Cosh, 41 Tan, 42 SELU, 43 Swish, 44 Log1p, 45 Erf, 46 ACosh,
        47 ASinh, 48 Rint, 49 LogSigmoid, 50 Erfc, 51 Expm1, 52 ATanh, 53 GELU = SigmoidGELU,
        54 GELUDerivative = SigmoidGELUDerivative, 55 PreciseGELU, 56 PreciseGELUDerivative, 57 Mish, 58 MishDerivative;
    TransformBool: 1 IsInf, 2 IsNan, 3 IsFinite, 4 IsInfOrNan, 5 MatchConditionBool, 6 IsPositive, 7 Not, 8 IsNegative;
    TransformAny: 0 Assign = Identity;
    Pairwise: 0 Add, 1 CopyPws = Second, 2 Divide, 3 Multiply, 4 Pow, 5 ReverseSubtract, 6 Subtract,
        7 MaxPairwise = Larger, 8 MinPairwise = Smaller, 9 Copy2 = Second, 10 Axpy, 11 ReverseDivide, 12 CompareAndSet,
        13 CompareAndReplace, 14 Remainder, 15 FMod, 16 Atan2, 17 TruncateDiv, 18 FloorDiv, 19 FloorMod,
        20 SquaredSubtract, 21 ReverseMod, 22 SafeDivide, 23 Mod, 24 RelativeError, 25 BinaryRelativeError,
        26 BinaryMinimumAbsoluteRelativeError, 27 LogicalOr, 28 LogicalXor, 29 LogicalNot, 30 LogicalAnd,
        31 PowDerivative, 32 LogPoissonLoss, 33 LogPoissonLossFull, 34 AMaxPairwise, 35 AMinPairwise,
        36 TruncateMod = FMod, 37 ReplaceNans, 38 DivideNoNan = SafeDivide, 39 IGamma, 40 IGammac;
    PairwiseBool: 0 EqualTo, 1 GreaterThan, 2 LessThan, 3 Epsilon, 4 GreaterThanOrEqual, 5 MatchCondition, 6 NotEqualTo,
        7 And, 8 Or, 9 Xor, 10 Not = NotEqualTo, 11 LessThanOrEqual;
    Broadcast: 0 Add, 1 Subtract, 2 Multiply, 3 Divide, 4 ReverseDivide, 5 ReverseSubtract, 6 CopyPws = Second, 7 Pow,
        13 MinPairwise = Smaller, 14 MaxPairwise = Larger, 15 AMinPairwise, 16 AMaxPairwise, 17 SquaredSubtract,
        18 FloorMod, 19 FloorDiv, 20 ReverseMod, 21 SafeDivide, 22 Mod, 23 TruncateDiv, 26 Atan2, 27 LogicalOr,
        28 LogicalXor, 29 LogicalNot, 30 LogicalAnd, 31 DivideNoNan = SafeDivide, 32 IGamma, 33 IGammac,
        34 PowDerivative;
    BroadcastBool: 0 EqualTo, 1 GreaterThan, 2 LessThan, 3 Epsilon, 4 GreaterThanOrEqual, 5 MatchCondition,
        6 NotEqualTo, 7 And, 8 Or, 9 Xor, 10 Not = NotEqualTo, 11 LessThanOrEqual;
    Scalar: 0 Add, 1 Subtract, 2 Multiply, 3 Divide, 4 ReverseDivide, 5 ReverseSubtract, 6 MaxPairwise = Larger, 7 ELU,
        8 ELUDerivative, 13 MinPairwise = Smaller, 14 CopyPws = Second, 15 Mod, 16 ReverseMod, 17 Remainder, 18 FMod,
        19 TruncateDiv, 20 FloorDiv, 21 FloorMod, 22 SquaredSubtract, 23 SafeDivide, 24 AMaxPairwise, 25 AMinPairwise,
        26 Atan2, 27 LogicalOr, 28 LogicalXor, 29 LogicalNot, 30 LogicalAnd, 31 Pow, 32 PowDerivative, 33 CompareAndSet,
        34 SXELogitsSmoother = SmoothedLabel, 35 LeakyRELU, 36 LeakyRELUDerivative, 37 ReplaceNans, 38 LogX, 39 RELU,
        40 RELU6, 41 Step, 42 LstmClip, 43 TruncateMod = FMod, 44 SquaredReverseSubtract = SquaredSubtract,
        45 ReversePow, 46 DivideNoNan = SafeDivide, 47 IGamma, 48 IGammac, 49 RELUDerivative = Step;
    ScalarBool: 0 EqualTo, 1 GreaterThan, 2 LessThan, 3 Epsilon, 4 GreaterThanOrEqual, 5 MatchCondition, 6 NotEqualTo,
        7 And, 8 Or, 9 Xor, 10 Not = NotEqualTo, 11 LessThanOrEqual;
};

/// The reducing families.
pub static REDUCERS: Table<Reducer, 16> = table! { reducers
    ReduceFloat: 0 Mean = MEAN, 1 AMean = MEAN_MAGNITUDE, 2 Norm1 = NORM1, 3 Norm2 = NORM, 4 NormMax = NORM_MAX,
        5 NormFrobenius = NORM, 6 NormP = NORM_P, 7 SquaredNorm = SQUARED_NORM, 8 Entropy = ENTROPY,
        9 LogEntropy = LOG_ENTROPY, 10 ShannonEntropy = SHANNON_ENTROPY, 12 ReduceFloatBenchmarkOp = MEAN_BENCHMARK;
    ReduceSame: 0 Sum = SUM, 1 Max = NAN_MAX, 2 Min = NAN_MIN, 3 Prod = PROD, 4 ASum = SUM_MAGNITUDE,
        5 AMax = MAX_MAGNITUDE, 6 AMin = MIN_MAGNITUDE, 7 ReduceSameBenchmarkOp = SUM_BENCHMARK;
    ReduceBool: 0 Any = ANY, 1 All = ALL, 2 IsFinite = ALL_FINITE, 3 IsInfOrNan = ANY_NOT_FINITE, 4 IsNan = ANY_NAN,
        5 IsInf = ANY_INFINITE, 6 IsPositive = ANY_POSITIVE, 7 IsNegative = ANY_NEGATIVE;
    ReduceLong: 0 CountNonZero = COUNT_NONZERO, 1 CountZero = COUNT_ZERO, 2 MatchCondition = COUNT_MATCHING;
    IndexReduce: 0 IndexMax = INDEX_MAX, 1 IndexMin = INDEX_MIN, 2 IndexAbsoluteMax = INDEX_ABSOLUTE_MAX,
        3 IndexAbsoluteMin = INDEX_ABSOLUTE_MIN, 4 FirstIndex = FIRST_INDEX, 5 LastIndex = LAST_INDEX;
    Reduce3: 0 ManhattanDistance = MANHATTAN_DISTANCE, 1 EuclideanDistance = EUCLIDEAN_DISTANCE,
        2 CosineSimilarity = COSINE_SIMILARITY, 3 Dot = DOT, 4 EqualsWithEps = DISAGREEMENTS,
        5 CosineDistance = COSINE_DISTANCE, 6 JaccardDistance = JACCARD_DISTANCE,
        7 SimpleHammingDistance = HAMMING_DISTANCE;
    SummaryStats: 0 SummaryStatsVariance = VARIANCE, 1 SummaryStatsStandardDeviation = DEVIATION;
};

/// Short names for numbered ops, which ND4J itself does not have.
#[rustfmt::skip]
pub const SHORT_NAMES: &[(&str, &str)] = &[
    ("abs", "transform_same.Abs"), ("sign", "transform_same.Sign"), ("negative", "transform_same.Neg"),
    ("round", "transform_same.Round"), ("ceil", "transform_same.Ceiling"),
    ("reciprocal", "transform_same.Reciprocal"), ("sqrt", "transform_float.Sqrt"),
    ("rsqrt", "transform_float.RSqrt"), ("fmod", "pairwise.FMod"), ("pow", "pairwise.Pow"),
    ("isinf", "transform_bool.IsInf"), ("isnan", "transform_bool.IsNan"), ("isfinite", "transform_bool.IsFinite"),
    ("exp", "transform_strict.Exp"), ("expm1", "transform_strict.Expm1"), ("log", "transform_strict.Log"),
    ("sin", "transform_strict.Sin"), ("cos", "transform_strict.Cosine"), ("tan", "transform_strict.Tan"),
    ("asin", "transform_strict.ASin"), ("acos", "transform_strict.ACos"), ("atan", "transform_strict.ATan"),
    ("sinh", "transform_strict.Sinh"), ("cosh", "transform_strict.Cosh"),
    ("asinh", "transform_strict.ASinh"), ("acosh", "transform_strict.ACosh"), ("atanh", "transform_strict.ATanh"),
    ("erf", "transform_strict.Erf"), ("erfc", "transform_strict.Erfc"), ("any", "reduce_bool.Any"),
    ("all", "reduce_bool.All"), ("count_nonzero", "reduce_long.CountNonZero"), ("max", "reduce_same.Max"),
    ("min", "reduce_same.Min"), ("mean", "reduce_float.Mean"), ("norm2", "reduce_float.Norm2"),
    ("manhattan_distance", "reduce3.ManhattanDistance"), ("euclidean_distance", "reduce3.EuclideanDistance"),
    ("cosine_similarity", "reduce3.CosineSimilarity"), ("var", "summary_stats.SummaryStatsVariance"),
    ("std", "summary_stats.SummaryStatsStandardDeviation"), ("sum", "reduce_same.Sum"),
    ("prod", "reduce_same.Prod"), ("norm1", "reduce_float.Norm1"),
];
