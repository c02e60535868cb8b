"""Makes a table from its stored rows."""

from collections.abc import Mapping
from typing import Any

import msgspec

from parlour.engine import Game, IncompatibleSave, Result, watchdog
from parlour.hall.errors import place_of
from parlour.hall.features import StoredTerms
from parlour.hall.table.table import Table
from parlour.store.matches import Stored


@watchdog.entry
def table_from(stored: Stored, games: Mapping[str, Game[Any]]) -> Table:
    """A match whose save does not fit today's rules is loaded without it, and says why."""
    row, seats = stored
    game = games.get(row.game)
    match, why_unfit, terms = None, "", msgspec.json.decode(row.terms, type=StoredTerms)
    if game is None:
        why_unfit = f"This server has no game called {row.game}."
    elif row.save is not None:
        try:
            match = game.load(row.save)
        except IncompatibleSave as error:
            why_unfit = str(error)
        except BaseException as error:  # A migration or a codec may exit, or be interrupted.
            why_unfit = f"Its load failed:\n{place_of(error)}"
    return Table(
        row.id,
        row.game,
        game,
        row.status,
        terms,
        seats,
        row.created_at,
        row.active_at,
        row.time_offset,
        row.revision,
        row.seq,
        row.due_at,
        msgspec.json.decode(row.result, type=Result) if row.result else None,
        match,
        None if match else row.save,
        why_unfit,
    )
