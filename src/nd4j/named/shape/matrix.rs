//! Diagonals and triangles.

use crate::dtype::DType;
use crate::error::Result;
use crate::nd4j::named::named;
use crate::nd4j::{Call, ordered};
use crate::ops::Outlines;
use crate::ops::shape::diagonal::{DiagEmbed, DiagExtract, DiagReplace, DiagSum};
use crate::ops::shape::triangle::{Band, Tri, Triu, TriuGradient};
use crate::{iter, layout};

named! {
    /// With whole, but a scalar, a row or a column counts as a vector.
    "diag": DiagEmbed .synonyms(&["MatrixDiag"]) => |call| {
        let x = &call.inputs[0];
        let is_vector = matches!(x.shape(), [] | [1, _] | [_, 1]);
        let values = if is_vector { iter::reshape(x, &[x.len()])? } else { x.clone() };
        call.run_as(DiagEmbed { whole: true }, &[values], ordered(x.layout().order()))
    };
    /// With whole.
    "diag_part": DiagExtract .synonyms(&["DiagPart"]) => |call| call.run(DiagExtract { whole: true });
    "matrix_diag": DiagEmbed => |call| call.run(DiagEmbed { whole: false });
    "matrix_diag_part": DiagExtract => |call| call.run(DiagExtract { whole: false });
    "matrix_set_diag": DiagReplace .synonyms(&["MatrixSetDiag"]) .inputs(2) => |call| call.run(DiagReplace {});
    "trace": DiagSum => |call| call.run(DiagSum {});

    /// i0: n_rows. i1: n_cols (i0). i2: k. d0: dtype (float32).
    "tri": Tri .inputs(-2) .ints(1) => |call| {
        let sizes = layout::sizes(&[call.ints[0], call.int_or(1, call.ints[0])])?;
        call.run(Tri { n_rows: sizes[0], n_cols: sizes[1], k: call.int_or(2, 0), dtype: call.dtype_or(DType::F32) })
    };
    /// i0: k.
    "triu": Triu => |call| call.run(Triu { k: call.int_or(0, 0) });
    "triu_bp": TriuGradient .inputs(2) => |call| call.run(TriuGradient { k: call.int_or(0, 0) });
    /// Keeps i0 diagonals below the main one and i1 above it. A negative count keeps all. The counts may be inputs 1
    /// and 2.
    "matrix_band_part": Band .synonyms(&["band_part"]) .in_place() => band_part;
}

fn band_part(call: &Call<'_>) -> Result<Outlines> {
    let count = |index: usize| {
        let count = if call.inputs.len() > 1 { call.input_int(1 + index) } else { call.int(index) };
        count.map(|count| if count < 0 { i64::MAX } else { count })
    };
    call.run(if call.runs() { Band { first: -count(0)?, last: count(1)? } } else { Band::default() })
}
