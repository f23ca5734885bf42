//! What the `nd_cblas_` and `nd_lapacke_` exports translate to: for each routine one function, generic over the
//! element type, that checks the standard's arguments and turns them into views.
//!
//! An address must hold what the standard says, or be null, which is refused if an element is needed.
//! An output is writable and overlaps no other argument. A factor passed by address holds one number.

#![expect(clippy::too_many_arguments, reason = "the signatures are the standard's")]

mod arguments;
pub mod lapack;
pub mod level1;
pub mod level2;
pub mod level3;
#[cfg(feature = "openblas")]
pub mod openblas;

pub use arguments::{Argument, Checked};

use crate::error::Result;

/// The built-in provider's work for a call whose arguments have been checked.
pub trait Ready<R = ()>: FnOnce() -> Result<R> {}

impl<R, F: FnOnce() -> Result<R>> Ready<R> for F {}

/// Work that cannot fail.
#[inline(always)]
fn ready<R>(work: impl FnOnce() -> R) -> Checked<impl Ready<R>> {
    Ok(|| Ok(work()))
}

/// Calls `routine` with arguments that know their names and positions.
macro_rules! labelled {
    ($routine:expr, $($argument:ident),+) => {{
        let mut position = 0;
        $routine($($crate::ffi::blas::Argument::labelled($argument, stringify!($argument), &mut position)),+)
    }};
}

/// The body of the export `nd_<name>`: `routine` checks the arguments, and then this build's provider runs.
/// `built_in` marks a routine that OpenBLAS does not serve.
macro_rules! cblas {
    (built_in $name:ident: $routine:expr, $($argument:ident),+) => {
        // SAFETY: each pointer among the arguments is null or holds what CBLAS asks for the sizes given.
        $crate::ffi::guard::guard(concat!("nd_", stringify!($name)), || unsafe {
            $crate::ffi::blas::labelled!($routine, $($argument),+)?()
        })
    };
    ($name:ident: $routine:expr, $($argument:ident),+) => {
        // SAFETY: as above. OpenBLAS gets the same arguments, and only once `routine` has accepted them.
        $crate::ffi::guard::guard(concat!("nd_", stringify!($name)), || unsafe {
            let _built_in = $crate::ffi::blas::labelled!($routine, $($argument),+)?;
            #[cfg(not(feature = "openblas"))]
            return _built_in();
            #[cfg(feature = "openblas")]
            {
                use $crate::ffi::blas::openblas::Pass;
                Ok(cblas_sys::$name($($argument.pass()),+).pass())
            }
        })
    };
}

/// The body of the export `nd_<name>`, which returns LAPACK's `info`.
macro_rules! lapacke {
    ($name:ident: $routine:expr, $($argument:ident),+) => {
        // SAFETY: each pointer among the arguments is null or holds what LAPACKE asks for the sizes given.
        $crate::ffi::blas::lapack::info(concat!("nd_", stringify!($name)), || unsafe {
            $crate::ffi::blas::labelled!($routine, $($argument),+)
        })
    };
}

pub(super) use {cblas, labelled, lapacke};
