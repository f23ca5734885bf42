//! Combining listed rows into a table.

use crate::error::Result;
use crate::runtime;

/// Narrower rows are not worth threads, each of which reads the whole list.
const SHARED_WIDTH: usize = 32;

/// For each `i` in turn, sets row `rows[i]` of `table` to `combine` of itself and row `i` of `updates`.
/// A row that is listed twice gets both updates; threads own rows of the table, so the order never varies.
pub fn combine<T: Copy + Sync, U: Copy + Send>(
    table: &mut [U],
    rows: &[i64],
    updates: &[T],
    combine: impl Fn(U, T) -> U + Sync,
) -> Result<()> {
    let Some(width @ 1..) = updates.len().checked_div(rows.len()) else { return Ok(()) };
    if width == 1 {
        for (&row, &update) in rows.iter().zip(updates) {
            table[row as usize] = combine(table[row as usize], update);
        }
        return Ok(());
    }
    let cost = if width < SHARED_WIDTH { 0 } else { updates.len() / (table.len() / width) };
    runtime::split_mut(table, width, cost, |first, part| {
        let own = first..first + part.len() / width;
        for (&row, updates) in
            rows.iter().zip(updates.chunks_exact(width)).filter(|&(&row, _)| own.contains(&(row as usize)))
        {
            let values = &mut part[(row as usize - first) * width..][..width];
            values.iter_mut().zip(updates).for_each(|(value, &update)| *value = combine(*value, update));
        }
        Ok(())
    })
}
