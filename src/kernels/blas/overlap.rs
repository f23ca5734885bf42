//! Whether views share memory, and the splitting of work on those that do not.

use std::ops::Range;

use super::Matrix;
use crate::error::Result;
use crate::runtime;

impl<T: Copy> Matrix<'_, T> {
    /// The size of each axis, and its step in bytes without the sign. An axis of size 1 has step 0.
    fn axes(self) -> [(usize, usize); 2] {
        [(self.rows(), self.row_step()), (self.columns(), self.column_step())]
            .map(|(size, step)| (size, if size > 1 { step.unsigned_abs() * size_of::<T>() } else { 0 }))
    }

    /// The lowest address of a matrix that is not empty.
    fn lowest(self) -> usize {
        let end = |size: usize, step: isize| if step < 0 { size - 1 } else { 0 };
        self.address(end(self.rows(), self.row_step()), end(self.columns(), self.column_step())).addr()
    }

    /// How many bytes the axes with steps below `limit` span.
    fn span(self, limit: usize) -> usize {
        let reach = |(size, step): (usize, usize)| if step < limit { (size - 1) * step } else { 0 };
        self.axes().map(reach).iter().sum::<usize>() + size_of::<T>()
    }

    /// Whether no element is reached twice. It may be false for rows and columns that interleave.
    fn is_injective(self) -> bool {
        let [rows, columns] = self.axes();
        let nests = |(count, inner): (usize, usize), (size, outer): (usize, usize)| {
            (count == 1 || inner > 0) && (size == 1 || outer > (count - 1) * inner)
        };
        self.is_empty() || nests(rows, columns) || nests(columns, rows)
    }

    /// Whether the two share no byte. It is exact for blocks, rows and columns of one matrix, and may be false for
    /// views that interleave in other ways.
    pub(super) fn is_apart_from(self, other: Matrix<'_, T>) -> bool {
        if self.is_empty() || other.is_empty() {
            return true;
        }
        let (start, other_start) = (self.lowest(), other.lowest());
        if start + self.span(usize::MAX) <= other_start || other_start + other.span(usize::MAX) <= start {
            return true;
        }
        // Modulo the longest step, each lies within one run of bytes.
        let period = self.axes().iter().chain(&other.axes()).fold(1, |longest, &(_, step)| step.max(longest));
        let gap = (other_start % period + period - start % period) % period;
        self.span(period) <= gap && gap + other.span(period) <= period
    }

    /// Whether writing an element changes no other, here or in `inputs`.
    pub(super) fn is_sole_output(self, inputs: &[Matrix<'_, T>]) -> bool {
        self.is_injective() && inputs.iter().all(|&input| self.is_apart_from(input))
    }
}

/// `cost`, or 0 if `count` items must stay on one thread because `output` overlaps itself or `inputs`.
#[inline(always)]
pub(super) fn shared_cost<T: Copy>(
    output: Matrix<'_, T>,
    inputs: &[Matrix<'_, T>],
    count: usize,
    cost: usize,
) -> usize {
    if runtime::worth_splitting(count, cost) && output.is_sole_output(inputs) { cost } else { 0 }
}

/// [`runtime::try_split`] for work on views. It stays on this thread if `output` overlaps itself or `inputs`.
///
/// # Safety
/// Of what `work` captures, an item writes only its own block of `output`, and reads only that and `inputs`.
pub(super) unsafe fn split<T: Copy>(
    output: Matrix<'_, T>,
    inputs: &[Matrix<'_, T>],
    count: usize,
    cost: usize,
    work: impl Fn(Range<usize>) -> Result<()>,
) -> Result<()> {
    // SAFETY: with a cost above 0, different blocks of `output` share no memory with each other or with `inputs`.
    unsafe { runtime::try_split_shared(count, shared_cost(output, inputs, count, cost), work) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::kernels::blas::{Vector, axpy, gemm};

    fn addresses(matrix: Matrix<'_, f32>) -> HashSet<*mut f32> {
        (0..matrix.rows()).flat_map(|i| (0..matrix.columns()).map(move |j| matrix.address(i, j))).collect()
    }

    #[test]
    fn blocks_of_one_matrix_are_apart_exactly_when_they_share_no_element() {
        let mut values = [0.0; 20];
        let whole = Matrix::by_rows(&mut values, [4, 5]);
        let ranges = |size: usize| (0..size).flat_map(move |start| (start + 1..=size).map(move |end| start..end));
        let blocks: Vec<_> =
            ranges(4).flat_map(|rows| ranges(5).map(move |all| whole.block(rows.clone(), all))).collect();
        for (&a, &b) in blocks.iter().flat_map(|a| blocks.iter().map(move |b| (a, b))) {
            assert_eq!(a.is_sole_output(&[b.flipped().t()]), addresses(a).is_disjoint(&addresses(b)));
        }
    }

    #[test]
    fn no_steps_hide_an_overlap() {
        let mut values = [0.0; 64];
        let middle = values.as_mut_ptr().wrapping_add(30);
        let steps = || (-5..=5).flat_map(|down| (-5..=5).map(move |across| [down, across]));
        // SAFETY: every element lies in `values`.
        let view = |offset: usize, shape, steps| unsafe { Matrix::new(middle.add(offset), shape, steps) };
        for a in steps().map(|steps| view(0, [2, 3], steps)) {
            let own = addresses(a);
            assert!(!a.is_injective() || own.len() == 6);
            for b in steps().flat_map(|steps| (0..6).map(move |offset| view(offset, [3, 2], steps))) {
                assert!(!a.is_apart_from(b) || own.is_disjoint(&addresses(b)));
            }
        }
    }

    #[test]
    fn overlapping_operands_give_what_one_thread_gives() {
        let run = || {
            let mut values: Vec<f32> = (0..400_000).map(|i| (i % 7) as f32 / 512.0).collect();
            let all = Vector::of(&mut values);
            axpy(0.5, all.part(200_000..400_000), all.part(100_000..300_000));
            let square = Matrix::by_rows(&mut values, [300, 300]);
            gemm(1.0, square, square, 1.0, square).unwrap();
            values
        };
        runtime::settings::set_threads(4).unwrap();
        let first = run();
        assert!((0..10).all(|_| run() == first));
    }
}
