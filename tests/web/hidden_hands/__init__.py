"""A game of hidden hands, in which every card has a name that is easy to find in any text."""

from pathlib import Path

from parlour import Event, Game, Move, Result, State, ask, flow

ROUNDS = 6


class Hands(State):
    deck: list[str]
    hands: list[list[str]]
    played: list[str] = []


class Play(Move):
    card: str


class Drew(Event):
    seat: int
    card: str


def setup(deal):
    deck = deal.rng.shuffled([f"secret{n:02}" for n in range(40)])
    return Hands(deck, [[deck.pop() for _ in range(3)] for _ in range(deal.seats)])


@flow
async def play(state: Hands) -> Result:
    for _ in range(ROUNDS):
        for seat in range(len(state.hands)):
            move = await ask("play", seat, Play, options=[*map(Play, state.hands[seat])])
            state.hands[seat].remove(move.card)
            state.played.append(move.card)
            state.hands[seat].append(state.deck.pop())
            state.emit(Drew(seat, state.hands[seat][-1]), to=seat)
    return Result([0])


def view(state, seat):
    return {"hand": [] if seat is None else state.hands[seat], "played": state.played}


_RULES = {"seats": 3, "setup": setup, "play": play, "view": view}
game = Game("hands", board=Path(__file__).with_name("board.html"), **_RULES)
generated = Game("generated_hands", **_RULES)
