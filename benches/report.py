"""Writes results as Markdown."""

from __future__ import annotations

import statistics

from results import Group, Result

Grouped = dict[Group, list[Result]]


def amount(value: float, unit: str) -> str:
    scales = {"s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")], "B": [(1e6, "MB")]}[unit]
    scale, name = next((pair for pair in scales if value >= pair[0]), scales[-1])
    return f"{float(f'{value / scale:.3g}'):g} {name}"


def mean(results: list[Result]) -> float:
    return statistics.geometric_mean(result.ratio for result in results)


def line(result: Result) -> str:
    figures = " | ".join(amount(value, result.unit) for value in (result.ours, result.theirs))
    share = f" {result.ideal / result.ours:.0%} |" if result.ideal else ""
    return f"| {result.row} | {figures} | {result.ratio:.2f} |{share}"


def summary(groups: Grouped) -> str:
    lines = ["| Group | Against | Rows | Geometric mean | Lowest row |", "|---|---|---:|---:|---:|"]
    for group, results in groups.items():
        lowest = min(result.ratio for result in results)
        lines.append(f"| {group.name} | {group.peer} | {len(results)} | {mean(results):.2f} | {lowest:.2f} |")
    return "\n".join(lines)


def page(setting: str, groups: Grouped) -> str:
    parts = [
        "# Benchmark results",
        f"`make bench` wrote this page. {setting}",
        "A ratio is the peer's figure over ours, so more is better.",
        summary(groups),
    ]
    for group, results in groups.items():
        head = [f"| Row | nativeops | {group.peer} | Ratio |", "|---|---:|---:|---:|"]
        if results[0].ideal:
            head = [f"{head[0]} Of the peak |", f"{head[1]}---:|"]
        parts += [f"## {group.name}", group.about, "\n".join([*head, *map(line, results)])]
    return "\n\n".join(parts) + "\n"
