"""Python's operators, as calls of one method."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_A = TypeVar("_A", bound="Operators")


def _unary(op: str) -> Callable[[_A], _A]:
    return lambda self: self._operate(op, (self,), None)


def _binary(op: str) -> Callable[[_A, object], _A]:
    return lambda self, other: self._operate(op, (self, other), None)


def _forms(op: str) -> tuple[Callable[[_A, object], _A], Callable[[_A, object], _A], Callable[[_A, object], _A]]:
    """The plain, reflected and in-place forms."""
    return (
        _binary(op),
        lambda self, other: self._operate(op, (other, self), None),
        lambda self, other: self._operate(op, (self, other), self),
    )


class Operators:
    """A base of `Array`."""

    __slots__ = ()

    def _operate(self: _A, op: str, operands: tuple[object, ...], out: _A | None) -> _A:
        raise NotImplementedError

    __pos__, __neg__, __abs__, __invert__ = map(_unary, ("positive", "negative", "abs", "bitwise_invert"))
    __add__, __radd__, __iadd__ = _forms("add")
    __sub__, __rsub__, __isub__ = _forms("subtract")
    __mul__, __rmul__, __imul__ = _forms("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _forms("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _forms("floor_divide")
    __mod__, __rmod__, __imod__ = _forms("remainder")
    __pow__, __rpow__, __ipow__ = _forms("pow")
    __matmul__, __rmatmul__, __imatmul__ = _forms("matmul")
    __and__, __rand__, __iand__ = _forms("bitwise_and")
    __or__, __ror__, __ior__ = _forms("bitwise_or")
    __xor__, __rxor__, __ixor__ = _forms("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _forms("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _forms("bitwise_right_shift")
    __lt__, __le__, __gt__, __ge__ = map(_binary, ("less", "less_equal", "greater", "greater_equal"))

    def __eq__(self, other: object) -> Any:
        return self._operate("equal", (self, other), None)

    def __ne__(self, other: object) -> Any:
        return self._operate("not_equal", (self, other), None)
