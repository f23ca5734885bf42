"""Whole models: ONNX, SameDiff and DL4J."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, byref, c_char_p, c_int32, c_int64, c_void_p
from typing import Any, NamedTuple

from . import dtypes
from ._array import Array, Input, asarray, created
from ._library import Length, c_text, checked, function
from .files import PathLike, _c_path

_P = c_void_p
_load = checked("nd_model_load_outputs", c_char_p, c_int64, _P, _P)
_counts = checked("nd_model_counts", _P, _P, _P)
_describers = [checked(name, _P, c_int64, _P) for name in ("nd_model_input", "nd_model_output")]
_run = checked("nd_model_run", _P, c_int64, _P, _P, c_int64, _P)
_report = checked("nd_model_report", _P, c_int64, _P, _P, Length, _P)


class Port(NamedTuple):
    """An input or an output. An axis of any size is its name, or None. What the model leaves open is None."""

    dtype: dtypes.DType | None
    shape: tuple[int | str | None, ...] | None
    optional: bool


class _Port(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("dtype", c_int32),
        ("rank", c_int32),
        ("shape", POINTER(c_int64)),
        ("axis_names", POINTER(c_char_p)),
        ("is_optional", c_int32),
    )

    def described(self) -> Port:
        sizes = (self.shape[k] if self.shape[k] >= 0 else self.axis_names[k].decode() or None for k in range(self.rank))
        return Port(dtypes.BY_CODE.get(self.dtype), None if self.rank < 0 else tuple(sizes), bool(self.is_optional))


class Model:
    """An ONNX model, a SameDiff .fb or a DL4J .zip, ready to run. Any number of threads may run it at once.

    `outputs` names the values or layers to give, in the place of the model's own outputs.
    """

    _free = staticmethod(function("nd_model_free", None, _P))

    def __init__(self, path: PathLike, *, outputs: Sequence[str] = ()) -> None:
        self._as_parameter_, counts = c_void_p(), (c_int64(), c_int64())
        names = [outputs] if isinstance(outputs, str) else outputs
        _load(_c_path(path), len(names), (c_char_p * len(names))(*map(c_text, names)), byref(self._as_parameter_))
        _counts(self, *map(byref, counts))
        sides = [[_Port() for _ in range(count.value)] for count in counts]
        for describe, ports in zip(_describers, sides, strict=True):
            for index, port in enumerate(ports):
                describe(self, index, byref(port))
        self.inputs, self.outputs = ({port.name.decode(): port.described() for port in ports} for ports in sides)
        self._output_names = [port.name.decode() for port in sides[1]]

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> str:
        raise TypeError("a model cannot be copied or pickled")

    def _given(self, inputs: Mapping[str, Input]) -> tuple[list[Array], tuple[Any, ...]]:
        """The arrays, which must be kept during a call, and its first arguments."""
        held, count = [asarray(array) for array in inputs.values()], len(inputs)
        handles = (_P * count)(*(array._as_parameter_ for array in held))
        return held, (self, count, (c_char_p * count)(*map(c_text, inputs)), handles)

    def run(self, inputs: Mapping[str, Input]) -> dict[str, Array]:
        """Every output, in the model's order. The first run with some shapes also makes their plan."""
        _held, arguments = self._given(inputs)
        handles = (_P * len(self._output_names))()
        _run(*arguments, len(handles), handles)
        return {name: Array(_P(handle)) for name, handle in zip(self._output_names, handles, strict=True)}

    def _report(self, inputs: Mapping[str, Input], kind: int) -> str:
        _held, arguments = self._given(inputs)
        return created(_report, *arguments, kind).strings()[0].decode()

    def plan(self, inputs: Mapping[str, Input]) -> str:
        """A table of the steps that a run with these inputs takes."""
        return self._report(inputs, 0)

    def profile(self, inputs: Mapping[str, Input]) -> str:
        """That table with the time of each step, and of each kind of step."""
        return self._report(inputs, 1)

    def trace(self, inputs: Mapping[str, Input]) -> str:
        """Those times as JSON, for Chrome's trace viewer or Perfetto."""
        return self._report(inputs, 2)
