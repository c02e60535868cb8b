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
from parlour.hall.accounts.players import clean_name
from parlour.hall.errors import Refused, busy
from parlour.hall.realtime.audience import Subscription
from parlour.hall.tables.updates import Update
from parlour.store.matches import Seat
from parlour.web.hopper import shapes
from parlour.web.hopper.feed import Feed
from parlour.web.hopper.rounds import last_round, round_id
from parlour.web.site import Site

_OUT = frozenset({"not_your_seat", "not_your_turn", "late", "game_over", "parked"})
"""The hall's ways to say that a racer is no longer racing."""


def not_racing() -> Refused:
    detail = "That id is unknown, has timed out or is of an ended round. POST /game for a new one."
    return Refused(403, "not_racing", detail)


class RaceService:
    def __init__(self, site: Site) -> None:
        self._hall = hall = site.hall
        self._game = hall.games["hopper"]
        self.settings: RaceSettings = site.settings.of_game(self._game)
        self.feed = Feed(hall.time, self.settings.real_ids)
        self.number = 0
        """That of the round being followed, which may be over."""
        self._latest: Update | None = None
        self._plan = self.settings.plan
        self._inherited = True
        """The round was there before this server started, so perhaps under other settings."""
        self._watch: Subscription | None = None
        self._changing = asyncio.Lock()
        self._by_racer = site.limit(self.settings.moves_per_minute, "requests by one racer")
        self._joins = site.limit(self.settings.joins_per_minute, "joins by one address")
        self._strays = site.limit(self.settings.moves_per_minute, "lapsed ids by one address")
        self.reads = site.limit(self.settings.moves_per_minute, "requests by one address")

    def close(self) -> None:
        if self._watch is not None:
            self._watch.close()
        self.feed.close()

    @property
    def plan(self) -> Plan:
        """That of the round in play, or else of the next."""
        return self._plan if self._in_play() else self.settings.plan

    # Rounds.

    def _in_play(self) -> Update | None:
        latest = self._latest
        return latest if latest and latest.table.status == "playing" else None

    async def current_round(self) -> Update | None:
        """Asks the database, since another server may have moved on. None between rounds."""
        if self._latest is not None:
            await self._hall.look(self._latest.table.id)
        if self._inherited or not self._in_play():
            async with self._changing:
                await self._catch_up()
        return self._in_play()

    async def open_round(self) -> Update:
        if not self._inherited and (update := self._in_play()):
            return update
        async with self._changing:
            await self._catch_up()
            while not (update := self._in_play()):
                match_id = round_id(self._hall, self.number + 1)
                await self._hall.lobby.create_private(
                    self._game, [], match_id=match_id, house=self.settings.plan
                )
                await self._follow(self.number + 1)
                await self._retire_if_unfit()
            return update

    async def _catch_up(self) -> None:
        if (
            not self._in_play()
            and (last := await last_round(self._hall, self.number)) > self.number
        ):
            await self._follow(last)
        await self._retire_if_unfit()

    async def _retire_if_unfit(self) -> None:
        """Voids a round that is parked, or that has old settings and nobody racing in it."""
        if not self._in_play() or self._plan == self.settings.plan:
            self._inherited = False

        if self._latest is None:
            return
        table = self._latest.table
        is_stale = table.status == "playing" and self._inherited and not table.seats
        if table.status == "parked" or is_stale:
            await self._hall.void(table.id, table.revision)

    async def _follow(self, number: int) -> None:
        told = partial(self._told, number)
        watch, update = await self._hall.watch(round_id(self._hall, number), told)
        if self._watch is not None:
            self._watch.close()
        self._watch = watch
        if self.number < number:
            told(update)

    def _told(self, number: int, update: Update) -> None:
        if number < self.number:
            return
        if number > self.number and update.table.match is not None:
            self._plan = msgspec.convert(update.table.match.view(None)["plan"], Plan)
        self.number, self._latest = number, update
        self.feed.hear(update, self._plan)

    # Racers. Each method takes the caller's address, for the rate limits.

    async def join(self, name: str, address: str) -> shapes.Hopper:
        seat = Seat(str(uuid4()), clean_name(name))
        # One who keeps trying while the race is locked must not use up the whole stand's joins.
        (self.reads if self.feed.is_locked else self._joins).spend(address)
        for _ in range(3):
            match_id = (await self.open_round()).table.id
            try:
                update = await self._hall.lobby.sit(match_id, seat)
            except Refused as refusal:
                if refusal.code not in _OUT:
                    raise Refused(423, *LOCKED) if refusal.code == "locked" else refusal from None
            else:
                return _hopper_in(update, update.seat)
        raise busy()

    async def find(self, racer_id: str, address: str) -> shapes.Hopper:
        update = await self._hall.look(await self._round_of(racer_id, address))
        seat = update.table.seat_of(racer_id)
        if seat is None or update.table.status != "playing" or _state(update, seat) == "INACTIVE":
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
        happened = [event["type"] for event in update.events_for(update.seat)]
        if "bumped" in happened:
            raise Refused(409, "blocked", "An obstacle or the edge of the board is in the way.")
        return _hopper_in(update, update.seat), "arrived" in happened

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

    async def _move(self, racer_id: str, move: dict[str, Any], address: str) -> Update:
        match_id = await self._round_of(racer_id, address)
        try:
            return await self._hall.move(match_id, racer_id, move)
        except Refused as refusal:
            raise not_racing() if refusal.code in _OUT else refusal from None

    async def _round_of(self, racer_id: str, address: str) -> str:
        update = self._in_play()
        if update is None or update.table.seat_of(racer_id) is None:
            self._strays.spend(address)
            update = await self.current_round()
            if update is None or update.table.seat_of(racer_id) is None:
                raise not_racing()
        self._by_racer.spend(racer_id)
        return update.table.id


def stand_of(site: Site) -> RaceService:
    return cast(RaceService, site.parts["hopper"])


def _state(update: Update, seat: int) -> str:
    return str(update.view(seat)["racer"]["state"])


def _hopper_in(update: Update, seat: int | None) -> shapes.Hopper:
    assert seat is not None
    held = update.table.seats[seat]
    return shapes.hopper(held.holder or "", held.name, update.view(seat)["racer"])
