"""What the clients were told. They keep it themselves, and it is never read from a server."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]


class Sent(NamedTuple):
    game: str
    match_id: str
    seat: int
    key: str
    move: Json | None
    """None for an undo."""


class Hop(NamedTuple):
    """The race's protocol has no keys, so a move that got no answer may or may not stand."""

    move: Json
    acknowledged: bool


@dataclass
class Notes:
    acknowledged: list[Sent] = field(default_factory=list)
    hops: dict[str, list[Hop]] = field(default_factory=lambda: defaultdict(list))
    """By racer, in order."""
    furthest: dict[str, int] = field(default_factory=dict)
    """By match, the highest step that anyone was shown."""
    results: dict[str, Json] = field(default_factory=dict)
    right_answers: set[str] = field(default_factory=set)
    """The keys under which a quiz's phones sent a right answer."""
    chips: dict[str, int] = field(default_factory=dict)
    """By player, what they should hold by their own sums."""
    circles: dict[tuple[str, ...], int] = field(default_factory=dict)
    """Players who only win from each other, and the chips that they have between them."""
    signed_in: set[str] = field(default_factory=set)
    """The players whose matches may be rated."""
    surprises: list[str] = field(default_factory=list)
    """Replies that no sound server gives."""
    moves: Counter[str] = field(default_factory=Counter)
    """Those acknowledged, by game."""
    retries: int = 0
    unavailable: int = 0
    """Replies of 503, which show that the faults were felt."""
    on_a_move: asyncio.Event = field(default_factory=asyncio.Event)

    def acknowledge(self, sent: Sent) -> None:
        self.acknowledged.append(sent)
        self.count(sent.game)

    def count(self, game: str) -> None:
        self.moves[game] += 1
        self.on_a_move.set()

    def shown(self, match: Json, *, is_shared: bool = False) -> Json:
        """A client that has a match to itself waits for every reply, so it never sees the past."""
        match_id, seq = match["id"], match["seq"]
        if seq < (before := self.furthest.get(match_id, 0)) and not is_shared:
            self.surprises.append(f"Match {match_id} went back from step {before} to {seq}.")
        self.furthest[match_id] = max(seq, before)
        if match["result"]:
            self.results[match_id] = match["result"]
        return match

    async def next_move(self) -> None:
        self.on_a_move.clear()
        await self.on_a_move.wait()
