"""The array, and the call of an op on it."""

from __future__ import annotations

import contextlib
import ctypes
import operator
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_char, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from types import ModuleType
from typing import Any, SupportsIndex, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack, dtypes
from ._exchange import Exchange
from ._library import ArgumentError, Error, Length, c_text, checked, function, int64s
from ._methods import Methods
from ._operators import Operators
from ._parameters import params

_P = c_void_p
_from_strings = checked("nd_from_strings", _P, _P, Length, _P, _P)
_wrap = checked("nd_wrap", _P, Length, Length, _P, _P, _P, _P, _P)
_literal = checked("nd_literal", _P, Length, _P)
_slice = checked("nd_slice", _P, c_int32, c_int64, c_int64, c_int64, _P)
_index = checked("nd_index", _P, c_int32, c_int64, _P)
_real = checked("nd_real", _P, _P)
_imag = checked("nd_imag", _P, _P)
_permute = checked("nd_permute", _P, Length, _P, _P)
_reshape = checked("nd_reshape", _P, Length, _P, _P)
_tad = checked("nd_tad", _P, Length, _P, c_int64, _P)
_copy = checked("nd_copy", _P, c_char, _P)
_cast = checked("nd_cast", _P, Length, _P)
_format = checked("nd_format", _P, _P, c_size_t, _P)
_assign = checked("nd_assign", _P, _P)
_call = checked("nd_call", c_char_p, _P, Length, _P, Length, _P, Length, _P, Length)
_call_output_count = checked("nd_call_output_count", c_char_p, _P, Length, _P, Length, _P)

API_VERSION = "2024.12"
_MOST_LISTED = 1024
_FIRST, _LAST = -(2**63), 2**63 - 1

Input: TypeAlias = "Array | ArrayLike"
Output: TypeAlias = "Array | NDArray[Any] | None"
Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


class Array(Exchange, Operators, Methods):
    """An array of the library, with NumPy's operators, methods and indexing."""

    __slots__ = ("_as_parameter_", "_owner", "writable")
    _free = staticmethod(function("nd_free", None, _P))

    def __init__(self, handle: c_void_p, owner: object = None, writable: bool = True) -> None:
        """Takes over an `nd_array` handle. `owner` keeps wrapped memory alive."""
        self._as_parameter_, self._owner, self.writable = handle, owner, writable

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copying the handle itself would free it twice.
        if self.dtype is dtypes.bfloat16:
            return _shared, (self._elements().copy(), dtypes.bfloat16.code)
        return asarray, (self.numpy().copy(),)

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, "2021.12", "2022.12", "2023.12", API_VERSION):
            raise ValueError(f"nativeops has the array API up to {API_VERSION}, not {api_version}")
        return sys.modules[__name__.rpartition(".")[0]]

    def __str__(self) -> str:
        length = c_size_t()
        _format(self, None, 0, byref(length))
        text = ctypes.create_string_buffer(length.value + 1)
        _format(self, text, len(text), None)
        return text.value.decode()

    def __repr__(self) -> str:
        elements = textwrap.indent(str(self), " " * len("Array(")).lstrip()
        return f"Array({elements}, shape={self.shape}, dtype={self.dtype})"

    def __format__(self, specification: str) -> str:
        return (
            format(self.item(), specification) if specification and not self.ndim else super().__format__(specification)
        )

    def _view(self, export: Callable[..., None], *arguments: Any) -> Array:
        view = created(export, self, *arguments)
        view._owner, view.writable = self._owner, self.writable
        return view

    def _apply(self, op: str, *inputs: Any, **arguments: Any) -> Array:
        return call_one(op, self, *inputs, **arguments)

    def _operate(self, op: str, operands: tuple[object, ...], out: Array | None) -> Array:
        try:
            inputs = [operand if _is_literal(operand) else asarray(cast(ArrayLike, operand)) for operand in operands]
        except TypeError:
            return cast(Array, NotImplemented)
        return call_one(op, *inputs, out=None if isinstance(out, Scalar) else out)

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        info = self._info()
        return tuple(info.shape[: info.rank])

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return int(self._info().rank)

    @property
    def size(self) -> int:
        """The number of elements."""
        return int(self._info().length)

    @property
    def device(self) -> str:
        """Always "cpu"."""
        return "cpu"

    def to_device(self, device: str, /, *, stream: None = None) -> Array:
        """This array, since there is one device."""
        check_device(device)
        return self

    @property
    def T(self) -> Array:
        """The view with the axes in reverse order."""
        return self.permute()

    @property
    def mT(self) -> Array:
        """The view with the last two axes exchanged."""
        if (rank := self.ndim) < 2:
            raise ValueError(f"an array of shape {self.shape} holds no matrices")
        return self.permute(*range(rank - 2), rank - 1, rank - 2)

    @property
    def real(self) -> Array:
        """The view of the real parts."""
        return self._view(_real)

    @property
    def imag(self) -> Array:
        """The view of the imaginary parts of a complex array."""
        return self._view(_imag)

    def __getitem__(self, key: Any) -> Array:
        """NumPy's indexing: slices, `...` and None give a view; lists and masks a copy; and one element a value."""
        parts = _numpy_parts(key)
        has_ellipsis = any(part is ... for part in parts)
        chosen = self._elements()[parts if has_ellipsis else (*parts, ...)]
        found = asarray(chosen) if (dtype := self.dtype) is dtypes.string else _shared(chosen, dtype.code)
        return found if chosen.ndim or has_ellipsis else _as_value(found if dtype is dtypes.string else found.copy())

    def __setitem__(self, key: Any, source: Input) -> None:
        if (dtype := self.dtype) is dtypes.string:
            raise TypeError("the elements of a string array cannot be set")
        parts = _numpy_parts(key)
        values = asarray(source.item() if isinstance(source, Scalar) else source, dtype)._elements()
        as_output(self)._elements()[parts if any(part is ... for part in parts) else (*parts, ...)] = values

    def __len__(self) -> int:
        if not (shape := self.shape):
            raise TypeError("an array of rank 0 has no length")
        return shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, value: object) -> bool:
        return value in self.numpy() if self.dtype is dtypes.string else bool(call_one("any", self == value))

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of {self.size} elements is ambiguous; use `any` or `all`")
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"a {self.dtype} array of shape {self.shape} is no index")
        return int(self.item())

    def tolist(self) -> Any:
        """The elements as nested lists of Python's own types."""
        return (self.astype("float32") if self.dtype is dtypes.bfloat16 else self).numpy().tolist()

    def item(self) -> Any:
        """The only element, as one of Python's own types."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} has {self.size} elements, not one")
        return self.reshape().tolist()

    def slice(self, axis: int, start: int | None = None, stop: int | None = None, step: int = 1) -> Array:
        """The view `start:stop:step` along `axis`."""
        begin, end = (_FIRST, _LAST) if step > 0 else (_LAST, _FIRST)
        return self._view(_slice, axis, begin if start is None else start, end if stop is None else stop, step)

    def index(self, axis: int, index: int) -> Array:
        """The view of one index along `axis`, without that axis."""
        return self._view(_index, axis, index)

    def permute(self, *axes: int) -> Array:
        """The view with its axes in this order; by default reversed."""
        return self._view(_permute, len(axes), int64s(axes))

    def transpose(self, *axes: Shape | None) -> Array:
        """`permute`, which also takes the axes as one sequence."""
        return self.permute(*(axis for part in axes if part is not None for axis in listed(part)))

    def reshape(self, *shape: Shape) -> Array:
        """A view with another shape, or a copy if no view has it. One size may be -1."""
        sizes = [size for part in shape for size in listed(part)]
        return self._view(_reshape, len(sizes), int64s(sizes))

    def ravel(self) -> Array:
        """The elements in row-major order, as a view if they lie so."""
        return self.reshape(-1) if self._elements().flags.c_contiguous else self.flatten()

    def flatten(self) -> Array:
        """A copy of the elements in row-major order."""
        return self.copy().reshape(-1)

    def tad(self, index: int, *axes: int) -> Array:
        """The view of tensor along dimension number `index`: the sub-array that spans `axes`."""
        return self._view(_tad, len(axes), int64s(axes), index)

    def copy(self, order: str = "c") -> Array:
        """A dense copy in order "c" or "f"."""
        return created(_copy, self, order.lower().encode())

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """A copy converted to `dtype`; or without `copy`, this array if it has that dtype."""
        return self if not copy and self.dtype == dtype else created(_cast, self, dtypes.code(dtype))

    def assign(self, source: Input) -> None:
        """Sets the elements to `source`, broadcast and converted."""
        _assign(as_output(self), _operand(source))

    def var(self, axis: Shape | None = None, **options: Any) -> Array:
        """See `nativeops.var`."""
        return spread("var", self, axis, **options)

    def std(self, axis: Shape | None = None, **options: Any) -> Array:
        """See `nativeops.std`."""
        return spread("std", self, axis, **options)


class Scalar(Array):
    """One indexed element, or a result of rank 0. As NumPy's scalars are, it is hashable, and `+=` makes a new one."""

    __slots__ = ()

    def __hash__(self) -> int:
        return hash(self.item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits)


def _as_value(array: Array) -> Array:
    array.__class__ = Scalar
    return array


def listed(sizes: Shape) -> list[int]:
    """One integer, or several, as a list."""
    if getattr(sizes, "size", 0) > _MOST_LISTED:
        raise ArgumentError(f"an array may list {_MOST_LISTED} axes or sizes at most")
    values = sizes.tolist() if hasattr(sizes, "tolist") else sizes
    return [operator.index(size) for size in (values if isinstance(values, Sequence) else [values])]


def check_device(device: object) -> None:
    """Fails unless `device` is None or the one that there is."""
    if device not in (None, "cpu"):
        raise ValueError(f'the only device is "cpu", not {device!r}')


def created(export: Callable[..., None], *arguments: Any) -> Array:
    """The array that `export` gives through its last parameter."""
    handle = c_void_p()
    export(*arguments, byref(handle))
    return Array(handle)


def _numpy_parts(key: Any) -> tuple[Any, ...]:
    return tuple(part.numpy() if isinstance(part, Array) else part for part in (key if type(key) is tuple else (key,)))


def _is_shareable(values: NDArray[Any]) -> bool:
    aligned = values.ctypes.data % values.dtype.alignment == 0
    return values.dtype.isnative and aligned and all(step % values.itemsize == 0 for step in values.strides)


def _shared(values: NDArray[Any], code: int) -> Array:
    """The memory of `values` as elements of the dtype with this code."""
    strides = int64s([step // values.itemsize for step in values.strides])
    array = created(_wrap, values.ctypes.data, code, values.ndim, int64s(values.shape), strides, None, None)
    array._owner, array.writable = values, values.flags.writeable
    return array


def from_dlpack(source: Any, /, *, device: str | None = None, copy: bool | None = None) -> Array:
    """The memory of any CPU array with `__dlpack__`, such as PyTorch's. Unless NumPy's, a read-only one is copied."""
    array = source if isinstance(source, Array | np.ndarray) else Array(_dlpack.handle_from(source))
    return asarray(array, device=device, copy=copy)


def _converted(source: Input, dtype: DTypeLike | None) -> tuple[Array, bool]:
    """`source` as an `Array`, and whether that is a copy. Python's own numbers are checked against `dtype`."""
    if isinstance(source, Array):
        return (source.copy(), True) if isinstance(source, Scalar) else (source, False)
    if hasattr(source, "__dlpack__") and not isinstance(source, np.ndarray):
        # What DLPack cannot carry, such as strings, may still convert through NumPy.
        with contextlib.suppress(BufferError, TypeError, Error):
            return from_dlpack(source), False
    is_python = isinstance(source, int | float | complex | list | tuple | range)
    checks = is_python and dtype is not None and dtypes.dtype(dtype) not in (dtypes.bfloat16, dtypes.string)
    values = np.asarray(source, dtype if checks else None)
    if values.dtype.kind in "SUTO":
        if not all(isinstance(text, str | bytes) for text in values.flat):
            raise TypeError("an object array must hold only strings")
        texts = [text.encode(errors="surrogateescape") if isinstance(text, str) else text for text in values.flat]
        lengths = int64s([len(text) for text in texts])
        return created(_from_strings, (c_char_p * len(texts))(*texts), lengths, values.ndim, int64s(values.shape)), True
    code = dtypes.code(values.dtype)
    if _is_shareable(values):
        return _shared(values, code), is_python or isinstance(source, np.generic)
    return _shared(values.astype(values.dtype.newbyteorder("=")), code), True


def asarray(
    source: Input, /, dtype: DTypeLike | None = None, *, device: str | None = None, copy: bool | None = None
) -> Array:
    """`source` as an `Array`. An array or tensor is shared, unless it holds strings, is misaligned or byte-swapped."""
    if isinstance(source, Array) and dtype is None and device is None and not copy:
        return source
    check_device(device)
    array, is_copy = _converted(source, dtype)
    if dtype is not None and array.dtype != dtype:
        array, is_copy = array.astype(dtype), True
    if copy is False and is_copy and not isinstance(source, Scalar):
        raise ValueError(f"this {type(source).__name__} cannot become a {array.dtype} array without a copy")
    return array.copy() if copy and not is_copy else array


def as_output(target: Array | NDArray[Any]) -> Array:
    """`target` as an `Array` whose writes reach it."""
    if not isinstance(target, Array) and not (isinstance(target, np.ndarray) and _is_shareable(target)):
        raise TypeError("an output must be an Array, or an aligned NumPy array in native byte order")
    array = asarray(target)
    if not array.writable:
        raise ValueError("the output is read-only")
    return array


def _is_literal(value: object) -> bool:
    return type(value) in (bool, int, float, complex)


def _operand(value: Any, beside: Sequence[Any] = ()) -> Array:
    """An input. One of Python's own numbers becomes a literal, which takes the dtype of the arrays `beside` it."""
    if not _is_literal(value):
        return asarray(value)
    if isinstance(value, bool):
        return created(_literal, byref(ctypes.c_bool(value)), dtypes.bool.code)
    if isinstance(value, complex):
        return created(_literal, (ctypes.c_double * 2)(value.real, value.imag), dtypes.complex128.code)
    if isinstance(value, int):
        if _FIRST <= value < 2**64:
            return created(_literal, byref(c_int64(value)), (dtypes.int64 if value <= _LAST else dtypes.uint64).code)
        if not any(
            type(other) is not int and asarray(other).dtype.kind in "fc" for other in beside if other is not None
        ):
            raise OverflowError(f"{value} does not fit in 64 bits")
    return created(_literal, byref(ctypes.c_double(value)), dtypes.float64.code)


def call_for(
    count: int | None, op: str, inputs: Sequence[Any], out: Sequence[Output], arguments: dict[str, Any]
) -> list[Array]:
    """The `count` outputs of a typed op; by default as many as it has."""
    arrays = [None if source is None else _operand(source, inputs) for source in inputs]
    handles = (c_void_p * len(arrays))(*[None if array is None else array._as_parameter_ for array in arrays])
    named = params(arguments)
    leading = (c_text(op), handles, len(handles), named, len(named))
    if count is None:
        found = c_int32()
        _call_output_count(*leading, byref(found))
        count = found.value
    supplied = [None if target is None else as_output(target) for target in out] + [None] * (count - len(out))
    slots = (c_void_p * max(len(supplied), 1))(*[None if array is None else array._as_parameter_ for array in supplied])
    _call(*leading, slots, len(slots), None, 0)
    fresh = [Array(c_void_p(slot)) if array is None else None for array, slot in zip(supplied, slots, strict=False)]
    return [
        cast(Array, given) if new is None else new if new.ndim else _as_value(new)
        for given, new in zip(supplied, fresh, strict=True)
    ]


def call(op: str, /, *inputs: Any, out: Output | Sequence[Output] = None, **arguments: Any) -> Any:
    """Runs the typed op called `op` with named arguments. It gives its output, or a tuple if it has several."""
    targets = out if isinstance(out, Sequence) else [] if out is None else [out]
    outputs = call_for(None, op, inputs, targets, arguments)
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def call_one(op: str, /, *inputs: Any, out: Output = None, **arguments: Any) -> Array:
    """`call` for an op with one output."""
    return call_for(1, op, inputs, [out], arguments)[0]


def spread(
    op: str,
    x: Input,
    axis: Shape | None,
    *,
    correction: float = 0.0,
    ddof: float = 0,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
    out: Output = None,
) -> Array:
    """The op "var" or "std", which NumPy calls with `ddof` and `dtype`."""
    if correction and ddof:
        raise ValueError("give either correction or ddof")
    return call_one(op, asarray(x, dtype), axis=axis, correction=correction or ddof, keepdims=keepdims, out=out)
