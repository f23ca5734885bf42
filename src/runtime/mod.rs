//! Settings, and the splitting of work over threads.

mod pool;
#[cfg(debug_assertions)]
pub mod rehearsal;
pub mod settings;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Mutex;

use crate::error::Result;

/// Each thread's share is cut in up to this many tasks, so that a thread that starts late or stalls holds up little.
const TASKS_PER_THREAD: usize = 8;

/// Whether `count` items that each cost `cost` would be split. The unit of cost is adding two `f32`s that are in cache.
#[inline(always)]
pub fn worth_splitting(count: usize, cost: usize) -> bool {
    count.saturating_mul(cost) >= settings::element_threshold() && count > 1 && settings::threads() > 1
}

/// How many threads would share work that costs `total`.
#[inline(always)]
pub fn threads_for(total: usize) -> usize {
    // A thread is worth its start-up for half the threshold.
    match total >= settings::element_threshold() && !pool::is_inside() {
        true => settings::threads().min(total.saturating_mul(2) / settings::element_threshold()),
        false => 1,
    }
}

/// Calls `work` on ranges that together cover `0..count` once, on several threads if that pays.
///
/// Where the ranges end depends on the thread count. Results must not, so an *item* has to be a piece of work
/// that follows from the shape alone.
pub fn split(count: usize, cost: usize, work: impl Fn(Range<usize>) + Sync) {
    #[cfg(debug_assertions)]
    if rehearsal::is_on() {
        return rehearsal::split(count, cost, &work);
    }
    if worth_splitting(count, cost) { split_on_pool(count, cost, &work) } else { work(0..count) }
}

/// How items are dealt into tasks.
#[derive(Clone, Copy)]
struct Tasks {
    threads: usize,
    count: usize,
    /// The items of each task, and those that are left over.
    each: usize,
    extra: usize,
}

impl Tasks {
    fn new(items: usize, cost: usize) -> Self {
        // A thread is worth its start-up for half the threshold. A task is at least four times the threshold: taking
        // a smaller one off another thread costs more in cache misses than waiting for it.
        let halves = items.saturating_mul(cost).saturating_mul(2) / settings::element_threshold();
        let threads = settings::threads().min(halves).min(items).max(1);
        let count = (threads * (halves / threads / 8).clamp(1, TASKS_PER_THREAD)).min(items);
        Self { threads, count, each: items / count, extra: items % count }
    }

    fn items(self, task: usize) -> Range<usize> {
        let bound = |task: usize| self.each * task + self.extra * task / self.count;
        bound(task)..bound(task + 1)
    }
}

fn split_on_pool(count: usize, cost: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    let tasks = Tasks::new(count, cost);
    pool::run(tasks.threads, tasks.count, &move |task| work(tasks.items(task)));
}

/// [`split`] for work that can fail, such as work that allocates. Gives the error of the lowest failed range.
pub fn try_split(count: usize, cost: usize, work: impl Fn(Range<usize>) -> Result<()> + Sync) -> Result<()> {
    let failure = Mutex::new(None);
    split(count, cost, |range| {
        let start = range.start;
        if let Err(error) = work(range) {
            let mut failure = failure.lock().expect("nothing panics under this lock");
            if failure.as_ref().is_none_or(|&(lowest, _)| start < lowest) {
                *failure = Some((start, error));
            }
        }
    });
    failure.into_inner().expect("nothing panics under this lock").map_or(Ok(()), |(_, error)| Err(error))
}

/// Lets threads call a closure that is not `Sync`.
struct Vouched<F>(F);

// SAFETY: only the `_shared` functions below make one, and their callers vouch for the closure.
unsafe impl<F> Sync for Vouched<F> {}

impl<F> Vouched<F> {
    #[inline(always)]
    fn get(&self) -> &F {
        &self.0
    }
}

/// [`split`] for work that captures arrays or views of them. Those are not `Sync`, since they are written through
/// shared references. With a `cost` of 0 the work stays on this thread.
///
/// # Safety
/// Unless `cost` is 0, no item writes memory that another item reads or writes.
pub unsafe fn split_shared(count: usize, cost: usize, work: impl Fn(Range<usize>)) {
    let work = Vouched(work);
    split(count, cost, |range| work.get()(range));
}

/// [`split_shared`] for work that can fail, as in [`try_split`].
///
/// # Safety
/// As for [`split_shared`].
pub unsafe fn try_split_shared(count: usize, cost: usize, work: impl Fn(Range<usize>) -> Result<()>) -> Result<()> {
    let work = Vouched(work);
    try_split(count, cost, |range| work.get()(range))
}

/// [`try_split`] over `values`, whose items are runs of `item` values (the last may be shorter).
/// `work` gets the number of its first item and its part of `values`.
pub fn split_mut<T: Send>(
    values: &mut [T],
    item: usize,
    cost: usize,
    work: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    struct Shared<'a, T>(*mut T, PhantomData<&'a mut [T]>);
    // SAFETY: threads get disjoint parts, which is sending `&mut [T]`.
    unsafe impl<T: Send> Sync for Shared<'_, T> {}

    let (len, shared) = (values.len(), &Shared(values.as_mut_ptr(), PhantomData));
    if len == 0 {
        return Ok(());
    }
    try_split(len.div_ceil(item), cost, |items| {
        let (start, end) = (items.start * item, (items.end * item).min(len));
        // SAFETY: the ranges are disjoint and lie within `values`, which is borrowed for the whole call.
        work(items.start, unsafe { std::slice::from_raw_parts_mut(shared.0.add(start), end - start) })
    })
}

/// [`try_split`] over `tables` that each have this many `rows`. `work` gets its rows, and those of each table.
pub fn split_rows<T: Send, const N: usize>(
    tables: [&mut [T]; N],
    rows: usize,
    cost: usize,
    work: impl Fn(Range<usize>, [&mut [T]; N]) -> Result<()> + Sync,
) -> Result<()> {
    let tables = tables.map(|table| (table.as_mut_ptr(), table.len() / rows.max(1)));
    let work = |rows: Range<usize>| {
        // SAFETY: the ranges are disjoint and lie within the tables, which are borrowed for the whole call.
        let part = |(first, width): (*mut T, usize)| unsafe {
            std::slice::from_raw_parts_mut(first.add(rows.start * width), rows.len() * width)
        };
        work(rows.clone(), tables.map(part))
    };
    // SAFETY: an item writes only its own rows, and the caller's `work` is `Sync`.
    unsafe { try_split_shared(rows, cost, work) }
}

/// [`split_mut`] for work that reads arrays or views of them, as in [`split_shared`].
///
/// # Safety
/// `work` writes nothing that it captures.
pub unsafe fn split_mut_shared<T: Send>(
    values: &mut [T],
    item: usize,
    cost: usize,
    work: impl Fn(usize, &mut [T]) -> Result<()>,
) -> Result<()> {
    let work = Vouched(work);
    split_mut(values, item, cost, |first, part| work.get()(first, part))
}
