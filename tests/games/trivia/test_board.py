"""The ladder in Chromium, and its real fifteen-second clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, SHORT_PHONE, assert_accessible, connected
from tests.games.trivia.ladders import choice_of, stake
from tests.serving import eventually

READING_MS = 900

# In the page, so that a busy machine cannot put a pause between the presses.
PRESS_TWICE = """async ([key, waits]) => {
    const press = () => document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key, bubbles: true }));
    const shown = new Promise((done) => addEventListener("parlour:update", done));
    press();
    if (waits) await shown;
    press();
}"""


def sit(browse, room, **options):
    """The page is open before the clock starts, since a slow machine takes seconds over that."""
    player = room.player()
    page = browse(room, player, "/games/trivia", **options)
    page.get_by_label("Hard").check()
    page.get_by_label("Bet").fill("100")
    page.get_by_role("button", name="Stake and play").click()
    return connected(page), player, page.url.rpartition("/")[2]


def walk_near_the_deadline(room, late_by):
    player = room.player()
    match = stake(player)
    banked = player.move(match, "answer", choice=choice_of(player, match, "Yes")).json()
    deadline = datetime.fromisoformat(banked["waiting"][0]["deadline"]).timestamp()
    time.sleep(max(deadline + late_by - time.time(), 0))
    return player, match, banked["view"]["pays"], player.move(match, "walk")


@pytest.fixture(scope="module", autouse=True)
def races(room):
    """Begun first, so that their clocks run while the other tests do."""
    lateness = [-5, -0.03, -0.01, -0.005, -0.003, -0.002, -0.001, 0, 0.002, 0.05, 5]
    with ThreadPoolExecutor(len(lateness)) as threads:
        yield [threads.submit(walk_near_the_deadline, room, each) for each in lateness]


def test_a_walk_pays_what_its_button_says(browse, room):
    page, player, match = sit(browse, room)
    page.keyboard.press("w")
    expect(page.locator("#toast")).to_contain_text("Get one answer right")
    for number in (2, 3):
        page.keyboard.press(str(choice_of(player, match, "Yes") + 1))
        expect(page.locator(".trivia-topic")).to_contain_text(f"Question {number} of 12")
        page.wait_for_timeout(READING_MS)
    expect(page.locator(".climbed")).to_have_count(2)
    pays = player.match(match)["view"]["pays"]
    page.get_by_role("button", name=f"Walk away with {pays}").click()
    expect(page.locator("#verdict")).to_contain_text(f"Walked away. It pays {pays}")
    expect(page.locator("[data-chips]")).to_have_text(f"{900 + pays:,}")
    assert_accessible(page)


def test_a_wrong_answer_shows_the_right_one_and_markup_stays_text(browse, room):
    page, player, _ = sit(browse, room, viewport=PHONE, color_scheme="dark")
    expect(page.locator("#question")).to_contain_text('<img src=x onerror=fail()> Is it "')
    expect(page.locator(".trivia-topic")).to_contain_text("Science & Nature")
    expect(page.locator("#credit a")).to_have_text(["Open Trivia DB", "CC BY-SA 4.0"])
    page.get_by_role("button", name="No <b>way</b>").click()
    expect(page.locator("#verdict")).to_contain_text("Wrong. The answer was Yes & more.")
    expect(page.locator("button.right")).to_contain_text("Yes & more")
    expect(page.locator("#credit")).to_be_visible()
    assert page.locator(".trivia :is(img, script, button b)").count() == 0
    assert_accessible(page)
    assert player.chips == 900


@pytest.mark.parametrize("next_question_shows", [False, True])
def test_a_double_click_answers_one_question(browse, room, next_question_shows):
    page, player, match = sit(browse, room)
    page.get_by_role("button", name="Yes & more").hover()
    for click in (1, 2):
        page.mouse.down(click_count=click)
        page.mouse.up(click_count=click)
        if next_question_shows or click == 2:
            expect(page.locator(".climbed")).to_have_count(1)
    page.keyboard.press("w")  # Moves go in order, so a second answer would come before this.
    expect(page.locator("#verdict")).to_contain_text("Walked away")
    assert player.match(match)["view"]["rung"] == 1


@pytest.mark.parametrize("next_question_shows", [False, True])
def test_a_key_pressed_twice_answers_one_question(browse, room, next_question_shows):
    page, player, match = sit(browse, room)
    key = str(choice_of(player, match, "Yes") + 1)
    page.evaluate(PRESS_TWICE, [key, next_question_shows])
    expect(page.locator(".climbed")).to_have_count(1)
    page.keyboard.press("w")
    expect(page.locator("#verdict")).to_contain_text("Walked away")
    assert player.match(match)["view"]["rung"] == 1


def test_each_question_comes_into_sight_on_a_short_phone(browse, server, room):
    player = server.player()
    page = browse(server, player, "/healthz", SHORT_PHONE, reduced_motion="reduce")
    page.goto(f"/matches/{stake(player)}")
    expect(connected(page).locator("#walk button")).to_be_in_viewport(ratio=1)

    page, player, match = sit(browse, room, viewport=SHORT_PHONE)
    page.locator(".colophon").scroll_into_view_if_needed()
    expect(page.get_by_role("timer")).not_to_be_in_viewport()
    view = player.move(match, "answer", choice=choice_of(player, match, "Yes")).json()["view"]
    expect(page.get_by_role("timer")).to_be_in_viewport(ratio=1)
    expect(page.locator(".prize:visible")).to_contain_text([f"{n:,}" for n in view["pays_by_rung"]])


def test_every_answer_shows_on_a_phone_held_sideways(browse, room):
    sideways = {"width": 667, "height": 320}
    page, _, _ = sit(browse, room, viewport=sideways, reduced_motion="reduce")
    for each in [page.get_by_role("timer"), *page.locator("#question, #answers button").all()]:
        expect(each).to_be_in_viewport(ratio=1)


def test_a_reload_does_not_reset_the_countdown_and_time_runs_out(browse, room):
    page, player, _ = sit(browse, room)

    def seconds_shown():
        return int(page.get_by_role("timer").inner_text().removesuffix(" s"))

    deadline = page.get_by_role("timer").get_attribute("datetime")
    assert_accessible(page)
    eventually(lambda: seconds_shown() <= 12)
    page.clock.set_fixed_time("2001-01-01")  # Nor does the device's own clock matter.
    page.reload()
    connected(page)
    assert 0 < seconds_shown() <= 12
    expect(page.get_by_role("timer")).to_have_attribute("datetime", deadline)
    expect(page.locator("#verdict")).to_contain_text("Out of time. The answer was Yes & more.")
    assert player.chips == 900


@pytest.mark.slow
def test_a_walk_that_races_its_deadline_settles_once(races):
    outcomes = set()
    for player, match, pays, reply in (race.result() for race in races):
        events = player.get(f"/api/matches/{match}/events", after=0).json()["events"]
        endings = [event["outcome"] for event in events if event["type"] == "settle"]
        expected = (["walked"], 900 + pays) if reply.is_success else (["timeout"], 900)
        assert (endings, player.chips) == expected
        outcomes.update(endings)
    assert outcomes == {"walked", "timeout"}
