//! The parts of faer that nativeops uses. They are slow to compile, so they sit here behind entry points that are
//! not generic, and editing the main crate never rebuilds them. Everything runs on the calling thread.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::matmul::matmul_with_conj;
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::traits::RealField;
use faer::{Accum, ColMut, Conj, MatMut, MatRef, Par, c32, c64};

/// A matrix in memory. Steps are in elements.
#[derive(Clone, Copy)]
pub struct View<T> {
    /// The element in row 0 and column 0. Aligned and not null, even if there is no element.
    pub first: *mut T,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// From one row to the next.
    pub row_step: isize,
    /// From one column to the next.
    pub column_step: isize,
    /// Whether an input of [`Product::multiply`] stands for the conjugates of its elements.
    pub conjugated: bool,
}

impl<T> View<T> {
    unsafe fn input<'a>(self) -> MatRef<'a, T> {
        // SAFETY: `first` is aligned and not null, and the elements are readable and unchanged for `'a`.
        unsafe { MatRef::from_raw_parts(self.first, self.rows, self.columns, self.row_step, self.column_step) }
    }

    unsafe fn output<'a>(self) -> MatMut<'a, T> {
        // SAFETY: `first` is aligned and not null, and the elements are writable and reached in no other way for `'a`.
        unsafe { MatMut::from_raw_parts_mut(self.first, self.rows, self.columns, self.row_step, self.column_step) }
    }

    fn conj(self) -> Conj {
        if self.conjugated { Conj::Yes } else { Conj::No }
    }
}

/// A type with a matrix product.
pub trait Product: Sized {
    /// Sets `c` to `alpha a b`, or adds that to it. Unless it adds, `c` is not read.
    ///
    /// # Safety
    /// The views are valid memory, and no element of `c` is reached twice or through `a` or `b`.
    unsafe fn multiply(alpha: Self, a: View<Self>, b: View<Self>, add: bool, c: View<Self>);
}

macro_rules! products {
    ($($type:ty),*) => {$(
        impl Product for $type {
            #[inline(never)]
            unsafe fn multiply(alpha: Self, a: View<Self>, b: View<Self>, add: bool, c: View<Self>) {
                let mode = if add { Accum::Add } else { Accum::Replace };
                // SAFETY: `a` and `b` are readable, and `c` is writable and overlaps neither them nor itself.
                unsafe { matmul_with_conj(c.output(), mode, a.input(), a.conj(), b.input(), b.conj(), alpha, Par::Seq) }
            }
        }
    )*};
}

products!(f32, f64, c32, c64);

/// Why a decomposition gave no result.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// There was no room for this many bytes of scratch memory.
    Memory(usize),
    /// The iteration did not converge.
    Convergence,
}

/// The left and the right vectors of a decomposition, each if it is wanted.
pub type Sides<T> = [Option<View<T>>; 2];

/// A real type with the iterative decompositions. Inputs are finite and not empty.
///
/// # Safety
/// For every function: the views are valid memory, and no element of an output is reached in a second way.
#[expect(clippy::missing_safety_doc, reason = "stated once, above")]
pub trait Spectral: Sized {
    /// `a = u diag(values) vᵀ`, with the values descending. `u` and `v` are square, or have a column for each value.
    unsafe fn svd(a: View<Self>, values: &mut [Self], vectors: Sides<Self>) -> Result<(), Failure>;

    /// The ascending eigenvalues, and the eigenvectors, of the symmetric matrix whose lower triangle is in `a`.
    unsafe fn symmetric_eigen(a: View<Self>, values: &mut [Self], vectors: Option<View<Self>>) -> Result<(), Failure>;

    /// The real and imaginary parts of the eigenvalues, and eigenvectors of any length. A conjugate pair is adjacent,
    /// and its two columns hold the real and the imaginary part of its first vector.
    unsafe fn eigen(a: View<Self>, values: [&mut [Self]; 2], vectors: Sides<Self>) -> Result<(), Failure>;
}

macro_rules! spectral {
    ($($type:ty),*) => {$(
        impl Spectral for $type {
            #[inline(never)]
            unsafe fn svd(a: View<Self>, values: &mut [Self], vectors: Sides<Self>) -> Result<(), Failure> {
                // SAFETY: `a` is readable, and `vectors` are writable and overlap nothing.
                unsafe { singular(a.input(), values, vectors.map(|side| side.map(|view| view.output()))) }
            }

            #[inline(never)]
            unsafe fn symmetric_eigen(
                a: View<Self>,
                values: &mut [Self],
                vectors: Option<View<Self>>,
            ) -> Result<(), Failure> {
                // SAFETY: `a` is readable, and `vectors` are writable and overlap nothing.
                unsafe { symmetric(a.input(), values, vectors.map(|view| view.output())) }
            }

            #[inline(never)]
            unsafe fn eigen(a: View<Self>, values: [&mut [Self]; 2], vectors: Sides<Self>) -> Result<(), Failure> {
                // SAFETY: `a` is readable, and `vectors` are writable and overlap nothing.
                unsafe { general(a.input(), values, vectors.map(|side| side.map(|view| view.output()))) }
            }
        }
    )*};
}

spectral!(f32, f64);

fn singular<T: RealField>(
    a: MatRef<'_, T>,
    values: &mut [T],
    [u, v]: [Option<MatMut<'_, T>>; 2],
) -> Result<(), Failure> {
    let wanted = |side: &Option<MatMut<'_, T>>| match side {
        None => ComputeSvdVectors::No,
        Some(side) if side.ncols() == values.len() => ComputeSvdVectors::Thin,
        Some(_) => ComputeSvdVectors::Full,
    };
    let need = svd::svd_scratch::<T>(a.nrows(), a.ncols(), wanted(&u), wanted(&v), Par::Seq, Default::default());
    with_scratch(need, |stack| svd::svd(a, diagonal(values), u, v, Par::Seq, stack, Default::default()))
}

fn symmetric<T: RealField>(a: MatRef<'_, T>, values: &mut [T], vectors: Option<MatMut<'_, T>>) -> Result<(), Failure> {
    let need = evd::self_adjoint_evd_scratch::<T>(a.nrows(), wanted(&vectors), Par::Seq, Default::default());
    with_scratch(need, |stack| evd::self_adjoint_evd(a, diagonal(values), vectors, Par::Seq, stack, Default::default()))
}

fn general<T: RealField>(
    a: MatRef<'_, T>,
    values: [&mut [T]; 2],
    [left, right]: [Option<MatMut<'_, T>>; 2],
) -> Result<(), Failure> {
    let need = evd::evd_scratch::<T>(a.nrows(), wanted(&left), wanted(&right), Par::Seq, Default::default());
    let [re, im] = values.map(diagonal);
    with_scratch(need, |stack| evd::evd_real(a, re, im, left, right, Par::Seq, stack, Default::default()))
}

fn wanted<T>(vectors: &Option<T>) -> ComputeEigenvectors {
    if vectors.is_some() { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No }
}

fn diagonal<T>(values: &mut [T]) -> DiagMut<'_, T> {
    ColMut::from_slice_mut(values).as_diagonal_mut()
}

fn with_scratch<E>(need: StackReq, work: impl FnOnce(&mut MemStack) -> Result<(), E>) -> Result<(), Failure> {
    let mut memory = MemBuffer::try_new(need).map_err(|_| Failure::Memory(need.size_bytes()))?;
    work(MemStack::new(&mut memory)).map_err(|_| Failure::Convergence)
}
