//! `docs/ops.md` is generated from the registry. This fails when it has drifted; `make reference` rewrites it.

use std::fmt::Write;

use nativeops::ops::{Family, Signature, elementwise, random, reduction, registry};

const INTRODUCTION: &str = "# Ops

Generated from the registry by `make reference`. `nd_exec` and Python's `run` take any name on this page.

## Named ops

`i0`, `i1`, … are the integer arguments, `t0`, … the floating ones, `b0`, … the booleans and `d0` the first dtype.
Negative axes count from the end. Elementwise ops of two arrays broadcast as in NumPy, and convert `y` to the dtype of
`x`; comparisons need equal dtypes.

| Op | Synonyms | Meaning |
|---|---|---|
";

const NUMBERED: &str = "
## Numbered ops

NativeOps calls these by family and number, with the constants in `extraParams`. By name they are `family.Name`, such
as `transform_strict.Mish`, or the short name, and the constants are the floating arguments:

- Elementwise ops broadcast their inputs and compute in the dtype of the first, or in float32 if they need a float.
- Reductions take their axes as the integer arguments (none means all). `b0` keeps those axes, and `b1`, true by
  default, divides a variance by n − 1. Two inputs broadcast, so `[n, 1, d]` against `[m, d]` gives all pairs.
- Random ops take their shape as the integer arguments and their dtype as `d0`, or both from the first input.

A `mode` tests a value v against the comparand c: 0 |v − c| ≤ eps, 1 |v − c| > eps, 2 <, 3 >, 4 ≤, 5 ≥, 6 |v| < c,
7 |v| > c, 8 infinite, 9 NaN, 10 equal, 11 unequal, 12 |v| ≥ c, 13 |v| ≤ c, 14 finite, 15 not finite.

| Name | Family and number | Short name | Constants |
|---|---|---|---|
";

fn details(family: Family, number: i32) -> (Option<&'static str>, Signature) {
    let formula = elementwise::numbered(family, number).map(|op| (op.short_name, op.signature));
    let reducer = reduction::numbered(family, number).map(|op| (op.short_name, op.signature));
    formula.or(reducer).unwrap_or_else(|_| (None, random::numbered(number).unwrap().signature))
}

fn reference() -> String {
    let mut text = INTRODUCTION.to_owned();
    let mut named: Vec<_> = registry::named_ops().collect();
    named.sort_by_key(|op| op.name.to_lowercase());
    for op in named {
        writeln!(text, "| `{}` | {} | {} |", op.name, op.synonyms.join(", "), op.summary.replace('|', "\\|")).unwrap();
    }
    // One row for all the families that have a name with the same short name and constants.
    let mut rows: Vec<((_, _, _), Vec<String>)> = Vec::new();
    for (family, number, name, _) in registry::numbered_ops() {
        let (short, signature) = details(family, number);
        let key = (name, short.unwrap_or_default(), signature.to_string().trim_matches(['(', ')']).to_owned());
        let place = format!("{family} {number}");
        match rows.iter_mut().find(|row| row.0 == key) {
            Some(row) => row.1.push(place),
            None => rows.push((key, vec![place])),
        }
    }
    text += NUMBERED;
    for ((name, short, constants), places) in rows {
        writeln!(text, "| {name} | {} | {short} | {constants} |", places.join(", ")).unwrap();
    }
    text
}

#[test]
fn the_op_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/ops.md");
    if std::env::var_os("WRITE_REFERENCE").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == reference(), "docs/ops.md has drifted: run `make reference`");
}
