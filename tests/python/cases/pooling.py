import numpy as np

from abi import FLOATS, NUMBERS
from layouts import sample
from named import DY, Case, Gradient, Refusal
from references.windows import OVERHANGING, OVERHANGING_SOLID, PLANAR, SOLID, Sliding, channels_first, in_layout

# No window of these holds only padding.
FILLED = [*PLANAR[:2], *PLANAR[3:], *OVERHANGING]


def maximum(sliding, x, _):
    order = np.unique(x)
    return order[sliding.flat_patches(np.searchsorted(order, x), -1).max(2)]


def mean(sliding, x, with_padding):
    counts = sliding.flat_patches(np.ones(x.shape), with_padding).sum(2)
    return sliding.flat_patches(x.astype(float)).sum(2) / np.maximum(counts, 1)


def norm(sliding, x, exponent):
    return np.linalg.norm(sliding.flat_patches(x.astype(float)), exponent, axis=2)


def family(op, pool, slidings, extras, dtypes=FLOATS, floats=()):
    for turn, sliding in enumerate(slidings):
        last, extra = turn % 2, extras[turn // 2 % len(extras)]
        shape = (2, 3, 4, 5, 3) if len(sliding.kernel) == 3 else (1, 18, 5, 4) if turn == 1 else (2, 4, 7, 8)
        x, ints = in_layout(sample(*shape), last), [*sliding.ints(), extra, last]

        def expect(x, sliding=sliding, last=last, extra=extra):
            return in_layout(pool(sliding, channels_first(x, last), extra), last).astype(x.dtype)

        yield Case(op, [x], expect, ints=ints, dtypes=dtypes if turn == 0 else [np.dtype("f8")], ulps=4, scale=9)
        stock = "ignores the mode" if pool is norm and sliding.mode else ""
        yield Gradient(f"{op}_bp", [x, DY], ints=ints, floats=floats, stock=stock)


def with_argmax(sliding, last):
    def expect(x):
        positions = np.broadcast_to(np.arange(x[0].size).reshape(x.shape[1:]), x.shape)
        values, positions = (
            sliding.flat_patches(channels_first(a.astype(float), last), -np.inf) for a in (x, positions)
        )
        winners = np.take_along_axis(positions, values.argmax(2)[:, :, None], 2)[:, :, 0]
        return [in_layout(values.max(2), last).astype(x.dtype), in_layout(winners, last).astype("i8")]

    return Case(
        "max_pool_with_argmax",
        [X],
        expect,
        ints=[*sliding.ints(), 0, last],
        dtypes=["f4", "f8", "i4"],
        stock="counts up",
    )


X = sample(2, 4, 5, 6)
HALVING = [*PLANAR[1].ints(), 0]
LOW = np.full((1, 1, 2, 2), -np.inf)

CASES = [
    *family("maxpool2d", maximum, FILLED, [0], NUMBERS),
    *family("avgpool2d", mean, [*FILLED, *PLANAR], [0, 1]),
    *family("pnormpool2d", norm, [*PLANAR, *OVERHANGING], [2, 3, 1], floats=[1e-8]),
    *family("maxpool3dnew", maximum, SOLID + OVERHANGING_SOLID, [0]),
    *family("avgpool3dnew", mean, (SOLID + OVERHANGING_SOLID) * 2, [0, 1]),
    Case("maxpool2d", [np.arange(4).reshape(LOW.shape) + 2**62], lambda x: x[..., 1:, 1:], ints=HALVING),
    Case("maxpool2d", [X[:0]], lambda x: x[..., :2, :3], ints=HALVING),
    Case("maxpool2d_bp", [np.ones(LOW.shape), X[:1, :1, :1, :1]], lambda _, dy: dy * [[1, 0], [0, 0]], ints=HALVING),
    Case("maxpool2d_bp", [LOW, X[:1, :1, :2, :2]], lambda _, dy: dy, ints=[2, 2, 2, 2, 1, 1, 1, 1, 0, 0]),
    with_argmax(PLANAR[0], 0),
    with_argmax(PLANAR[1], 1),
    with_argmax(Sliding((6, 7), (2, 2), (0, 0), (1, 1)), 0),
    Refusal("maxpool2d", [X], "kernel size 0 is below 1", ints=[0, *HALVING[1:]]),
    Refusal("maxpool2d", [X], "spans 9 exceeds the padded input of 5", ints=[9, *HALVING[1:]]),
    Refusal("maxpool2d", [X], "by a stride of 2", ints=[7, *HALVING[1:]]),
    Refusal("maxpool2d", [X[0]], "rank 4", ints=HALVING),
    Refusal("maxpool2d_bp", [X, X], r"dy must have shape \[2, 4, 2, 3\]", ints=HALVING),
    Refusal("avgpool2d", [X], "divisor 2", ints=[*HALVING[:9], 2]),
    Refusal("avgpool2d", [X.astype("i4")], "floating", ints=HALVING),
    Refusal("pnormpool2d", [X], "exponent 0", ints=HALVING),
]
