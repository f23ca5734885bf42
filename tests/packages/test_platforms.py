"""What `make release` built: on glibc 2.17, on processors without AVX2, and on arm64, under qemu-user."""

import os
import re
import tarfile
import zipfile

import pytest
from job import PROGRAMS, assert_does_the_job, needed, run

from abi import ROOT

pytestmark = pytest.mark.release

PORTABLE = ROOT / "target/portable"
ARCHITECTURES = {"x86_64": "linux-x86_64", "aarch64": "linux-arm64"}
GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}
# The architecture, the processor, and the code that must run on it.
MACHINES = [
    ("x86_64", "qemu64", "baseline"),
    ("x86_64", "SandyBridge", "baseline"),
    ("x86_64", "Haswell", "avx2"),
    ("aarch64", "cortex-a53", "baseline"),
]


def only(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """For each architecture, a folder with the unpacked C package and the C tests."""
    folders = {}
    for architecture, platform in ARCHITECTURES.items():
        folder = folders[architecture] = tmp_path_factory.mktemp(architecture)
        with tarfile.open(only(f"nativeops-*-{platform}.tar.gz")) as package:
            package.extractall(folder, filter="tar")
        prefix = next(folder.iterdir()).rename(folder / "prefix")
        for source in [PROGRAMS / "program.c", *(ROOT / "ctests").glob("*.c*")]:
            compiler = PORTABLE / f"zig/{architecture}-{'cc' if source.suffix == '.c' else 'c++'}"
            linking = [] if source.stem == "loading" else [f"-L{prefix}/lib", "-lnativeops"]
            run(compiler, "-O1", f"-I{prefix}/include", source, *linking, "-o", folder / source.stem)
    return folders


def oldest_loader(architecture, folder):
    system = PORTABLE / f"tools/{architecture}-conda-linux-gnu/sysroot/lib64"
    return [system / "ld-2.17.so", "--inhibit-cache", "--library-path", f"{system}:{folder}/prefix/lib"]


def assert_the_c_tests_pass(folder, *launcher, **variables):
    for source in (ROOT / "ctests").glob("*.c*"):
        assert " 0 failed" in run(*launcher, folder / source.stem, folder / "prefix/lib/libnativeops.so", **variables)


def test_the_c_tests_on_the_oldest_glibc(built):
    folder = built[os.uname().machine]
    assert_the_c_tests_pass(folder, *oldest_loader(os.uname().machine, folder))


@pytest.mark.parametrize(("architecture", "processor", "level"), MACHINES)
def test_the_c_tests_on_other_processors(architecture, processor, level, built):
    folder = built[architecture]
    qemu = [f"qemu-{architecture}", "-cpu", processor, *oldest_loader(architecture, folder)]
    assert f"{architecture} {level}" in assert_does_the_job(folder, *qemu, "./program")
    # QEMU aborts when the forked child of any program with threads starts a thread.
    assert_the_c_tests_pass(folder, *qemu, WITHOUT_FORK="1")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_jar_and_the_wheel_need_no_more(architecture, tmp_path):
    jar = only(f"nd4j-nativeops-*-{ARCHITECTURES[architecture]}.jar")
    assert jar.stat().st_size <= 12e6 and sum(member.file_size for member in zipfile.ZipFile(jar).filelist) <= 32e6
    for package in [jar, only(f"*-manylinux_2_17_{architecture}.whl")]:
        zipfile.ZipFile(package).extractall(tmp_path)
    libraries = list(tmp_path.rglob("*.so"))
    assert len(libraries) >= 3
    for library in libraries:
        assert architecture.replace("_", "-") in run("readelf", "-h", library).lower()
        assert needed(library) <= GLIBC | {"libnativeops.so"}
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", run("readelf", "-V", library)))) <= 17


@pytest.mark.parametrize("target", ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_the_code_for_other_systems_compiles(target):
    run("cargo", "clippy", "--target", target, "--", "-D", "warnings", cwd=ROOT)


def test_the_workflow_is_valid():
    run("actionlint", *(ROOT / ".github/workflows").iterdir(), cwd=ROOT)
