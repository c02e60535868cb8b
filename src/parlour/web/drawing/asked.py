"""Tells the page's script what it must know of a seat's open requests. `asked.js` reads it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from markupsafe import escape

from parlour.engine import Game, as_json, tag_of
from parlour.fields import fields_of


def note_of_requests(game: Game[Any], match: Mapping[str, Any]) -> str:
    """Gives a hidden element that lists the seat's requests that are timed or ongoing, if any."""
    # Half an answer may be a wrong one, which must not cost anyone their chips.
    written = frozenset[str]() if match.get("stake") else _written_moves(game)
    requests = [
        {
            "moves": each["moves"],
            "deadline": each["deadline"],
            "ongoing": each.get("ongoing", False),
            "written": [tag for tag in each["moves"] if tag in written],
        }
        for each in match["waiting"]
        if "name" in each and (each["deadline"] or each.get("ongoing"))
    ]
    if not requests:
        return ""
    return f'<data id="parlour-asked" hidden value="{escape(as_json(requests).decode())}"></data>'


@lru_cache(maxsize=64)
def _written_moves(game: Game[Any]) -> frozenset[str]:
    """Gives the types of move that hold only text and drawings, and so no amount to get wrong."""
    return frozenset(
        tag_of(kind)
        for kind in game.moves
        if (fields := fields_of(kind))
        and all(each.kind in ("text", "drawing") and not each.many for each in fields)
    )
