"""Finds and loads the shared library, and turns its statuses into exceptions."""

from __future__ import annotations

import ctypes
import operator
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

VERSION = "0.1.0"
_FILE = {"darwin": "libnativeops.dylib", "win32": "nativeops.dll"}.get(sys.platform, "libnativeops.so")


class Error(Exception):
    """An error that the library reported. `status` is its `nd_status`."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class ArgumentError(Error, ValueError, IndexError):
    """A value, an axis, an index or a shape that the call does not take."""


class DTypeError(Error, TypeError):
    """A dtype that the call does not take."""


class Length(ctypes.c_int32):
    """The type of a parameter that is a length or a code, and so needs no check of its range."""


_ERRORS = {1: ArgumentError, 2: ArgumentError, 3: DTypeError}
_BOUNDS = {ctypes.c_int32: 2**31, ctypes.c_int64: 2**63}


def _load() -> ctypes.CDLL:
    """`NATIVEOPS_LIBRARY`, else the file beside this package, else the checkout's build, else the system's."""
    package = Path(__file__).resolve().parent
    nearby = (package / _FILE, package / "../../../target/release" / _FILE)
    path = os.environ.get("NATIVEOPS_LIBRARY") or next((str(file) for file in nearby if file.exists()), _FILE)
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"cannot load nativeops ({error}); run `make`, or set NATIVEOPS_LIBRARY") from error


_library = _load()


def function(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    """The export `name` with these C types."""
    export = _library[name]
    export.restype, export.argtypes = result, parameters
    return export


def _check_version() -> None:
    """A later library serves an earlier package, but not the reverse."""
    found = function("nd_version", ctypes.c_char_p)().decode()
    if list(map(int, found.split("."))) < list(map(int, VERSION.split("."))):
        raise ImportError(f"{_library._name} is nativeops {found}, but this package needs {VERSION} or later")


_check_version()
_last_error = function("nd_last_error", ctypes.c_char_p)


def checked(name: str, *parameters: Any) -> Callable[..., None]:
    """The export `name`, which returns a status, as a function that raises `Error`."""
    export = function(name, ctypes.c_int32, *(ctypes.c_int32 if kind is Length else kind for kind in parameters))
    bounds = [(place, _BOUNDS[kind]) for place, kind in enumerate(parameters) if kind in _BOUNDS]

    def call(*arguments: Any) -> None:
        if status := export(*arguments):
            raise _ERRORS.get(status, Error)(_last_error().decode(errors="replace"), status)

    def call_in_range(*arguments: Any) -> None:
        for place, bound in bounds:
            within(arguments[place], bound)
        call(*arguments)

    return call_in_range if bounds else call


def within(value: int, bound: int) -> int:
    """`value`, which must be from `-bound` up to but without `bound`. ctypes would wrap it in silence."""
    if not -bound <= operator.index(value) < bound:
        raise OverflowError(f"{value} does not fit in {bound.bit_length()} bits")
    return value


def int64s(values: Sequence[int]) -> ctypes.Array[ctypes.c_int64]:
    """`values` as a C array."""
    return (ctypes.c_int64 * len(values))(*[within(value, 2**63) for value in values])


def c_text(text: str) -> bytes:
    """`text` as a C string."""
    if "\0" in text:
        raise ValueError(f"{text!r} contains a NUL")
    return text.encode()
