"""The feed sends screens dumps of the whole field, and the prize countdown."""

import asyncio
import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import msgspec
from msgspec import Struct

from parlour.games.hopper.settings import Plan
from parlour.games.hopper.web import shapes
from parlour.games.hopper.web.shapes import Position
from parlour.plugin import Snapshot
from parlour.plugin.web import LiveView, Pace, Socket, as_json

DUMPS_A_SECOND = 30


class _Countdown(Struct):
    seat: int
    player: shapes.ShownHopper
    ends: float
    """By the event loop's clock."""
    ticks_left: int
    timer: asyncio.Handle | None = None


class _Thing(Struct):
    type: str
    position: Position


class Feed:
    def __init__(self, real_ids: bool) -> None:
        self._real_ids = real_ids
        self._loop = asyncio.get_running_loop()
        self._screens: dict[Socket, LiveView] = {}
        self._latest: Snapshot | None = None
        self._plan = Plan()
        self._obstacles: tuple[str, msgspec.Raw] | None = None
        """A round's id, and its layer as JSON."""
        self._view: Mapping[str, Any] = {}
        self._dump = b""
        self._is_stale = True
        self._pace = Pace(1 / DUMPS_A_SECOND, self._when_due)
        """All the screens share one pace, so that each dump is made once."""
        self._countdown: _Countdown | None = None

    @property
    def is_locked(self) -> bool:
        return self._countdown is not None

    def shown_id(self, racer_id: str) -> str:
        return racer_id if self._real_ids else shapes.alias_of(racer_id)

    def close(self) -> None:
        self._stop_countdown()
        self._pace.close()

    async def serve(self, socket: Socket) -> None:
        self._refresh()
        screen = self._screens[socket] = LiveView(socket, lambda news: self._dump)
        try:
            screen.refresh()
            if self._countdown is not None:
                left = math.ceil(self._countdown.ends - self._loop.time())
                socket.post(self._start_message(self._countdown, max(left, 0)))
            await socket.wait_until_closed()
        finally:
            del self._screens[socket]

    def hear(self, update: Snapshot, plan: Plan) -> None:
        """Takes each committed step of the current round."""
        latest = self._latest = update
        self._plan, self._is_stale = plan, True
        for event in update.events_for(None):
            if event["type"] == "arrived" and event["seat"] in latest.seats:
                self._send_dump()
                self._start_countdown(latest, event["seat"], event["racer"], plan.selection_timeout)
            elif event["type"] == "picked":
                self._end_countdown(event["racer"], event["product"])
        if latest.status != "playing":
            self._end_countdown(None, None)  # The round was called off under it.
        if self._screens and self._is_stale:
            self._pace.ask()

    # Dumps.

    def _when_due(self) -> None:
        if self._screens:
            self._refresh()

    def _refresh(self) -> None:
        """Sends a dump if one is due, and starts a countdown that began before a restart."""
        self._send_dump(always=True)
        latest = self._latest
        if latest is None or latest.status != "playing":
            return
        seat = self._view["picking"]
        if seat is None:
            self._end_countdown(None, None)
        elif self._countdown is None or self._countdown.seat != seat:
            self._start_countdown(latest, seat, self._view["racers"][seat], None)

    def _send_dump(self, *, always: bool = False) -> None:
        latest = self._latest
        if self._is_stale and (self._screens or always) and latest and (view := latest.view(None)):
            self._view = view
            self._dump = _message("game_dump", self._field(latest, self._view))
            self._is_stale = False
            for screen in self._screens.values():
                screen.refresh()

    def _field(self, latest: Snapshot, view: Mapping[str, Any]) -> dict[str, object]:
        board, destination = shapes.board_of(self._plan)
        if self._obstacles is None or self._obstacles[0] != latest.id:
            cells = (divmod(number, board.width) for number in view["obstacles"])
            layer = [_Thing("OBSTACLE", Position(x, y)) for y, x in cells]
            self._obstacles = latest.id, msgspec.Raw(msgspec.json.encode(layer))
        racers = view["racers"] if latest.status == "playing" else {}
        players = [self._shown(latest, seat, racer) for seat, racer in racers.items()]
        layers = {
            "obstacles": self._obstacles[1],
            "destination": [_Thing("DESTINATION", destination.position)],
            "players": [_Thing("PLAYER", player.position) for player in players],
        }
        return {
            "board": board,
            "destination": destination,
            "players": players,
            "layers": [{"name": name, "objects": objects} for name, objects in layers.items()],
        }

    def _shown(self, latest: Snapshot, seat: int, racer: Mapping[str, Any]) -> shapes.ShownHopper:
        held = latest.seated(seat)
        return shapes.shown_hopper(self.shown_id(held.holder or ""), held.name, racer)

    # The countdown.

    def _start_countdown(
        self, latest: Snapshot, seat: int, racer: Mapping[str, Any], timeout: float | None
    ) -> None:
        """With no `timeout`, it announces the time that is left."""
        self._stop_countdown()
        left = (latest.time_left(seat) or timedelta()).total_seconds()
        timeout = max(math.ceil(left), 0) if timeout is None else timeout
        player, ends = self._shown(latest, seat, racer), self._loop.time() + left
        self._countdown = countdown = _Countdown(seat, player, ends, math.ceil(timeout) - 1)
        self._tell_all(self._start_message(countdown, timeout))
        self._await_tick(countdown)

    def _start_message(self, countdown: _Countdown, timeout: float) -> bytes:
        seconds = int(timeout) if timeout == int(timeout) else timeout
        data = {"player": countdown.player, "products": self._plan.products, "timeout": seconds}
        return _message("product_purchase_start", data)

    def _await_tick(self, countdown: _Countdown) -> None:
        if countdown.ticks_left > 0:
            at = countdown.ends - countdown.ticks_left
            countdown.timer = self._loop.call_at(at, self._tick, countdown)

    def _tick(self, countdown: _Countdown) -> None:
        data = {"time_left": countdown.ticks_left, "player": countdown.player}
        self._tell_all(_message("product_purchase_timer_tick", data))
        countdown.ticks_left -= 1
        self._await_tick(countdown)

    def _end_countdown(self, racer: Mapping[str, Any] | None, product: object) -> None:
        if (countdown := self._countdown) is not None:
            self._stop_countdown()
            player = countdown.player
            if racer is not None:
                player = shapes.shown_hopper(player.id, player.name, racer)
            self._tell_all(
                _message("product_purchase_done", {"player": player, "product": product})
            )

    def _stop_countdown(self) -> None:
        if self._countdown is not None and self._countdown.timer is not None:
            self._countdown.timer.cancel()
        self._countdown = None

    def _tell_all(self, text: bytes) -> None:
        for socket in self._screens:
            socket.post(text)


def _message(name: str, data: object) -> bytes:
    return as_json({"message": name, "data": data})
