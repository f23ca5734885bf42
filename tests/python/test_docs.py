"""The programs in the manual run, and print what it says. Rust's are doctests; tests/packages has Java's, and the
build files."""

import re
import subprocess
import sys

import numpy as np
import pytest

from abi import ROOT, build_c
from manual import PAGES, blocks, samples

PROGRAMS = [
    pytest.param(block, after.text if after and after.language == "text" else "", id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (block, after) in enumerate(zip(blocks(page), [*blocks(page)[1:], None], strict=False))
    if block.language in ("c", "cpp", "python")
]


@pytest.mark.parametrize(("block", "printed"), PROGRAMS)
def test_a_sample_prints_the_text_that_follows_it(block, printed, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    np.save(tmp_path / "x.npy", np.arange(6).reshape(2, 3))
    source = tmp_path / f"sample.{block.language}"
    if block.language == "python":
        source.write_text(f"import sys; sys.path.insert(0, {str(ROOT / 'bindings/python')!r})\n{block.text}")
        command = [sys.executable, source]
    else:
        whole = "int main" in block.text
        source.write_text(block.text if whole else f"#include <nativeops.h>\nint main(void) {{\n{block.text}}}\n")
        command = [build_c(source, tmp_path), "x.npy"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (process.returncode, process.stdout, process.stderr) == (0, printed, "")


def test_no_sample_is_in_a_language_that_no_test_reads():
    read = {"c", "cpp", "python", "rust", "java", "cmake", "toml", "xml", "groovy", "kotlin", "sh", "text"}
    assert {block.language for page in PAGES for block in blocks(page)} <= read
    assert [page.name for page in PAGES if samples(page, "rust")] == ["rust.md"]


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w-]", "", title.replace(" ", "-")) for title in headings], (page, anchor)
