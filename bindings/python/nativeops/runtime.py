"""Threads, build information and counters."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_int32, c_int64, c_size_t, c_void_p
from typing import NamedTuple

from ._library import checked, function

_build_info = function("nd_build_info", c_char_p)
_instruction_set = function("nd_instruction_set", c_char_p)
_threads = function("nd_threads", c_int32)
_set_threads = checked("nd_set_threads", c_int32)
_stats = checked("nd_stats", c_void_p, c_size_t)


class Stats(NamedTuple):
    """The fields of `nd_counters`."""

    live_buffers: int
    live_bytes: int
    bytes_copied: int
    shape_hits: int
    shape_misses: int
    shape_bytes: int
    tad_hits: int
    tad_misses: int
    tad_bytes: int
    peak_bytes: int
    cached_bytes: int


def build_info() -> str:
    """One line about the loaded library."""
    return str(_build_info().decode())


def instruction_set() -> str:
    """The level in use: "baseline", "avx2" or "avx512"."""
    return str(_instruction_set().decode())


def threads() -> int:
    """How many threads one op may use."""
    return int(_threads())


def set_threads(count: int) -> None:
    """Sets `threads` for the whole process."""
    _set_threads(count)


def stats() -> Stats:
    """The library's process-wide counters."""
    counters = (c_int64 * len(Stats._fields))()
    _stats(counters, ctypes.sizeof(counters))
    return Stats(*counters)
