"""Runs the case table through the C ABI."""

import itertools
import re

import numpy as np
import pytest

import packed
from abi import SHARED, NativeError, Nothing, c, described, raw, threads
from cases import CASES, listed
from cases.graph import ABSENT
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, garbage
from named import SEED, Call, Case, Gradient, Refusal, catalogue, hash_of

# Tested in test_strings.py.
STRING_OPS = ["split_string", "compat_string_split"]


def check(case, outputs, expected):
    for output, values in zip(outputs, expected, strict=True):
        if not isinstance(values, Nothing):
            assert_matches(output, values, case.ulps, case.scale)


def allocate(expected, layout):
    return [
        values if isinstance(values, Nothing) else garbage(values.shape, values.dtype, layout) for values in expected
    ]


def variants(case):
    """The inputs and the expected outputs, for each dtype."""
    for dtype in case.dtypes:
        converts = [isinstance(x, np.ndarray) and x.dtype == np.float64 for x in case.inputs]
        inputs = [as_dtype(x, dtype) if convert else x for x, convert in zip(case.inputs, converts, strict=True)]
        expected = case.expect(*inputs)
        expected = expected if isinstance(expected, list | tuple) else [expected]
        yield inputs, [values if isinstance(values, Nothing) else np.array(values) for values in expected]


@pytest.mark.parametrize("case", listed(Case))
def test_shapes_and_values_in_every_layout(case):
    for inputs, expected in variants(case):
        shapes = case.shapes(inputs)
        assert [found[:2] for found in shapes] == [(x.dtype, getattr(x, "shape", None)) for x in expected]
        assert case.order in (None, shapes[0][2])
        for turn, skew in itertools.product(range(len(LAYOUTS)), (0, 1)):
            layouts = [LAYOUTS[(turn + k * skew) % len(LAYOUTS)] for k in range(len(inputs) + 1)]
            outputs = allocate(expected, layouts.pop())
            given = list(map(arranged, inputs, layouts))
            case.execute(given, outputs)
            check(case, outputs, expected)
            for before, after in zip(inputs, given, strict=True):
                assert isinstance(before, Nothing) or before.tobytes() == after.tobytes(), "an input changed"
            for output in outputs:
                if not isinstance(output, Nothing):
                    assert_only_view_written(output)


@pytest.mark.parametrize("case", listed(Case))
def test_outputs_that_are_or_overlap_an_input(case):
    for inputs, expected in variants(case):
        result = expected[0]
        for index, source in enumerate(inputs):
            if isinstance(source, Nothing) or isinstance(result, Nothing) or source.dtype != result.dtype:
                continue
            for shift in (0, 1):
                memory = garbage((max(source.size, result.size) + 1,), source.dtype)
                given = [*inputs[:index], memory[: source.size].reshape(source.shape), *inputs[index + 1 :]]
                given[index][...] = source
                outputs = [memory[shift : shift + result.size].reshape(result.shape), *allocate(expected[1:], "c")]
                case.execute(given, outputs)
                check(case, outputs, expected)


@pytest.mark.parametrize("case", listed(Case))
def test_same_bits_on_one_and_two_threads(case):
    for inputs, expected in variants(case):
        results = []
        for count in (1, 2):
            outputs = allocate(expected, "c")
            with threads(count, threshold=1):
                case.execute(inputs, outputs)
            results.append([output.tobytes() for output in outputs if not isinstance(output, Nothing)])
        assert results[0] == results[1]


def pack(case, inputs, outputs, generator=0):
    lists = {"ints": case.ints, "floats": case.floats, "bools": case.bools, "dtypes": case.dargs}
    return packed.pack("custom", case.op, inputs, outputs, generator=generator, **lists)


@pytest.mark.parametrize("case", listed(Case))
def test_shapes_and_values_by_the_route_that_java_takes(case):
    for inputs, expected in variants(case):
        words, room, length = pack(case, inputs, []), np.zeros(4096, "i8"), np.zeros(1, "i8")
        packed.checked(raw.nd_packed_shapes(words, len(words), room, len(room), length))
        infos, rest = [], room[: length[0]]
        while len(rest):
            infos.append(described(rest[: 2 * rest[0] + 4].tolist()))
            rest = rest[2 * rest[0] + 4 :]
        assert infos == case.shapes(inputs)
        outputs = allocate(expected, "c")
        generator = c.createRandomGenerator(SEED, SEED ^ -0x21524111)
        packed.send(pack(case, inputs, outputs, generator))
        c.deleteRandomGenerator(generator)
        check(case, outputs, expected)


@pytest.mark.parametrize("case", listed(Refusal))
def test_refusals_name_the_op_and_the_cause(case):
    with pytest.raises(NativeError, match=f"{re.escape(case.op)}: .*({case.pattern})"):
        case.execute(case.inputs, [])
    if all(isinstance(x, Nothing) or x.dtype.kind != "U" for x in case.inputs):
        with pytest.raises(NativeError, match=f"{re.escape(case.op)}: .*({case.pattern})"):
            packed.send(pack(case, case.inputs, []))


def test_every_registered_op_has_a_case():
    covered = {hash_of(case.op) for case in CASES if isinstance(case, Case | Gradient)}
    covered |= {hash_of(op) for op in [*ABSENT, *STRING_OPS]}
    assert [name for name in catalogue() if hash_of(name) not in covered] == []


@pytest.mark.parametrize("op", ABSENT)
def test_an_op_that_computes_nothing_says_why(op):
    with pytest.raises(NativeError, match=ABSENT[op]):
        Call(op, ints=[0]).execute([np.ones(2), np.ones(2)], [])


def test_control_flow_is_listed_without_a_hash():
    assert {name.lower() for name in catalogue() if hash_of(name) == -1} == {
        "while",
        "conditional",
        "cond",
        "scope",
        "return",
    }


@pytest.mark.parametrize("op", sorted(catalogue().keys() - {"get_seed", "noop"}))
def test_a_call_without_inputs_or_arguments_is_refused(op):
    with pytest.raises(NativeError, match=r"execCustomOp2: \w+: (?!internal)"):
        Call(op).execute([], [])


@pytest.mark.shared
def test_the_catalogue_agrees_with_the_specification():
    unmatched = dict(catalogue())
    for line in (SHARED / "spec/named-ops.tsv").read_text().splitlines()[1:]:
        name, synonyms, *counts, _, _, _ = line.split("\t")
        for alias in [name] if synonyms == "-" else [name, *synonyms.split(",")]:
            assert unmatched.pop(alias, None) == (catalogue().get(name, [0])[0], *map(int, counts)), alias
    assert unmatched == {}
