//! A second stack for each thread, for code whose frames a caller's stack may be too small for.

use std::cell::Cell;

use corosensei::stack::DefaultStack;

use crate::error::{Result, error};

/// Only the pages that are touched take memory.
const BYTES: usize = 1 << 20;

thread_local! {
    /// Mapped at first need, and unmapped when the thread ends.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// Calls `work` on this thread, but on a stack of 1 MiB.
pub fn on_large_stack<R>(work: impl FnOnce() -> R) -> Result<R> {
    // A sanitizer must know the stack that code runs on.
    if cfg!(sanitized) {
        return Ok(work());
    }
    let mut stack = match SPARE.try_with(Cell::take) {
        Ok(Some(stack)) => stack,
        _ => {
            DefaultStack::new(BYTES).map_err(|cause| error!(Memory, "cannot map a stack of {BYTES} bytes: {cause}"))?
        }
    };
    let result = corosensei::on_stack(&mut stack, work);
    _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    Ok(result)
}

#[cfg(test)]
mod tests {
    use std::{hint, panic, thread};

    use super::*;

    #[test]
    fn a_large_frame_fits_and_a_panic_comes_back() {
        #[inline(never)]
        fn large() -> usize {
            hint::black_box(&mut [1u8; 400_000]).len()
        }
        let test = || {
            assert!(panic::catch_unwind(|| on_large_stack(|| panic!("inside"))).is_err());
            assert_eq!(on_large_stack(|| on_large_stack(large).unwrap() + large()).unwrap(), 800_000);
        };
        thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
    }
}
