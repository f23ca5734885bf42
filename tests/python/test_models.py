"""Models as a program sees them: their ports, errors, files, control flow and memory."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from abi import ROOT, build_c
from onnx_models import Builder, compared, parsed, saved

import nativeops as nd  # isort: skip

LINEAR = """linear (float[batch, 2] x, int64[] n) => (float[batch, 1] y, int64[] m) <float[2, 1] w = {2, -1}> {
    product = MatMul(x, w)
    y = Relu(product)
    m = Identity(n)
}"""
FEED = {"x": np.array([[1, 1], [1, 5]], "f4"), "n": np.array([3])}


@pytest.fixture
def linear(tmp_path):
    return saved(parsed(LINEAR), tmp_path)


def test_ports_and_chosen_outputs(linear):
    model = compared(linear, [FEED, FEED | {"x": np.ones((0, 2), "f4")}, FEED | {"x": FEED["x"].T}])
    assert model.inputs == {"x": ("float32", ("batch", 2), False), "n": ("int64", None, False)}
    assert list(model.outputs) == ["y", "m"]
    assert nd.Model(linear, outputs=["product"]).run(FEED)["product"].tolist() == [[1], [-3]]


def test_an_output_shares_no_memory(linear):
    model = nd.Model(linear)
    for output in model.run(FEED).values():
        output[...] = 9
    assert [output.tolist() for output in model.run(FEED).values()] == [[[1], [0]], [3]]


@pytest.mark.parametrize(
    ("feed", "message"),
    [
        ({"n": FEED["n"]}, r'input "x" is missing; the model expects float32 \[batch, 2\]'),
        (FEED | {"z": 1}, 'no input "z"; it takes "x": float32'),
        (FEED | {"x": np.ones((2, 2))}, r'"x" is float64 \[2, 2\], but the model expects float32'),
        (FEED | {"x": np.ones((2, 3), "f4")}, r"expects float32 \[batch, 2\]"),
    ],
)
def test_a_bad_input_is_named(linear, feed, message):
    with pytest.raises(nd.Error, match=message):
        nd.Model(linear).run(feed)


def test_an_index_out_of_range_names_its_node(tmp_path):
    path = saved(parsed("g (int64[n] i) => (float[n] y) <float[2] w = {1, 2}> { y = Gather(w, i) }"), tmp_path)
    with pytest.raises(nd.Error, match=r'Gather "y".*7'):
        nd.Model(path).run({"i": np.array([0, 7])})


def test_reports(linear):
    model = nd.Model(linear)
    assert "product+clamp" in model.plan(FEED) and "in all" in model.profile(FEED)
    assert [event["name"] for event in json.loads(model.trace(FEED))["traceEvents"]] == ["product+clamp", "copy"]


@pytest.mark.parametrize(
    ("body", "opset", "message"),
    [
        ("a = own.Mystery(x) b = StringSplit(a) y = Other(b)", 21, "not supported: Other, StringSplit, own.Mystery"),
        ("a = Relu(y) y = Relu(a)", 21, "depends on itself"),
        ("y = Relu(nothing)", 21, 'nothing gives the value "nothing"'),
        ("y = Relu(x) y = Abs(x)", 21, "given twice"),
        ("y = Relu<slope = 1>(x)", 21, "attribute slope is not supported"),
        ("y = Cast<to = 8>(x)", 21, "strings are not supported"),
        ("y = Relu(x)", 6, "opset 6 is not among 7 to 25"),
        ('y = own.F(x) } <domain: "own"> F (a) => (b) { b = own.F(a)', 21, "32 deep at most"),
    ],
)
def test_what_is_not_supported_is_refused_when_loading(body, opset, message, tmp_path):
    with pytest.raises(nd.Error, match=message):
        nd.Model(saved(parsed(f"g (float[2] x) => (float[2] y) {{ {body} }}", opset), tmp_path))


def test_bad_files(linear):
    content, boastful = linear.read_bytes(), onnx.load(linear)
    boastful.graph.initializer[0].dims[:] = [1 << 20, 1 << 20]
    cases = {b"": "empty", b"hello, world": "no ONNX model", content[:40]: "", b"PK\x03\x04": ""}
    for damaged, message in (cases | {boastful.SerializeToString(): "do not fill"}).items():
        linear.write_bytes(damaged)
        with pytest.raises(nd.Error, match=f"model.onnx: .*{message}"):
            nd.Model(linear)


def test_a_large_weight_is_read_in_its_place_and_must_be_whole(tmp_path):
    g = Builder()
    model = g.model(g.MatMul(g.input(g.normal(3, 701)), g.normal(701, 900)))
    path = saved(model, tmp_path)
    compared(path, [g.feed])
    os.truncate(path, 1_000_000)
    with pytest.raises(nd.Error, match="truncated"):
        nd.Model(path)
    model.graph.initializer[0].dims[1] = 901
    with pytest.raises(nd.Error, match="needs 2526404 bytes, not 2523600"):
        nd.Model(saved(model, tmp_path))


def test_a_boastful_constant_is_an_error(tmp_path):
    g = Builder()
    path = saved(g.model(g.MatMul(g.input(g.normal(1, 1)), g.ConstantOfShape([1, 1 << 44]))), tmp_path)
    with pytest.raises(nd.Error, match="out of memory"):
        nd.Model(path).run(g.feed)


def test_external_data_stays_within_the_folder(tmp_path):
    g, folder = Builder(), tmp_path / "modèle"
    folder.mkdir()
    model = g.model(g.Add(g.MatMul(g.input(g.normal(3, 70)), g.normal(70, 90)), g.normal(90)))
    path = saved(model, folder, save_as_external_data=True, location="weights.bin", size_threshold=0)
    compared(path, [g.feed])
    (tmp_path / "outside.bin").write_bytes((folder / "weights.bin").read_bytes())
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")
    os.truncate(folder / "weights.bin", 100)
    for location in ["../outside.bin", str(tmp_path / "outside.bin"), "link.bin", "weights.bin"]:
        model.graph.initializer[0].external_data[0].value = location
        path.write_bytes(model.SerializeToString())
        with pytest.raises(nd.Error, match="weights.bin" if location == "weights.bin" else "within the model's folder"):
            nd.Model(path)


FLOWS = {
    "condition": """g (float[n] x) => (float[] y) {
        total = ReduceSum<keepdims = 0>(x)  zero = Constant<value_float = 0.0>()  c = Greater(total, zero)
        y = If(c) <then_branch = a () => (float[] p) { p = Concat<axis = 0>(x, x) },
                   else_branch = b () => (float[] q) { q = Neg(x) }>
    }""",
    "loop": """g (float[n] x) => (float[] y, float[] sums) <int64 most = {9}, bool go = {1}, float limit = {40}> {
        y, sums = Loop(most, go, x) <body = b (int64 i, bool c, float[] s) => (bool more, float[] t, float sum) {
            t = Concat<axis = 0>(s, x)  sum = ReduceL1<keepdims = 0>(t)  more = Less(sum, limit)
        }>
    }""",
    "shapes from data": """g (float[n] x) => (float[] y, float[] u) <float zero = {0}> {
        positive = Greater(x, zero)  places = NonZero(positive)  picked = Gather(x, places)  y = Sqrt(picked)
        u = Unique(x)
    }""",
    "function": """g (float[n] x) => (float[] y) { a = own.F<slope = 0.3>(x)  y = own.F(a) }
        <domain: "own", opset_import: ["": 21]> F <slope: float = 0.5> (a) => (b) {
            b = LeakyRelu<alpha: float = @slope>(a)
        }""",
    "half": """g (float[n] x) => (float[] y) <float16[1] w = {15360}> {
        wide = Cast<to = 1>(w)  sum = Add(x, wide)  narrow = Cast<to = 10>(sum)  y = Cast<to = 1>(narrow)
    }""",
}


@pytest.mark.parametrize("name", FLOWS)
def test_control_flow_and_functions(name, tmp_path):
    feeds = [{"x": np.array(x, "f4")} for x in ([1, -2, 4], [-1, -2, -4], [50], [3, 3, -1, 0.5], [1, -2, 4])]
    compared(saved(parsed(FLOWS[name]), tmp_path), feeds)


def test_a_cache_of_keys_that_starts_empty(tmp_path):
    g = Builder()
    x, past = g.input(g.normal(1, 2, 3, 8)), g.input(g.normal(1, 2, 0, 8))
    keys = g.Concat(past, g.MatMul(x, g.normal(8, 8)), axis=2)
    y = g.MatMul(g.Softmax(g.MatMul(x, g.Transpose(keys, perm=[0, 1, 3, 2]))), keys)
    feeds = [g.feed, *({x: g.normal(1, 2, 1, 8), past: g.normal(1, 2, length, 8)} for length in range(3, 40))]
    compared(saved(g.model(y, keys), tmp_path), feeds)


def test_threads_share_a_model_and_its_weights(tmp_path):
    g = Builder()
    w = g.normal(512, 512)
    x = g.input(g.normal(1, 512))
    path, before = saved(g.model(g.Tanh(g.Softmax(g.MatMul(x, w)))), tmp_path), nd.stats().live_bytes
    model = nd.Model(path)

    def run(rows):
        (y,) = model.run({x: np.full((rows, 512), 0.01, "f4")}).values()
        terms = np.exp(w.sum(0, dtype=float) / 100)
        np.testing.assert_allclose(np.asarray(y)[-1], np.tanh(terms / terms.sum()), rtol=1e-4)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [1 + k % 20 for k in range(400)]))
    assert nd.stats().live_bytes - before < 1.9 * w.nbytes


def test_from_cpp(linear, tmp_path):
    subprocess.run([build_c(ROOT / "ctests/model.cpp", tmp_path), linear], check=True)
