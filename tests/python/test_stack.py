"""The stack that a call needs: a sample of the other tests runs again, on a small one."""

import os
import subprocess
import sys

import pytest

from abi import ROOT

PARTS = {
    "ops": "named_ops elementwise reductions sort random sampling strings layers packed print",
    "algebra": "cblas lapack matmul complex blas_arrays",
    "files": "npy npz streams numpy_group",
}
# These repeat one call thousands of times.
BRIEF = "not (cut_at or mutated or more_members)"


@pytest.mark.parametrize("part", PARTS)
def test_no_call_needs_more_than_64_kib_of_stack(part):
    files = [f"tests/python/test_{name}.py" for name in PARTS[part].split()]
    command = [sys.executable, "-m", "pytest", "-x", "-p", "small_stack", "-k", BRIEF, *files]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests/python")}
    process = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[:2000]
