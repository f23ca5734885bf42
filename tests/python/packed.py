"""Packed calls, as the Java backend makes them."""

import numpy as np

from abi import CODE, NativeError, Nothing, raw, shape_info
from named import hash_of


def checked(status):
    if status:
        raise NativeError(raw.nd_last_error().decode())


def kind_of(name):
    kind = np.array([-1])
    checked(raw.nd_packed_kind(name.encode(), kind))
    return kind[0]


def bare(array, blank=False):
    """The words of an operand that lies in the caller's memory."""
    if isinstance(array, Nothing) or not array.size:
        return [0, 0, 0, 0, *shape_info(array)]
    low, high = np.lib.array_utils.byte_bounds(array)
    return [low, high - low, array.ctypes.data - low, int(blank), *shape_info(array)]


def pack(kind, op=0, inputs=(), outputs=(), *, ints=(), floats=(), bools=(), dtypes=(), flags=0, generator=0):
    """An operand is its words, or an array that the caller keeps alive."""
    words = [kind_of(kind), hash_of(op) if isinstance(op, str) else op, flags, generator]
    for operands in inputs, outputs:
        words += [len(operands), *(word for x in operands for word in (x if isinstance(x, list) else bare(x)))]
    for values in ints, np.array(floats, "f8").view("i8"), bools, [CODE[np.dtype(dtype)] for dtype in dtypes]:
        words += [len(values), *values]
    return np.array(words, np.int64)


def send(words, count=None):
    checked(raw.nd_packed_run(words, len(words) if count is None else count))
