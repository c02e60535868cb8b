"""How every client talks to the nodes: with a key on each request, and again until answered."""

import asyncio
import itertools
import json
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from faults.notes import Json, Notes, Sent
from faults.simulation.loop import true_time
from faults.simulation.nodes import NoAnswer
from faults.simulation.world import World
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.pictures import own_part, public_part
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.database import Unavailable
from parlour.store.players import Player

_ORDINARY = ("stale", "late", "game_over")
_LINGERING = 6
"""For so many seconds after its own line has failed, a node may still refuse."""

Keyed = Callable[[Hall, str], Awaitable[Any]]
"""A request, as a function of the hall and a retry key."""


@dataclass
class Diary:
    """The diary is what all the clients write down, beyond the fault harness's notes."""

    notes: Notes
    answered_with: set[tuple[str, str]] = field(default_factory=set)
    """Each match that a player's request was answered with, and that player."""
    gave_up: set[tuple[str, int]] = field(default_factory=set)
    """The matches and seats of those who resigned or were removed in play."""
    counts: Counter[str] = field(default_factory=Counter)


class _Done(NamedTuple):
    """This is a request that succeeded, kept so that it can be sent again."""

    player: Player
    request: Keyed
    key: str
    match_id: str
    """The match that answered it."""


class Caller:
    """A caller plays for a few people, and has one request under way at a time."""

    def __init__(self, world: World, diary: Diary, game: str) -> None:
        self._world, self._rng, self._game = world, world.rng, game
        self._diary, self._notes = diary, diary.notes
        self._numbers = itertools.count()
        self._done: dict[str, list[_Done]] = {}
        """By the kind of request."""
        self.is_leaving = False
        """It walks away from its match, and leaves the rest to the clock."""

    async def play(self) -> None:
        raise NotImplementedError

    async def _new_player(self, *, signs_in: bool = True) -> Player:
        key = secrets.token_hex()
        player, _ = await self._ask(lambda hall: hall.players.add("Someone", key))
        if not signs_in:
            return player
        self._notes.signed_in.add(player.id)
        return replace(player, login=player.id)

    async def _look(self, match_id: str, *, is_shared: bool = False) -> Update:
        update: Update = await self._ask(lambda hall: hall.look(match_id))
        shown: Json = msgspec.json.decode(msgspec.json.encode(public_part(update, ())))
        self._notes.shown(shown, is_shared=is_shared)
        return update

    async def _move(self, update: Update, player: Player, *excuses: str) -> None:
        """Makes any of the player's legal moves. `excuses` are further refusals to expect."""
        table, seat = update.table, update.table.seat_of(player.id)
        move = self._rng.choice(msgspec.to_builtins(part_of(update, player)["legal"]))

        async def request(hall: Hall, key: str) -> Update:
            return await hall.move(table.id, player.id, move, key, table.seq)

        try:
            await self._send("moves", player, request, key := self._new_key())
        except Refused as refusal:
            if refusal.code not in (*_ORDINARY, *excuses) and self._game != "faulty":
                self._notes.surprises.append(f"Sound match {table.id} got {refusal.code}.")
        else:
            self._notes.acknowledge(Sent(self._game, table.id, seat, key, move))

    def _new_key(self) -> str:
        return f"key {next(self._numbers)}"

    async def _send(self, kind: str, player: Player, request: Keyed, key: str = "") -> Update:
        """Sends a request under a key of its own, and keeps it to send again much later."""
        key = key or self._new_key()
        update: Update = await self._ask(lambda hall: request(hall, key))
        self._done.setdefault(kind, []).append(_Done(player, request, key, update.table.id))
        self._diary.answered_with.add((update.table.id, player.id))
        return update

    async def _try(self, kind: str, player: Player, request: Keyed) -> Update | None:
        """As `_send`, for a request that the table may well refuse. It then gives None."""
        try:
            update = await self._send(kind, player, request)
        except Refused as refusal:
            if refusal.status not in (403, 409) or refusal.code == "key_reused":
                raise
            return None
        self._diary.counts[kind] += 1
        return update

    async def _perhaps_repeat(self, chance: float = 0.1) -> None:
        """Sends an old request again. It must succeed as it did then, and change nothing."""
        if not self._done or self._rng.random() >= chance:
            return
        kind = self._rng.choice([*self._done])
        # The latest are the likeliest to meet a table that they could still change.
        done = self._rng.choice(self._done[kind][-self._rng.choice([1, 3, 1000]) :])
        before, problem = self._doings(done), ""
        try:
            update = await self._ask(lambda hall: done.request(hall, done.key))
            if update.table.id != done.match_id:
                problem = f"was answered with match {update.table.id}"
        except Refused as refusal:
            problem = f"was refused as {refusal.code}"
        if not problem and self._doings(done) != before:
            problem = "had an effect again"
        if problem:
            self._notes.surprises.append(f"A repeat, of {kind} at {done.match_id}, {problem}.")
        self._diary.counts["late repeats"] += 1

    def _doings(self, done: _Done) -> list[object]:
        """Reads what a request could change, and neither a clock nor another caller can."""
        stored, names = self._world.store.reader, {"m": done.match_id, "p": done.player.id}
        sittings = """SELECT match_id, seat FROM seats WHERE holder = :p
            UNION SELECT match_id, seat FROM cash_outs WHERE holder = :p"""
        queries = (
            sittings,
            "SELECT match_id FROM rooms WHERE maker = :p",
            "SELECT count(*) FROM chat WHERE match_id = :m",
            "SELECT seat FROM seats WHERE match_id = :m AND holder = :p AND outcome = 'resigned'",
            f"""SELECT count(*) FROM log WHERE match_id = :m AND (match_id, seat) IN ({sittings})
                AND (move_key IS NOT NULL OR kind IN ('leave', 'away', 'back'))""",
        )
        query = "SELECT game, terms FROM matches WHERE id = :m"
        game, terms = stored.execute(query, names).fetchone()
        terms, settings = json.loads(terms), ["locked", "muted", "removed"]
        if "offer" in terms:  # News of its room may come at any time, and `Room` checks that.
            settings = []
        if game != "holdem" and "time_bank" not in terms:  # At those, time can take a host away.
            settings.append("maker")
        rows = [stored.execute(each, names).fetchall() for each in queries]
        return [*rows, *map(terms.get, settings)]

    async def _ask(self, request: Callable[[Hall], Awaitable[Any]]) -> Any:
        """Sends a request again and again, until it is answered."""
        unanswered: list[asyncio.Task[Any]] = []
        while True:
            node, sent_at = self._rng.choice(self._world.nodes), true_time()
            try:
                return await node.ask(request)
            except NoAnswer as silence:
                unanswered += filter(None, [silence.request])
            except Unavailable:
                pass
            except Refused as refusal:
                if refusal.status == 503:
                    self._note_a_503(node.line.failed_at < sent_at - _LINGERING)
                elif not unanswered:
                    raise
                else:
                    # A refusal uses up no key, so a slow node might still grant an earlier try.
                    await asyncio.wait(unanswered, timeout=60)
                    unanswered.clear()
            self._notes.retries += 1
            await asyncio.sleep(self._rng.uniform(0.1, 0.5))

    def _note_a_503(self, is_store_in_order: bool) -> None:
        self._notes.unavailable += 1
        if is_store_in_order and self._game != "faulty":
            self._notes.surprises.append(
                f"A sound match got 503 at {true_time():.3f} s, with the store in order."
            )


def part_of(update: Update, player: Player) -> dict[str, Any]:
    """Gives the part of a picture that is this player's own, such as their legal moves."""
    return own_part(update, Viewer.of(update.table, player.id))


def is_awaited(update: Update, player: Player) -> bool:
    """Whether the match waits for this player, who has not given up their seat."""
    table, own = update.table, update.table.seat_of(player.id)
    is_asked = table.status == "playing" and any(seat == own for _, seat in table.awaited())
    return is_asked and not table.seats[own].has_given_up and player.id not in table.terms.removed
