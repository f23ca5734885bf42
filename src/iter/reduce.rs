//! The reduction driver.
//!
//! It cuts the operands into tiles and has a [`Fold`] add each to accumulators, one for each result. If a reduced
//! axis is the fastest in memory, each row of a tile goes *along* into one accumulator; if a kept axis is, the rows
//! go *across* into a row of accumulators. Tiles and the order in which they meet follow from shapes and strides
//! alone, so the thread count never changes a bit of the result.

use std::ops::Range;
use std::slice;

use bytemuck::cast_slice_mut;

use super::copy::write_back;
use super::plane::{Plane, SHORT, transfer};
use super::scratch::{CAPACITY, Scratch};
use super::tiling::Operand;
use super::walk::{Axis, Cursor, Nest, Steps, points, simplify};
use crate::array::{Aliasing, Array};
use crate::buffer::filled;
use crate::dtype::{DType, Element, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::{Axes, Order};
use crate::math::Cast;
use crate::math::cast::check_conversion;
use crate::runtime;

/// The most accumulators of a tile, and so the most columns of one that goes across.
pub const MAX_COLUMNS: usize = 1024;
/// The most bytes of an accumulator.
const STATE_BYTES: usize = 32;
/// The longest run that goes along, and the most rows that go across, in one tile.
const RUN: usize = 4096;
const ROWS: usize = 128;
/// With fewer tiles of results than this, the reduced axes are cut too, into parts of at least [`PART`] elements.
const TASKS: usize = 128;
const PART: usize = 8192;
/// Tiles that go across are narrowed to give each thread one, but not below this.
const FEWEST_COLUMNS: usize = 32;

/// Operand numbers. An element's position within its slice is walked like one more operand.
const OUTPUT: usize = 0;
const POSITION: usize = 3;

/// A reduction for one dtype. Accumulators are opaque to the driver: [`state_bytes`](Self::state_bytes) bytes each,
/// 8-aligned at the start.
pub trait Fold: Sync {
    /// The dtype that inputs are converted to.
    fn input(&self) -> DType;
    /// The dtype that [`finish`](Self::finish) writes.
    fn output(&self) -> DType;
    /// The size of an accumulator; at most 32.
    fn state_bytes(&self) -> usize;
    /// Time per element; see [`runtime::worth_splitting`].
    fn cost(&self) -> usize;
    /// Whether it reads [`Tile::position`], which keeps the driver from joining axes out of order.
    fn positional(&self) -> bool;
    /// Sets accumulators to the state before any element.
    fn start(&self, accumulators: &mut [u8]);
    /// Adds row `i` of the tile to accumulator `i`.
    fn along(&self, accumulators: &mut [u8], tile: &Tile);
    /// Adds column `j` of the tile to accumulator `j`.
    fn across(&self, accumulators: &mut [u8], tile: &Tile);
    /// Adds each of `others` to its counterpart.
    fn merge(&self, accumulators: &mut [u8], others: &[u8]);
    /// Writes the result of each accumulator, which has seen `count` elements.
    fn finish(&self, accumulators: &[u8], count: usize, results: &mut [u8]);
    /// All of the above at once for a tile of one row, or `None` if it does not have the input dtype.
    fn whole(&self, tile: &Tile) -> Option<Scalar>;
}

/// Rows of equal length from each input of a reduction.
pub struct Tile {
    planes: [Plane; 2],
    rows: usize,
    columns: usize,
    position: usize,
    position_step: usize,
}

impl Tile {
    /// The type of the elements.
    #[inline(always)]
    pub fn dtype(&self) -> DType {
        self.planes[0].dtype
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Row `row` of both inputs. With one input, both are the same.
    #[inline(always)]
    pub fn row<T: Element>(&self, row: usize) -> (&[T], &[T]) {
        assert!(row < self.rows && T::DTYPE == self.planes[0].dtype);
        // SAFETY: the driver made both planes runs of the fold's input type, and nothing writes them meanwhile.
        let run = |plane: Plane| unsafe { slice::from_raw_parts(plane.row(row).cast(), self.columns) };
        (run(self.planes[0]), run(self.planes[1]))
    }

    /// The row-major position, within its slice, of the element that is `index` steps along the reduced side of
    /// the tile. It grows with `index`.
    #[inline(always)]
    pub fn position(&self, index: usize) -> usize {
        self.position + index * self.position_step
    }
}

/// Reduces one input, or two of the same shape, along `axes`. `output` has the shape of the other axes, and the
/// reduced ones span at least one element.
pub fn reduce(fold: &dyn Fold, inputs: &[&Array], axes: Axes, output: &Array) -> Result<()> {
    let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
    let is_run =
        |input: &Array| input.dtype() == x.dtype() && input.len() == x.len() && input.layout().is_dense(Order::C);
    if axes.is_all() && (1..=RUN).contains(&x.len()) && is_run(x) && is_run(y) && output.len() == 1 {
        let plane = |start| Plane { start, dtype: x.dtype(), row_step: 0, column_step: 0 };
        let planes = [plane(x.address()?), plane(y.address()?)];
        let whole = fold.whole(&Tile { planes, rows: 1, columns: x.len(), position: 0, position_step: 1 });
        if let Some(result) = whole {
            let address = output.address()?;
            return with_dtype!(reals, output.dtype(), T => {
                // SAFETY: the output's one element; the inputs are no longer borrowed.
                unsafe { address.cast::<T>().write(T::from_scalar(result)) };
                Ok(())
            }, else reduce_tiles(fold, inputs, axes, output));
        }
    }
    reduce_tiles(fold, inputs, axes, output)
}

#[inline(never)]
fn reduce_tiles(fold: &dyn Fold, inputs: &[&Array], axes: Axes, output: &Array) -> Result<()> {
    let shape = inputs[0].shape();
    let kept = axes.others().select(shape);
    ensure!(*kept == *output.shape(), Shape, "the result has shape {kept:?}, but the output {:?}", output.shape());
    ensure!(!inputs[0].is_empty() || output.is_empty(), Shape, "there is no element to reduce in {}", inputs[0]);
    if output.is_empty() {
        return Ok(());
    }
    if inputs.iter().any(|input| input.aliasing(output) != Aliasing::Disjoint) {
        let apart = Array::unfilled(output.dtype(), output.shape())?;
        reduce_tiles(fold, inputs, axes, &apart)?;
        return write_back(&apart, output);
    }
    check_conversion(fold.output(), output.dtype())?;
    inputs.iter().try_for_each(|input| check_conversion(input.dtype(), fold.input()))?;
    let (x, y) = (Operand::input(inputs[0], shape)?, Operand::input(inputs[inputs.len() - 1], shape)?);
    Plan::new(fold, inputs.len(), shape, axes, [Operand::output(output)?, x, y]).run()
}

struct Plan<'a> {
    fold: &'a dyn Fold,
    arity: usize,
    /// The output and both inputs at the first tile. The output's columns are the tile's results.
    planes: [Plane; 3],
    staged: [bool; 3],
    across: bool,
    /// The innermost kept and reduced axes, and the length of their blocks.
    kept: (Axis, usize),
    reduced: (Axis, usize),
    /// The loops over tiles of results, and over the tiles that feed each.
    outer: Nest,
    inner: Nest,
    /// Elements per result, and the parts that they are summed in.
    count: usize,
    parts: usize,
}

impl<'a> Plan<'a> {
    fn new(fold: &'a dyn Fold, arity: usize, shape: &[usize], axes: Axes, operands: [Operand; 3]) -> Self {
        let step = |k: usize, axis: usize| operands[k].strides[axis] * operands[k].dtype.width() as isize;
        let mut outer = Nest::new();
        let mut inner = Nest::new();
        let mut count = 1;
        for (place, axis) in axes.others().iter().enumerate().filter(|&(_, axis)| shape[axis] > 1) {
            outer.push(Axis { size: shape[axis], steps: [step(OUTPUT, place), step(1, axis), step(2, axis), 0] });
        }
        for axis in axes.iter().rev().filter(|&axis| shape[axis] > 1) {
            let position = if fold.positional() { count as isize } else { 0 };
            inner.push(Axis { size: shape[axis], steps: [0, step(1, axis), step(2, axis), position] });
            count *= shape[axis];
        }
        // An axis is as slow as its longest step, and a short one is not worth being innermost.
        let slowness = |axis: &Axis| axis.steps[1].unsigned_abs().max(axis.steps[2].unsigned_abs());
        for nest in [&mut outer, &mut inner] {
            simplify(nest, 1, slowness);
            if let Some(long) = nest.iter().position(|axis| axis.size >= SHORT).filter(|_| nest[0].size < SHORT) {
                nest[..=long].rotate_right(1);
            }
        }
        let (kept, reduced) = (outer[0], inner[0]);
        let across = match kept.size.min(reduced.size) < SHORT {
            true => kept.size > reduced.size,
            false => slowness(&kept) < slowness(&reduced),
        };

        let (rows, columns) = if across { (reduced, kept) } else { (kept, reduced) };
        let planes: [Plane; 3] = std::array::from_fn(|k| {
            let (row_step, column_step) =
                if k == OUTPUT { (0, kept.steps[k]) } else { (rows.steps[k], columns.steps[k]) };
            Plane { start: operands[k].first, dtype: operands[k].dtype, row_step, column_step }
        });
        let staged = planes.map(|plane| plane.dtype != fold.input() || !plane.has_runs());
        let (height, width) = match (staged[1] || staged[2], across) {
            (false, true) => (ROWS, MAX_COLUMNS),
            (false, false) => ((RUN / columns.size).clamp(1, MAX_COLUMNS), RUN),
            (true, _) => {
                let width = (CAPACITY / rows.size.min(SHORT)).min(MAX_COLUMNS).min(columns.size);
                ((CAPACITY / width).min(MAX_COLUMNS), width)
            }
        };
        let (height, width) = (rows.even_block(height), columns.even_block(width));
        let (mut kept, reduced) =
            if across { ((kept, width), (reduced, height)) } else { ((kept, height), (reduced, width)) };
        (outer[0], inner[0]) = (kept.0.in_blocks(kept.1), reduced.0.in_blocks(reduced.1));
        let (tiles, work) = (points(&outer), kept.1.saturating_mul(count));
        let parts = (TASKS / tiles).min(work / PART).clamp(1, points(&inner));
        // No result depends on the others in its tile.
        let bands = runtime::threads_for(work.saturating_mul(tiles)).div_ceil(tiles * parts);
        if across && bands > 1 {
            kept.1 = kept.1.div_ceil(bands).next_multiple_of(FEWEST_COLUMNS).min(kept.1);
            outer[0] = kept.0.in_blocks(kept.1);
        }
        Self { fold, arity, planes, staged, across, kept, reduced, outer, inner, count, parts }
    }

    fn run(&self) -> Result<()> {
        let (tiles, steps) = (points(&self.outer), points(&self.inner));
        let (work, bytes) = (self.kept.1.saturating_mul(self.count), self.kept.1 * self.fold.state_bytes());
        let parts = self.parts;
        let cost = (work / parts).saturating_mul(self.fold.cost() + usize::from(self.staged[1]));
        if parts == 1 {
            return runtime::try_split(tiles, cost, |range| {
                let scratch = Scratch::take()?;
                assert!(bytes <= MAX_COLUMNS * STATE_BYTES);
                // SAFETY: the output's block has room for this many bytes, and nothing else uses it.
                let accumulators = unsafe { slice::from_raw_parts_mut(scratch.block(OUTPUT).cast(), bytes) };
                let mut tile = Cursor::new(&self.outer, range.start);
                for _ in range {
                    self.accumulate(accumulators, &tile, 0..steps, &scratch);
                    self.store(accumulators, &tile, &scratch);
                    tile.advance();
                }
                Ok(())
            });
        }
        // Parts vary slowest, so that each thread gets a stretch of memory rather than a band of columns.
        let mut partial = filled(0u64, (parts * tiles * bytes).div_ceil(8))?;
        let partial = &mut cast_slice_mut::<_, u8>(&mut partial)[..parts * tiles * bytes];
        runtime::split_mut(partial, bytes, cost, |first, partial| {
            let scratch = Scratch::take()?;
            for (task, accumulators) in (first..).zip(partial.chunks_mut(bytes)) {
                let (part, tile) = (task / tiles, Cursor::new(&self.outer, task % tiles));
                self.accumulate(accumulators, &tile, steps * part / parts..steps * (part + 1) / parts, &scratch);
            }
            Ok(())
        })?;
        let (totals, later) = partial.split_at_mut(tiles * bytes);
        let scratch = Scratch::take()?;
        for (index, totals) in totals.chunks_mut(bytes).enumerate() {
            later.chunks(bytes).skip(index).step_by(tiles).for_each(|part| self.fold.merge(totals, part));
            self.store(totals, &Cursor::new(&self.outer, index), &scratch);
        }
        Ok(())
    }

    fn results(&self, tile: &Cursor<'_>) -> usize {
        self.kept.0.block_len(self.kept.1, tile.index[0])
    }

    /// Starts the accumulators of a tile of results, and adds the tiles `steps` to them.
    fn accumulate(&self, accumulators: &mut [u8], tile: &Cursor<'_>, steps: Range<usize>, scratch: &Scratch) {
        self.fold.start(accumulators);
        let results = self.results(tile);
        let accumulators = &mut accumulators[..results * self.fold.state_bytes()];
        let mut step = Cursor::new(&self.inner, steps.start);
        for _ in steps {
            let len = self.reduced.0.block_len(self.reduced.1, step.index[0]);
            let offsets: Steps = std::array::from_fn(|k| tile.offsets[k] + step.offsets[k]);
            let (rows, columns) = if self.across { (len, results) } else { (results, len) };
            let fetch = |k: usize| {
                let plane = self.planes[k].shifted(offsets[k]);
                if !self.staged[k] {
                    return plane;
                }
                let block = Plane::packed(scratch.block(k), self.fold.input(), columns);
                // SAFETY: a tile of a checked array, and a block that holds a staged tile.
                unsafe { transfer(plane, block, rows, columns, scratch) };
                block
            };
            let x = fetch(1);
            let planes = [x, if self.arity == 2 { fetch(2) } else { x }];
            let (position, position_step) = (offsets[POSITION] as usize, self.reduced.0.steps[POSITION] as usize);
            let tile = Tile { planes, rows, columns, position, position_step };
            if self.across {
                self.fold.across(accumulators, &tile)
            } else {
                self.fold.along(accumulators, &tile)
            }
            step.advance();
        }
    }

    fn store(&self, accumulators: &[u8], tile: &Cursor<'_>, scratch: &Scratch) {
        let results = self.results(tile);
        let block = Plane::packed(scratch.block(1), self.fold.output(), results);
        // SAFETY: the first input's block is free again and holds a tile's results; no other thread has this
        // tile of the output.
        unsafe {
            let values = slice::from_raw_parts_mut(block.start, results * block.dtype.width());
            self.fold.finish(&accumulators[..results * self.fold.state_bytes()], self.count, values);
            transfer(block, self.planes[OUTPUT].shifted(tile.offsets[OUTPUT]), 1, results, scratch);
        }
    }
}
