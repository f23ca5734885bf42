"""Named ops on string arrays, which the case table cannot hold."""

import ctypes

import numpy as np
import pytest

import nativeops as nd
from abi import UTF8_EXTRAS, c
from named import hash_of

WORDS = np.array([["a", "", "日本"], ["long string", "é", "z"]])


@pytest.mark.parametrize(
    ("op", "more", "ints", "expected"),
    [
        ("reshape", [], [3, 2], WORDS.reshape(3, 2)),
        ("reshape", [], [-102, 3, 2], WORDS.reshape(3, 2)),
        ("expand_dims", [], [1], WORDS[:, None]),
        ("permute", [], [], WORDS.T),
        ("reverse", [], [1], WORDS[:, ::-1]),
        ("concat", [WORDS[:1]], [0], WORDS[[0, 1, 0]]),
        ("stack", [WORDS[::-1]], [0], np.stack([WORDS, WORDS[::-1]])),
        ("tile", [], [1, 2], np.tile(WORDS, 2)),
        ("gather", [np.array([2, 0])], [1], WORDS[:, [2, 0]]),
        ("slice", [], [1, 0, 1, 2], WORDS[1:, :2]),
        ("slice", [], [1, 0, 0, 2], WORDS[:0, :2]),
        ("stop_gradient", [], [], WORDS),
    ],
)
def test_ops_that_move_elements_move_strings(op, more, ints, expected):
    result = nd.run(op, WORDS, *more, ints=ints)
    assert result.shape == expected.shape
    assert result.numpy().tolist() == expected.tolist()


def test_strings_are_not_joined_with_numbers_or_taken_for_indices():
    with pytest.raises(nd.Error, match="input 1 must hold strings too"):
        nd.run("stack", WORDS, np.ones((2, 3)))
    with pytest.raises(nd.Error, match="string"):
        nd.run("gather", WORDS, WORDS)


def test_splitting_gives_the_pieces_and_their_coordinates():
    lines, delimiter = np.array([["a, b, ", ""], [", c", "d,e"]]), np.array(", ")
    pieces = [(*at, k, piece) for at in np.ndindex(2, 2) for k, piece in enumerate(lines[at].split(", "))]
    coordinates, values = nd.run_all("compat_string_split", lines, delimiter)
    assert coordinates.numpy().reshape(-1, 3).tolist() == [list(piece[:3]) for piece in pieces]
    assert values.numpy().tolist() == [piece[3] for piece in pieces]
    assert nd.run("split_string", lines, delimiter).strings() == values.strings()
    with pytest.raises(nd.Error, match="delimiter is empty"):
        nd.run("split_string", lines, np.array(""))


def test_sparse_strings_get_their_default():
    given = np.array([[1, 0], [0, 1]]), np.array([2, 2]), np.array(["x", "yy"])
    assert nd.run("compat_sparse_to_dense", *given).numpy().tolist() == [["", "yy"], ["x", ""]]
    assert nd.run("compat_sparse_to_dense", *given, np.array("-")).numpy().tolist() == [["-", "yy"], ["x", "-"]]


def test_check_numerics_quotes_its_message():
    with pytest.raises(nd.Error, match=r"loss diverged: element 1 .* is NaN"):
        nd.run("check_numerics", np.array([1, np.nan]), np.array("loss diverged"))


def test_an_output_that_java_allocates_with_only_its_header_grows():
    stored, info = (
        np.frombuffer(np.array([0, 2, 5]).tobytes() + b"abcde", "i1"),
        np.array([1, 2, 1, UTF8_EXTRAS, 1, 99]),
    )
    source, target = c.dbCreateExternalDataBuffer(stored.size, 50, stored, None), c.dbAllocateDataBuffer(24, 7, False)
    context = c.createGraphContext(1)
    c.setGraphContextInputBuffer(context, 0, source, info, None)
    c.setGraphContextOutputBuffer(context, 0, target, info, None)
    c.setGraphContextIArguments(context, np.array([0]), 1)
    assert c.execCustomOp2(None, hash_of("reverse"), context) == 0
    assert ctypes.string_at(c.dbPrimaryBuffer(target), 29) == np.array([0, 3, 5]).tobytes() + b"cdeab"
    c.deleteGraphContext(context)
    c.deleteDataBuffer(source)
    c.deleteDataBuffer(target)
