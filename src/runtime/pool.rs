//! A small fork-join pool that serves many callers at once.
//!
//! A caller posts its job in a free slot and works on it too, so a job ends even if no worker ever comes. Workers
//! join only while fewer threads are busy than the setting allows, so callers never oversubscribe the cores through
//! the pool. Idle workers spin briefly, then sleep. After `fork` the child starts a pool of its own.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::PoisonError;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::time::{Duration, Instant};

use super::settings;
use crate::os::{self, FloatMode};
use crate::sync::{AtomicPtr, AtomicUsize, Condvar, Mutex, spin_loop};

/// How many jobs can get help at once. Further callers work alone.
const SLOTS: usize = if cfg!(loom) { 2 } else { 16 };
/// A job's tasks are dealt into at most this many lanes. Each thread starts on its own lane and then takes from
/// the others, so that repeated calls give the same elements to the same core's cache.
const LANES: usize = 16;
/// How long an idle worker spins. Waking one costs the caller about 10 µs.
const SPIN: Duration = Duration::from_micros(100);

/// The most sleepers that are woken one by one.
const FEW_SLEEPERS: usize = 2;

/// Bits of a slot's state. The rest counts the workers that are inside the job.
const OWNED: usize = 1 << (usize::BITS - 1);
const OPEN: usize = OWNED >> 1;
const VISITORS: usize = OPEN - 1;

#[derive(Default)]
#[repr(align(64))]
struct Padded<T>(T);

struct Job<'a> {
    /// How many tasks of each lane have been claimed.
    claimed: [Padded<AtomicUsize>; LANES],
    work: &'a (dyn Fn(usize) + Sync),
    tasks: usize,
    lanes: usize,
    /// The caller's. Workers take it on, so that a result does not depend on who computes it.
    mode: FloatMode,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Job<'_> {
    /// Runs tasks until none is left to claim.
    fn drain(&self, home: usize) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            for lane in (0..self.lanes).map(|i| (home + i) % self.lanes) {
                let (start, end) = (self.tasks * lane / self.lanes, self.tasks * (lane + 1) / self.lanes);
                loop {
                    let task = start + self.claimed[lane].0.fetch_add(1, Relaxed);
                    if task >= end {
                        break;
                    }
                    (self.work)(task);
                }
            }
        }));
        if let Err(payload) = outcome {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
        }
    }
}

#[derive(Default)]
#[repr(align(64))]
pub(super) struct Slot {
    state: AtomicUsize,
    /// Valid for a visitor: the owner does not return before all have left.
    job: AtomicPtr<()>,
    helpers_wanted: AtomicUsize,
}

#[derive(Default)]
pub(super) struct Pool {
    slots: [Slot; SLOTS],
    pub(super) workers: AtomicUsize,
    sleepers: AtomicUsize,
    sleep_lock: Mutex<()>,
    wakeup: Condvar,
}

static POOL: AtomicPtr<Pool> = AtomicPtr::new(ptr::null_mut());

thread_local! {
    /// Set while this thread runs tasks. A job that a task starts runs on the task's thread.
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is running a task, so that a job of its own would get no help.
pub(super) fn is_inside() -> bool {
    INSIDE.get()
}

/// Runs `work` as a task would be run.
#[cfg(debug_assertions)]
pub(super) fn as_task<R>(work: impl FnOnce() -> R) -> R {
    let outer = INSIDE.replace(true);
    let result = work();
    INSIDE.set(outer);
    result
}

/// Calls `work` once for each of `0..tasks`, on up to `threads` threads. A panic in a task resumes in the caller.
pub(super) fn run(threads: usize, tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    if threads < 2 || INSIDE.replace(true) {
        return (0..tasks).for_each(work);
    }
    let panicked = Pool::get().share(threads, tasks, work);
    INSIDE.set(false);
    if let Some(payload) = panicked {
        panic::resume_unwind(payload);
    }
}

impl Slot {
    /// Closes the slot, waits for its visitors to leave, and frees it.
    fn retract(&self) {
        if self.state.load(SeqCst) & OPEN != 0 {
            self.state.fetch_and(!OPEN, SeqCst);
        }
        let mut spins = 0u32;
        while self.state.load(SeqCst) & VISITORS != 0 {
            spins = spins.saturating_add(1);
            match spins {
                ..1_000 => spin_loop(),
                1_000..3_000 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(50)),
            }
        }
        self.state.store(0, Release);
    }

    /// Helps with the job, if it is still there.
    pub(super) fn visit(&self) {
        let enter = |state| self.has_room(state).then_some(state + 1);
        let Ok(state) = self.state.fetch_update(SeqCst, SeqCst, enter) else { return };
        // SAFETY: we are counted as a visitor of an open slot, so its owner is still in `share`.
        let job = unsafe { &*self.job.load(Relaxed).cast::<Job<'_>>() };
        job.mode.adopt();
        job.drain((state & VISITORS) + 1);
        // Every task is claimed, so nobody else need come.
        _ = self.state.fetch_update(SeqCst, SeqCst, |state| Some((state & !OPEN) - 1));
    }

    fn has_room(&self, state: usize) -> bool {
        state & OPEN != 0 && state & VISITORS < self.helpers_wanted.load(Relaxed)
    }
}

impl Pool {
    fn get() -> &'static Self {
        // SAFETY: the pointer is null or a leaked pool.
        unsafe { POOL.load(SeqCst).as_ref() }.unwrap_or_else(Self::create)
    }

    #[cold]
    fn create() -> &'static Self {
        static REGISTERED: AtomicBool = AtomicBool::new(false);
        /// The child has none of the workers, and their locks may be held.
        extern "C" fn forget_pool() {
            POOL.store(ptr::null_mut(), SeqCst);
        }
        // No pool may exist before the handler does, so threads that meet here each register it.
        if !REGISTERED.load(SeqCst) {
            os::around_fork(None, None, forget_pool);
            os::stay_loaded();
            REGISTERED.store(true, SeqCst);
        }
        let new = Box::into_raw(Box::<Self>::default());
        if POOL.compare_exchange(ptr::null_mut(), new, SeqCst, SeqCst).is_err() {
            // SAFETY: another thread's pool won, so ours was never shared.
            drop(unsafe { Box::from_raw(new) });
        }
        Self::get()
    }

    /// Runs the tasks with whatever help comes, and gives the payload of a panic in one.
    pub(super) fn share(
        &'static self,
        threads: usize,
        tasks: usize,
        work: &(dyn Fn(usize) + Sync),
    ) -> Option<Box<dyn Any + Send>> {
        let (lanes, mode) = (threads.min(LANES), FloatMode::current());
        let job = Job { work, tasks, lanes, mode, claimed: Default::default(), panic: Mutex::new(None) };
        let slot = self.post(&job, threads - 1);
        job.drain(0);
        if let Some(slot) = slot {
            slot.retract();
        }
        job.panic.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many callers and workers are inside a job. Counted, not kept: a counter that every thread changes would
    /// have to cross between the cores four times in each job.
    fn busy(&self) -> usize {
        let states = self.slots.iter().map(|slot| slot.state.load(SeqCst));
        states.map(|state| usize::from(state & OWNED != 0) + (state & VISITORS)).sum()
    }

    /// Offers `job` to `helpers` workers. The caller must retract the slot before the job goes out of scope.
    fn post(&'static self, job: &Job<'_>, helpers: usize) -> Option<&'static Slot> {
        let others = self.busy();
        let helpers = helpers.min(settings::total_threads().saturating_sub(others + 1));
        self.spawn_workers(if helpers > 0 { helpers + others } else { 0 });
        let slot = self.slots.iter().find(|slot| slot.state.compare_exchange(0, OWNED, SeqCst, Relaxed).is_ok())?;
        slot.job.store(ptr::from_ref(job).cast_mut().cast(), Relaxed);
        slot.helpers_wanted.store(helpers, Relaxed);
        slot.state.store(OWNED | OPEN, SeqCst);
        // A worker counts itself as a sleeper before it looks at the slots for the last time, so either it sees
        // this job or we see it here; and it holds the lock from then until it waits.
        let sleepers = self.sleepers.load(SeqCst);
        if sleepers > 0 && helpers > 0 {
            let spinning = self.workers.load(Relaxed).saturating_sub(sleepers + others);
            drop(self.sleep_lock.lock());
            // Each wake-up is a system call, so beyond a few, all sleepers are woken with one.
            match helpers.saturating_sub(spinning) {
                wanted @ ..=FEW_SLEEPERS => (0..wanted).for_each(|_| self.wakeup.notify_one()),
                _ => self.wakeup.notify_all(),
            }
        }
        Some(slot)
    }

    /// Starts workers until there are `wanted`. If the system refuses a thread, callers do its share.
    fn spawn_workers(&'static self, wanted: usize) {
        let one_more = |count| (count < wanted).then_some(count + 1);
        while let Ok(index) = self.workers.fetch_update(Relaxed, Relaxed, one_more) {
            let worker = std::thread::Builder::new().name(format!("nativeops-{}", index + 1));
            if worker.spawn(move || self.serve()).is_err() {
                self.workers.fetch_sub(1, Relaxed);
                return;
            }
        }
    }

    pub(super) fn vacancy(&self) -> Option<&Slot> {
        let slot = self.slots.iter().find(|slot| slot.has_room(slot.state.load(SeqCst)))?;
        (self.busy() < settings::total_threads()).then_some(slot)
    }

    fn serve(&self) {
        INSIDE.set(true);
        loop {
            if let Some(slot) = self.spin().or_else(|| self.sleep()) {
                slot.visit();
            }
        }
    }

    fn spin(&self) -> Option<&Slot> {
        let start = Instant::now();
        while start.elapsed() < SPIN {
            for _ in 0..64 {
                if let Some(slot) = self.vacancy() {
                    return Some(slot);
                }
                spin_loop();
            }
            // If the caller shares this core, spinning would only hold it up.
            std::thread::yield_now();
        }
        None
    }

    /// Waits until a job is posted. By then it may be over, but the next is likely to follow soon.
    fn sleep(&self) -> Option<&Slot> {
        let guard = self.sleep_lock.lock().unwrap_or_else(PoisonError::into_inner);
        self.sleepers.fetch_add(1, SeqCst);
        if self.vacancy().is_none() {
            drop(self.wakeup.wait(guard));
        }
        self.sleepers.fetch_sub(1, SeqCst);
        self.vacancy()
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn many_callers_each_get_every_task_once() {
        settings::set_threads(4).unwrap();
        std::thread::scope(|scope| {
            for caller in 0..24 {
                scope.spawn(move || {
                    for round in 0..300 {
                        let counts: Vec<_> = (0..1 + (caller + round) % 40).map(|_| AtomicUsize::new(0)).collect();
                        run(4, counts.len(), &|task| run(4, 2, &|_| _ = counts[task].fetch_add(1, Relaxed)));
                        assert!(counts.iter().all(|count| count.load(Relaxed) == 2));
                    }
                });
            }
        });
    }

    #[test]
    fn a_panic_reaches_the_caller_and_the_pool_lives_on() {
        settings::set_threads(4).unwrap();
        assert!(panic::catch_unwind(|| run(4, 16, &|task| assert_ne!(task, 15))).is_err());
        let total = AtomicUsize::new(0);
        run(4, 16, &|task| _ = total.fetch_add(task, Relaxed));
        assert_eq!(total.into_inner(), 120);
    }
}
