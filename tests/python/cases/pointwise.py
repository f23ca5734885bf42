import functools

import numpy as np
from scipy import special

from abi import ALL, CODE, FLOATS, INTEGERS, NUMBERS, Nothing
from layouts import in_float64, sample
from named import DY, Case, Gradient, Refusal

X = sample(4, 37)
THREE = [sample(3, 20, seed=seed) for seed in range(3)]
WORDS = np.random.default_rng(0).integers(-(2**63), 2**63, (2, 3, 40))


def code(dtype):
    return [CODE[np.dtype(dtype)]]


def rotated(sign):
    def expect(x, y):
        width, unsigned = 8 * x.itemsize, f"u{x.itemsize}"
        counts = sign * y.astype(object) % width
        bits = x.view(unsigned).astype(object)
        return ((bits << counts | bits >> (width - counts)) % 2**width).astype(unsigned).view(x.dtype)

    return expect


def bit_cases(dtype):
    x, y = WORDS.astype(dtype)
    counts = (np.arange(40) * 7 % (8 * x.itemsize)).astype(dtype)
    signed = "rotates copies of the sign in" * (dtype.kind == "i")
    beyond = [x, np.array(8 * x.itemsize, dtype)]
    return [
        Case("bitwise_and", [x, y], np.bitwise_and),
        Case("bitwise_or", [x, y[0]], np.bitwise_or),
        Case("bitwise_xor", [x, y], np.bitwise_xor),
        Case("toggle_bits", [x, y[0]], lambda x, y: [~x, ~y]),
        Case("shift_bits", [x, counts], np.left_shift),
        Case("rshift_bits", [x, counts], np.right_shift),
        Case("shift_bits", beyond, np.left_shift, stock="takes the count modulo the width"),
        Case("rshift_bits", beyond, np.right_shift, stock="takes the count modulo the width"),
        Case("cyclic_shift_bits", [x, counts], rotated(1), stock=signed),
        Case("cyclic_rshift_bits", [x, counts], rotated(-1), stock=signed),
    ]


def quantised(low, high, first, last):
    step = (high - low) / (last - first)
    zero = np.clip(np.rint(first - low / step), first, last)
    return in_float64(lambda x, *_: (np.clip(np.floor(x / step + 0.5) + zero, first, last) - zero) * step)


CONVERSIONS = ["double", "float32", "float16", "int32", "int64", "uint32", "uint64"]
QUANTISE, WIDE = "fake_quant_with_min_max_vars", np.geomspace(1e-3, 1e4, 23)
CASES = [
    Case("Floor", [X], in_float64(np.floor), dtypes=NUMBERS),
    Case("rint", [np.arange(-8, 8) / 2], in_float64(np.rint), dtypes=FLOATS),
    Case("square", [X], in_float64(np.square), dtypes=NUMBERS),
    Case("Log1p", [abs(X)], in_float64(np.log1p), dtypes=FLOATS, ulps=3),
    Case("boolean_not", [X > 0], np.logical_not),
    *[case for dtype in INTEGERS for case in bit_cases(dtype)],
    Refusal("bitwise_and", [X, X], "integers"),
    Refusal("toggle_bits", [X], "integers"),
    Case("clipbyvalue", [X], in_float64(lambda x: np.clip(x, 1, 4)), floats=[1, 4], dtypes=FLOATS),
    Case("clipbyvalue", [WORDS, np.array(-(2**61) - 1), np.array(2**61 + 1)], np.clip),
    Case("clipbyvalue", [np.array([np.nan, -np.inf]), np.array(0.0), np.array(1.0)], np.clip),
    Refusal("clipbyvalue", [X], "bound 4", floats=[4, 1]),
    Refusal("clipbyvalue", [X], "input 1 is missing"),
    *[Case("cast", [abs(X)], lambda x, to=to: x.astype(to), ints=code(to), dtypes=ALL) for to in ("f4", "i2", "?")],
    Case("cast", [X], lambda x: x.astype("i8"), dargs=["i8"], stock="ignores d0"),
    Case("cast", [Nothing("f4")], lambda _: Nothing("i4"), ints=code("i4")),
    Refusal("cast", [X], "code 99", ints=[99]),
    *[
        Case(
            f"to_{to}",
            [abs(X)],
            lambda x, to=to: x.astype(to),
            dtypes=NUMBERS,
            stock="takes the bits of a uint16" * (to == "float16"),
            stock_dtypes=["u2"],
        )
        for to in CONVERSIONS
    ],
    Case("bitcast", [X], lambda x: x.view("i8"), ints=code("i8")),
    Case("bitcast", [X], lambda x: x[..., None].view("u2"), ints=code("u2")),
    Case("bitcast", [WORDS[..., :4].astype("u1")], lambda x: x.view("i4")[..., 0], ints=code("i4")),
    Refusal("bitcast", [X.astype("f4")], "size 2", ints=code("f8")),
    Case("mergeadd", THREE, in_float64(lambda *inputs: sum(inputs)), dtypes=NUMBERS, ulps=1, scale=9),
    Case("mergeadd", THREE[:1], np.copy),
    Case("mergeadd", [Nothing(), Nothing()], lambda x, _: x, stock="gives a scalar"),
    Case("mergeavg", THREE, in_float64(lambda *inputs: sum(inputs) / 3), dtypes=FLOATS, ulps=1, scale=9),
    Case("mergemax", THREE, lambda *inputs: functools.reduce(np.maximum, inputs), dtypes=NUMBERS),
    Case("mergemaxindex", THREE, lambda *inputs: np.argmax(inputs, 0).astype("i4"), dtypes=NUMBERS),
    Case("mergemaxindex", THREE, lambda *inputs: np.argmax(inputs, 0), ints=code("i8")),
    *[Gradient(f"merge{op}_bp", [*THREE, DY]) for op in ("add", "avg", "max")],
    Refusal("mergeadd", [X, X[0]], "cannot merge"),
    Case("lgamma", [X], in_float64(special.gammaln), dtypes=FLOATS, ulps=16, scale=1),
    Case("digamma", [X / 3 + 0.001], in_float64(special.digamma), dtypes=FLOATS[:2], ulps=32, scale=1),
    Case("digamma", [WIDE], special.digamma, ulps=8, scale=1),
    Case("polygamma", [np.arange(12.0)[:, None], WIDE], special.polygamma, ulps=64),
    Case("polygamma", [np.array(2.0), abs(X) + 1], in_float64(special.polygamma), dtypes=FLOATS, ulps=8),
    Case("zeta", [np.array([1.001, 1.5, 2, 7.5, 20, 40])[:, None], WIDE], special.zeta, ulps=256),
    Case(
        "betainc", [abs(X), abs(X[::-1]) * 3, abs(X[0]) / 9], in_float64(special.betainc), dtypes=FLOATS[:3], ulps=512
    ),
    Case("betainc", [np.array(2.0), np.array(3.0), np.array([0.0, 1])], special.betainc),
    Refusal("polygamma", [np.array(-1.0), np.array(1.0)], "n must be at least 0, not -1"),
    Refusal("zeta", [np.array(1.0), np.array(1.0)], "above 1"),
    Refusal("betainc", [np.array(1.0), np.array(1.0), np.array(1.5)], "1.5"),
    Case(QUANTISE, [X], quantised(-3.125, 4.6875, 0, 255), floats=[-3.125, 4.6875], ulps=4, scale=4),
    Case(
        QUANTISE,
        [X, np.array(1.0), np.array(8.0)],
        quantised(1, 8, 1, 15),
        ints=[4],
        bools=[True],
        dtypes=FLOATS,
        stock="rounds every step",
        stock_dtypes=FLOATS[2:],
    ),
    Case(
        f"{QUANTISE}_per_channel", [X, -abs(X[0]), abs(X[1])], quantised(-abs(X[0]), abs(X[1]), 0, 255), ulps=4, scale=9
    ),
    Refusal(QUANTISE, [X], "not 17", floats=[0, 1], ints=[17]),
    Refusal(f"{QUANTISE}_per_channel", [X, sample(3), sample(3)], "37 values"),
    Case("compare_and_bitpack", [sample(3, 16), np.array(2.0)], lambda x, t: np.packbits(x > t, -1), dtypes=NUMBERS),
    Case("compare_and_bitpack", [sample(3, 16) > 0, np.array(True)], lambda x, _: np.packbits(x, -1)),
    Refusal("compare_and_bitpack", [X, sample()], "whole bytes"),
    Case("select", [X > 0, X, X[::-1]], np.where, dtypes=ALL),
    Case("select", [X[:, 0] > 0, X, -X], lambda mask, x, y: np.where(mask[:, None], x, y)),
    Case("select", [np.array(False), X, -X], np.where),
    Refusal("select", [X[0] > 0, X, X], "mask"),
]
