"""A view's declared type gives its numbers, or the error says what has no bounds."""

from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

import numpy as np
import pytest
from msgspec import Meta, Struct

from parlour.learning import CannotEncode, env
from tests.learning.games import Throw, one_question

Die = Annotated[int, Meta(ge=1, le=3)]
Colour = Literal["red", "blue"]


class Pawn(Struct, tag=True, rename="upper", omit_defaults=True):
    moved: bool = True


class Rook(Struct, tag=True):
    height: Die


@dataclass
class Purse:
    coins: Annotated[int, Meta(ge=0, le=100)]


class Notes(TypedDict):
    open: bool
    roll: NotRequired[Die]


class Chain(Struct):
    next: "Chain | None"


class Score(Struct):
    points: Annotated[list[int], Meta(max_length=2)]


def showing(kind, value):
    def view(state, seat) -> kind:
        return value

    return env(one_question(Throw, view=view, observation=None))


@pytest.mark.parametrize(
    ("kind", "value", "numbers"),
    [
        (Die, 2, [0, 1, 0]),
        (Annotated[float, Meta(ge=-1, le=1)], 0.5, [0.75]),
        (Colour | None, None, [0, 0, 0, 1]),
        (Colour | None, "red", [1, 0, 1, 0]),
        (Purse, Purse(25), [0.25]),
        (tuple[bool, Die], (True, 3), [1, 0, 0, 1]),
        (set[Die], {1, 3}, [1, 0, 1]),
        (Annotated[list[bool], Meta(max_length=3)], [True, False], [1, 1, 1, 0, 0, 0]),
        (Annotated[list[bool], Meta(min_length=2, max_length=2)], [True, False], [1, 0]),
        (dict[Die, bool], {2: True}, [0, 0, 1, 1, 0, 0]),
        (Pawn | Rook, Pawn(), [1, 1, 0, 0, 0, 0]),
        (Pawn | Rook, Rook(1), [0, 0, 1, 1, 0, 0]),
        (Notes, {"open": True}, [1, 0, 0, 0, 0]),
    ],
)
def test_a_bounded_view_gives_its_numbers_and_then_the_seat(kind, value, numbers):
    table = showing(kind, value)
    table.reset()
    assert table.observe("seat_0")["observation"].tolist() == [*numbers, 1]
    assert table.observe("seat_0") in table.observation_space("seat_0")


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        (Score, r"view.points\[\]"),
        (list[bool], "view"),
        (dict[str, bool], "view"),
        (tuple[bool, str], r"view\[1\]"),
        (Chain, "view.next"),
    ],
)
def test_an_unbounded_part_is_named(kind, place):
    with pytest.raises(CannotEncode, match=f"no bounds on `{place}`"):
        showing(kind, None)


def test_a_view_outside_its_bounds_is_an_error():
    with pytest.raises(CannotEncode, match=r"does not fit its type.*coins"):
        showing(Purse, Purse(101))


def test_a_given_observation_keeps_its_shape():
    table = env("tictactoe", observation=lambda view, seat: np.ones((2, 3, 3)))
    assert table.observation_space("seat_0")["observation"].shape == (2, 3, 3)


def test_a_given_observation_must_be_as_many_numbers_each_time():
    table = env("tictactoe", observation=lambda view, _: [1] * view["cells"].count(None))
    table.reset()
    table.step(0)
    with pytest.raises(CannotEncode, match="gave 9 numbers, and now 8"):
        table.last()
    for wrong in (["red"], None, [], [1, None], [[1], [1, 2]]):
        with pytest.raises(CannotEncode, match="must give"):
            env("tictactoe", observation=lambda *_, given=wrong: given)
