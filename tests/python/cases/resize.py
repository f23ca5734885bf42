"""A resize is a matrix for each axis, built here from the textbook form of each kernel."""

import numpy as np

from abi import NUMBERS
from layouts import sample
from named import Case, Refusal


def origin(old, new):
    return np.arange(new) * old / new


def corners(old, new):
    return np.linspace(0, old - 1, new)


def half_pixel(old, new):
    return (np.arange(new) + 0.5) * old / new - 0.5


def centre(old, new):
    return half_pixel(old, new) + 0.5


def triangle(x):
    return np.maximum(1 - x, 0)


def cubic(b, c):
    """Mitchell and Netravali's family."""
    near = np.poly1d([12 - 9 * b - 6 * c, -18 + 12 * b + 6 * c, 0, 6 - 2 * b])
    far = np.poly1d([-b - 6 * c, 6 * b + 30 * c, -12 * b - 48 * c, 8 * b + 24 * c])
    return lambda x: np.select([x < 1, x < 2], [near(x), far(x)]) / 6


def lanczos(lobes):
    return lambda x: np.sinc(x) * np.sinc(x / lobes) * (x < lobes)


def gaussian(x):
    return np.exp(-(x**2) / 0.5) * (x < 1.5)


def weighted(kernel, grid, repeats_edge=False, antialias=False, steps=None):
    def matrix(old, new):
        pixels, places = np.arange(-3, old + 3) if repeats_edge else np.arange(old), grid(old, new)
        places = np.round(places * steps) / steps if steps else places
        weights = kernel(np.abs(pixels - places[:, None]) / (max(old / new, 1) if antialias else 1))
        return weights / weights.sum(1, keepdims=True) @ np.eye(old)[pixels.clip(0, old - 1)]

    return matrix


def area(old, new):
    return np.eye(old).repeat(new, 0).reshape(new, old, old).mean(1)


def nearest(grid, rounding=np.floor):
    return lambda old, new: np.eye(old)[rounding(grid(old, new)).clip(0, old - 1).astype(int)]


def case(op, matrix, shape=(2, 5, 12, 3), size=(8, 7), dtype="f4", **options):
    def expect(x, *_):
        down, across = map(matrix, x.shape[-3:-1], size)
        return np.einsum("ih,jw,...hwc->...ijc", down, across, x.astype("f8")).astype(dtype or x.dtype)

    options = {"dtypes": ["f4"], "ulps": 30, "scale": 9} | options
    return Case(op, [sample(*shape), np.array(size, "i4")], expect, **options)


IMAGES = sample(1, 4, 4, 1)

CASES = [
    *(
        case("resize_bilinear", weighted(triangle, origin, True), (2, 5, 12, depth), dtype=None)
        for depth in (1, 2, 3, 4)
    ),
    case("resize_bilinear", weighted(triangle, corners, True), (5, 12, 3), bools=[True]),
    case("resize_bilinear", weighted(triangle, half_pixel, True), bools=[False, True], dtypes=["f4", "u1", "i4"]),
    case(
        "resize_bilinear",
        weighted(triangle, half_pixel, True),
        size=(20, 6),
        dtype=None,
        bools=[False, True],
        dtypes=["f8"],
    ),
    Case("resize_bilinear", [np.array([[[np.inf], [1]]])], lambda x: x, ints=[1, 2]),
    Refusal("resize_bilinear", [IMAGES], r"\[0, 2\] is not a positive", ints=[0, 2]),
    Refusal("resize_bilinear", [IMAGES], "both the corners and the centres", ints=[2, 2], bools=[True, True]),
    Refusal("resize_bilinear", [sample(4, 4)], "rank 3 or 4", ints=[2, 2]),
    Refusal("resize_bilinear", [IMAGES[:, :0]], "no pixels", ints=[2, 2]),
    case("resize_nearest_neighbor", nearest(origin), dtype=None, dtypes=NUMBERS, ulps=0),
    case("resize_nearest_neighbor", nearest(corners, lambda x: np.floor(x + 0.5)), size=(3, 5), bools=[True]),
    case("resize_nearest_neighbor", nearest(centre), (5, 12, 3), (3, 16), bools=[False, True]),
    case("resize_bicubic", weighted(cubic(0, 0.75), origin, True, steps=1024)),
    case("resize_bicubic", weighted(cubic(0, 0.75), corners, True, steps=1024), bools=[True]),
    case("resize_bicubic", weighted(cubic(0, 0.5), half_pixel, steps=1024), bools=[False, True]),
    case("resize_area", area),
    case("resize_area", area, (9, 4, 2), (2, 9)),
    Case(
        "resize_area",
        [sample(1, 1, 1)],
        lambda x: np.tile(x, (2, 2, 1)).astype("f4"),
        ints=[2, 2],
        bools=[True],
        stock="gives NaN",
    ),
    case("resize_images", weighted(triangle, corners, True), bools=[True]),
    case("resize_images", nearest(origin), ints=[1]),
    case("resize_images", area, ints=[3]),
    Refusal("resize_images", [IMAGES], "method 4", ints=[2, 2, 4]),
    *(
        case("image_resize", weighted(kernel, half_pixel, antialias=antialias), ints=[method], bools=[False, antialias])
        for method, kernel in [(0, triangle), (4, gaussian), (5, lanczos(3)), (6, lanczos(5)), (7, cubic(1 / 3, 1 / 3))]
        for antialias in (False, True)
    ),
    case("image_resize", weighted(cubic(0, 0.5), half_pixel, antialias=True), ints=[2], bools=[False, True]),
    case(
        "image_resize", weighted(cubic(0, 0.6), origin, True, steps=1024), ints=[2, 0], floats=[-0.6], bools=[False] * 3
    ),
    case("image_resize", nearest(centre), size=(3, 16), dtype=None, ints=[1], dtypes=["i4"]),
    case("image_resize", nearest(origin, lambda x: np.ceil(x - 0.5)), size=(10, 8), ints=[1, 0, 1]),
    case("image_resize", nearest(half_pixel, np.ceil), size=(10, 8), ints=[1, 1, 3]),
    case("image_resize", area, ints=[3]),
    Case(
        "image_resize",
        [sample(1, 2, 3, 1), np.array([4, 1])],
        lambda x, _: x.repeat(2, 1).repeat(2, 2),
        ints=[1],
        bools=[True],
        stock="fills only the width that was asked for",
    ),
    Refusal("image_resize", [IMAGES, np.array([2, 2])], "method 8", ints=[8]),
    Refusal("image_resize", [IMAGES, np.array([2, 2])], "only grid 1", ints=[0, 0]),
    Refusal("resize_bilinear", [IMAGES, np.ones(1025, "i4")], "1024 values at most"),
]
