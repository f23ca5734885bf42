"""Builds ONNX models, and compares what they give with ONNX Runtime's answers."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

import nativeops as nd


class Builder:
    """`g.Conv(x, w, group=2)` adds a node and gives the name of its output. Numbers and arrays become initializers."""

    def __init__(self, seed=0, opset=21):
        self.random, self.opset = np.random.default_rng(seed), opset
        self.nodes, self.weights, self.inputs, self.feed = [], [], [], {}

    def normal(self, *shape, scale=1.0):
        return (scale * self.random.standard_normal(shape)).astype("f4")

    def choice(self, *choices):
        return choices[self.random.integers(len(choices))]

    def input(self, array):
        name, dtype = f"x{len(self.inputs)}", helper.np_dtype_to_tensor_dtype(array.dtype)
        self.inputs.append(helper.make_tensor_value_info(name, dtype, [None] * array.ndim))
        self.feed[name] = array
        return name

    def _name(self, value):
        if isinstance(value, str):
            return value
        array = np.asarray(value, "f4" if isinstance(value, float) else None)
        self.weights.append(numpy_helper.from_array(array, f"w:{len(self.weights)}"))
        return self.weights[-1].name

    def __getattr__(self, operator):
        def add(*inputs, outputs=1, **attributes):
            names = [f"/{len(self.nodes)}:{k}" for k in range(outputs)]
            self.nodes.append(helper.make_node(operator, map(self._name, inputs), names, **attributes))
            return names if outputs > 1 else names[0]

        return add

    def model(self, *outputs):
        results = [onnx.ValueInfoProto(name=name) for name in outputs]
        graph = helper.make_graph(self.nodes, "graph", self.inputs, results, self.weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=10)

    def check(self, folder, *outputs, tolerance=2e-5):
        """The kinds of the steps of the model with these outputs, once its answers are known to be right."""
        model = compared(saved(self.model(*outputs), folder), [self.feed], tolerance)
        return [line.split("  ")[0] for line in model.plan(self.feed).splitlines()[1:]]


def parsed(text, opset=21):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}, "own": 1]> {text}')


def saved(model, folder, **options):
    onnx.save(model, folder / "model.onnx", **options)
    return folder / "model.onnx"


def session(path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(path, options)


def assert_near(actual, expected, tolerance):
    actual = np.asarray(actual)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
    else:
        actual, expected = actual.astype(float), expected.astype(float)
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest)


def compared(path, feeds, tolerance=2e-5):
    """The model in a file, once every output for each feed is known to be right."""
    model, peer = nd.Model(path), session(path)
    for feed in feeds:
        for actual, expected in zip(model.run(feed).values(), peer.run(None, feed), strict=True):
            assert_near(actual, expected, tolerance)
    return model
