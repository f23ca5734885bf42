//! Dealing rows out to several arrays, and merging them again.

use super::rows::{Combine, Groups, gather};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, Within, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Layout};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::inputs::whole_numbers;
use crate::ops::shape::join::shared_dtype;
use crate::ops::{Operation, Outlines, declare, outline, outline_like, outlines};

declare! {
    /// Part k has the slices of x whose id is k. The shape of the ids starts that of x.
    Deal "deal(x, ids) -> parts.." { parts: i64 }
    /// The gradient of `deal`, from a dy for each part.
    DealGradient "deal_gradient(x, ids, dy..)" {}
    /// From n arrays of indices, then n of values with a slice for each index. Row k is the last slice whose index is
    /// k, or zeros.
    Stitch "stitch(indices.., values..)" {}
}

/// The shape of the slice that `values` has for each of the `indices`.
fn row_shape<'a>(values: &'a Array, indices: &Array) -> Result<&'a [usize]> {
    let Some(row) = values.shape().strip_prefix(indices.shape()).filter(|_| values.is_empty() || !indices.is_empty())
    else {
        fail!(Shape, "the shape of {values} must start with that of its indices, {indices}");
    };
    Ok(row)
}

struct Partition<'a> {
    row: &'a [usize],
    /// The rows of x that each part has.
    groups: Groups,
}

impl<'a> Partition<'a> {
    fn new(inputs: &'a [Array], parts: i64) -> Result<Self> {
        let (x, ids) = (&inputs[0], whole_numbers(&inputs[1], "the ids")?);
        let row = row_shape(x, &inputs[1])?;
        ensure!(parts > 0, Argument, "the number of parts {parts} must be positive");
        iter::check_indices(&ids, parts as usize).within("the id of a part")?;
        Ok(Self { row, groups: Groups::new(parts as usize, ids.iter().map(|&id| id as usize))? })
    }

    fn rows(&self, part: usize) -> &[i64] {
        &self.groups.order[self.groups.starts[part] as usize..self.groups.starts[part + 1] as usize]
    }

    fn shape(&self, rows: &[i64]) -> Dims {
        [rows.len()].iter().chain(self.row).copied().collect()
    }
}

impl Operation for Deal {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, partition) = (&inputs[0], Partition::new(inputs, self.parts)?);
        outlines(self.parts as usize, |part| {
            Ok(Array::outline(x.dtype(), Layout::dense(&partition.shape(partition.rows(part)), x.layout().order())?))
        })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let partition = Partition::new(inputs, self.parts)?;
        let table = iter::reshape(&inputs[0], &partition.shape(&partition.groups.order))?;
        outputs.iter().enumerate().try_for_each(|(part, output)| gather(&table, partition.rows(part), output))
    }
}

impl Operation for DealGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let partition = Partition::new(inputs, inputs.len() as i64 - 2)?;
        for (part, dy) in inputs[2..].iter().enumerate() {
            check_incoming(dy, &partition.shape(partition.rows(part)))?;
        }
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let partition = Partition::new(inputs, inputs.len() as i64 - 2)?;
        shared_dtype(&inputs[2..])?;
        iter::write_as(&outputs[0], &partition.shape(&partition.groups.order), |table| {
            inputs[2..].iter().enumerate().try_for_each(|(part, dy)| {
                let rows = partition.rows(part);
                iter::scatter(&incoming(dy, &partition.shape(rows))?, 0, rows, table)
            })
        })
    }
}

/// The indices of each pair of inputs, and the shape that they make.
fn stitches(inputs: &[Array]) -> Result<(Vec<Vec<i64>>, Dims)> {
    let (lists, values) = inputs.split_at(inputs.len() / 2);
    ensure!(lists.len() == values.len(), Argument, "{} inputs are not pairs", inputs.len());
    let mut row = None;
    for (list, values) in lists.iter().zip(values).filter(|(list, _)| !list.layout().is_nothing()) {
        let own = row_shape(values, list)?;
        let first = *row.get_or_insert(own);
        ensure!(own == first, Shape, "slices of shapes {first:?} and {own:?} cannot be rows of one array");
    }
    let indices = lists.iter().map(|list| whole_numbers(list, "the indices")).collect::<Result<Vec<_>>>()?;
    let rows = indices.iter().flatten().fold(0, |rows, index| index.saturating_add(1).max(rows)) as usize;
    indices.iter().try_for_each(|indices| iter::check_indices(indices, rows))?;
    Ok((indices, [rows].iter().chain(row.unwrap_or_default()).copied().collect()))
}

impl Operation for Stitch {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (_, shape) = stitches(inputs)?;
        outline(shared_dtype(&inputs[inputs.len() / 2..])?, &shape, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (indices, values) = (stitches(inputs)?.0, &inputs[inputs.len() / 2..]);
        iter::write_in(&outputs[0], shared_dtype(values)?, |result| {
            iter::write_as(result, &[result.len()], |flat| {
                iter::fill(flat, Scalar::Int(0))?;
                let mut parts = indices.iter().zip(values).filter(|(rows, _)| !rows.is_empty());
                parts.try_for_each(|(rows, values)| Combine::Replace.apply(flat, rows, values))
            })
        })
    }
}
