"""The `linalg` extension of the array API standard, and NumPy's `norm`. Matrices lie in the last two axes."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Literal, SupportsIndex, TypeAlias

from numpy.typing import DTypeLike

from . import _functions
from ._array import Array, Input, Shape, asarray, call_one, listed
from ._functions import (
    cholesky,
    cross,
    det,
    eigh,
    eigvalsh,
    inv,
    matmul,
    qr,
    slogdet,
    solve,
    svd,
    svdvals,
    vector_norm,
)
from ._library import ArgumentError
from .creation import eye
from .inspection import finfo
from .manipulation import broadcast_to, expand_dims, moveaxis, resolved, squeeze

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eigh",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]

LinAlgError = ArgumentError

Ord: TypeAlias = float | Literal["fro", "nuc"] | None


def _matrices(x: Input) -> Array:
    if (x := asarray(x)).ndim < 2:
        raise LinAlgError(f"an array of shape {x.shape} holds no matrices")
    return x


def matrix_transpose(x: Input, /) -> Array:
    """The view with the last two axes exchanged."""
    return _matrices(x).mT


def diagonal(x: Input, /, *, offset: int = 0) -> Array:
    """A copy of a diagonal of each matrix. A positive offset is above the main one."""
    x = _matrices(x)
    *batch, rows, columns = x.shape
    top, left = min(max(-offset, 0), rows), min(max(offset, 0), columns)
    start, count = top * columns + left, min(rows - top, columns - left)
    return x.reshape(*batch, rows * columns).slice(-1, start, step=columns + 1).slice(-1, stop=count).copy()


def trace(x: Input, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The `sum` of each `diagonal`."""
    return _functions.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def outer(x1: Input, x2: Input, /) -> Array:
    """The product of each element of one vector with each of another."""
    x1, x2 = asarray(x1), asarray(x2)
    if (x1.ndim, x2.ndim) != (1, 1):
        raise LinAlgError(f"the shapes {x1.shape} and {x2.shape} are not those of two vectors")
    return expand_dims(x1, 1) * x2


def tensordot(x1: Input, x2: Input, /, *, axes: SupportsIndex | Sequence[Shape] = 2) -> Array:
    """Sums products over two lists of axes; or over this many, which are the last of `x1` and the first of `x2`."""
    if isinstance(axes, Sequence):
        first, second = axes
        return call_one("tensordot", x1, x2, axes1=listed(first), axes2=listed(second))
    [count] = listed(axes)
    if not 0 <= count <= asarray(x1).ndim:
        raise LinAlgError(f"an array of shape {asarray(x1).shape} does not have {count} axes")
    return call_one("tensordot", x1, x2, axes1=range(-count, 0), axes2=range(count))


def vecdot(x1: Input, x2: Input, /, *, axis: int = -1) -> Array:
    """Σ conj(x1)·x2 along an axis of each. The other axes broadcast."""
    rows, columns = expand_dims(moveaxis(x1, axis, -1), -2), expand_dims(moveaxis(x2, axis, -1), -1)
    return squeeze(matmul(_functions.conj(rows) if rows.dtype.kind == "c" else rows, columns), (-2, -1))[()]


def matrix_power(x: Input, n: int, /) -> Array:
    """Each square matrix to a whole power. A negative one is a power of the inverse."""
    x, [n] = _matrices(x), listed(n)
    if x.shape[-2] != x.shape[-1]:
        raise LinAlgError(f"the matrices of an array of shape {x.shape} are not square")
    if n == 0:
        return broadcast_to(eye(x.shape[-1], dtype=x.dtype), x.shape).copy()
    base = result = inv(x) if n < 0 else x.copy()
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return result


def _significant(values: Array, x: Array, rtol: Input | None) -> Array:
    """Which of the singular `values` of `x` are above `rtol` times the greatest."""
    if rtol is None:
        rtol = max(x.shape[-2:]) * finfo(values.dtype).eps
    return values > expand_dims(vector_norm(values, axis=-1, ord=inf) * rtol, -1)


def matrix_rank(x: Input, /, *, rtol: Input | None = None) -> Array:
    """How many singular values are above `rtol` times the greatest. By default that is the longer side times eps."""
    x = asarray(x)
    return _functions.count_nonzero(_significant(svdvals(x), x, rtol), axis=-1)


def pinv(x: Input, /, *, rtol: Input | None = None) -> Array:
    """The pseudo-inverse, from the singular values that `matrix_rank` counts."""
    x = asarray(x)
    u, values, vh = svd(x, full_matrices=False)
    kept = _significant(values, x, rtol)
    # Adding 1 to the others keeps 0 / 0 away.
    return vh.mT @ (expand_dims(kept / (values + ~kept), -1) * u.mT)


def matrix_norm(x: Input, /, *, keepdims: bool = False, ord: Ord = "fro") -> Array:
    """A norm of each matrix.

    "fro" is that of the elements, and "nuc" the sum of the singular values. 1, 2 and ∞ give the greatest sum of
    magnitudes in a column, singular value and sum in a row; their negatives give the least.
    """
    x = _matrices(x)
    if ord is None or ord == "fro":
        result = vector_norm(x, axis=(-2, -1))
    elif ord == "nuc":
        result = vector_norm(svdvals(x), axis=-1, ord=1)
    elif not isinstance(ord, str) and abs(ord) in (1, 2, inf):
        sizes = svdvals(x) if abs(ord) == 2 else vector_norm(x, axis=-2 if abs(ord) == 1 else -1, ord=1)
        result = vector_norm(sizes, axis=-1, ord=inf if ord > 0 else -inf)
    else:
        raise LinAlgError(f"matrices have no norm of order {ord!r}")
    return expand_dims(result, (-2, -1)) if keepdims else result


def norm(x: Input, ord: Ord = None, axis: Shape | None = None, keepdims: bool = False) -> Array:
    """`vector_norm` along one axis, or `matrix_norm` over two. By default the Euclidean norm of all elements."""
    x = asarray(x)
    if ord is None and axis is None:
        return vector_norm(x, keepdims=keepdims)
    axes = resolved(range(x.ndim) if axis is None else axis, x.ndim)
    if len(axes) == 2:
        result = matrix_norm(moveaxis(x, axes, (-2, -1)), ord=ord)
        return expand_dims(result, axes) if keepdims else result
    if len(axes) != 1 or isinstance(ord, str):
        raise LinAlgError(f"there is no norm of order {ord!r} over {len(axes)} axes")
    return vector_norm(x, axis=axes, keepdims=keepdims, ord=2 if ord is None else ord)
