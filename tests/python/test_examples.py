"""The examples that show the typed ops."""

import subprocess

import numpy as np
from scipy.special import erf, softmax

from abi import LIBRARY, ROOT, build_c
from layouts import sample


def test_the_transformer_block_is_its_formulas(tmp_path):
    shapes = dict.fromkeys(["wq", "wk", "wv", "wo"], (16, 16)) | {
        "x": (5, 16),
        "w1": (16, 24),
        "w2": (24, 16),
        "b1": (24,),
    }
    shapes |= dict.fromkeys(["b2", "gain1", "gain2", "bias1", "bias2"], (16,))
    w = {name: sample(*shape, low=-0.5, high=0.5, seed=k) for k, (name, shape) in enumerate(shapes.items())}
    np.savez(tmp_path / "block.npz", **{name: values.astype("f4") for name, values in w.items()})
    program = build_c(ROOT / "examples/transformer.cpp", tmp_path)
    subprocess.run([program, tmp_path / "block.npz", tmp_path / "y.npy"], check=True)

    def norm(x, k):
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * w[f"gain{k}"] + w[f"bias{k}"]

    q, k, v = ((norm(w["x"], 1) @ w[name]).reshape(5, 4, 4) for name in ["wq", "wk", "wv"])
    scores = np.where(np.tri(5, dtype=bool), np.einsum("ihd,jhd->hij", q, k) / 2, -np.inf)
    h = w["x"] + np.einsum("hij,jhd->ihd", softmax(scores, -1), v).reshape(5, 16) @ w["wo"]
    inner = norm(h, 2) @ w["w1"] + w["b1"]
    y = np.load(tmp_path / "y.npy")
    assert y.dtype == np.float32
    np.testing.assert_allclose(y, h + inner * (1 + erf(inner / 2**0.5)) / 2 @ w["w2"] + w["b2"], atol=1e-5)


def test_a_caller_whose_threads_migrate_gets_its_errors(tmp_path):
    program = build_c(ROOT / "examples/migrating_threads.c", tmp_path, options=["-ldl", "-pthread"])
    first, second = subprocess.check_output([program, LIBRARY], text=True, cwd=tmp_path).splitlines()
    assert first == 'status 1, nd_call: sum: unknown argument "axes"; it takes axis, keepdims, dtype'
    assert second.startswith("status 6, nd_load: ") and "no-such-file.npy" in second
