"""The error of the vectorised float64 functions, against long double. `tests/accuracy.rs` does float32."""

import numpy as np
import pytest

import nativeops as nd

EXACT = {
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "expm1": np.expm1,
    "log1p": np.log1p,
}


@pytest.mark.parametrize("op", EXACT)
def test_within_three_ulp(op):
    random = np.random.default_rng(0)
    spread = [random.uniform(-reach, reach, 200_000) for reach in (0.1, 1, 3, 40, 750)]
    any_bits = random.integers(0, 2**64, 200_000, "u8").view("f8")
    x = np.concatenate([*spread, any_bits, 1 + spread[0], [0, 5e-324, 709.78, -745.1, np.inf, -np.inf]])
    exact, actual = EXACT[op](x.astype(np.longdouble)), nd.run(op, x).numpy()
    finite = np.isfinite(exact.astype("f8"))
    np.testing.assert_array_equal(actual[~finite], exact[~finite].astype("f8"))
    assert (abs(actual - exact) / np.spacing(abs(exact.astype("f8"))))[finite].max() <= 3
