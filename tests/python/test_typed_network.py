"""The layers of networks as typed functions, against their formulas."""

import itertools

import numpy as np
import pytest
from scipy.special import softmax

import nativeops as nd
from layouts import arranged, sample
from typed import refused


def close(actual, expected, dtype="f8"):
    assert (actual.shape, actual.dtype) == (expected.shape, dtype)
    np.testing.assert_allclose(actual.numpy(), expected, rtol=0, atol=50 * np.finfo(dtype).eps * abs(expected).max())


def taps(x, kernel, stride, pad, dilation, fill=0.0):
    """For each place in the kernel, what all windows see there."""
    padded = np.pad(x, [(0, 0), (0, 0), *[(pad, pad)] * len(kernel)], constant_values=fill)
    spans = [size - (k - 1) * dilation for size, k in zip(padded.shape[2:], kernel, strict=True)]
    for place in itertools.product(*map(range, kernel)):
        ranges = [slice(at * dilation, at * dilation + span, stride) for at, span in zip(place, spans, strict=True)]
        yield place, padded[(..., *ranges)]


def convolved(x, w, stride, pad, dilation, groups):
    filters = w.reshape(groups, -1, *w.shape[1:])
    y = sum(
        np.einsum("ngc...,goc->ngo...", seen.reshape(len(x), groups, -1, *seen.shape[2:]), filters[(..., *place)])
        for place, seen in taps(x, w.shape[2:], stride, pad, dilation)
    )
    return y.reshape(len(x), len(w), *y.shape[3:])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("sizes", [(9,), (7, 8), (5, 6, 7)])
@pytest.mark.parametrize(("stride", "pad", "dilation", "groups"), [(1, 0, 1, 1), (2, 1, 1, 2), (1, 2, 2, 4)])
def test_conv_and_its_transpose(dtype, sizes, stride, pad, dilation, groups):
    x, w, bias = sample(2, 4, *sizes), sample(8, 4 // groups, *[3] * len(sizes), seed=1) / 4, sample(8, seed=2)
    options = {"strides": stride, "padding": pad, "dilations": dilation, "groups": groups}
    y = convolved(x, w, stride, pad, dilation, groups)
    expected = y + bias.reshape(-1, *[1] * len(sizes))
    x, w, bias = (each.astype(dtype) for each in (x, w, bias))
    close(nd.conv(arranged(x, "strided"), w, bias, **options), expected, dtype)
    last = nd.conv(np.moveaxis(x, 1, -1), w, bias, layout="channels_last", **options)
    close(last, np.moveaxis(expected, 1, -1), dtype)

    # <conv(x), dy> = <x, conv_transpose(dy)> defines the transpose.
    dy = sample(*y.shape, seed=3).astype(dtype)
    rest = [(size + 2 * pad - 2 * dilation - 1) % stride for size in sizes]
    dx = nd.conv_transpose(dy, w, output_padding=rest, **options).numpy()
    assert dx.shape == x.shape
    np.testing.assert_allclose(
        np.vdot(x, dx.astype("f8")), np.vdot(y, dy), atol=np.finfo(dtype).eps * np.vdot(abs(y), abs(dy))
    )


@pytest.mark.parametrize(("stride", "pad"), [(None, 0), (1, 1), (2, 1)])
def test_pooling(stride, pad):
    x = sample(2, 3, 7, 8)
    seen = np.stack([each for _, each in taps(x, (3, 3), stride or 3, pad, 1, np.nan)])
    options = {"kernel": 3, "strides": stride, "padding": pad}
    close(nd.max_pool2d(x, **options), np.nanmax(seen, 0))
    close(nd.avg_pool2d(x, **options), np.nansum(seen, 0) / 9)
    close(nd.avg_pool2d(x, count_padding=False, **options), np.nanmean(seen, 0))


def test_max_pooling_keeps_a_nan_in_its_window():
    x = np.arange(16.0).reshape(1, 1, 4, 4)
    x[0, 0, 0, 1] = np.nan
    np.testing.assert_array_equal(nd.max_pool2d(x, kernel=2).numpy()[0, 0], [[np.nan, 7], [13, 15]])


@pytest.mark.parametrize("axis", [(-1,), (1, 2), (0,)])
def test_layer_norm(axis):
    x = sample(3, 4, 5) / 100
    gain, bias = (sample(*[x.shape[k] for k in axis], seed=seed) for seed in (1, 2))
    standard = (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1e-3)
    shape = x.mean(tuple({0, 1, 2} - {k % 3 for k in axis}), keepdims=True).shape
    close(nd.layer_norm(x, epsilon=1e-3, axis=axis), standard)
    close(nd.layer_norm(x, gain, bias, 1e-3, axis=axis), standard * gain.reshape(shape) + bias.reshape(shape))


def test_batch_norm():
    x = sample(2, 3, 4)
    mean, variance, gain, bias = (sample(3, low=0.5, high=2, seed=seed) for seed in range(4))
    standard = (x - mean[:, None]) / np.sqrt(variance[:, None] + 1e-5)
    close(nd.batch_norm(x, mean, variance), standard)
    close(nd.batch_norm(x, mean, variance, gain, bias), standard * gain[:, None] + bias[:, None])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_attention(dtype):
    q, k, v = sample(2, 3, 5, 4), sample(2, 1, 7, 4, seed=1), sample(7, 6, seed=2)
    given = [each.astype(dtype) for each in (q, k, v)]
    scores, added = q @ k.mT / 2, sample(5, 7, seed=3)
    close(nd.attention(*given), softmax(scores, -1) @ v, dtype)
    close(nd.attention(*given, added.astype(dtype), scale=0.25), softmax(scores / 2 + added, -1) @ v, dtype)
    earlier = np.tri(5, 7, dtype=bool)
    close(nd.attention(*given, causal=True), softmax(np.where(earlier, scores, -np.inf), -1) @ v, dtype)
    expected = softmax(np.where(earlier, scores, -np.inf), -1) @ v
    earlier[2], expected[..., 2, :] = False, 0
    close(nd.attention(*given, earlier), expected, dtype)


def test_random_values_follow_their_seed_and_distribution():
    uniform = nd.random_uniform(40000, low=2, high=3, seed=1).numpy()
    normal = nd.random_normal(40000, mean=5, deviation=2, seed=1).numpy()
    assert 2 <= uniform.min() < uniform.max() <= 3
    np.testing.assert_allclose([uniform.mean(), normal.mean(), normal.std()], [2.5, 5, 2], atol=0.04)
    np.testing.assert_array_equal(nd.random_uniform(40000, low=2, high=3, seed=1).numpy(), uniform)
    assert nd.random_uniform(9).tolist() != nd.random_uniform(9).tolist()
    values, counts = np.unique(nd.dropout(np.ones(40000), 0.2, seed=1).numpy(), return_counts=True)
    np.testing.assert_allclose([*values, counts[0] / 40000], [0, 1.25, 0.2], atol=0.01)


@pytest.mark.parametrize(
    ("op", "shapes", "parameters", "cause"),
    [
        ("conv2d", [(1, 3, 5, 5), (4, 2, 3, 3)], {}, "channels|weights"),
        ("conv2d", [(1, 3, 5), (4, 3, 3)], {}, "rank|axes"),
        ("conv", [(1, 3, 5), (4, 3, 3)], {"strides": 0}, "stride"),
        ("layer_norm", [(2, 3), (2,)], {}, "gain"),
        ("attention", [(5, 4), (7, 3), (7, 6)], {}, "key"),
        ("dropout", [(3,)], {"rate": 1.5}, "1.5"),
    ],
)
def test_refusals(op, shapes, parameters, cause):
    refused(op, [sample(*shape) for shape in shapes], parameters, f"({cause})")
