//! The pool. Its workers never end, so threads of the model do one round of a worker's loop each. Sleep is left out:
//! a worker that oversleeps costs only speed.

#[path = "../../../src/runtime/pool.rs"]
mod pool;

mod settings {
    pub fn total_threads() -> usize {
        3
    }
}

use std::sync::atomic::Ordering::Relaxed;

use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};
use pool::Pool;

fn pool() -> &'static Pool {
    loom::lazy_static! {
        static ref POOL: Pool = Pool::default();
    }
    // So that it starts no real thread.
    POOL.workers.store(settings::total_threads(), Relaxed);
    &POOL
}

fn worker(pool: &'static Pool) -> JoinHandle<()> {
    thread::spawn(move || _ = pool.vacancy().map(pool::Slot::visit))
}

/// Plain memory: `loom` fails the test at any two accesses that nothing orders.
struct Tally(UnsafeCell<usize>);

// SAFETY: every access is checked.
unsafe impl Sync for Tally {}

fn run_two_tasks(pool: &'static Pool) {
    let tallies = [(); 2].map(|()| Tally(UnsafeCell::new(0)));
    // SAFETY: the access is checked before it is made.
    let add = |task: usize| tallies[task].0.with_mut(|tally| unsafe { tally.replace(*tally + 1) });
    assert!(pool.share(2, 2, &|task| _ = add(task)).is_none());
    assert_eq!([add(0), add(1)], [1, 1]);
}

#[test]
fn each_task_runs_once_and_its_writes_reach_the_caller() {
    crate::model(|| {
        let pool = pool();
        let workers = [worker(pool), worker(pool)];
        run_two_tasks(pool);
        workers.into_iter().for_each(|worker| worker.join().unwrap());
    });
}

#[test]
fn a_late_worker_does_not_mistake_the_next_job_in_its_slot() {
    crate::model(|| {
        let pool = pool();
        let worker = worker(pool);
        run_two_tasks(pool);
        run_two_tasks(pool);
        worker.join().unwrap();
    });
}

#[test]
fn two_callers_share_a_worker() {
    crate::model(|| {
        let pool = pool();
        let others = [worker(pool), thread::spawn(move || run_two_tasks(pool))];
        run_two_tasks(pool);
        others.into_iter().for_each(|other| other.join().unwrap());
    });
}
