"""The programs in the manual run."""

import re
import subprocess

import numpy as np

from abi import ROOT, build_c


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_the_c_tour(tmp_path):
    (source,) = samples("docs/c-api.md", "c")
    assert samples("README.md", "c") == [source]
    np.save(tmp_path / "x.npy", np.arange(6).reshape(2, 3))
    (tmp_path / "tour.c").write_text(source)
    program = build_c(tmp_path / "tour.c", tmp_path)
    assert re.findall(r"\d+", subprocess.check_output([program, tmp_path / "x.npy"], text=True)) == ["6", "15"]


def test_the_python_tour():
    (source,) = samples("docs/c-api.md", "python")
    variables = {}
    exec(source, variables)
    assert variables["x"].tolist() == [[0, 4, 8], [6, 10, 14]]


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
