"""Writes the seeds of the fuzz targets: `seeds.py FOLDER`. `fuzz/src/source.rs` explains the code of the numbers."""

import io
import itertools
import struct
import sys
from pathlib import Path

import numpy as np
import safetensors.numpy

import model_seeds
from abi import ALL, CODE, ROOT, Nothing, raw, shape_info
from cases import CASES
from named import Gradient

import nativeops as nd  # isort: skip  `abi` says which library it loads.

# The order of `DType::ALL`.
CODES = [1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 17, 50, 60, 61]
STRING = CODES.index(50)
MOST_ELEMENTS = 2048
SPELT_OUT = b"\x80"


def integer(value):
    value = (int(value) + 2**63) % 2**64 - 2**63
    return struct.pack("b", value) if -112 <= value < 128 else SPELT_OUT + struct.pack("<q", value)


def real(value):
    """Ordinary values are rounded to eighths, so that most bytes of a seed are worth changing."""
    eighths = round(float(value) * 8) if abs(value) < 14 else 0
    return struct.pack("b", eighths) if eighths or not value else SPELT_OUT + struct.pack("<d", value)


def listed(values, encode, most):
    values = list(values)[:most]
    return bytes([len(values)]) + b"".join(map(encode, values))


def dtype_byte(dtype):
    return bytes([CODES.index(CODE[np.dtype(dtype)])])


def operand(array):
    if isinstance(array, Nothing):
        return dtype_byte(array.dtype) + bytes([0, 3, 0])
    front = listed(array.shape, integer, 39) + b"\0"
    if array.dtype.kind == "U":
        texts = listed(array.flat, lambda text: listed(text.encode(), lambda byte: bytes([byte]), 7), 63)
        return bytes([STRING]) + front + texts
    values = listed(array.flat, integer, 63) if array.dtype.kind in "iu" else listed(array.astype(float).flat, real, 9)
    return dtype_byte(array.dtype) + front + values


def calls():
    names = nd.op_names()

    def call(op, inputs, ints=(), floats=(), bools=(), dargs=()):
        arguments = listed(ints, integer, 23) + listed(floats, real, 7) + listed(bools, lambda flag: bytes([flag]), 11)
        front = struct.pack("<HBB", names.index(op), 0, 0)
        return front + arguments + listed(dargs, dtype_byte, 2) + listed(inputs, operand, 19)

    for case in CASES:
        inputs = case.prepared()[2] if isinstance(case, Gradient) else case.inputs
        if all(isinstance(x, Nothing) or x.size <= MOST_ELEMENTS for x in inputs):
            yield call(case.op, inputs, case.ints, case.floats, case.bools, case.dargs)
    words, x = np.array([["a b", ""], ["é", "c"]]), np.arange(1.0, 7).reshape(2, 3)
    for op in ["split_string", "compat_string_split", "concat", "gather", "reshape", "print_variable"]:
        yield call(op, [words, np.array(" ")], ints=[0])
    for op in sorted(set(names) - {case.op for case in CASES}):
        yield call(op, [x], floats=[0.5, 1, 2])
        yield call(op, [x.astype("i4"), x[0].astype("i4")], floats=[0.5, 1, 2])


def typed_calls():
    """For each typed op, up to six calls that it accepts among some plain ones; or else one that it refuses."""
    values = {"a float": (0.5, real(0.5)), "a number": (2, b"\0\2"), "integers": ([2], b"\1\2"), "a dtype": (6, b"\6")}
    values |= {"floats": ([0.5], b"\1\4"), "true or false": (0, b"\0")}
    firsts = [np.eye(2) + 1, np.ones((2, 2, 2)), np.ones((2, 2, 2, 2), "f4"), np.arange(2), np.ones(2)]
    others = [None, np.ones(2), np.arange(2), np.array(1), np.zeros((2, 2), "i4")]
    ops = []
    for kind, *fields in (line.split("\t") for line in raw.nd_op_declarations().decode().splitlines()):
        if kind == "parameter":
            ops[-1][1].append(fields)
        elif kind not in ("named", "numbered"):
            ops.append((fields[0], []))
    for number, (signature, parameters) in enumerate(ops):
        name, _, inputs = signature.partition(")")[0].partition("(")
        arguments, front = {}, struct.pack("<HBB", number, 0, 0)
        for parameter, kind, default, *_ in parameters:
            choice = (kind.removeprefix("one of ").split(",")[0], b"\0") if "one of" in kind else (2, b"\2")
            value, encoded = values.get(kind, choice)
            arguments |= {} if default else {parameter: value}
            front += b"\0" if default else b"\1" + encoded
        count = len(inputs.split(", ")) if inputs else 0
        tried = [
            [first if k == 0 or other is None or 0 < k < start else other for k in range(given)]
            for given, start, other, first in itertools.product(
                {count, count - inputs.count("?")}, (1, 2), others, firsts
            )
        ]
        distinct = {listed(each, operand, 19): each for each in tried}
        accepted = (encoded for encoded, each in distinct.items() if accepts(name, each, arguments))
        yield from (front + encoded for encoded in list(itertools.islice(accepted, 6)) or list(distinct)[:1])


def accepts(op, inputs, arguments):
    try:
        nd.call(op, *inputs, **arguments)
    except nd.Error:
        return False
    return True


def arrays():
    x = np.arange(24).reshape(2, 3, 4)
    yield from (x.astype(dtype) for dtype in ["?", "i1", "<u2", ">i4", "<f2", ">f8", "<c8", "S3", "<U2", ">U2"])
    yield from (np.asfortranarray(x), np.float32(1), np.zeros((0, 3)), np.zeros(2, "i4,f4"), x.astype("M8[s]"))


def npy_files():
    for array in arrays():
        for version in [(1, 0), (2, 0), (3, 0)]:
            file = io.BytesIO()
            np.lib.format.write_array(file, np.asarray(array), version)
            yield file.getvalue()


def npz_files():
    for save in [np.savez, np.savez_compressed]:
        for members in [{}, *({"a": array, "é/b": np.ones(2)} for array in arrays())]:
            file = io.BytesIO()
            save(file, **members)
            yield file.getvalue()
    yield with_zip64_end(file.getvalue())


def with_zip64_end(archive, members=None):
    """`archive` with the end records of a large one, which claim `members`."""
    _, _, count, size, start = struct.unpack("<IHHII", archive[-18:-2])
    body, count = archive[:-22], members or count
    record = struct.pack("<4sQHHIIQQQQ", b"PK\x06\x06", 44, 45, 45, 0, 0, count, count, size, start)
    locator = struct.pack("<4sIQI", b"PK\x06\x07", 0, len(body), 1)
    return body + record + locator + b"PK\x05\x06" + bytes(4) + b"\xff" * 12 + bytes(2)


def shape_infos():
    for dtype in ALL:
        x = np.zeros((2, 3, 4), dtype)
        for view in [x, x.T, x[:, 1, ::2], x[0, 0, 0], x[:0], Nothing(dtype)]:
            yield listed(shape_info(view), integer, 79) + bytes([0, 1, 0, 0])


SEEDS = {
    "npy": npy_files,
    "npz": npz_files,
    "stream": lambda: (path.read_bytes() for path in sorted((ROOT / "tests/streams").glob("*/*.bin"))),
    "safetensors": lambda: (safetensors.numpy.save({"a": np.ones((2, 30), dtype), "é": np.ones(9)}) for dtype in ALL),
    "onnx": model_seeds.onnx_files,
    "samediff": model_seeds.samediff_files,
    "dl4j": model_seeds.dl4j_files,
    "shape_info": shape_infos,
    "op": calls,
    "typed": typed_calls,
}


def write(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (folder / f"{number:05}").write_bytes(seed)


if __name__ == "__main__":
    for name in SEEDS:
        write(name, Path(sys.argv[1], name))
