"""Splendor in Chromium."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from parlour import Result
from parlour.engine.play.display import as_plain_data
from parlour.engine.play.standings import standings_of
from parlour.games.splendor import game
from parlour.web.drawing.boards import Boards
from tests.browsing import PHONE, assert_accessible, assert_refusal_shows, connected
from tests.serving import eventually

STILL = {"reduced_motion": "reduce"}


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def open_card(page, card):
    page.click(f"#card-{card} > button")
    return page.get_by_role("dialog")


def click_through(page, move):
    match move:
        case {"type": "take_three", "colors": colors}:
            for color in colors:
                page.click(f"#bank label.{color}")
            page.click("#take")
        case {"type": "take_two", "color": color}:
            page.click(f"#two-{color}")
        case {"type": "buy" | "reserve" as kind, "card": card}:
            button(open_card(page, card), re.compile(kind, re.IGNORECASE)).click()
        case {"type": "reserve_top", "tier": tier}:
            button(page, re.compile(f"Tier {tier} deck")).click()
            button(page, re.compile("Reserve")).click()
        case {"type": "discard", "tokens": tokens}:
            for token in tokens:
                page.click(f".give-back :not(:checked) + label.{token}")
            button(page, "Give back").click()
        case {"type": "choose_noble", "noble": noble}:
            page.click(f"#noble-{noble} button")
        case {"type": "pass"}:
            button(page, "Pass").click()


def favourite(legal, *kinds):
    """The dearest card, or the last listed move, of the first of these kinds that is legal."""
    for kind in kinds:
        if moves := [move for move in legal if move["type"] == kind]:
            return max(reversed(moves), key=lambda move: move.get("card", 0))
    return legal[0]


def test_two_people_and_a_bot_finish_a_game_that_includes_a_discard(server, browse):
    ada, bo = server.player("Ada"), server.player("Bo")
    match_id = ada.create("splendor", seats=3, bots=["normal"])
    bo.join(match_id)
    path = f"/matches/{match_id}"
    laptop = connected(browse(server, ada, path, **STILL))
    phone = connected(browse(server, bo, path, PHONE, color_scheme="dark", **STILL))
    people = {0: (ada, laptop), bo.match(match_id)["seat"]: (bo, phone)}

    def next_for_a_person(after):
        match = ada.match(match_id)
        is_ready = match["result"] or match["waiting"][0]["seat"] in people
        return match["seq"] > after and is_ready and match

    discarded, match = False, ada.match(match_id)
    while not match["result"]:
        player, page = people[match["waiting"][0]["seat"]]
        page.wait_for_selector(f"[data-seq='{match['seq']}']")
        kinds = ["buy", "take_two", "take_three"]
        if not discarded:  # Ada hoards tokens, while Bo leaves her some.
            kinds = ["take_three", "reserve"] if player is ada else ["buy", "reserve_top"]
        move = favourite(player.match(match_id)["legal"], *kinds)
        if move["type"] == "discard" and not discarded:
            assert_accessible(page)
            button(page, "Give back").click()
            refused = player.move(match_id, "discard", tokens=[]).json()
            expect(page.locator("#toast")).to_have_text(refused["detail"])
            discarded = True
        click_through(page, move)
        match = eventually(lambda seq=match["seq"]: next_for_a_person(seq))

    assert discarded
    assert max(each["points"] for each in match["view"]["players"]) >= 15
    for page in (laptop, phone):
        expect(page.locator(".status")).to_contain_text("win")
    assert_accessible(phone)
    button(laptop, "Rematch").wait_for()
    laptop.goto(f"{path}/replay?step=2")
    expect(laptop.locator(".log li")).to_have_text([re.compile("You\\s+took")])


def test_the_rarer_controls_by_keyboard_and_what_others_see(serve, browse):
    server = serve("--game", Path(__file__).with_name("staged.py"))
    ada, bo = server.player("Ada"), server.player("<b>Bo</b>")
    match_id = ada.create("staged")
    bo.join(match_id)
    rich = connected(browse(server, ada, f"/matches/{match_id}", **STILL))
    stuck = connected(browse(server, bo, f"/matches/{match_id}", PHONE, **STILL))

    expect(rich.get_by_role("img", name="A hidden tier 3 card")).to_have_count(3)
    assert "card-87" in stuck.content()
    assert "card-87" not in rich.content()
    expect(rich.get_by_role("heading", name="<b>Bo</b>")).to_be_visible()

    sheet = open_card(stuck, 87)
    expect(sheet).to_contain_text("You are 7 tokens short.")
    assert_accessible(stuck)
    button(sheet, "Close").click()

    # Card 0 costs her two red. She keeps them, and pays gold.
    button(rich, "Tier 1 white card, costs 2 red, 1 black. Affordable").focus()
    for key in ("Enter", "Tab", "Enter", "Tab", "Space", "Tab", "Space", "Tab", "Enter"):
        rich.keyboard.press(key)
    expect(rich.locator(":focus")).to_contain_text("Several nobles would visit you")
    rich.keyboard.press("Tab")
    rich.keyboard.press("Tab")
    rich.keyboard.press("Enter")

    click_through(stuck, {"type": "pass"})
    expect(rich.locator(".log li").first).to_contain_text("passed")
    holdings = ada.match(match_id)["view"]["players"][0]
    assert (holdings["tokens"]["red"], holdings["tokens"]["gold"]) == (2, 0)
    assert holdings["nobles"] == [1]


def test_confirming_with_nothing_picked_is_answered_in_the_rules_words(server, browse):
    ada = server.player()
    match_id = ada.create("splendor", bots=["random"])
    page = connected(browse(server, ada, f"/matches/{match_id}", **STILL))
    page.click("#take")
    words = ada.move(match_id, "take_three", colors=[]).json()
    assert words["code"] == "not_three"
    expect(page.locator("#toast")).to_have_text(words["detail"])


def test_the_last_turn_is_told_whole_and_a_tap_out_of_turn_is_answered(server, browse):
    players = [server.player("Ada"), server.player("Bo")]
    match_id = players[0].create("splendor")
    players[1].join(match_id)
    first, second = sorted(players, key=lambda each: not each.match(match_id)["legal"])
    page = connected(browse(server, second, f"/matches/{match_id}", PHONE, **STILL))
    page.click("#bank .token.red", force=True)
    assert_refusal_shows(page, "It is not your turn.")
    sheet = open_card(page, first.match(match_id)["view"]["table"][0][0])
    expect(sheet.get_by_text("It is not your turn.")).to_be_visible()

    def make(player, *kinds):
        move = favourite(player.match(match_id)["legal"], *kinds)
        assert player.move(match_id, **move).status_code == 200
        return move["type"]

    make(first, "take_three")
    expect(sheet.get_by_text("It is not your turn.")).to_be_hidden()
    prompt = page.locator("#splendor-prompt")
    expect(prompt).to_contain_text(f"{first.name} took")
    while True:
        if second.match(match_id)["legal"]:
            make(second, "reserve_top", "take_three")
        elif make(first, "discard", "take_three") == "discard":
            break
    expect(prompt).to_have_text(re.compile(rf"{first.name} took\s*, then gave back"))


@pytest.mark.parametrize(
    ("points", "left", "words"),
    [
        ((16, 15, 3), {0: "resigned"}, "A seat that was given up cannot win."),
        ((15, 15, 3), {0: "absent"}, "A seat that was given up cannot win."),
        ((15, 15, 3), {2: "absent"}, "A tie on points goes to"),
        ((15, 9, 3), {}, "The game is over. </p>"),
    ],
)
@pytest.mark.slow
def test_the_board_says_why_the_most_points_did_not_win(points, left, words):
    match, _ = game.start(3, None, None, 1, datetime.now(UTC))
    view = as_plain_data(match.view(None))
    for player, score in zip(view["players"], points, strict=True):
        player["points"] = score
    picture = {"seq": 1, "seat": None, "status": "done", "legal": [], "waiting": [], "view": view}
    picture["players"] = [{"seat": n, "name": f"P{n}"} for n in range(3)]
    result = Result([0], scores=dict(enumerate(points)))
    picture["standings"] = standings_of(result, dict.fromkeys(range(3), ""), left)
    winners = [each.seat for each in picture["standings"] if each.outcome == "won"]
    drawn = Boards().render(game, picture | {"result": {"winners": winners}})
    assert words in " ".join(str(drawn).split())
    assert re.findall(r'merchant-(\d)" class="merchant active', drawn) == [*map(str, winners)]
