"""The ONNX project's cases for the operators that came after opset 21. The acceptance check has the others."""

import importlib
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx.backend.test.case import node

from abi import ROOT, SHARED
from onnx_models import assert_near, saved

import nativeops as nd  # isort: skip

for module in ["attention", "rmsnormalization", "rotaryembedding", "swish"]:
    importlib.import_module(f"{node.__name__}.{module}")
CASES = [case for case in node._NodeTestCases if case.model.opset_import[0].version <= 25]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_later_operators(case, tmp_path):
    inputs, outputs = (
        [onnx.numpy_helper.to_array(x) if isinstance(x, onnx.TensorProto) else np.asarray(x) for x in side]
        for side in case.data_sets[0]
    )
    model = nd.Model(saved(case.model, tmp_path))
    for actual, expected in zip(model.run(dict(zip(model.inputs, inputs, strict=True))).values(), outputs, strict=True):
        assert_near(actual, expected, {"float16": 4e-3, "bfloat16": 3e-2}.get(expected.dtype.name, 1e-5))


@pytest.mark.shared
def test_the_operators_of_opset_21(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "bindings/python"))
    subprocess.run([sys.executable, "-B", SHARED / "onnx/operators.py"], check=True)
