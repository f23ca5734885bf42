import numpy as np

from abi import NUMBERS
from layouts import sample
from named import Case, Refusal


def top(k, descending=True):
    def expect(x, *_):
        indices = np.argsort(-x.astype("f8"), kind="stable")[..., :k]
        indices = indices if descending else np.sort(indices)
        return [np.take_along_axis(x, indices, -1), indices]

    return expect


CASES = [
    Case("top_k", [sample(3, 40)], top(3), ints=[3], dtypes=["f4", "f8"]),
    Case("top_k", [sample(3, 40)], top(5), ints=[5], dtypes=NUMBERS, stock="drops repeated values"),
    Case("top_k", [sample(2, 3, 7), np.array(4)], top(4, False), bools=[False]),
    Case("top_k", [sample(5)], top(5), ints=[1, 5], stock="takes i0 for k"),
    Case("top_k", [sample(2, 5)], top(1)),
    Case("top_k", [np.array([2**62, 2**62 + 1])], lambda x: [x[1:], np.array([1])], ints=[1]),
    Refusal("top_k", [sample(5)], "k = 6", ints=[6]),
    Refusal("top_k", [sample()], "no last axis", ints=[1]),
    Case(
        "in_top_k",
        [sample(9, 4), np.arange(9) % 4],
        lambda x, targets: (top(2)(x)[1] == targets[:, None]).any(1),
        ints=[2],
    ),
    Case("in_top_k", [sample(3, 4), np.array([0, 4, -1])], lambda *_: np.array([True, False, False]), ints=[4]),
    # More than is looked at in one block: many rows, and long ones.
    *(Case("top_k", [sample(*shape)], top(k), ints=[k]) for shape, k in [((3, 60, 200), 3), ((2, 33000), 4)]),
    Case("top_k", [np.sort(sample(33100))], top(33000, False), ints=[33000], bools=[False]),
    *(
        Case("in_top_k", [x, np.argsort(x)[:, -1 - k]], lambda x, _, k=k: np.full(len(x), k < 2), ints=[2])
        for x in (sample(2, 33000), sample(400, 90))
        for k in (1, 2)
    ),
    *(
        Case("nth_element", [x, np.array(5)], lambda x, _: np.sort(x)[:, 5])
        for x in (sample(2, 33000), sample(400, 90))
    ),
    Case(
        "nth_element",
        [sample(2, 3, 9), np.array(2)],
        lambda x, n: np.sort(x.astype("f8"))[..., n].astype(x.dtype),
        dtypes=NUMBERS,
    ),
    Case("nth_element", [sample(9), np.array(2)], lambda x, _: np.sort(x)[-3], ints=[1]),
    Refusal("nth_element", [sample(9), np.array(9)], "index 9"),
]
