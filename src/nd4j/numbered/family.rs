//! What all numbered ops share: their families, and how their constants arrive.

use std::fmt;

use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, error, fail};
use crate::iter::Params;
use crate::math::Cast;
use crate::nd4j::conditions::condition;
use crate::ops::elementwise::Signature;

macro_rules! families {
    ($($variant:ident $name:literal)*) => {
        /// A family of numbered ops. Each has its own entry points and its own numbering.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Family {
            /// How many families there are.
            pub const COUNT: usize = [$($name),*].len();
            /// Every family, the elementwise ones first.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// The name in listings and errors.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }

        impl fmt::Display for Family {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

families! {
    TransformSame "transform_same" TransformFloat "transform_float" TransformStrict "transform_strict"
    TransformBool "transform_bool" TransformAny "transform_any" Pairwise "pairwise" PairwiseBool "pairwise_bool"
    Broadcast "broadcast" BroadcastBool "broadcast_bool" Scalar "scalar" ScalarBool "scalar_bool"
    ReduceFloat "reduce_float" ReduceSame "reduce_same" ReduceBool "reduce_bool" ReduceLong "reduce_long"
    IndexReduce "index_reduce" Reduce3 "reduce3" SummaryStats "summary_stats" Random "random"
}

impl Family {
    pub fn is_elementwise(self) -> bool {
        (self as usize) < Self::ReduceFloat as usize
    }

    /// The error for a number that the family does not have.
    #[cold]
    pub fn unknown(self, number: i32) -> crate::error::Error {
        error!(Argument, "unknown op number {number} in family {self}")
    }
}

/// The constants of a call.
pub enum Extras<'a> {
    /// None were given.
    Absent,
    /// ND4J's `extraParams`, which has no length or type of its own: reads entry `i` as a dtype.
    Untyped(&'a dyn Fn(usize, DType) -> Result<Scalar>),
    /// The floating arguments of a call by name.
    Floats(&'a [f64]),
}

impl Extras<'_> {
    /// [`read`](Self::read) for hot paths: without constants, nothing is built or moved.
    #[inline(always)]
    pub fn with<R>(&self, signature: &Signature, dtype: DType, work: impl FnOnce(&Params) -> Result<R>) -> Result<R> {
        let read;
        work(if signature.names.is_empty() {
            &Params::NONE
        } else {
            read = self.read(signature, dtype)?;
            &read
        })
    }

    /// Reads the constants. `dtype` is that of untyped ones.
    pub fn read(&self, signature: &Signature, dtype: DType) -> Result<Params> {
        let mut params = Params::NONE;
        if signature.optional && matches!(self, Extras::Absent | Extras::Floats([])) {
            return Ok(params);
        }
        let entry = |index: usize| match self {
            Extras::Absent => fail!(Argument, "extraParams is null, but must hold ({signature})"),
            Extras::Untyped(read) => read(index, dtype),
            Extras::Floats(values) => {
                ensure!(index < values.len(), Argument, "the floating arguments must be ({signature}), not {values:?}");
                Ok(Scalar::Float(values[index]))
            }
        };
        for (index, value) in params.values.iter_mut().enumerate().take(signature.names.len()) {
            *value = entry(index)?;
        }
        if signature.condition {
            params.condition = condition(i64::from_scalar(entry(signature.names.len())?))?;
        }
        Ok(params)
    }
}
