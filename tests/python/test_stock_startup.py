"""Whole JVMs: which backend serves, what it says, and how much memory it takes."""

import re
import zipfile

import pytest

import jvm

pytestmark = pytest.mark.stock

LIBRARY = "dev/nativeops/linux-x86_64/libnativeops.so"


def beside_stock(jar=jvm.JAR, logging=True):
    return jvm.Backend("", [*(path for path in jvm.stock().jars if logging or "slf4j-simple" not in path.name), jar])


def test_it_wins_over_stock_and_logs_one_line():
    process = beside_stock().java("Lifetimes", "sum", env={"ND4J_MKL_FALLBACK": "true"})
    assert process.stdout == "NativeOpsBackend 6.0\n", process.stderr
    (line,) = [line for line in process.stderr.splitlines() if "dev.nativeops" in line]
    assert re.search(r"nativeops [\d.]+, x86_64 \w+, built-in BLAS, 2 threads$", line)


def test_a_variable_switches_back_to_stock():
    assert beside_stock().java("Lifetimes", "sum", env={"BACKEND_PRIORITY_CPU": "99"}).stdout == "CpuBackend 6.0\n"


@pytest.mark.parametrize("priority", ["200", "99", "2147483647", "-5"])
def test_it_serves_at_any_priority_without_stocks_library(priority):
    process = jvm.nativeops().java("Lifetimes", "sum", env={"BACKEND_PRIORITY_CPU": priority})
    assert process.stdout == "NativeOpsBackend 6.0\n", process.stderr


@pytest.mark.parametrize("backend", [jvm.stock, jvm.nativeops])
def test_stocks_variables_work_as_on_stock(backend):
    variables = {"SD_MAX_THREADS": "3", "SD_MASTER_THREADS": "2", "SD_FORBID_HELPERS": "1"}
    process = backend().java("Lifetimes", "settings", env={**variables, "SD_MAX_PRIMARY_BYTES": "50000000"})
    assert process.stdout == "2 3 false 50000000\n", process.stderr
    # Stock takes note of the limit, but holds only a GPU's host memory to it.
    assert backend is jvm.stock or (process.returncode != 0 and "limit" in process.stderr)


@pytest.mark.parametrize("logging", [True, False])
def test_a_library_that_cannot_load_says_why_and_lets_stock_serve(logging, tmp_path):
    with zipfile.ZipFile(jvm.JAR) as good, zipfile.ZipFile(tmp_path / "broken.jar", "w") as broken:
        for name in good.namelist():
            broken.writestr(name, b"not a library" * 10 if name == LIBRARY else good.read(name))
    process = beside_stock(tmp_path / "broken.jar", logging).java("Lifetimes", "sum")
    assert process.stdout == "CpuBackend 6.0\n"
    assert re.search(f"cannot load on linux-x86_64: .*broken.jar!/{LIBRARY}.*invalid ELF header", process.stderr)


def test_the_binding_does_not_start_nd4j():
    process = jvm.nativeops().java("Lifetimes", "binding", options=["-verbose:class"])
    assert re.search("^nativeops ", process.stdout, re.M)
    assert "org.nd4j.linalg.factory.Nd4j " not in process.stdout


def test_dropped_results_stay_well_under_a_limit_of_1_gb():
    limits = [f"-Dorg.bytedeco.javacpp.{name}=1G" for name in ("maxbytes", "maxphysicalbytes")]
    process = jvm.nativeops().java("Lifetimes", "garbage", options=limits)
    assert process.returncode == 0, process.stderr
    assert int(process.stdout) < 900
