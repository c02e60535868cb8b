"""`Feature`: how one file tells the hall all that it adds to tables."""

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct

from parlour.engine import Game
from parlour.hall.settings import Settings
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer

Picture = dict[str, Any]
"""What one viewer is sent of an update. The features' `shown` parts declare its fields."""


class Part(Struct, frozen=True):
    """A part is some fields that a feature adds to a larger struct. Each has a default."""

    if TYPE_CHECKING:

        @classmethod
        def of(cls, table: Table) -> Self:
            """Gives the table's terms, which have the fields of every `asked` and `kept` part."""

    else:
        of = attrgetter("terms")


class Feature(Struct, frozen=True):
    """A feature is one thing that a table can do. It gives only the members that it needs."""

    name: str
    """Its template, if it has one, is `web/templates/features/NAME.html`. That may define:

    - `field(game, last_time)`, for the set-up form, where a term's input is named `_TERM`.
    - `term(table)`, an `<li>` for the list of a table's terms.
    - `control(table, here)`, for the host's controls.
    - `gathering(table, match, viewer, here)`, for a table's page before the start.
    - `on_screen(table, match)`, for the big screen before the start.
    """

    asked: type[Part] = Part
    """Terms that a table's maker may choose, in the API and on the set-up form.

    They are stored, shown in the picture where they are set, and carried over to a rematch.
    """
    kept: type[Part] = Part
    """Further terms that are stored with the table, and that only its commands change."""
    shown: type[Struct] = Part
    """Further fields of the picture, which `show` and `show_own` fill in."""
    shown_of_player: type[Struct] = Part
    """The same, for each of the picture's `players`."""
    commands: tuple[type[Command], ...] = ()
    of_the_room: tuple[str, ...] = ()
    """The names of those `kept` terms that outlast the match, and pass to the room's next table."""

    agree: Callable[[Terms, Game[Any], Any, Settings], Terms] | None = None
    """Checks and completes a new table's terms, given the game and its typed options."""
    limit: Callable[[Table, Viewer], Viewer] | None = None
    """Changes what a viewer may do, but never their seat or their role."""
    after: Callable[[TableChanges, Command], None] | None = None
    """Follows up any command that has changed the table's seats, terms or status."""
    rename: Callable[[Table, str, str], dict[str, Any]] | None = None
    """Given a holder and their new name, gives new values for its `kept` terms that hold names."""
    show: Callable[[Update, Picture], None] | None = None
    """Adds to the part of the picture that is the same for everyone."""
    show_own: Callable[[Update, Viewer, Picture], None] | None = None
    """Adds to the part that is one viewer's own."""
    follows_play: Callable[[Table], object] | None = None
    """Whether those two read more of this table than its seats, terms and status.

    If they do not, a socket asks them again only when one of those three has changed.
    """
