"""Holds each finished match's standings, chips and ratings against `faults/model.py`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from faults import model
from faults.notes import Json, Notes
from parlour import Game, Result
from parlour.store.database import Query, Sql


class Sitting(NamedTuple):
    """A sitting is one seat of one match, as it is stored."""

    holder: str | None
    is_player: int
    stake: int
    payout: int
    outcome: str


@dataclass
class Ending:
    """An ending is all that is stored of how one match came out."""

    id: str
    game: str
    status: str
    terms: Json
    result: Result | None
    seats: dict[int, Sitting] = field(default_factory=dict)
    cashed_out: dict[int, Sitting] = field(default_factory=dict)
    paid: Counter[str] = field(default_factory=Counter)
    """By player, the payouts in the ledger."""
    nets: Counter[str] = field(default_factory=Counter)
    """By player, the sum of all their rows in the ledger."""
    moved: set[int] = field(default_factory=set)
    had_newcomers: bool = False
    ratings: dict[str, tuple[model.Rated, model.Rated]] = field(default_factory=dict)
    """By player, before the match and after it."""

    @property
    def standings(self) -> list[Json]:
        return self.terms.get("standings", [])

    @property
    def teams(self) -> dict[int, str]:
        """By seat, the team that its player was told that they were in."""
        sides = self.terms.get("sides", {})
        return {n: sides[x.holder]["team"] for n, x in self.seats.items() if x.holder in sides}


def read_endings() -> Query[list[Ending]]:
    endings = {}
    rows = yield Sql("SELECT id, game, status, terms, result FROM matches")
    for match_id, game, status, terms, result in rows:
        result = result and msgspec.json.decode(result, type=Result)
        endings[match_id] = Ending(match_id, game, status, json.loads(terms), result)
    columns = "match_id, seat, holder, is_player, stake, payout"
    for match_id, seat, *rest in (yield Sql(f"SELECT {columns}, outcome FROM seats")):
        endings[match_id].seats[seat] = Sitting(*rest)
    for match_id, seat, *rest in (yield Sql(f"SELECT {columns}, 'cashed_out' FROM cash_outs")):
        endings[match_id].cashed_out[seat] = Sitting(*rest)
    rows = yield Sql("SELECT match_id, account, amount, reason FROM ledger")
    for match_id, account, amount, reason in rows:
        if match_id and account.startswith("player:"):
            player_id = account.removeprefix("player:")
            endings[match_id].nets[player_id] += amount
            endings[match_id].paid[player_id] += amount * (reason == "payout")
    # Every person's move has a key, and no move by a bot or a clock has one.
    query = "SELECT match_id, seat FROM log WHERE kind = 'move' AND move_key IS NOT NULL"
    for match_id, seat in (yield Sql(query)):
        endings[match_id].moved.add(seat)
    for (match_id,) in (yield Sql("SELECT match_id FROM log WHERE kind = 'join'")):
        endings[match_id].had_newcomers = True
    latest = defaultdict(model.Rated)
    query = "SELECT match_id, game, player_id, matches, rating FROM rating_changes ORDER BY matches"
    for match_id, game, player_id, *after in (yield Sql(query)):
        endings[match_id].ratings[player_id] = latest[game, player_id], model.Rated(*after)
        latest[game, player_id] = model.Rated(*after)
    return [*endings.values()]


def judge_endings(
    endings: list[Ending], notes: Notes, games: Mapping[str, Game[Any]], counts: Counter[str]
) -> Iterator[str]:
    """Gives the problems, and adds what it judged to `counts`."""
    for ending in endings:
        lines, due = {}, {}
        if ending.result is not None:
            left = {x["seat"]: x["left"] for x in ending.standings if "left" in x}
            lines = _lines(ending, ending.result, left)
            stakes = {number: seat.stake for number, seat in ending.seats.items()}
            due = model.payouts(ending.result, stakes, lines, left)
            counts["pots passed on"] += any(due[n] > ending.result.payouts.get(n, 0) for n in due)
            counts["team matches"] += bool(ending.teams)
            yield from _standings(ending, lines)
        elif ending.status == "done":
            counts["refunds"] += sum(seat.stake > 0 for seat in ending.seats.values())
            yield from _refunds(ending)
        yield from _payouts(ending, due)
        if shown := notes.results.get(ending.id):
            yield from _shown(ending, msgspec.convert(shown, Result, str_keys=True), lines, due)
        is_rated = _is_rated(ending, games[ending.game], notes)
        counts["rated matches"] += bool(ending.ratings)
        yield from _ratings(ending, lines if is_rated else {})


def _lines(ending: Ending, result: Result, left: model.Left) -> dict[int, model.Line]:
    if ending.teams:
        return model.team_standings(result, ending.teams, left)
    if result.winners or result.places or ending.game not in ("holdem", "cash"):
        return model.standings(result, {*ending.seats, *result.scores, *result.winners}, left)
    sittings = sorted((ending.cashed_out | ending.seats).items())
    last_seats = {sitting.holder: number for number, sitting in sittings}
    nets = {number: ending.nets[holder] for holder, number in last_seats.items()}
    return model.cash_standings(nets, ending.cashed_out)


def _standings(ending: Ending, lines: dict[int, model.Line]) -> Iterator[str]:
    stored = {x["seat"]: (x["place"], x["outcome"]) for x in ending.standings}
    if stored != lines or any(x.outcome != lines[n].outcome for n, x in ending.seats.items()):
        yield f"Wrong standings: match {ending.id} should have ended as {lines}."


def _refunds(ending: Ending) -> Iterator[str]:
    """A match with no result leaves everyone as they were, but for what a cash table paid out."""
    if not ending.cashed_out and any(ending.nets.values()):
        yield f"Wrong refund: match {ending.id} had no result, and moved {dict(ending.nets)}."


def _payouts(ending: Ending, due: dict[int, int]) -> Iterator[str]:
    owed = Counter({x.holder: due.get(n, 0) for n, x in ending.seats.items() if x.is_player})
    if owed != ending.paid:
        owed_chips, paid_chips = [*(+owed).values()], [*(+ending.paid).values()]
        yield f"Wrong payout: match {ending.id} owed {owed_chips}, and paid {paid_chips}."


def _shown(
    ending: Ending, shown: Result, lines: dict[int, model.Line], due: dict[int, int]
) -> Iterator[str]:
    winners = {seat for seat, line in lines.items() if line.outcome == "won"}
    told = set(shown.winners), Counter(shown.payouts), shown.scores, shown.rake
    if not (result := ending.result) or told != (winners, Counter(due), result.scores, result.rake):
        yield f"Match {ending.id} was shown with another result than it had."


def _is_rated(ending: Ending, game: Game[Any], notes: Notes) -> bool:
    are_signed_in = all(seat.holder in notes.signed_in for seat in ending.seats.values())
    has_changed = ending.had_newcomers or ending.cashed_out
    return game.rated and not game.hosted and are_signed_in and not has_changed


def _ratings(ending: Ending, lines: dict[int, model.Line]) -> Iterator[str]:
    """Each match is judged from the ratings that were stored just before it."""
    holders = {number: seat.holder or "" for number, seat in ending.seats.items()}
    unrated = model.Rated(), None
    before = {n: ending.ratings.get(holder, unrated)[0] for n, holder in holders.items()}
    rated = model.ratings(before, lines, ending.moved, ending.teams)
    right = {holders[n]: after for n, after in rated.items()}
    if (stored := {each: after for each, (_, after) in ending.ratings.items()}) != right:
        yield f"Wrong ratings: match {ending.id} should have left {right}, and left {stored}."
