"""Puts a playtest's report together, as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from parlour.engine import Game
from parlour.kit.playtesting.batches import script_of
from parlour.kit.playtesting.comparing import changes_of
from parlour.kit.playtesting.figures import Json, figures_of
from parlour.kit.playtesting.findings import findings_of, notes_of
from parlour.kit.playtesting.phrases import games
from parlour.kit.playtesting.plan import Plan, Series
from parlour.kit.playtesting.players import name_of
from parlour.kit.playtesting.tally import Tallies
from parlour.kit.testing.faults import nearby

FORMAT = 1
"""The version of the JSON's layout. A new key does not raise it."""

_SERIES: tuple[Series, ...] = "main", "trials", "skill"


def report_of(plan: Plan, rules: Sequence[Game[Any]], tallies: Tallies) -> Json:
    """Gives the report on what has been played, which must be at least one batch."""
    runs = []
    for at, (variant, game) in enumerate(zip(plan.variants, rules, strict=True)):
        series = tallies.runs[at]
        run = {"label": variant.label, "options": variant.wishes.options}
        run |= figures_of(plan, series)
        run["findings"] = [
            *_crashes(plan, tallies, at),
            *findings_of(plan, variant, game, series, run),
        ]
        run["notes"] = notes_of(plan, variant, game, series, run)
        labels = [plan.variants[0].label, variant.label][:: -1 if variant.is_the_copy else 1]
        run["compared"] = {"from": labels[0], "to": labels[1]} if at else None
        run["changes"] = changes_of(plan, tallies, at) if at else []
        runs.append(run)
    played = sum(tally.all.games for series in tallies.runs for tally in series.values())
    return {
        "format": FORMAT,
        "game": rules[0].name,
        "title": rules[0].title,
        "seed": plan.seed,
        "bots": [*map(name_of, plan.bots)],
        "trials": tallies.runs[0]["trials"].all.games,
        "interrupted": played < plan.matches,
        "runs": runs,
    }


def _crashes(plan: Plan, tallies: Tallies, at: int) -> Iterator[Json]:
    source, told = plan.variants[at].source, set()
    named = repr(nearby(source.name)) if source.name else "game"
    for series in _SERIES:
        whole = tallies.runs[at][series].all
        for place, crash in whole.crashes.items():
            if place in told:
                continue
            told.add(place)
            among = games(whole.games) + ("" if series == "main" else f" of the {series} series")
            yield {
                "kind": "crash",
                "text": f"{crash.games:,} of {among} failed. {crash.message}",
                "games": crash.games,
                "series": series,
                "index": crash.index,
                "detail": crash.detail,
                "replay": script_of(plan, crash.index, at, series).as_python(named),
            }
