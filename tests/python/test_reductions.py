"""Every reduction against its reference, crossed with dtype, axes, layout and threads."""

import itertools

import numpy as np
import pytest

import numbered
from abi import ALL, ALL_AXES, BOOL, FLOATS, Nothing, threads
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, computed_in, garbage, sample
from references.elementwise import saturated
from references.reductions import REDUCTIONS

OPS = [pytest.param(*op, id=f"{op[0]}-{op[2]}") for op in numbered.members(*REDUCTIONS)]
F32, F64 = FLOATS[:2]


class Subject:
    """One op in one dtype."""

    def __init__(self, family, number, name, dtype):
        self.family, self.number, self.name, self.dtype = family, number, name, dtype
        self.reference = REDUCTIONS[family][name]
        results = {"reduce_same": dtype, "reduce_bool": BOOL, "reduce_long": "i8", "index_reduce": "i8"}
        self.result = np.dtype(results.get(family, dtype if dtype in FLOATS else F64))

    def inputs(self, shape):
        low, high = {"Prod": (0.9, 1.1), "LogEntropy": (0.01, 0.99)}.get(self.name, (-9, 9))
        if "Entropy" in self.name or "Benchmark" in self.name or "Jaccard" in self.name:
            low, high = max(low, 0.01), 1.5 if "Benchmark" in self.name else high
        values = [sample(*shape, low=low, high=high, seed=seed) for seed in range(1 + (self.family == "reduce3"))]
        if low == -9:
            for x in values:
                x.flat[::3] = np.rint(x.flat[::3])
        elif self.name == "Prod" and self.dtype not in FLOATS:
            values = [np.rint(sample(*shape)) * 2 + 1]
        return [as_dtype(x, self.dtype) for x in values]

    def expected(self, inputs, axes):
        rank = inputs[0].ndim
        axes = sorted({axis % rank for axis in axes}) if axes else range(rank)
        kept = [axis for axis in range(rank) if axis not in axes]
        shape = [inputs[0].shape[axis] for axis in kept]
        rows = [computed_in(x).transpose([*kept, *axes]).reshape(int(np.prod(shape)), -1) for x in inputs]
        held_in = self.result if self.family in ("reduce_float", "reduce3") else self.dtype
        constants = [computed_in(np.array(p).astype(held_in)) for p in self.reference.params]
        return np.asarray(self.reference.function(*rows, *constants)).reshape(shape)

    def run(self, inputs, z, axes):
        params = self.reference.params
        if self.family == "reduce3":
            numbered.reduce3(self.number, *inputs, z, axes, (0, 0, *params) if params and axes is None else params)
        else:
            numbered.reduce(self.family, self.number, *inputs, z, axes, params)

    def check(self, z, expected):
        if self.reference.ulps < 0 and z.dtype in FLOATS:
            np.testing.assert_allclose(
                z.astype(float), expected.astype(z.dtype).astype(float), 1e-5 if z.itemsize > 2 else 1e-2, 1e-4
            )
        elif self.reference.ulps < 0:
            assert_matches(z, saturated(expected, z.dtype))
        else:
            # Everything accumulates in float64, so narrower results are rounded once.
            ulps = self.reference.ulps if z.dtype == F64 else min(self.reference.ulps, 1)
            assert_matches(z, expected, ulps, self.reference.scale if z.dtype == F64 else 1e-6 * self.reference.scale)

    def verify(self, inputs, axes, layouts=("c", "c", "c")):
        expected = self.expected(inputs, axes)
        z = garbage(expected.shape, self.result, layouts[2])
        self.run(list(map(arranged, inputs, layouts)), z, axes)
        self.check(z, expected)
        bits = z.tobytes()
        assert_only_view_written(z)
        return bits


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_values_in_every_dtype_and_layout(family, number, name):
    for turn, dtype in enumerate(ALL):
        subject = Subject(family, number, name, dtype)
        inputs = subject.inputs((17, 3, 35))
        for step, axes in enumerate([None, [ALL_AXES], [0], [1], [-1], [2, 0], [0, 1], [1, 2, 1]]):
            mixed = [LAYOUTS[(turn + step + k) % len(LAYOUTS)] for k in range(3)]
            for layouts in (("c", "c", "c"), mixed):
                expected = subject.expected(inputs, None if axes == [ALL_AXES] else axes)
                z = garbage(expected.shape, subject.result, layouts[2])
                subject.run(list(map(arranged, inputs, layouts)), z, axes)
                subject.check(z, expected)
                assert_only_view_written(z)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_long_and_short_axes_give_the_same_bits_on_one_and_two_threads(family, number, name):
    for shape, dtype, layout in [
        ((3, 9001), F32, "c"),
        ((1100, 37), F64, "f"),
        ((150, 1030), F32, "c"),
        ((300, 90), FLOATS[2], "block"),
        ((1, 1), F32, "c"),
    ]:
        subject = Subject(family, number, name, dtype)
        if name == "Prod" and dtype not in (F32, F64):
            continue
        inputs = subject.inputs(shape)
        for axes in (None, [0], [1]):
            expected, results = subject.expected(inputs, axes), []
            for count in (1, 2):
                z = garbage(expected.shape, subject.result)
                with threads(count, threshold=64):
                    subject.run([arranged(x, layout) for x in inputs], z, axes)
                results.append(z)
            assert results[0].tobytes() == results[1].tobytes()
            if name != "Prod" or axes:
                subject.check(results[0], expected)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_nan_and_infinities(family, number, name):
    for dtype in FLOATS:
        subject = Subject(family, number, name, dtype)
        inputs = subject.inputs((40, 40))
        x = inputs[0]
        x[0, 0] = x[1, 5] = x[2, 39] = x[3, :] = x[:, 3] = x[7, 0] = np.nan
        x[4, 9], x[5, 9], x[6, 11], x[7, 1:] = np.inf, -np.inf, np.inf, -np.inf
        x[8:, 3] = 1
        for axes, layout in itertools.product([None, [0], [1]], "cf"):
            subject.verify(inputs, axes, (layout, "c", "c"))


@pytest.mark.parametrize("name", ["Max", "Min", "AMax", "AMin", "NormMax"])
def test_an_extreme_is_nan_only_for_want_of_a_number(name):
    x = np.full((9000, 5), np.nan)
    x[8999, 1], x[300, 2], x[8000:8002, 3], x[5000, 4] = -3, -np.inf, (2, 5), np.inf
    for dtype, layout, axes in itertools.product(FLOATS, "cf", [None, [0], [1]]):
        for part in (x, x[:, :1], np.tile(x[::50], 8)):
            Subject(*numbered.find(name), dtype).verify([part.astype(dtype)], axes, (layout, "c", "c"))


@pytest.mark.parametrize("name", ["Entropy", "LogEntropy", "ShannonEntropy"])
def test_an_impossible_outcome_adds_no_entropy(name):
    x = np.array([[0.5, 0.5, 0], [0, 0.25, 0.75], [0, 0.25, 0.25]])
    for dtype, axes in itertools.product(FLOATS, [None, [0], [1]]):
        Subject(*numbered.find(name), dtype).verify([x.astype(dtype)], axes)


EMPTY = {
    "Prod": 1,
    "Mean": np.nan,
    "Max": -np.inf,
    "Min": np.inf,
    "All": 1,
    "IsFinite": 1,
    "FirstIndex": -1,
    "LastIndex": -1,
}
EMPTY |= dict.fromkeys(["CosineSimilarity", "CosineDistance", "JaccardDistance", "SimpleHammingDistance"], np.nan)
EMPTY |= dict.fromkeys(["AMean", "SummaryStatsVariance", "SummaryStatsStandardDeviation"], np.nan)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_empty_inputs(family, number, name):
    subject = Subject(family, number, name, F32)
    for x, axes, shape in [
        (Nothing(), None, ()),
        (np.zeros((0, 3), F32), [0], (3,)),
        (np.zeros((0, 3), F32), [1], (0,)),
    ]:
        z = garbage(shape, subject.result)
        subject.run([x] * (1 + (family == "reduce3")), z, axes)
        assert_matches(z, np.full(shape, EMPTY.get(name, 0)))


@pytest.mark.parametrize("dtype", ["i1", "i8", "u2", "f2", "?"])
def test_extremes_of_no_elements_outside_float_and_double(dtype):
    most = True if dtype == "?" else (np.finfo if dtype == "f2" else np.iinfo)(dtype).max
    for number, expected in [(1, 0 if dtype in ("u2", "?") else -most), (2, most)]:
        z = garbage((), dtype)
        numbered.reduce("reduce_same", number, np.zeros(0, dtype), z)
        assert z == expected


def test_a_mean_of_no_elements_is_nan_in_16_bits_too():
    z = garbage((), "f2")
    numbered.reduce("reduce_float", 0, np.zeros(0, "f2"), z)
    assert np.isnan(z)


def test_no_slices_meet_a_vector():
    numbered.reduce3(1, np.zeros((0, 3)), np.ones(3), np.zeros(0), [1])


def test_an_output_of_another_shape_gets_slice_k_in_element_k():
    x = sample(2, 3, 2)
    for shape, layout in itertools.product([(6,), (2, 3, 1), (3, 2), (1, 6, 1)], LAYOUTS):
        z = garbage(shape, F64, layout)
        numbered.reduce("reduce_same", 0, x, z, np.array([2], "i8"))
        assert_matches(z, x.sum(2).reshape(shape))


def test_an_output_may_overlap_the_input():
    x = sample(40, 40)
    expected = x.sum(0)
    numbered.reduce("reduce_same", 0, x, x[:, 5], [0])
    assert_matches(x[:, 5], expected, 4, 100)


def test_variance_without_bias_correction_and_far_from_zero():
    x = (10_000 + np.resize([-1, 1], (2, 500_000))).astype(F32)
    for axes, shape in [(None, ()), ([1], (2,))]:
        for layout in "cf":
            z = garbage(shape, F64)
            numbered.reduce("summary_stats", 0, arranged(x, layout), z, axes, bias_corrected=False)
            assert_matches(z, np.ones(shape), 1000)


@pytest.mark.parametrize("shape", [(10_000_000,), (5_000_000, 2), (2, 5_000_000)])
def test_a_sum_of_ten_million_floats_keeps_its_digits(shape):
    x = np.full(shape, 0.1, F32)
    axis = int(np.argmax(shape))
    z = garbage(x.sum(axis).shape, F32)
    numbered.reduce("reduce_same", 0, x, z, [axis])
    assert_matches(z, np.full(z.shape, float(x.flat[0]) * max(shape)), 1)


def test_narrow_types_accumulate_wider():
    for family, number, x, result, expected in [
        ("reduce_float", 0, np.full((1, 4), 100, "i1"), F32, 100),
        ("reduce_same", 0, np.ones((1, 5000), "f2"), "f2", 5000),
        ("reduce_same", 0, np.ones((1, 256), bool), bool, True),
        ("reduce_same", 0, np.array([[2**53, 1, 2]]), "i8", 2**53 + 3),
        ("reduce_same", 1, np.zeros((1, 3), "u1"), "u1", 0),
    ]:
        z = garbage((1,), result)
        numbered.reduce(family, number, x, z, [1])
        assert z[0].item() == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_ways_that_two_arrays_pair_up(layout):
    x, y = arranged(sample(5, 20, 3), layout), arranged(sample(7, 20, 3, seed=1).astype(F32), layout)
    z = garbage((5, 7), F64, layout)
    numbered.reduce3(3, x, y, z, [1, 2], all_pairs=True)
    assert_matches(z, np.einsum("iab,jab->ij", x, y.astype(F64)), 8, 1000)
    for operands in [(x, y[2]), (y[2].reshape(1, 60), x)]:
        z = garbage((5,), F64, layout)
        numbered.reduce3(3, *operands, z, [1, 2])
        assert_matches(z, np.einsum("iab,ab->i", x, y[2].astype(F64)), 8, 1000)
    z = garbage((), F64)
    numbered.reduce3(3, x, y[:5].reshape(60, 5), z)
    assert_matches(z, x.ravel() @ y[:5].ravel().astype(F64), 8, 1000)
