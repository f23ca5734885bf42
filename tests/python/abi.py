"""The C ABI as the committed header declares it, for tests that speak NativeOps.

`c.name(...)` calls an export and raises `NativeError` if it left an error; `raw.name(...)` only calls it.
A pointer parameter takes None, an address, bytes, a ctypes object or a NumPy array (its data).
"""

import ctypes
import os
import re
import subprocess
import types
from contextlib import contextmanager
from pathlib import Path

import ml_dtypes
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
LIBRARY = os.environ.setdefault("NATIVEOPS_LIBRARY", str(ROOT / "target/quick/libnativeops.so"))

bfloat16 = ml_dtypes.bfloat16
FLOATS = tuple(map(np.dtype, ["f4", "f8", "f2", bfloat16]))
SIGNED = tuple(map(np.dtype, ["i1", "i2", "i4", "i8"]))
UNSIGNED = tuple(map(np.dtype, ["u1", "u2", "u4", "u8"]))
INTEGERS = SIGNED + UNSIGNED
NUMBERS = FLOATS + INTEGERS
BOOL = np.dtype(bool)
ALL = (*NUMBERS, BOOL)

CODE = dict(zip(ALL, [5, 6, 3, 17, 7, 8, 9, 10, 11, 12, 13, 14, 1], strict=True))
_SIGNED_BITS = [32768, 65536, 131072, 262144]
_BITS = [8192, 16384, 4096, 2048, *_SIGNED_BITS, *(bits + 8388608 for bits in _SIGNED_BITS), 524288]
EXTRAS = dict(zip(ALL, _BITS, strict=True))
UTF8_CODE, UTF8_EXTRAS, EMPTY_FLAG = 50, 1048576, 8
ALL_AXES = 2147483647


class NativeError(Exception):
    pass


class Pointer(ctypes.c_void_p):
    @classmethod
    def from_param(cls, value):
        return (
            ctypes.c_void_p(value.ctypes.data) if isinstance(value, np.ndarray) else ctypes.c_void_p.from_param(value)
        )


class ComplexValue(ctypes.Structure):
    _fields_ = (("re", ctypes.c_double), ("im", ctypes.c_double))

    @classmethod
    def from_param(cls, value):
        return cls(value.real, value.imag)


def declarations(text):
    """{name: (result, [parameter types])} for the C prototypes in `text`."""

    def tidy(declaration):
        return re.sub(r"\s*\*\s*", "*", " ".join(declaration.replace("struct ", "").split()))

    text = re.sub(r"/\*.*?\*/|^#[^\n]*|^typedef[^;]*;|^extern \"C\" \{|^\}[^\n]*", "", text, flags=re.S | re.M)
    text = re.sub(r"\(\*(\w+)\)\([^()]*\)", r"*callback \1", text)
    found = {}
    for result, name, parameters in re.findall(r"([\w\s*]+?)\b(\w+)\(([^()]*)\);", text):
        listed = [] if parameters == "void" else parameters.split(",")
        found[name] = (tidy(result), [tidy(re.sub(r"\w+$", "", parameter.strip())) for parameter in listed])
    return found


HEADER = (ROOT / "include/nativeops.h").read_text()
DECLARED = declarations(HEADER)
_SCALARS = {
    "void": None,
    "bool": ctypes.c_bool,
    "char": ctypes.c_char,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "size_t": ctypes.c_size_t,
    "int64_t": ctypes.c_int64,
    "int32_t": ctypes.c_int32,
    "uint16_t": ctypes.c_uint16,
    "nd_release": Pointer,
    "nd_complex": ComplexValue,
}
_SCALARS |= {name: _SCALARS[base] for base, name in re.findall(r"typedef (\w+_t) (\w+);", HEADER)}
_library = ctypes.CDLL(LIBRARY)
raw, c = types.SimpleNamespace(), types.SimpleNamespace()


def _checked(export):
    def call(*arguments):
        raw.lastErrorMessage()
        result = export(*arguments)
        if raw.lastErrorCode():
            raise NativeError(raw.lastErrorMessage().decode(errors="replace"))
        return result

    return call


for _name, (_result, _parameters) in DECLARED.items():
    _export = _library[_name]
    _export.argtypes = [Pointer if "*" in kind else _SCALARS[kind] for kind in _parameters]
    _pointer = ctypes.c_char_p if _result == "const char*" else ctypes.c_void_p
    _export.restype = _pointer if "*" in _result else _SCALARS[_result]
    setattr(raw, _name, _export)
    setattr(c, _name, _checked(_export))


def words_at(address, count=None):
    """The int64 words at `address`: `count` of them, or a whole shapeInfo."""
    if count is None:
        count = 2 * ctypes.c_int64.from_address(address).value + 4
    return list((ctypes.c_int64 * count).from_address(address))


def addresses(arrays):
    """A `void **` of the data of NumPy arrays."""
    return np.array([array.ctypes.data for array in arrays], np.uintp)


class Nothing:
    """ND4J's empty array of rank 0."""

    def __init__(self, dtype="f4"):
        self.dtype = np.dtype(dtype)


def shape_info(array):
    """The shapeInfo that ND4J would hold for a NumPy array."""
    if isinstance(array, Nothing):
        return np.array([0, EXTRAS[array.dtype] + EMPTY_FLAG, 1, 99], np.int64)
    order = "f" if array.flags.f_contiguous and not array.flags.c_contiguous else "c"
    strides = [step // array.itemsize if array.size else 0 for step in array.strides]
    long = [(size, step) for size, step in zip(array.shape, strides, strict=True) if size != 1]
    even = all(long[k][1] == long[k + 1][0] * long[k + 1][1] for k in range(len(long) - 1))
    ews = 1 if order == "f" or not long else max(long[-1][1], 0) * even
    extras = EXTRAS[array.dtype] + (0 if array.size else EMPTY_FLAG)
    return np.array([array.ndim, *array.shape, *strides, extras, ews, ord(order)], np.int64)


def described(words):
    """The dtype, shape (None for `Nothing`) and order in a shapeInfo."""
    rank, extras = words[0], words[-3]
    dtype = next(dtype for dtype, bits in EXTRAS.items() if bits == extras & ~EMPTY_FLAG)
    return dtype, None if rank == 0 and extras & EMPTY_FLAG else tuple(words[1 : 1 + rank]), chr(words[-1])


class Operand:
    """A NumPy array as Java passes one: a view handle on an external buffer, and a shapeInfo.

    `*operand` gives the three arguments that an exec function takes for each array.
    """

    def __init__(self, array):
        self.array, self.info, self.buffer = array, shape_info(array), None
        if not isinstance(array, Nothing) and array.size:
            low, high = np.lib.array_utils.byte_bounds(array)
            whole = c.dbCreateExternalDataBuffer((high - low) // array.itemsize, CODE[array.dtype], low, None)
            self.buffer = c.dbCreateView(whole, array.nbytes, array.ctypes.data - low)
            c.deleteDataBuffer(whole)

    def __iter__(self):
        # The operand stands for its own handle, so that it lives until the call returns.
        return iter((self, self.info, None))

    @property
    def _as_parameter_(self):
        return ctypes.c_void_p(self.buffer)

    def __del__(self):
        raw.deleteDataBuffer(self.buffer)


@contextmanager
def threads(count, threshold=32768):
    """Runs on `count` threads. A low `threshold` makes even small arrays split."""
    before = c.nd_threads()
    c.nd_set_threads(count)
    c.setElementThreshold(threshold)
    try:
        yield
    finally:
        c.nd_set_threads(before)
        c.setElementThreshold(32768)


def build_c(source, folder, library=LIBRARY, options=()):
    """Compiles a C or C++ program against the library under test, and returns its path."""
    program, libraries = folder / source.stem, Path(library).resolve().parent
    variable, default, standard = ("CXX", "c++", "c++17") if source.suffix == ".cpp" else ("CC", "cc", "c99")
    flags = [f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{ROOT}/include"]
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnativeops", *options]
    subprocess.run([os.environ.get(variable, default), *flags, source, *linking, "-o", program], check=True)
    return program
