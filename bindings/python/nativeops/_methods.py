"""The ops that are methods of an array. Generated from the ops' declarations by `make reference`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike

from .dtypes import code_or_none

if TYPE_CHECKING:
    from ._array import Array, Input, Output, Shape


class Methods:
    """A base of `Array`."""

    __slots__ = ()

    def _apply(self, op: str, *inputs: Any, **arguments: Any) -> Array:
        raise NotImplementedError

    def all(self, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
        """Whether no element is 0."""
        return self._apply("all", axis=axis, keepdims=keepdims, out=out)

    def any(self, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
        """Whether some element is not 0."""
        return self._apply("any", axis=axis, keepdims=keepdims, out=out)

    def argmax(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        skip_nan: bool = False,
        out: Output = None
    ) -> Array:
        """The row-major position of the first `max`."""
        return self._apply("argmax", axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)

    def argmin(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        skip_nan: bool = False,
        out: Output = None
    ) -> Array:
        """The row-major position of the first `min`."""
        return self._apply("argmin", axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)

    def argsort(self, axis: int = -1, *, descending: bool = False, stable: bool = True, out: Output = None) -> Array:
        """The int64 indices along the axis that `sort` takes its elements from.

        stable: Whether equal values must keep their order. They keep it without this too.
        """
        return self._apply("argsort", axis=axis, descending=descending, stable=stable, out=out)

    def clip(self, min: Input | None = None, max: Input | None = None, *, out: Output = None) -> Array:
        """x, but no less than `min` and no more than `max`. NaN in any of them gives NaN."""
        return self._apply("clip", min, max, out=out)

    def max(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        skip_nan: bool = False,
        out: Output = None
    ) -> Array:
        """The greatest element. NaN wins, unless it is skipped."""
        return self._apply("max", axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)

    def mean(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        dtype: DTypeLike | None = None,
        out: Output = None
    ) -> Array:
        """The mean. Bools and integers give float64."""
        return self._apply("mean", axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)

    def min(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        skip_nan: bool = False,
        out: Output = None
    ) -> Array:
        """The least element. NaN wins, unless it is skipped."""
        return self._apply("min", axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)

    def prod(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        dtype: DTypeLike | None = None,
        out: Output = None
    ) -> Array:
        """The product, with the dtypes of `sum`."""
        return self._apply("prod", axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)

    def sum(
        self,
        axis: Shape | None = None,
        *,
        keepdims: bool = False,
        dtype: DTypeLike | None = None,
        out: Output = None
    ) -> Array:
        """The sum. Bools and small integers widen to 64 bits.

        dtype: What x is converted to first, and the result's dtype.
        """
        return self._apply("sum", axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)
