//! Finds the ops of ND4J's catalogue by name or by hash, and lists them.

use std::collections::HashMap;
use std::fmt::Write;

use once_cell::race::OnceBox;

use super::Call;
use super::named::{self, Counts, NamedOp};
use super::numbered::{self, Family, SHORT_NAMES};
use crate::error::{Result, Within, error};
use crate::ops::Outlines;

/// An op of the catalogue.
#[derive(Clone, Copy)]
pub enum Entry {
    Named(&'static NamedOp),
    /// A numbered op, with the name that errors start with.
    Numbered(Family, i32, &'static str),
}

impl Entry {
    pub fn name(self) -> &'static str {
        match self {
            Self::Named(op) => op.name,
            Self::Numbered(.., name) => name,
        }
    }

    /// See [`NamedOp::changes_input`].
    pub fn changes_input(self) -> bool {
        matches!(self, Self::Named(op) if op.changes_input)
    }

    /// Whether it draws from a generator.
    pub fn is_random(self) -> bool {
        matches!(self, Self::Named(op) if op.is_random())
    }

    /// Whether it is listed, but computes nothing.
    pub fn is_absent(self) -> bool {
        matches!(self, Self::Named(op) if op.is_absent())
    }

    /// Translates `call` into a typed op, and gives that op's outputs or their outlines.
    pub fn submit(self, call: &Call<'_>) -> Result<Outlines> {
        let outputs = match self {
            Self::Named(op) => op.submit(call),
            Self::Numbered(family, number, _) => numbered::submit(family, number, call),
        };
        outputs.within(self.name())
    }
}

/// ND4J's hash of an op's name. Saved SameDiff graphs hold these values.
pub fn hash(name: &str) -> i64 {
    const TABLE: [u64; 256] = {
        let mut table = [0; 256];
        let mut state = 0x544B_2FBA_CAAF_1684_u64;
        let mut round = 0;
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

fn hash_of(op: &NamedOp) -> i64 {
    if op.hashed { hash(op.name) } else { -1 }
}

/// The named op whose name has this hash.
pub fn by_hash(wanted: i64) -> Result<Entry> {
    static SORTED: OnceBox<Vec<(i64, &'static NamedOp)>> = OnceBox::new();
    let sorted = SORTED.get_or_init(|| {
        let mut ops: Vec<_> = named::all().map(|op| (hash_of(op), op)).collect();
        ops.sort_unstable_by_key(|&(hash, _)| hash);
        Box::new(ops)
    });
    let found = sorted.binary_search_by_key(&wanted, |&(hash, _)| hash);
    found.map(|index| Entry::Named(sorted[index].1)).map_err(|_| error!(Argument, "unknown op hash {wanted}"))
}

/// Every name that [`by_name`] knows: those of the named ops, `family.Name` for each numbered op, and short names.
pub fn names() -> &'static HashMap<String, Entry> {
    static NAMES: OnceBox<HashMap<String, Entry>> = OnceBox::new();
    NAMES.get_or_init(|| {
        let mut names = HashMap::new();
        for op in named::all().chain(numbered::UNLISTED) {
            names.extend(op.synonyms.iter().chain([&op.name]).map(|&name| (name.to_owned(), Entry::Named(op))));
        }
        for (family, number, name, _) in numbered::all() {
            names.insert(format!("{family}.{name}"), Entry::Numbered(family, number, name));
        }
        for &(short, full) in SHORT_NAMES {
            if let Entry::Numbered(family, number, _) = names[full] {
                names.insert(short.to_owned(), Entry::Numbered(family, number, short));
            }
        }
        Box::new(names)
    })
}

/// The op with this name.
pub fn by_name(name: &str) -> Result<Entry> {
    names().get(name).copied().ok_or_else(|| error!(Argument, "unknown op \"{name}\""))
}

/// The text of `getAllCustomOps`: a record for each name and synonym.
pub fn catalogue() -> String {
    let mut text = String::new();
    for op in named::all() {
        let (hash, Counts { inputs, outputs, floats, ints, in_place }) = (hash_of(op), op.counts);
        for name in [&op.name].into_iter().chain(op.synonyms) {
            _ = write!(text, "{name}:{hash}:{inputs}:{outputs}:{}:{floats}:{ints}:;", u8::from(in_place));
        }
    }
    text
}

/// The text of `getAllOperations`: a line with family, number and name for each op. A named op's number is its hash.
pub fn listing() -> String {
    let numbered = numbered::all().map(|(family, number, name, _)| format!("{family} {number} {name}\n"));
    numbered.chain(named::all().map(|op| format!("custom {} {}\n", hash_of(op), op.name))).collect()
}

/// The catalogue's part of the text of `nd_op_declarations`.
pub fn declarations() -> String {
    let mut text = String::new();
    for op in named::all().chain(numbered::UNLISTED) {
        let typed = op.op.map(|typed| typed.name()).unwrap_or_default();
        let (least, changes) = (op.counts.inputs.max(1), u8::from(op.changes_input));
        _ = writeln!(
            text,
            "named\t{}\t{}\t{typed}\t{least}\t{changes}\t{}",
            op.name,
            op.synonyms.join(", "),
            op.doc.trim()
        );
    }
    for (family, number, name, constants) in numbered::all() {
        let full = format!("{family}.{name}");
        let short = SHORT_NAMES.iter().find(|&&(_, known)| known == full).map_or("", |&(short, _)| short);
        _ = writeln!(text, "numbered\t{name}\t{family} {number}\t{short}\t{constants}");
    }
    text
}
