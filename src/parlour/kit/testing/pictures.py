"""Draws a seat's board for a match that no server holds."""

from collections.abc import Callable, Sequence
from typing import Protocol

from markupsafe import Markup

from parlour.engine import HOST, Event, as_plain_data, picture_without_a_table
from parlour.engine.tools import Position

LOG_LENGTH = 100


class BoardDrawer(Protocol):
    """The site's way of drawing, which a command hands in."""

    @property
    def render(self) -> Callable[..., Markup]: ...
    @property
    def render_hosts_moves(self) -> Callable[..., Markup]: ...
    @property
    def render_beside(self) -> Callable[..., Markup]: ...


def draw_board(
    render: Callable[..., Markup],
    position: Position,
    seat: int | None,
    log: Sequence[Event],
    own_move: object = None,
    screen: bool = False,
) -> Markup:
    """`log` has the events that the seat has seen so far."""
    game = position.match.game
    events, recent = as_plain_data(position.events.seen_by(seat)), as_plain_data(log[-LOG_LENGTH:])
    picture, action = picture_without_a_table(position.match, seat, position.now), f"/seats/{seat}"
    return render(game, picture, events, recent, action=action, own_move=own_move, screen=screen)


def draw_hosts_moves(boards: BoardDrawer, position: Position) -> Markup:
    """Draws the controls of a host who has no seat."""
    match = position.match
    moves = {"host_moves": match.legal(HOST), "host_choices": match.choices(HOST)}
    picture = picture_without_a_table(match, None, position.now)
    return boards.render_hosts_moves(match.game, picture | moves, "/host")
