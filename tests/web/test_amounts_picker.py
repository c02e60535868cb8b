"""Steppers for `amounts`, on the generated board of a game in which two seats move at once."""

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.serving import Server
from tests.web.test_pieces_in_a_browser import button, table_of

RULES = """
from parlour import Game, Move, State, amounts, ask_any, flow

class Yard(State):
    stock: dict[str, int]
    taken: list[dict] = []

class Take(Move):
    goods: dict[str, int]
    pay: dict[int, int]

@flow
async def play(yard):
    def options():
        return [Take(amounts(yard.stock, 1, 3), amounts({5: 2, 10: 1}))]

    while any(yard.stock.values()):
        _, move = await ask_any("take", [0, 1], Take, options=options, ongoing=True)
        yard.stock = {key: left - move.goods[key] for key, left in yard.stock.items()}
        yard.taken.append({"goods": move.goods, "pay": move.pay})

game = Game(
    "yard",
    seats=2,
    setup=lambda deal: Yard({"wood": 4, "<b>St. Ore</b>": 2}),
    play=play,
    view=lambda yard, seat: yard,
)
"""
ORE = "<b>St. Ore</b>"


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "yard.py").write_text(RULES, "utf-8")
    with Server(folder, "--unlimited", "--game", folder / "yard.py") as running:
        yield running


def test_steppers_keep_to_their_limits_and_outlast_anothers_move(games, browse):
    match_id, (ada, bo) = table_of(games, "yard", 2)
    page = connected(browse(games, ada, f"/matches/{match_id}", PHONE))
    wood, ore = (page.get_by_role("spinbutton", name=name) for name in ("Wood", ORE))
    total = page.get_by_role("group", name="Goods 1 to").get_by_role("status")
    button(page, "Take").click()
    expect(page.locator("#toast")).to_have_text("Choose at least 1 first.")

    button(page, f"One more: {ORE}").dblclick()
    wood.press("ArrowUp")
    button(page, "One more: 10").click()
    expect(total).to_have_text("3")
    button(page, "One more: Wood").click(force=True)
    expect(page.locator("#toast")).to_have_text("You can choose 3 in all.")
    assert min(button(page, "One more: Wood").bounding_box()[x] for x in ("width", "height")) >= 44
    assert_accessible(page)

    bo.move(match_id, "take", goods={ORE: 1}, pay={})
    expect(ore).to_have_attribute("max", "1")
    assert (wood.input_value(), ore.input_value(), total.inner_text()) == ("1", "2", "3")
    button(page, "Take").click()
    expect(ore).to_be_focused()  # The browser says that it is now too many.
    button(page, f"One fewer: {ORE}").click()
    button(page, "Take").click()
    expect(total).to_have_text("0")
    taken = ada.match(match_id)["view"]["taken"]
    assert taken[1:] == [{"goods": {"wood": 1, ORE: 1}, "pay": {"5": 0, "10": 1}}]


def test_amounts_are_typed_without_scripts(games, browse):
    match_id, (ada, _) = table_of(games, "yard", 2)
    page = browse(games, ada, f"/matches/{match_id}", java_script_enabled=False)
    page.get_by_role("spinbutton", name="Wood").fill("2")
    page.get_by_role("spinbutton", name=ORE).fill("")
    button(page, "Take").click()
    expect(page.get_by_role("spinbutton", name="Wood")).to_have_attribute("max", "2")


@pytest.mark.slow
@pytest.mark.parametrize("text", ["-1", "1.5", "two", "9" * 30, "5"])
def test_an_amount_that_will_not_do_is_refused(games, text):
    match_id, (ada, _) = table_of(games, "yard", 2)
    form = {"type": "take", "_amounts": ["goods", "pay"], "goods.wood": text}
    headers = ada.headers | {"accept": "application/json"}
    reply = games.http.post(f"/matches/{match_id}", data=form, headers=headers)
    assert reply.status_code == 409, reply.text
    assert ada.match(match_id)["view"]["taken"] == []
