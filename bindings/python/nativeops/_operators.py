"""Python's operators, as calls of one method."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_A = TypeVar("_A", bound="Operators")


def _unary(symbol: str) -> Callable[[_A], _A]:
    return lambda self: self._operate(symbol, (self,), None)


def _binary(symbol: str) -> Callable[[_A, object], _A]:
    return lambda self, other: self._operate(symbol, (self, other), None)


def _reflected(symbol: str) -> Callable[[_A, object], _A]:
    return lambda self, other: self._operate(symbol, (other, self), None)


def _in_place(symbol: str) -> Callable[[_A, object], _A]:
    return lambda self, other: self._operate(symbol, (self, other), self)


class Operators:
    """The base of `Array`."""

    __slots__ = ()

    def _operate(self: _A, symbol: str, operands: tuple[object, ...], out: _A | None) -> _A:
        raise NotImplementedError

    __neg__, __invert__ = _unary("-"), _unary("~")
    __add__, __radd__, __iadd__ = _binary("+"), _reflected("+"), _in_place("+")
    __sub__, __rsub__, __isub__ = _binary("-"), _reflected("-"), _in_place("-")
    __mul__, __rmul__, __imul__ = _binary("*"), _reflected("*"), _in_place("*")
    __truediv__, __rtruediv__, __itruediv__ = _binary("/"), _reflected("/"), _in_place("/")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary("//"), _reflected("//"), _in_place("//")
    __mod__, __rmod__, __imod__ = _binary("%"), _reflected("%"), _in_place("%")
    __pow__, __rpow__, __ipow__ = _binary("**"), _reflected("**"), _in_place("**")
    __matmul__, __rmatmul__, __imatmul__ = _binary("@"), _reflected("@"), _in_place("@")
    __and__, __rand__, __iand__ = _binary("&"), _reflected("&"), _in_place("&")
    __or__, __ror__, __ior__ = _binary("|"), _reflected("|"), _in_place("|")
    __xor__, __rxor__, __ixor__ = _binary("^"), _reflected("^"), _in_place("^")
    __lshift__, __rlshift__, __ilshift__ = _binary("<<"), _reflected("<<"), _in_place("<<")
    __rshift__, __rrshift__, __irshift__ = _binary(">>"), _reflected(">>"), _in_place(">>")
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")

    def __eq__(self, other: object) -> Any:
        return self._operate("==", (self, other), None)

    def __ne__(self, other: object) -> Any:
        return self._operate("!=", (self, other), None)

    __hash__ = object.__hash__
