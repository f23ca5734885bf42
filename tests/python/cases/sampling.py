import numpy as np

from named import Case, Refusal

# Stock's first three unit values for the seed that `Call.execute` sets.
UNITS = np.array([0xADE9E7FB >> 9, 0x5AE6FAA6 >> 9, 0xD7C10B13 >> 9]) / 2**23

CASES = [
    Case("random_exponential", [np.array([3])], lambda _: (-np.log(UNITS) / 2).astype("f4"), floats=[2], ulps=1),
    Case("random_exponential", [np.array([1, 3])], lambda _: -np.log(UNITS)[None], floats=[1], dargs=["f8"], ulps=1),
    Refusal("random_exponential", [np.array([-3])], "negative", floats=[2]),
]
