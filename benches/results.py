"""What a benchmark reports. Every row is a ratio, the peer's figure over ours, so that more is better."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Group:
    """Rows that share a peer and a method."""

    name: str
    peer: str
    # The method, in a sentence or two.
    about: str


@dataclass(frozen=True)
class Result:
    group: Group
    row: str
    ours: float
    theirs: float
    # "s" for seconds or "B" for bytes.
    unit: str = "s"
    # For a product: the seconds that it would take at the processor's peak.
    ideal: float | None = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


class Filter:
    """Picks rows by "GROUP:ROW", two regular expressions, or by one that the name of the group or of the row has."""

    def __init__(self, text: str) -> None:
        self.patterns = [re.compile(part.strip()) for part in text.split(":", 1)]

    def rows(self, group: Group) -> str | None:
        """The pattern that the group's rows must match, or None if none is wanted."""
        named = self.patterns[0].search(group.name)
        if len(self.patterns) == 1:
            return "" if named else self.patterns[0].pattern
        return self.patterns[1].pattern if named else None

    def __call__(self, group: Group, row: str) -> bool:
        pattern = self.rows(group)
        return pattern is not None and re.search(pattern, row) is not None
