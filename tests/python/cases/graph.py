import numpy as np

from abi import ALL, FLOATS, Nothing
from layouts import sample
from named import Case, Refusal

LISTS = ["create", "clone", "delete", "gather", "pick", "read", "scatter", "size", "split", "stack", "unstack", "write"]
TESTS = ["test_output_reshape", "test_scalar", "testcustom", "testop2i2o", "testreduction"]

# The ops that are listed but refuse every call, and their reasons.
ABSENT = {
    **dict.fromkeys(["While", "Conditional", "Scope", "Return", "invoke"], "control flow .* graph executor"),
    **{f"{name}_list": "tensor list .* graph executor" for name in LISTS},
    **dict.fromkeys(TESTS, "libnd4j's tests"),
}

CASES = [
    Case("stop_gradient", [sample(2, 3)], lambda x: x, dtypes=ALL),
    Case("expose", [sample(2, 3), np.arange(2)], lambda *x: x),
    Case("noop", [sample(2, 3)], lambda x: x, stock="writes nothing"),
    Case("noop", [], lambda: Nothing(bool)),
    Case("Switch", [sample(2), np.array(True)], lambda x, _: [0 * x, x]),
    Case("Switch", [sample(2), np.array(False)], lambda x, _: [x, 0 * x]),
    Case("Assert", [np.array(True)], lambda x: x, stock="writes nothing"),
    Refusal("Assert", [np.array([True, False])], "element 1 .* is false"),
    Case("check_numerics", [sample(2, 3), np.array(0)], lambda x, _: x, dtypes=FLOATS),
    Refusal("check_numerics", [np.array([1, np.inf]), np.array(0)], "element 1 .* is inf"),
    Case("is_numeric_tensor", [sample(2)], lambda x: x.dtype != bool, dtypes=ALL),
    Case("print_variable", [sample(2)], lambda _: np.int32(0)),
    Case("print_affinity", [sample(2)], lambda _: np.int32(0)),
]
