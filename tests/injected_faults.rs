//! Fails the first allocation of a piece of work, then the second, and so on until it runs untouched. Every failure
//! must be a memory error that leaks nothing and leaves an existing file whole.
//!
//! Only fallible allocations can be failed. So the allocator also watches that no other is large.

#![cfg(debug_assertions)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::{env, fs, process};

use nativeops::buffer::{self, fault};
use nativeops::io::stream::{Compression, Mode};
use nativeops::{DType, ErrorKind, NdArray, Op, Result, io, load_all, save_npz, stats};

struct Counting;

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
static LARGEST_INFALLIBLE: AtomicUsize = AtomicUsize::new(0);

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize, Relaxed);
        if !fault::was_announced(layout.size()) {
            LARGEST_INFALLIBLE.fetch_max(layout.size(), Relaxed);
        }
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Relaxed);
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The largest infallible allocation that `docs/promises.md` allows. The arrays here are several times larger.
const INFALLIBLE_BYTES: usize = 512 << 10;

fn live() -> (isize, i64) {
    buffer::trim();
    (LIVE_BYTES.load(Relaxed), stats::LIVE_BYTES.get())
}

/// `after_failure` checks what else a failure must leave as it was.
fn fail_each<T>(name: &str, work: impl Fn() -> Result<T>, after_failure: impl Fn()) {
    // The first run fills what is kept for the life of the process.
    work().unwrap_or_else(|error| panic!("{name}: {error}"));
    for index in 0.. {
        let attempt = || {
            let before = live();
            let result = fault::failing(index, || work().map(drop).map_err(|error| error.kind()));
            (live() == before).then_some(result)
        };
        LARGEST_INFALLIBLE.store(0, Relaxed);
        // A leak recurs. What the worker keeps for life does not, and on a busy machine its first task may come late.
        let (outcome, struck) =
            (0..5).find_map(|_| attempt()).unwrap_or_else(|| panic!("{name} leaks when allocation {index} fails"));
        let largest = LARGEST_INFALLIBLE.load(Relaxed);
        assert!(largest <= INFALLIBLE_BYTES, "{name} allocates {largest} bytes infallibly");
        if !struck {
            return assert!(outcome.is_ok() && index > 0, "{name} ends with {outcome:?} after {index} allocations");
        }
        assert_eq!(outcome, Err(ErrorKind::Memory), "{name}, allocation {index}");
        after_failure();
    }
}

fn sample(shape: &[usize]) -> NdArray {
    let values: Vec<f32> = (0..shape.iter().product()).map(|i: usize| (i * 7919 % 1013) as f32 / 1013.0).collect();
    NdArray::new(&values, shape).unwrap()
}

fn ops() {
    let (x, square, images) = (sample(&[600, 1000]), sample(&[48, 48]), sample(&[2, 8, 40, 40]));
    let (turned, half) = (x.transpose(), x.cast(DType::F16).unwrap());
    let (filters, rows) = (sample(&[3, 3, 8, 16]), NdArray::new(&[5, 0, 599], &[3]).unwrap());
    let (flat, steps) = (x.reshape(&[-1]).unwrap(), sample(&[5, 2, 4]));
    let (words, gates) = (NdArray::from_strings(&["a", "bc"], &[2]).unwrap(), [sample(&[4, 12]), sample(&[3, 12])]);
    let calls: [(&str, &[i64], &[&NdArray]); 20] = [
        ("add", &[], &[&half, &x]),
        ("sum", &[0], &[&turned]),
        ("reduce_variance", &[1], &[&half]),
        ("argmax", &[0], &[&x]),
        ("softmax", &[0], &[&x]),
        ("cumsum", &[0, 0, 1], &[&turned]),
        ("matmul", &[], &[&x, &turned]),
        ("concat", &[0], &[&x, &x]),
        ("concat", &[0], &[&words, &words]),
        ("split", &[4, 0], &[&x]),
        ("gather", &[0], &[&x, &rows]),
        ("reverse", &[1], &[&half]),
        ("top_k", &[5], &[&turned]),
        ("unique", &[], &[&flat]),
        ("conv2d", &[3, 3, 1, 1, 0, 0, 1, 1, 1, 0], &[&images, &filters]),
        ("maxpool2d", &[2, 2, 2, 2, 0, 0, 1, 1, 0, 0, 0], &[&images]),
        ("resize_bilinear", &[20, 20], &[&images]),
        ("svd", &[1, 1, 16], &[&square]),
        ("qr", &[], &[&square]),
        ("lstmLayer", &[0, 0, 2, 0, 0], &[&steps, &gates[0], &gates[1]]),
    ];
    for (name, ints, inputs) in calls {
        let flags: &[bool] =
            if name == "lstmLayer" { &[false, false, false, false, false, true, true, true] } else { &[] };
        let floats: &[f64] = if name == "lstmLayer" { &[0.0] } else { &[] };
        fail_each(name, || Op::named(name).ints(ints).floats(floats).bools(flags).run_all(inputs), || ());
    }
    fail_each("operators", || ((&half + &x)? / 3)?.to_vec::<f64>(), || ());
}

fn files(folder: &Path) {
    let (x, path) = (sample(&[600, 1000]).slice(1, .., -2).unwrap(), folder.join("file"));
    let words = NdArray::from_strings(&["één"; 50_000], &[50_000]).unwrap();
    let stream = |name| {
        let array = nativeops::array::Array::from_slice(&[0.5f32; 300_000], &[300_000])?;
        io::save_stream(&path, &array, Mode::MixedDataTypes, Some(Compression::named(name, 0.25)?))
    };
    let saves: [(&str, &dyn Fn() -> Result<()>); 8] = [
        ("npy", &|| x.save(&path)),
        ("strings", &|| words.save(&path)),
        ("npz", &|| save_npz(&path, &[("x", &x), ("words", &words)], false)),
        ("deflated npz", &|| save_npz(&path, &[("x", &x)], true)),
        ("stream", &|| x.save_nd4j(&path)),
        ("GZIP", &|| stream("GZIP")),
        ("FLOAT16", &|| stream("FLOAT16")),
        ("THRESHOLD", &|| stream("THRESHOLD")),
    ];
    for (name, save) in saves {
        let save_over_old = || fs::write(&path, "old").map_err(Into::into).and_then(|()| save());
        fail_each(&format!("saving {name}"), save_over_old, || {
            assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder).unwrap().count()), (b"old".into(), 1));
        });
        fail_each(&format!("loading {name}"), || load_all(&path), || ());
    }
}

/// One test, because the counters belong to the whole process.
#[test]
fn each_failed_allocation_is_an_error_that_loses_nothing() {
    let folder: PathBuf = env::temp_dir().join(format!("nativeops-faults-{}", process::id()));
    fs::create_dir(&folder).unwrap();
    for threads in [1, 2] {
        nativeops::set_threads(threads).unwrap();
        ops();
        files(&folder);
    }
    fs::remove_dir_all(folder).unwrap();
}
