import numpy as np
from scipy import stats

from abi import ALL, FLOATS
from layouts import sample
from named import DY, Case, Gradient, Refusal

# Stock's first three unit values for the seed that `Call.execute` sets.
UNITS = np.array([0xADE9E7FB >> 9, 0x5AE6FAA6 >> 9, 0xD7C10B13 >> 9]) / 2**23

THREE, X, CERTAIN = np.array([3]), sample(4, 9), np.array([[-90.0, -80, -30], [0, -np.inf, -50]])


def normal_pair(_):
    radius, angle = 1e-5 + UNITS[:2] * (1 - 1e-5)
    pair = np.sqrt(-2 * np.log(radius)) * np.exp(2j * np.pi * angle)
    return (1 + 2 * np.array([pair.real, pair.imag])).astype("f4")


def bits(count, root=12345, node=12345 ^ 0xDEADBEEF):
    """The first words of ND4J's generator, by default in the state that `Call.execute` sets."""
    index = np.arange(2, 2 + count, dtype="u4")
    a = root | index * (node + 24243287)
    mixed = (a ^ node ^ index * (a + 723829)) * 0x9E3779BB
    return (mixed << 5 | mixed >> 27) * 5


def kept(shape):
    return bits(np.prod(shape), 3019, 7).reshape(shape) < 2**31


def seeded_poisson(_, rate):
    return stats.poisson.ppf((bits(3, node=7) >> 9) / 2**23, rate)


def shuffled(x):
    x, words = x.copy(), bits(len(x)).tolist()
    for word, last in zip(words, range(len(x) - 1, 0, -1), strict=False):
        other = (word << 32 | words[0]) % (2**63 - 1) % (last + 1)
        x[[last, other]] = x[[other, last]]
    return x


def gumbel_maxima(logits, count):
    units = (bits(logits.size * count) >> 9).reshape(len(logits), count, -1) / 2**23
    return np.argmax(logits[:, None] - np.log(-np.log(units)), -1)


CASES = [
    Case("random_exponential", [np.array([3])], lambda _: (-np.log(UNITS) / 2).astype("f4"), floats=[2], ulps=1),
    Case(
        "random_exponential",
        [np.array([1, 3])],
        lambda _: -np.log(UNITS)[None],
        floats=[1],
        dargs=["f8"],
        ulps=1,
        stock="ignores d0",
    ),
    Refusal("random_exponential", [np.array([-3])], "negative", floats=[2]),
    Case("randomuniform", [THREE], lambda _: (1 + 2 * UNITS).astype("f4"), floats=[1, 3], ulps=1),
    Case("randomuniform", [THREE, np.array(1.0), np.array(3.0)], lambda *_: 1 + 2 * UNITS, ints=[6]),
    Case("randomuniform", [THREE], lambda _: (10 + 90 * UNITS).astype("i4"), floats=[10, 100], ints=[9]),
    Refusal("randomuniform", [THREE], "no range of int8", floats=[0, 300], ints=[7]),
    Case("random_bernoulli", [THREE], lambda _: (UNITS < 0.5).astype("f4"), floats=[0.5]),
    Case("random_normal", [np.array([2])], normal_pair, floats=[1, 2], ulps=16, scale=1),
    Case(
        "random_poisson", [THREE, np.array(4.0)], lambda _, rate: stats.poisson.ppf(UNITS, rate), stock="never advances"
    ),
    Case(
        "random_poisson",
        [np.array([1]), np.array([0.0, 900, 1e9])],
        lambda _, r: stats.poisson.ppf(UNITS, r)[None],
        stock="never ends",
    ),
    Refusal("random_poisson", [THREE, np.array(-1.0)], "rate cannot be -1"),
    # So great a shape leaves the values next to their mean; `test_sampling.py` checks the distribution.
    Case(
        "random_gamma", [THREE, np.array([1e30]), np.array([1e30, 2e30])], lambda *_: np.tile([1, 0.5], (3, 1)), ulps=64
    ),
    Refusal("random_gamma", [THREE, np.array(0.0)], "shape cannot be 0"),
    Case("random_poisson", [THREE, np.array(4.0)], seeded_poisson, ints=[7]),
    Case("random_multinomial", [sample(3, 4, low=3, high=5), np.array(6, "i4")], gumbel_maxima, ints=[0]),
    *[Case("random_shuffle", [x], shuffled, dtypes=ALL) for x in (sample(9), sample(7, 3))],
    Case("random_shuffle", [sample(1, 5)], np.copy, dtypes=ALL),
    Case("random_shuffle", [sample(0, 5)], np.copy),
    Case(
        "random_crop",
        [sample(4, 5, 9), np.array([2, 5, 3])],
        lambda x, _: x[2:4, :, 5:8],
        dtypes=ALL,
        stock="not a block",
    ),
    Refusal("random_crop", [sample(4), np.array([5])], "no block"),
    Case("random_multinomial", [CERTAIN, np.array(4)], lambda *_: np.tile([[2], [0]], 4), ints=[0], dtypes=FLOATS),
    Case("random_multinomial", [CERTAIN.T, np.array(4)], lambda *_: np.tile([2, 0], (4, 1)).astype("i4"), ints=[1, 9]),
    Refusal("random_multinomial", [CERTAIN, np.array(-1)], "negative"),
    Case("get_seed", [], lambda: 12345),
    Case("set_seed", [], lambda: np.float32(7), ints=[7], stock="does nothing"),
    Case("dropout", [X], lambda x: x * (2 * kept(x.shape)).astype(x.dtype), floats=[0.5], ints=[7], dtypes=FLOATS),
    Case("dropout", [X, np.array([4, 1])], lambda x, _: x * 2 * kept((4, 1)), floats=[0.5], ints=[7]),
    Refusal("dropout", [X], "not 0", floats=[0], ints=[7]),
    Gradient("dropout_bp", [X, DY], floats=[0.75], ints=[7]),
    Gradient(
        "alpha_dropout_bp",
        [X, DY],
        floats=[0.5, 3, 1, 2],
        ints=[7],
        forward=lambda x: [3 * x * kept(x.shape)],
        stock="not the gradient",
    ),
]
