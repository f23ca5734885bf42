"""Every elementwise numbered op against its reference, crossed with dtype, layout, aliasing and threads."""

import itertools

import numpy as np
import pytest

import numbered
from abi import ALL, BOOL, FLOATS, threads
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, computed_in, garbage, sample
from references.elementwise import BINARY, UNARY, saturated

UNARY_FAMILIES = ("transform_same", "transform_float", "transform_strict", "transform_bool", "transform_any")
BINARY_FAMILIES = ("pairwise", "pairwise_bool", "broadcast", "broadcast_bool", "scalar", "scalar_bool")
OPS = [pytest.param(*op, id=f"{op[0]}-{op[2]}") for op in numbered.members(*UNARY_FAMILIES, *BINARY_FAMILIES)]
SPECIALS = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 1e-3]


class Subject:
    """One op in one dtype."""

    def __init__(self, family, number, name, dtype):
        self.family, self.number, self.dtype = family, number, dtype
        self.reference = (UNARY if family in UNARY_FAMILIES else BINARY)[name]
        self.params = [] if family == "broadcast" else self.reference.params
        self.result = BOOL if family.endswith("bool") else dtype
        if family == "transform_float" and dtype not in FLOATS:
            self.result = np.dtype("f4")

    def inputs(self, shape, specials=False):
        """`y` is a row for the broadcast families, and one value for the scalar ones."""
        y_shape = {"broadcast": shape[-1:], "scalar": ()}.get(self.family.split("_")[0], shape)
        values = [sample(*shape), sample(*y_shape, seed=1)][: 1 if self.family in UNARY_FAMILIES else 2]
        for index, x in enumerate(values):
            x.flat[::3] = np.rint(x.flat[::3])
            x.flat[1::7] /= 9
            if specials and x.ndim:
                x.flat[:100] = np.resize(np.repeat(SPECIALS, 10**index), min(x.size, 100))
            if index == self.reference.divisor:
                x[np.abs(x) < 1] = 3
        inputs = [as_dtype(x, self.dtype) for x in values]
        if self.dtype == BOOL and self.reference.divisor is not None:
            inputs[self.reference.divisor][...] = True
        return inputs

    def expected(self, inputs):
        dtype = self.result if self.family == "transform_float" else self.dtype
        constants = [computed_in(np.array(p).astype(dtype)) for p in self.params]
        arrays = np.broadcast_arrays(*(computed_in(x.astype(dtype)) for x in inputs))
        return np.asarray(self.reference.function(*(x.ravel() for x in arrays), *constants)).reshape(inputs[0].shape)

    def run(self, inputs, z):
        kind = self.family.split("_")[0]
        axes = {"axes": [-1]} if kind == "broadcast" else {}
        getattr(numbered, kind)(self.family, self.number, *inputs, z, params=self.params, **axes)

    def check(self, z, expected):
        assert_matches(z, expected, self.reference.ulps, self.reference.scale)


def subjects(family, number, name):
    return [Subject(family, number, name, dtype) for dtype in (FLOATS if family == "transform_strict" else ALL)]


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_values_in_every_dtype_and_layout(family, number, name):
    for turn, subject in enumerate(subjects(family, number, name)):
        inputs = subject.inputs((3, 4, 19), specials=subject.dtype in FLOATS and subject.reference.specials)
        expected = subject.expected(inputs)
        mixed = [[LAYOUTS[(turn + start + k) % len(LAYOUTS)] for k in range(3)] for start in (0, 3)]
        for layouts in [["c"] * 3, ["f"] * 3, *mixed]:
            z = garbage(expected.shape, subject.result, layouts[2])
            subject.run(list(map(arranged, inputs, layouts)), z)
            subject.check(z, expected)
            assert_only_view_written(z)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_in_place_and_overlapping(family, number, name):
    for subject, length in itertools.product(subjects(family, number, name), (5, 21)):
        inputs = subject.inputs((2, length))
        expected = subject.expected(inputs)
        for index, shift in itertools.product(range(len(inputs)), (0, 1)):
            if subject.result == subject.dtype:
                memory, given = garbage((43,), subject.dtype), list(inputs)
                given[index] = memory[: inputs[index].size].reshape(inputs[index].shape)
                given[index][...] = inputs[index]
                z = memory[shift : shift + 2 * length].reshape(2, length)
                subject.run(given, z)
                subject.check(z, expected)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_size_one_and_empty_axes(family, number, name):
    subject = Subject(family, number, name, np.dtype("f4"))
    for shape in [(1,), (1, 1, 1), (5, 1), (1, 5), (0,), (3, 0), (0, 2)]:
        inputs, z = subject.inputs(shape), garbage(shape, subject.result, "block")
        subject.run(inputs, z)
        if z.size:
            subject.check(z, subject.expected(inputs))
        assert_only_view_written(z)


@pytest.mark.parametrize(("family", "number", "name"), OPS)
def test_same_bits_on_one_and_two_threads(family, number, name):
    for dtype in FLOATS[:3]:
        subject = Subject(family, number, name, dtype)
        inputs, results = subject.inputs((67, 131)), []
        for count in (1, 2):
            z = garbage((67, 131), subject.result)
            with threads(count, threshold=64):
                subject.run(inputs, z)
            results.append(z.tobytes())
        assert results[0] == results[1]


@pytest.mark.parametrize("mode", range(16))
@pytest.mark.parametrize(
    ("family", "number", "name"),
    [op for op in numbered.members(*UNARY_FAMILIES, *BINARY_FAMILIES) if op[2].startswith(("CompareAnd", "MatchCond"))],
)
def test_every_condition_mode(family, number, name, mode):
    for dtype in map(np.dtype, ["f4", "f2", "i4", "u1"]):
        subject = Subject(family, number, name, dtype)
        subject.params = [*subject.params[:-1], mode]
        inputs, z = subject.inputs((120,), specials=dtype in FLOATS), garbage((120,), subject.result)
        subject.run(inputs, z)
        subject.check(z, subject.expected(inputs))


@pytest.mark.parametrize("source", ALL, ids=str)
def test_casts_between_all_dtypes(source):
    if source in FLOATS:
        edges = [
            sign * (2.0**bits + nudge)
            for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64)
            for sign in (1, -1)
            for nudge in (-1, -0.5, 0)
        ]
        x = np.array([*SPECIALS, *edges, 1e-7, 65519.0, 65520.0, 1e300, *sample(40)]).astype(source)
    else:
        x = np.concatenate(
            [
                np.array([0, 1, -1, 2**53 + 1, -(2**63), 2**63 - 1]),
                np.random.default_rng(0).integers(-(2**62), 2**62, 90) >> np.arange(90) % 62,
            ]
        )
        x = x.astype(source)
    for target, layout in itertools.product(ALL, ("c", "strided")):
        z = garbage(x.shape, target, layout)
        numbered.transform("transform_any", 0, arranged(x, layout), z)
        through = x.astype("f4") if target in FLOATS[2:] else x
        assert_matches(z, saturated(x, target) if source in FLOATS and target.kind in "iu" else through.astype(target))
