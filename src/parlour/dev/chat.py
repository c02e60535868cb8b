"""The workbench's chat. Its lines are kept in memory, and go to the same seats as on a server."""

from typing import Any

from parlour.engine import HOST, Match
from parlour.hall.errors import Refused
from parlour.hall.realtime.channels import PLAYERS, SPECTATORS, open_in
from parlour.kit.checking.differences import called
from parlour.kit.testing.faults import running_rules


def channels_for(match: Match[Any], seat: int | None) -> dict[str, str]:
    """Gives the channels in which a seat may talk now, each with its audience."""
    in_play = match if match.result is None else None
    with running_rules():
        own = None if seat == HOST else seat
        return open_in(match.game, in_play, own, seat == HOST, match.game.spectators)


class BenchChat:
    """The lines that were said at the workbench's match, oldest first."""

    def __init__(self) -> None:
        self.lines: list[dict[str, Any]] = []

    def say(self, match: Match[Any], seat: int | None, channel: str, text: str) -> None:
        audience = channels_for(match, seat).get(channel)
        if audience is None:
            raise Refused(403, "chat_closed", "You cannot talk there just now.")
        line = {"id": len(self.lines), "name": called(seat).capitalize(), "text": text}
        self.lines.append(line | {"channel": channel, "audience": audience})

    def heard_by(self, seat: int | None) -> list[dict[str, Any]]:
        groups = {None: {SPECTATORS}, HOST: {SPECTATORS, PLAYERS}}.get(seat, {PLAYERS, str(seat)})
        return [line for line in self.lines if groups.intersection(line["audience"].split())]
