"""The ops of ND4J's catalogue, with its positional arguments and its meanings."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int32, c_int64, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import dtypes as _dtypes
from ._array import Array, Input, Output, Shape, as_output, asarray, listed
from ._library import DTypeError, Length, c_text, checked, function, int64s, within
from .inspection import result_type

_exec = checked("nd_exec", c_char_p, c_void_p, Length, c_void_p, c_void_p, Length)
_output_count = checked("nd_output_count", c_char_p, c_void_p, Length, c_void_p, c_void_p)
_reduce = checked("nd_reduce", c_char_p, c_void_p, Length, c_void_p, c_bool, c_void_p)
_declarations = function("nd_op_declarations", c_char_p)
_op_names = function("nd_op_names", c_char_p)
_seed = function("nd_seed", None, c_int64)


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
        if len(inputs) == 2 and op in _named() and _named()[op].changes_input:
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


def reduce(op: str, x: Input, axes: Shape = (), keep_dims: bool = False, out: Output = None) -> Array:
    """Runs a reduction such as "sum" or "norm2" along `axes`; by default along all. NumPy's names mean NumPy's."""
    target = None if out is None else as_output(out)
    slot = c_void_p() if target is None else target._as_parameter_
    spanned = listed(axes)
    _reduce(c_text(op), asarray(x), len(spanned), int64s(spanned), keep_dims, byref(slot))
    return Array(slot) if target is None else target


@dataclass(frozen=True)
class Op:
    """One of ND4J's ops as a function, such as `nativeops.top_k`. It gives its output, or a list if it has several."""

    name: str
    # The typed op that it comes to. An elementwise op or a reduction has none.
    typed: str = ""
    least_inputs: int = 1
    changes_input: bool = False

    def __repr__(self) -> str:
        return f"<nativeops op {self.name}>"

    def __call__(
        self,
        *inputs: Input,
        out: Output | list[Output] | tuple[Output, ...] = None,
        ints: Sequence[int] = (),
        floats: Sequence[float] = (),
        bools: Sequence[bool] = (),
        dtypes: Sequence[DTypeLike] = (),
    ) -> Any:
        if any(np.isscalar(extra) for extra in inputs[self.least_inputs :]):
            raise TypeError(f"{self.name} takes its arguments in ints=, floats=, bools= and dtypes=")
        if not self.typed and len(inputs) > 1:
            first, *others = [source if np.isscalar(source) else asarray(source) for source in inputs]
            if result_type(first, *others) != (dtype := asarray(first).dtype):
                raise DTypeError(f"{self.name} would convert its inputs to {dtype}; give them one dtype")
        targets = out if out is None or isinstance(out, list | tuple) else [out]
        outputs = run_all(self.name, *inputs, out=targets, ints=ints, floats=floats, bools=bools, dtypes=dtypes)
        return outputs[0] if len(outputs) == 1 else outputs


@functools.cache
def _named() -> dict[str, Op]:
    records = [line.split("\t") for line in _declarations().decode().splitlines()]
    found = {short: Op(short, least_inputs=2) for kind, _, _, short, *_ in records if kind == "numbered" and short}
    for _, name, synonyms, typed, least, changes, _ in (fields for fields in records if fields[0] == "named"):
        found |= {
            alias: Op(alias, typed, int(least), changes == "1") for alias in [name, *synonyms.split(", ")] if alias
        }
    return found


@functools.cache
def attributes() -> dict[str, Op]:
    """The ops that are functions of the package: those whose names and jobs are not NumPy's."""
    taken = {*dir(np), *dir(np.linalg), "cumulative_sum", "cumulative_prod", "concat", "unique_all"}
    return {name: op for name, op in _named().items() if name not in taken and op.typed not in taken}


def op_names() -> list[str]:
    """Every name that `run` knows."""
    return list(_op_names().decode().split())


def seed(value: int) -> None:
    """Seeds the calling thread's random generator, as ND4J's `setSeed` does."""
    _seed(within(value, 2**63))
