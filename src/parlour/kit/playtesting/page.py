"""Draws a report as one page of charts. Its bars are HTML, so that they fit any width."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from parlour.kit.playtesting import phrases
from parlour.kit.playtesting.summary import how_it_was_played
from parlour.wording import words

_BARS = 24
_SHOWN_AT_EACH_END = 7

_OUTCOMES = {
    "won": "Won",
    "shared": "A shared win",
    "drawn": "Drawn",
    "lost": "Lost",
    "endless": "Did not end",
    "stuck": "Got stuck",
    "crashed": "Crashed",
}


def page_of(
    report: Mapping[str, Any], *, on_workbench: bool = False, is_stale: bool = False
) -> str:
    """Gives the page. On the workbench of `parlour dev`, it has buttons that open its matches."""
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    writers = phrases.percent, phrases.points, phrases.number, phrases.signed, phrases.games
    helpers = words, phrases.span, phrases.mostly, histogram, by_wait, reach_of, ends_of
    pages.globals |= {each.__name__: each for each in (*writers, *helpers)}
    pages.globals |= {"outcomes": _OUTCOMES, "on_workbench": on_workbench, "is_stale": is_stale}
    return pages.get_template("page.html").render(report=report, how=how_it_was_played(report))


def histogram(spread: Mapping[str, Any], spreads: Sequence[Mapping[str, Any]]) -> list[Any]:
    """Gives `(from, to, games, is the middle)` for each bar, on an axis that fits all `spreads`."""
    values = [value for each in spreads if each for value, _ in each["counts"]]
    least, most = min(values), max(values)
    are_whole = all(value == int(value) for value in values)
    width = _round_up(max((most - least) / _BARS, 1 if are_whole else 1e-6))
    first = floor(least / width + 1e-9)
    bars = [0] * (floor(most / width + 1e-9) - first + 1)
    for value, games in spread["counts"]:
        bars[floor(value / width + 1e-9) - first] += games
    middle = floor(spread["p50"] / width + 1e-9) - first

    def label(at: int) -> tuple[str, str]:
        start = (first + at) * width
        return phrases.number(start), phrases.number(start + width - are_whole)

    return [(*label(at), games, at == middle) for at, games in enumerate(bars)]


def _round_up(size: float) -> float:
    """Gives the next of 1, 2, 5, 10 and so on."""
    unit = 10.0 ** floor(log10(size))
    return next(unit * each for each in (1, 2, 5, 10) if unit * each >= size)


def by_wait(moves: Sequence[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    """Gives each wait's moves, from the strongest to the weakest, and then those not judged."""
    waits = defaultdict(list)
    for move in sorted(moves, key=lambda x: -x["effect"]["change"] if x["effect"] else 2):
        waits[move["wait"]].append(move)
    return dict(sorted(waits.items(), key=lambda pair: -sum(x["taken"] for x in pair[1])))


def ends_of(moves: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Gives the moves to chart: all if they are few, or else those most surely strong or weak."""
    judged = [move for move in moves if move["effect"]]
    if len(judged) <= 2 * _SHOWN_AT_EACH_END + 4:
        return judged
    best = sorted(judged, key=lambda x: -x["effect"]["interval"][0])[:_SHOWN_AT_EACH_END]
    worst = sorted(judged, key=lambda x: x["effect"]["interval"][1])[:_SHOWN_AT_EACH_END]
    return [move for move in judged if move in best or move in worst]


def reach_of(intervals: Sequence[Sequence[float] | None]) -> float:
    """Gives how far to each side of zero an axis must go to hold these, in steps of 5 points."""
    furthest = max((abs(end) for each in intervals for end in each or ()), default=0)
    return max(ceil(furthest * 20), 1) / 20
