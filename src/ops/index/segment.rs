//! Reductions of the rows that share an id, and their gradients.

use super::mask::select;
use super::rows::{Combine, gather, sums};
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::{DType, Scalar, refused};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::layout::{Dims, Order, Span};
use crate::ops::create::constant::finite_range;
use crate::ops::elementwise::arithmetic::Divide;
use crate::ops::elementwise::comparison::EqualTo;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::inputs::whole_numbers;
use crate::ops::{Operation, Outlines, choices, declare, outline, outline_like};

choices! {
    /// What the rows of a segment give.
    Fold {
        Sum "sum",
        Mean "mean",
        /// The sum over the square root of the count.
        RootMean "root_mean",
        Product "product",
        Max "max",
        Min "min",
    }
}

declare! {
    /// Row k combines the rows of x whose id is k. The mean of no rows is 0.
    SegmentReduce "segment_reduce(x, ids)" {
        by: Fold = Fold::Sum,
        /// The number of segments. With one, the ids come in any order, rows with a negative id are left out, and an
        /// empty segment's extreme is the finite value at the other end. Without, the ids ascend, and it is 0.
        count: Option<i64> = None,
    }
    /// The gradient of `segment_reduce`. Every element that ties for an extreme gets the whole gradient.
    SegmentGradient "segment_gradient(x, ids, dy)" {
        by: Fold = Fold::Sum,
        /// Whether the ids must ascend.
        sorted: bool = false,
    }
}

impl Operation for SegmentReduce {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, segments) = (&inputs[0], Segments::new(inputs, self.count.is_none(), self.count)?);
        let dtype = if matches!(self.by, Fold::Mean | Fold::RootMean) { x.dtype().or_float() } else { x.dtype() };
        outline(dtype, &segments.shape, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Segments::new(inputs, self.count.is_none(), self.count)?.forward(self.by, &outputs[0])
    }
}

impl SegmentGradient {
    /// There are as many as dy has rows.
    fn segments<'a>(&self, inputs: &'a [Array]) -> Result<Segments<'a>> {
        Segments::new(inputs, self.sorted, Some(inputs[2].shape().first().map_or(1, |&rows| rows as i64)))
    }
}

impl Operation for SegmentGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_incoming(&inputs[2], &self.segments(inputs)?.shape)?;
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.segments(inputs)?.backward(self.by, &inputs[2], &outputs[0])
    }
}

struct Segments<'a> {
    x: &'a Array,
    sorted: bool,
    ids: Vec<i64>,
    /// The shape of the result: a row for each segment.
    shape: Dims,
}

impl<'a> Segments<'a> {
    fn new(inputs: &'a [Array], sorted: bool, count: Option<i64>) -> Result<Self> {
        let (x, given) = (&inputs[0], &inputs[1]);
        let ids = whole_numbers(given, "the ids")?;
        if !x.dtype().is_real() {
            return Err(refused(x.dtype()));
        }
        let row = match x.shape() {
            [rows, row @ ..] if *rows == ids.len() => row,
            shape if shape.starts_with(given.shape()) && x.is_empty() == given.is_empty() => &shape[given.rank()..],
            _ => fail!(Shape, "{x} needs an id for each row, but the ids are {given}"),
        };
        if let Some([earlier, later]) = ids.windows(2).find(|pair| sorted && pair[0] > pair[1]) {
            fail!(Argument, "the ids must ascend, but {later} follows {earlier}");
        }
        let count = count.unwrap_or_else(|| ids.last().map_or(0, |last| last.saturating_add(1).max(0)));
        ensure!(count >= 0, Argument, "the number of segments {count} is negative");
        let is_left_out = |id: i64| id < 0 && !sorted;
        if let Some((place, id)) =
            ids.iter().enumerate().find(|&(_, &id)| !(0..count).contains(&id) && !is_left_out(id))
        {
            fail!(Argument, "a segment id: index {id} (at position {place}) is out of range for size {count}");
        }
        Ok(Self { x, sorted, ids, shape: [count as usize].iter().chain(row).copied().collect() })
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
        if !self.sorted {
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
            Fold::Max | Fold::Min => {
                let (extremes, wins) =
                    (Array::unfilled(x.dtype(), &self.shape)?, Array::unfilled(DType::Bool, x.shape())?);
                self.reduce(fold, &extremes)?;
                EqualTo::FORMULA.apply(x.dtype(), &Params::NONE, &[x, &spread(&extremes)?], &wins)?;
                select(dy.dtype(), [&wins, &spread(dy)?, &Array::zeros(dy.dtype(), &[], Order::C)?], dx)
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
