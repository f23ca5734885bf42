//! Finds ops by name or by ND4J's hash, and lists them.

use std::collections::HashMap;
use std::fmt::Write;

use once_cell::race::OnceBox;

use super::complex::{CONJ, Extended};
use super::named::{Counts, FAMILIES, Op};
use super::{Family, Operation, elementwise, random, reduction};
use crate::error::{Result, error};

/// The only op that writes to an input, its first, without being given it as an output.
pub const CHANGES_ITS_INPUT: &str = "scatter_update";

/// Every named op.
pub fn named_ops() -> impl Iterator<Item = &'static Op> {
    FAMILIES.iter().copied().flatten()
}

/// Every numbered op, in order: family, number, name and the op.
pub fn numbered_ops() -> Vec<(Family, i32, &'static str, &'static dyn Operation)> {
    let mut ops: Vec<(_, _, _, &dyn Operation)> = Vec::new();
    for op in elementwise::all() {
        ops.extend(op.numbers.iter().map(|&(family, number, name)| (family, number, name, op as _)));
    }
    ops.extend(reduction::all().map(|op| (op.family, op.number, op.name, op as _)));
    ops.extend(random::ALL.iter().map(|op| (Family::Random, op.number, op.name, op as _)));
    ops.sort_by_key(|&(family, number, ..)| (family as usize, number));
    ops
}

/// ND4J's hash of an op's name. Saved SameDiff graphs hold these values.
pub fn hash(name: &str) -> i64 {
    const TABLE: [u64; 256] = {
        let (mut table, mut state, mut round) = ([0; 256], 0x544B_2FBA_CAAF_1684_u64, 0);
        while round < 31 * 256 {
            state ^= state >> 7;
            state ^= state << 11;
            state ^= state >> 10;
            table[round / 31] = state;
            round += 1;
        }
        table
    };
    let mix = |hash: u64, byte: u8| hash.wrapping_mul(7_664_345_821_815_920_749) ^ TABLE[usize::from(byte)];
    name.bytes().fold(0xBB40_E64D_A205_B064, |hash, byte| mix(mix(hash, byte), 0)) as i64
}

fn hash_of(op: &Op) -> i64 {
    if op.hashed { hash(op.name) } else { -1 }
}

/// The named op whose name has this hash.
pub fn by_hash(wanted: i64) -> Result<&'static Op> {
    static SORTED: OnceBox<Vec<(i64, &'static Op)>> = OnceBox::new();
    let sorted = SORTED.get_or_init(|| {
        let mut ops: Vec<_> = named_ops().map(|op| (hash_of(op), op)).collect();
        ops.sort_unstable_by_key(|&(hash, _)| hash);
        Box::new(ops)
    });
    let found = sorted.binary_search_by_key(&wanted, |&(hash, _)| hash);
    found.map(|index| sorted[index].1).map_err(|_| error!(Argument, "unknown op hash {wanted}"))
}

/// Every name that [`by_name`] knows: those of the named ops, `family.Name` for each numbered op, and short names.
pub fn names() -> &'static HashMap<String, &'static dyn Operation> {
    static NAMES: OnceBox<HashMap<String, &'static dyn Operation>> = OnceBox::new();
    // Not `Box::leak`: threads that race here each build a table, and all but one are dropped.
    static EXTENDED: OnceBox<Vec<(String, Extended)>> = OnceBox::new();
    NAMES.get_or_init(|| {
        let mut names = HashMap::new();
        for op in named_ops() {
            names.extend(op.synonyms.iter().chain([&op.name]).map(|&name| (name.to_owned(), op as &dyn Operation)));
        }
        for (family, _, name, op) in numbered_ops() {
            names.insert(format!("{family}.{name}"), op);
        }
        let formulas = elementwise::all().filter_map(|op| Some((op.short_name?, op as &dyn Operation)));
        let reducers = reduction::all().filter_map(|op| Some((op.short_name?, op as &dyn Operation)));
        for (name, op) in formulas.chain(reducers) {
            names.entry(name.to_owned()).or_insert(op);
        }
        let extended = EXTENDED.get_or_init(|| {
            Box::new(names.iter().filter_map(|(name, op)| Some((name.clone(), Extended::of(*op)?))).collect())
        });
        names.extend(extended.iter().map(|(name, op)| (name.clone(), op as &dyn Operation)));
        names.insert(CONJ.name().to_owned(), &CONJ);
        Box::new(names)
    })
}

/// The op with this name.
pub fn by_name(name: &str) -> Result<&'static dyn Operation> {
    names().get(name).copied().ok_or_else(|| error!(Argument, "unknown op \"{name}\""))
}

/// The text of `getAllCustomOps`: a record for each name and synonym.
pub fn catalogue() -> String {
    let mut text = String::new();
    for op in named_ops() {
        let (hash, Counts { inputs, outputs, floats, ints, in_place }) = (hash_of(op), op.counts);
        for name in [&op.name].into_iter().chain(op.synonyms) {
            _ = write!(text, "{name}:{hash}:{inputs}:{outputs}:{}:{floats}:{ints}:;", u8::from(in_place));
        }
    }
    text
}

/// The text of `getAllOperations`: a line with family, number and name for each op. A named op's number is its hash.
pub fn listing() -> String {
    let numbered = numbered_ops().into_iter().map(|(family, number, name, _)| format!("{family} {number} {name}\n"));
    numbered.chain(named_ops().map(|op| format!("custom {} {}\n", hash_of(op), op.name))).collect()
}
