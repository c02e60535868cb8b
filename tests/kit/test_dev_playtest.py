"""A playtest in `parlour dev`, from the press to playing on from one of its matches."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browsing import assert_accessible, connected
from tests.kit.developing import developing, edit, is_alive
from tests.serving import eventually

pytestmark = pytest.mark.slow

RULES = """
from parlour import Game, Move, Result, State, ask, flow

class Heap(State):
    scores: list[int]

class Take(Move):
    stones: int

@flow
async def play(heap: Heap) -> Result:
    for seat in (0, 1) * 30:
        take = await ask("take", seat, Take, options=[Take(1), Take(2)])
        heap.scores[seat] += take.stones
    first, second = heap.scores
    lead = (first - second) // abs(first - second)  # A tie crashes.
    return Result([0 if lead > 0 else 1])

game = Game(
    "heap", seats=2, setup=lambda deal: Heap([0, 0]), play=play, view=lambda heap, seat: heap
)
"""


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    (rules := tmp_path_factory.mktemp("heap") / "heap.py").write_text(RULES, "utf-8")
    with developing(rules) as running:
        running.rules = rules
        yield running


def shown(dev, words):
    eventually(lambda: words in dev.http.get("/").text)


def test_a_crashed_match_opens_and_goes_on_once_the_rules_are_mended(dev):
    http = dev.http
    for path in ("/playtest", "/playtest/stop", "/playtest/open"):
        assert http.post(path, headers={"origin": "http://example.com"}).status_code == 403
    assert http.get("/playtest", headers={"host": "example.com"}).status_code == 403
    for form in ({"bot": f"{dev.rules}:play"}, {"games": "0"}, {"games": "many"}):
        assert http.post("/playtest", data=form).status_code in (400, 422)

    assert http.post("/playtest", data={"games": 80}).is_success
    assert http.post("/playtest").status_code == 409
    assert http.get("/playtest").headers["location"] == "/"
    shown(dev, "80 games gave")
    crashed = re.search(r'value="([^"]+)">Open it just before', http.get("/playtest").text)[1]
    http.post("/playtest/open", data={"match": crashed})
    shown(dev, "Opened the match at step 59 of 60.")
    assert "ZeroDivisionError" in http.post("/bench", data={"step": 60}).text

    edit(dev.rules, "// abs(first - second)", "")
    assert http.post("/playtest", data={"games": 70}).is_success
    assert http.post("/bench", data={"step": 60}).is_success
    shown(dev, "The match is over.")
    shown(dev, "70 games gave")
    assert "ZeroDivisionError" not in http.get("/playtest").text

    edit(dev.rules, "first - second", "second - first")
    shown(dev, "files have changed since")
    others = {*psutil.Process().children(recursive=True)}
    http.post("/playtest", data={"games": 10**7})
    shown(dev, " matches</span>")
    started = {*psutil.Process().children(recursive=True)} - others
    assert started
    http.post("/playtest/stop", data={"give_up": "yes"})
    shown(dev, "with no report")
    eventually(lambda: not any(map(is_alive, started)))


def test_an_author_stops_a_playtest_and_plays_on_from_a_typical_match(browse, dev):
    page = connected(browse(dev))
    page.get_by_label("Games").fill("1000000")
    page.get_by_role("button", name="Playtest").click()
    bar = page.get_by_role("progressbar")
    expect(bar).to_have_attribute("value", re.compile("^[1-9]"), timeout=30_000)
    assert_accessible(page)
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("link", name="Read the report").click()
    expect(page.get_by_text("It was stopped early.")).to_be_visible()
    expect(page.locator("header")).to_have_css("border-bottom-width", "4px")
    assert_accessible(page)

    page.get_by_role("button", name="Open the match: Typical").click()
    notice = connected(page).locator("#notice")
    expect(notice).to_contain_text("Opened the match at step 60 of 60.")
    page.get_by_role("spinbutton", name="Step").fill("2")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(notice).to_have_text("Step 2.")
    forward = page.get_by_role("button", name="Step forward")
    forward.click()
    expect(notice).to_have_text("Step 3.")
    other = 1 if "'stones': 2" in page.locator("#steps code").first.inner_text() else 2
    page.get_by_role("button", name="Step back").click()
    expect(notice).to_have_text("Step 2.")
    board = page.frame_locator("#seat-0 iframe").locator("[data-connected]")
    board.get_by_role("button", name=str(other)).click()
    expect(page.locator("#steps code").first).to_contain_text(f"'stones': {other}")
    expect(forward).to_be_disabled()
