"""Ops by name."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int32, c_int64, c_void_p
from typing import Any

from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import dtypes as _dtypes
from ._library import c_text, checked, function, int64s
from .array import Array, as_output, asarray

_exec = checked("nd_exec", c_char_p, c_void_p, c_int32, c_void_p, c_void_p, c_int32)
_output_count = checked("nd_output_count", c_char_p, c_void_p, c_int32, c_void_p, c_void_p)
_op_names = function("nd_op_names", c_char_p)
_seed = function("nd_seed", None, c_int64)

_CHANGE_THEIR_INPUT = ("scatter_update", "scatterupdate")

Input = Array | ArrayLike
Output = Array | NDArray[Any] | None


class _Args(ctypes.Structure):
    _fields_ = (
        ("ints", POINTER(c_int64)),
        ("int_count", c_int32),
        ("floats", POINTER(c_double)),
        ("float_count", c_int32),
        ("bools", POINTER(c_bool)),
        ("bool_count", c_int32),
        ("dtypes", POINTER(c_int32)),
        ("dtype_count", c_int32),
    )


def _args(ints: Sequence[int], floats: Sequence[float], bools: Sequence[bool], dtypes: Sequence[DTypeLike]) -> _Args:
    args = _Args()
    if len(ints):
        args.ints, args.int_count = int64s(ints), len(ints)
    if len(floats):
        args.floats, args.float_count = (c_double * len(floats))(*floats), len(floats)
    if len(bools):
        args.bools, args.bool_count = (c_bool * len(bools))(*bools), len(bools)
    if len(dtypes):
        args.dtypes, args.dtype_count = (c_int32 * len(dtypes))(*map(_dtypes.code, dtypes)), len(dtypes)
    return args


class Call:
    """An op bound to its inputs, arguments and outputs. Calling it runs the op and returns the outputs.

    An entry of `out` is written to; if it is None, the first call allocates it and later calls write to it again.
    Binding costs some microseconds, so a loop over small arrays is faster with one `Call` than with `run`.
    """

    def __init__(
        self,
        op: str,
        *inputs: Input,
        out: Sequence[Output] | None = None,
        ints: Sequence[int] = (),
        floats: Sequence[float] = (),
        bools: Sequence[bool] = (),
        dtypes: Sequence[DTypeLike] = (),
    ) -> None:
        self._inputs = [asarray(source) for source in inputs]
        if op in _CHANGE_THEIR_INPUT and len(inputs) == 2:
            as_output(self._inputs[0])
        handles = (c_void_p * len(inputs))(*[array._as_parameter_ for array in self._inputs])
        call = (c_text(op), handles, len(inputs), byref(_args(ints, floats, bools, dtypes)))
        if out is None:
            count = c_int32()
            _output_count(*call, byref(count))
            out = [None] * max(count.value, 1)
        self._supplied = [None if target is None else as_output(target) for target in out]
        self._slots = (c_void_p * len(out))(
            *[c_void_p() if array is None else array._as_parameter_ for array in self._supplied]
        )
        self._arguments = (*call, self._slots, len(out))
        self._outputs: list[Array] | None = None

    def __call__(self) -> list[Array]:
        _exec(*self._arguments)
        if self._outputs is None:
            filled = zip(self._supplied, self._slots, strict=True)
            self._outputs = [Array(c_void_p(slot)) if array is None else array for array, slot in filled if slot]
        return self._outputs


def run_all(
    op: str,
    *inputs: Input,
    out: Sequence[Output] | None = None,
    ints: Sequence[int] = (),
    floats: Sequence[float] = (),
    bools: Sequence[bool] = (),
    dtypes: Sequence[DTypeLike] = (),
) -> list[Array]:
    """Runs the op called `op` and returns its outputs. An entry of `out` is written to, or allocated if None."""
    return Call(op, *inputs, out=out, ints=ints, floats=floats, bools=bools, dtypes=dtypes)()


def run(
    op: str,
    *inputs: Input,
    out: Output = None,
    ints: Sequence[int] = (),
    floats: Sequence[float] = (),
    bools: Sequence[bool] = (),
    dtypes: Sequence[DTypeLike] = (),
) -> Array:
    """Runs the op called `op` and returns its first output, which is `out` if that is given."""
    return run_all(op, *inputs, out=[out], ints=ints, floats=floats, bools=bools, dtypes=dtypes)[0]


def reduce(op: str, x: Input, axes: int | Sequence[int] = (), keep_dims: bool = False, out: Output = None) -> Array:
    """Runs a reduction such as "sum" or "argmax" along `axes`; by default along all."""
    array, listed = asarray(x), axes if isinstance(axes, Sequence) else [axes]
    if keep_dims and not listed:
        listed = range(len(array.shape))  # "argmax" and "argmin" keep only axes that are listed.
    return run(op, array, out=out, ints=listed, bools=[keep_dims])


class Op:
    """An op as a function, such as `nativeops.exp`. It gives its output, or a list if it has several."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __repr__(self) -> str:
        return f"<nativeops op {self.__name__}>"

    def __call__(
        self,
        *inputs: Input,
        out: Output | list[Output] | tuple[Output, ...] = None,
        ints: Sequence[int] = (),
        floats: Sequence[float] = (),
        bools: Sequence[bool] = (),
        dtypes: Sequence[DTypeLike] = (),
    ) -> Any:
        targets = out if out is None or isinstance(out, list | tuple) else [out]
        outputs = run_all(self.__name__, *inputs, out=targets, ints=ints, floats=floats, bools=bools, dtypes=dtypes)
        return outputs[0] if len(outputs) == 1 else outputs


def op_names() -> list[str]:
    """Every name that `run` knows."""
    return list(_op_names().decode().split())


def seed(value: int) -> None:
    """Seeds the calling thread's random generator, as ND4J's `setSeed` does."""
    _seed(value)
