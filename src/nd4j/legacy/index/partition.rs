//! Dealing rows out to several arrays, and merging them again.

use super::rows::{Combine, Groups, gather};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, Within, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Layout};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::shape::join::common_dtype;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Outlines, outline, outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "dynamic_partition",
        "(x, ids), whose shape starts that of x. Output k, of i0, has the slices of x whose id is k.",
        |call| Partition::parse(call)?.outlines(),
        |call, outputs| Partition::parse(call)?.run(outputs),
    )
    .inputs(2)
    .ints(1),
    Op::new(
        "dynamic_partition_bp",
        "(x, ids, a dy for each output) gives the gradient of `dynamic_partition`, and the ids.",
        |call| Partition::for_gradient(call).and_then(|_| call.like_inputs(2)),
        |call, outputs| {
            Partition::for_gradient(call)?.merge(&call.inputs[2..], &outputs[0])?;
            iter::copy(&call.inputs[1], &outputs[1])
        },
    )
    .inputs(3)
    .outputs(2)
    .ints(1),
    Op::new(
        "dynamic_stitch",
        "n arrays of indices, then n of values with a slice for each index. Row k is the last slice whose index is k, \
         or zeros.",
        |call| Stitch::parse(call)?.outline(call),
        |call, outputs| Stitch::parse(call)?.run(&outputs[0]),
    )
    .inputs(2),
];

/// The shape of the slice that `values` has for each of the `indices`.
fn row_shape<'a>(values: &'a Array, indices: &Array) -> Result<&'a [usize]> {
    let Some(row) = values.shape().strip_prefix(indices.shape()).filter(|_| values.is_empty() || !indices.is_empty())
    else {
        fail!(Shape, "the shape of {values} must start with that of its indices, {indices}");
    };
    Ok(row)
}

struct Partition<'a> {
    x: &'a Array,
    row: &'a [usize],
    /// The rows of x that each part has.
    groups: Groups,
}

impl<'a> Partition<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (x, ids, parts) = (&call.inputs[0], call.input_ints(1)?, call.ints[0]);
        let row = row_shape(x, &call.inputs[1])?;
        ensure!(parts > 0, Argument, "the number of parts {parts} must be positive");
        iter::check_indices(&ids, parts as usize).within("the id of a part")?;
        Ok(Self { x, row, groups: Groups::new(parts as usize, ids.iter().map(|&id| id as usize))? })
    }

    fn for_gradient(call: &Call<'a>) -> Result<Self> {
        let (parts, given) = (call.ints[0], call.inputs.len() - 2);
        ensure!(parts == given as i64, Argument, "{parts} parts need as many gradients, not {given}");
        let partition = Self::parse(call)?;
        for (part, dy) in call.inputs[2..].iter().enumerate() {
            check_incoming(dy, &partition.shape(partition.rows(part)))?;
        }
        Ok(partition)
    }

    fn rows(&self, part: usize) -> &[i64] {
        &self.groups.order[self.groups.starts[part] as usize..self.groups.starts[part + 1] as usize]
    }

    fn shape(&self, rows: &[i64]) -> Dims {
        [rows.len()].iter().chain(self.row).copied().collect()
    }

    fn outlines(&self) -> Result<Outlines> {
        outlines(self.groups.starts.len() - 1, |part| {
            Ok(Array::outline(self.x.dtype(), Layout::dense(&self.shape(self.rows(part)), self.x.layout().order())?))
        })
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        let table = iter::reshape(self.x, &self.shape(&self.groups.order))?;
        outputs.iter().enumerate().try_for_each(|(part, output)| gather(&table, self.rows(part), output))
    }

    fn merge(&self, parts: &[Array], output: &Array) -> Result<()> {
        common_dtype(parts)?;
        iter::write_as(output, &self.shape(&self.groups.order), |table| {
            parts.iter().enumerate().try_for_each(|(part, values)| {
                let rows = self.rows(part);
                iter::scatter(&incoming(values, &self.shape(rows))?, 0, rows, table)
            })
        })
    }
}

struct Stitch<'a> {
    indices: Vec<Vec<i64>>,
    values: &'a [Array],
    shape: Dims,
}

impl<'a> Stitch<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (lists, values) = call.inputs.split_at(call.inputs.len() / 2);
        ensure!(lists.len() == values.len(), Argument, "{} inputs are not pairs", call.inputs.len());
        let mut row = None;
        for (list, values) in lists.iter().zip(values).filter(|(list, _)| !list.layout().is_nothing()) {
            let own = row_shape(values, list)?;
            let first = *row.get_or_insert(own);
            ensure!(own == first, Shape, "slices of shapes {first:?} and {own:?} cannot be rows of one array");
        }
        let indices = (0..lists.len()).map(|index| call.input_ints(index)).collect::<Result<Vec<_>>>()?;
        let rows = indices.iter().flatten().fold(0, |rows, index| index.saturating_add(1).max(rows)) as usize;
        indices.iter().try_for_each(|indices| iter::check_indices(indices, rows))?;
        Ok(Self { indices, values, shape: [rows].iter().chain(row.unwrap_or_default()).copied().collect() })
    }

    fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        outline(common_dtype(self.values)?, &self.shape, call.inputs[0].layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        iter::write_in(output, common_dtype(self.values)?, |result| {
            iter::write_as(result, &[result.len()], |flat| {
                iter::fill(flat, Scalar::Int(0))?;
                let mut parts = self.indices.iter().zip(self.values).filter(|(rows, _)| !rows.is_empty());
                parts.try_for_each(|(rows, values)| Combine::Replace.apply(flat, rows, values))
            })
        })
    }
}
