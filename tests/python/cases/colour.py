import colorsys

import numpy as np

from abi import FLOATS
from layouts import sample
from named import Case, Refusal

PIXELS = sample(4, 9, 3, low=0, high=1)
PIXELS[0, :3] = [[0, 0, 0], [0.5, 0.5, 0.5], [1, 0, 1]]
LUMA = np.array([0.299, 0.587, 0.114])
# YUV scales the differences of blue and red from luma, and YIQ turns those two by 33 degrees.
YUV = np.array([LUMA, 0.492111 * ([0, 0, 1] - LUMA), 0.877283 * ([1, 0, 0] - LUMA)])
SINE, COSINE = np.sin(np.radians(33)), np.cos(np.radians(33))
YIQ = np.array([[1, 0, 0], [0, -SINE, COSINE], [0, COSINE, SINE]]) @ YUV
CLOSE = {"ulps": 8, "scale": 1, "dtypes": FLOATS}


def each(function, axis=-1):
    return lambda x, *_: np.apply_along_axis(lambda pixel: function(*pixel), axis, x.astype("f8")).astype(x.dtype)


def mixed(op, matrix):
    """Some of TensorFlow's coefficients have only four digits."""
    return Case(op, [PIXELS], lambda x: (x @ matrix.T).astype("f4"), dtypes=["f4"], ulps=500, scale=1)


def adjusted(turn=0.0, factor=1.0):
    def adjust(*pixel):
        hue, saturation, value = colorsys.rgb_to_hsv(*pixel)
        return colorsys.hsv_to_rgb((hue + turn) % 1, min(saturation * factor, 1), value)

    return each(adjust)


def contrast(factor, axes):
    def expect(x, *_):
        mean = x.astype("f8").mean(axes, keepdims=True)
        return ((x.astype("f8") - mean) * factor + mean).astype(x.dtype)

    return expect


CASES = [
    Case("rgb_to_hsv", [PIXELS], each(colorsys.rgb_to_hsv), **CLOSE),
    Case("rgb_to_hsv", [PIXELS.T], each(colorsys.rgb_to_hsv, 0), ints=[0], ulps=8, scale=1),
    Refusal("rgb_to_hsv", [sample(3, 4)], "needs 3 channels"),
    Refusal("rgb_to_hsv", [np.arange(3)], "int64"),
    Case("hsv_to_rgb", [PIXELS], each(colorsys.hsv_to_rgb), **CLOSE),
    mixed("rgb_to_yuv", YUV),
    mixed("yuv_to_rgb", np.linalg.inv(YUV)),
    mixed("rgb_to_yiq", YIQ),
    mixed("yiq_to_rgb", np.linalg.inv(YIQ)),
    Case("rgb_to_yiq", [PIXELS[:0]], lambda x: x),
    mixed("rgb_to_grs", np.array([[0.2989, 0.587, 0.114]])),
    Case("rgb_to_grs", [np.array([10, 200, 30], "u1")], lambda _: np.array([123], "u1")),
    Case("adjust_hue", [PIXELS], adjusted(turn=0.25), floats=[0.25], **CLOSE),
    Case("adjust_hue", [PIXELS, np.array(-0.75)], adjusted(turn=-0.75), ulps=8, scale=1),
    Refusal("adjust_hue", [PIXELS], "turn 2", floats=[2]),
    Case("adjust_saturation", [PIXELS], adjusted(factor=1.5), floats=[1.5], **CLOSE),
    Refusal("adjust_saturation", [PIXELS], "amount is missing"),
    Case("adjust_contrast_v2", [sample(2, 3, 4, 2)], contrast(2, (1, 2)), floats=[2], **CLOSE | {"scale": 9}),
    Case("adjust_contrast", [sample(2, 3, 4, 2), np.array(0.5)], contrast(0.5, (0, 1, 2)), ulps=8, scale=9),
    Refusal("adjust_contrast_v2", [sample(2, 3)], "rank 3", floats=[2]),
]
