"""Who is asking about a table, and what they may see and do there.

Every route, page and socket that shows a table starts from a `Viewer`, and so does every command.
The manual's table of roles, in `docs/guides/tables.md`, says the same as this file.
"""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import HOST
from parlour.hall.errors import Forbidden, not_your_seat
from parlour.hall.table.table import Table
from parlour.hall.table.terms import FormerSeat

Role = Literal["stranger", "spectator", "removed", "player", "host"]
"""A stranger has not said who they are, and a spectator has. A host may also have a seat."""


class Viewer(Struct, frozen=True):
    """A viewer is one person, as one table knows them at one moment."""

    holder: str | None
    role: Role
    seat: int | None
    """The seat whose view they get. Someone who was removed has none, though a bot plays on."""
    has_started: bool
    has_spectators: bool
    """Whether the table lets anyone with no seat see its play."""
    former: FormerSeat | None = None
    """The seat that they last left, if they have none now."""
    has_all_marks: bool = False
    """Whether they get the whole of a class's marks, and the results as a spreadsheet."""
    is_in_the_room: bool = False
    """Whether they play or host here, or did so earlier in the evening, and were not removed."""
    may_talk: bool = True
    why_not_sit: tuple[str, str] | None = None
    """The code and the sentence of the refusal, if they may not take a seat that is free."""

    @classmethod
    def of(cls, table: Table, holder: str | None) -> Self:
        terms, seat = table.terms, cls.seat_at(table, holder)
        role: Role = "spectator" if seat is None else "player"
        if holder is None:
            role = "stranger"
        elif holder in terms.removed:
            role = "removed"
        elif holder == terms.maker:
            role = "host"
        # Where the game is missing, nothing says that spectators are welcome.
        has_spectators = bool(table.game and table.game.spectators)
        former = table.former_seat_of(holder) if seat is None else None
        has_all_marks = holder is not None and holder == (terms.marks_for or terms.maker)
        has_started = table.status != "open"
        is_in = role != "removed" and (role == "host" or seat is not None or former is not None)
        viewer = cls(holder, role, seat, has_started, has_spectators, former, has_all_marks, is_in)
        for limit in terms.limits:
            viewer = limit(table, viewer)
        return viewer

    @staticmethod
    def seat_at(table: Table, holder: str | None) -> int | None:
        terms = table.terms
        return (
            None if holder in terms.removed or holder in terms.shut_out else table.seat_of(holder)
        )

    @property
    def may_watch(self) -> bool:
        """Whether they may see the table as it is now, from their seat or as a spectator."""
        return self.seat is not None or self.has_spectators or not self.has_started

    @property
    def is_host(self) -> bool:
        return self.role == "host"

    @property
    def is_at_the_table(self) -> bool:
        """Whether they play or host. Only such people hear the table's chat."""
        return self.role in ("player", "host")

    @property
    def is_known(self) -> bool:
        return self.role != "stranger"

    @property
    def is_removed(self) -> bool:
        return self.role == "removed"

    @property
    def likeness(self) -> "Viewer":
        """This is equal for any two viewers who are shown the same, so they can share a drawing."""
        return self if self.is_in_the_room else replace(self, holder=None)

    def require_watching(self) -> None:
        """Refuses anyone who may not see the play: its views, its events and its replay."""
        if not self.may_watch:
            self.refuse_if_removed()
            raise Forbidden("no_spectators", "Only those who play in this match may see it.")

    def require_following(self) -> None:
        """As `require_watching`. But a host may always follow their table, without its play."""
        if not self.is_host:
            self.require_watching()

    def require_seat(self) -> int:
        if self.seat is None:
            self.refuse_if_removed()
            raise not_your_seat()
        return self.seat

    def require_host(self) -> None:
        if not self.is_host:
            raise Forbidden("not_the_host", "Only this table's host can do that.")

    def refuse_if_removed(self) -> None:
        if self.is_removed:
            raise Forbidden("removed", "The host has removed you from this table.")

    def is_the_mover(self, seat: int | None) -> bool:
        """Whether a step by that seat was this person's own. A host's moves are made as `HOST`."""
        return seat is not None and (seat == self.seat or (seat == HOST and self.is_host))
