"""Draws results as SVG."""

from __future__ import annotations

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from report import Grouped, mean
from results import Result

OURS, THEIRS = "#c2410c", "#64748b"


def save(figure: Figure, path: Path) -> None:
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "nativeops"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def ratios(groups: Grouped, path: Path) -> None:
    """A bar for each group's mean, and a dot for each of its rows."""
    figure = Figure((8, 1 + 0.36 * len(groups)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Times as fast: a bar is the geometric mean, a dot one row")
    for place, results in enumerate(groups.values()):
        axes.barh(place, mean(results) - 1, 0.6, 1, color=OURS)
        axes.scatter([result.ratio for result in results], [place] * len(results), 8, THEIRS, zorder=2)
    axes.set_yticks(range(len(groups)), [f"{group.name}, against {group.peer}" for group in groups])
    axes.secondary_yaxis("right").set_yticks(range(len(groups)), [f"{mean(rows):.1f}×" for rows in groups.values()])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    save(figure, path)


def time_against_size(results: list[Result], path: Path) -> None:
    """A panel for each op, from rows that are named "op length"."""
    curves: dict[str, dict[int, Result]] = {}
    for result in results:
        op, length = result.row.split()
        curves.setdefault(op, {})[int(length)] = result
    figure = Figure((9, 3), layout="constrained")
    for place, (op, points) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(1, len(curves), place, title=op, xlabel="Elements", ylabel="Seconds")
        axes.loglog(list(points), [point.ours for point in points.values()], color=OURS, label="nativeops")
        axes.loglog(list(points), [point.theirs for point in points.values()], color=THEIRS, label="NumPy")
        axes.legend(frameon=False)
    save(figure, path)
