"""Small games for what a table adds: cash-outs, its clock and undo."""

from msgspec import Struct

from parlour import (
    Anytime,
    Event,
    Game,
    Move,
    Result,
    State,
    ask,
    ask_all,
    ask_any,
    flow,
    until,
)

BUY_IN = 100


class Stacks(State):
    stacks: dict[int, int]


class Give(Move):
    to: int
    chips: int


class Rebuy(Move):
    pass


class Quit(Move):
    extra: int = 0


def give(table, seat, move):
    table.stacks[seat] -= move.chips
    table.stacks[move.to] += move.chips


def rebuy(table, seat, move):
    table.raise_stake(seat, BUY_IN)
    table.stacks[seat] += BUY_IN


def get_up(table, seat, move=None):
    table.cash_out(seat, table.stacks.pop(seat) + (move.extra if move else 0))


@flow
async def stay_open(table):
    await until("closing")


def cash_game(name="cash", **changes):
    return Game(
        name,
        **{
            "seats": (2, 3),
            "stake": lambda _: BUY_IN,
            "setup": lambda deal: Stacks(dict.fromkeys(range(deal.seats), BUY_IN)),
            "play": stay_open,
            "view": lambda table, seat: {"stacks": table.stacks, "seats": table.seats_in_play},
            "anytime": [Anytime(Give, give), Anytime(Rebuy, rebuy), Anytime(Quit, get_up)],
            "join": lambda table, seat: table.stacks.update({seat: BUY_IN}),
            "leave": get_up,
            "zero_sum": True,
        }
        | changes,
    )


class Plain(Struct):
    bet: int = 0


class Notes(State):
    seats: int
    written: list[str] = []
    deck: list[int] = []


class Write(Move):
    word: str


class Pause(Move):
    on: bool


class Wrote(Event):
    seat: int
    word: str


@flow
async def take_notes(notes):
    """A seat writes words until one of them does something."""
    seat = 0
    while True:
        move = await ask("write", seat, Write, options=lambda: [Write("a")], check=lambda _: True)
        notes.written.append(word := move.word)
        notes.emit(Wrote(seat, word))
        others = [each for each in range(notes.seats) if each != seat]
        if word in ("pass", "meekly"):
            seat = (seat + 1) % notes.seats
        elif word == "roll":
            notes.rng.random()
        elif word == "stake":
            notes.raise_stake(seat, 1)
        elif word == "stand":
            notes.no_undo()
        elif word == "whisper":
            await ask_all("whisper", others, Write, options=[Write("a")], secret=True)
        elif word == "nobody":
            await ask_all("nobody", [], Write, secret=True)
        elif word == "vote":
            await ask_all("vote", range(notes.seats), Write)
        elif word == "race":
            await ask_any("race", range(notes.seats), Write)
        elif word == "win":
            return Result([seat], scores={each: 9 - each for each in others} | {seat: 99})


def pause(notes, seat, move):
    (notes.clock.pause if move.on else notes.clock.resume)()


game = notes = Game(
    "notes",
    seats=(1, 4),
    options=Plain,
    stake=lambda options: options.bet,
    setup=lambda deal: Notes(deal.seats),
    play=take_notes,
    view=lambda notes, seat: {"written": notes.written},
    anytime=[Anytime(Pause, pause)],
    on_timeout=lambda notes, seat: None if notes.written[-1:] == ["whisper"] else Write("meekly"),
    undo=True,
)
cash = cash_game()
