//! Operators. Shapes may not fit and memory may run out, so each gives a `Result`.

use std::ops;

use super::{NdArray, Operand, call};
use crate::error::Result;
use crate::ops::operators::operator;

impl NdArray {
    /// `self symbol other`, broadcast and promoted as in NumPy. The symbols are
    /// `+ - * / // % ** @ & | ^ << >> == != < <= > >=`; Rust's own operators are short for theirs.
    ///
    /// ```
    /// use nativeops::{DType, NdArray};
    ///
    /// let x = NdArray::new(&[1.0f32, 2.0, 3.0], &[3])?;
    /// let y = ((&x * 2.0)? - &x)?;
    /// assert_eq!(y.dtype(), DType::F32);
    /// assert_eq!((!y.operator(">", 1)?)?.to_vec::<bool>()?, [true, false, false]);
    /// assert_eq!(x.matmul(&y)?.get::<f32>(&[])?, 14.0);
    /// assert!((&x + &x.slice(0, 1.., 1)?).is_err());
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn operator(&self, symbol: &str, other: impl Operand) -> Result<Self> {
        call::by_declaration(operator(symbol, true)?, &[&self, &other])
    }

    /// The product of vectors, matrices or stacks of matrices.
    pub fn matmul(&self, other: &Self) -> Result<Self> {
        self.operator("@", other)
    }
}

macro_rules! operators {
    ($array:ty) => {
        operators!($array, binary: Add add "+", Sub sub "-", Mul mul "*", Div div "/", Rem rem "%");
        operators!($array, binary: BitAnd bitand "&", BitOr bitor "|", BitXor bitxor "^", Shl shl "<<", Shr shr ">>");
        operators!($array, unary: Neg neg "-", Not not "~");
    };
    ($array:ty, binary: $($trait:ident $method:ident $symbol:literal),*) => {
        $(impl<T: Operand> ops::$trait<T> for $array {
            type Output = Result<NdArray>;

            fn $method(self, other: T) -> Self::Output {
                self.operator($symbol, other)
            }
        })*
    };
    ($array:ty, unary: $($trait:ident $method:ident $symbol:literal),*) => {
        $(impl ops::$trait for $array {
            type Output = Result<NdArray>;

            fn $method(self) -> Self::Output {
                call::by_declaration(operator($symbol, false)?, &[&self])
            }
        })*
    };
}

operators!(NdArray);
operators!(&NdArray);
