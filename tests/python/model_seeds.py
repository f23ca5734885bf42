"""The seeds of the importers' fuzz targets."""

import importlib
import json
import pkgutil
import struct
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case import node

import jvm

import nativeops as nd  # isort: skip  `jvm` says which library it loads.


def onnx_files():
    """The ONNX project's cases. Every input but the first becomes a constant, whose values the changes then reach."""
    for module in pkgutil.iter_modules(node.__path__):
        if not module.ispkg:
            importlib.import_module(f"{node.__name__}.{module.name}")
    for case in node._NodeTestCases:
        model, inputs = onnx.ModelProto.FromString(case.model.SerializeToString()), case.data_sets[0][0]
        if all(isinstance(x, np.ndarray | np.generic) and x.dtype.kind in "biuf" for x in inputs):
            for value, x in list(zip(model.graph.input, inputs, strict=True))[1:]:
                model.graph.initializer.append(onnx.numpy_helper.from_array(x, value.name))
            del model.graph.input[1:]
            model.graph.name = model.producer_name = ""
            yield from [model.SerializeToString()] * (model.ByteSize() < 2000)


def from_stock(program, mode, pattern):
    with tempfile.TemporaryDirectory() as folder:
        jvm.stock().outcomes(program, Path(folder), mode, folder)
        yield from sorted(Path(folder).glob(pattern))


def samediff_files():
    return (path.read_bytes() for path in from_stock("SavedGraphs", "write", "*.fb"))


def without_training(entries):
    """Leaves out what no importer reads, so that more changes matter."""
    unread = (
        "updater",
        "iupdater",
        "weightInit",
        "gradientNorm",
        "regularization",
        "biasInit",
        "gainInit",
        "variables",
    )
    return {key: value for key, value in entries if value is not None and not key.startswith(unread)}


def dl4j_files():
    for path in from_stock("Networks", "save", "*/model.zip"):
        with zipfile.ZipFile(path) as archive:
            configuration = json.loads(archive.read("configuration.json"), object_pairs_hook=without_training)
            parameters = Path(archive.extract("coefficients.bin", path.parent))
        count = nd.load(parameters).size if parameters.stat().st_size else 0
        yield struct.pack("<H", count % 65536) + json.dumps(configuration, separators=(",", ":")).encode()
