"""The demo program, against the same classifier in NumPy."""

import subprocess

import numpy as np

from abi import ROOT, build_c


def test_the_demo_predicts_what_numpy_does(tmp_path):
    program, saved = build_c(ROOT / "examples/digits.c", tmp_path), tmp_path / "predictions.npy"
    report = subprocess.run([program, ROOT / "examples/digits.npz", saved], check=True, capture_output=True, text=True)

    with np.load(ROOT / "examples/digits.npz") as digits:
        pixels, labels = digits["images"].reshape(-1, 64).astype(float), digits["labels"]
    pixels /= np.maximum(pixels[:-360].std(0, ddof=1), 1)
    nearest = [labels[np.argsort(((pixels[:-360] - row) ** 2).sum(1), kind="stable")[:3]] for row in pixels[-360:]]
    expected = np.array([second if second == third else first for first, second, third in nearest])
    np.testing.assert_array_equal(np.load(saved), expected)
    assert f"({(expected == labels[-360:]).sum()} of 360)" in report.stdout

    missing = subprocess.run([program, tmp_path / "absent.npz", saved], capture_output=True, text=True)
    assert missing.returncode == 1 and "absent.npz" in missing.stderr
