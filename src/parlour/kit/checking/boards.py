"""Draws a game's pages, to see that they can be drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from parlour.engine import BareSupply, Game
from parlour.engine.tools import Position
from parlour.fields import fields_of
from parlour.hall.settings import Settings
from parlour.kit.checking.differences import called, some_players
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.pictures import BoardDrawer, draw_board, draw_hosts_moves
from parlour.kit.testing.setups import made_with


def draw_for_everyone(boards: BoardDrawer, position: Position) -> None:
    match = position.match
    for seat in (*some_players(match), *([None] if match.game.spectators else [])):
        with _drawing(f"The board cannot be drawn for {called(seat)}."):
            draw_board(boards.render, position, seat, position.events.seen_by(seat))
    if match.game.spectators and _has_template(match.game, "screen.html"):
        with _drawing("screen.html cannot be drawn."):
            draw_board(boards.render, position, None, position.events.seen_by(None), screen=True)
    if _has_template(match.game, "host.html") and match.result is None:
        with _drawing("host.html cannot be drawn."):
            draw_hosts_moves(boards, position)


def draw_what_is_beside(boards: BoardDrawer, game: Game[Any]) -> None:
    """The templates of the game's own page."""
    for name in ("rules.html", "options.html"):
        if _has_template(game, name):
            with _drawing(f"{name} cannot be drawn."):
                fields = {field.name: field for field in fields_of(game.options)}
                menu = game.menu and made_with(BareSupply(game.settings, None, 0), game.menu)
                context = {"settings": Settings(), "fields": fields, "menu": menu, "chosen": {}}
                boards.render_beside(game, name, root="", **context)


def _has_template(game: Game[Any], name: str) -> bool:
    return game.board is not None and game.board.with_name(name).is_file()


@contextmanager
def _drawing(failure: str) -> Iterator[None]:
    try:
        with running_rules():
            yield
    except Fault as fault:
        message = f"{failure} {fault.message}"
        raise Fault("board", message, where=fault.where, detail=fault.detail) from fault.__cause__
