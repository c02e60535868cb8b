"""The manual's examples and the gallery of pieces, in Chromium."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browsing import MISFITS, PHONE, WIDE, assert_accessible, connected
from tests.kit.developing import developing
from tests.serving import Server
from tests.web.pieces_manual import PAGE, card_room_in, five_in_a_row, snippet

NAMES = ("Ada", "Bo", "Cyrus", "Dee", "Wolfeschlegelstein", "<img src=x>")
HANDS = """{{ pieces.deck(view.left, id="stock", move={"type": "draw"}) }}
{{ pieces.hand(view.board, "The board", slots=5, ids=true, data_from="stock") }}
{{ pieces.hand(view.hand, "Your hand", ids=true, move={"type": "play", "card": pieces.ITEM}) }}"""

FOUR = """{% set middle %}{{ pieces.hand(view.board, "The trick", slots=4) }}{% endset %}
{% call(n) pieces.table(middle, seats=[0, 1, 4, 3]) %}{{ pieces.hand(9) }}{% endcall %}
{{ pieces.hand(view.hand, "Your hand") }}
{% call(card) pieces.picker("discard", "Swap") %}{{ pieces.card(card) }}{% endcall %}"""

NOTE_GLIDES = """() => {
    const animate = Element.prototype.animate;
    window.glides = [];
    Element.prototype.animate = function (frames, timing) {
        const animation = animate.call(this, frames, timing);
        const { x, y } = this.getBoundingClientRect();
        if (this.matches(".parlour-piece")) glides.push({ id: this.id, x, y });
        return animation;
    };
}"""
COUNT_NOTES = """() => {
    const start = OscillatorNode.prototype.start;
    window.notes = 0;
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
}"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pieces")
    card_room_in(folder / "poker", snippet("pieces.table"))
    card_room_in(folder / "hands", HANDS + snippet('picker("discard"'))
    card_room_in(folder / "four", FOUR)
    five_in_a_row(folder / "five")
    return folder


@pytest.fixture(scope="module")
def games(home):
    flags = [flag for rules in home.glob("*/rules.py") for flag in ("--game", rules)]
    with Server(home, "--unlimited", *flags) as running:
        yield running


def table_of(server, game, seats=6):
    first, *others = players = [server.player(name) for name in NAMES[:seats]]
    match_id = first.create(game)
    for each in others:
        each.join(match_id)
    return match_id, players


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def overlap(one, other):
    return all(
        one[start] + 1 < other[start] + other[size] and other[start] + 1 < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_six_play_poker_on_a_phone(games, browse):
    match_id, players = table_of(games, "poker")
    page = connected(browse(games, players[0], f"/matches/{match_id}", PHONE))
    expect(page.locator("#board").get_by_role("img", name="Face down")).to_have_count(10)
    expect(button(page, "Call")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="Dee").get_by_text("away")).to_be_visible()
    assert_accessible(page)

    button(page, "Half the pot").click()
    expect(page.get_by_role("slider")).to_have_value("60")
    button(page, "Raise").click()
    expect(page.get_by_role("group", name="Ada")).to_contain_text("Bet 60")
    expect(page.get_by_role("group", name="Bo", exact=True).get_by_role("timer")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)

    for width in (320, 390, 700, 1280):
        page.set_viewport_size({"width": width, "height": 740})
        boxes = [x.bounding_box() for x in page.locator(".parlour-seat, .parlour-middle").all()]
        assert not any(overlap(*pair) for pair in combinations(boxes, 2)), width
        assert all(0 <= box["x"] <= width - box["width"] for box in boxes), width
        name = page.locator(".parlour-name bdi", has_text="Cyrus").bounding_box()
        assert name["height"] < 20, "A short name takes one line."
        assert page.evaluate(MISFITS) == []


def test_four_leave_room_for_a_trick_and_a_picker_takes_the_hands_place(games, browse):
    match_id, (ada, bo, *_) = table_of(games, "four")
    page = connected(browse(games, bo, f"/matches/{match_id}", {"width": 320, "height": 740}))
    places = page.get_by_role("group", name="The trick").locator(".parlour-card, .parlour-slot")
    boxes = [each.bounding_box() for each in places.all()]
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert len({round(box["y"]) for box in boxes}) == 1 and boxes[0]["width"] > 40
    hand = page.get_by_role("group", name="Your hand")
    expect(hand).to_be_visible()

    page.keyboard.press("Shift")
    page.locator("#main").focus()  # Where the keyboard is left when its control goes.
    ada.move(match_id, "call")
    expect(page.get_by_role("checkbox").first).to_be_focused()
    expect(hand).to_be_hidden()
    button(page, "Swap").click()
    expect(page.locator("#toast")).to_have_text("Choose at least 1 first.")


def test_a_grid_is_played_by_keyboard_and_chimes_only_when_asked(games, browse):
    match_id, (ada, bo) = table_of(games, "five", 2)
    page = connected(browse(games, ada, f"/matches/{match_id}", PHONE, color_scheme="dark"))
    page.evaluate(COUNT_NOTES)
    sound, stones = button(page, "Sound on my turn"), page.locator(".parlour-grid .parlour-token")

    def play_a_round(keys, row):
        for key in keys:
            page.keyboard.press(key)
        expect(stones).to_have_count(2 * row + 1)
        bo.move(match_id, "place", row=row, column=8)
        expect(stones).to_have_count(2 * row + 2)

    button(page, "Row 1, column 1").focus()
    play_a_round(["ArrowDown", "ArrowRight", "ArrowRight", "Enter"], 0)
    expect(button(page, "Row 2, column 3 Ada")).to_be_focused()
    expect(sound).to_have_attribute("aria-pressed", "false")
    assert page.evaluate("notes") == 0
    assert_accessible(page)

    for _ in ("chat", "host's controls", "sound"):
        page.keyboard.press("Tab")
    expect(sound).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_function("() => notes === 2")
    play_a_round([*["Shift+Tab"] * 3, "Enter"], 1)
    page.wait_for_function("() => notes === 4")
    expect(sound).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(sound).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_card_glides_from_where_it_was_unless_motion_is_reduced(games, browse, motion):
    match_id, (ada, bo, *_) = table_of(games, "hands")
    page = connected(browse(games, ada, f"/matches/{match_id}", reduced_motion=motion))
    page.evaluate(NOTE_GLIDES)
    board = page.get_by_role("group", name="The board").get_by_role("img")
    card = page.get_by_role("group", name="Your hand").get_by_role("img").first

    def assert_came_from(place, count):
        expect(board).to_have_count(count)
        glides = page.evaluate("glides")
        if motion == "reduce":
            assert glides == []
        else:
            (start,) = [x for x in glides if x["id"] == board.last.get_attribute("id")]
            assert (start["x"], start["y"]) == pytest.approx((place["x"], place["y"]), abs=6)

    place = card.bounding_box()
    card.click()
    assert_came_from(place, 3)
    bo.move(match_id, "draw")
    assert_came_from(page.locator("#stock").bounding_box(), 4)


def test_cards_are_ticked_and_sent_without_scripts(games, browse):
    match_id, (ada, *_) = table_of(games, "hands")
    kept, _ = ada.match(match_id)["view"]["hand"]
    page = browse(games, ada, f"/matches/{match_id}", java_script_enabled=False)
    page.get_by_role("checkbox").last.check()
    button(page, "Throw them away").click()
    expect(page.get_by_role("checkbox")).to_have_count(0)
    assert ada.match(match_id)["view"]["hand"] == [kept]


def test_the_workbench_shows_every_piece(home, browse):
    with developing(home / "five/rules.py") as dev:
        page = browse(dev, viewport=WIDE)
        page.get_by_role("link", name="Pieces for your board").click()
        for macro in re.findall(r"^\| `(\w+)\(.*?\)` \|", PAGE, re.M):
            expect(page.locator(f".parlour-{macro.replace('_', '-')}").first).to_be_visible()
        assert_accessible(page)
        page.set_viewport_size({"width": 320, "height": 568})
        page.emulate_media(color_scheme="dark")
        assert_accessible(page)
        for width in (1920, 320):
            page.set_viewport_size({"width": width, "height": 568})
            assert page.evaluate(MISFITS) == []
        button(page, "Deck: 31 cards").click()
        expect(page.get_by_text('It sends {"type":"draw"}').first).to_be_in_viewport()
