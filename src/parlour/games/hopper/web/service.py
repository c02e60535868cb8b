"""Finds or opens the current round, and acts in it for racers.

A racer's id is the holder of its seat, so the id and the name go when the rules unseat it.
"""

import asyncio
from functools import partial
from typing import Any, cast
from uuid import uuid4

import msgspec

from parlour.games.hopper.rules import LOCKED
from parlour.games.hopper.settings import Plan, Product, RaceSettings
from parlour.games.hopper.web import shapes
from parlour.games.hopper.web.feed import Feed
from parlour.games.hopper.web.rounds import last_round, round_id
from parlour.plugin import Refused, Seat, Snapshot, Subscription, clean_name
from parlour.plugin.web import Server

_OUT = frozenset({"not_your_seat", "not_your_turn", "late", "game_over", "parked"})
"""The server's ways to say that a racer is no longer racing."""


def not_racing() -> Refused:
    detail = "That id is unknown, has timed out or is of an ended round. POST /game for a new one."
    return Refused(403, "not_racing", detail)


class RaceService:
    def __init__(self, server: Server) -> None:
        self._server, self._matches = server, server.matches
        self.settings: RaceSettings = server.settings
        self.feed = Feed(self.settings.real_ids)
        self.number = 0
        """That of the round being followed, which may be over."""
        self._latest: Snapshot | None = None
        self._plan = self.settings.plan
        self._inherited = True
        """The round was there before this server started, so perhaps under other settings."""
        self._watch: Subscription | None = None
        self._changing = asyncio.Lock()
        self._by_racer = server.limit(self.settings.moves_per_minute, "requests by one racer")
        self._joins = server.limit(self.settings.joins_per_minute, "joins by one address")
        self._strays = server.limit(self.settings.moves_per_minute, "lapsed ids by one address")
        self.reads = server.limit(self.settings.moves_per_minute, "requests by one address")

    def close(self) -> None:
        if self._watch is not None:
            self._watch.close()
        self.feed.close()

    @property
    def plan(self) -> Plan:
        """That of the round in play, or else of the next."""
        return self._plan if self._in_play() else self.settings.plan

    # Rounds.

    def _in_play(self) -> Snapshot | None:
        latest = self._latest
        return latest if latest and latest.status == "playing" else None

    async def current_round(self) -> Snapshot | None:
        """Asks the database, since another server may have moved on. None between rounds."""
        if self._latest is not None:
            await self._matches.get(self._latest.id)
        if self._inherited or not self._in_play():
            async with self._changing:
                await self._catch_up()
        return self._in_play()

    async def open_round(self) -> Snapshot:
        if not self._inherited and (update := self._in_play()):
            return update
        async with self._changing:
            await self._catch_up()
            while not (update := self._in_play()):
                match_id = round_id(self._server, self.number + 1)
                await self._matches.create([], id=match_id, house=self.settings.plan)
                await self._follow(self.number + 1)
                await self._retire_if_unfit()
            return update

    async def _catch_up(self) -> None:
        if (
            not self._in_play()
            and (last := await last_round(self._server, self.number)) > self.number
        ):
            await self._follow(last)
        await self._retire_if_unfit()

    async def _retire_if_unfit(self) -> None:
        """Voids a round that is parked, or that has old settings and nobody racing in it."""
        if not self._in_play() or self._plan == self.settings.plan:
            self._inherited = False

        if (latest := self._latest) is None:
            return
        is_stale = latest.status == "playing" and self._inherited and not latest.seats
        if latest.status == "parked" or is_stale:
            await self._matches.cancel(latest.id, latest.revision)

    async def _follow(self, number: int) -> None:
        told = partial(self._told, number)
        watch, update = await self._matches.watch(round_id(self._server, number), told)
        if self._watch is not None:
            self._watch.close()
        self._watch = watch
        if self.number < number:
            told(update)

    def _told(self, number: int, update: Snapshot) -> None:
        if number < self.number:
            return
        if number > self.number and (view := update.view(None)):
            self._plan = msgspec.convert(view["plan"], Plan)
        self.number, self._latest = number, update
        self.feed.hear(update, self._plan)

    # Racers. Each method takes the caller's address, for the rate limits.

    async def join(self, name: str, address: str) -> shapes.Hopper:
        seat = Seat(str(uuid4()), clean_name(name))
        # One who keeps trying while the race is locked must not use up the whole stand's joins.
        (self.reads if self.feed.is_locked else self._joins).spend(address)
        for _ in range(3):
            match_id = (await self.open_round()).id
            try:
                update = await self._matches.join(match_id, seat)
            except Refused as refusal:
                if refusal.code not in _OUT:
                    raise Refused(423, *LOCKED) if refusal.code == "locked" else refusal from None
            else:
                return _hopper_in(update, update.mover)
        raise Refused(503, "busy", "The server is busy. Try again in a moment.", retry_after=1)

    async def find(self, racer_id: str, address: str) -> shapes.Hopper:
        update = await self._matches.get(await self._round_of(racer_id, address))
        seat = update.seat_of(racer_id)
        if seat is None or update.status != "playing" or _state(update, seat) == "INACTIVE":
            raise not_racing()
        return _hopper_in(update, seat)

    async def hop(self, racer_id: str, direction: str, address: str) -> tuple[shapes.Hopper, bool]:
        """The racer, and whether it has arrived."""
        move = {"type": "hop", "direction": direction}
        try:
            update = await self._move(racer_id, move, address)
        except Refused as refusal:
            # To the rules, a hop by the racer who is picking is a move of the wrong type.
            locked = refusal.code in ("locked", "unknown_move")
            raise Refused(423, *LOCKED) if locked else refusal from None
        happened = [event["type"] for event in update.events_for(update.mover)]
        if "bumped" in happened:
            raise Refused(409, "blocked", "An obstacle or the edge of the board is in the way.")
        return _hopper_in(update, update.mover), "arrived" in happened

    async def pick(self, racer_id: str, product_id: str, address: str) -> Product:
        try:
            update = await self._move(racer_id, {"type": "pick", "product": product_id}, address)
        except Refused as refusal:
            if refusal.code == "unknown_move":
                detail = "Only the racer on the destination may pick a product."
                raise Refused(403, "not_on_destination", detail) from None
            if refusal.code == "bad_product":
                raise Refused(422, refusal.code, refusal.detail) from None
            raise
        return msgspec.convert(update.events_for(None)[-1]["product"], Product)

    async def _move(self, racer_id: str, move: dict[str, Any], address: str) -> Snapshot:
        match_id = await self._round_of(racer_id, address)
        try:
            return await self._matches.move(match_id, racer_id, move)
        except Refused as refusal:
            raise not_racing() if refusal.code in _OUT else refusal from None

    async def _round_of(self, racer_id: str, address: str) -> str:
        update = self._in_play()
        if update is None or update.seat_of(racer_id) is None:
            self._strays.spend(address)
            update = await self.current_round()
            if update is None or update.seat_of(racer_id) is None:
                raise not_racing()
        self._by_racer.spend(racer_id)
        return update.id


def race_of(server: Server) -> RaceService:
    return cast(RaceService, server.state)


def _state(update: Snapshot, seat: int) -> str:
    return str(update.view(seat)["racer"]["state"])


def _hopper_in(update: Snapshot, seat: int | None) -> shapes.Hopper:
    assert seat is not None
    held = update.seated(seat)
    return shapes.hopper(held.holder, held.name, update.view(seat)["racer"])
