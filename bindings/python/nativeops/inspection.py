"""What dtypes hold, how they promote, and what the namespace offers."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import dtypes
from ._array import Array, Input, asarray, call_one, check_device
from .creation import zeros
from .dtypes import DType

__all__ = ["__array_namespace_info__", "astype", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def _dtype_of(described: Array | DTypeLike) -> DType:
    return dtypes.dtype(described.dtype if isinstance(described, Array | np.ndarray | np.generic) else described)


def astype(x: Input, dtype: DTypeLike, /, *, copy: bool = True, device: str | None = None) -> Array:
    """A copy converted to `dtype`; or without `copy`, `x` itself if it has that dtype."""
    check_device(device)
    return asarray(x).astype(dtype, copy=copy)


@functools.cache
def _promoted(first: DType, second: DType) -> DType:
    return call_one("add", zeros(0, first), zeros(0, second)).dtype


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The dtype that these arrays, dtypes and Python numbers promote to."""
    numbers = [each for each in arrays_and_dtypes if type(each) in (bool, int, float, complex)]
    others = [_dtype_of(each) for each in arrays_and_dtypes if type(each) not in (bool, int, float, complex)]
    if not arrays_and_dtypes:
        raise ValueError("result_type needs an array or a dtype")
    dtype = functools.reduce(_promoted, sorted(others, key=lambda each: each.kind not in "fc") or [dtypes.bool])
    return functools.reduce(
        lambda dtype, number: call_one("add", zeros(0, dtype), type(number)()).dtype, numbers, dtype
    )


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether the first dtype promotes to the second."""
    return result_type(from_, to) == to


def isdtype(dtype: DTypeLike, kind: Any) -> bool:
    """Whether `dtype` is `kind`: a dtype, a name such as "integral" or "real floating", or one of a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if type(kind) is not str:
        return bool(dtypes.dtype(dtype) == kind)
    if kind not in _KINDS:
        raise ValueError(f"{kind!r} is none of the kinds {', '.join(_KINDS)}")
    return dtypes.dtype(dtype).kind in _KINDS[kind]


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    """What `finfo` gives."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclasses.dataclass(frozen=True)
class IntegerInfo:
    """What `iinfo` gives."""

    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Array | DTypeLike, /) -> FloatInfo:
    """The limits of a floating dtype, or of a complex one's parts."""
    if (dtype := _dtype_of(type)) is dtypes.bfloat16:
        greatest = float.fromhex("0x1.fep127")
        return FloatInfo(16, 2.0**-7, greatest, -greatest, 2.0**-126, dtype)
    info = np.finfo(np.dtype(dtype.name))
    eps, greatest, least, normal = map(float, (info.eps, info.max, info.min, info.smallest_normal))
    return FloatInfo(info.bits, eps, greatest, least, normal, dtypes.dtype(info.dtype))


def iinfo(type: Array | DTypeLike, /) -> IntegerInfo:
    """The limits of an integer dtype."""
    dtype = _dtype_of(type)
    info = np.iinfo(dtype.name)
    return IntegerInfo(info.bits, info.max, info.min, dtype)


class __array_namespace_info__:
    """What this namespace of the array API standard offers."""

    def capabilities(self) -> dict[str, Any]:
        """Which optional parts of the standard there are."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> str:
        """The only device."""
        return "cpu"

    def devices(self) -> list[str]:
        """Every device."""
        return ["cpu"]

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType]:
        """The dtypes of new arrays."""
        check_device(device)
        integers = {"integral": dtypes.int64, "indexing": dtypes.int64}
        return {"real floating": dtypes.float64, "complex floating": dtypes.complex128, **integers}

    def dtypes(self, *, device: str | None = None, kind: Any = None) -> dict[str, DType]:
        """The standard's dtypes of a kind, by name."""
        check_device(device)
        standard = (each for each in dtypes.BY_CODE.values() if each.name not in ("float16", "bfloat16", "string"))
        return {each.name: each for each in standard if kind is None or isdtype(each, kind)}
