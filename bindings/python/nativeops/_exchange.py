"""An array's passage to NumPy and to other libraries."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_int32, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dlpack, dtypes
from ._library import checked

_describe = checked("nd_describe", c_void_p, c_void_p)
_string_at = checked("nd_string_at", c_void_p, c_int64, c_void_p, c_void_p)


class Info(ctypes.Structure):
    """An `nd_info`."""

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

    def __init__(self, array: Exchange, interface: dict[str, Any]) -> None:
        self.array, self.__array_interface__ = array, interface


class Exchange:
    """A base of `Array`: its memory, as others see it."""

    __slots__ = ()
    writable: bool

    def _info(self) -> Info:
        info = Info()
        _describe(self, byref(info))
        return info

    @property
    def dtype(self) -> dtypes.DType:
        """The element type."""
        return dtypes.BY_CODE[self._info().dtype]

    def strings(self) -> list[bytes]:
        """The bytes of each string, in row-major order."""
        text, length = c_void_p(), c_int64()
        found = []
        for index in range(self._info().length):
            _string_at(self, index, byref(text), byref(length))
            found.append(ctypes.string_at(text, length.value))
        return found

    def _elements(self) -> NDArray[Any]:
        """A NumPy array of plain bytes on the same memory, so NumPy need not know the dtype. Strings are copied."""
        info = self._info()
        dtype = dtypes.BY_CODE[info.dtype]
        # ND4J has an array of rank 0 without an element, which NumPy lacks.
        shape = tuple(info.shape[: info.rank]) if info.rank or info.length else (0,)
        if dtype is dtypes.string:
            texts = [text.decode(errors="surrogateescape") for text in self.strings()]
            return np.array(texts, object).reshape(shape)
        if not info.length:
            return np.empty(shape, f"V{dtype.itemsize}")
        interface = {
            "version": 3,
            "typestr": f"|V{dtype.itemsize}",
            "shape": shape,
            "strides": tuple(stride * dtype.itemsize for stride in info.strides[: info.rank]),
            "data": (info.data, not self.writable),
        }
        return np.asarray(_Exported(self, interface))

    def numpy(self) -> NDArray[Any]:
        """A NumPy array on the same memory. Strings are copied, into an object array of `str`."""
        return self._elements() if (dtype := self.dtype) is dtypes.string else self._elements().view(dtype.name)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        values = self.numpy()
        if copy is False and (self.dtype is dtypes.string or (dtype is not None and dtype != values.dtype)):
            raise ValueError(f"a {self.dtype} array cannot become NumPy's {dtype or 'objects'} without a copy")
        return np.array(values, dtype) if copy else np.asarray(values, dtype)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        # NumPy then turns to `__array__`.
        if self.dtype in (dtypes.string, dtypes.bfloat16) or not self._info().length:
            raise AttributeError(f"the array interface cannot describe this {self.dtype} array")
        return self.numpy().__array_interface__

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        is_bfloat16 = self.dtype is dtypes.bfloat16
        values = self._elements().view(np.uint16) if is_bfloat16 else self.numpy()
        # PyTorch aborts the process on a negative stride.
        if any(stride < 0 for stride in values.strides):
            if copy is False:
                raise BufferError("a reversed view cannot be exported without a copy")
            values = values.copy()
        options: dict[str, Any] = {"stream": stream, "max_version": max_version, "dl_device": dl_device, "copy": copy}
        capsule = values.__dlpack__(**{name: value for name, value in options.items() if value is not None})
        if is_bfloat16:
            _dlpack.mark_as_bfloat16(capsule)
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.CPU
