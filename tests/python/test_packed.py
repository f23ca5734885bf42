"""Packed calls: a whole op described by one list of words."""

import ctypes
import re

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, CODE, HEADER, NativeError, Operand, c, described, raw, shape_info
from layouts import LAYOUTS, arranged, sample
from packed import bare, checked, kind_of, pack, send

IN_PLACE, ANY_SHAPE = (
    int(re.search(rf"#define ND_PACKED_{name} (\d+)", HEADER)[1]) for name in ("IN_PLACE", "ANY_SHAPE")
)
NEG, ADD, SUM, DOT, UNIFORM = 3, 0, 0, 3, 0
# Where the words of a message's first input lie.
INPUTS, ADDRESS, BYTES, OFFSET, BLANK, RANK, SIZE, STRIDE, EXTRAS = range(4, 13)


def run(*arguments, **options):
    send(pack(*arguments, **options))


def shapes(words, capacity=64):
    """The number of words that the answer needs, and 64 words of which `capacity` were offered for it."""
    room, length = np.full(64, -7), np.array([-7])
    checked(raw.nd_packed_shapes(words, len(words), room, capacity, length))
    return length[0], room.tolist()


def allocate(elements, code, zeroed):
    buffer, address = ctypes.c_void_p(8), ctypes.c_void_p()
    status = raw.nd_packed_allocate(elements, code, zeroed, ctypes.byref(buffer), ctypes.byref(address))
    assert (buffer.value is None) == (status != 0)
    checked(status)
    return buffer.value, address.value


def test_each_kind_has_a_number_of_its_own():
    names = ["transform_same", "pairwise", "reduce3", "random", "custom", "dot", "rot", "sort"]
    assert len(set(map(kind_of, names))) == len(names)
    with pytest.raises(NativeError, match='unknown kind "Custom"'):
        kind_of("Custom")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "kind, op, others, options, expect",
    [
        ("transform_same", NEG, [], {}, np.negative),
        ("pairwise", ADD, [(3, 4)], {}, np.add),
        ("scalar", ADD, [()], {}, np.add),
        ("scalar", ADD, [(3,)], {"ints": [1]}, lambda x, y: x + y[:, None]),
        ("broadcast", ADD, [(4,)], {"ints": [1]}, np.add),
        ("reduce_same", SUM, [], {"ints": [0]}, lambda x: x.sum(0)),
        ("summary_stats", 0, [], {"ints": [1], "bools": [0]}, lambda x: x.var(1)),
        ("summary_stats", 0, [], {"ints": [1], "bools": [1]}, lambda x: x.var(1, ddof=1)),
        ("reduce3", DOT, [(3, 4)], {}, np.vdot),
        ("reduce3", DOT, [(3, 4)], {"ints": [1]}, lambda x, y: (x * y).sum(1)),
        ("reduce3", DOT, [(2, 4)], {"ints": [1], "bools": [1]}, lambda x, y: x @ y.T),
        ("custom", "concat", [(3, 2)], {"ints": [1]}, lambda x, y: np.hstack([x, y])),
        ("custom", "clipbyvalue", [], {"floats": [-0.25, 0.5]}, lambda x: x.clip(-0.25, 0.5)),
        ("custom", "reduce_sum", [], {"ints": [1], "bools": [1]}, lambda x: x.sum(1, keepdims=True)),
    ],
)
def test_ops_on_any_view(kind, op, others, options, expect, layout):
    inputs = [arranged(sample(*shape, seed=seed), layout) for seed, shape in enumerate([(3, 4), *others])]
    expected = np.asarray(expect(*inputs))
    z = arranged(np.full(expected.shape, np.nan), layout)
    run(kind, op, inputs, [z], **options)
    np.testing.assert_allclose(z, expected, rtol=1e-12)


@pytest.mark.parametrize(
    "kind, inputs, options, expect",
    [
        ("dot", "xy", {}, lambda x, y: {"r": x @ y}),
        ("nrm2", "x", {}, lambda x, y: {"r": np.linalg.norm(x)}),
        ("asum", "x", {}, lambda x, y: {"r": abs(x).sum()}),
        ("iamax", "x", {}, lambda x, y: {"r": abs(x).argmax()}),
        ("axpy", "x", {"floats": [2.5]}, lambda x, y: {"y": 2.5 * x + y}),
        ("scal", "", {"floats": [2.5]}, lambda x, y: {"x": 2.5 * x}),
        ("copy", "x", {}, lambda x, y: {"y": x}),
        ("swap", "", {}, lambda x, y: {"x": y, "y": x}),
        ("rot", "", {"floats": [0.6, 0.8]}, lambda x, y: {"x": 0.6 * x + 0.8 * y, "y": 0.6 * y - 0.8 * x}),
        ("sort", "", {"ints": [0]}, lambda x, y: {"x": np.sort(x)}),
        ("sort", "", {"ints": [0], "bools": [1]}, lambda x, y: {"x": np.sort(x)[::-1]}),
    ],
)
def test_routines(kind, inputs, options, expect):
    arrays = {"x": np.array([1.0, 3, -7, 2, 0.5]), "y": sample(10)[::2], "r": np.array(np.nan)}
    before = {name: array.copy() for name, array in arrays.items()}
    changed = expect(before["x"], before["y"])
    run(kind, 0, [arrays[name] for name in inputs], [arrays[name] for name in changed], **options)
    for name, expected in (before | changed).items():
        np.testing.assert_allclose(arrays[name], expected, rtol=1e-12)


def test_an_offset_adds_to_that_of_a_buffers_view():
    x, z = np.arange(6.0), np.zeros(3)
    whole = Operand(x)
    view = c.dbCreateView(whole, 40, 8)
    run("transform_same", NEG, [[view, -1, 16, 0, *shape_info(z)]], [z])
    assert z.tolist() == [-3, -4, -5]
    with pytest.raises(NativeError, match="input 0"):
        run("transform_same", NEG, [[view, -1, 24, 0, *shape_info(z)]], [z])
    c.deleteDataBuffer(view)


@pytest.mark.parametrize("blank", [False, True])
def test_a_blank_output_stands_for_zeros(blank):
    x, y = sample(4), np.full(4, 5.0)
    run("axpy", 0, [x], [bare(y, blank)], floats=[1])
    assert y.tolist() == (x if blank else x + 5).tolist()


def test_flags():
    x, flat = sample(2, 3), np.zeros(6)
    expected = x * x
    with pytest.raises(NativeError, match="output 0"):
        run("custom", "multiply", [x, x], [flat])
    run("custom", "multiply", [x, x], [flat], flags=ANY_SHAPE)
    assert flat.tolist() == expected.ravel().tolist()
    expected = x.clip(0, 0.5)
    run("custom", "clipbyvalue", [x], floats=[0, 0.5], flags=IN_PLACE)
    assert x.tolist() == expected.tolist()


def test_a_call_draws_from_its_own_generator_and_advances_it():
    def draws(seed):
        generator, z = c.createRandomGenerator(seed, seed + 1), np.zeros((2, 50))
        for row in z:
            run("random", UNIFORM, [], [row], floats=[2, 3], generator=generator)
        c.deleteRandomGenerator(generator)
        assert ((z >= 2) & (z < 3)).all()
        return z.tolist()

    first = draws(5)
    assert first == draws(5) != draws(6)
    assert first[0] != first[1]


def test_shapes_come_one_after_another_if_there_is_room():
    x = sample(2, 3, 5)
    words = pack("custom", "unstack", [x], ints=[0])
    for capacity in 0, 15:
        assert shapes(words, capacity) == (16, [-7] * 64)
    length, room = shapes(words, 16)
    assert (length, room[16:]) == (16, [-7] * 48)
    assert described(room[:8]) == described(room[8:16]) == (x.dtype, (3, 5), "c")


def test_shapes_follow_the_dtype_arguments():
    x = sample(2, 3)
    length, room = shapes(pack("custom", "ones_as", [x], dtypes=["i2"]))
    assert described(room[:length]) == (np.dtype("i2"), (2, 3), "c")


def test_shapes_refuse_bad_calls():
    x = sample(2, 3)
    good = pack("custom", "unstack", [x], ints=[0])
    for words, capacity, pattern in [
        (pack("transform_same", NEG, [x]), 64, "only a named op"),
        (pack("custom", "unstack", [x], ints=[2]), 64, "unstack: .*2"),
        (good[:-1], 64, "end too soon"),
        (good, -1, "negative"),
    ]:
        with pytest.raises(NativeError, match=f"nd_packed_shapes: .*{pattern}"):
            shapes(words, capacity)


def test_every_truncated_message_is_refused():
    x, z = sample(2, 3), np.zeros((2, 1))
    words = pack("custom", "reduce_sum", [x], [z], ints=[1], floats=[1], bools=[1], dtypes=["f8"])
    for count in range(len(words)):
        with pytest.raises(NativeError, match="end too soon"):
            send(words, count)
    with pytest.raises(NativeError, match="negative"):
        send(words, -1)
    assert not z.any()
    send(words)
    np.testing.assert_allclose(z, x.sum(1, keepdims=True))


@pytest.mark.parametrize("kind, op", [("transform_same", NEG), ("custom", "identity"), ("copy", 0)])
@pytest.mark.parametrize("role", ["input", "output"])
@pytest.mark.parametrize(
    "word, value, pattern",
    [
        (ADDRESS, 0, "null"),
        (BYTES, 31, "ROLE 0"),
        (BYTES, 0, "ROLE 0"),
        (BYTES, -2, "negative"),
        (OFFSET, 8, "ROLE 0"),
        (OFFSET, 2**63 - 8, "ROLE 0"),
        (OFFSET, -8, "negative"),
        (RANK, -1, "rank"),
        (RANK, 2**62, "rank"),
        (SIZE, 5, "ROLE 0"),
        (SIZE, 2**61 + 4, "ROLE 0"),
        (SIZE, -4, "ROLE 0"),
        (STRIDE, 2, "ROLE 0"),
        (STRIDE, -1, "ROLE 0"),
        (EXTRAS, 0, "ROLE 0"),
    ],
)
def test_a_malformed_operand_is_refused_and_nothing_is_written(kind, op, role, word, value, pattern):
    x, memory = sample(12)[4:8], np.zeros(12)
    words = pack(kind, op, [x], [memory[4:8]])
    words[word + (len(bare(x)) + 1) * (role == "output")] = value
    with pytest.raises(NativeError, match=pattern.replace("ROLE", role)):
        send(words)
    assert not memory.any()


@pytest.mark.parametrize("word", [INPUTS, INPUTS + 11, -4, -3, -2, -1])
@pytest.mark.parametrize("length, pattern", [(-1, "negative"), (2**63 - 1, "end too soon")])
def test_a_bad_length_of_any_list_is_refused(word, length, pattern):
    x, z = sample(4), np.zeros(4)
    words = pack("transform_same", NEG, [x], [z])
    words[word] = length
    # What follows the inputs' own words is not an operand, so the message stops there.
    with pytest.raises(NativeError, match=pattern):
        send(words, INPUTS + 11 if word == INPUTS else None)
    assert not z.any()


def test_calls_that_make_no_sense_are_refused():
    x, z = sample(4), np.zeros(4)
    for number in -1, kind_of("switch") + 1:
        with pytest.raises(NativeError, match=f"unknown kind {number}"):
            send(np.array([number, *pack("transform_same", NEG, [x], [z])[1:]]))
    with pytest.raises(NativeError, match="code 99"):
        send(np.array([*pack("custom", "ones_as", [x], [z], dtypes=["f8"])[:-1], 99]))
    for arguments, pattern in [
        (("custom", 12345, [x], [z]), "12345"),
        (("transform_same", 2**32 + NEG, [x], [z]), "transform_same"),
        (("transform_same", NEG, [x, x], [z]), "cannot take 2 inputs"),
        (("transform_same", NEG, [x], []), "one output, not 0"),
        (("transform_same", NEG, [[0, -1, 0, 0, *shape_info(x)]], [z]), "buffer is null"),
        (("axpy", 0, [x], [z]), r"axpy: it takes \[1, 1, 1\] .* not \[1, 1, 0\]"),
    ]:
        with pytest.raises(NativeError, match=pattern):
            run(*arguments)
    assert not z.any()


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_allocated_memory_is_the_buffers_and_is_zeroed_on_request(dtype):
    size = 3000 * dtype.itemsize
    # The second round gets the block that the first one dirtied.
    for zeroed in False, True:
        buffer, address = allocate(3000, CODE[dtype], zeroed)
        assert address == c.dbPrimaryBuffer(buffer) and address % 64 == 0
        assert not zeroed or ctypes.string_at(address, size) == bytes(size)
        ctypes.memset(address, 1, size)
        live = nd.stats().live_bytes
        c.deleteDataBuffer(buffer)
        assert live - nd.stats().live_bytes == size


@pytest.mark.parametrize(
    "elements, code, pattern", [(-1, 5, "negative"), (1, 99, "code 99"), (2**62, 6, "overflows"), (2**50, 6, "memory")]
)
def test_a_refused_allocation_stores_null(elements, code, pattern):
    with pytest.raises(NativeError, match=f"nd_packed_allocate: .*{pattern}"):
        allocate(elements, code, True)
