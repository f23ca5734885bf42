"""`make install`, and C and C++ programs that are built as the manual says."""

import shutil

import pytest
from job import PROGRAMS, assert_does_the_job, make, needed, run

from abi import DECLARED, ROOT
from manual import samples

C_RUNTIME = ("libc.so", "libm.so", "libgcc_s.so", "libpthread.so", "libdl.so", "ld-linux")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed elsewhere and then moved, as a package manager does."""
    folder = tmp_path_factory.mktemp("install")
    make("install", f"DESTDIR={folder}/a stage", "PREFIX=/opt/nativeops")
    return (folder / "a stage/opt/nativeops").rename(folder / "moved")


def symbols(*options):
    return {line.split()[-1] for line in run("nm", "--defined-only", *options).splitlines() if " " in line}


def test_the_libraries_export_the_header_and_need_only_the_c_runtime(prefix):
    shared = prefix / "lib/libnativeops.so"
    assert symbols("-D", shared) == symbols("-g", prefix / "lib/libnativeops.a") == set(DECLARED)
    assert all(name.startswith(C_RUNTIME) for name in needed(shared))
    assert "NODELETE" in run("readelf", "-d", shared)
    notices = (prefix / "share/doc/nativeops/NOTICES.txt").read_text()
    assert "\nfaer " in notices and "Permission is hereby granted" in notices and "cbindgen" not in notices


def test_c_through_pkg_config(prefix, tmp_path):
    shutil.copy(PROGRAMS / "program.c", tmp_path)
    (command,) = samples("docs/c-api.md", "sh")
    run("sh", "-c", command, cwd=tmp_path, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    assert "libnativeops.so.0" in needed(tmp_path / "program")
    assert_does_the_job(tmp_path, "./program", LD_LIBRARY_PATH=prefix / "lib")


def test_c_linked_statically(prefix, tmp_path):
    flags = run("pkg-config", "--static", "--cflags", "--libs", "nativeops", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    for source in [PROGRAMS / "program.c", ROOT / "ctests/nativeops.c"]:
        run("cc", "-static", source, *flags.split(), "-o", tmp_path / source.stem)
    assert_does_the_job(tmp_path, "./program")
    assert "0 failed" in run(tmp_path / "nativeops")


@pytest.mark.parametrize("target", ["nativeops", "static"])
def test_cpp_through_cmake(target, prefix, tmp_path):
    shutil.copy(PROGRAMS / "program.cpp", tmp_path)
    (lists,) = samples("docs/c-api.md", "cmake")
    (tmp_path / "CMakeLists.txt").write_text(lists.replace("nativeops::nativeops", f"nativeops::{target}"))
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert ("libnativeops.so.0" in needed(tmp_path / "build/program")) == (target != "static")
    assert_does_the_job(tmp_path, "build/program")


def test_another_libdir_and_uninstall(tmp_path):
    variables = [f"PREFIX={tmp_path}", f"LIBDIR={tmp_path}/lib/multiarch"]
    make("install", *variables)
    found = run("pkg-config", "--variable=includedir", tmp_path / "lib/multiarch/pkgconfig/nativeops.pc").strip()
    assert (tmp_path / "include").samefile(found)
    (tmp_path / "include/other.h").touch()
    make("uninstall", *variables)
    assert [path.name for path in tmp_path.rglob("*") if not path.is_dir()] == ["other.h"]
