//! Arrays of one value, and identity matrices.

use crate::array::Array;
use crate::dtype::{DType, Scalar, bf16, f16, refused};
use crate::error::{Result, fail};
use crate::iter::{self, scalar};
use crate::layout::{self, Dims, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::shape::reshape::leading_order;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "zeros_as",
        "Zeros in the shape of the input, and in dtype d0 or else its own.",
        like_input,
        fill_with::<0>,
    )
    .synonyms(&["zeros_like", "zeroslike"])
    .overlap_safe(),
    Op::new("ones_as", "As `zeros_as`, with ones.", like_input, fill_with::<1>).overlap_safe(),
    Op::new(
        "fill",
        "An array with the shape in input 0, full of input 1 in its dtype, else of t0 as float32, else of i0 as int32 \
         or, if that cannot hold it, int64.",
        |call| outline(call.dtype_or(value(call)?.1), &call.input_shape(0)?, Order::C),
        fill,
    )
    .floats(-2)
    .overlap_safe(),
    Op::new(
        "fill_as",
        "An array like input 0, full of input 1, else t0, else i0.",
        |call| value(call).and_then(|_| call.like_inputs(1)),
        fill,
    )
    .synonyms(&["fill_like", "filllike"])
    .in_place()
    .overlap_safe(),
    Op::new(
        "create",
        "Zeros with the shape in input 0, in order i0 (99 is 'c', 102 is 'f') and the dtype with code i1.",
        create_shape,
        fill_with::<0>,
    )
    .ints(1)
    .overlap_safe(),
    Op::new(
        "eye",
        "Identity matrices. The inputs, or else the integer arguments, list the rows, the columns (as many) and any \
         batch sizes, after an optional -99 or -102 for the order. t0 is the code of the dtype (float32).",
        eye_shape,
        eye,
    )
    .inputs(-2)
    .floats(-2)
    .ints(-2)
    .overlap_safe(),
    Op::new(
        "min_max_datatype",
        "The greatest finite value of the dtype with code i0. If i1 is 0, the least integer, or the least positive \
         normal float.",
        |call| limit(call).and_then(|_| outline(DType::from_code(call.ints[0])?, &[], Order::C)),
        |call, outputs| iter::fill(&outputs[0], limit(call)?),
    )
    .inputs(-2)
    .ints(2),
];

fn like_input(call: &Call<'_>) -> Result<Outlines> {
    call.like_first(call.dtype_or(call.inputs[0].dtype()))
}

fn fill_with<const VALUE: i64>(_: &Call<'_>, outputs: &[Array]) -> Result<()> {
    iter::fill(&outputs[0], Scalar::Int(VALUE))
}

/// The value to fill with, and the dtype that it suggests.
fn value(call: &Call<'_>) -> Result<(Scalar, DType)> {
    Ok(match (call.inputs, call.floats, call.ints, call.bools) {
        ([_, value, ..], ..) => (scalar(value)?, value.dtype()),
        (_, &[value, ..], ..) => (Scalar::Float(value), DType::F32),
        (.., &[value, ..], _) => {
            (Scalar::Int(value), if i32::try_from(value).is_ok() { DType::I32 } else { DType::I64 })
        }
        (.., &[value, ..]) => (Scalar::Int(value.into()), DType::Bool),
        _ => fail!(Argument, "the value is missing: give input 1, t0 or i0"),
    })
}

fn fill(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    iter::fill(&outputs[0], value(call)?.0)
}

fn create_shape(call: &Call<'_>) -> Result<Outlines> {
    // One of Java's constructors puts the order that was asked for behind a default pair.
    let (order, dtype) = match *call.ints {
        [.., order, code] => (order, DType::from_code(code)?),
        _ => (call.ints[0], call.dtype_or(DType::F32)),
    };
    outline(dtype, &call.input_shape(0)?, Order::from_char(order)?)
}

fn eye_shape(call: &Call<'_>) -> Result<Outlines> {
    let mut listed = Vec::new();
    for index in 0..call.inputs.len() {
        listed.extend(call.input_list(index)?);
    }
    // With rows and columns as inputs, Java still sends the batch sizes behind two integer arguments.
    listed.extend(call.ints.iter().skip(listed.len()));
    let (order, sizes) = leading_order(&listed);
    let shape = match layout::sizes(sizes)?[..] {
        [] => fail!(Argument, "the number of rows is missing"),
        [rows] => Dims::from_elem(rows, 2),
        [rows, columns, ref batch @ ..] => batch.iter().copied().chain([rows, columns]).collect(),
    };
    let dtype = call.floats.first().map_or(Ok(call.dtype_or(DType::F32)), |&code| DType::from_code(code as i64))?;
    outline(dtype, &shape, order.unwrap_or(Order::C))
}

fn eye(_: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (output, rows) = (&outputs[0], outputs[0].rank() - 2);
    let (shape, strides) = (output.shape(), output.layout().strides());
    let diagonals = Layout::new(
        &[&shape[..rows], &[shape[rows].min(shape[rows + 1])]].concat(),
        &[&strides[..rows], &[strides[rows].wrapping_add(strides[rows + 1])]].concat(),
    )?;
    iter::fill(output, Scalar::Int(0))?;
    iter::fill(&output.view(diagonals, 0)?, Scalar::Int(1))
}

/// The least and the greatest finite value of `dtype`.
pub fn finite_range(dtype: DType) -> Result<[Scalar; 2]> {
    let symmetric = |greatest: f64| [-greatest, greatest].map(Scalar::Float);
    Ok(match dtype {
        DType::F16 => symmetric(f16::MAX.into()),
        DType::BF16 => symmetric(bf16::MAX.into()),
        DType::F32 => symmetric(f32::MAX.into()),
        DType::F64 => symmetric(f64::MAX),
        DType::Bool => [0, 1].map(Scalar::Int),
        _ if dtype.is_unsigned() => [0, u64::MAX >> (64 - 8 * dtype.width())].map(Scalar::Unsigned),
        _ if dtype.is_integer() => [i64::MIN, i64::MAX].map(|end| Scalar::Int(end >> (64 - 8 * dtype.width()))),
        _ => return Err(refused(dtype)),
    })
}

fn limit(call: &Call<'_>) -> Result<Scalar> {
    let dtype = DType::from_code(call.ints[0])?;
    let [least, greatest] = finite_range(dtype)?;
    Ok(match dtype {
        _ if call.ints[1] != 0 => greatest,
        DType::F16 => Scalar::Float(f16::MIN_POSITIVE.into()),
        DType::BF16 | DType::F32 => Scalar::Float(f32::MIN_POSITIVE.into()),
        DType::F64 => Scalar::Float(f64::MIN_POSITIVE),
        _ => least,
    })
}
