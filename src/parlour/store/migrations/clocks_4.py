"""Moves a table's clock into the save of each unfinished match that was dealt without one.

The first release kept the clock in the table's terms alone. This works on plain JSON, so that it
stays true however the engine's own types change.
"""

import json
from datetime import datetime, timedelta
from typing import Any

import msgspec

from parlour.store.database import Query, Sql


def rewrite() -> Query[None]:
    unfinished = "status IN ('playing', 'parked') AND save IS NOT NULL"
    for match_id, terms in (yield Sql(f"SELECT id, terms FROM matches WHERE {unfinished}")):
        if (seconds := json.loads(terms).get("clock")) is None:
            continue
        ((stored,),) = yield Sql("SELECT save FROM matches WHERE id = ?", [match_id])
        try:
            save = json.loads(stored)
            if "turns" in save.setdefault("table", {}):
                continue
            clocks = _clocks_in(save, timedelta(seconds=seconds))
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # A damaged save parks its own match, and must not hold up the others.
        save["format"] = max(save["format"], 2)
        save["table"]["turns"] = {"control": {"seconds": seconds}, "clocks": clocks}
        encoded = json.dumps(save, separators=(",", ":"), default=msgspec.to_builtins).encode()
        yield Sql("UPDATE matches SET save = ? WHERE id = ?", [encoded, match_id])


def _clocks_in(save: dict[str, Any], limit: timedelta) -> dict[int, dict[str, Any]]:
    """A seat's clock runs from the start of its oldest public wait, or else of a secret one."""
    clocks: dict[int, dict[str, Any]] = {seat: {"kept": limit} for seat in save["match"]["seats"]}
    waits = [each["request"] for each in save["strands"] if "request" in each]
    for wait in sorted(waits, key=lambda x: (x.get("secret", False), x["opened"]), reverse=True):
        for seat in clocks.keys() & wait["seats"]:
            clocks[seat] |= {
                "opened": wait["opened"],
                "deadline": datetime.fromisoformat(wait["since"]) + limit,
                "secret": wait.get("secret", False),
            }
    return clocks
