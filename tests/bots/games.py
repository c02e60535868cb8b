"""Small games, each of which asks one thing of a bot."""

from itertools import count, cycle

from parlour import Game, Move, Result, State, ask, ask_all, between, flow, require, subset, until


class Pick(Move):
    number: int


class Say(Move):
    words: list[str]


class Box(State):
    number: int = 0


PICKS = [Pick(number) for number in range(3)]


def game_of(play, seats=2, view=lambda box, seat: {"number": box.number}, **more):
    return Game(play.__name__, seats=seats, setup=lambda deal: Box(), play=play, view=view, **more)


def hidden(box, seat):
    return {}


def reroll(box, seat, rng):
    box.number = rng.randrange(3)


@flow
async def guess_the_state(box):
    box.number = box.rng.randrange(3)
    guess = await ask("guess", 0, Pick, options=PICKS)
    return Result([0 if guess.number == box.number else 1])


@flow
async def guess_a_local(box):
    pick = await ask("hide", 0, Pick, options=PICKS)
    secret = pick.number
    guess = await ask("guess", 1, Pick, options=PICKS)
    return Result([1 if guess.number == secret else 0])


@flow
async def guess_the_fuse(box):
    for _ in range(box.rng.randint(1, 3)):
        await ask("hold", 0, Pick, options=PICKS)


@flow
async def guess_at_once(box):
    picks = await ask_all("pick", [0, 1], Pick, options=PICKS)
    return Result([1 if picks[0] == picks[1] else 0])


@flow
async def guess_the_die(box):
    guess = await ask("guess", 0, Pick, options=PICKS)
    return Result([0 if guess.number == box.rng.randrange(3) else 1])


@flow
async def back_the_favourite(box):
    """The odds are 10%, 45% and 80%, so any pick may look like a sure win at first."""
    pick = await ask("pick", 0, Pick, options=PICKS)
    return Result([0 if box.rng.random() < 0.1 + 0.35 * pick.number else 1])


@flow
async def race_to_ten(box):
    """Add 1, 2 or 3. Leaving 2 or 6 wins."""
    for seat in cycle([0, 1]):
        pick = await ask("add", seat, Pick, options=PICKS)
        box.number += 1 + pick.number
        if box.number >= 10:
            return Result([seat])
    return None


@flow
async def say_please(box):
    await until("pause", timeout=5)
    said = await ask("say", 0, Say, options=[Say(["now"]), Say(["please"])])
    await until("think", timeout=5)
    return Result([0 if said.words == ["please"] else 1])


@flow
async def free_text(box):
    await ask("say", 0, Say)


@flow
async def endless(box):
    for _ in count():
        await ask("pick", 0, Pick, options=PICKS)


@flow
async def first_seat_wins(box):
    await ask("pick", 0, Pick, options=PICKS)
    return Result([0])


@flow
async def pick_and_idle(box):
    """Only the first pick matters."""
    box.number = (await ask("first", 0, Pick, options=PICKS)).number
    await endless(box)


@flow
async def sit_the_exam(box):
    """Walk away with a draw, or pass by getting ten answers of twelve right."""
    if await ask("dare", 0, Pick, options=PICKS[:2]) == Pick(0):
        return Result([])
    for _ in range(12):
        box.number += await ask("answer", 0, Pick, options=PICKS) == Pick(box.number % 3)
    return Result([0 if box.number >= 10 else 1])


@flow
async def name_a_price(box):
    """Only even prices will do."""
    price = await ask(
        "price", 0, Pick, options=[Pick(between(0, 10**6))], check=lambda m: m.number % 2 == 0
    )
    box.number = price.number
    await endless(box)


@flow
async def keep_the_vowels(box):
    said = await ask("say", 0, Say, options=[Say(subset("abcdefghijklmn"))])
    box.number = -len({*said.words} ^ {*"aei"})
    await endless(box)


@flow
async def lose_or_be_refused(box):
    pick = await ask("pick", 0, Pick, options=PICKS)
    require(pick.number == 1, "no", "Not that one.")
    return Result([1])


game = game_of(guess_the_state, view=hidden)
