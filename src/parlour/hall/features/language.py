"""The language of a table's host, which the big screen follows."""

from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import PlayersCommand
from parlour.hall.table.feature import Feature, Part
from parlour.hall.table.viewer import Viewer


class Kept(Part, frozen=True):
    language: str | None = None


class NoteLanguage(PlayersCommand, frozen=True):
    """The host's page says what they read now."""

    language: str | None

    def carry_out(self, changes: TableChanges) -> None:
        Viewer.of(changes.table, self.holder).require_host()
        changes.set(language=self.language)


FEATURE = Feature("language", kept=Kept, commands=(NoteLanguage,), of_the_room=("language",))
