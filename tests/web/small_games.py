"""Games with no template, whose boards are generated."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from parlour import Event, Game, Move, Result, State, ask, ask_all, between, flow, subset


class Showdown(State):
    hands: list[list[str]]
    board: list[str]
    stacks: list[int]
    bets: list[int]
    clocks: list[timedelta]
    dealer: int = 0


class Fold(Move):
    pass


class Call(Move):
    pass


class Raise(Move):
    to: int


class Raised(Event):
    seat: int
    to: int


class Matched(Event):
    seat: int
    bet: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} calls the bet of {self.bet}"


@flow
async def bet(table: Showdown) -> Result:
    """Two seats raise each other. A call wins the pot, and a fold loses it."""
    seat = 0
    while True:
        high = max(table.bets)
        move = await ask(
            "bet",
            seat,
            Fold | Call | Raise,
            prompt="Call, raise or fold",
            data={"to_call": high - table.bets[seat], "pot": sum(table.bets)},
            options=lambda: [Fold(), Call(), Raise(between(high + 10, table.stacks[seat], 10))],  # noqa: B023
        )
        if isinstance(move, Raise):
            table.bets[seat] = move.to
            table.emit(Raised(seat, move.to))
            seat = 1 - seat
            continue
        if isinstance(move, Call):
            table.emit(Matched(seat, high))
        winner = seat if isinstance(move, Call) else 1 - seat
        return Result([winner], scores={winner: sum(table.bets), 1 - winner: 0})


def deal_showdown(deal):
    deck = deal.rng.shuffled([rank + suit for rank in "23456789JQKA" for suit in "♠♥♦♣"])
    clocks = [timedelta(seconds=306), timedelta(seconds=59)]
    return Showdown([deck[:2], deck[2:4]], deck[4:7], [10**9, 500], [10, 20], clocks)


def see_showdown(table, seat):
    return {
        "pot": sum(table.bets),
        "dealer": table.dealer,
        "hand": [] if seat is None else table.hands[seat],
        "board": table.board,
        "stacks": table.stacks,
        "bets": table.bets,
        "clocks": table.clocks,
    }


showdown = Game("showdown", seats=2, setup=deal_showdown, play=bet, view=see_showdown)


class Notes(State):
    heard: list[object] = []


@dataclass(frozen=True)
class Gem:
    colour: str
    worth: int


class Words(Move):
    words: list[str]


class Numbers(Move):
    numbers: list[int]


class Gems(Move):
    to: str
    gems: list[Gem]


class Answer(Move):
    yes: bool


class Dial(Move):
    first: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
    second: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]


class Name(Move):
    text: str


WORDS = ["salt, pepper", "tea", "tea", " 7 "]
GEMS = [Gem("red", 1), Gem("blue", 2), Gem("green", 3)]


@flow
async def pack(notes: Notes) -> None:
    while True:
        move = await ask(
            "pack_a_bag",
            0,
            Words | Numbers | Gems,
            options=[
                Words(subset(WORDS)),
                Numbers(subset([10, 20, 30], least=2, most=2)),
                Gems("bag", subset(GEMS, most=1)),
                Gems("box", subset(GEMS, least=1, most=1)),
            ],
        )
        notes.heard.append(move)


@flow
async def quiz(notes: Notes) -> None:
    """Seat 1 is asked what can be listed, and then what cannot."""
    notes.heard.append(await ask_all("agree", [0, 1], Answer, prompt="Shall we go on?"))
    notes.heard.append(await ask("dial", 0, Dial))
    await ask("christen", 1, Name)


@flow
async def conspire(notes: Notes) -> None:
    """The first seat picks who is asked in secret."""
    pick = await ask("pick", 0, Answer, secret=True)
    await ask("whisper", 1 if pick.yes else 0, Name, secret=True, prompt="Name a victim")
    await ask("end", 0, Answer)


def of_notes(name, seats, play, view=lambda notes, seat: notes):
    return Game(name, seats=seats, setup=lambda deal: Notes(), play=play, view=view)


packing = of_notes("packing", 1, pack)
quizzing = of_notes("quizzing", 2, quiz)
conspiracy = of_notes("conspiracy", 3, conspire, lambda notes, seat: {"night": 1})


def file_of(name, folder):
    """A file whose `game` is one of these, for a command to load."""
    path = folder / f"{name}.py"
    path.write_text(f"{Path(__file__).read_text('utf-8')}\ngame = {name}\n", "utf-8")
    return path
