"""Figures as Markdown, and their places in the page of results."""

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


def write_section(page: Path, section: str, text: str) -> None:
    """Replaces what lies between the section's two marks."""
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    before = page.read_text(encoding="utf-8")
    between = re.compile(f"{start}.*?{end}", re.DOTALL)
    after, found = between.subn(lambda _: f"{start}\n{text}\n{end}", before)
    if found != 1:
        raise ValueError(f"{page} should have one place marked {start} and {end}.")
    page.write_text(after, encoding="utf-8")
