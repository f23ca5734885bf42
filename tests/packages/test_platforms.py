"""The libraries that `make release` built. Those for Linux run on their oldest C library and under qemu-user, that for
Windows under Wine, and those for macOS are only read."""

import re
import runpy
import shutil
import struct
from functools import cache

import numpy as np
import pytest
from job import PROGRAMS, assert_does_the_job, needed, run
from released import PORTABLE, WHEELS, WINE, binaries, c_package, compiled, prepare_wine

from abi import DECLARED, ROOT
from onnx_models import assert_near, parsed, saved, session
from test_model_layers import convolutions, encoder, quantised, recurrent
from test_models import LINEAR

pytestmark = pytest.mark.release

GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}
ARCHITECTURES = {"linux-x86_64": "x86_64", "linux-arm64": "aarch64"}
C_TESTS = sorted((ROOT / "ctests").glob("*.c*"))
# They need pthreads, `fork` or `dlopen`.
POSIX = {"host", "loading", "threads"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Gives a platform's folder, with its unpacked C package and the C tests."""

    @cache
    def folder_of(platform):
        prefix = c_package(platform, tmp_path_factory.mktemp(platform))
        for source in [PROGRAMS / "program.c", PROGRAMS / "models.cpp", *C_TESTS]:
            if "linux" in platform or source.stem not in POSIX:
                compiled(platform, source, prefix, *["-dynamic"] * ("musl" in platform))
        saved(parsed(LINEAR), prefix.parent)
        return prefix.parent

    return folder_of


def assert_models_are_right(folder, *program, **variables):
    """They reach every fused kernel."""
    models = [*map(convolutions, range(24)), encoder(49), recurrent("bidirectional", 7, 100), quantised()]
    for number, (g, outputs) in enumerate(models):
        (folder / str(number)).mkdir(exist_ok=True)
        np.savez(saved(g.model(*outputs), folder / str(number)).with_name("inputs.npz"), **g.feed)
    run(*program, *range(len(models)), cwd=folder, **variables)
    for number, (g, _) in enumerate(models):
        found = np.load(folder / f"{number}/outputs.npz")
        for place, expected in enumerate(session(folder / f"{number}/model.onnx").run(None, g.feed)):
            assert_near(found[str(place)], expected, 2e-5)


def assert_the_c_tests_pass(folder, *launcher, suffix="", **variables):
    for name in (source.stem for source in C_TESTS if not (suffix and source.stem in POSIX)):
        argument = "model.onnx" if name == "model" else folder / "prefix/lib/libnativeops.so"
        assert " 0 failed" in run(*launcher, folder / (name + suffix), argument, cwd=folder, **variables)
    assert_models_are_right(folder, *launcher, f"./models{suffix}", **variables)
    return assert_does_the_job(folder, *launcher, f"./program{suffix}", **variables)


def oldest_loader(platform, folder):
    system = PORTABLE / f"tools/{ARCHITECTURES[platform]}-conda-linux-gnu/sysroot/lib64"
    return [system / "ld-2.17.so", "--inhibit-cache", "--library-path", f"{system}:{folder}/prefix/lib"]


def test_on_the_oldest_glibc(built):
    folder = built("linux-x86_64")
    assert_the_c_tests_pass(folder, *oldest_loader("linux-x86_64", folder))


def test_on_musl(built, tmp_path):
    folder = built("linux-x86_64-musl")
    assert_the_c_tests_pass(folder, "/lib/ld-musl-x86_64.so.1", "--library-path", folder / "prefix/lib")
    for library in binaries("linux-x86_64-musl", tmp_path):
        assert needed(library) <= {"libc.so", "libnativeops.so"}
        # This resolves every symbol.
        run("/lib/ld-musl-x86_64.so.1", "--list", library)


@pytest.mark.parametrize(
    ("platform", "processor", "level"),
    [
        ("linux-x86_64", "qemu64", "baseline"),
        ("linux-x86_64", "SandyBridge", "baseline"),
        ("linux-x86_64", "Haswell", "avx2"),
        ("linux-arm64", "cortex-a53", "baseline"),
    ],
)
def test_on_other_processors(platform, processor, level, built):
    folder, architecture = built(platform), ARCHITECTURES[platform]
    qemu = [f"qemu-{architecture}", "-cpu", processor, *oldest_loader(platform, folder)]
    # QEMU aborts when the forked child of any program with threads starts a thread.
    assert f"{architecture} {level}" in assert_the_c_tests_pass(folder, *qemu, WITHOUT_FORK="1")


@pytest.mark.parametrize("level", ["baseline", "avx2", "avx512"])
def test_under_wine(level, built):
    prepare_wine()
    folder = built("windows-x86_64")
    shutil.copy(folder / "prefix/bin/nativeops.dll", folder)
    assert_the_c_tests_pass(folder, "wine", suffix=".exe", NATIVEOPS_SIMD=level, **WINE)


@pytest.mark.parametrize("platform", ARCHITECTURES)
def test_the_libraries_for_glibc_need_no_more(platform, tmp_path):
    for library in binaries(platform, tmp_path):
        assert ARCHITECTURES[platform].replace("_", "-") in run("readelf", "-h", library).lower()
        assert needed(library) <= GLIBC | {"libnativeops.so"}
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", run("readelf", "-V", library)))) <= 17


def test_the_libraries_for_windows_need_only_the_system(tmp_path):
    for library in binaries("windows-x86_64", tmp_path):
        imports = re.findall(r"DLL Name: (\S+)\.dll", run("objdump", "-p", library), re.I)
        known = "api-ms-win-.*|kernel32|ntdll|bcryptprimitives|userenv|ws2_32|advapi32|psapi|nativeops"
        assert imports and [name for name in imports if not re.fullmatch(known, name, re.I)] == []


def load_commands(content):
    """The kind and the bytes of each command of a Mach-O file."""
    start = 32
    for _ in range(struct.unpack_from("<I", content, 16)[0]):
        kind, size = struct.unpack_from("<II", content, start)
        yield kind & 0x7FFFFFFF, content[start : start + size]
        start += size


@pytest.mark.parametrize(("platform", "processor"), [("macosx-arm64", 0x100000C), ("macosx-x86_64", 0x1000007)])
def test_the_libraries_for_macos(platform, processor, built, tmp_path):
    symbols, imports, own_name, signature, run_path, version = 0x2, 0xC, 0xD, 0x1D, 0x1C, 0x32
    assert (built(platform) / "wrapper").exists()
    for library in binaries(platform, tmp_path):
        content = library.read_bytes()
        commands = list(load_commands(content))
        by_kind = dict(commands)
        assert struct.unpack_from("<II", content) == (0xFEEDFACF, processor)
        assert struct.unpack_from("<II", by_kind[version], 8) == (1, 11 << 16), "macOS 11"
        assert signature in by_kind or platform.endswith("x86_64")
        names = {command[24:].rstrip(b"\0") for kind, command in commands if kind == imports}
        assert names <= {b"/usr/lib/libSystem.B.dylib", b"@rpath/libnativeops.dylib"}
        table, count, strings = struct.unpack_from("<III", by_kind[symbols], 8)
        entries = struct.iter_unpack("<IB11x", content[table : table + 16 * count])
        starts = [strings + name + 1 for name, kind in entries if kind == 0xF]
        exports = {content[start : content.index(0, start)].decode() for start in starts}
        if "jni" in library.name:
            assert b"@loader_path" in by_kind[run_path] and "Java_dev_nativeops_Internal_nd_1stats" in exports
        else:
            assert b"@rpath/libnativeops.dylib" in by_kind[own_name] and set(DECLARED) <= exports


def test_the_code_for_macos_and_arm64_passes_clippy():
    run("cargo", "clippy", "--target", "aarch64-apple-darwin", "--", "-D", "warnings", cwd=ROOT)


def test_a_wheel_that_is_built_in_place_gets_a_tag_that_pip_takes():
    tag_of = runpy.run_path(str(ROOT / "packaging/wheel_hook.py"))["tag_of"]
    assert tag_of("macosx-14.2-arm64", "arm64") == tag_of("macosx-10.9-universal2", "arm64") == WHEELS["macosx-arm64"]
    assert tag_of("win-amd64", "AMD64") == WHEELS["windows-x86_64"]


def test_the_workflow_is_valid():
    run("actionlint", *(ROOT / ".github/workflows").iterdir(), cwd=ROOT)
