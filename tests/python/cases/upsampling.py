import functools

from abi import FLOATS
from layouts import sample
from named import DY, Call, Case, Gradient, Refusal


def enlarged(op, x, factors, channels_first):
    def expect(x):
        return functools.reduce(lambda x, pair: x.repeat(pair[1], pair[0]), enumerate(factors, 1 + channels_first), x)

    ints = [*factors, channels_first]
    yield Case(op, [x], expect, ints=ints, dtypes=FLOATS)
    yield Gradient(f"{op}_bp", [x, DY], ints=ints[-1:], forward=lambda x: Call(op, [x], ints=ints).results())


X = sample(2, 3, 4, 2)

CASES = [
    *enlarged("upsampling2d", X, (2, 3), 0),
    *enlarged("upsampling2d", X, (1, 2), 1),
    *enlarged("upsampling3d", sample(2, 3, 2, 2, 3), (2, 1, 3), 0),
    *enlarged("upsampling3d", sample(2, 3, 2, 2, 3), (3, 2, 2), 1),
    Case("upsampling2d", [X[:, :0]], lambda x: x.repeat(2, 2), ints=[2, 2]),
    # As SameDiff calls it.
    Gradient("upsampling2d_bp", [X, DY], ints=[2, 3, 0], stock="takes a factor for the layout"),
    Refusal("upsampling2d", [X], "factor 0", ints=[2, 0]),
    Refusal("upsampling2d_bp", [X, sample(2, 4, 4, 2)], "no enlargement"),
]
