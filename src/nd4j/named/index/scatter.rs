//! Ops that write or combine values at listed indices.

use crate::array::Array;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::layout::{Axes, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::nd4j::tads::{self, Tads};
use crate::ops::index::rows::{Combine, locate};
use crate::ops::index::scatter::{FromSparse, Scatter, SumPairs, SumSparse};
use crate::ops::{Declaration, Declared, Ints, Operation, Outlines, outline_like};

named! {
    /// By add.
    "scatter_add": Scatter .synonyms(&["ScatterAdd"]) .inputs(3) .in_place() => |call| rows(call, Combine::Add);
    /// By subtract.
    "scatter_sub": Scatter .synonyms(&["ScatterSub"]) .inputs(3) .in_place() => |call| rows(call, Combine::Subtract);
    /// By multiply.
    "scatter_mul": Scatter .synonyms(&["ScatterMul"]) .inputs(3) .in_place() => |call| rows(call, Combine::Multiply);
    /// By divide.
    "scatter_div": Scatter .synonyms(&["ScatterDiv"]) .inputs(3) .in_place() => |call| rows(call, Combine::Divide);
    /// By max.
    "scatter_max": Scatter .synonyms(&["ScatterMax"]) .inputs(3) .in_place() => |call| rows(call, Combine::Max);
    /// By min.
    "scatter_min": Scatter .synonyms(&["ScatterMin"]) .inputs(3) .in_place() => |call| rows(call, Combine::Min);
    /// By replace.
    "scatter_upd": Scatter .synonyms(&["ScatterUpdate"]) .inputs(3) .in_place() => |call| rows(call, Combine::Replace);
    /// By add, with coordinates.
    "scatter_nd_add": Scatter .inputs(3) .in_place() => |call| slices(call, Combine::Add);
    /// By subtract, with coordinates.
    "scatter_nd_sub": Scatter .inputs(3) .in_place() => |call| slices(call, Combine::Subtract);
    /// By replace, with coordinates.
    "scatter_nd_update": Scatter .inputs(3) .in_place() => |call| slices(call, Combine::Replace);
    /// With three inputs, `scatter_upd`. (x, updates) changes x itself. The integers are the operation (0 to 6: x + u,
    /// x − u, x · u, x / u, u − x, u / x, u), the number of axes that a slice spans, those axes, the number of slices,
    /// and their indices.
    "scatter_update" .synonyms(&["scatterupdate"]) .changes_input() .inputs(2) .ints(-1) .relaxed() .in_place()
        => update;
    /// Input 2: shape.
    "scatter_nd": SumSparse .inputs(3) => |call| call.run(SumSparse { shape: call.input_list(2)?.into() });
    /// The inputs are (coordinates, shape, values, [default]).
    "compat_sparse_to_dense": FromSparse .inputs(4) .relaxed() => |call| {
        let (values, op) = (call.input(2)?.clone(), FromSparse { shape: call.input_list(1)?.into() });
        match call.inputs.get(3) {
            Some(default) => call.run_on(op, &[call.inputs[0].clone(), values, default.clone()]),
            None => call.run_on(op, &[call.inputs[0].clone(), values]),
        }
    };
    /// The integers: ids.
    "firas_sparse": SumPairs .ints(-1) => |call| call.run(SumPairs { ids: Ints::copied(call.ints, |id| id)? });
}

fn rows(call: &Call<'_>, by: Combine) -> Result<Outlines> {
    call.run(Scatter { by, coordinates: false })
}

fn update(call: &Call<'_>) -> Result<Outlines> {
    if call.inputs.len() > 2 { rows(call, Combine::Replace) } else { call.run(SliceUpdate::parse(call)?) }
}

fn slices(call: &Call<'_>, by: Combine) -> Result<Outlines> {
    call.run(Scatter { by, coordinates: true })
}

/// The form of `scatter_update` that has its indices in the integer arguments.
struct SliceUpdate {
    operation: i32,
    axes: Axes,
    indices: Ints,
}

impl SliceUpdate {
    fn parse(call: &Call<'_>) -> Result<Self> {
        /// A list that starts with its length, and what follows it.
        fn counted<'a>(what: &str, ints: &'a [i64]) -> Result<(&'a [i64], &'a [i64])> {
            let list = ints.split_first().and_then(|(&count, rest)| rest.split_at_checked(count.try_into().ok()?));
            list.ok_or_else(|| error!(Argument, "{ints:?} does not start with a number of {what} and that many"))
        }
        let (table, operation) = (call.input(0)?, call.int(0)?);
        ensure!((0..=6).contains(&operation), Argument, "operation {operation} is not between 0 and 6");
        let (axes, rest) = counted("axes", &call.ints[1..])?;
        let (axes, indices) = (Axes::parse(axes, table.rank())?, counted("indices", rest)?.0);
        Ok(Self { operation: operation as i32, axes, indices: Ints::copied(indices, |index| index)? })
    }
}

impl Declared for SliceUpdate {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("scatter_update(x, updates)").overlap_safe() }
    }
}

impl Operation for SliceUpdate {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, updates) = (&inputs[0], &inputs[1]);
        iter::check_indices(&self.indices, self.axes.others().count(x.shape()))?;
        let (count, slice) = (self.indices.len(), self.axes.select(x.shape()));
        let fits = Some(updates.len()) == count.checked_mul(self.axes.count(x.shape()));
        ensure!(fits, Shape, "{updates} is not {count} slices of shape {slice:?}");
        outline_like(x, x.dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, updates) = (&inputs[0], &inputs[1]);
        let (dtype, width) = (x.dtype(), self.axes.count(x.shape()));
        let updates = if updates.rank() == x.rank() { updates.with_last(self.axes) } else { updates.clone() };
        let (table, mut starts) = (x.with_last(self.axes), self.indices.to_vec());
        table.address_for_writing()?;
        let row = locate(&table, self.axes.others().iter().count(), &mut starts);
        let offsets: Vec<i64> = (0..starts.len()).map(|slice| (slice * width) as i64).collect();
        let layout = Layout::dense(row.shape(), Order::C)?;
        tads::update(
            self.operation,
            &Tads { array: table, layout: row, offsets: &starts },
            Tads { array: iter::temporary(&updates, dtype, Order::C)?, layout, offsets: &offsets },
        )?;
        iter::copy(x, &outputs[0])
    }
}
