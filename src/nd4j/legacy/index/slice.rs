//! Ops that copy a box of evenly spaced indices. A gradient is zero outside that box.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Order, Span};
use crate::math::cast::converter;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "slice",
        "The box with the begins in input 1 and the sizes in input 2, or with both in the integer arguments. \
         A size of -1 runs to the end.",
        |call| Selection::sized(call)?.outline(call),
        |call, outputs| Selection::sized(call)?.copy(call, &outputs[0]),
    )
    .moves(0..1)
    .ints(-2)
    .overlap_safe(),
    Op::new(
        "slice_bp",
        "(x, [begins, sizes], dy) gives zeros like x with dy in the box.",
        |call| Selection::sized(call)?.gradient_outline(call, &call.inputs[call.inputs.len() - 1]),
        |call, outputs| Selection::sized(call)?.place(&call.inputs[call.inputs.len() - 1], &outputs[0]),
    )
    .inputs(2)
    .ints(-2),
    Op::new(
        "strided_slice",
        "Python's indexing. Begins, ends and strides are inputs 1 to 3, or three runs of integers from i5 on. Bit k of \
         i0 to i4 says that entry k has no begin, is an ellipsis, has no end, is a new axis, or is a single index.",
        |call| Selection::strided(call, 1)?.outline(call),
        |call, outputs| Selection::strided(call, 1)?.copy(call, &outputs[0]),
    )
    .moves(0..1)
    .synonyms(&["stridedslice"])
    .ints(5)
    .overlap_safe(),
    Op::new(
        "strided_slice_bp",
        "(x, dy, [begins, ends, strides]) gives zeros like x with dy at the elements that were picked.",
        |call| Selection::strided(call, 2)?.gradient_outline(call, &call.inputs[1]),
        |call, outputs| Selection::strided(call, 2)?.place(&call.inputs[1], &outputs[0]),
    )
    .inputs(2)
    .ints(5),
    Op::new(
        "create_view",
        "A copy of what the further inputs pick from input 0. Each is [0, _, _, index], \
         [1, _, _, begin, end, stride, whether the end is included], [2] for a whole axis or [3] for a new one.",
        |call| Selection::described(call)?.outline(call),
        |call, outputs| Selection::described(call)?.copy(call, &outputs[0]),
    )
    .inputs(-2)
    .outputs(-1)
    .ints(-2)
    .in_place()
    .overlap_safe(),
];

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
        let sizes = if input.layout().is_nothing() { &[0] } else { input.shape() };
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

    /// The selected elements of `array`. Only axes of size 1 come and go, so this is a view.
    fn of(&self, array: &Array) -> Result<Array> {
        if array.is_empty() {
            return iter::reshape(array, &self.shape);
        }
        let view =
            self.spans.iter().enumerate().try_fold(array.clone(), |view, (axis, &span)| view.sliced(axis, span))?;
        iter::reshape(&view, &self.shape)
    }

    fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        outline(call.dtype_or(call.inputs[0].dtype()), &self.shape, Order::C)
    }

    fn copy(&self, call: &Call<'_>, output: &Array) -> Result<()> {
        iter::copy(&self.of(&call.inputs[0])?, output)
    }

    fn gradient_outline(&self, call: &Call<'_>, dy: &Array) -> Result<Outlines> {
        check_incoming(dy, &self.shape)?;
        call.like_inputs(1)
    }

    fn place(&self, dy: &Array, output: &Array) -> Result<()> {
        converter(dy.dtype(), output.dtype())?;
        let (dy, picked) = (incoming(dy, &self.shape)?, self.of(output)?);
        iter::fill(output, Scalar::Int(0))?;
        iter::copy(&dy, &picked)
    }
}
