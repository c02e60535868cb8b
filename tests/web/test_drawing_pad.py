"""A `Drawing` on a page: the pad that takes one, and the picture that shows it."""

import json

import pytest
from playwright.sync_api import expect

from parlour.web.drawing.pieces.drawings import paths_of
from parlour.web.drawing.pieces.values import PieceError
from tests.browsing import PHONE, assert_accessible, connected
from tests.parties.misprint_steps import sketch
from tests.serving import Server
from tests.web import sketch_game

# Each stroke zigzags by `swing` from a line across the sheet. Real events would take too long.
SCRIBBLE = """(sheet, { strokes, points, swing }) => {
    const { left, top, width } = sheet.getBoundingClientRect();
    const event = (type, n, at, more) => new PointerEvent(type, {
        bubbles: true,
        clientX: left + (100 + at * 16) * width / 999,
        clientY: top + (100 + n * 3 + at % 2 * swing) * width / 999,
        ...more,
    });
    for (let n = 0; n < strokes; n++) {
        sheet.dispatchEvent(event("pointerdown", n, 0));
        const passed = Array.from({ length: points - 1 }, (_, at) => event("move", n, at + 1));
        // Only the last strokes can meet the limit, so the others come all at once.
        for (const coalescedEvents of n < strokes - 4 ? [passed] : passed.map((each) => [each])) {
            sheet.dispatchEvent(event("pointermove", n, 0, { coalescedEvents }));
        }
        sheet.dispatchEvent(event("pointerup", n, 0));
    }
}"""


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    flags = ("--unlimited", "--game", sketch_game.__file__)
    with Server(tmp_path_factory.mktemp("studio"), *flags) as running:
        yield running


@pytest.fixture
def easel(studio, browse):
    """A page, and a function that sends its drawing and gives the strokes that the server has."""
    ada = studio.player()
    match_id = ada.create("sketch")
    page = connected(browse(studio, ada, f"/matches/{match_id}", PHONE, has_touch=True))

    def hand_in():
        count = len(ada.match(match_id)["view"]["pages"])
        press(page, "Sketch")
        expect(page.locator("#gen-table .parlour-paper")).to_have_count(count + 1)
        expect(page.locator(".parlour-sheet path")).to_have_count(0)
        return ada.match(match_id)["view"]["pages"][-1]["strokes"]

    return page, hand_in


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_the_pad(page):
    return json.loads(page.locator("[name=picture]").input_value())["strokes"]


def test_a_mouse_a_finger_and_the_keys_all_draw_and_a_reload_loses_nothing(easel):
    page, hand_in = easel
    page.get_by_label("Red").check()
    sketch(page, (0.1, 0.1), (0.3, 0.3), (0.5, 0.5), (0.2, 0.2))
    page.get_by_label("Thick").check()
    page.get_by_role("application").tap()
    sketch(page, (0.9, 0.9), (0.9, 0.1))
    press(page, "Clear")
    assert on_the_pad(page) == []
    for _ in range(2):
        press(page, "Undo")
    page.reload()
    expect(page.locator(".parlour-sheet path")).to_have_count(2)
    connected(page).get_by_role("application").focus()
    for key in ["Space", "ArrowRight", "ArrowRight", "Shift+ArrowUp", "Space", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator("#announcer")).to_contain_text("The pen is 55% across and 49% down.")
    assert_accessible(page)

    line, dot, keyed = hand_in()
    assert line["points"] == pytest.approx([100, 100, 500, 500, 200, 200], abs=4)
    assert dot["points"] == pytest.approx([500, 500], abs=4)
    assert [(x["colour"], x["width"]) for x in (line, dot)] == [(1, 1), (1, 2)]
    assert keyed == {"points": [500, 500, 600, 500, 600, 490], "colour": 0, "width": 1}
    expect(page.locator("#gen-table path")).to_have_count(3)
    expect(page.locator(".log")).to_have_text("Ada sketched a drawing")
    expect(page.locator(".log path")).to_have_count(3)
    expect(page.locator("#gen-latest")).to_contain_text("Sketch: a drawing")
    assert_accessible(page)


def test_a_pad_makes_room_and_then_says_that_it_is_full(easel):
    page, hand_in = easel
    sheet = page.get_by_role("application")
    sheet.evaluate(SCRIBBLE, {"strokes": 45, "points": 50, "swing": 4})
    assert len(on_the_pad(page)) == 45 and sheet.inner_text() == ""

    sheet.evaluate(SCRIBBLE, {"strokes": 41, "points": 50, "swing": 90})
    expect(sheet.get_by_role("status")).to_contain_text("The drawing is full.")
    assert sum(len(each["points"]) for each in hand_in()) == 2 * 2000

    sheet.evaluate(SCRIBBLE, {"strokes": 201, "points": 1, "swing": 0})
    expect(sheet.get_by_role("status")).to_contain_text("The drawing is full.")
    press(page, "Undo")
    expect(sheet.get_by_role("status")).to_be_empty()
    assert len(hand_in()) == 199


@pytest.mark.parametrize(
    "given",
    [
        "<svg onload=alert(1)>",
        {"strokes": [{"points": ['"/><script>', 1]}]},
        {"strokes": [{"points": [1, 1], "colour": '" onload="'}]},
    ],
)
def test_only_numbers_are_drawn(given):
    with pytest.raises(PieceError, match="not a Drawing"):
        paths_of(given)
