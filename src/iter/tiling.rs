//! Cuts an elementwise loop nest into two-dimensional tiles, and deals them to threads.

use super::plane::{Plane, SHORT};
use super::scratch::{CAPACITY, Scratch};
use super::walk::{Axis, Cursor, Nest, OPERANDS, points, simplify};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Dims;
use crate::runtime;

/// Elements of a tile that passes through scratch blocks: few enough for all of them to stay in the first-level cache.
const STAGED: usize = 1024;

/// Columns of a tile whose operands disagree in order. Its rows span [`CROSSED_BYTES`] of the crossing operand.
const CROSSED_COLUMNS: usize = 64;
const CROSSED_BYTES: usize = 256;

/// An operand as the nest sees it.
pub struct Operand {
    pub first: *mut u8,
    pub dtype: DType,
    /// In elements, for each axis of the output.
    pub strides: Dims<isize>,
}

impl Operand {
    /// `array` stretched to `shape`.
    pub fn input(array: &Array, shape: &[usize]) -> Result<Self> {
        Ok(Self { first: array.address()?, dtype: array.dtype(), strides: array.layout().broadcast_strides(shape)? })
    }

    pub fn output(array: &Array) -> Result<Self> {
        let strides = Dims::from_slice(array.layout().strides());
        Ok(Self { first: array.address_for_writing()?, dtype: array.dtype(), strides })
    }
}

/// The loops of an elementwise op. Operand 0 is the output, and tiles follow its memory order.
pub struct Tiling {
    /// Columns, rows, then the loops around the tiles.
    nest: Nest,
    /// Each operand at the first tile.
    pub planes: [Plane; OPERANDS],
    /// Whether an input's fastest axis is the rows, so that tiles have to be transposed.
    crossed: bool,
}

impl Tiling {
    /// `shape` has at least one element.
    pub fn new(shape: &[usize], operands: &[Operand]) -> Self {
        let step = |axis, k| operands.get(k).map_or(0, |o: &Operand| o.strides[axis] * o.dtype.width() as isize);
        let long = (0..shape.len()).rev().filter(|&axis| shape[axis] > 1);
        let mut nest: Nest =
            long.map(|axis| Axis { size: shape[axis], steps: std::array::from_fn(|k| step(axis, k)) }).collect();
        simplify(&mut nest, 2, |axis| axis.steps[0].unsigned_abs());

        let fastest = |k: usize| {
            let moving = (0..nest.len()).filter(|&level| nest[level].steps[k] != 0);
            moving.min_by_key(|&level| nest[level].steps[k].unsigned_abs())
        };
        let crossing =
            (1..operands.len()).filter(|&k| nest[0].steps[k] != 0).filter_map(fastest).find(|&level| level > 0);
        if let Some(level) = crossing {
            nest[1..=level].rotate_right(1);
        } else if nest[0].size * nest[1].size < SHORT {
            // Tiles of a few elements are all overhead; a long loop further out makes better rows.
            let longest = (1..nest.len()).max_by_key(|&level| nest[level].size).unwrap_or(1);
            nest[1..=longest].rotate_right(1);
        }

        let planes = std::array::from_fn(|k| {
            let Operand { first, dtype, .. } = *operands.get(k).unwrap_or(&operands[0]);
            let column_step = if nest[0].size == 1 { dtype.width() as isize } else { nest[0].steps[k] };
            Plane { start: first, dtype, row_step: nest[1].steps[k], column_step }
        });
        Self { nest, planes, crossed: crossing.is_some() }
    }

    /// The rows and columns of a full tile. `cost` is per element.
    pub fn tile(&self, staged: bool, cost: usize) -> (usize, usize) {
        let (columns, rows) = (self.nest[0], self.nest[1]);
        if self.crossed {
            let widest = self.planes.iter().map(|plane| plane.dtype.width()).max().unwrap_or(1);
            let height = (CROSSED_BYTES / widest).min(CAPACITY / CROSSED_COLUMNS);
            // If one side is short, the other takes up the room.
            let width = columns.even_block(height * CROSSED_COLUMNS / rows.size.min(height));
            return (rows.even_block(height * CROSSED_COLUMNS / width), width);
        }
        // Dear kernels get small tiles, so that a short array still makes enough of them to share out.
        let limit = (if staged { STAGED } else { CAPACITY }).min((16 * CAPACITY / cost).max(64));
        let width = columns.even_block(limit);
        (rows.size.min(limit / width), width)
    }

    /// Calls `visit` with the operands, rows and columns of every tile. `visit` keeps a `State` from one tile of
    /// a thread's range to the next, for as long as the scratch blocks keep their content.
    pub fn for_each<State: Default>(
        &self,
        (rows, columns): (usize, usize),
        cost: usize,
        visit: impl Fn(&[Plane; OPERANDS], usize, usize, &Scratch, &mut State) + Sync,
    ) -> Result<()> {
        let mut grid = self.nest.clone();
        (grid[0], grid[1]) = (grid[0].in_blocks(columns), grid[1].in_blocks(rows));
        let tiles = points(&grid);
        let cost = if self.crossed { cost + 2 } else { cost };
        runtime::try_split(tiles, (points(&self.nest) / tiles).saturating_mul(cost), |range| {
            let (scratch, mut state) = (Scratch::take()?, State::default());
            let mut cursor = Cursor::new(&grid, range.start);
            for _ in range {
                let planes = std::array::from_fn(|k| self.planes[k].shifted(cursor.offsets[k]));
                let (rows, columns) =
                    (self.nest[1].block_len(rows, cursor.index[1]), self.nest[0].block_len(columns, cursor.index[0]));
                visit(&planes, rows, columns, &scratch, &mut state);
                cursor.advance();
            }
            Ok(())
        })
    }
}
