"""The crate as a git dependency."""

import shutil

import pytest
from job import PROGRAMS, assert_does_the_job

from abi import ROOT
from manual import samples


@pytest.mark.release
def test_from_a_git_url(tmp_path):
    (dependency,) = samples("docs/rust.md", "toml")
    package = '[package]\nname = "program"\nedition = "2024"\n'
    (tmp_path / "Cargo.toml").write_text(package + dependency.replace("/path/to/nativeops", str(ROOT)))
    (tmp_path / "src").mkdir()
    shutil.copy(PROGRAMS / "program.rs", tmp_path / "src/main.rs")
    assert_does_the_job(tmp_path, "cargo", "run", CARGO_TARGET_DIR=tmp_path / "target")
