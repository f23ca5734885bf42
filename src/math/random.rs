//! ND4J's random generator. A value is a hash of the state and an index, so any thread can compute any element.
//!
//! The hash is weak and a unit value has only 23 bits, even as a double. Both are kept: seeded programs depend on them.

use std::cell::Cell;
use std::time::{SystemTime, UNIX_EPOCH};

use super::sampling::Stream;

/// The state: two words, of which only the node advances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generator {
    root: i64,
    node: i64,
}

impl Default for Generator {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

thread_local! {
    /// What random ops draw from when their caller has no generator of its own.
    pub static THREAD_GENERATOR: Cell<Generator> = Cell::default();
}

impl Generator {
    /// The thread's generator as it is now. That then moves on, so the next call draws other values.
    pub fn fresh() -> Self {
        let mut next = THREAD_GENERATOR.get();
        next.advance(1);
        THREAD_GENERATOR.replace(next)
    }

    /// The generator with these states. A root of 0 means the time in milliseconds, and a node of 0 a fixed value.
    pub fn new(root: i64, node: i64) -> Self {
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |time| time.as_millis() as i64);
        Self { root: if root == 0 { now() } else { root }, node: if node == 0 { 1_298_567_341 } else { node } }
    }

    /// The generator that Java's `setSeed(seed)` makes.
    pub fn from_seed(seed: i64) -> Self {
        Self::new(seed, seed ^ i64::from(0xDEAD_BEEF_u32 as i32))
    }

    /// The root state.
    pub fn root(self) -> i64 {
        self.root
    }

    /// The node state.
    pub fn node(self) -> i64 {
        self.node
    }

    /// The generator for element number `element` of one draw. The hash takes 32 bits of an index, so each further
    /// 2³² elements get a node of their own.
    pub fn for_element(self, element: usize) -> Self {
        match (element as u64 >> 32) as usize {
            0 => self,
            lap => Self { node: Stream::new(self, lap).bits() as i64, ..self },
        }
    }

    /// 32 random bits. Only the low half of an index counts.
    #[inline(always)]
    pub fn bits(self, index: u32) -> u32 {
        let root = self.root as u32;
        let node = self.node as u32;
        let index = index.wrapping_add(2);
        let a = root | index.wrapping_mul(node.wrapping_add(24_243_287));
        let b = node ^ index.wrapping_mul(a.wrapping_add(723_829));
        (a ^ b).wrapping_mul(0x9E37_79BB).rotate_left(5).wrapping_mul(5)
    }

    /// A value in `[0, 1)`.
    #[inline(always)]
    pub fn unit(self, index: u32) -> f32 {
        f32::from_bits(1f32.to_bits() | self.bits(index) >> 9) - 1.0
    }

    /// A non-negative `i32`.
    pub fn int(self, index: i64) -> i32 {
        let bits = self.bits(index as u32);
        i32::try_from(bits).unwrap_or((bits % i32::MAX as u32) as i32)
    }

    /// A non-negative `i64`.
    pub fn long(self, index: i64) -> i64 {
        let bits = u64::from(self.bits(index as u32)) << 32 | u64::from(self.bits((index >> 32) as u32));
        i64::try_from(bits).unwrap_or((bits % i64::MAX as u64) as i64)
    }

    /// Moves on, after an op that drew for `count` elements.
    pub fn advance(&mut self, count: u64) {
        let (low, high) = (self.node as u32, (self.node >> 32) as u32);
        let mixed = low ^ high;
        let (low, high) = (low.rotate_left(26) ^ mixed ^ mixed << 9, mixed.rotate_left(13));
        self.node = ((u64::from(high) << 32 | u64::from(low)) ^ count ^ 0xDEAD_BEEF) as i64;
    }

    /// Draws one value with `draw`, as Java's `nextInt` and its kin do.
    pub fn next<T>(&mut self, draw: impl FnOnce(Self, i64) -> T) -> T {
        let value = draw(*self, 1);
        self.advance(0xDEAD_BEEF);
        value
    }
}
