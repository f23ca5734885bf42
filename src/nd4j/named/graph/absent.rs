//! Ops that ND4J's catalogue lists but that compute nothing here. They are listed too, since saved graphs name them by
//! hash, and each refuses with its reason.

use crate::error::fail;
use crate::nd4j::named::NamedOp;

macro_rules! absent {
    ($name:expr, $reason:literal) => {
        NamedOp::declared($name, None, concat!("Refused: ", $reason, "."), |_| fail!(Unsupported, $reason)).relaxed()
    };
}

const fn control_flow(name: &'static str) -> NamedOp {
    absent!(name, "control flow means something only inside a graph executor, and SameDiff runs it in Java")
}

const fn tensor_list(name: &'static str) -> NamedOp {
    absent!(name, "a tensor list means something only inside a graph executor, and SameDiff keeps it in Java")
}

const fn upstream_test(name: &'static str) -> NamedOp {
    absent!(name, "this op exists only for libnd4j's tests of itself")
}

pub const OPS: &[NamedOp] = &[
    control_flow("While").synonyms(&["while"]).in_place().unhashed(),
    control_flow("Conditional").synonyms(&["cond"]).in_place().unhashed(),
    control_flow("Scope").synonyms(&["scope"]).in_place().unhashed(),
    control_flow("Return").synonyms(&["return"]).in_place().unhashed(),
    control_flow("invoke").inputs(2).outputs(2),
    tensor_list("create_list")
        .synonyms(&["TensorArrayCreateV3", "TensorArrayV3", "tensorarraycreatev3", "tensorarrayv3"])
        .inputs(-2)
        .outputs(2)
        .ints(-2),
    tensor_list("clone_list").synonyms(&["TensorArrayIdentityV3", "tensorarrayidentityv3"]),
    tensor_list("delete_list").inputs(-2).ints(-2),
    tensor_list("gather_list").synonyms(&["TensorArrayGatherV3", "tensorarraygatherv3"]).inputs(2).ints(-2),
    tensor_list("pick_list").ints(-2),
    tensor_list("read_list").synonyms(&["TensorArrayReadV3", "tensorarrayreadv3"]),
    tensor_list("scatter_list").synonyms(&["TensorArrayScatterV3", "tensorarrayscatterv3"]).ints(-2),
    tensor_list("size_list").synonyms(&["TensorArraySizeV3", "tensorarraysizev3"]),
    tensor_list("split_list").synonyms(&["TensorArraySplitV3", "tensorarraysplitv3"]).inputs(2).ints(-2),
    tensor_list("stack_list").synonyms(&["TensorArrayConcatV3", "tensorarrayconcatv3"]),
    tensor_list("unstack_list"),
    tensor_list("write_list").synonyms(&["TensorArrayWriteV3", "tensorarraywritev3"]).inputs(2).ints(-2),
    upstream_test("test_output_reshape").in_place(),
    upstream_test("test_scalar"),
    upstream_test("testcustom").ints(-1),
    upstream_test("testop2i2o").synonyms(&["TestOp2i2o"]).inputs(2).outputs(2).in_place(),
    upstream_test("testreduction").ints(-1),
];
