"""Numbered reductions whose inputs and answer fit the dtype, though a sum, a power or a conversion does not."""

import itertools

import numpy as np
import pytest

import numbered
from abi import threads
from layouts import arranged, assert_matches, garbage, sample
from named import Call
from references.reductions import REDUCTIONS

# The degree to which each result grows with its inputs.
DEGREES = dict.fromkeys(["Mean", "AMean", "Norm2", "NormFrobenius", "NormP", "EuclideanDistance"], 1)
DEGREES |= {"SummaryStatsStandardDeviation": 1, "CosineSimilarity": 0, "CosineDistance": 0, "JaccardDistance": 0}


def reduced(name, inputs, axes, params=(), z=None):
    family, number, _ = numbered.find(name)
    z = garbage(inputs[0].sum(axes).shape, inputs[0].dtype) if z is None else z
    if family == "reduce3":
        numbered.reduce3(number, *inputs, z, axes)
    else:
        numbered.reduce(family, number, *inputs, z, axes, params)
    return z


@pytest.mark.parametrize("name", DEGREES)
def test_each_slice_may_have_any_scale(name):
    family = numbered.find(name)[0]
    function, params, *_ = REDUCTIONS[family][name]
    greatest = 2.0 ** (1020 if DEGREES[name] == 0 or "Mean" in name else 1010)
    for extreme, length, layout in itertools.product([2.0**540, 2.0**-570, greatest], (3, 9000), "cf"):
        scales = np.resize([1, extreme, 1], 20)
        values = [sample(20, length, low=1, seed=seed) for seed in range(1 + (family == "reduce3"))]
        inputs = [arranged(x * scales[:, None], layout) for x in values]
        with threads(2, threshold=64):
            z = reduced(name, inputs, (1,), params)
        assert_matches(z / scales ** DEGREES[name], function(*values, *map(np.float64, params)), 64, 1)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("p", [400, -400])
def test_a_norm_with_a_large_exponent(dtype, p):
    x = np.array([[30] * 4, [2.0**-5] * 4], dtype)
    assert_matches(reduced("NormP", [x], (1,), [p]), x[:, 0].astype(float) * 4 ** (1 / p), 4)


def test_scales_that_differ_between_the_operands():
    x, y = np.array([3, 4]) * 1e200, np.array([4, 3]) * 1e-200
    assert_matches(reduced("CosineSimilarity", [x, y], None), 0.96, 4)
    x, y = np.array([1e300, 3e-200, 0]), np.array([1e300, 0, 4e-200])
    assert_matches(reduced("EuclideanDistance", [x, y], None), 5e-200, 4)


def test_zeros_nan_and_infinities_beside_extreme_values():
    x = np.array([[0, 0], [3e200, 4e200], [np.nan, 1e200], [np.inf, 1e-200], [5e-324, 0]])
    assert_matches(reduced("Norm2", [x], (1,)), np.hypot(*x.T), 2)


def test_the_output_may_be_part_of_an_extreme_input():
    x = np.array([[3e200, 4e200], [3e-200, 4e-200]])
    assert_matches(reduced("Norm2", [x], (1,), z=x[:, 0]), [5e200, 5e-200], 2)


@pytest.mark.parametrize("dtype", ["i8", "u8"])
def test_distances_of_wide_integers_take_exact_differences(dtype):
    x = np.full((20, 2), 2**62, dtype)
    for name, answer in [("ManhattanDistance", 7), ("EuclideanDistance", 5)]:
        for layout in "cf":
            inputs = [arranged(x + np.array(offsets, dtype), layout) for offsets in ([3, 0], [0, 4])]
            assert_matches(reduced(name, inputs, (1,), z=garbage((20,), "f8")), np.full(20, answer))


@pytest.mark.parametrize(("mode", "answer"), [(0, False), (1, True), (6, False), (7, True)])
def test_the_least_integer_is_far_from_zero(mode, answer):
    z = garbage((1,), bool)
    numbered.transform("transform_bool", 5, np.array([-(2**63)]), z, [0, 0, mode])
    assert z[0] == answer


def test_a_wide_operand_is_not_cut_for_a_wide_output():
    x, y, z = np.array([1], "i4"), np.array([2**53]), garbage((1,), "i8")
    Call("add").execute([x, y], [z])
    assert z[0] == 2**53 + 1
