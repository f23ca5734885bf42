"""The Maven repository that `make release` wrote, as a project outside the checkout uses it."""

import hashlib
import os
import re
import shutil
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest
from job import PROGRAMS, run
from released import PORTABLE, WHEELS, WINE, jar, prepare_wine
from test_maven import REPOSITORY

from abi import ROOT, SHARED

pytestmark = pytest.mark.release

WINDOWS_JAVA = Path(__file__).with_name("wine") / "java"
QUIET = ["--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"]


def test_the_jars_are_small_and_have_their_checksums():
    for platform in [None, *WHEELS]:
        path = jar(platform)
        assert path.stat().st_size <= (12e6 if platform else 50e6)
        assert not platform or sum(member.file_size for member in zipfile.ZipFile(path).filelist) <= 32e6
        held = {name.split("/")[2] for name in zipfile.ZipFile(path).namelist() if "nativeops." in name.split("/")[-1]}
        assert held == ({platform} if platform else set(WHEELS))
    files = [path for path in jar().parent.iterdir() if path.suffix in (".jar", ".pom")]
    assert len(files) == len(WHEELS) + 4
    for path in files:
        assert Path(f"{path}.sha1").read_text() == hashlib.sha1(path.read_bytes()).hexdigest()


@pytest.fixture(scope="module")
def path_on(tmp_path_factory):
    """Gives the class path of examples/java on a platform, with the backend from the released repository alone."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "examples/java/src", folder / "src")
    shutil.copy(PROGRAMS / "Serve.java", folder / "src/main/java/example")
    listed = REPOSITORY.replace("/path/to", str(ROOT))
    (folder / "pom.xml").write_text((ROOT / "examples/java/pom.xml").read_text().replace("<build>", listed + "<build>"))
    # A local repository that has everything but the backend.
    for group in (Path.home() / ".m2/repository").iterdir():
        (folder / "local").mkdir(exist_ok=True)
        if group.name != "dev":
            (folder / "local" / group.name).symlink_to(group)
    maven = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", f"-Dmaven.repo.local={folder}/local"]
    run(*maven, "compile", cwd=folder)

    @cache
    def path_on(platform="linux-x86_64"):
        run(
            *maven, "dependency:build-classpath", "-Dmdep.outputFile=jars", f"-Djavacpp.platform={platform}", cwd=folder
        )
        jars = (folder / "jars").read_text().split(":")
        assert [Path(name).read_bytes() for name in jars if "nativeops" in Path(name).name] == [jar().read_bytes()]
        assert any(name.endswith(f"-{platform}.jar") for name in jars), "JavaCPP's own library"
        return ":".join([str(folder / "target/classes"), *jars])

    return path_on


def assert_trains_and_serves(folder, path, *java, **variables):
    shutil.copy(ROOT / "examples/digits.npz", folder)
    shutil.copy(ROOT / "examples/line.onnx", folder / "line.onnx")
    trained = run(*java, "-cp", path, "example.Digits", "digits.npz", "digits.zip", cwd=folder, **variables)
    (accuracy,) = re.findall(r"NativeOpsBackend .* accuracy (\S+)%", trained)
    assert float(accuracy) > 90
    assert run(*java, "-cp", path, "example.Serve", cwd=folder, **variables).split() == [accuracy, "1.0", "0.0"]


@pytest.mark.parametrize("version", [11, None, 21, 25])
def test_on_each_jdk(version, path_on, tmp_path):
    path = path_on()
    java = [PORTABLE / f"jdk-{version}/bin/java" if version else "java", *(QUIET if version == 25 else [])]
    assert_trains_and_serves(tmp_path, path, *java, LC_ALL="C.UTF-8")
    assert "WARNING" not in run(
        "sh", "-c", '"$@" 2>&1', "-", *java, "-cp", path, "example.Serve", cwd=tmp_path, LC_ALL="C.UTF-8"
    )


@pytest.mark.parametrize("built_on", ["windows-x86_64", "linux-x86_64"])
def test_under_wine(built_on, path_on, tmp_path):
    prepare_wine()
    assert_trains_and_serves(tmp_path, path_on(built_on), WINDOWS_JAVA, **WINE)


def test_on_arm64(path_on, tmp_path):
    root = PORTABLE / "jre-arm64"
    java = [root / "usr/lib/jvm/java-17-openjdk-arm64/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    qemu = ["qemu-aarch64", "-cpu", "cortex-a53", "-L", root]
    assert_trains_and_serves(tmp_path, path_on("linux-arm64"), *qemu, *java, LC_ALL="C.UTF-8")


def test_a_folder_that_is_noexec_or_full_is_passed_over(path_on, tmp_path):
    path = path_on()
    script = """
        mkdir -p noexec full && mount -t tmpfs -o noexec none noexec && mount -t tmpfs -o size=1m none full
        java -Dorg.bytedeco.javacpp.cachedir=$PWD/noexec -Duser.home=$PWD/full -Djava.io.tmpdir=$PWD/$0 \
            -cp "$1" example.Neighbours "$2" 2>&1 || true"""
    last = ["unshare", "--map-root-user", "--mount", "sh", "-ec", script]
    assert "digits right" in run(*last, ".", path, ROOT / "examples/digits.npz", cwd=tmp_path)
    refusal = run(*last, "full", path, ROOT / "examples/digits.npz", cwd=tmp_path)
    assert re.search("noexec: .*failed to map segment.*full/.javacpp/cache: .*No space left.*No space left", refusal)


@pytest.mark.shared
def test_the_acceptance_checks_under_wine(tmp_path):
    prepare_wine()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").symlink_to(WINDOWS_JAVA)
    (tmp_path / "bin/javac").symlink_to(shutil.which("javac"))
    yardstick = [sys.executable, SHARED / "yardstick/run"]
    path = run(*yardstick, "classpath", jar()).strip()
    for cases in [], [SHARED / "faults/reports"]:
        verdicts = run("sh", "-c", '"$@"; true', "-", SHARED / "faults/run", path, *cases, JAVA_HOME=tmp_path, **WINE)
        assert int(re.search(r"(\d+) passed", verdicts)[1]) > 25
        # Wine tells JavaCPP that no memory is resident.
        assert set(re.findall(r"^(?!ok )[a-z]+ +(\S+)", verdicts, re.M)) <= {"Memory.closeGivesMemoryBack"}, verdicts
    run(*yardstick, "check", jar(), PATH=f"{tmp_path}/bin:{os.environ['PATH']}", **WINE)
