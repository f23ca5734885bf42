import numpy as np

from layouts import sample
from named import Case, Refusal

# Boxes 0 and 1 overlap by 1/2 and boxes 2 and 3, one with its corners swapped, by 9/10.
BOXES = np.array([[0, 0, 1, 1], [0, 0, 1, 2], [0, 10, 1, 20], [1, 19, 0, 10], [0, 50, 1, 51]], "f8")
SCORES = np.array([0.875, 0.75, 0.625, 0.9375, 0.25])
OVERLAPS = np.array([[1, 0.7, 0.2], [0.7, 1, 0.1], [0.2, 0.1, 1]])
FRAMES = np.array([[[0.2, 0.25, 0.8, 0.75], [0.4, -0.5, 2, 0.5]], [[0.9, 0, 0.1, 1], [0, 0, 0, 0]]], "f4")


def keeps(*indices):
    return lambda *_: np.array(indices, "i4")


def drawn(first, second):
    def expect(images, *_):
        result = images.copy()
        result[0, [1, 4], 1:4] = result[0, 1:5, 1] = result[0, 1:5, 3] = first
        result[0, 2, :3] = result[0, 2:, 2] = result[1, 0, 0] = second
        return result

    return expect


CASES = [
    Case("non_max_suppression", [BOXES, SCORES], keeps(3, 0, 1), ints=[3], dtypes=["f4", "f8"]),
    Case(
        "non_max_suppression",
        [BOXES, SCORES],
        keeps(3, 0, 1, 4),
        ints=[9],
        floats=[0.5, 0.25],
        stock="leaves a tail unwritten",
    ),
    Case("non_max_suppression", [BOXES[:0], SCORES[:0]], keeps(), ints=[3]),
    Refusal("non_max_suppression", [BOXES, SCORES[:4]], r"shape \[4, 4\]", ints=[3]),
    Refusal("non_max_suppression", [BOXES, SCORES], "overlap 2", ints=[3], floats=[2]),
    Case("non_max_suppression_v3", [BOXES, SCORES, np.array(9, "i4"), np.array(0.5), np.array(0.25)], keeps(3, 0)),
    Case("non_max_suppression_overlaps", [OVERLAPS, SCORES[:3]], keeps(0, 2), ints=[3]),
    Case(
        "draw_bounding_boxes",
        [sample(2, 6, 5, 2), FRAMES, np.array([[1, 2, 3], [4, 5, 6]], "f4")],
        drawn([1, 2], [4, 5]),
        dtypes=["f4", "f2"],
    ),
    Case(
        "draw_bounding_boxes",
        [sample(2, 6, 5, 3), FRAMES, np.empty((0, 3), "f4")],
        drawn([1, 1, 0], [0, 0, 1]),
        dtypes=["f4"],
    ),
    Refusal("draw_bounding_boxes", [sample(2, 6, 5, 3), FRAMES, sample(1, 2)], "3 or more"),
    Refusal("draw_bounding_boxes", [sample(1, 6, 5, 3), FRAMES, sample(1, 3)], r"\[1, n, 4\]"),
]
