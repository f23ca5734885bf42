//! Ops that count, deal out or reduce by id.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::index::histogram::{ConfusionMatrix, CountInBins, CountValues};
use crate::ops::index::partition::{Deal, DealGradient, Stitch};
use crate::ops::index::segment::{Fold, SegmentGradient, SegmentReduce};
use crate::ops::{Declaration, Declared, Operation, Outlines, like};

named! {
    /// i0: bins. It takes no range.
    "histogram": CountInBins .ints(1) => |call| call.run_on(CountInBins { bins: call.ints[0] }, &call.inputs[..1]);
    /// Input 2, or else i0: bins (100).
    "histogram_fixed_width": CountInBins .inputs(2) => |call| {
        call.run(CountInBins { bins: if call.inputs.len() > 2 { call.input_int(2)? } else { call.int_or(0, 100) } })
    };
    /// The inputs are (values, [weights], [min_length, max_length]); the lengths may also be i0 and i1. The dtype is
    /// that of input 1, else the one with code i2, else int32.
    "bincount": CountValues => bincount;
    /// i0: classes. d0: dtype.
    "confusion_matrix": ConfusionMatrix .inputs(2) .ints(-2)
        => |call| call.run(ConfusionMatrix { classes: call.ints.first().copied(), dtype: call.dtype_or(DType::I64) });

    /// i0: parts.
    "dynamic_partition": Deal .inputs(2) .ints(1) => |call| call.run(Deal { parts: call.ints[0] });
    /// The ids are a second output.
    "dynamic_partition_bp": DealGradient .inputs(3) .outputs(2) .ints(1) => |call| {
        let (parts, given) = (call.ints[0], call.inputs.len() - 2);
        ensure!(parts == given as i64, Argument, "{parts} parts need as many gradients, not {given}");
        call.run(WithIds(DealGradient {}))
    };
    "dynamic_stitch": Stitch .inputs(2) => |call| call.run(Stitch {});

    /// By sum, without a count.
    "segment_sum": SegmentReduce .inputs(2) => |call| sorted(call, Fold::Sum);
    /// As for every segment op, the ids are a second output.
    "segment_sum_bp": SegmentGradient .inputs(3) .outputs(2) => |call| gradient(call, Fold::Sum, true);
    /// By mean, without a count.
    "segment_mean": SegmentReduce .inputs(2) => |call| sorted(call, Fold::Mean);
    "segment_mean_bp": SegmentGradient .inputs(3) .outputs(2) => |call| gradient(call, Fold::Mean, true);
    /// By product, without a count.
    "segment_prod": SegmentReduce .inputs(2) => |call| sorted(call, Fold::Product);
    "segment_prod_bp": SegmentGradient .inputs(3) .outputs(2) => |call| gradient(call, Fold::Product, true);
    /// By max, without a count.
    "segment_max": SegmentReduce .inputs(2) => |call| sorted(call, Fold::Max);
    "segment_max_bp": SegmentGradient .inputs(3) .outputs(2) => |call| gradient(call, Fold::Max, true);
    /// By min, without a count.
    "segment_min": SegmentReduce .inputs(2) => |call| sorted(call, Fold::Min);
    "segment_min_bp": SegmentGradient .inputs(3) .outputs(2) => |call| gradient(call, Fold::Min, true);
    /// By sum. Input 2, or else i0: count.
    "unsorted_segment_sum": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::Sum);
    "unsorted_segment_sum_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::Sum, false);
    /// By mean. Input 2, or else i0: count.
    "unsorted_segment_mean": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::Mean);
    "unsorted_segment_mean_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::Mean, false);
    /// By root_mean. Input 2, or else i0: count.
    "unsorted_segment_sqrt_n": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::RootMean);
    "unsorted_segment_sqrt_n_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::RootMean, false);
    /// By product. Input 2, or else i0: count.
    "unsorted_segment_prod": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::Product);
    "unsorted_segment_prod_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::Product, false);
    /// By max. Input 2, or else i0: count.
    "unsorted_segment_max": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::Max);
    "unsorted_segment_max_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::Max, false);
    /// By min. Input 2, or else i0: count.
    "unsorted_segment_min": SegmentReduce .inputs(2) => |call| unsorted(call, Fold::Min);
    "unsorted_segment_min_bp": SegmentGradient .inputs(3) .outputs(2) .ints(1)
        => |call| gradient(call, Fold::Min, false);
}

fn bincount(call: &Call<'_>) -> Result<Outlines> {
    let given = call.inputs.len();
    let [least, most] = match given {
        ..=2 => [call.int_or(0, 0), call.int_or(1, i64::MAX)],
        _ if call.inputs[given - 1].is_empty() => [call.input_int(given - 2)?; 2],
        _ => [call.input_int(given - 2)?, call.input_int(given - 1)?],
    };
    let dtype = match call.inputs.get(1) {
        Some(input) => input.dtype(),
        None => call.coded_dtype_or(2, DType::I32)?,
    };
    let inputs = &call.inputs[..if given == 3 { 1 } else { given.min(2) }];
    call.run_on(CountValues { min_length: least, max_length: Some(most), dtype }, inputs)
}

fn sorted(call: &Call<'_>, by: Fold) -> Result<Outlines> {
    call.run(SegmentReduce { by, count: None })
}

fn unsorted(call: &Call<'_>, by: Fold) -> Result<Outlines> {
    call.run(SegmentReduce { by, count: Some(if call.inputs.len() > 2 { call.input_int(2) } else { call.int(0) }?) })
}

/// The count is not read: Java sends 0 for one that was an input.
fn gradient(call: &Call<'_>, by: Fold, sorted: bool) -> Result<Outlines> {
    call.run(WithIds(SegmentGradient { by, sorted }))
}

/// A gradient op that also gives a copy of its ids, which are input 1.
struct WithIds<O>(O);

impl<O: Declared> Declared for WithIds<O> {
    fn declaration(&self) -> &Declaration {
        self.0.declaration()
    }
}

impl<O: Operation> Operation for WithIds<O> {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let mut outlines = self.0.shapes(inputs)?;
        outlines.push(like(&inputs[1], inputs[1].dtype())?);
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.0.run(inputs, &outputs[..1]).and_then(|()| iter::copy(&inputs[1], &outputs[1]))
    }
}
