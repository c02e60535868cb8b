"""All that the hall holds of one player, as a JSON document that is written a piece at a time."""

from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

import msgspec

from parlour.hall.accounts import economy
from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.accounts.traces import traces_of
from parlour.hall.drafts import holdings, keeping
from parlour.hall.drafts.file import File
from parlour.hall.loading import table_from
from parlour.hall.table.table import Table
from parlour.hall.time import to_datetime
from parlour.store import accounts, addresses, cash_outs, chat, matches, owners, players, ratings
from parlour.store import traces as stored_traces
from parlour.store.players import Player

FORMAT = 1
_PAGE = 100

Exporter = Callable[[Player], Awaitable[object]]


class _Text:
    """A `_Text` is a JSON string that comes in pieces, none of which needs escaping."""

    def __init__(self, pieces: AsyncIterator[bytes]) -> None:
        self.pieces = pieces


async def _written(value: object) -> AsyncIterator[bytes]:
    """Writes JSON. An iterator in a dictionary, or in another iterator, is written as a list."""
    if isinstance(value, dict):
        for place, (key, each) in enumerate(value.items()):
            yield (b"," if place else b"{") + msgspec.json.encode(key) + b":"
            async for piece in _written(each):
                yield piece
        yield b"}" if value else b"{}"
    elif isinstance(value, AsyncIterator):
        before = b"[\n"
        async for each in value:
            yield before
            async for piece in _written(each):
                yield piece
            before = b",\n"
        yield b"]" if before == b",\n" else b"[]"
    elif isinstance(value, _Text):
        yield b'"'
        async for piece in value.pieces:
            yield piece
        yield b'"'
    else:
        yield msgspec.json.encode(value)


class Download:
    """`exporters` gives, by game, the step by which its plugin says what it holds of a player's."""

    def __init__(
        self, hall: AccountsHall, player: Player, exporters: Mapping[str, Exporter]
    ) -> None:
        self._hall, self._read = hall, hall.database.read
        self._player, self._exporters = player, exporters

    async def pieces(self) -> AsyncIterator[bytes]:
        player, read, waiting = self._player, self._read, bytearray()
        whole = {
            "format": FORMAT,
            "made_at": to_datetime(self._hall.time.wall()),
            "player": {
                **msgspec.structs.asdict(player),
                "created_at": to_datetime(await read(players.created_at(player.id))),
                "is_owner": await read(owners.is_owner(player.id)),
            },
            # Plugins come before drafts, since one may first have to move its older drafts over.
            "games": self._games(),
            "sign_ins": self._sign_ins(),
            "addresses": self._addresses(),
            "statement": self._statement(),
            "history": self._history(),
            "ratings": self._ratings(),
            "items_dealt": await read(stored_traces.times_met(player.id)),
            "tables": self._tables(),
            "drafts": self._drafts(),
            "files": self._files(),
        }
        async for piece in _written(whole):
            waiting += piece
            if len(waiting) > 32_000:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)

    async def _games(self) -> AsyncIterator[object]:
        for game, exporter in self._exporters.items():
            if data := await exporter(self._player):
                yield {"game": game, "data": msgspec.Raw(msgspec.json.encode(data))}

    async def _sign_ins(self) -> AsyncIterator[object]:
        for kind in ("session", "bot"):
            for each in await self._read(accounts.tokens_of(self._player.id, kind)):
                yield {"kind": kind, "label": each.label, "at": to_datetime(each.created_at)}

    async def _addresses(self) -> AsyncIterator[object]:
        for each in await self._read(addresses.of_players([self._player.id])):
            # A push subscription is a set of keys, with which anyone could send to that browser.
            address = each.target if each.channel == "mail" else None
            at = to_datetime(each.made_at)
            yield {"channel": each.channel, "address": address, "is_on": bool(each.is_on), "at": at}

    async def _statement(self) -> AsyncIterator[object]:
        cursor: str | None = ""
        while cursor is not None:
            page = await economy.statement(self._hall, self._player, cursor, _PAGE)
            for each in page.movements:
                yield each
            cursor = page.next

    async def _history(self) -> AsyncIterator[object]:
        before = None
        while True:
            page = await economy.history(self._hall, self._player, before, _PAGE)
            for each in page.matches:
                yield each
            if page.next is None:
                return
            created_at, _, id = page.next.partition("-")
            before = int(created_at), id

    async def _ratings(self) -> AsyncIterator[object]:
        for own in await self._read(ratings.ratings_of(self._player.id)):
            yield {"game": own.game, "rating": own.rating, "matches": own.matches}

    async def _tables(self) -> AsyncIterator[object]:
        holder = self._player.id
        async for id, speakers in traces_of(self._hall.database, holder):
            for stored in (await self._read(matches.load_matches([id], saves=False))).values():
                table, lines = table_from(stored, {}), await self._read(chat.lines_after(id, 0))
                said = [
                    {"at": to_datetime(x.at), "channel": x.channel, "text": x.text}
                    for x in lines
                    if x.speaker in speakers
                ]
                seats, is_host = await self._seats_at(table), table.is_run_by(holder)
                if seats or said or is_host:
                    facts = {"match": id, "game": table.game_name, "is_host": is_host}
                    yield {**facts, "chat": said, "moves": self._moves(table, seats)}

    async def _seats_at(self, table: Table) -> list[int]:
        holder = self._player.id
        if holder in table.terms.removed and table.status != "done":
            return []  # A bot may be making secret moves in their seat.
        seats = {**await self._read(cash_outs.of_match(table.id)), **table.seats}
        former = {each.seat for each in table.terms.former if each.holder == holder}
        return sorted(former | {number for number, x in seats.items() if x.holder == holder})

    async def _moves(self, table: Table, seats: list[int]) -> AsyncIterator[object]:
        last = 0
        while seats and (
            page := await self._read(stored_traces.moves_of(table.id, seats, last, _PAGE))
        ):
            for _, seq, body in page:
                yield {"seq": seq, "move": msgspec.Raw(body or b"null")}
            last = page[-1][0]

    async def _drafts(self) -> AsyncIterator[object]:
        for held in await self._read(holdings.holdings_of(self._player.id)):
            id = held.holder.removeprefix(keeping.OF_A_DRAFT)
            if id != held.holder and (draft := await self._read(keeping.load(held.game, id))):
                names = ("id", "game", "fields", "parts", "changed_at", "deleted_at")
                kept: dict[str, Any] = {name: getattr(draft, name) for name in names}
                kept["removed"] = [x.fields for x in draft.removed if x.fields]
                yield msgspec.Raw(msgspec.json.encode(kept))

    async def _files(self) -> AsyncIterator[object]:
        held = await self._read(holdings.holdings_of(self._player.id))
        files = {(each.game, file.id): file for each in held for file in each.files}
        for (game, _), file in files.items():
            yield {"game": game, "name": file.name, "base64": _Text(self._base64(game, file))}

    async def _base64(self, game: str, file: File) -> AsyncIterator[bytes]:
        rest = b""
        for at in range(0, file.size, holdings.PIECE_SIZE):
            piece = await self._read(holdings.piece_of(game, file, at))
            data = rest + (piece or b"")
            whole = len(data) - len(data) % 3
            yield b64encode(data[:whole])
            rest = data[whole:]
        yield b64encode(rest)
