//! The greatest or least element or magnitude, and its position.

use std::marker::PhantomData;

use bytemuck::{bytes_of, bytes_of_mut, pod_read_unaligned};

use super::fold::{Reduction, sweep, sweep_pairs};
use crate::iter::{MAX_COLUMNS, Tile};
use crate::math::Number;
use crate::simd::Simd;

/// Elements that one step of a search looks at: several vectors, so that their comparisons overlap.
const BLOCK: usize = 32;

/// What becomes of NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nan {
    /// It is the answer only if there is nothing else.
    Skipped,
    /// It wins if it is the first element, as it does in a loop that starts from that element.
    Leads,
    /// The first one wins. Not for magnitudes.
    Wins,
}

/// Looks for the greatest (`MAX`) or least of the elements or their magnitudes, and gives that value.
pub struct Extreme<T, const MAX: bool, const MAGNITUDE: bool> {
    nan: Nan,
    input: PhantomData<T>,
}

impl<T: Number, const MAX: bool, const MAGNITUDE: bool> Extreme<T, MAX, MAGNITUDE> {
    const WORST: T = if MAX { T::LOWEST } else { T::HIGHEST };

    /// A search that treats NaN so.
    pub fn new(nan: Nan) -> Self {
        Self { nan: if T::IS_FLOAT { nan } else { Nan::Skipped }, input: PhantomData }
    }

    #[inline(always)]
    fn any_nan_wins(&self) -> bool {
        T::IS_FLOAT && !MAGNITUDE && self.nan == Nan::Wins
    }

    #[inline(always)]
    fn key(x: T) -> T {
        if MAGNITUDE { x.abs() } else { x }
    }

    #[inline(always)]
    fn beats(key: T, best: T) -> bool {
        if MAX { key > best } else { key < best }
    }

    /// A NaN `key` loses, and a NaN `best` stays.
    #[inline(always)]
    fn better(best: T, key: T) -> T {
        if Self::beats(key, best) { key } else { best }
    }

    /// [`better`](Self::better) where a NaN `best` stands for no number so far, and loses too.
    #[inline(always)]
    fn better_number(best: T, key: T) -> T {
        if best.is_nan() | Self::beats(key, best) { key } else { best }
    }

    /// [`better`](Self::better) where a NaN `key` wins.
    #[inline(always)]
    fn better_or_nan(best: T, key: T) -> T {
        if key.is_nan() { key } else { Self::better(best, key) }
    }

    /// The best key of `x`, or the worst possible if there is only NaN.
    #[inline(always)]
    pub fn of(x: &[T]) -> T {
        Self::fold(x, Self::better)
    }

    #[inline(always)]
    fn fold(x: &[T], better: impl Fn(T, T) -> T) -> T {
        // Integers vectorise as they are. Floats need their lanes spelt out, and the last block overlaps the others.
        let Some(last) = x.last_chunk::<BLOCK>().filter(|_| T::IS_FLOAT) else {
            return x.iter().fold(
                Self::WORST,
                #[inline(always)]
                |best, &x| better(best, Self::key(x)),
            );
        };
        let mut lanes = [Self::WORST; BLOCK];
        for block in x.as_chunks::<BLOCK>().0 {
            for lane in 0..BLOCK {
                lanes[lane] = better(lanes[lane], Self::key(block[lane]));
            }
        }
        for lane in 0..BLOCK {
            lanes[lane] = better(lanes[lane], Self::key(last[lane]));
        }
        let mut width = BLOCK;
        while width > 1 {
            width /= 2;
            for lane in 0..width {
                lanes[lane] = better(lanes[lane], lanes[lane + width]);
            }
        }
        lanes[0]
    }

    /// Whether `x`, the first element of its side of `tile`, wins for being NaN.
    #[inline(always)]
    fn leads(&self, x: T, tile: &Tile) -> bool {
        self.nan == Nan::Leads && tile.position(0) == 0 && x.is_nan()
    }
}

impl<T: Number, const MAX: bool, const MAGNITUDE: bool> Reduction for Extreme<T, MAX, MAGNITUDE> {
    type Input = T;
    type State = T;
    type Output = T;

    fn positional(&self) -> bool {
        self.nan == Nan::Leads
    }

    fn start(&self) -> T {
        if T::IS_FLOAT && self.nan == Nan::Skipped { T::of(f64::NAN) } else { Self::WORST }
    }

    /// If a leading NaN wins, only the first part of a slice can be NaN, and that part is always `a`.
    #[inline(always)]
    fn merge(&self, a: T, b: T) -> T {
        match self.nan {
            Nan::Skipped => Self::better_number(a, b),
            Nan::Leads => Self::better(a, b),
            Nan::Wins => Self::better_or_nan(a, b),
        }
    }

    fn finish(&self, state: T, _: usize) -> T {
        state
    }

    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: T, x: &[T], _: &[T], tile: &Tile) -> T {
        if self.any_nan_wins() {
            return Self::better_or_nan(state, Self::fold(x, Self::better_or_nan));
        }
        match Self::of(x) {
            _ if self.leads(x[0], tile) => x[0],
            best if best == Self::WORST && x.iter().all(|x| x.is_nan()) => state,
            best => self.merge(state, best),
        }
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [T], tile: &Tile) {
        if self.any_nan_wins() {
            return sweep(
                states,
                tile,
                #[inline(always)]
                |best, x, _| Self::better_or_nan(best, x),
            );
        } else if self.nan == Nan::Leads {
            let first = states.iter_mut().zip(tile.row::<T>(0).0);
            first.filter(|(_, x)| self.leads(**x, tile)).for_each(|(state, &x)| *state = x);
        } else if T::IS_FLOAT {
            // Once every column has a number, which the first row mostly sees to, the quick comparison will do.
            let mut wanting = false;
            for (state, &x) in states.iter_mut().zip(tile.row::<T>(0).0) {
                *state = Self::better_number(*state, Self::key(x));
                wanting |= state.is_nan();
            }
            if wanting {
                return sweep(
                    states,
                    tile,
                    #[inline(always)]
                    |best, x, _| Self::better_number(best, Self::key(x)),
                );
            }
        }
        sweep(
            states,
            tile,
            #[inline(always)]
            |best, x, _| Self::better(best, Self::key(x)),
        );
    }
}

/// Gives the position of an [`Extreme`]: the first of ties, and 0 if there is only NaN.
/// A state is the bits of the best key, and its position.
pub struct Position<E>(pub E);

const NOWHERE: u64 = u64::MAX;

#[inline(always)]
fn pack<T: Number>(key: T, position: u64) -> [u64; 2] {
    let mut bits = 0u64;
    bytes_of_mut(&mut bits)[..size_of::<T>()].copy_from_slice(bytes_of(&key));
    [bits, position]
}

#[inline(always)]
fn unpack<T: Number>([bits, position]: [u64; 2]) -> (T, u64) {
    (pod_read_unaligned(&bytes_of(&bits)[..size_of::<T>()]), position)
}

/// The index of the first element that `matches`.
#[inline(always)]
pub fn find<T: Number>(x: &[T], matches: impl Fn(T) -> bool) -> Option<usize> {
    let Some(last) = x.len().checked_sub(BLOCK) else { return x.iter().position(|&x| matches(x)) };
    let mut start = 0;
    for block in x.as_chunks::<BLOCK>().0 {
        if block.iter().fold(
            false,
            #[inline(always)]
            |found, &x| found | matches(x),
        ) {
            break;
        }
        start += BLOCK;
    }
    // Within the block there is no early exit: it would be mispredicted every time.
    let (start, mut hits) = (start.min(last), 0u32);
    for (index, &x) in x[start..][..BLOCK].iter().enumerate() {
        hits |= u32::from(matches(x)) << index;
    }
    (hits != 0).then(|| start + hits.trailing_zeros() as usize)
}

impl<T: Number, const MAX: bool, const MAGNITUDE: bool> Reduction for Position<Extreme<T, MAX, MAGNITUDE>> {
    type Input = T;
    type State = [u64; 2];
    type Output = i64;

    fn cost(&self) -> usize {
        2 * self.0.cost()
    }

    fn positional(&self) -> bool {
        true
    }

    fn start(&self) -> [u64; 2] {
        pack(Extreme::<T, MAX, MAGNITUDE>::WORST, NOWHERE)
    }

    #[inline(always)]
    fn merge(&self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        let ((best, place), (key, position)) = (unpack::<T>(a), unpack::<T>(b));
        if self.0.any_nan_wins() && key.is_nan() {
            return if best.is_nan() && place < position { a } else { b };
        }
        if Extreme::<T, MAX, MAGNITUDE>::beats(key, best) || (key == best && position < place) { b } else { a }
    }

    fn finish(&self, [_, position]: [u64; 2], _: usize) -> i64 {
        if position == NOWHERE { 0 } else { position as i64 }
    }

    /// Finds the best key first, and looks for its position only if it can win.
    #[inline(always)]
    fn along<S: Simd>(&self, _: S, state: [u64; 2], x: &[T], _: &[T], tile: &Tile) -> [u64; 2] {
        if self.0.leads(x[0], tile) {
            return pack(x[0], 0);
        }
        let best = match self.0.any_nan_wins() {
            true => Extreme::<T, MAX, MAGNITUDE>::fold(x, Extreme::<T, MAX, MAGNITUDE>::better_or_nan),
            false => Extreme::<T, MAX, MAGNITUDE>::of(x),
        };
        if self.merge(state, pack(best, tile.position(0) as u64)) == state {
            return state;
        }
        let index = find(
            x,
            #[inline(always)]
            |x| (Extreme::<T, MAX, MAGNITUDE>::key(x) == best) | (x.is_nan() & best.is_nan()),
        );
        index.map_or(state, |index| self.merge(state, pack(best, tile.position(index) as u64)))
    }

    #[inline(always)]
    fn across<S: Simd>(&self, _: S, states: &mut [[u64; 2]], tile: &Tile) {
        let (key, beats) = (Extreme::<T, MAX, MAGNITUDE>::key, Extreme::<T, MAX, MAGNITUDE>::beats);
        let (mut keys, mut rows) = ([Extreme::<T, MAX, MAGNITUDE>::WORST; MAX_COLUMNS], [u32::MAX; MAX_COLUMNS]);
        let nan_wins = self.0.any_nan_wins();
        sweep_pairs(
            &mut keys[..states.len()],
            &mut rows,
            tile,
            #[inline(always)]
            |(best, place), (x, _), (row, _)| {
                let wins = beats(key(x), best) | (nan_wins & x.is_nan() & !best.is_nan());
                (if wins { key(x) } else { best }, if wins { row as u32 } else { place })
            },
        );
        for (column, (state, &first)) in states.iter_mut().zip(tile.row::<T>(0).0).enumerate() {
            let best = keys[column];
            // If nothing beat the worst key, that key itself may be there.
            let search = || (0..tile.rows()).find(|&row| key(tile.row::<T>(row).0[column]) == best);
            if self.0.leads(first, tile) {
                *state = pack(first, 0);
            } else if let Some(row) = if rows[column] == u32::MAX { search() } else { Some(rows[column] as usize) } {
                *state = self.merge(*state, pack(best, tile.position(row) as u64));
            }
        }
    }
}
