"""The jar that `make install-jar` installs, as a project outside the checkout uses it by following docs/java.md."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = Path(__file__).parent / "maven"
SOURCES = ROOT / "bindings/java/src/main/java"
JAVA = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
ENV = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"} | {"OMP_NUM_THREADS": "2"}
NOBODY = 65534


def samples(language):
    pages = (ROOT / "docs/java.md").read_text() + (ROOT / "docs/spark.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", pages, re.S)


# Unpacked, so that a sample that no test runs cannot be added.
DEPENDENCY, REPOSITORY, SHADE = samples("xml")
(GRADLE,) = samples("groovy")
(COVARIANCE,) = samples("java")
VERSION = re.search("<version>(.*)</version>", DEPENDENCY)[1]


def start(*command, folder, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, cwd=folder, env=ENV, text=True, **pipes, **options)


def finish(process, status=0, seconds=600):
    """What it has printed to standard output and to standard error."""
    try:
        output, errors = process.communicate(timeout=seconds)
    finally:
        process.kill()
    assert process.returncode == status, output + errors
    return output, errors


def java(path, *arguments, folder, home=None, **options):
    """Starts a JVM whose temporary folder is `folder`, as is its home by default: JavaCPP's cache there is cold."""
    flags = ["-XX:TieredStopAtLevel=1", "-Xmx512m", f"-Duser.home={home or folder}", f"-Djava.io.tmpdir={folder}"]
    return start(JAVA, *flags, "-cp", os.pathsep.join(map(str, path)), *arguments, folder=folder, **options)


def save_input(folder):
    np.save(folder / "x.npy", np.random.default_rng(0).normal(3, 2, (200, 7)))


def check_covariance(process, folder, result="y.npy"):
    output, _ = finish(process)
    assert f"nativeops {VERSION}, " in output
    np.testing.assert_allclose(np.load(folder / result), np.cov(np.load(folder / "x.npy").T), atol=1e-12, strict=True)


def run_covariance(path, folder, **options):
    save_input(folder)
    check_covariance(java(path, "Covariance", "x.npy", "y.npy", folder=folder, **options), folder)


def write_covariance(folder):
    sources = folder / "src/main/java"
    sources.mkdir(parents=True)
    (sources / "Covariance.java").write_text(COVARIANCE)
    return sources


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """What Maven has built of the project."""
    folder = tmp_path_factory.mktemp("project")
    pom = (PROJECT / "pom.xml").read_text()
    (folder / "pom.xml").write_text(pom.replace("<!-- dependency -->", DEPENDENCY).replace("<!-- shade -->", SHADE))
    sources = write_covariance(folder)
    for source in PROJECT.glob("*.java"):
        shutil.copy(source, sources)
    goals = ["package", "dependency:build-classpath", "-Dmdep.outputFile=target/jars"]
    finish(start("mvn", "--batch-mode", "--quiet", *goals, folder=folder))
    return folder / "target"


@pytest.fixture(scope="module")
def path(target):
    return [target / "classes", *map(Path, (target / "jars").read_text().split(os.pathsep))]


@pytest.fixture(scope="module")
def jar(path):
    (installed,) = [entry for entry in path if entry.name == f"nd4j-nativeops-{VERSION}.jar"]
    return installed


def entries(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_one_dependency_runs_the_sample(path, tmp_path):
    assert [entry.name for entry in path if re.match("openblas|nd4j-native-(preset|.*linux)", entry.name)] == []
    run_covariance(path, tmp_path)
    assert list(tmp_path.glob(".javacpp/cache/**/libnativeops.so"))


def test_the_sources_are_installed(jar):
    files = entries(jar.with_stem(f"{jar.stem}-sources"))
    classes = [name for name in entries(jar) if name.endswith(".class") and "$" not in name]
    assert "dev/nativeops/NativeOpsBinding.class" in classes
    for name in classes:
        source = name.removesuffix(".class") + ".java"
        assert files[source] == (SOURCES / source).read_bytes()
    assert [name for name in files if name.endswith(".so")] == []


def test_the_javadoc_is_installed(jar):
    pages = entries(jar.with_stem(f"{jar.stem}-javadoc"))
    public = [source for source in SOURCES.rglob("*.java") if re.search("^public ", source.read_text(), re.M)]
    assert {source.relative_to(SOURCES).with_suffix(".html").as_posix() for source in public} <= set(pages)
    assert b"execCustomOp2" in pages["dev/nativeops/NativeOpsBinding.html"]


def test_the_jar_holds_the_licence_and_notices(jar):
    files = entries(jar)
    assert files["META-INF/LICENSE"] == (ROOT / "LICENSE").read_bytes()
    assert b"faer" in files["META-INF/NOTICES.txt"]


def test_the_jar_is_small(jar):
    assert jar.stat().st_size <= 12e6
    assert sum(map(len, entries(jar).values())) <= 32e6


def test_a_library_of_another_version_is_refused(path, jar, tmp_path):
    with zipfile.ZipFile(tmp_path / "other.jar", "w") as other:
        for name, content in (entries(jar) | {"dev/nativeops/version.txt": b"99.0.0\n"}).items():
            other.writestr(name, content)
    mixed = [tmp_path / "other.jar" if entry == jar else entry for entry in path]
    _, errors = finish(java(mixed, "Returns", folder=tmp_path), status=1)
    assert f"nd4j-nativeops 99.0.0 needs libnativeops 99.0.0, but this process has loaded {VERSION}." in errors


def test_a_shaded_jar(target, tmp_path):
    run_covariance([target / "app.jar"], tmp_path)


def test_two_class_loaders(path, tmp_path):
    output, _ = finish(java(path[:1], "TwoLoaders", *path, folder=tmp_path))
    expected = [f"loader{(value - 1) // 5} NativeOpsBackend {value**2 * 512**3}" for value in range(1, 11)]
    assert sorted(output.splitlines()) == sorted(expected)


def test_two_jvms_start_at_once_on_a_cold_cache(path, tmp_path):
    save_input(tmp_path)
    processes = {result: java(path, "Covariance", "x.npy", result, folder=tmp_path) for result in ("a.npy", "b.npy")}
    for result, process in processes.items():
        check_covariance(process, tmp_path, result)
    assert len(list(tmp_path.rglob("libnativeops.so"))) == 1


def test_a_read_only_home(target):
    # Root can write anywhere. Another user can reach neither pytest's folders nor the local repository.
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder, home = Path(name), Path(name, "home")
        folder.chmod(0o777)
        home.mkdir(0o555)
        run_covariance([shutil.copy(target / "app.jar", folder)], folder, home=home, **user)
        assert list(home.iterdir()) == []
        assert list(folder.glob(".javacpp-*/cache/**/libnativeops.so"))


def test_a_cache_that_cannot_be_made_is_passed_over(path, tmp_path):
    save_input(tmp_path)
    option = f"-Dorg.bytedeco.javacpp.cachedir={tmp_path}/x.npy/cache"
    check_covariance(java(path, option, "Covariance", "x.npy", "y.npy", folder=tmp_path), tmp_path)
    assert list(tmp_path.glob(".javacpp/cache/**/libnativeops.so"))


def test_threads_do_not_hold_up_exit(path, tmp_path):
    process = java(path, "Returns", folder=tmp_path)
    result = process.stdout.readline()
    threads = [name.read_text() for name in Path(f"/proc/{process.pid}/task").glob("*/comm")]
    finish(process, seconds=5)
    assert result == f"app NativeOpsBackend {512**3}\n"
    assert any(re.match(r"nativeops-\d", name) for name in threads), threads


@pytest.mark.release
def test_gradle_runs_the_sample(tmp_path):
    write_covariance(tmp_path)
    save_input(tmp_path)
    (tmp_path / "settings.gradle").touch()
    script = ["plugins { id 'application' }", GRADLE, "application { mainClass = 'Covariance' }"]
    (tmp_path / "build.gradle").write_text("\n".join(script))
    command = ["gradle", "--no-daemon", "--quiet", "run", "--args=x.npy y.npy"]
    check_covariance(start(*command, folder=tmp_path), tmp_path)
