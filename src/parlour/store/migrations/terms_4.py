"""Adds to stored tables' terms what version 4 of the database expects to find there.

It works on plain JSON, so that it stays true however the hall's own types change.
"""

from collections import Counter
from typing import Any

import msgspec

from parlour.store.database import Query, Sql

_MOST_FORMER = 200
_NO_LIMIT = 10**12


def rewrite() -> Query[None]:
    concerned = yield Sql(
        "SELECT id FROM matches WHERE status <> 'done' UNION SELECT match_id FROM cash_outs"
        " UNION SELECT match_id FROM rooms WHERE maker IS NOT NULL"
    )
    for (match_id,) in concerned:
        found = yield Sql("SELECT game, status, terms FROM matches WHERE id = ?", [match_id])
        for game, status, stored in found:
            terms = msgspec.json.decode(stored)
            yield from _turn_keys_into_receipts(match_id, game, terms)
            yield from _note_a_standing_host(match_id, terms)
            yield from _add_up_cash_outs(match_id, terms)
            if not terms.pop("limited", False) and status != "done":
                terms["largest_match_kb"] = _NO_LIMIT  # It began before there was any.
            if status != "done":
                terms["largest_view"] = terms["most_listed"] = _NO_LIMIT
            if status in ("playing", "parked") and terms.get("ratings"):
                yield from _note_who_has_not_moved(match_id, terms)
            if status != "done" and (earlier := terms.pop("rematch_of", None)):
                terms |= {"number": 1, "follows": [earlier]}
                yield from _offer_at(earlier, match_id, game, terms)
            if terms != msgspec.json.decode(stored):
                encoded = msgspec.json.encode(terms)
                yield Sql("UPDATE matches SET terms = ? WHERE id = ?", [encoded, match_id])


def _turn_keys_into_receipts(match_id: str, game: str, terms: dict[str, Any]) -> Query[None]:
    for holder, key in terms.pop("keys", {}).items():
        yield Sql(
            "INSERT INTO receipts VALUES (?, 'quick', ?, ?, ?) ON CONFLICT DO NOTHING",
            [holder, key, ascii(game), match_id],
        )


def _offer_at(earlier: str, match_id: str, game: str, later: dict[str, Any]) -> Query[None]:
    """Turns a finished table's offer of a rematch into the offer of its room's next table."""
    for (stored,) in (yield Sql("SELECT terms FROM matches WHERE id = ?", [earlier])):
        terms = msgspec.json.decode(stored)
        terms["next"] = match_id
        terms["offer"] = {
            "match_id": match_id,
            "version": [1, 0],
            "game": game,
            "stake": later.get("stake", 0),
            "by": later.get("made_by"),
            "by_name": terms.pop("rematch_by", None) or later.get("maker_name", ""),
            "playing": terms.pop("rematch_for", None),
        }
        yield Sql(
            "UPDATE matches SET terms = ? WHERE id = ?", [msgspec.json.encode(terms), earlier]
        )


def _note_a_standing_host(match_id: str, terms: dict[str, Any]) -> Query[None]:
    if (yield Sql("SELECT 1 FROM rooms WHERE match_id = ? AND maker IS NOT NULL", [match_id])):
        terms["host_stood"] = True


def _add_up_cash_outs(match_id: str, terms: dict[str, Any]) -> Query[None]:
    """A practice table's cash-outs were stored without their chips, so they cannot be added up."""
    rows = yield Sql(
        "SELECT seat, holder, name, stake, payout FROM cash_outs WHERE match_id = ? ORDER BY seat",
        [match_id],
    )
    if terms.get("practice") or "former" not in terms:
        return
    latest, earlier = {each["seat"]: each for each in terms["former"]}, []
    nets: Counter[object] = Counter()
    for seat, holder, name, stake, payout in rows:
        former = latest.get(seat)
        if former is None:
            former = {"seat": seat, "holder": holder, "name": name, "chips": payout}
            earlier.append(former)
        nets[holder or seat] += payout - stake
        former["net"] = nets[holder or seat]
    terms["former"] = [*earlier, *latest.values()][-_MOST_FORMER:]


def _note_who_has_not_moved(match_id: str, terms: dict[str, Any]) -> Query[None]:
    rows = yield Sql(
        "SELECT seat FROM seats WHERE match_id = ? AND seat NOT IN"
        " (SELECT seat FROM log WHERE match_id = ? AND kind = 'move') ORDER BY seat",
        [match_id, match_id],
    )
    if rows:
        terms["unmoved"] = [seat for (seat,) in rows]
