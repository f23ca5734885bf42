//! The fields of ONNX's messages that inference needs. A list of messages stays a list of bytes until it has been
//! counted, and a graph until its depth is known.

use bytes::Bytes;
use prost::Message;

use crate::error::{Result, error};

pub fn decode<T: Message + Default>(bytes: &Bytes) -> Result<T> {
    T::decode(bytes.clone()).map_err(|error| error!(Format, "the model is truncated or corrupt ({error})"))
}

/// Declares messages. A field is its name, its Rust type, and what `prost` is told of it.
macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = ($($told:tt)+),)* })*) => {$(
        #[derive(Clone, Message)]
        pub struct $name {
            $(#[prost($($told)+)] pub $field: $type,)*
        }
    )*};
}

messages! {
    Model {
        graph: Option<Bytes> = (bytes = "bytes", optional, tag = "7"),
        opsets: Vec<Opset> = (message, repeated, tag = "8"),
        functions: Vec<Bytes> = (bytes = "bytes", repeated, tag = "25"),
    }
    Opset {
        domain: String = (string, tag = "1"),
        version: i64 = (int64, tag = "2"),
    }
    Function {
        name: String = (string, tag = "1"),
        inputs: Vec<String> = (string, repeated, tag = "4"),
        outputs: Vec<String> = (string, repeated, tag = "5"),
        nodes: Vec<Bytes> = (bytes = "bytes", repeated, tag = "7"),
        opsets: Vec<Opset> = (message, repeated, tag = "9"),
        domain: String = (string, tag = "10"),
        defaults: Vec<Bytes> = (bytes = "bytes", repeated, tag = "11"),
        overload: String = (string, tag = "13"),
    }
    Graph {
        nodes: Vec<Bytes> = (bytes = "bytes", repeated, tag = "1"),
        initializers: Vec<Bytes> = (bytes = "bytes", repeated, tag = "5"),
        inputs: Vec<Bytes> = (bytes = "bytes", repeated, tag = "11"),
        outputs: Vec<Bytes> = (bytes = "bytes", repeated, tag = "12"),
        sparse_initializers: Vec<Bytes> = (bytes = "bytes", repeated, tag = "15"),
    }
    Node {
        inputs: Vec<String> = (string, repeated, tag = "1"),
        outputs: Vec<String> = (string, repeated, tag = "2"),
        name: String = (string, tag = "3"),
        operator: String = (string, tag = "4"),
        attributes: Vec<Bytes> = (bytes = "bytes", repeated, tag = "5"),
        domain: String = (string, tag = "7"),
        overload: String = (string, tag = "8"),
    }
    Attribute {
        name: String = (string, tag = "1"),
        float: f32 = (float, tag = "2"),
        int: i64 = (int64, tag = "3"),
        text: Bytes = (bytes = "bytes", tag = "4"),
        tensor: Bytes = (bytes = "bytes", tag = "5"),
        graph: Bytes = (bytes = "bytes", tag = "6"),
        floats: Vec<f32> = (float, repeated, tag = "7"),
        ints: Vec<i64> = (int64, repeated, tag = "8"),
        texts: Vec<String> = (string, repeated, tag = "9"),
        kind: i32 = (int32, tag = "20"),
        reference: String = (string, tag = "21"),
    }
    Tensor {
        shape: Vec<i64> = (int64, repeated, tag = "1"),
        dtype: i32 = (int32, tag = "2"),
        floats: Vec<f32> = (float, repeated, tag = "4"),
        ints: Vec<i32> = (int32, repeated, tag = "5"),
        longs: Vec<i64> = (int64, repeated, tag = "7"),
        name: String = (string, tag = "8"),
        raw: Option<Bytes> = (bytes = "bytes", optional, tag = "9"),
        doubles: Vec<f64> = (double, repeated, tag = "10"),
        unsigned: Vec<u64> = (uint64, repeated, tag = "11"),
        external: Vec<Entry> = (message, repeated, tag = "13"),
        location: i32 = (int32, tag = "14"),
        span: Vec<u64> = (uint64, repeated, tag = "1048576"),
    }
    Entry {
        key: String = (string, tag = "1"),
        value: String = (string, tag = "2"),
    }
    Value {
        name: String = (string, tag = "1"),
        kind: Option<Type> = (message, optional, tag = "2"),
    }
    Type {
        tensor: Option<TensorType> = (message, optional, tag = "1"),
    }
    TensorType {
        dtype: i32 = (int32, tag = "1"),
        shape: Option<Shape> = (message, optional, tag = "2"),
    }
    Shape {
        axes: Vec<Axis> = (message, repeated, tag = "1"),
    }
    Axis {
        size: Option<i64> = (int64, optional, tag = "1"),
        name: String = (string, tag = "2"),
    }
}
