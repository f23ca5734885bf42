//! What is said once about an op. Calls by name, the typed functions of each language and the op reference follow.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::inputs::is_absent;
use super::parameter::{Arguments, Parameter};
use super::{Operation, Outlines};
use crate::array::Array;
use crate::error::{Result, ensure};

/// Makes an op from named arguments, and lends it.
pub type Build = fn(&Arguments<'_>, &mut dyn FnMut(&dyn Operation) -> Result<Outlines>) -> Result<Outlines>;

/// All there is to say about an op, apart from its shape rule and its run.
pub struct Declaration {
    /// `name(x, optional?, several..) -> first, second`. Without an arrow there is one output.
    pub signature: &'static str,
    /// The formula, and what the inputs are.
    pub doc: &'static str,
    /// The path of the op's type.
    pub path: &'static str,
    pub parameters: &'static [Parameter],
    pub build: Option<Build>,
    /// For an op with a typed function in C++, Python and Rust: how many parameters may be given by position.
    pub positional: Option<usize>,
    /// Whether that function is a method of arrays too.
    pub is_method: bool,
    /// Whether the run copes with inputs that overlap outputs, as a single call of a driver does. If not, the executor
    /// copies such inputs first.
    pub handles_overlap: bool,
    /// The inputs whose elements the results only hold, and which may therefore be strings.
    pub moved: Range<usize>,
    /// The inputs that are promoted together, so that a literal among them takes the others' dtype.
    pub promoted: Range<usize>,
    /// Whether an integer literal that this dtype cannot hold keeps its own, since the result does not depend on it.
    pub takes_wide_literals: bool,
    /// The least and the greatest number of inputs.
    pub arity: [usize; 2],
}

impl Declaration {
    /// An op that cannot be called by name.
    pub const fn new(signature: &'static str) -> Self {
        let bytes = signature.as_bytes();
        let mut at = 0;
        let mut arity = [0, 0usize];
        while at == 0 || bytes[at - 1] != b')' {
            match (bytes[at], if at > 0 { bytes[at - 1] } else { 0 }) {
                (b')', b'(') => {}
                (b',' | b')', b'?') => arity[1] += 1,
                (b',' | b')', b'.') => arity = [arity[0] + 1, usize::MAX],
                (b',' | b')', _) => arity = [arity[0] + 1, arity[1].saturating_add(1)],
                _ => {}
            }
            at += 1;
        }
        Self {
            signature,
            doc: "",
            path: "",
            parameters: &[],
            build: None,
            positional: None,
            is_method: false,
            handles_overlap: false,
            moved: 0..0,
            promoted: 0..0,
            takes_wide_literals: false,
            arity,
        }
    }

    /// See [`positional`](Self::positional).
    pub const fn function(self, positional: usize) -> Self {
        Self { positional: Some(positional), ..self }
    }

    /// A [`function`](Self::function) that is also a method.
    pub const fn method(self, positional: usize) -> Self {
        Self { is_method: true, ..self.function(positional) }
    }

    /// See [`handles_overlap`](Self::handles_overlap).
    pub const fn overlap_safe(self) -> Self {
        Self { handles_overlap: true, ..self }
    }

    /// See [`moved`](Self::moved).
    pub const fn moves(self, moved: Range<usize>) -> Self {
        Self { moved, ..self }
    }

    /// See [`promoted`](Self::promoted).
    pub const fn promotes(self, promoted: Range<usize>) -> Self {
        Self { promoted, ..self }
    }

    /// See [`takes_wide_literals`](Self::takes_wide_literals).
    pub const fn takes_wide_literals(self) -> Self {
        Self { takes_wide_literals: true, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    #[inline]
    pub(super) fn check_inputs(&self, inputs: &[Array]) -> Result<()> {
        let ([least, most], given) = (self.arity, inputs.len());
        ensure!((least..=most).contains(&given), Argument, "{given} inputs were given to {}", self.signature);
        Ok(())
    }

    /// Fails if an input that is needed is [absent](super::inputs::absent).
    pub(super) fn check_present(&self, inputs: &[Array]) -> Result<()> {
        let needed = if self.arity[1] == usize::MAX { inputs.len() } else { self.arity[0] };
        let missing = inputs.iter().take(needed).position(is_absent);
        ensure!(
            missing.is_none(),
            Argument,
            "an input is null: number {} of {}",
            missing.unwrap_or_default(),
            self.signature
        );
        Ok(())
    }
}

/// An op that has a [`Declaration`].
pub trait Declared {
    fn declaration(&self) -> &Declaration;

    /// The name in traces.
    fn name(&self) -> &str {
        self.declaration().name()
    }

    /// A copy that a graph can keep, if it borrows nothing.
    fn owned(&self) -> Option<Arc<dyn OwnedOp>> {
        None
    }
}

/// An op as a graph keeps it. Two that print alike are the same.
pub trait OwnedOp: Operation + Any + Debug + Send + Sync {}

impl<T: Operation + Any + Debug + Send + Sync> OwnedOp for T {}

impl dyn OwnedOp {
    pub fn downcast<T: OwnedOp>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// Declares ops, and a list `ALL` of them. An entry is a struct with its [`Declaration`]:
///
/// ```text
/// /// The formula.
/// Name "name(x, bias?)" .builder(…) {
///     /// What it means.
///     parameter: Type = default,
/// }
/// ```
///
/// A parameter without a default is required. Its type is a [`FromValue`](super::parameter::FromValue).
macro_rules! declare {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident $signature:literal $(.$builder:ident($($argument:expr),*))* {
            $($(#[doc = $about:literal])* $field:ident: $type:ty $(= $default:expr)?),* $(,)?
        }
    )*) => {
        /// The ops of this file.
        pub const ALL: &[&$crate::ops::Declaration] = &[$(&$name::DECLARATION),*];

        $(
            $(#[doc = $doc])+
            #[derive(Clone, Debug)]
            pub struct $name {
                $($(#[doc = $about])* pub $field: $type,)*
            }

            #[allow(clippy::derivable_impls, reason = "the defaults are declared with the parameters")]
            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: $crate::ops::declare!(@first $($default,)? Default::default()),)* }
                }
            }

            impl $name {
                #[doc(hidden)]
                pub const DECLARATION: $crate::ops::Declaration = $crate::ops::Declaration {
                    doc: concat!($($doc),+),
                    path: concat!(module_path!(), "::", stringify!($name)),
                    parameters: &[$($crate::ops::parameter::Parameter::new::<$type>(
                        stringify!($field),
                        concat!($($about),*),
                        $crate::ops::declare!(@first
                            $(Some(|| <$type as $crate::ops::parameter::FromValue>::show(&$default)),)? None),
                    )),*],
                    build: Some(|_arguments, then| then(&Self {
                        $($field: $crate::ops::declare!(@first
                            $(_arguments.get(stringify!($field))?.unwrap_or_else(|| $default),)?
                            _arguments.required(stringify!($field))?),)*
                    })),
                    ..$crate::ops::Declaration::new($signature)
                }$(.$builder($($argument),*))*;
            }

            impl $crate::ops::Declared for $name {
                fn declaration(&self) -> &$crate::ops::Declaration {
                    const { &Self::DECLARATION }
                }

                fn owned(&self) -> Option<std::sync::Arc<dyn $crate::ops::OwnedOp>> {
                    Some(std::sync::Arc::new(self.clone()))
                }
            }
        )*
    };
    (@first $first:expr $(, $other:expr)?) => { $first };
}

pub(crate) use declare;
