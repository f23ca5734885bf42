//! Ops on strings and on sequences of labels.

use super::named;
use crate::ops::text::decode::CtcBeamSearch;
use crate::ops::text::split::SplitStrings;

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// i0: blank, unless it is negative. i1: width. i2: best. b0: logits.
    "ctc_beam": CtcBeamSearch .inputs(2) .outputs(3) .ints(-2) => |call| call.run(CtcBeamSearch {
        blank: call.int_or(0, -1).try_into().ok(),
        width: call.int_or(1, 25),
        best: call.int_or(2, 1),
        logits: call.bool_or(0, false),
    });
    "split_string": SplitStrings .inputs(2) .in_place() => |call| call.run(SplitStrings { coordinates: false });
    /// With coordinates.
    "compat_string_split": SplitStrings .inputs(2) .outputs(2) => |call| call.run(SplitStrings { coordinates: true });
}
