"""Opaque buffers: ownership, views, growth, closing and counting; and the error protocol."""

import ctypes

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, CODE, UTF8_CODE, UTF8_EXTRAS, NativeError, Operand, c, raw, shape_info


def content(buffer, count):
    return ctypes.string_at(c.dbPrimaryBuffer(buffer), count)


def live():
    return np.array(nd.stats()[:2])


def negate(buffer, like):
    info = shape_info(like)
    c.execTransformSame(None, 3, buffer, info, None, buffer, info, None, None)


@pytest.mark.parametrize(("code", "width"), [*((CODE[dtype], dtype.itemsize) for dtype in ALL), (UTF8_CODE, 1)])
def test_owned_storage_is_zeroed_counted_and_grows(code, width):
    before = live()
    for allocate, expand in [(c.allocateDataBuffer, c.dbExpand), (c.dbAllocateDataBuffer, c.dbExpandBuffer)]:
        buffer = allocate(5, code, False)
        assert content(buffer, 5 * width) == bytes(5 * width) and list(live() - before) == [1, 5 * width]
        ctypes.memset(c.dbPrimaryBuffer(buffer), 7, 5 * width)
        view, copied = c.dbCreateView(buffer, width, 2 * width), nd.stats().bytes_copied
        expand(buffer, 9)
        expand(view, 3)
        assert content(buffer, 9 * width) == b"\7" * 5 * width + bytes(4 * width)
        assert c.dbPrimaryBuffer(view) == c.dbPrimaryBuffer(buffer) + 2 * width
        assert nd.stats().bytes_copied - copied == 5 * width
        c.deleteDataBuffer(buffer)
        assert list(live() - before) == [1, 9 * width]
        c.deleteDataBuffer(view)
        assert list(live() - before) == [0, 0]


def test_no_elements_give_a_handle_without_an_address():
    buffer = c.allocateDataBuffer(0, 5, False)
    assert buffer and c.dbPrimaryBuffer(buffer) is None
    c.dbExpand(buffer, 2)
    assert content(buffer, 8) == bytes(8)
    c.deleteDataBuffer(buffer)


def test_a_view_counts_from_the_start_of_the_storage():
    values = np.arange(10, dtype="f4")
    buffer = c.dbCreateExternalDataBuffer(10, 5, values, None)
    view = c.dbCreateView(buffer, 16, 8)
    inner = c.dbCreateView(view, 8, 12)
    negate(inner, values[:2])
    assert values.tolist() == [0, 1, 2, -3, -4, 5, 6, 7, 8, 9]
    assert (c.dbUseCount(buffer), c.dbUseCount(None)) == (3, 0)
    for handle in (buffer, view, inner):
        c.deleteDataBuffer(handle)
    assert values[9] == 9


def test_a_view_past_the_end_can_be_made_but_not_used():
    buffer = c.allocateDataBuffer(4, 5, False)
    for offset, count in [(8, 3), (400, 1)]:
        view = c.dbCreateView(buffer, 4 * count, offset)
        with pytest.raises(NativeError, match=f"at byte {offset} reaches past its storage of 16 bytes"):
            negate(view, np.zeros(count, "f4"))
        c.deleteDataBuffer(view)
    with pytest.raises(NativeError, match="reaches past"):
        negate(buffer, np.zeros(2, "f4")[::-1])
    view = c.dbCreateView(buffer, 4, 2)
    with pytest.raises(NativeError, match="not aligned for float32"):
        negate(view, np.zeros(1, "f4"))
    c.deleteDataBuffer(view)
    c.deleteDataBuffer(buffer)


def test_close_frees_at_once_and_views_then_fail():
    before, buffer = live(), c.allocateDataBuffer(1000, 5, False)
    view = c.dbCreateView(buffer, 40, 40)
    c.dbClose(buffer)
    c.dbClose(view)
    assert list(live()) == list(before)
    for use in [lambda: negate(view, np.zeros(2, "f4")), lambda: c.dbPrimaryBuffer(view), lambda: c.dbExpand(view, 9)]:
        with pytest.raises(NativeError, match="closed"):
            use()
    c.deleteDataBuffer(buffer)
    c.deleteDataBuffer(view)


def test_setting_the_address_frees_owned_memory_and_growing_takes_it_back():
    values, before = np.arange(3, dtype="i4"), live()
    buffer = c.allocateDataBuffer(100, 9, False)
    c.dbSetPrimaryBuffer(buffer, values, 3)
    assert c.dbPrimaryBuffer(buffer) == values.ctypes.data and list(live()) == list(before)
    c.dbExpand(buffer, 4)
    assert c.dbPrimaryBuffer(buffer) != values.ctypes.data and content(buffer, 16) == values.tobytes() + bytes(4)
    c.deleteDataBuffer(buffer)


def test_context_arrays_count_as_users_until_purged():
    operand, context = Operand(np.zeros(3)), c.createGraphContext(1)
    c.setGraphContextInputBuffer(context, 0, *operand)
    c.setGraphContextOutputBuffer(context, 0, *operand)
    c.setGraphContextOutputBuffer(context, 0, *operand)
    assert c.dbUseCount(operand) == 3
    c.ctxPurge(context)
    assert c.dbUseCount(operand) == 1
    c.deleteGraphContext(context)


def test_string_storage_is_offsets_then_bytes():
    stored = np.frombuffer(np.array([0, 2, 2, 5], "i8").tobytes() + "é日".encode(), "u1").copy()
    buffer, handle = c.dbCreateExternalDataBuffer(stored.size, UTF8_CODE, stored, None), ctypes.c_void_p()
    assert c.nd_from_buffer(buffer, np.array([1, 3, 1, UTF8_EXTRAS, 1, 99]), ctypes.byref(handle)) == 0
    c.deleteDataBuffer(buffer)
    strings = nd.Array(handle)
    assert strings.numpy().tolist() == ["é", "", "日"]
    stored[24] = 6
    with pytest.raises(nd.Error, match="string 2 lie outside"):
        strings.strings()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: c.allocateDataBuffer(-1, 5, False), "elements is negative: -1"),
        (lambda: c.allocateDataBuffer(1, 2, False), "unknown dtype code 2"),
        (lambda: c.allocateDataBuffer(2**62, 6, False), "overflows"),
        (lambda: c.allocateDataBuffer(2**40, 6, False), "out of memory"),
        (lambda: c.dbCreateView(None, 0, 0), "dbCreateView: dataBuffer is null"),
        (lambda: c.dbCreateView(Operand(np.zeros(1)), 0, -8), "offset is negative: -8"),
        (lambda: c.dbExpand(Operand(np.zeros(1)), 2**40), "out of memory"),
        (lambda: c.dbClose(None), "dbClose: dataBuffer is null"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(NativeError, match=message):
        call()


def test_the_code_stays_set_until_the_message_is_read():
    raw.dbClose(None)
    raw.deleteDataBuffer(raw.allocateDataBuffer(1, 5, False))
    assert (raw.lastErrorCode(), raw.lastErrorCode()) == (1, 1)
    message = raw.lastErrorMessage()
    assert (raw.lastErrorCode(), raw.lastErrorMessage()) == (0, message) and b"dbClose" in message
