"""The Python package, installed into a new environment in each way that the manual names."""

import sys
import zipfile

import pytest
from job import PROGRAMS, assert_does_the_job, run

from abi import ROOT

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]


def installed(source, folder):
    """The interpreter of a new environment with the package in it."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    run(*PIP, "--python", folder / "env/bin/python", "install", source)
    assert assert_does_the_job(folder, folder / "env/bin/python", PROGRAMS / "program.py").startswith(str(folder))
    return folder / "env/bin/python"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built as `pip install .` builds it."""
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (built,) = folder.iterdir()
    return built


def test_the_wheel_works_and_is_typed(wheel, tmp_path):
    python = installed(wheel, tmp_path)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python]
    run(*mypy, PROGRAMS / "program.py", cwd=tmp_path)


def test_the_wheel_names_its_platform_and_has_the_licences(wheel):
    assert "-py3-none-linux_" in wheel.name
    names = {name.rsplit("/", 1)[-1] for name in zipfile.ZipFile(wheel).namelist()}
    assert {"libnativeops.so", "py.typed", "LICENSE", "NOTICES.txt"} < names


@pytest.mark.release
def test_from_a_git_url(tmp_path):
    installed(f"git+file://{ROOT}", tmp_path)


@pytest.mark.release
def test_the_portable_wheel_with_pytorch(tmp_path):
    (portable,) = (ROOT / "dist").glob("*-manylinux_2_17_x86_64.whl")
    site = run(installed(portable, tmp_path), "-c", "import nativeops; print(nativeops.__path__[0])").strip()
    (tmp_path / "nativeops").symlink_to(site)
    assert run(ROOT / "target/peers/bin/python", PROGRAMS / "with_torch.py", PYTHONPATH=tmp_path) == "shared\n"
