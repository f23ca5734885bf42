"""The array handle, and its passage to and from other libraries."""

from __future__ import annotations

import contextlib
import ctypes
import textwrap
from collections.abc import Callable, Iterator, Sequence
from ctypes import POINTER, byref, c_char, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack, dtypes
from ._library import Error, checked, function, int64s
from ._operators import Operators

_P = c_void_p
_zeros = checked("nd_zeros", c_int32, c_int32, _P, _P)
_from_strings = checked("nd_from_strings", _P, _P, c_int32, _P, _P)
_wrap = checked("nd_wrap", _P, c_int32, c_int32, _P, _P, _P, _P, _P)
_describe = checked("nd_describe", _P, _P)
_string_at = checked("nd_string_at", _P, c_int64, _P, _P)
_slice = checked("nd_slice", _P, c_int32, c_int64, c_int64, c_int64, _P)
_index = checked("nd_index", _P, c_int32, c_int64, _P)
_real = checked("nd_real", _P, _P)
_imag = checked("nd_imag", _P, _P)
_permute = checked("nd_permute", _P, c_int32, _P, _P)
_reshape = checked("nd_reshape", _P, c_int32, _P, _P)
_tad = checked("nd_tad", _P, c_int32, _P, c_int64, _P)
_copy = checked("nd_copy", _P, c_char, _P)
_cast = checked("nd_cast", _P, c_int32, _P)
_format = checked("nd_format", _P, _P, c_size_t, _P)
_assign = checked("nd_assign", _P, _P)
_operator = checked("nd_operator", c_char_p, _P, _P, _P)
_unary = checked("nd_unary", c_char_p, _P, _P)

_FIRST, _LAST = -(2**63), 2**63 - 1


class _Info(ctypes.Structure):
    _fields_ = (
        ("dtype", c_int32),
        ("rank", c_int32),
        ("length", c_int64),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("data", c_void_p),
    )


class _Exported:
    """Shows memory to NumPy, which keeps this object, and so the array, alive."""

    def __init__(self, array: Array, interface: dict[str, Any]) -> None:
        self.array, self.__array_interface__ = array, interface


class Array(Operators):
    """An array of the library, with NumPy's operators and indexing. `asarray`, `zeros`, `load` and ops make one."""

    __slots__ = ("_as_parameter_", "_owner", "writable")
    _free = staticmethod(function("nd_free", None, _P))

    def __init__(self, handle: c_void_p, owner: object = None, writable: bool = True) -> None:
        """Takes over an `nd_array` handle. `owner` keeps wrapped memory alive."""
        self._as_parameter_, self._owner, self.writable = handle, owner, writable

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copying the handle itself would free it twice.
        if self.dtype == "bfloat16":
            return _shared, (self._elements().copy(), dtypes.code("bfloat16"))
        return asarray, (self.numpy().copy(),)

    def __str__(self) -> str:
        length = c_size_t()
        _format(self, None, 0, byref(length))
        text = ctypes.create_string_buffer(length.value + 1)
        _format(self, text, len(text), None)
        return text.value.decode()

    def __repr__(self) -> str:
        elements = textwrap.indent(str(self), " " * len("Array(")).lstrip()
        return f"Array({elements}, shape={self.shape}, dtype={self.dtype})"

    def _info(self) -> _Info:
        info = _Info()
        _describe(self, byref(info))
        return info

    def _view(self, export: Callable[..., None], *arguments: Any) -> Array:
        view = created(export, self, *arguments)
        view._owner, view.writable = self._owner, self.writable
        return view

    @property
    def dtype(self) -> str:
        """NumPy's name for the element type, or "string"."""
        return dtypes.NAMES[self._info().dtype]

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
    def T(self) -> Array:
        """The view with the axes in reverse order."""
        return self.permute()

    @property
    def real(self) -> Array:
        """The view of the real parts."""
        return self._view(_real)

    @property
    def imag(self) -> Array:
        """The view of the imaginary parts of a complex array."""
        return self._view(_imag)

    def _elements(self) -> NDArray[Any]:
        """A NumPy array of plain bytes on the same memory, so NumPy need not know the dtype. Strings are copied."""
        info = self._info()
        # ND4J has an array of rank 0 without an element, which NumPy lacks.
        shape = tuple(info.shape[: info.rank]) if info.rank or info.length else (0,)
        if self.dtype == "string":
            texts = [text.decode(errors="surrogateescape") for text in self.strings()]
            return np.array(texts, object).reshape(shape)
        width = dtypes.width(info.dtype)
        if not info.length:
            return np.empty(shape, f"V{width}")
        interface = {
            "version": 3,
            "typestr": f"|V{width}",
            "shape": shape,
            "strides": tuple(stride * width for stride in info.strides[: info.rank]),
            "data": (info.data, not self.writable),
        }
        return np.asarray(_Exported(self, interface))

    def numpy(self) -> NDArray[Any]:
        """A NumPy array on the same memory. Strings are copied, into an object array of `str`."""
        return self._elements() if (dtype := self.dtype) == "string" else self._elements().view(dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.numpy(), dtype) if copy else np.asarray(self.numpy(), dtype)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        # NumPy then turns to `__array__`.
        if self.dtype in ("string", "bfloat16") or not self.size:
            raise AttributeError(f"the array interface cannot describe this {self.dtype} array")
        return self.numpy().__array_interface__

    def __dlpack__(self, **options: Any) -> object:
        if self.dtype != "bfloat16":
            return self.numpy().__dlpack__(**options)
        capsule = self._elements().view(np.uint16).__dlpack__(**options)
        _dlpack.mark_as_bfloat16(capsule)
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.CPU

    def __getitem__(self, key: Any) -> Array:
        """NumPy's indexing: numbers, slices, `...` and None give a view; lists and masks give a copy."""
        chosen = self._elements()[_numpy_key(key)]
        return asarray(chosen) if self.dtype == "string" else _shared(chosen, self._info().dtype)

    def __setitem__(self, key: Any, source: Array | ArrayLike) -> None:
        if (dtype := self.dtype) == "string":
            raise TypeError("the elements of a string array cannot be set")
        values = asarray(source)
        values = values if values.dtype == dtype else values.astype(dtype)
        as_output(self)._elements()[_numpy_key(key)] = values._elements()

    def __len__(self) -> int:
        if not (shape := self.shape):
            raise TypeError("an array of rank 0 has no length")
        return shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        """The truth of the only element. Several flags are ambiguous, and any other array is true."""
        if self.size == 1:
            return bool(self.item())
        if self.dtype == "bool":
            raise ValueError(f"the truth of {self.size} flags is ambiguous; use `any` or `all`")
        return True

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __pos__(self) -> Array:
        return self.copy()

    def __abs__(self) -> Array:
        return created(_unary, b"abs", self)

    def _operate(self, symbol: str, operands: tuple[object, ...], out: Array | None) -> Array:
        try:
            x, y, *_ = (*(asarray(cast(ArrayLike, operand)) for operand in operands), None)
        except TypeError:
            return cast(Array, NotImplemented)
        if out is None:
            return created(_operator, symbol.encode(), x, y)
        _operator(symbol.encode(), x, y, byref(as_output(out)._as_parameter_))
        return out

    def tolist(self) -> Any:
        """The elements as nested lists of Python's own types."""
        return (self.astype("float32") if self.dtype == "bfloat16" else self).numpy().tolist()

    def item(self) -> Any:
        """The only element, as one of Python's own types."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} has {self.size} elements, not one")
        return self.reshape().tolist()

    def strings(self) -> list[bytes]:
        """The bytes of each string, in row-major order."""
        text, length, found = c_void_p(), c_int64(), []
        for index in range(self._info().length):
            _string_at(self, index, byref(text), byref(length))
            found.append(ctypes.string_at(text, length.value))
        return found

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

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        """A view with another shape, or a copy if no view has it. One size may be -1."""
        sizes = [size for part in shape for size in (part if isinstance(part, Sequence) else [part])]
        return self._view(_reshape, len(sizes), int64s(sizes))

    def tad(self, index: int, *axes: int) -> Array:
        """The view of tensor along dimension number `index`: the sub-array that spans `axes`."""
        return self._view(_tad, len(axes), int64s(axes), index)

    def copy(self, order: str = "c") -> Array:
        """A dense copy in order "c" or "f"."""
        return created(_copy, self, order.lower().encode())

    def astype(self, dtype: DTypeLike) -> Array:
        """A copy converted to `dtype`."""
        return created(_cast, self, dtypes.code(dtype))

    def assign(self, source: Array | ArrayLike) -> None:
        """Sets the elements to `source`, broadcast and converted."""
        _assign(as_output(self), asarray(source))


def created(export: Callable[..., None], *arguments: Any) -> Array:
    """The array that `export` gives through its last parameter."""
    handle = c_void_p()
    export(*arguments, byref(handle))
    return Array(handle)


def zeros(shape: Sequence[int], dtype: DTypeLike = "float32") -> Array:
    """A new row-major array of zeros."""
    return created(_zeros, dtypes.code(dtype), len(shape), int64s(shape))


def _numpy_key(key: Any) -> tuple[Any, ...]:
    """`key` with NumPy's arrays for ours, and with a `...` so that one element is still a view."""
    parts = tuple(part.numpy() if isinstance(part, Array) else part for part in (key if type(key) is tuple else (key,)))
    return parts if any(part is ... for part in parts) else (*parts, ...)


def _is_shareable(values: NDArray[Any]) -> bool:
    aligned = values.ctypes.data % values.dtype.alignment == 0
    return values.dtype.isnative and aligned and all(step % values.itemsize == 0 for step in values.strides)


def _shared(values: NDArray[Any], code: int) -> Array:
    """The memory of `values` as elements of the dtype with this code."""
    strides = int64s([step // values.itemsize for step in values.strides])
    array = created(_wrap, values.ctypes.data, code, values.ndim, int64s(values.shape), strides, None, None)
    array._owner, array.writable = values, values.flags.writeable
    return array


def from_dlpack(source: Any) -> Array:
    """The memory of any CPU array with `__dlpack__`, such as PyTorch's. Unless NumPy's, a read-only one is copied."""
    return asarray(source) if isinstance(source, Array | np.ndarray) else Array(_dlpack.handle_from(source))


def asarray(source: Array | ArrayLike) -> Array:
    """`source` as an `Array`. An array or tensor is shared, unless it holds strings, is misaligned or byte-swapped."""
    if isinstance(source, Array):
        return source
    if hasattr(source, "__dlpack__") and not isinstance(source, np.ndarray):
        # What DLPack cannot carry, such as strings, may still convert through NumPy.
        with contextlib.suppress(BufferError, TypeError, Error):
            return from_dlpack(source)
    values = np.asarray(source)
    if values.dtype.kind in "SUTO":
        if not all(isinstance(text, str | bytes) for text in values.flat):
            raise TypeError("an object array must hold only strings")
        texts = [text.encode(errors="surrogateescape") if isinstance(text, str) else text for text in values.flat]
        lengths = int64s([len(text) for text in texts])
        return created(_from_strings, (c_char_p * len(texts))(*texts), lengths, values.ndim, int64s(values.shape))
    code = dtypes.code(values.dtype)
    return _shared(values if _is_shareable(values) else values.astype(values.dtype.newbyteorder("=")), code)


def as_output(target: Array | NDArray[Any]) -> Array:
    """`target` as an `Array` whose writes reach it."""
    if not isinstance(target, Array) and not (isinstance(target, np.ndarray) and _is_shareable(target)):
        raise TypeError("an output must be an Array, or an aligned NumPy array in native byte order")
    array = asarray(target)
    if not array.writable:
        raise ValueError("the output is read-only")
    return array
