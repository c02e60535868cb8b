"""Says what the evidence of one run supports, and what it leaves open.

Seats and moves each get `DOUBT`, shared out among all of them that were compared (Bonferroni's
correction). So a game with nothing wrong gets a false finding in under one playtest in twenty.
"""

from collections.abc import Iterator, Mapping
from math import sqrt
from typing import Any

from parlour.bots.arena import LONGEST_GAME
from parlour.engine import Game, Move, tag_of
from parlour.engine.tools import OpenChoice, by_type_alone
from parlour.kit.playtesting.figures import Json, series_of_effects, within_one
from parlour.kit.playtesting.naming import words_for
from parlour.kit.playtesting.phrases import games, listed, percent, points, span
from parlour.kit.playtesting.plan import Plan, Variant
from parlour.kit.playtesting.players import ROLLOUT
from parlour.kit.playtesting.statistics import chance_of
from parlour.kit.playtesting.tally import Tally
from parlour.wording import words

DOUBT = 0.02
LEAST_EFFECT = 0.02
"""A move that changes the chance of winning by less is not worth a sentence, however sure."""

_MOST_MOVES = 5
_FEWEST_GAMES, _FEWEST_FOR_ONE_MOVE = 20, 200


def findings_of(
    plan: Plan, variant: Variant, game: Game[Any], series: Mapping[str, Tally], run: Json
) -> list[Json]:
    main = series["main"]
    return [
        *_unfinished(main),
        *_advantage(main, run),
        *_strong_and_weak(series[series_of_effects(plan)]),
        *_never_offered(variant, game, series),
    ]


def _unfinished(main: Tally) -> Iterator[Json]:
    of_all = games(main.all.games)
    if count := main.total("ended", "endless"):
        text = f"{count:,} of {of_all} had not ended after {LONGEST_GAME:,} steps."
        yield {"kind": "unfinished", "text": text, "games": count}
    if count := main.total("ended", "stuck"):
        text = f"{count:,} of {of_all} stopped where no bot had a move and no deadline was running."
        yield {"kind": "unfinished", "text": text, "games": count}


def _advantage(main: Tally, run: Json) -> Iterator[Json]:
    """Sets each side against the average side of the same matches."""
    sides, edges = run["teams"] or run["seats"], main.all.edges
    if len(sides) < 2 or not any(edges.values()):
        return
    mean, pooled = sum(x["wins"] for x in sides) / len(sides), sum(edges.values()) / len(sides)
    for side in (pick(sides, key=lambda x: x["wins"]) for pick in (max, min)):
        spread = sqrt(max(edges.get(sides.index(side), 0), pooled))
        z = max(abs(side["wins"] - mean) - 0.5, 0) / spread
        chance = chance_of(z) * (len(sides) if len(sides) > 2 else 1)
        if chance < DOUBT:
            others = (mean * len(sides) - side["wins"]) / (len(sides) - 1) / run["games"]
            what = "team" if run["teams"] else "seat"
            verdict = "has an edge" if side["wins"] > mean else "is at a disadvantage"
            rest = f"the other {what}" if len(sides) == 2 else f"each other {what}, on average"
            text = (
                f"{what.capitalize()} {side[what]} {verdict}. It won {percent(side['share'])} of "
                f"the games ({span(side['interval'])}), against {percent(others)} for {rest}."
            )
            yield {"kind": f"{what}_advantage", "text": text, what: side[what], "p": _p(chance)}
            return


def _strong_and_weak(trials: Tally) -> Iterator[Json]:
    effects = {name: found for name, move in trials.moves.items() if (found := move.effect())}
    sure = [
        name
        for name, effect in effects.items()
        if abs(effect.value) >= LEAST_EFFECT and effect.chance(len(effects)) < DOUBT
    ]
    sure.sort(key=lambda name: (-abs(effects[name].value), name))
    strong = [name for name in sure if effects[name].value > 0]
    # Beside a strong move every other looks a little weak, which would be no news.
    best = {name[0]: effects[name].value for name in reversed(strong)}
    weak = [name for name in sure if -effects[name].value > 1.25 * best.get(name[0], 0)]
    for name in [*strong[:_MOST_MOVES], *weak[:_MOST_MOVES]]:
        effect, (took, passed) = effects[name], trials.moves[name].shares
        is_shared = sum(other[2] == name[2] for other in trials.moves) > 1
        where = f" at the wait “{name[0]}”" if is_shared else ""
        text = (
            f"“{name[2]}” is {'strong' if name in strong else 'weak'}{where}. "
            f"Seats that took it at random won {percent(took or 0)} of the time, against "
            f"{percent(passed or 0)} for those that were offered it and passed it over: "
            f"{points(effect.value)} points ({span(within_one(effect), points)})."
        )
        yield {
            "kind": "dominant_move" if name in strong else "weak_move",
            "text": text,
            "wait": name[0],
            "move": name[2],
            "p": _p(effect.chance(len(effects))),
        }


def _never_offered(
    variant: Variant, game: Game[Any], series: Mapping[str, Tally]
) -> Iterator[Json]:
    """The moves that might have been are known from the types of move, and from `actions`."""
    main = series["main"]
    if main.all.games - main.total("ended", "crashed") < _FEWEST_GAMES:
        return
    seen = [name for each in series.values() for name in each.moves]
    kinds, said = {kind for _, kind, _ in seen}, {text for _, _, text in seen}
    # A type whose moves were counted together may have had any of them.
    lumped = {kind for _, kind, text in seen if text == words(kind) or text.endswith("others)")}
    missing: list[str] = []
    for kind in game.moves:
        if (tag := tag_of(kind)) in lumped or not _is_asked(kind, game):
            continue
        if tag not in kinds:
            missing += [words(tag)] * (tag not in {*variant.unlisted, *main.all.unlisted})
        elif main.all.games >= _FEWEST_FOR_ONE_MOVE:
            known = [
                *map(words_for, _known(kind, game)),
                *(x for of, x in variant.refused if of == tag),
            ]
            missing += [each for each in known if each not in said]
    if missing := [*dict.fromkeys(missing)]:
        names = listed([f"“{each}”" for each in missing])
        verb = "was" if len(missing) == 1 else "were"
        text = f"{names} {verb} never offered in {games(main.all.games)}."
        yield {"kind": "never_offered", "text": text, "moves": missing}


def _known(kind: type[Move], game: Game[Any]) -> list[Move]:
    choices = [OpenChoice.of(move) for move in game.actions or () if type(move) is kind]
    # An open action stands for more than any one wait could offer, so it promises nothing.
    whole = [kind(**choice.fields) for choice in choices if not choice.open]
    return whole if choices else ((every := by_type_alone(kind)) and every.every()) or []


def _is_asked(kind: type, game: Game[Any]) -> bool:
    """A class that only serves as the base of other moves is no move."""
    return not any(other is not kind and issubclass(other, kind) for other in game.moves)


def _p(chance: float) -> float:
    return float(f"{chance:.2g}")


def notes_of(
    plan: Plan, variant: Variant, game: Game[Any], series: Mapping[str, Tally], run: Json
) -> list[str]:
    """Gives the limits of a run: what it was too small to tell, and what it could not try."""
    notes, kinds = [], {each["kind"] for each in run["findings"]}
    sides = run["teams"] or run["seats"]
    is_decided = any(side["wins"] for side in sides)
    if len(sides) > 1 and is_decided and not kinds & {"seat_advantage", "team_advantage"}:
        reach = max(side["interval"][1] - side["interval"][0] for side in sides) / 2
        what = "team" if run["teams"] else "seat"
        notes.append(
            f"There were too few games to tell whether a {what} has an edge: each share is known "
            f"only to within {reach * 100:.0f} points."
            if reach > 0.05
            else f"No {what} showed an edge. Each share is known to ±{reach * 100:.1f} points."
        )
    if is_decided and (run["crashed"] or run["unfinished"]):
        notes.append(
            "Nobody wins a game that crashes or does not end. If one side would have won more of "
            "those, the shares and the worths are skewed."
        )
    choices = [move for move in series["main"].moves.values() if move.offered > move.forced]
    widths = [x["effect"]["interval"] for x in run["moves"] if x["effect"]]
    unsure = len(choices) - sum(high - low < 0.2 for low, high in widths)
    if choices and not is_decided:
        notes.append("Nobody won a game, so nothing can be said of which seats or moves win.")
    elif unsure > 0:
        notes.append(
            f"There were too few games to tell the worth of {unsure:,} of the {len(choices):,} "
            "moves to within 10 points."
        )
    if plan.is_random and (better := [*game.bots, *[ROLLOUT] * bool(game.rollout)]):
        notes.append(f"Random play may hide what good play would find. Try --bot {better[0]}.")
    if spot := series["main"].all.blind_spot or series["skill"].all.blind_spot:
        notes.append(
            f"`search` moved at random wherever it could not see {spot}, since the game has no "
            "`resample`."
        )
    notes += [plan.why_no_skill] if plan.why_no_skill else []
    offered = {kind for _, kind, _ in series["main"].moves}
    kinds = {*variant.unlisted, *series["main"].all.unlisted} - offered
    if unlisted := [f"“{words(kind)}”" for kind in sorted(kinds)]:
        notes.append(f"The rules list no moves for {listed(unlisted)}, so those were not measured.")
    return notes
