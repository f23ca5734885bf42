"""Writes results as Markdown."""

from __future__ import annotations

import statistics

from results import Group, Result

Grouped = dict[Group, list[Result]]


def amount(value: float, unit: str) -> str:
    scales = {"s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")], "B": [(1e6, "MB")]}[unit]
    scale, name = next((pair for pair in scales if value >= pair[0]), scales[-1])
    return f"{float(f'{value / scale:.3g}'):g} {name}"


def against(ratio: float, target: float | None) -> str:
    """The ratio, in bold if it misses the target."""
    return f"**{ratio:.2f}**" if target and round(ratio, 2) < target else f"{ratio:.2f}"


def mean(results: list[Result]) -> float:
    return statistics.geometric_mean(result.ratio for result in results)


def line(result: Result) -> str:
    figures = " | ".join(amount(value, result.unit) for value in (result.ours, result.theirs))
    return f"| {result.row} | {figures} | {against(result.ratio, result.group.floor)} |"


def summary(groups: Grouped) -> str:
    lines = [
        "| Group | Against | Rows | Geometric mean | Target | Lowest row | Target |",
        "|---|---|---:|---:|---:|---:|---:|",
    ]
    for group, results in groups.items():
        lowest = min(result.ratio for result in results)
        figures = [against(mean(results), group.mean), group.mean, against(lowest, group.floor), group.floor]
        cells = [group.name, group.peer, len(results), *figures]
        lines.append("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |")
    return "\n".join(lines)


def page(setting: str, groups: Grouped) -> str:
    parts = [
        "# Benchmark results",
        f"`make bench` wrote this page. {setting}",
        "A ratio is the peer's figure over ours, so more is better. Bold figures miss their target.",
        summary(groups),
    ]
    for group, results in groups.items():
        head = [f"| Row | nativeops | {group.peer} | Ratio |", "|---|---:|---:|---:|"]
        parts += [f"## {group.name}", group.about, "\n".join([*head, *map(line, results)])]
    return "\n\n".join(parts) + "\n"
