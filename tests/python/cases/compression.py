import numpy as np

from abi import FLOATS
from layouts import sample
from named import Case, Refusal

X, LEVEL = sample(37), 4.0
IN_PLACE = "works only if x is output 0"
BITS = np.float32(LEVEL).view("i4")


def by_threshold(x, limit=None):
    chosen = np.flatnonzero(np.abs(x.astype(float)) >= LEVEL)[:limit]
    chosen = chosen if len(chosen) > 1 else chosen[:0]
    change = np.zeros(len(x))
    change[chosen] = np.sign(x[chosen].astype(float))
    code = np.array([len(chosen), len(x), BITS, 0, *(change[chosen] * (chosen + 1))], "i4")
    return [(x.astype(float) - LEVEL * change).astype(x.dtype), code]


def by_bitmap(x):
    wide = x.astype(float)
    change = np.select([wide >= LEVEL, wide <= -LEVEL, wide <= -LEVEL / 2], [1, -1, -0.5])
    groups = np.pad(change, (0, 16 - len(x) % 16)).reshape(-1, 16)
    words = np.packbits(np.hstack([np.abs(groups) == 1, groups < 0]), axis=1, bitorder="little").view("i4")
    code = np.array([len(x), len(x), BITS, 1, *words.ravel()], "i4")
    return [(wide - LEVEL * change).astype(x.dtype), code, np.int32(np.count_nonzero(change))]


def decoding(op, encode):
    rest, code, *_ = encode(X)
    inputs = [sample(37, seed=1), code]
    return Case(
        op,
        inputs,
        lambda x, _: (x.astype(float) + (X - rest)).astype(x.dtype),
        dtypes=FLOATS,
        ulps=1,
        scale=9,
        stock=IN_PLACE,
    )


CODE = by_threshold(X)[1]

CASES = [
    Case("encode_threshold", [X], by_threshold, floats=[LEVEL], dtypes=FLOATS, stock=IN_PLACE),
    Case("encode_threshold", [X], lambda x: by_threshold(x, 3), floats=[LEVEL], ints=[3], stock=IN_PLACE),
    Case("encode_threshold", [np.array([1.0, 5.0])], by_threshold, floats=[LEVEL], stock=IN_PLACE),
    Case("encode_bitmap", [X], by_bitmap, floats=[LEVEL], dtypes=FLOATS, stock=IN_PLACE),
    Case("encode_bitmap", [X[:32]], by_bitmap, floats=[LEVEL], stock=IN_PLACE),
    decoding("decode_threshold", by_threshold),
    decoding("decode_bitmap", by_bitmap),
    Refusal("encode_threshold", [X], "threshold -1", floats=[-1]),
    Refusal("encode_threshold", [X], "limit -1", floats=[1], ints=[-1]),
    Refusal("decode_threshold", [X[:5], CODE], "for 37 elements"),
    Refusal("decode_threshold", [X, np.array([1, 37, BITS, 0, 38], "i4")], "entry 38"),
    Refusal("decode_threshold", [X, CODE[:3]], "no header"),
    Refusal("decode_bitmap", [X, CODE], "kind 0"),
    Refusal("decode_bitmap", [X, by_bitmap(X)[1][:6]], "6 words"),
]
