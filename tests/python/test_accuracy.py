"""The error of the vectorised float64 functions, against long double. `tests/accuracy.rs` does float32."""

import numpy as np
import pytest
from scipy import special

import nativeops as nd

EXACT = {
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "expm1": np.expm1,
    "log1p": np.log1p,
    "sin": np.sin,
    "cos": np.cos,
}
# The bound for these is 4 ULP, not 3. SciPy's erf is a float64, so it has an error of its own.
LOOSER = {"tan": np.tan, "sinh": np.sinh, "cosh": np.cosh, "erf": lambda x: special.erf(x.astype("f8"))}
LOOSER |= {f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}


@pytest.mark.parametrize("op", EXACT | LOOSER)
def test_within_bounds(op):
    random = np.random.default_rng(0)
    spread = [random.uniform(-reach, reach, 200_000) for reach in (0.1, 1, 3, 40, 750, 1e6)]
    spread.append(np.arange(-600_000, 600_000, 7) * (np.pi / 2))
    any_bits = random.integers(0, 2**64, 200_000, "u8").view("f8")
    x = np.concatenate([*spread, any_bits, 1 + spread[0], [0, 5e-324, 709.78, -745.1, np.inf, -np.inf]])
    exact, actual = (EXACT | LOOSER)[op](x.astype(np.longdouble)), nd.run(op, x).numpy()
    finite = np.isfinite(exact.astype("f8"))
    np.testing.assert_array_equal(actual[~finite], exact[~finite].astype("f8"))
    assert (abs(actual - exact) / np.spacing(abs(exact.astype("f8"))))[finite].max() <= 3 + (op in LOOSER)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_signed_zeros_and_the_corners_of_atan2(dtype):
    zeros = np.array([0.0, -0.0], dtype)
    for op in ["sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf", "expm1", "log1p"]:
        assert nd.run(op, zeros).numpy().tobytes() == zeros.tobytes(), op
    y, x = np.meshgrid(*[np.array([0.0, -0.0, 2, -2, np.inf, -np.inf, np.nan], dtype)] * 2)
    actual, expected = nd.run("tf_atan2", y, x).numpy(), np.arctan2(y, x)
    np.testing.assert_allclose(actual, expected, rtol=3 * np.finfo(dtype).eps)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()
