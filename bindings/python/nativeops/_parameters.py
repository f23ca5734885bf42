"""Keyword arguments as `nd_param`s."""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Mapping
from ctypes import c_char_p, c_double, c_int32, c_int64, c_void_p
from typing import Any

from . import dtypes
from ._library import c_text, int64s

_INT, _UNSIGNED, _FLOAT, _INTS, _FLOATS, _TEXT = range(6)


class _Param(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_int32),
        ("count", c_int32),
        ("integer", c_int64),
        ("real", c_double),
        ("data", c_void_p),
    )


def _pointing(name: bytes, kind: int, data: ctypes.Array[Any]) -> _Param:
    # The cast keeps `data` alive.
    return _Param(name, kind, len(data), 0, 0, ctypes.cast(data, c_void_p))


def _param(name: bytes, value: Any) -> _Param:
    if name == b"dtype" and not isinstance(value, int):
        value = dtypes.code(value)
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int):
        if not -(2**63) <= value < 2**64:
            raise OverflowError(f"{name.decode()}={value} does not fit in 64 bits")
        return _Param(name, _INT if value < 2**63 else _UNSIGNED, 0, value)
    if isinstance(value, float):
        return _Param(name, _FLOAT, 0, 0, value)
    if isinstance(value, str):
        return _pointing(name, _TEXT, ctypes.create_string_buffer(c_text(value)))
    if not isinstance(value, list | tuple | range):
        raise TypeError(f"{name.decode()} cannot be {value!r}")
    if any(isinstance(each, float) for each in value):
        return _pointing(name, _FLOATS, (c_double * len(value))(*value))
    return _pointing(name, _INTS, int64s([operator.index(each) for each in value]))


def params(arguments: Mapping[str, Any]) -> ctypes.Array[_Param]:
    """Those of `arguments` that are not None."""
    given = [_param(c_text(name), value) for name, value in arguments.items() if value is not None]
    return (_Param * len(given))(*given)
