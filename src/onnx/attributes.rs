//! The attributes of a node.

use bytes::Bytes;

use super::proto;
use super::tensor::{self, Tensors};
use crate::dtype::DType;
use crate::error::{Error, Result, error, fail};
use crate::graph::Constant;

#[derive(Clone)]
pub enum Attribute {
    Float(f64),
    Int(i64),
    Text(String),
    Tensor(Constant),
    Graph(Bytes),
    Floats(Vec<f64>),
    Ints(Vec<i64>),
    Texts(Vec<String>),
}

impl Attribute {
    pub fn read(attribute: proto::Attribute, tensors: &mut Tensors) -> Result<Self> {
        Ok(match attribute.kind {
            1 => Self::Float(attribute.float.into()),
            2 => Self::Int(attribute.int),
            3 => Self::Text(String::from_utf8_lossy(&attribute.text).into_owned()),
            4 => Self::Tensor(Constant::new(tensors.read(&proto::decode(&attribute.tensor)?)?)),
            5 => Self::Graph(attribute.graph),
            6 => Self::Floats(attribute.floats.into_iter().map(f64::from).collect()),
            7 => Self::Ints(attribute.ints),
            8 => Self::Texts(attribute.texts),
            kind => fail!(Unsupported, "attributes of type {kind} are not supported"),
        })
    }
}

#[derive(Clone, Default)]
pub struct Attributes(pub Vec<(String, Attribute)>);

/// Declares, for each type, the method that gives the attribute with a name if the node has it.
macro_rules! accessors {
    ($($method:ident: $variant:ident -> $type:ty, $what:literal;)*) => {$(
        pub fn $method(&self, name: &str) -> Result<Option<&$type>> {
            match self.get(name) {
                None => Ok(None),
                Some(Attribute::$variant(value)) => Ok(Some(value)),
                Some(_) => fail!(Format, "attribute {name} must be {}", $what),
            }
        }
    )*};
}

pub fn missing(name: &str) -> Error {
    error!(Format, "attribute {name} is missing")
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    accessors! {
        given_float: Float -> f64, "a float";
        given_int: Int -> i64, "an integer";
        given_text: Text -> str, "a string";
        tensor: Tensor -> Constant, "a tensor";
        graph: Graph -> Bytes, "a graph";
        floats: Floats -> [f64], "a list of floats";
        ints: Ints -> [i64], "a list of integers";
        texts: Texts -> [String], "a list of strings";
    }

    pub fn float(&self, name: &str, default: f64) -> Result<f64> {
        Ok(self.given_float(name)?.copied().unwrap_or(default))
    }

    pub fn int(&self, name: &str, default: i64) -> Result<i64> {
        Ok(self.given_int(name)?.copied().unwrap_or(default))
    }

    pub fn needed(&self, name: &str) -> Result<i64> {
        self.given_int(name)?.copied().ok_or_else(|| missing(name))
    }

    /// A count. Without a default it is needed.
    pub fn count(&self, name: &str, default: Option<usize>) -> Result<usize> {
        match self.given_int(name)? {
            Some(&value) => {
                u32::try_from(value).map(|value| value as usize).map_err(|_| error!(Format, "{name} cannot be {value}"))
            }
            None => default.ok_or_else(|| missing(name)),
        }
    }

    /// Whether an integer is not 0.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.int(name, default.into())? != 0)
    }

    /// One of `words`; by default the first.
    pub fn word(&self, name: &str, words: &[&'static str]) -> Result<&'static str> {
        let Some(given) = self.given_text(name)? else { return Ok(words[0]) };
        let found = words.iter().copied().find(|&word| word == given);
        found.ok_or_else(|| error!(Unsupported, "{name} must be one of {}, not \"{given}\"", words.join(", ")))
    }

    pub fn dtype(&self, name: &str, default: DType) -> Result<DType> {
        self.given_int(name)?.filter(|&&code| code != 0).map_or(Ok(default), |&code| tensor::dtype(code))
    }
}
