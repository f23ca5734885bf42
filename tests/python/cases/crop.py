import numpy as np
from scipy.ndimage import map_coordinates

from abi import INTEGERS, NUMBERS
from layouts import sample
from named import Case, Refusal


def crops(order, outside=0.0):
    def reference(images, boxes, indices, size):
        result = np.empty((len(boxes), *size, images.shape[3]))
        for crop, box, index in zip(result, boxes.astype(float), indices, strict=True):
            ends = box.reshape(2, 2).T * (np.array(images.shape[1:3]) - 1)[:, None]
            places = [np.linspace(*pair, n) if n > 1 else [pair.mean()] for pair, n in zip(ends, size, strict=True)]
            grid = np.meshgrid(*places, indexing="ij")
            for channel in range(images.shape[3]):
                image = images[index, ..., channel].astype(float)
                crop[..., channel] = map_coordinates(image, grid, order=order, cval=outside)
        return result.astype(images.dtype)

    return reference


# Eighths, so that every place and weight is exact and integer results do not hang on a rounding.
BOXES = np.array([[0, 0, 8, 8], [1, 2, 5, 7], [8, 7, 0, 1], [-2, 3, 6, 11]], "f4") / 8
IMAGES, INDICES = sample(2, 6, 7, 3), np.array([1, 0, 0, 1], "i4")
INPUTS = [IMAGES, BOXES, INDICES, np.array([5, 3])]
ANY_DTYPE = {"dtypes": NUMBERS, "stock": "truncates the boxes", "stock_dtypes": INTEGERS}

CASES = [
    Case("crop_and_resize", INPUTS, crops(1), ulps=4, scale=9, **ANY_DTYPE),
    Case("crop_and_resize", INPUTS, crops(0, 3), ints=[1], floats=[3], **ANY_DTYPE),
    Case("crop_and_resize", [*INPUTS[:3], np.array([1, 1])], crops(1), ulps=4, scale=9),
    Case("crop_and_resize", [IMAGES, BOXES[:1], INDICES[:1], np.array([50, 12])], crops(1), ulps=2**32, scale=9),
    Case("crop_and_resize", [IMAGES, BOXES[:0], INDICES[:0], np.array([2, 2])], crops(1)),
    Case("crop_and_resize", [IMAGES, BOXES * np.nan, *INPUTS[2:]], lambda *_: np.zeros((4, 5, 3, 3))),
    Refusal("crop_and_resize", [IMAGES, BOXES, INDICES + 1, INPUTS[3]], "index 2 .* size 2"),
    Refusal("crop_and_resize", [IMAGES[0], *INPUTS[1:]], "rank 4"),
    Refusal("crop_and_resize", [IMAGES, BOXES[:3], *INPUTS[2:]], r"\[3, 4\]"),
    Refusal("crop_and_resize", [*INPUTS[:3], np.array([2])], "height and a width"),
    Refusal("crop_and_resize", [*INPUTS[:3], np.array([2, -2])], "negative"),
    Refusal("crop_and_resize", INPUTS, "method 2", ints=[2]),
]
