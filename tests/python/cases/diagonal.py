import numpy as np

from abi import ALL, NUMBERS
from layouts import in_float64, sample
from named import DY, Case, Gradient, Refusal

CASES = [
    Case("diag", [sample(4)], np.diag, dtypes=ALL),
    Case("diag", [sample(1, 3)], np.diagflat),
    Case("diag", [sample(3, 1)], np.diagflat),
    Case("diag", [sample()], np.diagflat),
    Case("diag", [sample(0)], np.diag),
    Case("diag", [sample(2, 3)], lambda x: np.diagflat(x).reshape(2, 3, 2, 3)),
    Refusal("diag", [sample(*[1] * 17)], "rank 34"),
    Case("diag_part", [sample(4, 4)], np.diag, dtypes=ALL),
    Case("diag_part", [sample(2, 3, 2, 3)], lambda x: np.einsum("ijij->ij", x)),
    Case("diag_part", [sample(0, 0)], np.diag),
    Refusal("diag_part", [sample(2, 3)], r"\[2, 3\] is not square"),
    Refusal("diag_part", [sample(2, 2, 2)], "not square"),
    Case("tri", [], lambda: np.tri(3, dtype="f4"), ints=[3]),
    *(Case("tri", [], lambda k=k: np.tri(4, 6, k, "f4"), ints=[4, 6, k]) for k in (-9, -1, 2, 9)),
    *(Case("tri", [], lambda t=t: np.tri(40, 30).astype(t), ints=[40, 30], dargs=[t]) for t in ALL),
    Case("tri", [], lambda: np.ones((2, 2), "f4"), ints=[2, 2, 2**63 - 1], stock="overflows"),
    Case("tri", [], lambda: np.tri(0, 3, dtype="f4"), ints=[0, 3]),
    Refusal("tri", [], "negative", ints=[2, -3]),
    Case("triu", [sample(40, 30)], np.triu, dtypes=ALL),
    *(Case("triu", [sample(2, 4, 5)], lambda x, k=k: np.triu(x, k), ints=[k]) for k in (-9, -1, 2, 9)),
    Case("triu", [np.full((2, 2), np.nan)], np.triu),
    Case("triu", [sample(2, 2)], lambda x: x, ints=[-(2**63)], stock="narrows i0 to 32 bits"),
    Case("triu", [sample(4)], np.triu),
    Case("triu", [sample(0, 2, 2)], np.triu),
    Refusal("triu", [sample()], "no rows"),
    Gradient("triu_bp", [sample(2, 3, 4), DY], ints=[1]),
    Gradient("triu_bp", [sample(4), DY], stock="does not sum the rows"),
    Case("matrix_band_part", [sample(2, 4, 5)], lambda x: np.triu(np.tril(x, 2), -1), ints=[1, 2], dtypes=NUMBERS),
    Case("matrix_band_part", [sample(5, 4), np.array(-1), np.array(0)], lambda x, *_: np.tril(x)),
    Refusal("matrix_band_part", [sample(4)], "two axes", ints=[0, 0]),
    Case("matrix_diag", [sample(2, 3)], lambda x: np.stack([np.diag(row) for row in x]), dtypes=ALL),
    Case("matrix_diag_part", [sample(2, 3, 4)], lambda x: np.diagonal(x, 0, 1, 2), dtypes=ALL),
    Case(
        "matrix_set_diag",
        [sample(2, 4, 3), sample(2, 3)],
        lambda x, values: np.where(np.eye(4, 3, dtype=bool), values[:, None], x),
        dtypes=ALL,
    ),
    Refusal("matrix_set_diag", [sample(4, 3), sample(4)], "does not fit"),
    Case("trace", [sample(2, 3, 4)], in_float64(lambda x: np.trace(x, 0, 1, 2)), dtypes=NUMBERS, ulps=2, scale=9),
    Case("trace", [sample(0, 3)], np.trace),
]
