"""examples/summarise.c, compiled and run."""

import subprocess

import numpy as np
import pytest

from abi import ROOT, build_c


@pytest.fixture(scope="module")
def summarise(tmp_path_factory):
    program = build_c(ROOT / "examples/summarise.c", tmp_path_factory.mktemp("summarise"))
    return lambda *paths: subprocess.run([program, *paths], capture_output=True, text=True)


def test_the_digits(summarise):
    result = summarise(ROOT / "examples/digits.npz")
    with np.load(ROOT / "examples/digits.npz") as digits:
        assert result.stdout.splitlines() == [
            f"images: uint8 [1797, 8, 8]  min 0  max 16  mean {digits['images'].mean():g}",
            f"labels: uint8 [1797]  min 0  max 9  mean {digits['labels'].mean():g}",
        ]
    assert (result.returncode, result.stderr) == (0, "")


def test_refusals_are_reported_and_the_rest_go_on(summarise, tmp_path):
    mixed, lone, missing = tmp_path / "mixed.npz", tmp_path / "lone.npy", tmp_path / "missing.npy"
    np.savez(mixed, objects=[None], big=[2**62 + 1, -3], text=["a"], none=np.zeros((0, 2)), z=1j, mask=[True, False])
    np.save(lone, np.array(2.5, "f2"))
    result = summarise(mixed, missing, lone)
    assert result.stdout.splitlines() == [
        f"== {mixed}",
        f"big: int64 [2]  min -3  max {2**62 + 1}  mean {2.0**61:g}",
        "text: string [1]",
        "none: float64 [0, 2]",
        "z: complex128 []",
        "mask: bool [2]  min 0  max 1  mean 0.5",
        f"== {missing}",
        f"== {lone}",
        "lone: float16 []  min 2.5  max 2.5  mean 2.5",
    ]
    pickled, absent = result.stderr.splitlines()
    assert result.returncode == 1 and "pickle" in pickled and "No such file" in absent
