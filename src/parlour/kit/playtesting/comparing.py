"""Sets a variant against the first one, on the same deals, and says what changed and how surely."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from parlour.kit.playtesting.figures import Json, series_of_effects
from parlour.kit.playtesting.phrases import number, percent, points, signed, span
from parlour.kit.playtesting.plan import Plan
from parlour.kit.playtesting.players import name_of
from parlour.kit.playtesting.statistics import Estimate
from parlour.kit.playtesting.tally import Measure, Tallies, Tally
from parlour.wording import words

DOUBT = 0.05
"""The chance that any change is called sure, where the variants do not differ."""

_NAMES: dict[Measure, tuple[str, bool]] = {
    ("ended", "drawn"): ("The share of draws", True),
    ("ended", "endless"): ("The share of games that did not end", True),
    ("ended", "stuck"): ("The share of games that got stuck", True),
    ("ended", "crashed"): ("The share of games that crashed", True),
    ("length", ""): ("The mean length in moves", False),
    ("margin", ""): ("The mean margin", False),
    ("lead", "changes"): ("The mean number of changes of lead", False),
    ("lead", "settled"): ("The part of a game before the winner is settled", True),
}
"""What each measure is called, and whether it is a share."""


class _Change(Struct):
    kind: str
    name: str
    is_a_share: bool
    before: float
    after: float
    difference: Estimate


def changes_of(plan: Plan, tallies: Tallies, at: int) -> list[Json]:
    """Gives every measure that was compared, and of the moves those whose worth surely changed."""
    changes = [*_paired(plan, tallies, at), *_of_moves(plan, tallies, at)]
    if plan.variants[at].is_the_copy:
        changes = [*map(_reversed, changes)]
    among = len(changes) * (len(plan.variants) - 1)
    written = [_as_json(change, change.difference.chance(among)) for change in changes]
    return [each for each in written if each["sure"] or each["kind"] != "move"]


def _reversed(change: _Change) -> _Change:
    difference = replace(change.difference, value=-change.difference.value)
    return replace(change, before=change.after, after=change.before, difference=difference)


def _paired(plan: Plan, tallies: Tallies, at: int) -> Iterator[_Change]:
    first, this, paired = tallies.runs[0]["main"], tallies.runs[at]["main"], tallies.paired[at]
    order = ["side", "bot", "ended", "length", "margin", "lead", "own", "event"]
    measures = [each for each in paired if each[0] in order]
    for measure in sorted(measures, key=lambda each: (order.index(each[0]), each[1])):
        named, (after, these, before, those) = _named(plan, first, measure), paired[measure].totals
        if named and these and those:
            difference = paired[measure].difference()
            if measure[0] != "side" or this.all.seats == first.all.seats:
                yield _Change(measure[0], *named, before / those, after / these, difference)


def _named(plan: Plan, first: Tally, measure: Measure) -> tuple[str, bool] | None:
    match measure:
        case "side", int(side):
            teams = [*first.all.teams]
            who = f"Team {teams[side]}" if side < len(teams) else f"Seat {side}"
            return f"{who}'s share of wins", True
        case "bot", int(bot):
            return f"The share of wins for {name_of(plan.bots[bot])}", True
        case "own", str(name):
            return f"The mean of “{name}”", False
        case "event", str(name):
            return f"The number of “{words(name)}” events in a game", False
    return _NAMES.get(measure)


def _of_moves(plan: Plan, tallies: Tallies, at: int) -> Iterator[_Change]:
    """Two versions of a match soon offer different moves, so these are compared without pairing."""
    first, this = (tallies.runs[each][series_of_effects(plan)].moves for each in (0, at))
    for name in sorted(first.keys() & this.keys()):
        if (before := first[name].effect()) and (after := this[name].effect()):
            about = f"The worth of “{name[2]}”"
            yield _Change("move", about, True, before.value, after.value, after.minus(before))


def _as_json(change: _Change, chance: float) -> Json:
    write = points if change.kind == "move" else percent if change.is_a_share else number
    by = points if change.is_a_share else signed
    difference, is_sure = change.difference, chance < DOUBT
    size = (
        f"{by(difference.value)}{' points' * change.is_a_share} ({span(difference.interval, by)})"
    )
    verb = "went" if not is_sure else "rose" if difference.value > 0 else "fell"
    text = f"{change.name} {verb} from {write(change.before)} to {write(change.after)}: {size}."
    return {
        "kind": change.kind,
        "name": change.name,
        "is_a_share": change.is_a_share,
        "before": round(change.before, 4),
        "after": round(change.after, 4),
        **difference.as_json("change"),
        "p": float(f"{chance:.2g}"),
        "sure": is_sure,
        "text": text if is_sure else f"{text} That may be chance.",
    }
