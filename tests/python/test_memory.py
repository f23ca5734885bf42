"""The memory, constant and string groups."""

import ctypes
import os
from pathlib import Path

import numpy as np
import pytest

from abi import ALL, CODE, NativeError, c, words_at


def test_host_blocks():
    for size in 0, 100, 8 << 20:
        block = c.mallocHost(size, 0)
        assert block and block % 64 == 0
        ctypes.memset(block, 7, size)
        c.tryPointer(None, block, size)
        assert c.pointerForAddress(block) == block
        assert c.freeHost(block) == 1
    assert c.freeHost(None) == 1
    for delete in c.deleteIntArray, c.deleteLongArray, c.deletePointerArray:
        delete(None)
    for size, pattern in (-1, "negative"), (2**62, "out of memory"):
        with pytest.raises(NativeError, match=f"mallocHost: .*{pattern}"):
            c.mallocHost(size, 0)
    with pytest.raises(NativeError, match="buffer is null"):
        c.tryPointer(None, None, 1)


def test_trimming_gives_freed_blocks_back_and_spares_live_ones():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    c.nd_trim_memory()
    size = 16 << 20
    kept, *freed = buffers = [c.allocateDataBuffer(size, CODE[np.dtype("u1")], False) for _ in range(5)]
    for buffer in buffers:
        ctypes.memset(c.dbPrimaryBuffer(buffer), 7, size)
    for buffer in freed:
        c.deleteDataBuffer(buffer)
    before = resident()
    c.nd_trim_memory()
    assert before - resident() > 3 * size
    assert ctypes.string_at(c.dbPrimaryBuffer(kept), size).count(7) == size
    c.deleteDataBuffer(kept)


def test_a_mapped_file_is_shared_and_then_closed(tmp_path):
    path = tmp_path / "größe"
    path.write_bytes(b"0123456789")
    mapped = c.mmapFile(None, bytes(path), 10)
    address, descriptor = words_at(mapped, 2)
    assert os.fstat(descriptor).st_size == 10
    ctypes.memmove(address + 2, b"ab", 2)
    c.munmapFile(None, mapped, 10)
    assert path.read_bytes() == b"01ab456789"
    with pytest.raises(OSError):
        os.fstat(descriptor)

    c.munmapFile(None, None, 0)
    for name, length, pattern in [
        (bytes(path), 11, "größe: cannot map 11 bytes"),
        (bytes(path), -1, "negative"),
        (bytes(tmp_path / "missing"), 1, "missing: No such file"),
        (None, 1, "fileName is null"),
    ]:
        with pytest.raises(NativeError, match=pattern):
            c.mmapFile(None, name, length)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_constants_are_converted_and_shared(dtype):
    values, before = np.array([3, 0, 101]), c.getCachedMemory(0)
    handles = [c.constantBufferLong(CODE[dtype], values, 3), c.constantBufferDouble(CODE[dtype], values * 1.0, 3)]
    first, second = map(c.getConstantDataBufferPrimary, handles)
    assert first == second and c.getCachedMemory(0) > before
    assert (c.getConstantDataBufferLength(handles[0]), c.getConstantDataBufferSpecial(handles[0])) == (3, None)
    for handle in handles:
        c.deleteConstantDataBuffer(handle)
    assert ctypes.string_at(first, 3 * dtype.itemsize) == values.astype(dtype).tobytes()


def test_constants_keep_64_bits_and_refuse_bad_input():
    values = np.array([2**62 + 1])
    assert words_at(c.getConstantDataBufferPrimary(c.constantBufferLong(10, values, 1)), 1) == [2**62 + 1]
    for arguments, pattern in [
        ((99, values, 1), "code 99"),
        ((50, values, 1), "string"),
        ((10, None, 1), "data is null"),
        ((10, values, -1), "negative"),
    ]:
        with pytest.raises(NativeError, match=pattern):
            c.constantBufferLong(*arguments)
    with pytest.raises(NativeError, match="dbf is null"):
        c.getConstantDataBufferLength(None)


def test_string_objects():
    for text in b"", b"a\0\xffb":
        string = c.createUtf8String(None, text + b"more", len(text))
        assert c.getUtf8StringLength(None, string) == len(text)
        assert ctypes.string_at(c.getUtf8StringBuffer(None, string), len(text) + 1) == text + b"\0"
        c.deleteUtf8String(None, string)
    c.deleteUtf8String(None, None)
    with pytest.raises(NativeError, match="negative"):
        c.createUtf8String(None, b"a", -1)
    with pytest.raises(NativeError, match="ptr is null"):
        c.getUtf8StringLength(None, None)
