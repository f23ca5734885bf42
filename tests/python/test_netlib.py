"""Netlib's twelve CBLAS testers, through a preloaded shim that forwards each `cblas_` call to `nd_cblas_`.

They come from Debian's libblas-test, or from the folder that NETLIB_TESTERS names.
"""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from abi import DECLARED, LIBRARY, ROOT

pytestmark = pytest.mark.netlib
TESTERS = Path(os.environ.get("NETLIB_TESTERS", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/blas"))

# RTLD_DEEPBIND keeps the OpenBLAS provider's own cblas_ calls from coming back here.
SHIM = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <nativeops.h>
int RowMajorStrg; /* The testers expect this of the reference library. */
static void *library;
static long calls;
__attribute__((constructor)) static void load(void) { library = dlopen(LIBRARY, RTLD_NOW | RTLD_DEEPBIND); }
__attribute__((destructor)) static void report(void) {
    bool failed = ((bool (*)(void))dlsym(library, "nd_has_error"))();
    fprintf(stderr, "forwarded %ld calls, %s\\n", calls, failed ? "some refused" : "none refused");
}
#define FORWARD(name) (calls++, (__typeof__(name) *)dlsym(library, #name))
"""


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    source = SHIM
    for name, (result, kinds) in DECLARED.items():
        if name.startswith("nd_cblas_"):
            parameters = ", ".join(f"{kind} p{i}" for i, kind in enumerate(kinds))
            arguments = ", ".join(f"p{i}" for i in range(len(kinds)))
            source += f"{result} {name[3:]}({parameters}) {{ return FORWARD({name})({arguments}); }}\n"
    path = tmp_path_factory.mktemp("netlib") / "shim.so"
    options = ["-shared", "-fPIC", f"-I{ROOT}/include", f'-DLIBRARY="{LIBRARY}"', "-xc", "-", "-o", path, "-ldl"]
    subprocess.run([os.environ.get("CC", "cc"), *options], input=source, text=True, check=True)
    return path


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("kind", "sdcz")
def test_the_tester_passes(kind, level, shim, tmp_path):
    tester = TESTERS / f"x{kind}cblat{level}"
    assert tester.exists(), f"{tester} is missing: install libblas-test"
    script = "" if level == 1 else (TESTERS / f"{kind}in{level}").read_text()
    # The error-exit tests expect calls of cblas_xerbla, which prints and exits.
    script = re.sub(r"(?m)^T(?=.*TEST ERROR EXITS)", "F", script)
    environment = os.environ | {"LD_PRELOAD": str(shim)}
    done = subprocess.run(tester, input=script, env=environment, cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode == 0
    assert re.search(r"forwarded [1-9]\d+ calls, none refused", done.stderr)
    assert not re.search(r"FAIL|FATAL|SUSPECT|ABANDONED", done.stdout), done.stdout
    if level == 1:
        assert done.stdout.count("PASS") == done.stdout.count("Test of subprogram") > 0
    else:
        routines = re.findall(r"(?m)^cblas_\w+", script)
        passed = re.findall(r"(cblas_\w+) +PASSED THE .*COMPUTATIONAL TESTS", done.stdout)
        assert sorted(passed) == sorted(routines * 2)
