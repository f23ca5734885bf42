import numpy as np

from abi import ALL
from layouts import sample
from named import Case, Refusal


def to_depth(x, block):
    return np.concatenate([x[:, row::block, column::block] for row, column in np.ndindex(block, block)], -1)


def to_batch(x, blocks, paddings):
    x = np.pad(x, [(0, 0), *paddings, *[(0, 0)] * (x.ndim - len(blocks) - 1)])
    picks = [[slice(start, None, step) for start, step in zip(at, blocks, strict=True)] for at in np.ndindex(*blocks)]
    return np.concatenate([x[(slice(None), *pick)] for pick in picks])


def undone(forward, shape):
    """The function that undoes `forward` of an array of `shape`, which moves elements and adds zeros."""
    places = forward(np.arange(1, np.prod(shape) + 1).reshape(shape)).ravel()
    return lambda x, *_: x.ravel()[np.argsort(places)[-np.prod(shape) :]].reshape(shape)


def channels_first(x):
    return np.moveaxis(to_depth(np.moveaxis(x, 1, -1), 2), -1, 1)


BLOCKS, MARGINS, SQUARE = np.array([2, 3]), np.array([[1, 0], [4, 1]]), np.array([[1, 2], [0, 2]], "i4")

CASES = [
    Case("space_to_depth", [sample(2, 6, 3, 2)], lambda x: to_depth(x, 3), ints=[3, 1], dtypes=ALL),
    Case("space_to_depth", [sample(2, 3, 4, 6)], channels_first, ints=[2, 0]),
    Case("space_to_depth", [sample(0, 2, 2, 1)], lambda x: to_depth(x, 2), ints=[2, 1]),
    Refusal("space_to_depth", [sample(1, 4, 3, 1)], "width 3 is not a multiple of 2", ints=[2, 1]),
    Refusal("space_to_depth", [sample(1, 4, 4, 1)], r"\[0\] must be positive", ints=[0, 1]),
    Refusal("space_to_depth", [sample(4, 4)], "rank 4", ints=[2, 1]),
    Case("depth_to_space", [sample(2, 2, 1, 18)], undone(lambda x: to_depth(x, 3), (2, 6, 3, 2)), ints=[3, 1]),
    Case("depth_to_space", [sample(2, 12, 2, 3)], undone(channels_first, (2, 3, 4, 6)), ints=[2, 0]),
    Refusal("depth_to_space", [sample(1, 2, 2, 6)], "depth 6 is not a multiple of 4", ints=[2, 1]),
    Case("space_to_batch_nd", [sample(2, 3, 4, 2), BLOCKS, MARGINS], to_batch, dtypes=ALL),
    Case("space_to_batch_nd", [sample(2, 6), np.array([3]), np.array([[0, 0]])], to_batch),
    Case("space_to_batch_nd", [sample(2, 1, 3), np.array([4]), np.array([[2, 1]])], to_batch),
    Refusal("space_to_batch_nd", [sample(2, 4, 4, 2), BLOCKS, MARGINS], "size 5 is not a multiple of 2"),
    Refusal("space_to_batch_nd", [sample(2, 3, 4, 2), BLOCKS, -MARGINS], "negative"),
    Refusal("space_to_batch_nd", [sample(2, 3), BLOCKS, MARGINS], "lacks 2 axes"),
    Case(
        "batch_to_space_nd",
        [sample(12, 2, 3, 2), BLOCKS, MARGINS],
        undone(lambda x: to_batch(x, BLOCKS, MARGINS), (2, 3, 4, 2)),
    ),
    Refusal("batch_to_space_nd", [sample(5, 2, 3, 2), BLOCKS, MARGINS], "batch size 5"),
    Refusal("batch_to_space_nd", [sample(6, 2, 1, 2), BLOCKS, MARGINS], r"cannot crop \[4, 1\]"),
    Case("space_to_batch", [sample(2, 3, 4, 2), SQUARE], lambda x, pads: to_batch(x, (2, 2), pads), ints=[2]),
    Case(
        "batch_to_space",
        [sample(8, 3, 3, 2), SQUARE],
        undone(lambda x: to_batch(x, (2, 2), SQUARE), (2, 3, 4, 2)),
        ints=[2, 2],
    ),
]
