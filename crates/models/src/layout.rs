//! The map behind the caches of shapeInfos, TAD packs and constants.

#[path = "../../../src/layout/intern.rs"]
mod intern;

use std::sync::Arc;

use intern::Interner;
use loom::thread;

use crate::stats;

/// Three keys that start at one root of the trie, and so race for its links.
fn rivals() -> [i64; 3] {
    let mut keys = (0..).filter(|&key| intern::hash(&[key]).is_multiple_of(256));
    [(); 3].map(|()| keys.next().unwrap())
}

#[test]
fn racing_threads_get_one_whole_entry_for_each_key() {
    let [a, b, c] = rivals();
    crate::model(move || {
        let map = Arc::new(Interner::new(&stats::CONSTANTS));
        assert!(map.get(&[a]).is_none());
        let insert = |keys: [i64; 2]| {
            let map = map.clone();
            thread::spawn(move || {
                keys.map(|key| {
                    let entry = map.get_or_insert(&[key], || Ok(1), |value| value[0] = -key).unwrap();
                    assert_eq!((entry.key(), entry.value()), (&[key][..], &[-key][..]));
                    (key, entry.into_raw())
                })
            })
        };
        for (key, entry) in [[a, b], [b, c], [c, a]].map(insert).into_iter().flat_map(|racer| racer.join().unwrap()) {
            assert_eq!(map.get(&[key]).unwrap().into_raw(), entry);
        }
    });
}
