//! The `descr` of a header: any string that `numpy.dtype` takes for a type that this library has.

use crate::dtype::DType;
use crate::error::{Error, Result, error};

/// What each element of a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A number or a bool.
    Number(DType),
    /// `S`: this many bytes, padded with zeros.
    Bytes(usize),
    /// `U`: this many UTF-32 code points, padded with zeros.
    Chars(usize),
}

const NATIVE: char = if cfg!(target_endian = "little") { '<' } else { '>' };
const SWAPPED: char = if cfg!(target_endian = "little") { '>' } else { '<' };

/// Each dtype's spellings besides its name, the one that is written first. C's types are as on 64-bit Linux.
const SPELLINGS: &[(DType, &[&str])] = &[
    (DType::Bool, &["b1", "?", "bool_", "bool8"]),
    (DType::I8, &["i1", "b", "byte"]),
    (DType::I16, &["i2", "h", "short"]),
    (DType::I32, &["i4", "i", "intc"]),
    (DType::I64, &["i8", "l", "q", "n", "p", "int", "int_", "intp", "long", "longlong"]),
    (DType::U8, &["u1", "B", "ubyte"]),
    (DType::U16, &["u2", "H", "ushort"]),
    (DType::U32, &["u4", "I", "uintc"]),
    (DType::U64, &["u8", "L", "Q", "N", "P", "uint", "uintp", "ulong", "ulonglong"]),
    (DType::F16, &["f2", "e", "half"]),
    (DType::F32, &["f4", "f", "single"]),
    (DType::F64, &["f8", "d", "double", "float", "float_"]),
    (DType::C64, &["c8", "F", "csingle"]),
    (DType::C128, &["c16", "D", "cdouble", "complex", "complex_"]),
];

impl Item {
    /// The item that `descr` names, and whether its bytes are in the other order than this machine's.
    pub(super) fn parse(descr: &str) -> Result<(Self, bool)> {
        let code = descr.strip_prefix(['<', '>', '=', '|']).unwrap_or(descr);
        let names = |&&(dtype, spellings): &&(DType, &[&str])| {
            spellings.contains(&code) || dtype.c_name().to_bytes() == code.as_bytes()
        };
        let length = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u32>().ok() };
        let item = match (SPELLINGS.iter().find(names), code.split_at_checked(1)) {
            (Some(&(dtype, _)), _) => Some(Self::Number(dtype)),
            (_, Some(("S" | "a", digits))) => length(digits).map(|bytes| Self::Bytes(bytes as usize)),
            (_, Some(("U", digits))) => length(digits).map(|chars| Self::Chars(chars as usize)),
            (_, Some(("c", ""))) => Some(Self::Bytes(1)),
            _ => None,
        };
        let item = item.ok_or_else(|| refusal(descr, code))?;
        Ok((item, descr.starts_with(SWAPPED) && item.word_bytes() > 1))
    }

    /// The `descr` of this item in this machine's byte order.
    pub(super) fn descr(self) -> Result<String> {
        let mark = if self.word_bytes() == 1 { '|' } else { NATIVE };
        match self {
            Self::Bytes(bytes) => Ok(format!("{mark}S{bytes}")),
            Self::Chars(chars) => Ok(format!("{mark}U{chars}")),
            Self::Number(dtype) => match SPELLINGS.iter().find(|&&(known, _)| known == dtype) {
                Some((_, spellings)) => Ok(format!("{mark}{}", spellings[0])),
                None => Err(error!(DType, "NumPy has no {dtype} type; cast the array to float32, which loses nothing")),
            },
        }
    }

    /// The size of one element.
    pub fn bytes(self) -> usize {
        match self {
            Self::Number(dtype) => dtype.width(),
            Self::Bytes(bytes) => bytes,
            Self::Chars(chars) => 4 * chars,
        }
    }

    /// The size of the parts of an element that have a byte order.
    pub(super) fn word_bytes(self) -> usize {
        match self {
            Self::Number(dtype) => dtype.component().width(),
            Self::Bytes(_) => 1,
            Self::Chars(_) => 4,
        }
    }
}

/// The error for an array of records.
pub(super) fn structured() -> Error {
    error!(Unsupported, "structured arrays are not supported; save each field as an array of its own")
}

/// Why `descr`, which is `code` without its byte order, cannot be loaded.
fn refusal(descr: &str, code: &str) -> Error {
    let unsupported = |what: &str, advice: &str| error!(Unsupported, "{what} ('{descr}') are not supported; {advice}");
    match (code, code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(code)) {
        _ if code.contains(',') => structured(),
        (_, "O" | "object") => unsupported("arrays of Python objects", "they are a pickle, which only Python can run"),
        (_, "M" | "datetime") => unsupported("datetime arrays", "save them as int64"),
        (_, "m" | "timedelta") => unsupported("timedelta arrays", "save them as int64"),
        (_, "V" | "void") => unsupported("void arrays, structured or raw,", "save bfloat16 and the like as float32"),
        ("f12" | "f16" | "g" | "float96" | "float128" | "longdouble", _) => {
            unsupported("long double arrays", "save them as float64")
        }
        ("c24" | "c32" | "G" | "complex192" | "complex256" | "clongdouble", _) => {
            unsupported("complex long double arrays", "save them as complex128")
        }
        _ => error!(Format, "the header's descr '{descr:.40}' is an unknown dtype"),
    }
}
