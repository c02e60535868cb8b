"""A poker-like table of six, whose view and moves serve the examples in docs/guides/pieces.md."""

from parlour import Game, Move, Result, State, amounts, ask, between, flow, subset

SEATS = range(6)


class Room(State):
    deck: list[str]
    hands: list[list[str]]
    stacks: list[int]
    bets: list[int]
    board: list[str] = []
    folded: list[int] = []
    pot: int = 120


class Fold(Move):
    pass


class Call(Move):
    pass


class Raise(Move):
    to: int


class Play(Move):
    card: str


class Discard(Move):
    cards: list[str]


class Hold(Move):
    die: int


class Draw(Move):
    pass


class Swap(Move):
    to: int
    give: dict[str, int]
    get: dict[str, int]


def setup(deal):
    deck = deal.rng.shuffled([rank + suit for rank in "23456789TJQKA" for suit in "shdc"])
    hands = [[deck.pop(), deck.pop()] for _ in SEATS]
    return Room(deck, hands, [940, 1210, 385, 600, 12075, 750], [0] * 6, [deck.pop(), deck.pop()])


def offered(room, seat):
    hand = room.hands[seat]
    raises = [Raise(between(max(room.bets) + 10, room.stacks[seat], 10))]
    swaps = [Swap(to, amounts({"red": 1}, 1), amounts({"blue": 2}, 1)) for to in (1, 2)]
    cards = [*map(Play, hand), Discard(subset(hand, 1))]
    return [Fold(), Call(), *raises, *cards, Hold(0), Draw(), *swaps]


@flow
async def play(room: Room) -> Result:
    """Each seat acts once."""
    for seat in SEATS:
        moves = Fold | Call | Raise | Play | Discard | Hold | Draw | Swap
        match await ask(
            "act", seat, moves, options=offered(room, seat), prompt="Your move", timeout=600
        ):
            case Fold():
                room.folded.append(seat)
            case Call():
                room.bets[seat] = max(room.bets)
            case Raise(to):
                room.bets[seat] = to
            case Play(card):
                room.hands[seat].remove(card)
                room.board.append(card)
            case Discard(cards):
                room.hands[seat] = [card for card in room.hands[seat] if card not in cards]
            case Draw():
                room.board.append(room.deck.pop())
    return Result([0])


def view(room, seat):
    return {
        "hand": [] if seat is None else room.hands[seat],
        "hands": [x if n == seat else [None] * len(x) for n, x in enumerate(room.hands)],
        "left": len(room.deck),
        "dealer": 4,
        "dice": [3, 5, 5],
        "held": [1, 2],
        "spells": [{"name": "Fog", "text": "Hide your hand for a round.", "cost": 2}],
        **{x: getattr(room, x) for x in ("board", "stacks", "bets", "folded", "pot")},
    }


def with_board(name, board):
    return Game(name, seats=6, setup=setup, play=play, view=view, board=board)
