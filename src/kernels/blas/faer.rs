//! The way into faer, which needs more of its host than a call may ask for.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use nativeops_faer::Product;

use super::Matrix;
use crate::error::Result;
use crate::os;

/// Up to this many multiplications, faer's products need neither the sizes of the caches nor a buffer as large.
const SMALL: usize = 16 * 16 * 16;

/// Runs `work`, which calls faer on matrices whose largest product has these `sizes`.
///
/// It gets a stack of its own, since faer's small products keep up to 128 KiB in one frame. And faer measures the
/// caches under a lock when it first needs them, which `fork` must not interrupt. Large work would hold `fork` up, so
/// a product of ours has that done beforehand.
pub fn run<R>(sizes: [usize; 3], work: impl FnOnce() -> R) -> Result<R> {
    static MEASURED: AtomicBool = AtomicBool::new(false);
    os::on_large_stack(|| {
        if !MEASURED.load(Acquire) {
            if sizes.into_iter().fold(1, usize::saturating_mul) <= SMALL {
                return os::without_fork(work);
            }
            os::without_fork(measure_caches);
            MEASURED.store(true, Release);
        }
        work()
    })
}

#[cold]
#[inline(never)]
fn measure_caches() {
    const SIDE: usize = 72;
    let mut values = [[0.0; SIDE * SIDE]; 2];
    let [a, c] = values.each_mut().map(|values| Matrix::by_rows(values, [SIDE, SIDE]).raw());
    // SAFETY: two separate arrays.
    unsafe { f32::multiply(1.0, a, a, false, c) };
}
