//! The types of parameters, and the values that callers give for them by name.

use std::any::type_name;
use std::ops::Deref;

use smallvec::SmallVec;

use crate::buffer::reserved;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Within, error, fail};
use crate::layout::Axes;
use crate::math::Cast;
use crate::math::random::Generator;

/// An argument as a caller gives it.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// A number, a truth value as 0 or 1, or the code of a dtype.
    Number(Scalar),
    Ints(&'a [i64]),
    Floats(&'a [f64]),
    Text(&'a str),
}

/// The named arguments of one call.
pub struct Arguments<'a>(pub &'a [(&'a str, Value<'a>)]);

impl Arguments<'_> {
    /// The argument called `name`, if it was given.
    pub fn get<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        let Some(&(_, value)) = self.0.iter().find(|(given, _)| *given == name) else { return Ok(None) };
        match T::from_value(value).within(name)? {
            None => fail!(Argument, "{name} must be {}, not {}", T::KIND, describe(value)),
            parsed => Ok(parsed),
        }
    }

    pub fn required<T: FromValue>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| error!(Argument, "the argument {name} is missing"))
    }
}

#[cold]
fn describe(value: Value<'_>) -> String {
    match value {
        Value::Number(number) => number.show(),
        Value::Ints(list) => format!("a list of {} integers", list.len()),
        Value::Floats(list) => format!("a list of {} floats", list.len()),
        Value::Text(text) => format!("{text:.100}").show(),
    }
}

/// A parameter as the surfaces see it.
pub struct Parameter {
    pub name: &'static str,
    pub doc: &'static str,
    /// See [`FromValue::KIND`].
    pub kind: &'static str,
    /// The path of its type.
    pub path: fn() -> &'static str,
    /// Its default as [`FromValue::show`] writes it, unless it is required.
    pub default: Option<fn() -> String>,
}

impl Parameter {
    pub const fn new<T: FromValue>(name: &'static str, doc: &'static str, default: Option<fn() -> String>) -> Self {
        Self { name, doc, kind: T::KIND, path: type_name::<T>, default }
    }
}

/// The type of a parameter.
pub trait FromValue: Sized {
    /// What a caller must give, in words that the generator of the typed functions knows.
    const KIND: &'static str;

    /// `None` for a value of another kind.
    fn from_value(value: Value<'_>) -> Result<Option<Self>>;

    /// The value in JSON.
    fn show(&self) -> String;
}

macro_rules! parameter_types {
    ($($type:ty: $kind:literal, |$shown:ident| $show:expr, { $($pattern:pat => $parsed:expr),+ $(,)? })*) => {
        $(impl FromValue for $type {
            const KIND: &'static str = $kind;

            fn from_value(value: Value<'_>) -> Result<Option<Self>> {
                Ok(match value {
                    $($pattern => $parsed,)+
                    _ => None,
                })
            }

            fn show(&self) -> String {
                let $shown = self;
                $show
            }
        })*
    };
}

parameter_types! {
    i64: "an integer", |x| x.to_string(), { Value::Number(Scalar::Int(x)) => Some(x) }
    usize: "a count", |x| x.to_string(), { Value::Number(Scalar::Int(x)) => x.try_into().ok() }
    f64: "a float", |x| format!("{x:?}").replace("inf", "Infinity"), { Value::Number(x) => Some(f64::from_scalar(x)) }
    bool: "true or false", |x| x.to_string(), { Value::Number(Scalar::Int(x @ 0..=1)) => Some(x == 1) }
    String: "a text", |x| format!("{x:?}"), { Value::Text(x) => Some(x.to_owned()) }
    DType: "a dtype", |x| format!("\"{x}\""), { Value::Number(Scalar::Int(code)) => Some(DType::from_code(code)?) }
    Generator: "a seed", |_x| "null".to_owned(), { Value::Number(Scalar::Int(x)) => Some(Generator::from_seed(x)) }
    Scalar: "a number", |x| if let Scalar::Float(x) = x { x.show() } else { x.wide().to_string() }, {
        Value::Number(x) => Some(x),
    }
    Ints: "integers", |x| format!("{:?}", &x[..]), {
        Value::Number(Scalar::Int(x)) => Some([x].into()),
        Value::Ints(list) => Some(List::copied(list, |x| x)?),
    }
    Floats: "floats", |x| format!("{:?}", &x[..]), {
        Value::Number(x) => Some([f64::from_scalar(x)].into()),
        Value::Ints(list) => Some(List::copied(list, |x| x as f64)?),
        Value::Floats(list) => Some(List::copied(list, |x| x)?),
    }
}

impl<T: FromValue> FromValue for Option<T> {
    const KIND: &'static str = T::KIND;

    fn from_value(value: Value<'_>) -> Result<Option<Self>> {
        Ok(T::from_value(value)?.map(Some))
    }

    fn show(&self) -> String {
        self.as_ref().map_or("null".to_owned(), T::show)
    }
}

/// A parameter that lists numbers. `into()` makes one from an array, a slice or a vector.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List<T>(SmallVec<[T; 4]>);

/// Axes, sizes or steps.
pub type Ints = List<i64>;
/// A list of floats.
pub type Floats = List<f64>;

impl<T> List<T> {
    /// For a list of any length that a caller gave.
    pub fn copied<U: Copy>(values: &[U], convert: impl Fn(U) -> T) -> Result<Self> {
        let mut list = if values.len() <= 4 { SmallVec::new() } else { reserved(values.len())?.into() };
        list.extend(values.iter().copied().map(convert));
        Ok(Self(list))
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    fn from(values: [T; N]) -> Self {
        values.into_iter().collect()
    }
}

impl<T: Copy> From<&[T]> for List<T> {
    fn from(values: &[T]) -> Self {
        Self(SmallVec::from_slice(values))
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(values: Vec<T>) -> Self {
        Self(values.into())
    }
}

impl From<Axes> for Ints {
    fn from(axes: Axes) -> Self {
        axes.iter().map(|axis| axis as i64).collect()
    }
}

/// Declares enums that are parameters. A caller names a variant by its word; the first is the type's `Default`.
macro_rules! choices {
    ($(
        $(#[$doc:meta])*
        $name:ident {
            $(#[$first_doc:meta])* $first:ident $first_word:literal
            $(, $(#[$about:meta])* $variant:ident $word:literal)* $(,)?
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$about])* $variant,)*
        }

        impl $crate::ops::parameter::FromValue for $name {
            const KIND: &'static str = concat!("one of ", $first_word $(, ", ", $word)*);

            fn from_value(value: $crate::ops::parameter::Value<'_>) -> $crate::error::Result<Option<Self>> {
                Ok(match value {
                    $crate::ops::parameter::Value::Text($first_word) => Some(Self::$first),
                    $($crate::ops::parameter::Value::Text($word) => Some(Self::$variant),)*
                    _ => None,
                })
            }

            fn show(&self) -> String {
                format!("{:?}", [$first_word $(, $word)*][*self as usize])
            }
        }
    )*};
}

pub(crate) use choices;
