"""What the macros of `parlour/pieces.html` need from Python."""

from parlour.web.drawing.pieces.blanks import COLUMN, INDEX, ITEM, ROW
from parlour.web.drawing.pieces.drawings import PAD, paths_of
from parlour.web.drawing.pieces.grids import lay_out
from parlour.web.drawing.pieces.links import links_for
from parlour.web.drawing.pieces.maps import plan_of, shown_on
from parlour.web.drawing.pieces.options import Piece
from parlour.web.drawing.pieces.players import ranked, round_the_table
from parlour.web.drawing.pieces.scene import drawn, scene
from parlour.web.drawing.pieces.values import colour_of, count_of, list_of, pips_of

__all__ = ["TOOLS", "drawn", "links_for"]

TOOLS = {
    "_blanks": lambda: (ITEM, INDEX, ROW, COLUMN),
    "_colour_of": colour_of,
    "_count_of": count_of,
    "_lay_out": lay_out,
    "_list_of": list_of,
    "_pad": PAD,
    "_paths_of": paths_of,
    "_piece": Piece,
    "_pips_of": pips_of,
    "_plan_of": plan_of,
    "_ranked": ranked,
    "_round_the_table": round_the_table,
    "_scene": scene,
    "_shown_on": shown_on,
}
"""Globals of a board's templates. They are not for authors."""
