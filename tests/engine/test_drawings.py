"""A `Drawing` in a move, the state, a local, an event and a view."""

from urllib.parse import quote

import pytest

from parlour import Drawing, Event, Game, IllegalMove, Move, Result, State, Stroke, ask, flow
from parlour.engine import as_json, as_sent
from parlour.fields import fields_of, read_fields
from parlour.testing import check
from parlour.web.transport.bodies import LARGEST_BODY

LARGEST = Drawing([Stroke([999, 998] * 10, 7, 2)] * 200)


class Draw(Move):
    picture: Drawing


class Drawn(Event):
    picture: Drawing


class Gallery(State):
    hung: dict[int, Drawing | None] = {}


@flow
async def play(gallery):
    first = (await ask("first", 0, Draw)).picture
    gallery.hung[0], strokes = first, first.strokes[:1]
    gallery.emit(Drawn(first))
    second = await ask("second", 1, Draw)
    gallery.hung[1] = Drawing((*strokes, *first.strokes[1:2], *second.picture.strokes[:9]))
    return Result([0])


game = Game("gallery", seats=2, setup=lambda _: Gallery(), play=play, view=lambda state, _: state)


def test_the_largest_drawing_fits_a_form_and_comes_back_from_a_small_save():
    assert len(quote(as_json(Draw(LARGEST)))) < 0.7 * LARGEST_BODY
    match, _ = game.start()
    match, events = match.apply(0, as_sent(Draw(LARGEST)), match.now)
    assert len(match.save()) < len(as_json(LARGEST))  # Though it holds the drawing twice.
    match = game.load(match.save())
    assert match.state.hung == {0: LARGEST} and events == [Drawn(LARGEST)]
    assert as_sent(match.view(1))["hung"]["0"] == as_sent(LARGEST)
    match, _ = match.apply(1, Draw(Drawing()), match.now)
    assert match.state.hung[1] == Drawing(LARGEST.strokes[:2])


@pytest.mark.parametrize(
    ("strokes", "said"),
    [
        ([{"points": [1, 1]}] * 201, "at most 200 strokes"),
        ([{"points": [1, 1] * 2001}], "at most 2,000 points"),
        ([{"points": [1, 1, 1]}], "an x and a y"),
        ([{"points": []}], "one or more points"),
        ([{"points": [1, 1000]}], "<= 999"),
        ([{"points": [1, 1], "colour": "red"}], "colour"),
        ([{"points": [1, 1], "width": 3}], "width"),
        ([{"points": [1, 1], "onload": "x"}], "unknown field"),
    ],
)
def test_a_drawing_beyond_the_limits_is_refused_in_words(strokes, said):
    match, _ = game.start()
    with pytest.raises(IllegalMove, match=said):
        match.apply(0, {"type": "draw", "picture": {"strokes": strokes}}, match.now)


@pytest.mark.parametrize("given", [((0, 1000),), ((0, 0.5),), ((0, 0), 8), ((0, 0), 0, -1)])
def test_the_rules_cannot_make_a_stroke_that_would_not_load(given):
    with pytest.raises(ValueError, match="whole number"):
        Stroke(*given)


def test_a_form_sends_it_as_json():
    assert [field.kind for field in fields_of(Draw)] == ["drawing"]
    assert read_fields(Draw, [("picture", as_json(LARGEST).decode())]) == {
        "picture": as_sent(LARGEST)
    }


@pytest.mark.slow
def test_check_makes_drawings_up():
    check(game, matches=3)
