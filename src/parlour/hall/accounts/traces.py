"""Finds every table that names a player, or at which they have spoken."""

from collections.abc import AsyncIterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from parlour.hall.features.talking import speaker_in
from parlour.store import traces
from parlour.store.database import Database

_AT_ONCE = 200


class Trace(NamedTuple):
    """A `Trace` is one table that knows of a player."""

    match_id: str
    speakers: list[str]
    """The words that may stand for them in its chat."""


class _Talk(Struct):
    room: str | None = None
    muted: dict[str, str] = {}


_read_talk = msgspec.json.Decoder(_Talk).decode


async def traces_of(database: Database, holder: str) -> AsyncIterator[Trace]:
    """Reads the terms of every match, a few at a time, and loads no save."""
    last, quoted = "", msgspec.json.encode(holder)
    while glimpses := await database.read(traces.glimpses_after(last, holder, _AT_ONCE)):
        for each in glimpses:
            talk = _read_talk(each.terms)
            speakers = [speaker_in(room, holder) for room in {each.id, talk.room or each.id}]
            has_spoken = any(x in each.speakers or x in talk.muted for x in speakers)
            if each.has_their_seat or has_spoken or quoted in each.terms:
                yield Trace(each.id, speakers)
        last = glimpses[-1].id
