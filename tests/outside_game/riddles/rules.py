"""One riddle, and a few tries at it."""

from msgspec import Struct

from parlour import Game, Move, Result, State, ask, flow


class Riddle(Struct, frozen=True):
    question: str = "What has keys and opens nothing?"
    answer: str = "piano"


class Settings(Struct, frozen=True):
    heading: str = "Riddles"


class Guess(Move):
    text: str


class Table(State):
    riddle: Riddle
    tries: int = 3


async def provide(supply):
    drawn = await supply.draw("riddles", 1, Riddle)
    return next(iter(drawn.values()), Riddle())


@flow
async def play(table):
    while table.tries:
        guess = await ask("guess", 0, Guess)
        if guess.text == table.riddle.answer:
            return Result(winners=(0,))
        table.tries -= 1
    return Result(winners=())


game = Game(
    "riddles",
    seats=1,
    house=Riddle,
    settings=Settings,
    provider=provide,
    setup=lambda deal: Table(deal.house),
    play=play,
    view=lambda table, seat: {"question": table.riddle.question, "tries": table.tries},
    plugin=".plugin:plugin",
)
