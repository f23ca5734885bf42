"""The elementwise functions, against NumPy and SciPy."""

import itertools

import numpy as np
import pytest
from scipy import special

import declarations
import nativeops as nd
from abi import ALL, bfloat16

DTYPES = [dtype for dtype in ALL if dtype != bfloat16]
EDGES = np.array([0.0, -0.0, 0.5, -0.5, 1, -1, 2.5, -3.5, 7, 1e-30, 80, np.inf, -np.inf, np.nan])
FUNCTIONS = {op.name: len(op.inputs) for op in declarations.load().functions if not op.rust_type}
OTHERS = {
    "digamma": special.digamma,
    "erf": special.erf,
    "erfc": special.erfc,
    "lgamma": special.gammaln,
    "log_sigmoid": special.log_expit,
    "mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "relu": lambda x: np.maximum(x, 0),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "selu": lambda x: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x)),
    "sigmoid": special.expit,
    "silu": lambda x: x * special.expit(x),
    "softplus": lambda x: np.logaddexp(0, x),
    "softsign": lambda x: x / (1 + abs(x)),
}


def values(dtype):
    if dtype.kind == "f":
        return EDGES.astype(dtype)
    ends = [np.iinfo(dtype).min, np.iinfo(dtype).max] if dtype.kind != "b" else []
    return np.concatenate([np.array([0, 1, 2, 5, -1, -7]).astype(dtype), np.array(ends, dtype)])


def assert_like(actual, expected, ulps=8):
    actual = actual.numpy()
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind == "f":
        info = np.finfo(expected.dtype)
        np.testing.assert_allclose(actual, expected, rtol=ulps * float(info.eps), atol=float(info.tiny))
    else:
        np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - OTHERS.keys()))
def test_a_name_of_numpys_gives_its_dtype_and_values_or_is_refused_as_there(name):
    for dtypes in itertools.product(DTYPES, repeat=FUNCTIONS[name]):
        inputs = [values(dtypes[0])[:, None], *map(values, dtypes[1:])]
        common = np.result_type(*dtypes)
        if name in ("floor_divide", "remainder", "fmod", "reciprocal") and common.kind != "f":
            inputs[-1] = inputs[-1][inputs[-1] != 0]
        if name == "pow" and common.kind != "f":
            inputs[1] = inputs[1][(inputs[1] >= 0) & (inputs[1] < 9)]
        if name == "nextafter" and all(np.result_type(dtype, "f2") == "f2" for dtype in dtypes):
            continue
        try:
            expected = getattr(np, name)(*inputs)
        except TypeError:
            with pytest.raises(TypeError):
                getattr(nd, name)(*inputs)
            continue
        actual = getattr(nd, name)(*inputs)
        if name == "round" and common.kind == "b":
            expected = inputs[0]
        if name == "floor_divide":
            # The array API standard keeps an infinite dividend infinite, where NumPy gives NaN.
            expected = (
                np.where(np.isinf(inputs[0]), np.divide(*inputs), expected).astype(common)
                if common.kind == "f"
                else expected
            )
        assert_like(actual, expected)
        if expected.dtype.kind == "f" and name not in ("maximum", "minimum", "fmax", "fmin"):
            zeros = expected == 0
            np.testing.assert_array_equal(np.signbit(actual.numpy()[zeros]), np.signbit(expected[zeros]))


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_other_functions(name, dtype):
    x = np.array([-6.25, -0.5, 0.125, 3, 20, np.nan], dtype)
    assert_like(getattr(nd, name)(x), OTHERS[name](x.astype(float)).astype(dtype), ulps=128)


def test_rectifiers_with_parameters():
    x = np.linspace(-4, 4, 33)
    for actual, expected in [
        (nd.gelu(x), x * special.ndtr(x)),
        (nd.gelu(x, form="tanh"), x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) / 2),
        (nd.gelu(x, form="sigmoid"), x * special.expit(1.702 * x)),
        (nd.leaky_relu(x, 0.25), np.where(x < 0, x / 4, x)),
        (nd.elu(x, 2), np.where(x < 0, 2 * np.expm1(x), x)),
        (nd.softmax(x.reshape(3, 11), 0), special.softmax(x.reshape(3, 11), 0)),
    ]:
        np.testing.assert_allclose(actual, expected, rtol=1e-10)


@pytest.mark.parametrize(
    "bounds", [(1, 5), (None, 2.5), (0.5, None), (None, None), (5, 1), (np.nan, 3), ([0, 2, 4], 6)]
)
@pytest.mark.parametrize("dtype", ["u1", "i8", "f4"])
def test_clip(bounds, dtype):
    x = np.array([[0], [3], [9]], dtype)
    assert_like(nd.clip(x, *bounds), np.clip(x, *bounds))


def test_only_a_python_number_is_weak():
    small = nd.asarray([100], "int8")
    assert [(small * y).dtype for y in (2, np.int64(2), nd.asarray(2), np.array(2.0, "f4"), 2.0)] == [
        "int8",
        "int64",
        "int64",
        "float32",
        "float64",
    ]
    assert nd.maximum(0, [-0.5, 0.5, 1.7]).tolist() == [0, 0.5, 1.7]
    assert ((small == 300).tolist(), (small > -300).tolist(), (small / 400).tolist()) == ([False], [True], [0.25])
    assert (nd.asarray([1.0]) * 2**70).tolist() == [2.0**70]
    for huge, error in [(300, nd.Error), (2**70, OverflowError)]:
        with pytest.raises(error, match=str(huge)):
            small + huge
    with pytest.raises(nd.Error, match="no negative integer power"):
        small**-1
