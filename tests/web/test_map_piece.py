"""The map piece: what it draws, and how it is played by finger, mouse and keyboard."""

import re
from pathlib import Path

import msgspec
import pytest
from playwright.sync_api import expect

from parlour.maps import hexagons, network
from parlour.testing import check
from parlour.web.drawing.pieces.values import PieceError
from tests.browsing import PHONE, SHORT_PHONE, assert_accessible, connected
from tests.serving import Server
from tests.web.test_pieces import board, buttons  # noqa: F401
from tests.web.test_pieces_in_a_browser import button, table_of

PAGE = (Path(__file__).parents[2] / "docs/guides/maps.md").read_text("utf-8")
POSITION = "view => [view.scrollLeft, view.scrollTop, view.scrollWidth]"


@pytest.fixture(scope="module")
def towers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towers")
    for name, text in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", PAGE, re.M | re.S):
        (folder / name).write_text(text, "utf-8")
    return folder / "rules.py"


@pytest.fixture(scope="module")
def games(towers):
    with Server(towers.parent, "--unlimited", "--game", towers) as running:
        yield running


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.slow
def test_the_manuals_game_has_no_fault(towers):
    assert check(towers, matches=2).finished


def test_only_legal_moves_get_buttons_and_text_stays_text(board):  # noqa: F811
    draw = board("""{% call(place) pieces.map(view.land, view.x, tokens={view.x: [0, 1]},
        labels={view.x: view.x}, moves={view.x: {"type": "draw"}, "No": {"type": "hold", "die": 4} }
        ) %}{{ place }}{% endcall %}""")
    evil = '"><img src=x>'
    land = msgspec.to_builtins(network({evil: (0, 0)}, []))
    drawn = [draw(seat, land=land, x=evil) for seat in (0, 1, None)]
    assert [*map(buttons, drawn)] == [[({"type": "draw"}, True)], [], []]
    assert not re.search("<img|<b>Bo", "".join(drawn))


@pytest.mark.parametrize(
    ("picture", "has_room"),
    [(" . . .\n. . . .\n . . .\n  . .", True), (". . . .\n . . . .", False)],
)
def test_the_buttons_for_zooming_cover_no_place(board, picture, has_room):  # noqa: F811
    drawn = board("{{ pieces.map(view.land) }}")(land=msgspec.to_builtins(hexagons(picture)))
    assert ("data-parlour-room" in drawn) == has_room


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("[[1, 2]]", "draws a Map"),
        ("view.land, tokens={'A9': 0}", "no place 'A9'"),
        ("view.land, colours={'A2 NW corner': 0}", "no place"),
        ("view.land, selected=[0]", "no place 0"),
        ("view.land, colours={'.': 'mauve'}", "not a colour"),
        ("view.land, moves={'Go': 'A1'}", "A move is written"),
        ("view.land, moves=[{'type': 'draw'}]", "must be a dict"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_drawn_is_refused(board, arguments, complaint):  # noqa: F811
    with pytest.raises(PieceError, match=complaint):
        board("{{ pieces.map(" + arguments + ") }}")(land=msgspec.to_builtins(hexagons(". .")))


def test_a_finger_takes_the_nearest_place_and_is_asked_first(games, browse):
    match_id, (ada, bo) = table_of(games, "towers", 2)
    page = connected(browse(games, ada, f"/matches/{match_id}", SHORT_PHONE, has_touch=True))
    view, touch = page.get_by_role("group", name="The island"), page.context.new_cdp_session(page)

    def swipe(*fingers):
        """Each finger is an x and a y, and how far it goes across and down."""
        for step in range(9):
            points = [{"x": x + a * step / 8, "y": y + d * step / 8} for x, y, a, d in fingers]
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_timeout(120)  # A finger that rests before it lifts starts no flick.
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = middle_of(button(page, "A1 NE edge"))
    page.touchscreen.tap(x + 20, y + 25)
    expect(page.get_by_role("group", name="A1 NE edge")).to_be_in_viewport(ratio=0.99)
    with bo.live(match_id):  # His arrival redraws the page.
        expect(page.get_by_text("away", exact=True)).to_have_count(0)
    expect(button(page, "A1 NE edge")).to_have_attribute("aria-expanded", "true")
    assert_accessible(page)
    assert len(ada.match(match_id)["view"]["owners"]) == 2
    button(page, "Lay a road").tap()
    expect(page.get_by_role("img", name="A1 NE edge, Ada")).to_be_attached()

    page.evaluate("scrollTo(0, 0)")
    swipe((*middle_of(view), 0, -60))
    assert page.evaluate("scrollY") > 0, "A map that is not zoomed leaves a drag to the page."
    x, y = middle_of(view)
    swipe((x - 30, y, -40, 0), (x + 30, y, 40, 0))
    pinched = view.evaluate(POSITION)
    assert pinched[2] > 1.8 * view.bounding_box()["width"]
    assert page.evaluate("visualViewport.scale") == 1
    swipe((x, y, 70, 0))
    dragged = view.evaluate(POSITION)
    assert dragged[0] < pinched[0] - 30

    bo.move(match_id, "road", edge="C1 SE edge")
    expect(page.get_by_role("img", name="C1 SE edge, Bo")).to_be_attached()
    assert view.evaluate(POSITION) == dragged


def test_it_is_played_by_keyboard_and_panned_by_mouse(games, browse):
    match_id, (ada, bo) = table_of(games, "towers", 2)
    ada.move(match_id, "road", edge="A1 NE edge")
    bo.move(match_id, "road", edge="C1 SE edge")
    page = connected(browse(games, ada, f"/matches/{match_id}", color_scheme="dark"))
    view = page.get_by_role("group", name="The island")
    view.focus()
    reached = set()
    for _ in range(view.get_by_role("button").count()):
        page.keyboard.press("ArrowRight")
        reached.add(page.evaluate("document.activeElement.ariaLabel"))
    assert reached == {"A1 NW edge", "A1 NE corner", "A1 E edge", "A2 NW edge"}

    corner = button(page, "A1 NE corner")
    expect(corner).to_have_accessible_description("A1 A2")
    corner.focus()
    page.keyboard.press("Enter")
    expect(button(page, "Raise a tower")).to_be_focused()
    page.keyboard.press("Escape")
    expect(corner).to_be_focused()
    expect(button(page, "Raise a tower")).to_be_hidden()

    whole = view.evaluate(POSITION)
    page.keyboard.press("+")
    zoomed, (x, y) = view.evaluate(POSITION), middle_of(corner)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 50, y)
    page.mouse.up()
    assert view.evaluate(POSITION)[0] == pytest.approx(zoomed[0] + 50, abs=1)
    expect(corner).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("0")
    assert view.evaluate(POSITION) == whole

    corner.focus()
    for _ in range(2):  # The second is a key that is held down.
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(button(page, "Raise a tower")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="A1 NE corner, Ada")).to_be_focused()


def test_it_is_played_without_scripts(games, browse):
    match_id, (ada, _) = table_of(games, "towers", 2)
    page = browse(games, ada, f"/matches/{match_id}", PHONE, java_script_enabled=False)
    page.get_by_role("group", name="A1 NW edge").get_by_role("button").click()
    expect(page.get_by_role("img", name="A1 NW edge, Ada")).to_be_attached()
