"""The page that shows every ready-made piece, beside the lines that draw it.

It is the board of a small game, so that the pieces are drawn just as a real game's are.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from parlour import Drawing, Game, Move, Result, State, amounts, ask, between, flow, subset
from parlour.engine import turn_as_sent
from parlour.maps import hexagons, network

_FOLDER = Path(__file__).parent
_NAMES = ("Ada", "Bo", "Cyrus", "Dee", "Eleanor", "Finn", "Gus", "Hana", "Ivo", "Jun")
_HAND = ["AS", "KS", "10H", "7H", "QD", "4C"]
_ISLAND = hexagons("""
     f f m
    g ~ g m
     m g f
""")
_TOWNS = network(
    {"Alder": (0, 1), "Birch": (3, 0), "Cedar": (4, 3), "Elm": (7, 1), "Fir": (1, 4)},
    [("Alder", "Birch"), ("Birch", "Cedar"), ("Birch", "Elm"), ("Cedar", "Elm"), ("Cedar", "Fir")],
)


class Play(Move):
    card: str


class Draw(Move):
    pass


class Hold(Move):
    die: int


class Place(Move):
    row: int
    column: int


class Vote(Move):
    seat: int


class Fold(Move):
    pass


class CallBet(Move, tag="call"):
    pass


class Raise(Move):
    to: int


class Discard(Move):
    cards: list[str]


class Offer(Move):
    give: dict[str, int]
    get: dict[str, int]


class Build(Move):
    at: str


class Travel(Move):
    to: str


class Sketch(Move):
    picture: Drawing


class Nothing(State):
    pass


@flow
async def play(_: Nothing) -> Result:
    offered = [
        *(Play(card) for card in _HAND if card.endswith(("S", "H"))),
        *map(Hold, range(5)),
        *(Place(row, column) for row, column in [(0, 1), (1, 0), (2, 3), (3, 2)]),
        *map(Vote, [1, 2, 4, 5, 7, 8]),
        *(Draw(), Fold(), CallBet()),
        Raise(between(80, 940, 10)),
        Discard(subset(_HAND[:5], 1, 3)),
        Offer(amounts({"wood": 3, "ore": 1, "wool": 0}, 1), amounts({"salt": 9, "tea": 9}, 1, 4)),
        *map(Build, ["A1", "B3 S corner", "B1 S corner", *_ISLAND.edges_of("A2 SE corner")]),
        *map(Travel, _TOWNS.corners_of("Cedar")),
    ]
    moves: Any = Play | Draw | Hold | Place | Vote | Fold | CallBet | Raise | Discard
    await ask("try", 0, moves | Offer | Build | Travel | Sketch, options=offered)
    return Result([0])


GALLERY = Game(
    "gallery",
    seats=len(_NAMES),
    setup=lambda deal: Nothing(),
    play=play,
    view=lambda state, seat: None,
    board=_FOLDER / "board.html",
)


def draw_gallery(render: Callable[..., Markup], now: datetime, played: int) -> Markup:
    """`played` is how many cards have left the hand that shows gliding."""
    match, _ = GALLERY.start()
    files = sorted((_FOLDER / "samples").iterdir())
    picture: dict[str, Any] = {
        "status": "playing",
        "seq": 1,
        "seat": 0,
        "now": now,
        "view": {
            "samples": {path.name: path.read_text("utf-8").strip() for path in files},
            "hand": _HAND[played:],
            "trick": _HAND[:played],
            "island": msgspec.to_builtins(_ISLAND),
            "towns": msgspec.to_builtins(_TOWNS),
        },
        "result": None,
        "players": [{"seat": seat, "name": name} for seat, name in enumerate(_NAMES)],
        **turn_as_sent(match, 0),
    }
    for wait in picture["waiting"]:
        wait["deadline"] = now + timedelta(seconds=45)
    return render(GALLERY, picture, action="/pieces")
