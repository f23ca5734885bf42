//! Numbers from bytes, mostly small ones. `tests/python/seeds.py` writes the same code.

const INTS: [i64; 15] = [
    i64::MIN,
    i64::MIN + 1,
    i64::MAX,
    i64::MAX - 1,
    i32::MIN as i64,
    i32::MAX as i64,
    1 << 31,
    1 << 32,
    (1 << 32) + 1,
    1 << 55,
    1 << 62,
    -(1 << 40),
    256,
    1000,
    65_536,
];
const FLOATS: [f64; 9] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, 1e-320, -0.0, 1e-9, 3e9];

/// Announces a number that is spelt out in the next 8 bytes.
const SPELT_OUT: i8 = i8::MIN;

/// Bytes to take numbers from. After the last come zeros.
pub struct Source<'a>(pub &'a [u8]);

impl Source<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        usize::from(self.byte()) % limit
    }

    pub fn int(&mut self) -> i64 {
        self.number(&INTS, i64::from_le_bytes, i64::from)
    }

    pub fn float(&mut self) -> f64 {
        self.number(&FLOATS, f64::from_le_bytes, |eighths| f64::from(eighths) / 8.0)
    }

    fn number<T: Copy>(&mut self, extremes: &[T], spelt: fn([u8; 8]) -> T, small: fn(i8) -> T) -> T {
        match self.byte() as i8 {
            SPELT_OUT => spelt(std::array::from_fn(|_| self.byte())),
            code => extremes.get(usize::from(code.abs_diff(SPELT_OUT + 1))).copied().unwrap_or(small(code)),
        }
    }

    /// A count below `limit`, and then as many values.
    pub fn list<T>(&mut self, limit: usize, mut value: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(limit)).map(|_| value(self)).collect()
    }
}
