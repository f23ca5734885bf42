"""DLPack's capsules."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_char_p, c_int, c_uint8, c_void_p, py_object
from typing import Any, NamedTuple

from ._library import checked

CPU = (1, 0)

_is_named = ctypes.PYFUNCTYPE(c_int, py_object, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
_rename = ctypes.PYFUNCTYPE(c_int, py_object, c_char_p)(("PyCapsule_SetName", ctypes.pythonapi))


class _Kind(NamedTuple):
    name: bytes
    # A capsule keeps only the address of its name, so this object must live on.
    used_name: bytes
    # Where the struct has the code of its dtype.
    code_offset: int
    export: str


_KINDS = (
    _Kind(b"dltensor_versioned", b"used_dltensor_versioned", 52, "nd_from_dlpack"),
    _Kind(b"dltensor", b"used_dltensor", 20, "nd_from_dlpack_legacy"),
)
_IMPORTS = {kind: checked(kind.export, c_void_p, c_void_p) for kind in _KINDS}


def _open(capsule: object) -> tuple[_Kind, int]:
    for kind in _KINDS:
        if _is_named(capsule, kind.name):
            return kind, _pointer(capsule, kind.name)
    raise TypeError(f"{capsule!r} is no DLPack capsule, or has been used")


def handle_from(source: Any) -> c_void_p:
    """An `nd_array` on the memory of an object with `__dlpack__`."""
    try:
        capsule = source.__dlpack__(max_version=(1, 0))
    except TypeError:
        capsule = source.__dlpack__()
    (kind, tensor), handle = _open(capsule), c_void_p()
    _rename(capsule, kind.used_name)
    _IMPORTS[kind](tensor, byref(handle))
    return handle


def mark_as_bfloat16(capsule: object) -> None:
    """Changes the dtype in a capsule of 16-bit integers. NumPy, which makes our capsules, has no bfloat16."""
    kind, tensor = _open(capsule)
    c_uint8.from_address(tensor + kind.code_offset).value = 4
