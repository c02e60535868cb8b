"""Turns one variant's tallies into the figures of its run, as JSON."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from parlour.bots.arena import wilson_interval
from parlour.kit.playtesting.leads import TENTHS
from parlour.kit.playtesting.plan import Plan
from parlour.kit.playtesting.players import name_of
from parlour.kit.playtesting.statistics import Estimate, quantile
from parlour.kit.playtesting.tally import Tally

Json = dict[str, Any]


def figures_of(plan: Plan, series: Mapping[str, Tally]) -> Json:
    main = series["main"]
    whole, games = main.all, main.all.games
    return {
        "games": games,
        "draws": main.total("ended", "drawn"),
        "unfinished": main.total("ended", "endless") + main.total("ended", "stuck"),
        "crashed": main.total("ended", "crashed"),
        "seats": [
            {"seat": seat, **_share(main.total("seat", seat), games)} for seat in range(whole.seats)
        ],
        "teams": [
            {"team": name, "seats": seats, **_share(main.total("side", at), games)}
            for at, (name, seats) in enumerate(whole.teams.items())
        ],
        "bots": [
            {"bot": name_of(bot), **_bounded(main.averages["bot", at].ratio())}
            for at, bot in enumerate(plan.bots)
            if len(plan.bots) > 1 and plan.bots.index(bot) == at
        ],
        "length": _spread(main.averages["length", ""].ratio(), whole.lengths),
        "margin": _spread(main.averages["margin", ""].ratio(), whole.margins)
        if whole.margins
        else None,
        "endings": [
            {"outcome": outcome, "move": move or None, "event": event or None, "games": count}
            for (outcome, move, event), count in sorted(whole.endings.items(), key=_most_first)
        ],
        "waits": _waits(main),
        "moves": _moves(main, series[series_of_effects(plan)]),
        "lead": _lead(main),
        "skill": _skill(plan, series["skill"]),
        "counts": _means(main, "own"),
        "events": _means(main, "event"),
        "matches": _matches(main),
    }


def series_of_effects(plan: Plan) -> str:
    """Gives the series in which moves are made at random, and so show what they are worth."""
    return "main" if plan.is_random else "trials"


def within_one(effect: Estimate) -> list[float]:
    """Gives the interval of a difference between two shares, which cannot pass 100 points."""
    return [min(max(end, -1), 1) for end in effect.interval or (-1, 1)]


def _most_first(pair: tuple[Any, int]) -> tuple[int, Any]:
    return -pair[1], pair[0]


def _share(wins: int, games: int) -> Json:
    return {"wins": wins, "share": wins / games, "interval": [*wilson_interval(wins, games)]}


def _bounded(share: Estimate, games: float = 0) -> Json:
    """Gives a share with an interval that is never narrower than Wilson's for so many games."""
    games = games or max(share.batches, 1) * (share.error == 0)
    low, high = share.interval or (0, 1)
    if games:
        least, most = wilson_interval(round(share.value * games), round(games))
        low, high = min(low, least), max(high, most)
    return {"share": round(share.value, 4), "interval": [max(low, 0), min(high, 1)]}


def _spread(mean: Estimate, counts: Counter[Any]) -> Json:
    return {
        **(mean.as_json() if counts else {"mean": None, "interval": None}),
        **{f"p{each}": quantile(counts, each / 100) for each in (10, 50, 90)},
        "counts": [[value, games] for value, games in sorted(counts.items())],
    }


def _waits(main: Tally) -> list[Json]:
    asked: Counter[str] = Counter()
    forced: Counter[str] = Counter()
    for (wait, _, _), move in main.moves.items():
        asked[wait] += move.taken
        forced[wait] += move.forced
    return [
        {
            "wait": wait,
            "per_game": round(times / main.all.games, 4),
            "choices": round(main.all.options[wait] / times, 4),
            "forced": round(forced[wait] / times, 4),
        }
        for wait, times in sorted(asked.items(), key=_most_first)
        if times
    ]


def _moves(main: Tally, trials: Tally) -> list[Json]:
    moves = []
    for name in sorted({*main.moves, *trials.moves}):
        seen, tried = main.moves.get(name), trials.moves.get(name)
        effect = tried.effect() if tried else None
        won = seen.shares[0] if seen else None
        moves.append(
            {
                "wait": name[0],
                "type": name[1],
                "move": name[2],
                "offered": seen.offered if seen else 0,
                "taken": seen.taken if seen else 0,
                "takers_won": None if won is None else round(won, 4),
                "effect": effect
                and {"change": round(effect.value, 4), "interval": within_one(effect)},
            }
        )
    return moves


def _lead(main: Tally) -> Json | None:
    changes = main.averages["lead", "changes"]
    if not (games := round(changes.totals[1])):
        return None
    return {
        "games": games,
        "changes": changes.ratio().as_json(),
        "settled": main.averages["lead", "settled"].ratio().as_json(),
        "winner_led": [
            {"at": tenth / 10, **_share(main.total("led", tenth), games)} for tenth in TENTHS
        ],
    }


def _skill(plan: Plan, skill: Tally) -> Json | None:
    strong, weak = (skill.averages["bot", at] for at in (0, 1))
    if not strong.totals[1] or not weak.totals[1]:
        return None
    sides = [
        {"bot": name, **_bounded(sums.ratio(), min(sums.totals[1], skill.all.games))}
        for name, sums in [(name_of(plan.stronger), strong), ("random", weak)]
    ]
    return {"games": skill.all.games, "stronger": sides[0], "weaker": sides[1]}


def _means(main: Tally, kind: str) -> list[Json]:
    names = sorted(str(name) for each, name in main.averages if each == kind)
    return [{"name": name, **main.averages[kind, name].ratio().as_json()} for name in names]


def _matches(main: Tally) -> list[Json]:
    """Names the matches that are worth a look, each by its index and the figure that marks it."""
    whole = main.all
    found: dict[str, tuple[float | None, int]] = {}
    if lengths := whole.lengths:
        picks = {
            "typical": quantile(lengths, 0.5),
            "longest": max(lengths),
            "shortest": min(lengths),
        }
        found = {kind: (moves, whole.first_of_length[moves]) for kind, moves in picks.items()}
    for kind in ("widest_margin", "greatest_comeback"):
        if kind in whole.extremes:
            found[kind] = round(whole.extremes[kind][0], 4), whole.extremes[kind][1]
    if -1 in whole.first_of_length:
        found["unfinished"] = None, whole.first_of_length[-1]
    return [
        {"kind": kind, "index": index, "value": value} for kind, (value, index) in found.items()
    ]
