"""Dtype names and their codes. NumPy knows "bfloat16" only once `ml_dtypes` is imported."""

from __future__ import annotations

import functools
from ctypes import byref, c_char_p, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._library import checked, function

_name = function("nd_dtype_name", c_char_p, c_int32)
_size = checked("nd_dtype_size", c_int32, c_void_p)

NAMES: dict[int, str] = {code: name for code in range(128) if (name := _name(code).decode()) != "unknown"}
_CODES = {name: code for code, name in NAMES.items()}


@functools.cache
def _code_of(dtype: np.dtype[Any]) -> int:
    if dtype.name not in _CODES:
        raise TypeError(f"nativeops has no dtype {dtype.name}")
    return _CODES[dtype.name]


def code(dtype: DTypeLike) -> int:
    """The library's code for a dtype or its name."""
    return _CODES[dtype] if isinstance(dtype, str) and dtype in _CODES else _code_of(np.dtype(dtype))


@functools.cache
def width(dtype_code: int) -> int:
    """The bytes in one element."""
    size = c_size_t()
    _size(dtype_code, byref(size))
    return size.value
