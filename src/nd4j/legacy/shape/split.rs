//! Ops that cut one array into several.

use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Axes, Span, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, dense_like, outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "split",
        "Cuts the input into i0 equal parts along axis i1 (0). Also takes (axis, x) with i0 parts, \
         and (x, number of parts) along axis i0.",
        |call| Pieces::equal(call)?.outlines(),
        |call, outputs| Pieces::equal(call)?.run(outputs),
    )
    .outputs(-1)
    .ints(1),
    Op::new(
        "split_v",
        "Cuts input 0 into the sizes in input 1, of which one may be -1, along axis i0, or else input 2 (0).",
        |call| Pieces::sized(call)?.outlines(),
        |call, outputs| Pieces::sized(call)?.run(outputs),
    )
    .inputs(2)
    .outputs(-1)
    .ints(-2),
    Op::new(
        "unstack",
        "One output for each index of axis i0, without that axis.",
        |call| Pieces::across(call)?.outlines(),
        |call, outputs| Pieces::across(call)?.run(outputs),
    )
    .moves(0..1)
    .synonyms(&["unpack"])
    .outputs(-1)
    .ints(1),
    Op::new(
        "tear",
        "One output for each slice that spans the axes in the integer arguments.",
        |call| Pieces::spanning(call)?.outlines(),
        |call, outputs| Pieces::spanning(call)?.run(outputs),
    )
    .outputs(-1)
    .ints(-1),
];

/// The most sizes that an error quotes.
const QUOTED: usize = 32;

enum Cut {
    /// Runs of this size along an axis.
    Equal(usize, usize),
    /// These runs along an axis.
    Sized(usize, Vec<Span>),
    /// The slices that span these axes.
    Slices(Axes),
}

struct Pieces<'a> {
    input: &'a Array,
    count: usize,
    cut: Cut,
}

impl<'a> Pieces<'a> {
    fn equal(call: &Call<'a>) -> Result<Self> {
        let cut = |input: &'a Array, count: i64, axis: i64| {
            let axis = resolve_axis(axis, input.rank())?;
            let fits = count > 0 && input.shape()[axis].is_multiple_of(count as usize);
            ensure!(fits, Shape, "axis {axis} of {input} cannot be cut into {count} equal parts");
            Ok(Self { input, count: count as usize, cut: Cut::Equal(axis, input.shape()[axis] / count as usize) })
        };
        let is_first = |first: &Array, second: &Array| first.rank() == 0 || (first.len() == 1 && second.len() != 1);
        match (call.inputs, call.ints) {
            ([axis, input], &[count]) if is_first(axis, input) => cut(input, count, call.input_int(0)?),
            ([axis, input], &[count, wanted, ..]) if is_first(axis, input) => cut(input, count, wanted),
            // Java's class means (x, parts) and the axis; libnd4j's reading, (x, axis) and the parts, comes second.
            ([input, _], &[int]) => {
                let given = call.input_int(1)?;
                cut(input, given, int).or_else(|error| cut(input, int, given).map_err(|_| error))
            }
            _ => cut(&call.inputs[0], call.ints[0], call.int_or(1, 0)),
        }
    }

    fn sized(call: &Call<'a>) -> Result<Self> {
        let (input, sizes) = (&call.inputs[0], call.input_ints(1)?);
        let axis = if call.ints.is_empty() && call.inputs.len() > 2 { call.input_int(2)? } else { call.int_or(0, 0) };
        let axis = resolve_axis(axis, input.rank())?;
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
        Ok(Self { input, count: sizes.len(), cut: Cut::Sized(axis, runs) })
    }

    fn across(call: &Call<'a>) -> Result<Self> {
        Axes::one(call.ints[0], call.inputs[0].rank()).map(|axis| Self::slices(&call.inputs[0], axis.others()))
    }

    fn spanning(call: &Call<'a>) -> Result<Self> {
        Axes::parse(call.ints, call.inputs[0].rank()).map(|axes| Self::slices(&call.inputs[0], axes))
    }

    fn slices(input: &'a Array, axes: Axes) -> Self {
        Self { input, count: axes.others().count(input.shape()), cut: Cut::Slices(axes) }
    }

    fn get(&self, index: usize) -> Result<Array> {
        match self.cut {
            Cut::Equal(axis, size) => self.input.sliced(axis, Span::run(index * size, size)),
            Cut::Sized(axis, ref runs) => self.input.sliced(axis, runs[index]),
            Cut::Slices(axes) => self.input.slice_along(axes, index),
        }
    }

    fn outlines(&self) -> Result<Outlines> {
        outlines(self.count, |index| dense_like(&self.get(index)?, self.input.layout().order()))
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        outputs.iter().enumerate().try_for_each(|(index, output)| iter::copy(&self.get(index)?, output))
    }
}
