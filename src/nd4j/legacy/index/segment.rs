//! Reductions of the rows that share an id, and their gradients.

use super::rows::{Combine, gather, sums};
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{DType, Scalar, refused};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::layout::{Dims, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::create::constant::finite_range;
use crate::nd4j::legacy::mask::select;
use crate::ops::elementwise::arithmetic::Divide;
use crate::ops::elementwise::comparison::EqualTo;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Outlines, outline};

/// The list of each op and its gradient.
macro_rules! segment_ops {
    ($($name:literal: $ids:ident, $fold:ident, $summary:literal;)*) => {
        &[$(
            Op::new(
                $name,
                $summary,
                |call| Segments::parse(call, Ids::$ids)?.outline(Fold::$fold),
                |call, outputs| Segments::parse(call, Ids::$ids)?.forward(Fold::$fold, &outputs[0]),
            )
            .inputs(2),
            Op::new(
                concat!($name, "_bp"),
                concat!("(x, ids, dy) gives the gradient of `", $name, "`, and the ids."),
                |call| Segments::for_gradient(call, Ids::$ids).and_then(|_| call.like_inputs(2)),
                |call, outputs| {
                    Segments::for_gradient(call, Ids::$ids)?.backward(Fold::$fold, &call.inputs[2], &outputs[0])?;
                    iter::copy(&call.inputs[1], &outputs[1])
                },
            )
            .inputs(3)
            .outputs(2)
            .ints(matches!(Ids::$ids, Ids::Unsorted) as i32),
        )*]
    };
}

pub const OPS: &[Op] = segment_ops! {
    "segment_sum": Sorted, Sum,
        "(x, ids). Row k is the sum of the rows of x whose id is k. The ids ascend, up to that of the last row.";
    "segment_mean": Sorted, Mean, "As `segment_sum`, for the mean. An empty segment gives 0.";
    "segment_prod": Sorted, Product, "As `segment_sum`, for the product.";
    "segment_max": Sorted, Max, "As `segment_sum`, for the maximum. An empty segment gives 0.";
    "segment_min": Sorted, Min, "As `segment_sum`, for the minimum. An empty segment gives 0.";
    "unsorted_segment_sum": Unsorted, Sum,
        "(x, ids). Row k is the sum of the rows of x whose id is k. Input 2, or else i0, is the number of rows. \
         Rows with a negative id are left out.";
    "unsorted_segment_mean": Unsorted, Mean, "As `unsorted_segment_sum`, for the mean. An empty segment gives 0.";
    "unsorted_segment_sqrt_n": Unsorted, RootMean,
        "`unsorted_segment_sum` over the square root of each segment's size.";
    "unsorted_segment_prod": Unsorted, Product, "As `unsorted_segment_sum`, for the product.";
    "unsorted_segment_max": Unsorted, Max,
        "As `unsorted_segment_sum`, for the maximum. An empty segment gives the least finite value.";
    "unsorted_segment_min": Unsorted, Min,
        "As `unsorted_segment_sum`, for the minimum. An empty segment gives the greatest finite value.";
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ids {
    Sorted,
    Unsorted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fold {
    Sum,
    Mean,
    /// The sum over the square root of the count.
    RootMean,
    Product,
    Max,
    Min,
}

struct Segments<'a> {
    x: &'a Array,
    kind: Ids,
    ids: Vec<i64>,
    /// The shape of the result: a row for each segment.
    shape: Dims,
}

impl<'a> Segments<'a> {
    fn parse(call: &Call<'a>, kind: Ids) -> Result<Self> {
        let count = match kind {
            Ids::Sorted => None,
            Ids::Unsorted => Some(if call.inputs.len() > 2 { call.input_int(2) } else { call.int(0) }?),
        };
        Self::new(call, kind, count)
    }

    /// The number of segments is that of dy's rows: Java sends 0 for one that was an input.
    fn for_gradient(call: &Call<'a>, kind: Ids) -> Result<Self> {
        let dy = &call.inputs[2];
        let segments = Self::new(call, kind, Some(dy.shape().first().map_or(1, |&rows| rows as i64)))?;
        check_incoming(dy, &segments.shape).map(|()| segments)
    }

    fn new(call: &Call<'a>, kind: Ids, count: Option<i64>) -> Result<Self> {
        let (x, given, ids) = (&call.inputs[0], &call.inputs[1], call.input_ints(1)?);
        if !x.dtype().is_real() {
            return Err(refused(x.dtype()));
        }
        let row = match x.shape() {
            [rows, row @ ..] if *rows == ids.len() => row,
            shape if shape.starts_with(given.shape()) && x.is_empty() == given.is_empty() => &shape[given.rank()..],
            _ => fail!(Shape, "{x} needs an id for each row, but the ids are {given}"),
        };
        if let Some([earlier, later]) = ids.windows(2).find(|pair| kind == Ids::Sorted && pair[0] > pair[1]) {
            fail!(Argument, "the ids must ascend, but {later} follows {earlier}");
        }
        let count = count.unwrap_or_else(|| ids.last().map_or(0, |last| last.saturating_add(1).max(0)));
        ensure!(count >= 0, Argument, "the number of segments {count} is negative");
        let is_left_out = |id: i64| id < 0 && kind == Ids::Unsorted;
        if let Some((place, id)) =
            ids.iter().enumerate().find(|&(_, &id)| !(0..count).contains(&id) && !is_left_out(id))
        {
            fail!(Argument, "a segment id: index {id} (at position {place}) is out of range for size {count}");
        }
        Ok(Self { x, kind, ids, shape: [count as usize].iter().chain(row).copied().collect() })
    }

    fn outline(&self, fold: Fold) -> Result<Outlines> {
        let dtype = self.x.dtype();
        let dtype = if matches!(fold, Fold::Mean | Fold::RootMean) { dtype.or_float() } else { dtype };
        outline(dtype, &self.shape, self.x.layout().order())
    }

    /// The same with one more segment, for the rows that are left out, if there are any.
    fn with_spare(&self) -> Result<Option<Self>> {
        if self.ids.iter().all(|&id| id >= 0) {
            return Ok(None);
        }
        let (mut ids, mut shape) = (reserved(self.ids.len())?, self.shape.clone());
        ids.extend(self.ids.iter().map(|&id| if id < 0 { shape[0] as i64 } else { id }));
        shape[0] += 1;
        Ok(Some(Self { ids, shape, ..*self }))
    }

    fn forward(&self, fold: Fold, output: &Array) -> Result<()> {
        let Some(all) = self.with_spare()? else { return self.reduce(fold, output) };
        let results = Array::unfilled(output.dtype(), &all.shape)?;
        all.reduce(fold, &results)?;
        iter::copy(&results.sliced(0, Span::run(0, self.shape[0]))?, output)
    }

    fn backward(&self, fold: Fold, dy: &Array, dx: &Array) -> Result<()> {
        let Some(all) = self.with_spare()? else { return self.gradient(fold, dy, dx) };
        let padded = Array::zeros(dy.dtype(), &all.shape, Order::C)?;
        iter::copy(&incoming(dy, &self.shape)?, &padded.sliced(0, Span::run(0, self.shape[0]))?)?;
        all.gradient(fold, &padded, dx)
    }

    /// The number of rows in each segment.
    fn sizes(&self) -> Result<Vec<f64>> {
        let mut sizes = filled(0.0, self.shape[0])?;
        self.ids.iter().for_each(|&id| sizes[id as usize] += 1.0);
        Ok(sizes)
    }

    /// Sets `output` to each row of `totals` over its segment's size, or the root of that.
    fn average(&self, fold: Fold, totals: &Array, output: &Array) -> Result<()> {
        let mut divisors = self.sizes()?;
        divisors.iter_mut().for_each(|size| *size = if fold == Fold::Mean { *size } else { size.sqrt() }.max(1.0));
        let mut shape = Dims::from_elem(1, self.shape.len());
        shape[0] = divisors.len();
        Divide::FORMULA.apply(DType::F64, &Params::NONE, &[totals, &Array::from_slice(&divisors, &shape)?], output)
    }

    fn reduce(&self, fold: Fold, output: &Array) -> Result<()> {
        let (combine, start) = match fold {
            _ if output.is_empty() => return Ok(()),
            Fold::Sum => return iter::copy(&sums(&self.shape, &self.ids, self.x)?, output),
            Fold::Mean | Fold::RootMean => {
                let x = if self.x.dtype().is_float() { self.x } else { &iter::cast(self.x, DType::F64)? };
                return self.average(fold, &sums(&self.shape, &self.ids, x)?, output);
            }
            Fold::Product => (Combine::Multiply, Scalar::Int(1)),
            Fold::Max => (Combine::Greatest, self.weakest(0)?),
            Fold::Min => (Combine::Least, self.weakest(1)?),
        };
        iter::write_in(output, self.x.dtype(), |result| {
            iter::fill(result, start)?;
            combine.apply(result, &self.ids, self.x)?;
            if fold == Fold::Product { Ok(()) } else { self.fill_empty(fold, result) }
        })
    }

    /// What every element replaces: NaN for floats, else that `end` of the dtype's range.
    fn weakest(&self, end: usize) -> Result<Scalar> {
        Ok(if self.x.dtype().is_float() { Scalar::Float(f64::NAN) } else { finite_range(self.x.dtype())?[end] })
    }

    /// Gives the segments without rows their maximum or minimum.
    fn fill_empty(&self, fold: Fold, result: &Array) -> Result<()> {
        let mut empty = reserved(self.shape[0])?;
        empty.extend((0..).zip(self.sizes()?).filter(|&(_, size)| size == 0.0).map(|(id, _)| id));
        let value = Array::zeros(result.dtype(), &[], Order::C)?;
        if self.kind == Ids::Unsorted {
            iter::fill(&value, finite_range(result.dtype())?[usize::from(fold == Fold::Min)])?;
        }
        iter::scatter(&value.broadcast(&[&[empty.len()], &self.shape[1..]].concat())?, 0, &empty, result)
    }

    fn gradient(&self, fold: Fold, dy: &Array, dx: &Array) -> Result<()> {
        let (x, dy) = (self.x, &incoming(dy, &self.shape)?);
        let spread = |rows: &Array| {
            let result = Array::unfilled(rows.dtype(), x.shape())?;
            gather(rows, &self.ids, &result).map(|()| result)
        };
        match fold {
            _ if dx.is_empty() => Ok(()),
            Fold::Sum => gather(dy, &self.ids, dx),
            Fold::Mean | Fold::RootMean => {
                let shares = Array::unfilled(dx.dtype(), &self.shape)?;
                self.average(fold, dy, &shares)?;
                gather(&shares, &self.ids, dx)
            }
            Fold::Product => self.product_gradient(dy, dx),
            // As in ND4J, every element that ties for the extreme gets the whole gradient.
            Fold::Max | Fold::Min => {
                let (extremes, wins) =
                    (Array::unfilled(x.dtype(), &self.shape)?, Array::unfilled(DType::Bool, x.shape())?);
                self.reduce(fold, &extremes)?;
                EqualTo::FORMULA.apply(x.dtype(), &Params::NONE, &[x, &spread(&extremes)?], &wins)?;
                select(&wins, &spread(dy)?, &Array::zeros(dy.dtype(), &[], Order::C)?, dx)
            }
        }
    }

    /// Each element gets dy times the product of those before it and of those after it, so zeros need no care.
    fn product_gradient(&self, dy: &Array, dx: &Array) -> Result<()> {
        let (mut before, mut after) = (filled(1.0, dy.len())?, iter::to_vec::<f64>(dy)?);
        let (width, ids) = (dy.len() / self.shape[0], &self.ids[..]);
        iter::write([self.x], dx, |[x]: [&[f64]; 1], dx: &mut [f64]| {
            let places = || (0..x.len()).map(|place| (place, ids[place / width] as usize * width + place % width));
            for (place, total) in places() {
                dx[place] = before[total];
                before[total] *= x[place];
            }
            for (place, total) in places().rev() {
                dx[place] *= after[total];
                after[total] *= x[place];
            }
            Ok(())
        })
    }
}
