"""How the numbered families pair operands, which wrong answers of stock they correct, and what they refuse."""

import numpy as np
import pytest
from scipy import special

import nativeops as nd
import numbered
from abi import SHARED, NativeError, Operand, c
from layouts import LAYOUTS, arranged, assert_matches, assert_only_view_written, garbage, sample
from numbered import broadcast, pairwise, reduce, reduce3, scalar, transform


@pytest.mark.shared
def test_the_registry_is_the_specified_table():
    rows = [line.split("\t") for line in (SHARED / "spec/numbered-ops.tsv").read_text().splitlines()[1:]]
    assert numbered.registered() == {(family, int(number)): name for family, number, name, *_ in rows}


def test_every_numbered_op_has_a_name():
    assert len(numbered.registered()) == 298
    assert {f"{family}.{name}" for (family, _), name in numbered.registered().items()} <= set(nd.op_names())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_operands_pair_by_row_major_position(layout):
    x, y, z = arranged(sample(2, 6), layout), arranged(sample(4, 3), "f"), garbage((3, 2, 2), "f8", layout)
    pairwise("pairwise", 6, x, y, z)
    assert_matches(z, (x.ravel() - y.ravel()).reshape(z.shape))
    transform("transform_same", 3, x, z)
    assert_matches(z, -x.reshape(z.shape))
    scalar("scalar", 0, y, np.array([[2.0]]), z)
    assert_matches(z, y.reshape(z.shape) + 2)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_shorter_input_fills_only_the_start(layout):
    z = arranged(np.zeros((3, 4)), layout)
    transform("transform_any", 0, np.arange(1, 7).reshape(2, 3), z)
    assert_matches(z, np.array([1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0]).reshape(3, 4))
    assert_only_view_written(z)


@pytest.mark.parametrize("shape", [(), (1, 1), (4,), (3, 1)])
def test_a_pairwise_operand_of_another_length_is_broadcast(shape):
    x, y, z = sample(3, 4), sample(*shape), garbage((3, 4), "f8")
    pairwise("pairwise", 6, x, y, z)
    assert_matches(z, x - y)
    pairwise("pairwise", 6, y, x, z)
    assert_matches(z, y - x)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_broadcast_and_scalar_along_axes(layout):
    x, z = arranged(sample(4, 4, 5), layout), garbage((4, 4, 5), "f8", layout)
    for axes, given, seen in [
        ([0], (4, 1), (4, 1, 1)),
        ([1], (4, 1), (4, 1)),
        ([2, 0], (4, 5), (4, 1, 5)),
        ([1], (4, 1, 5), (4, 1, 5)),
    ]:
        y = sample(*given)
        broadcast("broadcast", 1, x, arranged(y, layout), z, axes)
        assert_matches(z, x - y.reshape(seen))
    for axes, seen in [([1, 2], (4, 1, 1)), ([0], (4, 5)), ([-2], (4, 1, 5))]:
        y, flags = sample(int(np.prod(seen))), garbage(x.shape, bool, layout)
        scalar("scalar", 1, x, y, z, axes=axes)
        assert_matches(z, x - y.reshape(seen))
        scalar("scalar_bool", 1, x, y, flags, axes=axes)
        assert_matches(flags, x > y.reshape(seen))


def test_mixed_dtypes_are_converted():
    x, z = np.array([1.5, 2.5], "f4"), garbage((2,), "f8")
    pairwise("pairwise", 3, x, np.array([True, False]), z)
    assert_matches(z, [1.5, 0])
    z = garbage((2,), "i4")
    broadcast("broadcast", 0, np.array([1, 2], "i4"), np.array([1.9, -1.9]), z, [0])
    assert_matches(z, [2, 1])


def test_a_foreign_bool_is_any_nonzero_byte():
    x, z = np.array([2, 0, 255], "u1").view(bool), garbage((3,), bool)
    pairwise("pairwise_bool", 0, x, np.ones(3, bool), z)
    assert z.view("u1").tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("sent", "params", "expected"), [(26, None, [0.5, 0]), (27, [0.4], [1, 0]), (28, [0.4, 3], [0, 0])]
)
def test_the_relative_error_classes_send_numbers_two_too_high(sent, params, expected):
    z = garbage((2,), "f8")
    pairwise("pairwise", sent, np.array([1.0, 0]), np.array([3.0, 0]), z, params)
    assert_matches(z, expected)


@pytest.mark.parametrize(
    ("number", "dtype", "x", "y", "expected"),
    [
        (3, "i4", -(2**31), -1, -(2**31)),
        (15, "i8", -(2**63), -1, 0),
        (17, "i8", -(2**63), -1, 0),
        (31, "i4", 3, 17, 129140163),
        (18, "i8", 2**53 + 1, 10, 3),
        (17, "i4", 5, 3, -1),
        (38, "i4", 1000, 10, 3),
        (20, "i4", -7, 2, -4),
        (20, "i8", -(2**63), -1, -(2**63)),
        (15, "i4", -7, 2, -1),
    ],
)
def test_integer_corners(number, dtype, x, y, expected):
    z = garbage((1,), dtype)
    scalar("scalar", number, np.array([x], dtype), np.array(y, dtype), z)
    assert z[0] == expected


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        ("SoftPlus", 100, 100),
        ("LogSigmoid", -100, -100),
        ("SwishDerivative", 60, 1),
        ("GELUDerivative", 60, 1),
        ("MishDerivative", 60, 1),
        ("Log1p", 1e-10, 1e-10),
        ("Expm1", 1e-10, 1e-10),
        ("Tanh", 1e-8, 1e-8),
        ("ASinh", -1e4, -9.90348755),
        ("RationalTanhDerivative", 1e20, 0),
        ("PreciseGELU", 2, 1.92112),
        ("PreciseGELUDerivative", 2, 1.08169),
    ],
)
def test_formulas_do_not_overflow_or_cancel(name, x, expected):
    assert nd.run(f"transform_strict.{name}", np.float32(x)).numpy() == pytest.approx(expected, rel=4e-6, abs=0)


def test_epsilon_tells_integers_whose_difference_wraps_to_the_least():
    z = np.ones(1, bool)
    pairwise("pairwise_bool", 3, np.array([1], "i4"), np.array([1 - 2**31], "i4"), z)
    assert not z[0]


def test_incomplete_gamma_for_large_arguments():
    a = np.repeat([2, 29.5, 31, 700, 9e4, 2e5, 1e8], 9)
    x = np.abs(a + np.sqrt(a) * np.tile([-4, -2, -0.5, 0, 0.01, 1, 3, 6, 13], 7))
    np.testing.assert_allclose(nd.run("pairwise.IGamma", a, x), special.gammainc(a, x), rtol=1e-9)
    np.testing.assert_allclose(nd.run("pairwise.IGammac", a, x), special.gammaincc(a, x), rtol=1e-9)


def test_equals_with_eps_tells_an_infinity_from_a_finite_value():
    z = garbage((), "f4")
    reduce3(
        4, np.array([np.inf, np.inf, 1e6, 1], "f4"), np.array([1, np.inf, 1e6 + 1, 1], "f4"), z, params=(0, 0, 1e-5)
    )
    assert z == 1


F, N, B = np.ones((2, 3), "f4"), np.ones((2, 3), "i4"), np.ones((2, 3), bool)
ZERO_AT_4 = np.array([[1, 1, 1], [1, 0, 1]], "i4")

REFUSALS = [
    ("f4", lambda z: transform("transform_same", 8, F, z), "execTransformSame: unknown op number 8"),
    ("f4", lambda z: transform("transform_same", -1, F, z), "unknown op number -1"),
    ("f4", lambda z: transform("transform_same", 0, N, z), "Abs: z must be int32, not float32"),
    ("i4", lambda z: transform("transform_strict", 23, N, z), "Exp: x must be floating, not int32"),
    ("i4", lambda z: transform("transform_float", 1, F, z), "Sqrt: z must be floating"),
    ("f4", lambda z: transform("transform_strict", 19, F, z), "Stabilize: extraParams is null"),
    ("f4", lambda z: transform("transform_same", 0, np.ones(7, "f4"), z), r"\[7\].*\[2, 3\]"),
    ("?", lambda z: transform("transform_bool", 5, F, z, [0, 0, -1]), "condition mode -1"),
    ("i4", lambda z: transform("transform_same", 11, ZERO_AT_4, z), "Reciprocal: integer division by zero: element 4"),
    ("i4", lambda z: pairwise("pairwise", 2, N, ZERO_AT_4, z), "Divide: integer division by zero: element 4 of y"),
    ("i4", lambda z: pairwise("pairwise", 2, N, F / 2, z), "Divide: integer division by zero"),
    ("f4", lambda z: pairwise("pairwise", 17, N, ZERO_AT_4, z), "TruncateDiv: integer division by zero"),
    ("i4", lambda z: scalar("scalar", 21, N, np.int32(0)[...], z), "FloorMod: integer division by zero"),
    (
        "f4",
        lambda z: pairwise("pairwise", 0, F, np.ones(4, "f4"), z),
        r"Add: shape \[4\] does not broadcast to \[2, 3\]",
    ),
    ("f4", lambda z: pairwise("pairwise_bool", 0, F, F, z), "z must be bool"),
    ("?", lambda z: pairwise("pairwise_bool", 0, F, N, z), "y must be float32, not int32"),
    ("f4", lambda z: scalar("scalar", 0, F, np.ones(2, "f4"), z), r"the scalar has shape \[2\]"),
    ("f4", lambda z: scalar("scalar", 0, F, np.ones(3, "f4"), z, axes=[1]), "2 slices.*3 scalars"),
    ("f4", lambda z: broadcast("broadcast", 0, F, np.ones(3, "f4"), z, [0]), r"\[3\].*axes \[0\]"),
    ("f4", lambda z: broadcast("broadcast", 0, F, np.ones(3, "f4"), z, [2]), "axis 2 is out of range for rank 2"),
    ("f4", lambda z: reduce("reduce_same", 0, F, z, [1]), r"Sum: .*\[2\].*\[2, 3\]"),
    ("f4", lambda z: reduce("reduce_same", 0, F, z[0], [-3]), "axis -3"),
    ("f4", lambda z: reduce("reduce_same", 0, F, z[0], np.zeros(1)), "dimensions is float64"),
    ("i4", lambda z: reduce("reduce_float", 0, F, z[0], [0]), "Mean: z must be floating"),
    ("f4", lambda z: reduce("index_reduce", 0, F, z[0], [0]), "z must be int64"),
    ("f4", lambda z: reduce3(1, F, np.ones(3, "f4"), z[0, 0, ...]), "EuclideanDistance: .*differ in length"),
    ("f4", lambda z: reduce3(1, F, np.ones(2, "f4"), z[:, 0], [1]), r"\[2\] matches neither"),
    ("f4", lambda z: reduce3(1, F, np.ones((3, 2), "f4"), z, [1], all_pairs=True), "differ in length"),
    (
        "f4",
        lambda z: transform("transform_same", 0, F, np.lib.stride_tricks.as_strided(z, strides=(0, 4))),
        "overlaps itself",
    ),
    (
        "f4",
        lambda z: c.execTransformSame(None, 0, None, Operand(F).info, None, *Operand(z), None),
        "x: the buffer is null",
    ),
    (
        "f4",
        lambda z: c.execTransformSame(None, 0, Operand(F), None, None, *Operand(z), None),
        "x: the shapeInfo is null",
    ),
    ("f4", lambda z: c.execAggregate(None, 3, None, 0, None, 0, None, 0, None, 0, None, 0, 5), "aggregate op 3"),
]


@pytest.mark.parametrize(("dtype", "call", "message"), REFUSALS, ids=[message for *_, message in REFUSALS])
def test_a_refusal_names_the_cause_and_leaves_the_output(dtype, call, message):
    z = np.zeros((2, 3), dtype)
    with pytest.raises(NativeError, match=message):
        call(z)
    assert not z.any()
    transform("transform_any", 0, B, z)
    assert z.all()
