//! Checks the committed header against the generated one, and what a C compiler makes of it against Rust.

use super::nd::array::*;
use super::nd::blas::*;
use super::nd::call::*;
use super::nd::exec::*;
use super::nd::file::*;
use super::nd::library::*;
use super::nd::model::*;
use super::nd::packed::*;
use super::nd::status::*;
use crate::dtype::DType;

#[link(name = "header_check", kind = "static")]
unsafe extern "C" {
    static nd_header_facts: [i64; 0];
}

#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/nativeops.h"));
    let committed = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/include/nativeops.h")).unwrap();
    assert!(generated == committed, "include/nativeops.h has drifted from src/ffi: run `make header`");
}

#[test]
#[expect(clippy::unnecessary_cast, reason = "the generated table casts constants of every type")]
fn c_and_rust_agree_on_every_constant_and_layout() {
    let facts: &[(&str, i64)] = &include!(concat!(env!("OUT_DIR"), "/header_check.rs"));
    assert!(facts.iter().any(|&(fact, _)| fact == "offsetof(nd_info, data)"));
    for (index, &(fact, in_rust)) in facts.iter().enumerate() {
        // SAFETY: the C table has an entry for each fact.
        assert_eq!(unsafe { *(&raw const nd_header_facts).cast::<i64>().add(index) }, in_rust, "{fact}");
    }
    for dtype in DType::ALL {
        let constant = format!("ND_{dtype}").to_uppercase();
        assert!(facts.contains(&(&constant, dtype.code().into())), "{constant}");
    }
    assert_eq!(ND_MAX_RANK as usize, crate::layout::MAX_RANK);
}
