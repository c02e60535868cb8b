"""The one list of what a person can ask of a table. The API's routes and the forms come from it.

Moves and chat are not here, since each has a path of its own for speed.
"""

from collections.abc import Awaitable, Callable
from inspect import cleandoc
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, fields

from parlour.engine import Text
from parlour.hall.dispatch.retry_keys import receipt_for, with_receipt
from parlour.hall.errors import Conflict, Invalid
from parlour.hall.features import FEATURES
from parlour.hall.features.talking import Mute, speaker_of
from parlour.hall.hall import Hall
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.players import Player


class Keyed(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """This is the body of a request that changes something. A repeated `key` has effect once."""

    key: str | None = None


class TableAction(Struct, frozen=True):
    """An action is served at `/api/matches/{id}/NAME`, and as a form at `/matches/{id}/NAME`."""

    name: str
    body: type[Keyed]
    run: Callable[[Hall, str, Player, Any], Awaitable[Update]]
    """It is given the match's id, the player and the body."""
    description: str
    """Its first paragraph is the summary."""
    announcement: Callable[[Any], str] = lambda body: ""
    """Gives what a screen reader is told once it has been done."""


def _action_of(command: type[PlayersCommand]) -> TableAction:
    """Most actions are a feature's command, with the sender's id for its `holder`."""
    own = [(x.name, x.type, x.default) for x in fields(command) if x.name not in ("holder", "key")]

    def made(holder: str, body: Keyed) -> PlayersCommand:
        given = asdict(body).items()
        return command(
            holder, **{name: x for name, x in given if name in command.__struct_fields__}
        )

    return TableAction(
        command.action,
        msgspec.defstruct(command.__name__, own, bases=(Keyed,)),  # type: ignore[arg-type]
        lambda hall, match_id, player, body: hall.ask(match_id, made(player.id, body), body.key),
        cleandoc(command.__doc__ or ""),
        lambda body: made("", body).announcement,
    )


class NewBot(Keyed, frozen=True):
    bot: str
    taken: int | None = None


class NewMute(Keyed, frozen=True):
    seat: int | None = None
    speaker: str | None = None
    muted: bool = True


async def mute(hall: Hall, match_id: str, host: Player, body: NewMute) -> Update:
    if body.seat is None and body.speaker is None:
        raise Invalid("bad_request", "Say whom to mute, by `seat` or `speaker`.")
    receipt = receipt_for(host.id, match_id, body.key, "Mute", body.seat, body.speaker, body.muted)

    async def act() -> Update:
        table, speaker = (await hall.look(match_id)).table, body.speaker
        Viewer.of(await hall.rooms.latest(table), host.id).require_host()
        viewer = Viewer.of(table, host.id)
        if speaker is not None:
            name = await hall.chat.name_of(table, viewer, speaker) if body.muted else None
        elif (seat := table.seats.get(body.seat or 0)) and seat.holder:
            speaker, name = speaker_of(table, seat.holder), seat.name if body.muted else None
        else:
            raise Conflict("no_such_player", "No person has that seat.")
        command = Mute(host.id, speaker, name)
        asked = hall.queue.ask(match_id, with_receipt(command, receipt))
        return await hall.rooms.command(match_id, command, receipt, asked)

    return await hall.lobby.retry_keys.once(receipt, act)


ACTIONS = (
    *(
        _action_of(command)
        for feature in FEATURES
        for command in feature.commands
        if issubclass(command, PlayersCommand) and command.action
    ),
    # These must first read something that a table does not hold, such as a rating or a deal.
    TableAction(
        "join",
        Keyed,
        lambda hall, id, player, body: hall.lobby.join(id, player, body.key),
        "Take a seat.\n\nJoining again changes nothing.",
    ),
    TableAction(
        "bots",
        NewBot,
        lambda hall, id, player, x: hall.lobby.add_bot(id, player.id, x.bot, x.taken, x.key),
        "Seat a bot.\n\nWith `taken`, it is seated only while that many seats are taken.",
    ),
    TableAction(
        "start",
        Keyed,
        lambda hall, id, player, body: hall.lobby.start(id, player.id, body.key),
        "Start now.\n\nThe seats' numbers close up, so read yours again.",
    ),
    TableAction(
        "rematch",
        Keyed,
        lambda hall, id, player, body: hall.rooms.rematch(id, player, body.key),
        "Rematch.\n\nIt gives the new match. The first to ask makes it, and the others join it.",
    ),
    TableAction(
        "mute",
        NewMute,
        mute,
        "Mute or unmute.\n\nIt takes a `seat`, or the `speaker` of a message.",
        lambda body: Text("Muted.") if body.muted else Text("Unmuted."),
    ),
)
