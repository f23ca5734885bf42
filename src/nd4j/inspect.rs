//! A summary of an array's values, for debugging.

use crate::array::Array;
use crate::error::Result;
use crate::iter;
use crate::kernels::rescaled;

/// Values within this distance of 0 count as zero.
const TOLERANCE: f64 = 1e-5;

/// ND4J's `DebugInfo`, in its layout.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Inspection {
    /// The minimum and maximum without NaN, the mean, and the population's standard deviation.
    pub statistics: [f64; 4],
    /// How many values are zero, positive, negative, infinite and NaN.
    pub counts: [i64; 5],
}

/// Summarises `array`. An empty one has ND4J's placeholders: minimum 0, maximum -1, mean 0, deviation 1.
pub fn inspect(array: &Array) -> Result<Inspection> {
    iter::read(array, |values: &[f64]| {
        let (each, len) = (|| values.iter().copied(), values.len() as f64);
        let statistics = match each().reduce(f64::min).zip(each().reduce(f64::max)) {
            Some((min, max)) => {
                let [unit, _, squares] = rescaled::moments(values);
                [min, max, rescaled::mean(values, |x| x), (squares / len).sqrt() * unit]
            }
            None => [0.0, -1.0, 0.0, 1.0],
        };
        let mut counts = [0; 5];
        for x in each() {
            let kinds = [x.abs() <= TOLERANCE, x > 0.0, x < 0.0, x.is_infinite(), x.is_nan()];
            counts.iter_mut().zip(kinds).for_each(|(count, holds)| *count += i64::from(holds));
        }
        Ok(Inspection { statistics, counts })
    })
}
