"""Figures as Markdown, and their places in the page of results and in the README."""

import math
import re
import statistics
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from benchmarks.installing import Missing

T = TypeVar("T")


def interleave(
    work: Mapping[str, Callable[[], T]], repeats: int
) -> tuple[dict[str, list[T]], list[str]]:
    """Runs each in turn, so that a drift in the machine's speed falls on all alike.

    Gives the results by name, and a sentence for each that could not run here.
    """
    results: dict[str, list[T]] = {name: [] for name in work}
    skipped = []
    for repeat in range(1, repeats + 1):
        for name in list(results):
            print(f"{name} ({repeat} of {repeats})", file=sys.stderr)
            try:
                results[name].append(work[name]())
            except Missing as reason:
                skipped.append(f"Skipped: {name}, as {reason}.")
                del results[name]
    return results, skipped


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def middle(values: Iterable[float]) -> str:
    return figure(statistics.median(values))


def spread(values: Iterable[float]) -> str:
    """The median, and the range if there is more than one value."""
    least, *others = ordered = sorted(values)
    return middle(ordered) + (f" ({figure(least)}–{figure(others[-1])})" if others else "")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], notes: Sequence[str] = ()) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heads, *rows)]
    lines.insert(1, "|---" * len(heads) + "|")
    return "\n\n".join(["\n".join(lines), *notes])


def _split(page: Path, section: str) -> list[str]:
    """The page's text before, between and after the section's two marks."""
    start, end = f"<!-- {section} -->\n", f"\n<!-- /{section} -->"
    parts = re.split(f"(?<={start})(.*?)(?={end})", page.read_text("utf-8"), flags=re.DOTALL)
    if len(parts) != 3:
        raise ValueError(f"{page} should have one place marked {start.strip()} and {end.strip()}.")
    return parts


def read_section(page: Path, section: str) -> str:
    return _split(page, section)[1]


def write_section(page: Path, section: str, text: str) -> None:
    """Replaces what lies between the section's two marks."""
    before, _, after = _split(page, section)
    page.write_text(before + text + after, encoding="utf-8")


def headlines(page: Path) -> str:
    """The README's figures. They are taken from the page of results, so the two cannot differ."""
    network = read_section(page, "network")
    heads, *rows = (line[2:-2].split(" | ") for line in network.splitlines() if line[:2] == "| ")
    shown = ["Server", "Moves/s", "p99, ms"]
    medians = [[row[heads.index(head)].partition(" (")[0] for head in shown] for row in rows]
    conditions = network.rpartition("|")[2].split()
    return table(shown, medians, [" ".join(conditions)])
