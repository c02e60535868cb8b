"""Two seats each hand in a slip, three times. The board has a form for each kind of slip."""

from pathlib import Path

from msgspec import Struct

from parlour import HOST, Anytime, Game, Move, Result, State, ask_any, flow


class Options(Struct):
    bet: int = 0


class Desk(State):
    slips: list[str] = []


class Note(Move):
    text: str


class Oath(Move):
    text: str


class Bid(Move):
    amount: int


class Guess(Move):
    amount: int


class Skip(Move):
    pass


class Clock(Move):
    """Leaves the open wait so many seconds, or pauses it."""

    seconds: float | None


def set_clock(desk, seat, move):
    assert seat == HOST
    if move.seconds is None:
        desk.clock.pause()
    else:
        desk.clock.resume()
        desk.clock.extend(move.seconds - desk.clock.left().total_seconds())


def is_fair(move):
    return getattr(move, "amount", 0) < 100 or ("too_much", "Nobody has so much.")


@flow
async def play(desk: Desk) -> Result:
    for _ in range(3):
        moves = Note | Oath | Bid | Guess | Skip
        given = await ask_any("slip", range(2), moves, check=is_fair, timeout=600)
        desk.slips.append(repr(given[1]) if given else "Nothing")
    return Result([0])


game = Game(
    "slips",
    seats=2,
    options=Options,
    stake=lambda options: options.bet,
    setup=lambda deal: Desk(),
    play=play,
    view=lambda desk, seat: desk.slips,
    anytime=[Anytime(Clock, set_clock, host=True)],
    board=Path(__file__).with_name("board.html"),
)
