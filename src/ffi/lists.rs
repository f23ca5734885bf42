//! Lists whose length a caller chooses. They grow fallibly, since an out-of-memory abort would kill the host.

use smallvec::SmallVec;

use crate::buffer::admit;
use crate::error::{Result, error};

/// A list that needs no allocation for the arguments of most calls.
pub type List<T> = SmallVec<[T; 8]>;

/// Makes room in `values` for `more`.
#[inline(always)]
pub fn reserve<A: smallvec::Array>(values: &mut SmallVec<A>, more: usize) -> Result<()> {
    if more <= values.capacity() - values.len() { Ok(()) } else { grow(values, more) }
}

#[cold]
fn grow<A: smallvec::Array>(values: &mut SmallVec<A>, more: usize) -> Result<()> {
    let len = values.len().saturating_add(more);
    admit(len.saturating_mul(size_of::<A::Item>()))?;
    values.try_reserve(more).map_err(|_| error!(Memory, "cannot allocate a list of {len} entries: out of memory"))
}

/// All of `entries`, or the first error.
#[inline(always)]
pub fn collected<T>(entries: impl ExactSizeIterator<Item = Result<T>>) -> Result<List<T>> {
    let mut values = List::new();
    reserve(&mut values, entries.len())?;
    for entry in entries {
        values.push(entry?);
    }
    Ok(values)
}

/// What `convert` makes of each of `values`.
#[inline(always)]
pub fn converted<T: Copy, U>(values: &[T], convert: impl Fn(T) -> U) -> Result<List<U>> {
    collected(values.iter().map(|&value| Ok(convert(value))))
}
