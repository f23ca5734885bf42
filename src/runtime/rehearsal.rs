//! Shows how work would be shared among more threads than the machine has. The scheduler cuts it as usual, and then
//! this thread runs the tasks one after another and adds up the longest chain. Only builds with debug assertions
//! have it.

use std::cell::Cell;
use std::ops::Range;
use std::time::Instant;

use super::{Tasks, pool, worth_splitting};

/// An amount of work, and the part of it that the busiest thread of each phase does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chain {
    /// All of it.
    pub work: f64,
    /// The longest chain.
    pub span: f64,
}

impl Chain {
    /// Adds a phase in which each task goes to the thread that is free first.
    fn add(&mut self, threads: usize, tasks: impl Iterator<Item = f64>) {
        let mut loads = vec![0.0; threads];
        for task in tasks {
            *loads.iter_mut().min_by(|a, b| f64::total_cmp(a, b)).expect("a thread") += task;
        }
        self.work += loads.iter().sum::<f64>();
        self.span += loads.into_iter().fold(0.0, f64::max);
    }
}

/// What [`rehearse`] found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rehearsal {
    /// In the cost that each phase declares, those on one thread included.
    pub counted: Chain,
    /// In seconds. What lies between the phases is on the chain.
    pub timed: Chain,
    /// The most tasks of a phase.
    pub most_tasks: usize,
}

thread_local! {
    static CURRENT: Cell<Option<Rehearsal>> = const { Cell::new(None) };
}

/// Runs `work` on this thread, cut for the number of threads in the settings.
pub fn rehearse(work: impl FnOnce()) -> Rehearsal {
    CURRENT.set(Some(Rehearsal::default()));
    let start = Instant::now();
    work();
    let (seconds, mut found) = (start.elapsed().as_secs_f64(), CURRENT.take().expect("set above"));
    found.timed = Chain { work: seconds, span: seconds - found.timed.work + found.timed.span };
    found
}

pub(super) fn is_on() -> bool {
    CURRENT.get().is_some() && !pool::is_inside()
}

fn note(change: impl FnOnce(&mut Rehearsal)) {
    let mut current = CURRENT.get().expect("a rehearsal");
    change(&mut current);
    CURRENT.set(Some(current));
}

/// Stands in for [`split`](super::split).
pub(super) fn split(count: usize, cost: usize, work: &dyn Fn(Range<usize>)) {
    if !worth_splitting(count, cost) {
        let counted = || CURRENT.get().map(|current| current.counted.work);
        let before = counted();
        work(0..count);
        // Unless it has phases of its own.
        if counted() == before {
            note(|current| current.counted.add(1, [count as f64 * cost as f64].into_iter()));
        }
        return;
    }
    let tasks = Tasks::new(count, cost);
    let ranges = || (0..tasks.count).map(|task| tasks.items(task));
    let time = |range| {
        let start = Instant::now();
        work(range);
        start.elapsed().as_secs_f64()
    };
    let seconds: Vec<f64> = pool::as_task(|| ranges().map(time).collect());
    note(|current| {
        current.counted.add(tasks.threads, ranges().map(|range| range.len() as f64 * cost as f64));
        current.timed.add(tasks.threads, seconds.into_iter());
        current.most_tasks = current.most_tasks.max(tasks.count);
    });
}
