"""What every package must be able to do: load x.npy, double it, sum its rows, and save y.npy."""

import os
import subprocess
from pathlib import Path

import numpy as np

from abi import ROOT

PROGRAMS = Path(__file__).with_name("programs")
X = np.arange(200_000, dtype=np.float32).reshape(400, 500) % 7
# What a user's shell would not have.
OURS = ("NATIVEOPS_LIBRARY", "PYTHONPATH", "LD_LIBRARY_PATH")


def run(*command, cwd=None, **variables):
    """The output of a command that must succeed."""
    env = {name: value for name, value in os.environ.items() if name not in OURS}
    env |= {name: str(value) for name, value in variables.items()}
    process = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert process.returncode == 0, f"{command}\n{process.stdout[-3000:]}{process.stderr[-3000:]}"
    return process.stdout


def make(*arguments):
    return run("make", "-C", ROOT, *arguments)


def assert_does_the_job(folder, *command, **variables):
    np.save(folder / "x.npy", X)
    (folder / "y.npy").unlink(missing_ok=True)
    printed = run(*command, cwd=folder, **variables)
    np.testing.assert_array_equal(np.load(folder / "y.npy"), (X + X).sum(1), strict=True)
    return printed


def needed(binary):
    """The shared libraries that a binary names."""
    return {line.split("[")[1][:-1] for line in run("readelf", "-d", binary).splitlines() if "(NEEDED)" in line}
