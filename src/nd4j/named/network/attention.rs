//! Attention.

use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::network::attention::{PaddedAttention, PaddedAttentionGradient};
use crate::ops::network::attention_heads::{MultiHeadAttention, MultiHeadAttentionGradient};

named! {
    /// i0: 0 for a scale of 1. i1: show_weights.
    "dot_product_attention": PaddedAttention .inputs(3) .outputs(-1) .ints(2)
        => |call| call.run(PaddedAttention { scale: scale(call), show_weights: call.ints[1] != 0 });
    "dot_product_attention_bp": PaddedAttentionGradient .inputs(4) .outputs(3) .ints(1)
        => |call| call.run(PaddedAttentionGradient { scale: scale(call) });
    /// As `dot_product_attention`.
    "multi_head_dot_product_attention": MultiHeadAttention .inputs(7) .outputs(-1) .ints(2)
        => |call| call.run(MultiHeadAttention { scale: scale(call), show_weights: call.ints[1] != 0 });
    "multi_head_dot_product_attention_bp": MultiHeadAttentionGradient .inputs(8) .outputs(7) .ints(1)
        => |call| call.run(MultiHeadAttentionGradient { scale: scale(call) });
}

fn scale(call: &Call<'_>) -> Option<f64> {
    (call.ints[0] == 0).then_some(1.0)
}
