"""Functions that give views, or that arrange an array for an op."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import c_void_p
from typing import Any, Literal, NamedTuple

import numpy as np

from . import dtypes
from ._array import Array, Input, Output, Shape, asarray, call_for, call_one, listed, spread
from ._library import ArgumentError, Length, checked, int64s

__all__ = [
    "broadcast_arrays",
    "broadcast_to",
    "concat",
    "cumprod",
    "cumsum",
    "diff",
    "expand_dims",
    "flip",
    "imag",
    "moveaxis",
    "permute_dims",
    "ravel",
    "real",
    "reshape",
    "searchsorted",
    "squeeze",
    "std",
    "transpose",
    "unique",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "unstack",
    "var",
]

_broadcast = checked("nd_broadcast", c_void_p, Length, c_void_p, c_void_p)


def resolved(axes: Shape, rank: int) -> list[int]:
    """`axes`, each of which must come once, counted from the front."""
    given = listed(axes)
    if not all(-rank <= axis < rank for axis in given) or len({axis % rank for axis in given}) < len(given):
        raise ArgumentError(f"{axes} are not distinct axes of an array of rank {rank}")
    return [axis % rank for axis in given]


def broadcast_to(x: Input, /, shape: Shape) -> Array:
    """A read-only view in which `x` is repeated to fill `shape`."""
    x, sizes = asarray(x), listed(shape)
    # The library also drops leading axes of size 1, as assignment does.
    if len(sizes) < x.ndim:
        raise ArgumentError(f"an array of shape {x.shape} does not broadcast to {tuple(sizes)}")
    view = x._view(_broadcast, len(sizes), int64s(sizes))
    view.writable = False
    return view


def broadcast_arrays(*arrays: Input) -> list[Array]:
    """Views of `arrays` in the shape that they broadcast to."""
    given = [asarray(x) for x in arrays]
    shape = np.broadcast_shapes(*(x.shape for x in given))
    return [x if x.shape == shape else broadcast_to(x, shape) for x in given]


def reshape(x: Input, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """A view with another shape, or a copy if no view has it. One size may be -1."""
    x = asarray(x, copy=copy or None)
    result = x.reshape(shape)
    if copy is False and x.size and result._info().data != x._info().data:
        raise ValueError(f"no view of this array has shape {shape}")
    return result


def ravel(x: Input, /) -> Array:
    """The elements in row-major order, as a view if they lie so."""
    return asarray(x).ravel()


def permute_dims(x: Input, /, axes: Sequence[int]) -> Array:
    """The view with the axes in this order."""
    x = asarray(x)
    if len(axes) != x.ndim:
        raise ArgumentError(f"{axes} are not the axes of an array of rank {x.ndim}")
    return x.permute(*axes)


def transpose(x: Input, /, axes: Sequence[int] | None = None) -> Array:
    """`permute_dims`; by default the axes are reversed."""
    return asarray(x).T if axes is None else permute_dims(x, axes)


def moveaxis(x: Input, source: Shape, destination: Shape, /) -> Array:
    """The view in which the axes `source` have the places `destination`, and the others keep their order."""
    x = asarray(x)
    moved = dict(zip(resolved(destination, x.ndim), resolved(source, x.ndim), strict=True))
    others = (axis for axis in range(x.ndim) if axis not in moved.values())
    return x.permute(*(moved[place] if place in moved else next(others) for place in range(x.ndim)))


def expand_dims(x: Input, /, axis: Shape = 0) -> Array:
    """The view with new axes of size 1 in these places."""
    x = asarray(x)
    rank = x.ndim + len(listed(axis))
    added, sizes = resolved(axis, rank), iter(x.shape)
    return x.reshape([1 if place in added else next(sizes) for place in range(rank)])


def squeeze(x: Input, /, axis: Shape | None = None) -> Array:
    """The view without these axes of size 1; by default without any."""
    x = asarray(x)
    dropped = [k for k, size in enumerate(x.shape) if size == 1] if axis is None else resolved(axis, x.ndim)
    if any(x.shape[k] != 1 for k in dropped):
        raise ArgumentError(f"the axes {axis} of shape {x.shape} do not all have size 1")
    return x.reshape([size for k, size in enumerate(x.shape) if k not in dropped])


def flip(x: Input, /, axis: Shape | None = None) -> Array:
    """The view in which these axes run backwards; by default all."""
    x = asarray(x)
    for flipped in range(x.ndim) if axis is None else resolved(axis, x.ndim):
        x = x.slice(flipped, step=-1)
    return x


def unstack(x: Input, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The views of each index along an axis."""
    return tuple(moveaxis(x, axis, 0))


def real(x: Input, /) -> Array:
    """The view of the real parts."""
    return asarray(x).real


def imag(x: Input, /) -> Array:
    """The view of the imaginary parts of a complex array."""
    return asarray(x).imag


def concat(arrays: Sequence[Input], /, axis: int | None = 0, *, out: Output = None) -> Array:
    """Joins arrays along an axis, in the dtype that they promote to. With None they are flattened first."""
    parts = [asarray(x).reshape(-1) if axis is None else asarray(x) for x in arrays]
    return call_one("concat", *parts, axis=axis, out=out)


def searchsorted(
    x1: Input, x2: Input, /, side: Literal["left", "right"] = "left", sorter: Input | None = None
) -> Array:
    """Where each element of `x2` would go into the vector `x1`, which ascends, or does so when indexed by `sorter`."""
    return call_one("searchsorted", x1 if sorter is None else call_one("take", x1, sorter), x2, side=side)


def _flattening(op: str, x: Input, axis: int | None, dtype: Any, out: Output) -> Array:
    x = asarray(x).reshape(-1) if axis is None else x
    return call_one(op, x, axis=axis, dtype=dtypes.code_or_none(dtype), out=out)


def cumsum(x: Input, /, axis: int | None = None, dtype: Any = None, out: Output = None) -> Array:
    """`cumulative_sum`; without an axis, of all elements in row-major order."""
    return _flattening("cumulative_sum", x, axis, dtype, out)


def cumprod(x: Input, /, axis: int | None = None, dtype: Any = None, out: Output = None) -> Array:
    """`cumulative_prod`; without an axis, of all elements in row-major order."""
    return _flattening("cumulative_prod", x, axis, dtype, out)


def var(
    x: Input, /, axis: Shape | None = None, *, correction: float = 0.0, keepdims: bool = False, **options: Any
) -> Array:
    """Σ (x - mean)² / (n - correction). It also takes NumPy's `ddof`, `dtype` and `out`."""
    return spread("var", x, axis, correction=correction, keepdims=keepdims, **options)


def std(
    x: Input, /, axis: Shape | None = None, *, correction: float = 0.0, keepdims: bool = False, **options: Any
) -> Array:
    """The square root of `var`."""
    return spread("std", x, axis, correction=correction, keepdims=keepdims, **options)


def diff(x: Input, /, n: int = 1, axis: int = -1, prepend: Input | None = None, append: Input | None = None) -> Array:
    """Each element less the one before it along an axis, `n` times over."""
    x = asarray(x)
    [axis] = resolved(axis, x.ndim)
    if n < 0:
        raise ValueError(f"the order {n} is negative")
    if n and (prepend is not None or append is not None):
        edge = [1 if k == axis else size for k, size in enumerate(x.shape)]
        parts = [asarray(part) for part in (prepend, x, append) if part is not None]
        x = concat([part if part.ndim else broadcast_to(part, edge) for part in parts], axis)
    for _ in range(min(n, x.shape[axis])):
        x = call_one("not_equal" if x.dtype is dtypes.bool else "subtract", x.slice(axis, 1), x.slice(axis, 0, -1))
    return x


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` gives."""

    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` gives."""

    values: Array
    inverse_indices: Array


def _distinct(x: Input) -> list[Array]:
    return call_for(4, "unique_all", [x], [], {})


def unique_values(x: Input, /) -> Array:
    """The distinct values, sorted. Each NaN is distinct."""
    return _distinct(x)[0]


def unique_counts(x: Input, /) -> UniqueCountsResult:
    """`unique_values`, and how often each occurs."""
    values, _, _, counts = _distinct(x)
    return UniqueCountsResult(values, counts)


def unique_inverse(x: Input, /) -> UniqueInverseResult:
    """`unique_values`, and the place of each element among them."""
    values, _, inverse, _ = _distinct(x)
    return UniqueInverseResult(values, inverse)


def unique(x: Input, /) -> Array:
    """`unique_values`, with one NaN at most."""
    values = unique_values(x)
    return values[: len(values) - max(int(call_one("count_nonzero", values != values)) - 1, 0)]
