//! ND4J's three ways to describe a box of evenly spaced indices. d0 is the dtype of a copy of one.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::layout::{Dims, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::index::slice::{Slice, SliceGradient};
use crate::ops::shape::sizes_of;
use crate::ops::{Outlines, execute_outlined, outline};

named! {
    /// Inputs 1 and 2, or else two runs of integers: starts and counts. A count of -1 runs to the end.
    "slice": Slice .ints(-2) => |call| Selection::sized(call)?.copy(call);
    /// The inputs are (x, [starts, counts], dy).
    "slice_bp": SliceGradient .inputs(2) .ints(-2) => |call| Selection::sized(call)?.place(call, call.inputs.len() - 1);
    /// Python's indexing. Begins, ends and strides are inputs 1 to 3, or three runs of integers from i5 on. Bit k of i0
    /// to i4 says that entry k has no begin, is an ellipsis, has no end, is a new axis, or is a single index.
    "strided_slice": Slice .synonyms(&["stridedslice"]) .ints(5) => |call| Selection::strided(call, 1)?.copy(call);
    /// The inputs are (x, dy, [begins, ends, strides]).
    "strided_slice_bp": SliceGradient .inputs(2) .ints(5) => |call| Selection::strided(call, 2)?.place(call, 1);
    /// A copy of what the further inputs pick. Each is [0, _, _, index], [1, _, _, begin, end, stride, whether the end
    /// is included], [2] for a whole axis or [3] for a new one.
    "create_view": Slice .inputs(-2) .outputs(-1) .ints(-2) .in_place()
        => |call| Selection::described(call)?.copy(call);
}

/// One entry of an indexing expression.
#[derive(Clone, Copy)]
enum Entry {
    /// Python's begin, end and stride.
    Range(i64, i64, i64),
    /// One index, whose axis is dropped.
    Index(i64),
    NewAxis,
    /// As many whole axes as the other entries leave.
    Ellipsis,
}

struct Selection {
    /// For each axis of the input.
    spans: Dims<Span>,
    /// The shape of the result.
    shape: Dims,
}

impl Selection {
    fn sized(call: &Call<'_>) -> Result<Self> {
        let (input, rank) = (&call.inputs[0], call.inputs[0].rank());
        let (begins, sizes) = match call.inputs.len() {
            3.. => (call.input_list(1)?, call.input_list(2)?),
            _ => (
                call.ints.iter().take(rank).copied().collect(),
                call.ints.iter().skip(rank).take(rank).copied().collect(),
            ),
        };
        let fits = begins.len() == rank && sizes.len() == rank;
        ensure!(fits, Shape, "{input} needs a begin and a size for each axis, not {begins:?} and {sizes:?}");
        let mut entries = Dims::new();
        for (axis, ((begin, size), &whole)) in begins.into_iter().zip(sizes).zip(input.shape()).enumerate() {
            let end = if size == -1 { whole as i64 } else { begin.saturating_add(size) };
            let fits = 0 <= begin && begin <= end && end <= whole as i64;
            ensure!(fits, Argument, "begin {begin} and size {size} are out of range for axis {axis} of {input}");
            entries.push(Entry::Range(begin, end, 1));
        }
        Self::new(input, &entries)
    }

    /// The begins are input number `first`, unless they are among the integer arguments.
    fn strided(call: &Call<'_>, first: usize) -> Result<Self> {
        let (masks, listed) = call.ints.split_at(5);
        let [begins, ends, strides] = if listed.is_empty() {
            let begins = call.input_list(first)?;
            let strides =
                if call.inputs.len() > first + 2 { call.input_list(first + 2)? } else { vec![1; begins.len()] };
            [begins, call.input_list(first + 1)?, strides]
        } else {
            let count = listed.len().div_ceil(3);
            [0, 1, 2].map(|run| listed.iter().skip(run * count).take(count).copied().collect())
        };
        let fits = begins.len() == ends.len() && begins.len() == strides.len();
        ensure!(fits, Shape, "the begins {begins:?}, ends {ends:?} and strides {strides:?} differ in number");
        let entry = |k: usize| {
            let [no_begin, ellipsis, no_end, new_axis, single] =
                std::array::from_fn(|mask| k < 64 && masks[mask] >> k & 1 == 1);
            let [from, to] = if strides[k] > 0 { [0, i64::MAX] } else { [i64::MAX, i64::MIN] };
            match (ellipsis, new_axis, single) {
                (true, ..) => Entry::Ellipsis,
                (_, true, _) => Entry::NewAxis,
                (.., true) => Entry::Index(begins[k]),
                _ => {
                    Entry::Range(if no_begin { from } else { begins[k] }, if no_end { to } else { ends[k] }, strides[k])
                }
            }
        };
        Self::new(&call.inputs[0], &(0..begins.len()).map(entry).collect::<Dims<_>>())
    }

    fn described(call: &Call<'_>) -> Result<Self> {
        let entry = |index| match call.input_list(index)?[..] {
            [0, _, _, index, ..] => Ok(Entry::Index(index)),
            [1, _, _, begin, end, stride, included] => {
                Ok(Entry::Range(begin, end.saturating_add(i64::from(included > 0)), stride))
            }
            [2, ..] => Ok(Entry::Range(0, i64::MAX, 1)),
            [3, ..] => Ok(Entry::NewAxis),
            ref other => fail!(Argument, "input {index} is {other:?}, which describes no index"),
        };
        Self::new(call.input(0)?, &(1..call.inputs.len()).map(entry).collect::<Result<Dims<_>>>()?)
    }

    /// Axes that no entry reaches are taken whole.
    fn new(input: &Array, entries: &[Entry]) -> Result<Self> {
        let sizes = sizes_of(input);
        let named = entries.iter().filter(|entry| matches!(entry, Entry::Range(..) | Entry::Index(_))).count();
        let Some(mut unnamed) = sizes.len().checked_sub(named) else {
            fail!(Shape, "{input} cannot be indexed along {named} axes");
        };
        let (mut spans, mut shape) = (Dims::new(), Dims::new());
        for &entry in entries.iter().chain([&Entry::Ellipsis]) {
            let axis = spans.len();
            match entry {
                Entry::Range(begin, end, stride) => {
                    spans.push(Span::python(begin, end, stride, sizes[axis])?);
                    shape.push(spans[axis].count);
                }
                Entry::Index(index) => {
                    let size = sizes[axis] as i64;
                    let fits = (-size..size).contains(&index);
                    ensure!(fits, Argument, "index {index} is out of range for axis {axis} of {input}");
                    spans.push(Span::run(index.rem_euclid(size) as usize, 1));
                }
                Entry::NewAxis => shape.push(1),
                Entry::Ellipsis => {
                    let whole = &sizes[axis..][..std::mem::take(&mut unnamed)];
                    spans.extend(whole.iter().map(|&size| Span::run(0, size)));
                    shape.extend_from_slice(whole);
                }
            }
        }
        Ok(Self { spans, shape })
    }

    fn op(&self) -> Slice {
        Slice {
            starts: self.spans.iter().map(|span| span.start as i64).collect(),
            counts: self.spans.iter().map(|span| span.count as i64).collect(),
            steps: self.spans.iter().map(|span| span.step as i64).collect(),
            shape: Some(self.shape.iter().map(|&size| size as i64).collect()),
        }
    }

    fn copy(&self, call: &Call<'_>) -> Result<Outlines> {
        let own = call.inputs[0].dtype();
        let outlines = outline(if own == DType::Utf8 { own } else { call.dtype_or(own) }, &self.shape, Order::C)?;
        execute_outlined(&self.op(), &call.inputs[..1], outlines, call.goal)
    }

    /// Input number `dy` is the gradient that comes in.
    fn place(&self, call: &Call<'_>, dy: usize) -> Result<Outlines> {
        let Slice { starts, counts, steps, shape } = self.op();
        call.run_on(SliceGradient { starts, counts, steps, shape }, &[0, dy].map(|index| call.inputs[index].clone()))
    }
}
