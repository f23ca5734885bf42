"""The C tests and the op table on the instrumented library. `make sanitize` builds it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from abi import ROOT, build_c

LIBRARY = Path(os.environ["INSTRUMENTED"], "libnativeops.so")
# Tests ask for more memory than there is, and expect an error.
OPTIONS = "allocator_may_return_null=1:detect_stack_use_after_return=1"
# The runtime wraps C++ exceptions, so it must find their library.
PRELOADED = ["libasan.so", "libstdc++.so"]
TABLE = [
    *("named_ops", "gradients", "side_effects", "strings", "sampling", "random", "sort", "layers", "complex"),
    *("elementwise", "reductions", "numbered_rules", "matmul", "cblas", "lapack", "packed", "operators", "dlpack"),
]


def run(command, **variables):
    env = {**os.environ, "ASAN_OPTIONS": OPTIONS, **variables}
    return subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True, errors="replace")


def run_c(source, folder):
    # The sanitizer's own allocator hangs in a child that was forked while another thread held its lock.
    return run([build_c(source, folder, LIBRARY, ["-fsanitize=address", "-pthread", "-lm"])], WITHOUT_FORK="1")


@pytest.mark.parametrize("name", ["arrays.c", "nativeops.c", "threads.c", "host.c", "from_cpp.cpp", "wrapper.cpp"])
def test_a_c_test(name, tmp_path):
    process = run_c(ROOT / "ctests" / name, tmp_path)
    assert process.returncode == 0 and "0 failed" in process.stdout, process.stderr


@pytest.mark.parametrize(
    ("mistake", "report"),
    [
        ("(void)info;", "detected memory leaks"),
        ('nd_wrap(info.data, ND_INT8, 1, (int64_t[]){2001}, 0, 0, 0, &y), nd_unary("abs", y, &z);', "buffer-overflow"),
    ],
)
def test_the_sanitizers_see_into_the_library(mistake, report, tmp_path):
    (tmp_path / "wrong.c").write_text(f"""
        #include <nativeops.h>
        int main(void) {{
            nd_array *x = 0, *y = 0, *z = 0;
            nd_info info;
            for (int i = 0; i < 9; i++) nd_zeros(ND_INT8, 1, (int64_t[]){{2000}}, &x), nd_describe(x, &info);
            {mistake}
            return y != z;
        }}\n""")
    assert report in run_c(tmp_path / "wrong.c", tmp_path).stderr


def test_the_op_table():
    """Python leaks on purpose, so only blocks that the library allocated count."""
    runtime = [subprocess.check_output(["cc", f"-print-file-name={name}"], text=True).strip() for name in PRELOADED]
    files = [f"tests/python/test_{name}.py" for name in TABLE]
    process = run(
        [sys.executable, "-m", "pytest", "--capture=sys", *files],
        LD_PRELOAD=" ".join(runtime),
        LSAN_OPTIONS="exitcode=0",
        NATIVEOPS_LIBRARY=str(LIBRARY),
    )
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[:6000]
    leaks = re.findall(r"^(?:Direct|Indirect) leak.*?\n\n", process.stderr, re.S | re.M)
    assert leaks, "LeakSanitizer did not run"
    assert [leak for leak in leaks if "nativeops" in leak] == []
    print(process.stdout.splitlines()[-1])
