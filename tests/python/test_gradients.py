"""Checks every `_bp` and `_grad` op against central differences of its forward op."""

import numpy as np
import pytest

from abi import Nothing, threads
from cases import CASES, listed
from layouts import LAYOUTS, arranged, assert_only_view_written, garbage, sample
from named import Gradient, catalogue, hash_of

STEP = 1e-6
PROBED_ELEMENTS = 24


def checked(case, outputs):
    """Pairs of a forward input's number and its gradient."""
    numbers = range(len(outputs)) if case.of is None else case.of
    return [(number, output) for number, output in zip(numbers, outputs, strict=True) if number is not None]


def directions(shape):
    """Some single elements, then all at once."""
    size = int(np.prod(shape))
    for index in np.random.default_rng(0).permutation(size)[:PROBED_ELEMENTS]:
        yield (np.arange(size) == index).reshape(shape)
    yield sample(*shape, low=-1, high=1, seed=200)


def assert_close(actual, expected, tolerance):
    scale = np.abs(expected).max(initial=1)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale, equal_nan=False)


@pytest.mark.parametrize("case", listed(Gradient))
def test_gradients_match_finite_differences(case):
    forward, incoming, inputs = case.prepared()

    def loss(number, shift):
        outputs = case.run_forward([np.asarray(x + shift) if k == number else x for k, x in enumerate(forward)])
        return sum((outputs[k] * dy).sum() for k, dy in incoming.items())

    gradients = checked(case, case.results(inputs))
    assert gradients
    for number, gradient in gradients:
        assert (gradient.dtype, gradient.shape) == (np.float64, forward[number].shape)
        steps = [STEP * direction for direction in directions(gradient.shape)]
        differences = [(loss(number, step) - loss(number, -step)) / (2 * STEP) for step in steps]
        assert_close([(gradient * step).sum() / STEP for step in steps], differences, case.tolerance)


@pytest.mark.parametrize("case", listed(Gradient))
def test_gradients_do_not_depend_on_layout_or_precision(case):
    _, _, inputs = case.prepared()
    expected = case.results(inputs)
    for turn, (dtype, tolerance) in enumerate([("f8", 1e-11)] * len(LAYOUTS) + [("f4", 1e-3)] * 2):
        layouts = (LAYOUTS[(turn + k * (turn % 2)) % len(LAYOUTS)] for k in range(len(inputs) + len(expected)))
        given = [x.astype(dtype) if isinstance(x, np.ndarray) and x.dtype == "f8" else x for x in inputs]
        given = [arranged(np.asarray(x) if np.isscalar(x) else x, next(layouts)) for x in given]
        outputs = [
            Nothing(dtype) if shape is None else garbage(shape, dtype, next(layouts))
            for dtype, shape, _ in case.shapes(given)
        ]
        case.execute(given, outputs)
        for (_, output), (_, values) in zip(checked(case, outputs), checked(case, expected), strict=True):
            assert output.dtype == dtype
            assert_close(output, values, tolerance)
            assert_only_view_written(output)


@pytest.mark.parametrize("case", listed(Gradient))
def test_gradients_have_the_same_bits_on_one_and_two_threads(case):
    _, _, inputs = case.prepared()
    results = []
    for count in (1, 2):
        with threads(count, threshold=1):
            results.append([output.tobytes() for _, output in checked(case, case.results(inputs))])
    assert results[0] == results[1]


def test_every_gradient_op_has_an_entry():
    covered = {hash_of(case.op) for case in CASES if isinstance(case, Gradient)}
    assert [name for name in catalogue() if name.endswith(("_bp", "_grad")) and hash_of(name) not in covered] == []
