import numpy as np

from abi import ALL, FLOATS
from layouts import sample
from named import Case, Refusal


def hashed(x):
    if x.dtype in FLOATS:
        x = x.view("i8") if x.itemsize == 8 else x.astype("f4").view("i4")
    result = 1
    for value in x.flat:
        result = (31 * result + int(value)) % 2**64
    return np.uint64(result).view("i8")


CASES = [
    Case("hashcode", [sample(4, 5)], hashed, dtypes=ALL),
    Case("hashcode", [sample(50, 30)], hashed, stock="skips some elements of a long array"),
    Case("hashcode", [np.array(2**64 - 1, "u8")], hashed),
    Case("hashcode", [sample(0)], hashed),
    Refusal("hashcode", [sample(2, 3), np.array(0)], "takes 1"),
]
