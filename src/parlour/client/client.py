"""`Client`: a program's way to play on a server."""

import secrets
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, Self, Unpack
from urllib.parse import quote, urlencode

import msgspec
from msgspec.structs import replace
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection

from parlour.client.link import Link, Refused
from parlour.client.matches import Match, NewTerms
from parlour.client.replies import Me
from parlour.engine import AnyMove, Move

_OVERTAKEN = ("stale", "late", "game_over", "parked")
_NO_TOP_UP = ("no_top_ups", "not_run_out", "chips_in_play", "topped_up_today")
_MOST_SKIPPED = 1000


class Client:
    """A `Client` is one player on one server. Its methods block.

    Where a method takes a match, its id will do. A move is its JSON form, or the game's own `Move`.
    Any method may raise `Refused` or `Unreachable`.

    Args:
        url: The server's address, with any prefix.
        token: The player's token. With none, the client can only watch.
        patience: For how many seconds to keep trying while the server is away.
    """

    def __init__(self, url: str, token: str | None = None, *, patience: float = 300) -> None:
        self._link = Link(url, token and token.strip(), patience)

    @classmethod
    def guest(cls, url: str, name: str, *, patience: float = 300) -> Self:
        """Returns the client of a new player. Keep its `token` to be that player again."""
        client = cls(url, patience=patience)
        try:
            client._link.token = client._link.ask("POST", "/api/players", {"name": name})["token"]
        except BaseException:
            client.close()
            raise
        return client

    @property
    def token(self) -> str | None:
        """The secret by which the server knows this player."""
        return self._link.token

    def me(self) -> Me:
        """Returns this player's `Me`."""
        return msgspec.convert(self._link.ask("GET", "/api/me"), Me)

    def top_up(self) -> Me:
        """Takes the daily top-up if one is due, and returns `me()`."""
        try:
            self._link.ask("POST", "/api/me/top-up", {"key": _new_key()})
        except Refused as refusal:
            if refusal.code not in _NO_TOP_UP:
                raise
        return self.me()

    def create(
        self,
        game: str,
        *,
        seats: int | None = None,
        options: Mapping[str, Any] | None = None,
        bots: Sequence[str] = (),
        key: str | None = None,
        time_bank: tuple[float, float] | None = None,
        seated: bool = True,
        after: Match | str | None = None,
        **terms: Unpack[NewTerms],
    ) -> Match:
        """Makes a match with you as its host, and in seat 0 unless `seated` is false.

        The keywords are [the API's](api.md), such as `private`, `clock` and `practice`.
        `time_bank` is `(seconds, increment)`. With a `key` of your own, a second run finds the
        same match. `after` is a finished match of yours, in whose room this one is the next.
        """
        body: dict[str, object] = {
            "game": game,
            "seats": seats,
            "options": options and dict(options),
            "bots": list(bots),
            "key": key or _new_key(),
            **terms,
        }
        if time_bank is not None:
            body["time_bank"] = dict(zip(("seconds", "increment"), time_bank, strict=True))
        if not seated:
            body["seated"] = False
        if after is not None:
            body["after"] = after.id if isinstance(after, Match) else after
        return _match(self._link.ask("POST", "/api/matches", body))

    def quick(
        self, game: str, *, seats: int | None = None, options: Mapping[str, Any] | None = None
    ) -> Match:
        """Seats you with whoever is waiting for the same, or else opens a table."""
        body = {
            "game": game,
            "seats": seats,
            "options": options and dict(options),
            "key": _new_key(),
        }
        return _match(self._link.ask("POST", "/api/matches/quick", body))

    def join(self, match: Match | str) -> Match:
        """Takes a seat. Joining again changes nothing."""
        return _match(self._once(match, "join"))

    def find(self, code: str) -> Match:
        """Returns the latest match of the room that has this code."""
        return _match(self._link.ask("GET", f"/api/codes/{quote(code, safe='')}"))

    def team(
        self,
        match: Match | str,
        team: str | None,
        *,
        role: str | None = None,
        seat: int | None = None,
    ) -> Match:
        """Chooses your team and role before the start. The host may choose for any `seat`."""
        body = {"team": team, "role": role, "seat": seat, "key": _new_key()}
        return _match(self._link.ask("POST", f"{_path(match)}/team", body))

    def start(self, match: Match | str) -> Match:
        """As the host, starts with those who are seated. Starting again changes nothing."""
        try:
            return _match(self._once(match, "start"))
        except Refused as refusal:
            if refusal.code != "already_started":
                raise
        return self.match(match)

    def say(self, match: Match | str, text: str, *, channel: str | None = None) -> None:
        """Talks in the table's chat."""
        body = {"text": text, "channel": channel, "key": _new_key()}
        self._link.ask("POST", f"{_path(match)}/chat", body)

    def match(self, match: Match | str) -> Match:
        """Returns the match as it is now."""
        return _match(self._link.ask("GET", _path(match)))

    def matches(
        self, *, game: str = "", status: str = "", mine: bool = False
    ) -> Generator[Match, None, None]:
        """Yields the open tables, or with `mine` your own matches, newest first."""
        query = {"game": game, "status": status, "mine": mine, "cursor": ""}
        while query["cursor"] is not None:
            page = self._link.ask("GET", f"/api/matches?{urlencode(query)}")
            yield from map(_match, page["matches"])
            query["cursor"] = page["next"]

    def move(self, match: Match | str, move: AnyMove, *, key: str | None = None) -> Match:
        """Makes one move. Given a `Match`, it is refused as `stale` if that turn has passed."""
        seq = match.seq if isinstance(match, Match) else None
        given = move if isinstance(move, Move) else dict(move)
        body = {"move": given, "key": key or _new_key(), "seq": seq}
        return _match(self._link.ask("POST", f"{_path(match)}/moves", body))

    def undo(self, match: Match | str) -> Match:
        """Takes back your last step. Given a `Match`, only if nothing has happened since."""
        body = {"key": _new_key(), "seq": match.seq if isinstance(match, Match) else None}
        return _match(self._link.ask("POST", f"{_path(match)}/undo", body))

    def leave(self, match: Match | str) -> None:
        """Leaves a table that has not started, or a cash table. Leaving again changes nothing."""
        try:
            self._once(match, "leave")
        except Refused as refusal:
            if refusal.code != "not_your_seat":
                raise

    def resign(self, match: Match | str) -> Match:
        """Resigns the match. Resigning again, or after the end, changes nothing."""
        try:
            return _match(self._once(match, "resign"))
        except Refused as refusal:
            if refusal.code not in ("game_over", "resigned"):
                raise
        return self.match(match)

    def claim(self, match: Match | str) -> Match:
        """[Claims the win](results.md), once the match's `claim_from` has passed."""
        return _match(self._once(match, "claim"))

    def _once(self, match: Match | str, action: str) -> Any:
        return self._link.ask("POST", f"{_path(match)}/{action}", {"key": _new_key()})

    def watch(self, match: Match | str, *, after: int = 0) -> Generator[Match, None, None]:
        """Yields the match now, and whenever it changes, until it is done.

        Steps that came while you were busy or cut off arrive as one, with all of their events. So
        each event after the step `after` is given once, in order.
        """
        retries = self._link.retries()
        while True:
            self.match(match)  # Waits for the server, and raises if we may not see the match.
            try:
                with self._link.socket(f"{_path(match)}/live", after) as socket:
                    while True:
                        latest = _latest(socket)
                        after, retries = latest.seq, self._link.retries()
                        yield latest
                        if latest.status == "done":
                            return
            except (OSError, WebSocketException, _Interrupted) as error:
                retries.wait(repr(error))

    def play(self, match: Match | str, choose: Callable[[Match], AnyMove | None]) -> Match:
        """Makes the move that `choose(match)` returns, at each of your turns.

        `choose` gets the events since its last call, and may return `None` to wait for a change.
        `play` returns the match once it is finished, or you have left it.
        """
        events: list[dict[str, Any]] = []
        reached, has_sat = 0, False
        with closing(self.watch(match)) as updates:
            for update in updates:
                if update.seat is None and not has_sat:
                    raise Refused(403, "not_your_seat", "You have no seat in this match. Join it.")
                events, has_sat = events + update.events, True
                if update.seat is None:  # You have left a table that plays on.
                    break
                if not update.my_turn:
                    continue
                # The socket may still be telling of steps from before our last move. Or the
                # database has lost that move, in a failover, and it must be made again.
                if update.seq < reached <= self.match(update).seq:
                    continue
                move, events = choose(replace(update, events=events)), []
                try:
                    reached = update.seq if move is None else self.move(update, move).seq
                except Refused as refusal:
                    if refusal.code not in _OVERTAKEN:
                        raise
        return replace(update, events=events)

    def close(self) -> None:
        """Closes the client's connections, as the end of a `with` does."""
        self._link.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Interrupted(Exception):
    """The socket sent an error in place of an update."""


def _latest(socket: ClientConnection) -> Match:
    """Waits for an update, and takes with it those that have already arrived."""
    messages = [socket.recv()]
    with suppress(TimeoutError):
        while len(messages) < _MOST_SKIPPED:
            messages.append(socket.recv(timeout=0))
    updates = [msgspec.json.decode(each) for each in messages]
    for update in updates:
        if update["type"] != "update":
            raise _Interrupted(update.get("detail"))
    return _match(updates[-1] | {"events": [e for each in updates for e in each["events"]]})


def _match(reply: object) -> Match:
    return msgspec.convert(reply, Match, str_keys=True)


def _path(match: Match | str) -> str:
    return f"/api/matches/{quote(match.id if isinstance(match, Match) else match, safe='')}"


def _new_key() -> str:
    return secrets.token_urlsafe(16)
