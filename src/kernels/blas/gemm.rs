//! The general matrix product.

use std::ops::Range;

use super::partition::{Partition, block};
use super::product::Product;
use super::{Activation, Dense, Field, Matrix, Real, faer, gemv, overlap};
use crate::error::Result;
use crate::runtime;

/// A product of `t³` times this many multiplications is cut in `t` tiles, so that tiles grow as their number does.
const TILE_WORK: usize = 1 << 18;
/// From this many rows on, tiles are fitted to faer's kernels and blocks.
const LARGE_TILE: usize = 240;
/// The most rows of the right factor that such a tile multiplies at once.
const SLAB: usize = 384;

/// `c = alpha a b + beta c`. If `beta` is 0, `c` is not read; if `alpha` is 0, `a` and `b` are not.
pub fn gemm<T: Field>(alpha: T, a: Matrix<'_, T>, b: Matrix<'_, T>, beta: T, c: Matrix<'_, T>) -> Result<()> {
    assert!(a.rows() == c.rows() && a.columns() == b.rows() && b.columns() == c.columns());
    if c.is_empty() || a.columns() == 0 || alpha.is_zero() {
        c.rescale(beta);
    } else if c.columns() == 1 {
        gemv(alpha, a, b.column(0), beta, c.column(0))?;
    } else if c.rows() == 1 {
        gemv(alpha, b.t(), a.row(0), beta, c.row(0))?;
    } else if !T::COMPLEX {
        Product::scaling(alpha, a, b, beta, c).run()?;
    } else if c.prefers_columns() {
        on_faer(alpha, a, b, beta, c)?;
    } else {
        on_faer(alpha, b.t(), a.t(), beta, c.t())?;
    }
    Ok(())
}

/// `c = activation(a b + addend)` in one pass over `c`. A step of 0 makes the addend a bias.
pub fn gemm_onto<T: Real>(
    [a, b]: [Matrix<'_, T>; 2],
    addend: Matrix<'_, T>,
    activation: Activation<T>,
    c: Matrix<'_, T>,
) -> Result<()> {
    assert!(addend.rows() == c.rows() && addend.columns() == c.columns());
    if c.rows() <= 1 || c.columns() <= 1 || a.is_empty() || !c.is_sole_output(&[addend]) {
        c.copy_from(addend);
        return gemm(T::one(), a, b, T::one(), c).map(|()| activation.apply(c));
    }
    Product { addend: Some(addend), activation, ..Product::new(a, b, c) }.run()
}

/// The cost of a product with these sizes, in the unit of [`runtime::split`].
pub fn cost<T>(rows: usize, depth: usize, columns: usize) -> usize {
    rows.saturating_mul(columns).saturating_mul(depth.max(1)).saturating_mul(size_of::<T>()) / 16
}

/// The complex product. faer picks kernels by shape, so the tiles follow from the shape alone.
fn on_faer<T: Field>(alpha: T, a: Matrix<'_, T>, b: Matrix<'_, T>, beta: T, c: Matrix<'_, T>) -> Result<()> {
    if !c.is_sole_output(&[a, b]) {
        let apart = Dense::copy_of(c)?;
        return on_faer(alpha, a, b, beta, apart.view()).map(|()| c.copy_from(apart.view()));
    }
    let (m, k, n) = (c.rows(), a.columns(), c.columns());
    let mut down = 1usize;
    let mut across = 1usize;
    let work = (m * n).saturating_mul(k) / TILE_WORK;
    let multiply = |a: Matrix<'_, T>, b: Matrix<'_, T>, beta: T, c: Matrix<'_, T>| {
        if !beta.is_zero() {
            c.rescale(beta);
        }
        // SAFETY: parts of valid views, of which `c` overlaps nothing.
        faer::run([m, k, n], || unsafe { T::multiply(alpha, a.raw(), b.raw(), !beta.is_zero(), c.raw()) })
    };
    while (2 * down * across).pow(3) <= work {
        *(if m / down >= n / across { &mut down } else { &mut across }) *= 2;
    }
    if down * across == 1 {
        return multiply(a, b, beta, c);
    }
    // faer's widest kernels have a multiple of 12 rows, but rounding small tiles to that would unbalance them.
    let (height, width) = (
        m.div_ceil(down).next_multiple_of(if m / down >= LARGE_TILE { 24 } else { 8 }),
        n.div_ceil(across).next_multiple_of(8),
    );
    let (down, across) = (m.div_ceil(height), n.div_ceil(width));
    let work = |tiles: Range<usize>| {
        for tile in tiles {
            let (rows, columns) = (block(tile % down, height, m), block(tile / down, width, n));
            let a = a.row_range(rows.clone());
            let b = b.column_range(columns.clone());
            let c = c.block(rows, columns);
            for inner in Partition::new(k, if height >= LARGE_TILE { SLAB } else { k }).parts() {
                multiply(
                    a.column_range(inner.clone()),
                    b.row_range(inner.clone()),
                    if inner.start == 0 { beta } else { T::one() },
                    c,
                )?;
            }
        }
        Ok(())
    };
    // SAFETY: a tile writes its own block of `c`.
    unsafe { overlap::split(c, &[a, b], down * across, cost::<T>(height, k, width), work) }
}

/// Calls `product` for each of `0..count`. Threads share out the products, unless those are few and large enough to
/// be split themselves. `cost` is the [`cost`] of one.
///
/// # Safety
/// As for [`runtime::split_shared`], with a product for an item.
pub unsafe fn for_each_product(count: usize, cost: usize, product: impl Fn(usize) -> Result<()>) -> Result<()> {
    let few_and_large = count < 4 * runtime::settings::threads() && cost > 8 * TILE_WORK;
    let cost = if few_and_large || cost == 0 { 0 } else { cost.saturating_add(64) };
    // SAFETY: as the caller promises.
    unsafe { runtime::try_split_shared(count, cost, |mut range| range.try_for_each(&product)) }
}
