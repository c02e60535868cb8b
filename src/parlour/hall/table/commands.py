"""What every command has in common. Each feature declares its own commands."""

from typing import ClassVar

from msgspec import Struct

from parlour.hall.table.changes import TableChanges


class Command(Struct, frozen=True):
    """A command is one thing that is asked of one table. It is plain data."""

    is_unasked: ClassVar[bool] = False
    """Whether the server sends it by itself, so that it is no sign of anyone at the table."""

    def carry_out(self, changes: TableChanges) -> None:
        """Adds the command's steps to `changes`, or raises `Refused`."""


class PlayersCommand(Command, frozen=True):
    """A person sends this command.

    If it has an `action`, it is served at `/api/matches/{id}/ACTION` and as a page's form. Its
    other fields are then the request's, and its docstring is what the API's description says.
    """

    action: ClassVar[str] = ""
    holder: str

    @property
    def announcement(self) -> str:
        """What a screen reader is told once it has been done."""
        return ""


class Look(Command, frozen=True):
    """This command only reads the table."""
