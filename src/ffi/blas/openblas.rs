//! Converts checked arguments to the types that `cblas-sys` declares, and its results back.

use cblas_sys::{CBLAS_DIAG, CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_TRANSPOSE, CBLAS_UPLO};

/// The same value as another type.
pub trait Pass<To> {
    fn pass(self) -> To;
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Pass<Self> for $type {
            fn pass(self) -> Self {
                self
            }
        }
    )*};
}

unchanged!((), i32, f32, f64);

macro_rules! enums {
    ($($type:ident: $($variant:ident)+;)*) => {$(
        impl Pass<$type> for i32 {
            fn pass(self) -> $type {
                [$($type::$variant),+].into_iter().find(|&variant| variant as i32 == self).expect("checked before")
            }
        }
    )*};
}

enums! {
    CBLAS_LAYOUT: CblasRowMajor CblasColMajor;
    CBLAS_TRANSPOSE: CblasNoTrans CblasTrans CblasConjTrans;
    CBLAS_UPLO: CblasUpper CblasLower;
    CBLAS_DIAG: CblasNonUnit CblasUnit;
    CBLAS_SIDE: CblasLeft CblasRight;
}

impl Pass<usize> for i32 {
    fn pass(self) -> usize {
        self as usize
    }
}

impl<A, B> Pass<*const B> for *const A {
    fn pass(self) -> *const B {
        self.cast()
    }
}

impl<A, B> Pass<*mut B> for *mut A {
    fn pass(self) -> *mut B {
        self.cast()
    }
}
