"""Convolutions that are large enough for each way of cutting them, against NumPy in float64."""

import numpy as np
import pytest

import nativeops as nd
from abi import threads
from cases.convolution import format_axes
from references.windows import SAME, Sliding, channels_first, in_layout

PADDED, UNPADDED = (Sliding((3, 3), (1, 1), (pad, pad), (1, 1)) for pad in (1, 0))
STRIDED = Sliding((3, 3), (2, 2), (0, 0), (1, 1), SAME)
POINT, SAMPLED = (Sliding((1, 1), (step, step), (0, 0), (1, 1)) for step in (1, 2))
RANDOM = np.random.default_rng(0)

# The sliding, the shape of the images, and the filters.
LAYERS = {
    "tiles of odd sizes": (PADDED, (2, 35, 13, 19), 53),
    "tiles without padding, in several slabs": (UNPADDED, (1, 270, 14, 16), 33),
    "tiles in several waves": (PADDED, (7, 32, 44, 40), 32),
    "one small image, many filters": (PADDED, (1, 70, 7, 7), 150),
    "blocks that span images": (STRIDED, (29, 21, 9, 10), 37),
    "several waves": (STRIDED, (5, 6, 130, 111), 9),
    "few filters": (PADDED, (3, 20, 9, 10), 3),
    "few filters, in several runs and waves": (PADDED, (5, 12, 70, 75), 2),
    "one tap, large planes": (POINT, (3, 21, 23, 25), 19),
    "one tap, small planes": (POINT, (3, 300, 7, 7), 50),
    "one tap with a stride": (SAMPLED, (2, 40, 15, 14), 26),
}


def forward(sliding, x, w, bias):
    y = np.einsum("ncthw,oct->nohw", sliding.flat_patches(x), w.reshape(*w.shape[:2], -1), optimize=True)
    return y + bias[:, None, None]


def gradients(sliding, x, w, dy):
    dx = sliding.summed(np.einsum("nohw,oct->ncthw", dy, w.reshape(*w.shape[:2], -1), optimize=True), x.shape[2:])
    dw = np.einsum("ncthw,nohw->oct", sliding.flat_patches(x), dy, optimize=True).reshape(w.shape)
    return dx, dw, dy.sum((0, 2, 3))


def operands(name, dtype):
    sliding, shape, filters = LAYERS[name]
    shapes = [shape, (filters, shape[1], *sliding.kernel), (filters,)]
    return sliding, *(RANDOM.standard_normal(shape).astype(dtype).astype(float) for shape in shapes)


def convolved(sliding, x, w, bias, dy, dtype, last=0, form=1, grouped=False):
    """y and the gradients, channels first, from arrays that are dense in that layout and weight format."""
    axes, ints = format_axes(form, 4), [*sliding.ints(), last, form]
    x, w, bias, dy = (
        np.ascontiguousarray(array, dtype)
        for array in (in_layout(x, last), w.transpose(axes), bias, in_layout(dy, last))
    )
    y = nd.run("conv2d", x, w, bias, ints=ints, bools=[grouped])
    y, dx, dw, db = map(np.asarray, [y, *nd.run_all("conv2d_bp", x, w, bias, dy, ints=ints, bools=[grouped])])
    return channels_first(y, last), channels_first(dx, last), dw.transpose(np.argsort(axes)), db


@pytest.mark.parametrize("dtype, last, form", [("f4", 0, 1), ("f4", 1, 0), ("f8", 0, 0), ("f8", 1, 2)])
@pytest.mark.parametrize("name", LAYERS)
def test_values_are_right_and_do_not_follow_the_thread_count(name, dtype, last, form):
    sliding, x, w, bias = operands(name, dtype)
    y = forward(sliding, x, w, bias)
    dy = RANDOM.standard_normal(y.shape).astype(dtype).astype(float)
    results = []
    for count in (1, 2, 16):
        with threads(count, threshold=1):
            results.append(convolved(sliding, x, w, bias, dy, dtype, last, form))
    for expected, alone, *shared in zip([y, *gradients(sliding, x, w, dy)], *results, strict=True):
        assert np.abs(alone - expected).max() <= 16 * np.finfo(dtype).eps * np.abs(expected).max()
        assert all(np.array_equal(alone, other) for other in shared)


@pytest.mark.parametrize("dtype, last, form", [("f4", 0, 1), ("f8", 1, 0)])
@pytest.mark.parametrize("sliding", [PADDED, STRIDED, POINT], ids=["padded", "strided", "one tap"])
@pytest.mark.parametrize("groups, channels, filters", [(8, 4, 4), (6, 1, 2), (3, 3, 21), (2, 35, 140), (5, 9, 1)])
def test_groups_are_convolutions_of_their_own(groups, channels, filters, sliding, dtype, last, form):
    shapes = [(3, groups * channels, 14, 15), (groups * filters, channels, *sliding.kernel), (groups * filters,)]
    x, w, bias = (RANDOM.standard_normal(shape).astype(dtype).astype(float) for shape in shapes)
    xs, ws = np.split(x, groups, 1), np.split(w, groups)
    y = np.concatenate([forward(sliding, *group) for group in zip(xs, ws, np.split(bias, groups), strict=True)], 1)
    dy = RANDOM.standard_normal(y.shape).astype(dtype).astype(float)
    parts = [gradients(sliding, *group) for group in zip(xs, ws, np.split(dy, groups, 1), strict=True)]
    wanted = [y, *(np.concatenate([part[k] for part in parts], axis) for k, axis in enumerate([1, 0, 0]))]
    results = []
    for count in (1, 16):
        with threads(count, threshold=1):
            results.append(convolved(sliding, x, w, bias, dy, dtype, last, form, grouped=True))
    for expected, alone, shared in zip(wanted, *results, strict=True):
        assert np.abs(alone - expected).max() <= 16 * np.finfo(dtype).eps * np.abs(expected).max()
        assert np.array_equal(alone, shared)


@pytest.mark.parametrize("channels, filters, message", [(7, 4, "7 channels"), (6, 5, "do not divide into 2 groups")])
def test_groups_must_be_whole(channels, filters, message):
    x, w = np.ones((1, channels, 5, 5), "f4"), np.ones((filters, 3, 3, 3), "f4")
    with pytest.raises(nd.Error, match=message):
        nd.run("conv2d", x, w, ints=[*PADDED.ints(), 0, 1], bools=[True])


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", ["tiles of odd sizes", "blocks that span images"])
def test_a_value_that_is_not_finite_reaches_only_its_own_windows(name, value):
    sliding, x, w, bias = operands(name, "f4")
    x[1, 3, 4, 6] = value
    found = nd.run("conv2d", *(array.astype("f4") for array in (x, w, bias)), ints=[*sliding.ints(), 0, 1])
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(found, forward(sliding, x, w, bias), atol=1e-3)
