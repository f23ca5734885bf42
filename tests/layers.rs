//! A module imports only from the layers below it, and the upper layers hold no unsafe code.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. Modules on one line are peers, and do not import each other.
const LAYERS: &[&[&str]] = &[
    &["error", "sync"],
    &["dtype", "os", "stats"],
    &["layout"],
    &["buffer"],
    &["array"],
    &["runtime", "simd"],
    &["math"],
    &["iter"],
    &["kernels"],
    &["ops", "io"],
    &["graph"],
    &["nd4j", "onnx"],
    &["models"],
    &["api", "ffi"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|peers| peers.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path).filter(|path| path.extension().is_some_and(|end| end == "rs"))),
    }
}

/// The top-level modules that the code in `text` names through `crate::`.
fn imports(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let word = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let named = |rest: &str| match rest.strip_prefix('{') {
        Some(group) => group[..group.find('}').unwrap()].split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    code.split("crate::").skip(1).flat_map(named).filter(|name: &String| !name.is_empty()).collect()
}

#[test]
fn modules_import_only_from_below() {
    assert_eq!(imports("use crate::{os, stats};\n// crate::ffi\n$crate::error::fail!"), ["os", "stats", "error"]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(root.clone()).into_iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let top = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        for import in imports(&fs::read_to_string(&file).unwrap()) {
            assert!(import == module || layer(&import) < layer(module), "{} imports `{import}`", file.display());
        }
    }
}

#[test]
fn ops_io_and_the_api_forbid_unsafe_code() {
    for file in ["ops/mod.rs", "io/mod.rs", "nd4j/mod.rs", "onnx/mod.rs", "models.rs"] {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(file)).unwrap();
        assert!(text.contains("#![forbid(unsafe_code)]"), "{file}");
    }
    // The API only declares that threads may share its arrays.
    assert!(include_str!("../src/api/mod.rs").contains("#![deny(unsafe_code)]"));
}

/// It compiles only while each confined type is neither `Send` nor `Sync`: otherwise `_` would be ambiguous.
#[test]
fn what_is_written_through_shared_references_stays_on_its_thread() {
    use nativeops::array::{Array, ArrayHandle};
    use nativeops::buffer::{Buffer, Pin};
    use nativeops::kernels::blas::{Band, Dense, Matrix, Stack, Vector};

    trait Lacks<Which> {
        fn proof() {}
    }
    impl<T> Lacks<()> for T {}
    impl<T: Send> Lacks<u8> for T {}
    impl<T: Sync> Lacks<u16> for T {}
    macro_rules! confined {
        ($($type:ty),*) => { $(<$type as Lacks<_>>::proof();)* };
    }
    confined!(Array, ArrayHandle, Buffer, Pin, Vector<f32>, Matrix<f32>, Band<f32>, Stack<f32>, &Dense<f32>);

    fn shared<T: Send + Sync>() {}
    shared::<(nativeops::NdArray, nativeops::Model)>();
}
