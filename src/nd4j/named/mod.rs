//! ND4J's named ("custom") ops. An entry reads a call's positional arguments into a typed op.

mod activation;
mod cluster;
mod create;
mod graph;
mod image;
mod index;
mod linalg;
mod loss;
mod network;
mod pointwise;
mod reduce;
mod sampling;
mod shape;
mod text;
mod training;

use super::Call;
use crate::error::{Result, ensure};
use crate::ops::{Declaration, Outlines};

/// Every named op.
pub fn all() -> impl Iterator<Item = &'static NamedOp> {
    const FAMILIES: &[&[&[NamedOp]]] = &[
        activation::LISTS,
        cluster::LISTS,
        create::LISTS,
        graph::LISTS,
        image::LISTS,
        index::LISTS,
        linalg::LISTS,
        loss::LISTS,
        network::LISTS,
        pointwise::LISTS,
        reduce::LISTS,
        sampling::LISTS,
        shape::LISTS,
        text::LISTS,
        training::LISTS,
    ];
    FAMILIES.iter().copied().flatten().copied().flatten()
}

/// The counts that ND4J's catalogue lists for an op, and that its Java acts on. A positive count is a minimum,
/// 0 demands nothing, -1 is "at least one" and -2 is "any number".
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub inputs: i32,
    pub outputs: i32,
    pub floats: i32,
    pub ints: i32,
    /// Whether Java may ask for an in-place call.
    pub in_place: bool,
}

/// An entry of ND4J's catalogue.
pub struct NamedOp {
    /// The name, from which the hash follows.
    pub name: &'static str,
    /// Other names for the same hash.
    pub synonyms: &'static [&'static str],
    /// The typed op that does the work, if it is one that can be called by name.
    pub op: Option<&'static Declaration>,
    /// Where that op's parameters come from, and how ND4J's meaning differs; without one, the whole meaning.
    pub doc: &'static str,
    pub counts: Counts,
    /// False for the ops that ND4J lists with hash -1.
    pub hashed: bool,
    /// Whether it writes to its first input without being given that as an output.
    pub changes_input: bool,
    checks_counts: bool,
    decode: fn(&Call<'_>) -> Result<Outlines>,
}

impl NamedOp {
    /// An op with one input, one output and no required argument. `decode` may index as many inputs and arguments as
    /// the counts demand.
    pub(super) const fn declared(
        name: &'static str,
        op: Option<&'static Declaration>,
        doc: &'static str,
        decode: fn(&Call<'_>) -> Result<Outlines>,
    ) -> Self {
        let counts = Counts { inputs: 1, outputs: 1, floats: 0, ints: 0, in_place: false };
        Self { name, synonyms: &[], op, doc, counts, hashed: true, changes_input: false, checks_counts: true, decode }
    }

    pub(super) const fn synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub(super) const fn inputs(self, inputs: i32) -> Self {
        Self { counts: Counts { inputs, ..self.counts }, ..self }
    }

    pub(super) const fn outputs(self, outputs: i32) -> Self {
        Self { counts: Counts { outputs, ..self.counts }, ..self }
    }

    pub(super) const fn floats(self, floats: i32) -> Self {
        Self { counts: Counts { floats, ..self.counts }, ..self }
    }

    pub(super) const fn ints(self, ints: i32) -> Self {
        Self { counts: Counts { ints, ..self.counts }, ..self }
    }

    pub(super) const fn in_place(self) -> Self {
        Self { counts: Counts { in_place: true, ..self.counts }, ..self }
    }

    pub(super) const fn unhashed(self) -> Self {
        Self { hashed: false, ..self }
    }

    pub(super) const fn changes_input(self) -> Self {
        Self { changes_input: true, ..self }
    }

    /// For an op that has a form with fewer inputs or arguments than its counts say, and so checks them itself.
    pub(super) const fn relaxed(self) -> Self {
        Self { checks_counts: false, ..self }
    }

    fn is_among(&self, lists: &[&[Self]]) -> bool {
        lists.iter().copied().flatten().any(|op| op.name == self.name)
    }

    pub(super) fn is_random(&self) -> bool {
        self.is_among(sampling::LISTS)
    }

    pub(super) fn is_absent(&self) -> bool {
        self.is_among(&[graph::absent::OPS])
    }

    pub(super) fn submit(&self, call: &Call<'_>) -> Result<Outlines> {
        for (what, count, given) in [
            ("inputs", self.counts.inputs, call.inputs.len()),
            ("floating arguments", self.counts.floats, call.floats.len()),
            ("integer arguments", self.counts.ints, call.ints.len()),
        ] {
            let least = if count == -1 { 1 } else { count.max(0) as usize };
            let enough = given >= least || !self.checks_counts;
            ensure!(enough, Argument, "too few {what}: {given} given, at least {least} needed");
        }
        (self.decode)(call)
    }
}

/// Declares a list `OPS` of [`NamedOp`]s. The typed op and the builders are optional:
///
/// ```text
/// /// i0: axis.
/// "name": TypedOp .builder(…) => |call| call.run(TypedOp { axis: call.int_or(0, -1) });
/// ```
macro_rules! named {
    ($(
        $(#[doc = $doc:literal])*
        $name:literal $(: $op:ident)? $(.$builder:ident($($argument:expr),*))* => $decode:expr;
    )*) => {
        pub const OPS: &[$crate::nd4j::named::NamedOp] = &[$(
            $crate::nd4j::named::NamedOp::declared(
                $name,
                [$(Some(&$op::DECLARATION),)? None][0],
                concat!($($doc),*),
                $decode,
            )$(.$builder($($argument),*))*
        ),*];
    };
}

use named;
