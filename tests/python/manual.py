"""The code in the manual."""

import re
from typing import NamedTuple

from abi import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    language: str
    text: str


def blocks(page):
    return [Block(*found) for found in re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)]


def samples(page, language):
    return [block.text for block in blocks(page) if block.language == language]
