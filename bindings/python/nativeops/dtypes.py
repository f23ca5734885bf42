"""Dtypes and their codes. NumPy knows "bfloat16" only once `ml_dtypes` is imported."""

from __future__ import annotations

import builtins
import functools
from ctypes import byref, c_char_p, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._library import checked, function

_name = function("nd_dtype_name", c_char_p, c_int32)
_size = checked("nd_dtype_size", c_int32, c_void_p)


class DType(str):
    """An element type. It is its name, and equals whatever NumPy takes for that type, such as `numpy.float32`."""

    code: int
    itemsize: int

    def __new__(cls, code: int) -> DType:
        self = super().__new__(cls, _name(code).decode())
        size = c_size_t()
        _size(code, byref(size))
        self.code, self.itemsize = code, size.value
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dtype, (self.name,)

    def __eq__(self, other: Any) -> builtins.bool:
        try:
            return other is not None and dtype(other) is self
        except (TypeError, ValueError):
            return False

    def __ne__(self, other: object) -> builtins.bool:
        return not self == other

    __hash__ = str.__hash__

    @property
    def name(self) -> str:
        """NumPy's name, or "string"."""
        return str.__str__(self)

    @property
    def kind(self) -> str:
        """NumPy's letter: "b", "i", "u", "f", "c", or "T" for strings."""
        return {"bfloat16": "f", "string": "T"}.get(self.name, self[0])


BY_CODE = {code: DType(code) for code in range(128) if _name(code) != b"unknown"}
_BY_NAME = {each.name: each for each in BY_CODE.values()}


@functools.cache
def _from_numpy(described: np.dtype[Any]) -> DType:
    if described.name not in _BY_NAME:
        raise TypeError(f"nativeops has no dtype {described.name}")
    return _BY_NAME[described.name]


def dtype(described: DTypeLike) -> DType:
    """The dtype that a name, a type or a NumPy dtype stands for."""
    if isinstance(described, DType):
        return described
    return _BY_NAME[described] if type(described) is str and described in _BY_NAME else _from_numpy(np.dtype(described))


def code(described: DTypeLike) -> int:
    """The library's code for a dtype."""
    return dtype(described).code


def code_or_none(described: DTypeLike | None) -> int | None:
    """`code`, for an argument that may be left out."""
    return None if described is None else code(described)


bool = _BY_NAME["bool"]
int8, int16, int32, int64 = (_BY_NAME[f"int{bits}"] for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (_BY_NAME[f"uint{bits}"] for bits in (8, 16, 32, 64))
float16, float32, float64 = (_BY_NAME[f"float{bits}"] for bits in (16, 32, 64))
bfloat16 = _BY_NAME["bfloat16"]
complex64, complex128 = _BY_NAME["complex64"], _BY_NAME["complex128"]
string = _BY_NAME["string"]
