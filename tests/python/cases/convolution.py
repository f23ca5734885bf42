import dataclasses

import numpy as np

from abi import FLOATS
from named import DY, Case, Gradient, Refusal
from references.layers import unit
from references.windows import (
    CAUSAL,
    OVERHANGING,
    OVERHANGING_SOLID,
    PLANAR,
    SAME,
    SOLID,
    VALID,
    Sliding,
    channels_first,
    in_layout,
)

LINEAR = [
    Sliding((3,), (2,), (1,), (1,)),
    Sliding((2,), (1,), (0,), (3,), CAUSAL),
    Sliding((4,), (2,), (0,), (1,), SAME),
]
POINT = Sliding((1, 1), (1, 1), (0, 0), (1, 1))
SIZES = {1: (9,), 2: (7, 8), 3: (4, 5, 3)}
CLOSE = {"ulps": 16, "scale": 8}


def format_axes(form, rank):
    """Where a weight format has the axes of [output, input, *taps]."""
    return [[*range(2, rank), 1, 0], [*range(rank)], [0, *range(2, rank), 1]][form]


def flat(w):
    return w.reshape(*w.shape[:2], np.prod(w.shape[2:]))


def dense(sliding, x, w):
    return np.einsum("nct...,oct->no...", sliding.flat_patches(x), flat(w))


def depthwise(sliding, x, w):
    y = np.einsum("nct...,mct->ncm...", sliding.flat_patches(x), flat(w))
    return y.reshape(len(x), x.shape[1] * len(w), *y.shape[3:])


def transposed(sliding, x, w, sizes=None):
    axes = zip(x.shape[2:], sliding.kernel, sliding.stride, sliding.padding, sliding.dilation, strict=True)
    least = [s * (i - 1) + (k - 1) * d + 1 - 2 * p if sliding.mode == VALID else s * i for i, k, s, p, d in axes]
    return sliding.summed(np.einsum("no...,oct->nct...", x, flat(w)), sizes or least)


def separable(sliding, x, w, *pointwise):
    y = depthwise(sliding, x, w)
    return dense(POINT, y, *pointwise) if pointwise else y


def layer(op, convolve, sliding, x, *weights, bias=True, last=0, form=0, gradient=True, **options):
    """The case and the gradient for channels-first x and weights, passed in the layout `last` and the format `form`."""
    axes = format_axes(form, x.ndim)
    inputs = [in_layout(x, last), *(w.transpose(axes) for w in weights)]
    inputs += [unit(convolve(sliding, x, *weights).shape[1])] * bias

    def expect(x, *rest):
        filters = [w.transpose(np.argsort(axes)).astype(float) for w in rest[: len(weights)]]
        y = in_layout(convolve(sliding, channels_first(x, last).astype(float), *filters), True)
        y = y + rest[-1].astype(float) if bias else y
        return in_layout(channels_first(y, True), last).astype(rest[0].dtype)

    ints = [*sliding.ints(), last, form] if op != "pointwise_conv2d" else [last, form]
    yield Case(op, inputs, expect, ints=ints, **CLOSE | options)
    if gradient:
        yield Gradient(f"{op}_bp", [inputs[0], DY, *inputs[1:]] if op == "sconv2d" else [*inputs, DY], ints=ints)


def family(op, convolve, slidings, *channels):
    """One layer for each sliding, with the layouts, formats and biases in turn."""
    for turn, sliding in enumerate(slidings):
        x = unit(2, channels[0][convolve is not transposed], *SIZES[len(sliding.kernel)])
        weights = [unit(*channels[0], *sliding.kernel), *(unit(*pair, 1, 1) for pair in channels[1:])]
        form = 0 if op == "conv1d" else turn % 3
        dtypes = FLOATS if turn == 0 else [np.dtype("f8")]
        yield from layer(op, convolve, sliding, x, *weights, bias=turn != 1, last=turn % 2, form=form, dtypes=dtypes)


def gradients(sliding, x, w):
    """A convolution too large for finite differences."""

    def expect(x, w, dy):
        wide = [array.astype(float) for array in (x, w, dy)]
        dw = np.einsum("ncthw,nohw->oct", sliding.flat_patches(wide[0]), wide[2], optimize=True).reshape(w.shape)
        return [transposed(sliding, wide[2], wide[1], x.shape[2:]).astype(x.dtype), dw.astype(x.dtype)]

    dy, close = unit(*dense(sliding, x, w).shape), {"dtypes": [np.dtype("f4"), np.dtype("f8")], "ulps": 32, "scale": 30}
    yield from layer("conv2d", dense, sliding, x, w, form=1, gradient=False, **close)
    yield Case("conv2d_bp", [x, w, dy], expect, ints=[*sliding.ints(), 0, 1], **close)


def from_shape(op, sliding, **options):
    def expect(shape, w, dy):
        return transposed(sliding, dy, w.transpose(3, 2, 0, 1), tuple(shape[2:]))

    dy = unit(*dense(sliding, X, W.transpose(3, 2, 0, 1)).shape)
    return Case(op, [np.array(X.shape, "i4"), W, dy], expect, ints=sliding.ints(), **CLOSE | options)


def dilated(sliding):
    def expect(x, w, *_):
        patches = sliding.flat_patches(channels_first(x.astype(float), True), -np.inf)
        return in_layout((patches + w.astype(float).reshape(-1, 3).T[..., None, None]).max(2), True).astype(w.dtype)

    return expect


X, W = unit(2, 3, 7, 8), unit(3, 3, 3, 4)
PLAIN, STRIDED = PLANAR[0], Sliding((3, 3), (2, 2), (0, 0), (1, 1), SAME)
INTS = PLAIN.ints()
MORPHED, STEPS = [in_layout(X, True), unit(3, 2, 3)], [1, 2, 1, 1, 1, 1, 2, 1]
MORPHING = Sliding((3, 2), (1, 2), (0, 0), (2, 1))


def changed(index, value):
    return [*INTS[:index], value, *INTS[index + 1 :]]


CASES = [
    *family("conv1d", dense, [Sliding((10,), (2,), (0,), (1,))], (4, 3)),
    *family("conv2d", dense, OVERHANGING, (4, 3)),
    *family("conv3dnew", dense, OVERHANGING_SOLID, (4, 3)),
    *family("depthwise_conv2d", depthwise, OVERHANGING, (2, 3)),
    *family("conv1d", dense, LINEAR, (4, 3)),
    *family("conv2d", dense, [*PLANAR, POINT, POINT, dataclasses.replace(PLAIN, mode=CAUSAL)], (4, 3)),
    *family("conv2d", dense, PLANAR, (9, 6)),
    *family("conv3dnew", dense, SOLID, (2, 3)),
    *family("deconv2d", transposed, [*PLANAR, POINT], (3, 2)),
    *family("deconv3d", transposed, SOLID, (3, 2)),
    *family("depthwise_conv2d", depthwise, PLANAR, (2, 3)),
    *family("sconv2d", separable, PLANAR[:3], (2, 3), (4, 6)),
    *family("sconv2d", separable, PLANAR[:2], (1, 3)),
    *layer("sconv2d", separable, PLAIN, unit(2, 1, 4, 4), unit(2, 1, 3, 3), unit(3, 2, 1, 1)),
    *layer("conv1d", dense, LINEAR[0], unit(2, 3, 9), unit(4, 3, 3), form=1),
    *layer("pointwise_conv2d", dense, POINT, X, unit(4, 3, 1, 1), last=1, form=2, gradient=False, dtypes=FLOATS),
    *gradients(PLAIN, unit(2, 33, 19, 17), unit(19, 33, 3, 3)),
    *gradients(STRIDED, unit(23, 17, 9, 10), unit(35, 17, 3, 3)),
    *gradients(Sliding((5, 5), (1, 1), (0, 0), (1, 1)), unit(9, 1, 12, 31), unit(6, 1, 5, 5)),
    *layer("conv2d", dense, PLAIN, X[:0], unit(4, 3, 3, 3), gradient=False),
    *layer("conv2d", dense, PLAIN, X[:, :0], unit(4, 0, 3, 3), gradient=False),
    Case("conv2d_bp", [X[:0], W, unit(0, 4, 7, 8)], lambda x, w, _: [x, w * 0], ints=INTS),
    Case("conv2d", [X, W], lambda x, w: dense(PLAIN, x, w.transpose(3, 2, 0, 1)), ints=[-1, 0, *INTS[2:]], **CLOSE),
    from_shape("conv2d_input_bp", STRIDED),
    Gradient("conv2d_input_bp", [X, W, DY], ints=STRIDED.ints(), forward="conv2d", takes_shape=True),
    from_shape("deconv2d_tf", PLAIN),
    from_shape("deconv2d_tf", STRIDED),
    Case("dilation2d", MORPHED, dilated(MORPHING), ints=[0, *STEPS], dtypes=FLOATS, ulps=1),
    Case(
        "dilation2d",
        [*MORPHED, np.array(STEPS[:4]), np.array(STEPS[4:])],
        dilated(dataclasses.replace(MORPHING, mode=SAME)),
        ints=[1],
    ),
    Refusal("conv2d", [X, W], "stride 0 is below 1", ints=changed(2, 0)),
    Refusal("conv2d", [X, W], "dilation -1 is below 1", ints=changed(7, -1)),
    Refusal("conv2d", [X, W], "spans 11 exceeds the padded input of 9", ints=changed(6, 5)),
    Refusal("conv2d", [X, W], "kernel size 2 does not match", ints=changed(0, 2)),
    Refusal("conv2d", [X, W], "padding mode 3", ints=changed(8, 3)),
    Refusal("conv2d", [X, W], f"padding {2**62}", ints=changed(4, 2**62)),
    Refusal("conv2d", [X, W], "weight format 3", ints=[*INTS, 0, 3]),
    Refusal("conv2d", [X[:, :2], W], "2 channels.* take 3", ints=INTS),
    Refusal("conv2d", [X[0], W], "rank 4", ints=INTS),
    Refusal("conv2d", [X, W, unit(5)], "bias must be a vector of 4", ints=INTS),
    Refusal("conv2d", [X, W.astype("i4")], "floating", ints=INTS),
    Refusal("conv2d_bp", [X, W, X], r"dy must have shape \[2, 4, 7, 8\]", ints=INTS),
    Refusal("deconv2d", [X, unit(3, 3, 2, 3)], "size -9", ints=changed(4, 9)),
    Refusal("dilation2d", MORPHED, "spans 9 exceeds 7", ints=[0, 1, 4, 1, 1, 1, 3, 1, 1]),
    Refusal("dilation2d", MORPHED, "four rates", ints=[0, 1]),
    # The frames of 256 images have 2⁶⁴ cells.
    Refusal("conv2d", [unit(256, 1, 1, 1), unit(2, 2, 1, 1)], "overflow", ints=[2, 2, 1, 1, 0, 0, *[2**28 - 1] * 2, 1]),
]
