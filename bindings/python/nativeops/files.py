"""Loading and saving. Formats are recognised from the content."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from ctypes import Structure, byref, c_bool, c_char_p, c_float, c_int64, c_void_p

from numpy.typing import ArrayLike

from ._array import Array, asarray, created
from ._library import c_text, checked, function

_P = c_void_p
_load = checked("nd_load", c_char_p, _P)
_load_mapped = checked("nd_load_mapped", c_char_p, _P)
_save = checked("nd_save", c_char_p, _P)
_save_npz = checked("nd_save_npz", c_char_p, c_int64, _P, _P, c_bool)
_save_nd4j = checked("nd_save_nd4j", c_char_p, _P, _P)
_open = checked("nd_archive_open", c_char_p, _P)
_count = checked("nd_archive_count", _P, _P)
_name = checked("nd_archive_name", _P, c_int64, _P)
_load_at = checked("nd_archive_load_at", _P, c_int64, _P)

PathLike = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def _c_path(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"{path!r} contains a NUL")
    return encoded


def load(path: PathLike, *, mapped: bool = False) -> Array:
    """The one array in a file. If `mapped`, a .npy is read page by page as it is used, and never written."""
    return created(_load_mapped if mapped else _load, _c_path(path))


def save(path: PathLike, array: Array | ArrayLike) -> None:
    """Saves a .npy file at exactly `path`, which is replaced atomically."""
    _save(_c_path(path), asarray(array))


def save_npz(path: PathLike, arrays: Mapping[str, Array | ArrayLike], *, compress: bool = False) -> None:
    """Saves a .npz archive at exactly `path`, which is replaced atomically."""
    names = (c_char_p * len(arrays))(*map(c_text, arrays))
    held = [asarray(array) for array in arrays.values()]
    _save_npz(_c_path(path), len(held), names, (_P * len(held))(*(array._as_parameter_ for array in held)), compress)


class _StreamOptions(Structure):
    _fields_ = (("mode", c_char_p), ("compression", c_char_p), ("threshold", c_float))


def save_nd4j(
    path: PathLike,
    array: Array | ArrayLike,
    *,
    mode: str = "MIXED_DATA_TYPES",
    compression: str | None = None,
    threshold: float = 0.0,
) -> None:
    """Saves what Java's `Nd4j.read` reads. `mode` and `compression` take ND4J's names, such as "GZIP"."""
    options = _StreamOptions(c_text(mode), None if compression is None else c_text(compression), threshold)
    _save_nd4j(_c_path(path), asarray(array), byref(options))


class _OpenFile:
    """An `nd_archive` handle. A load holds a reference, so another thread cannot close the file under it."""

    _close = staticmethod(function("nd_archive_close", None, _P))

    def __init__(self) -> None:
        self._as_parameter_ = c_void_p()

    def __del__(self) -> None:
        self._close(self._as_parameter_)

    def __reduce__(self) -> str:
        raise TypeError("an open archive cannot be copied or pickled")


class Archive(Mapping[str, Array]):
    """The arrays of any file by name, each loaded when it is asked for. A lone array is named after its file."""

    def __init__(self, path: PathLike) -> None:
        file, count, name = _OpenFile(), c_int64(), c_char_p()
        _open(_c_path(path), byref(file._as_parameter_))
        _count(file, byref(count))
        self._file: _OpenFile | None = file
        self._indices: dict[str, int] = {}
        for index in range(count.value):
            _name(file, index, byref(name))
            self._indices[(name.value or b"").decode()] = index

    def __getitem__(self, name: str) -> Array:
        if (file := self._file) is None:
            raise ValueError("the archive is closed")
        return created(_load_at, file, self._indices[name])

    def __contains__(self, name: object) -> bool:
        return name in self._indices

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def close(self) -> None:
        """Closes the file. Loaded arrays stay valid."""
        self._file = None

    def __enter__(self) -> Archive:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
