"""Functions that make arrays. Without a dtype they give NumPy's: float64, or that of their arguments."""

from __future__ import annotations

from ctypes import c_void_p
from typing import Any

from numpy.typing import DTypeLike

from . import dtypes
from ._array import Array, Input, Shape, asarray, call_one, check_device, created, listed
from ._library import Length, checked, int64s
from .manipulation import broadcast_arrays

__all__ = [
    "arange",
    "array",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "identity",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]

_zeros = checked("nd_zeros", Length, Length, c_void_p, c_void_p)

Kind = DTypeLike | None
Device = str | None


def array(source: Input, /, dtype: Kind = None, *, copy: bool | None = True) -> Array:
    """`asarray`, but a copy by default."""
    return asarray(source, dtype, copy=copy)


def zeros(shape: Shape, dtype: Kind = None, *, device: Device = None) -> Array:
    """A new row-major array of zeros."""
    check_device(device)
    sizes = listed(shape)
    return created(_zeros, dtypes.code(dtypes.float64 if dtype is None else dtype), len(sizes), int64s(sizes))


def empty(shape: Shape, dtype: Kind = None, *, device: Device = None) -> Array:
    """A new array whose elements are yet to be set."""
    return zeros(shape, dtype, device=device)


def full(shape: Shape, fill_value: Input, dtype: Kind = None, *, device: Device = None) -> Array:
    """A new array in which every element is `fill_value`."""
    value = asarray(fill_value, dtype)
    result = zeros(shape, value.dtype, device=device)
    result.assign(value)
    return result


def ones(shape: Shape, dtype: Kind = None, *, device: Device = None) -> Array:
    """A new array of ones."""
    return full(shape, 1, dtypes.float64 if dtype is None else dtype, device=device)


def full_like(x: Input, /, fill_value: Input, dtype: Kind = None, *, device: Device = None) -> Array:
    """`full` with the shape of `x`, and by default its dtype."""
    x = asarray(x)
    return full(x.shape, fill_value, x.dtype if dtype is None else dtype, device=device)


def zeros_like(x: Input, /, dtype: Kind = None, *, device: Device = None) -> Array:
    """`zeros` with the shape of `x`, and by default its dtype."""
    x = asarray(x)
    return zeros(x.shape, x.dtype if dtype is None else dtype, device=device)


def empty_like(x: Input, /, dtype: Kind = None, *, device: Device = None) -> Array:
    """`empty` with the shape of `x`, and by default its dtype."""
    return zeros_like(x, dtype, device=device)


def ones_like(x: Input, /, dtype: Kind = None, *, device: Device = None) -> Array:
    """`ones` with the shape of `x`, and by default its dtype."""
    return full_like(x, 1, dtype, device=device)


def _made(op: str, dtype: Kind, device: Device, **arguments: Any) -> Array:
    check_device(device)
    return call_one(op, dtype=dtypes.code_or_none(dtype), **arguments)


def arange(
    start: float, /, stop: float | None = None, step: float = 1, dtype: Kind = None, *, device: Device = None
) -> Array:
    """The values from `start` in steps, up to but without `stop`. With one bound, they start at 0."""
    start, stop = (0, start) if stop is None else (start, stop)
    return _made("arange", dtype, device, start=start, stop=stop, step=step)


def linspace(
    start: float, stop: float, /, num: int = 50, endpoint: bool = True, *, dtype: Kind = None, device: Device = None
) -> Array:
    """`num` evenly spaced values from `start` to `stop`, or without `endpoint` to one step before it."""
    return _made("linspace", dtype, device, start=start, stop=stop, num=num, endpoint=endpoint)


def eye(n_rows: int, n_cols: int | None = None, /, k: int = 0, dtype: Kind = None, *, device: Device = None) -> Array:
    """A matrix with ones on diagonal `k`, and zeros elsewhere."""
    return _made("eye", dtype, device, n_rows=n_rows, n_cols=n_cols, k=k)


def identity(n: int, dtype: Kind = None) -> Array:
    """The identity matrix with `n` rows."""
    return eye(n, dtype=dtype)


def meshgrid(*arrays: Input, indexing: str = "xy") -> list[Array]:
    """The coordinates of every point of a grid. With "xy" the first two axes are exchanged, and with "ij" not."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f'indexing must be "xy" or "ij", not {indexing!r}')
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    lines = [
        asarray(x).reshape([-1 if k == axis else 1 for k in range(len(axes))])
        for x, axis in zip(arrays, axes, strict=True)
    ]
    return [grid.copy() for grid in broadcast_arrays(*lines)]
