//! BLAS on strided views. Each routine is written once, generic over the [`Field`].

mod dense;
pub mod faer;
mod field;
mod gemm;
mod gemv;
mod grid;
mod integer;
mod kept;
mod lanes;
mod level1;
mod level2;
#[cfg(feature = "openblas")]
mod openblas;
mod overlap;
mod packed;
mod panel_product;
mod panels;
mod partition;
mod product;
mod rotation;
pub mod short;
mod stack;
mod symmetric;
mod tile;
mod triangular;
mod view;
pub mod widened;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use dense::Dense;
pub use field::{Field, Real};
#[cfg(not(feature = "openblas"))]
pub use gemm::gemm as provided_gemm;
pub use gemm::{cost, for_each_product, gemm, gemm_onto};
pub use gemv::gemv;
pub use grid::{Axis, Overheads, grid};
pub use integer::{ByteRows, KeptBytes, integer_tile};
pub use kept::Kept;
pub use lanes::Lanes;
pub use level1::{asum, axpy, copy, dot, iamax, nrm2, scal, swap};
pub use level2::{Band, Storage};
#[cfg(feature = "openblas")]
pub use openblas::gemm as provided_gemm;
pub use packed::Packed;
pub use panel_product::{Depth, Epilogue, MOST_ROWS, PanelProduct, Run, WIDEST, panel_width};
pub use panels::{DEPTH, Indexed, Panels, Start};
pub use partition::{Partition, block};
pub use rotation::{Givens, Modified, rot, rotm};
pub use stack::{Stack, flipped};
pub use symmetric::{gemm_lower, rank_update, symm};
pub use tile::{Activation, TILE_ROWS, lanes};
pub use triangular::Triangle;
pub use view::{Matrix, Vector};

/// Who serves the CBLAS exports and `matmul` in this build.
pub const PROVIDER: &str = if cfg!(feature = "openblas") { "openblas" } else { "built-in" };
