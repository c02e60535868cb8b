"""Before the start, people can change seats, and so choose who moves first or sits by whom."""

from typing import ClassVar

from msgspec.structs import replace

from parlour.engine import Text
from parlour.hall.errors import Conflict, Invalid
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.feature import Feature
from parlour.hall.table.requiring import already_started, seat_to_arrange
from parlour.hall.table.viewer import Viewer


class ChangeSeat(PlayersCommand, frozen=True):
    """Change seats.

    Before the start, it moves you `to` a seat that is free, or changes places with a bot. The host
    may change places with anyone, and may move any `seat`, while it has that `name`.
    """

    action: ClassVar[str] = "seat"
    to: int
    seat: int | None = None
    name: str | None = None

    @property
    def announcement(self) -> str:
        return Text("Moved to seat {n}.", n=self.to + 1)

    def carry_out(self, changes: TableChanges) -> None:
        table = changes.table
        number = seat_to_arrange(table, self.holder, self.seat, self.name)
        if table.status != "open":
            raise already_started()
        if not 0 <= self.to < table.terms.seats:
            raise Invalid("no_such_seat", f"The seats here are 0 to {table.terms.seats - 1}.")
        if self.to == number:
            return
        other = table.seats.get(self.to)
        if other and other.holder and not Viewer.of(table, self.holder).is_host:
            raise Conflict("seat_taken", "Someone has that seat.")
        swap = {number: self.to, self.to: number}
        seats = {swap.get(n, n): seat for n, seat in table.seats.items()}
        changes.note(replace(table, seats=dict(sorted(seats.items()))), self.to)


FEATURE = Feature("changing_seats", commands=(ChangeSeat,))
