//! Ops that cut one array into several.

use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Axes, Span, resolve_axis};
use crate::ops::{Ints, Operation, Outlines, declare, dense_like, outlines};

declare! {
    /// Cuts x into equal parts along an axis.
    Split "split(x) -> parts.." { sections: i64, axis: i64 = 0 }
    /// Cuts x into parts of these sizes along an axis. One of them may be -1, which stands for what is left.
    SplitSizes "split_sizes(x) -> parts.." { sizes: Ints, axis: i64 = 0 }
    /// One slice for each index of an axis, without that axis. Several axes are walked in row-major order.
    Unstack "unstack(x) -> slices.." .moves(0..1) { axis: Ints = [0].into() }
}

/// The most sizes that an error quotes.
const QUOTED: usize = 32;

/// The number of pieces of an array, and a function that gives the view of each.
type Pieces<F> = Result<(usize, F)>;

impl Split {
    /// Fails unless `x` can be cut so.
    pub fn pieces(&self, x: &Array) -> Pieces<impl Fn(usize) -> Result<Array>> {
        let (count, axis) = (self.sections, resolve_axis(self.axis, x.rank())?);
        let fits = count > 0 && x.shape()[axis].is_multiple_of(count as usize);
        ensure!(fits, Shape, "axis {axis} of {x} cannot be cut into {count} equal parts");
        let size = x.shape()[axis] / count as usize;
        Ok((count as usize, move |index| x.sliced(axis, Span::run(index * size, size))))
    }
}

impl SplitSizes {
    fn pieces(&self, input: &Array) -> Pieces<impl Fn(usize) -> Result<Array>> {
        let (sizes, axis) = (&self.sizes, resolve_axis(self.axis, input.rank())?);
        let stated = sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size.max(0) as usize));
        let free: Vec<_> = sizes.iter().filter(|&&size| size < 0).take(2).collect();
        let ((rest @ Some(0), []) | (rest @ Some(_), [-1])) = (input.shape()[axis].checked_sub(stated), &free[..])
        else {
            let (quoted, more) =
                (&sizes[..sizes.len().min(QUOTED)], if sizes.len() > QUOTED { " and more" } else { "" });
            fail!(Shape, "the sizes {quoted:?}{more} do not add up to axis {axis} of {input}");
        };
        let mut runs = reserved(sizes.len())?;
        runs.extend(sizes.iter().scan(0, |start, &size| {
            let run = Span::run(*start, usize::try_from(size).ok().or(rest)?);
            *start += run.count;
            Some(run)
        }));
        Ok((sizes.len(), move |index: usize| input.sliced(axis, runs[index])))
    }
}

impl Unstack {
    fn pieces(&self, x: &Array) -> Pieces<impl Fn(usize) -> Result<Array>> {
        let axes = Axes::chosen(Some(&self.axis), x.rank())?;
        Ok((axes.count(x.shape()), move |index| x.slice_along(axes.others(), index)))
    }
}

macro_rules! cuts {
    ($($op:ident),*) => {$(
        impl Operation for $op {
            fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
                let (count, piece) = self.pieces(&inputs[0])?;
                outlines(count, |index| dense_like(&piece(index)?, inputs[0].layout().order()))
            }

            fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
                let (_, piece) = self.pieces(&inputs[0])?;
                outputs.iter().enumerate().try_for_each(|(index, output)| iter::copy(&piece(index)?, output))
            }
        }
    )*};
}

cuts!(Split, SplitSizes, Unstack);
