"""The trading example passes its own tests, and loses no press while everybody trades at once."""

import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from parlour import IllegalMove, Record, find_game
from tests.browsing import PHONE, assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.serving import eventually

LANTERNS = Path(__file__).parents[1] / "examples/lanterns"
BOTS = {1, 2}
NIGHTS = int(os.environ.get("LANTERNS_NIGHTS", "1"))
"""The shortest game is played, unless this asks for a longer one."""

# A press counts from when the finger comes down on a live button, whatever the page does next.
NOTE_PRESSES = """() => {
    window.presses = [];
    addEventListener("pointerdown", ({ target }) => {
        const button = target.closest('.board button:not([type="button"], [aria-disabled])');
        if (!button?.form.checkValidity()) return;
        const press = { move: JSON.parse(button.value || button.form.elements._move.value) };
        for (const box of button.form.querySelectorAll('[type="number"]')) {
            const [side, crop] = box.name.split(".");
            (press.move[side] ??= {})[crop] = box.valueAsNumber;
        }
        presses.push(press);
        const note = ({ detail }) => Object.assign(press, { ok: detail.ok });
        button.form.addEventListener("parlour:answer", note, { once: true });
    }, true);
}"""


@pytest.mark.slow
def test_its_own_tests_pass_and_it_is_strictly_typed():
    summary = pytest_in(LANTERNS)
    assert summary.split()[1:3] == ["passed", "in"], summary
    command = [sys.executable, "-m", "mypy", "--strict", LANTERNS / "lanterns"]
    done = subprocess.run(command, cwd=LANTERNS.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


class Person:
    """Plays by the page alone, and reads the API only to decide what to do."""

    def __init__(self, player, match_id, page):
        self.player, self.match_id, self.page = player, match_id, connected(page)
        self.presses = []
        page.evaluate(NOTE_PRESSES)
        page.set_default_timeout(2000)

    def look(self):
        return self.player.match(self.match_id)

    def aim(self):
        """Gets ready, and gives the button that makes the next move, if there is one."""
        match, page = self.look(), self.page
        if not match["legal"]:
            return None
        eventually(lambda: int(page.get_attribute("[data-live]", "data-seq")) >= match["seq"])
        if match["view"]["phase"] != "market":
            page.get_by_role("group", name="The valley").get_by_role("button").first.click()
            return page.locator("#valley").get_by_role("button", name=re.compile("Claim|Light"))
        legal = {move["type"]: move for move in match["legal"]}
        tried = len(match["view"]["stalls"][match["seat"]]["tried"])
        if "counter" in legal and tried == 1:
            stall = page.locator(f"#counter-{legal['counter']['to']}")
            if stall.get_attribute("open") is None:
                stall.get_by_text("Counter", exact=True).click()
            return self.fill_in(stall, legal["counter"])
        if "accept" in legal and tried > 1:
            return page.locator(f"#accept-{legal['accept']['terms']['seat']}")
        if "withdraw" in legal and tried in (1, 3):
            return page.locator("#withdraw")
        if "offer" in legal and tried < 4:
            return self.fill_in(page.locator("#selling"), legal["offer"])
        if "decline" in legal:
            return page.locator(f"#decline-{legal['decline']['terms']['seat']}")
        return page.locator("#done")

    def fill_in(self, form, move):
        """Offers one of a crop for one of another, as part of a move that is known to be legal."""
        for side in ("give", "get"):
            chosen = max(move[side], key=move[side].get)
            for crop in move[side]:
                box, wanted = form.locator(f'[name="{side}.{crop}"]'), str(int(crop == chosen))
                if box.input_value() != wanted:
                    box.fill(wanted)
        return form.get_by_role("button", name=re.compile("Offer it|Send the"))

    def put_a_finger_down(self):
        try:
            if button := self.aim():
                button.hover()
                self.page.mouse.down()
            return button is not None
        except PlaywrightTimeout:
            return False  # A bot took that offer away first.

    def lift_it(self):
        before = self.look()["seq"]
        self.page.mouse.up()
        self.page.wait_for_function("() => presses.every((x) => 'ok' in x)", timeout=20_000)
        steps = range(before, self.look()["seq"] + 1)
        self.presses += [x | {"steps": steps} for x in self.page.evaluate("presses.splice(0)")]


def wait_for_a_bot(person, seq):
    """Waits for a step after `seq`, unless both bots are done by then."""

    def has_moved():
        match = person.look()
        return match["seq"] > seq or not {x["seat"] for x in match["waiting"]} & BOTS

    eventually(has_moved)


def is_legal(match, seat, move):
    try:
        return bool(match.apply(seat, move, match.now))
    except IllegalMove:
        return False


def test_two_people_and_two_bots_trade_at_once_and_no_press_is_lost(serve, browse):
    server = serve("--unlimited", "--game", LANTERNS)
    ada, bo = server.player("Ada"), server.player("Bo")
    match_id = ada.create("lanterns", seats=4, bots=["trader"] * 2, options={"nights": NIGHTS})
    bo.join(match_id)
    pages = [browse(server, x, f"/matches/{match_id}", PHONE) for x in (ada, bo)]
    people = [Person(x, match_id, page) for x, page in zip((ada, bo), pages, strict=True)]

    # Both fingers go down together. So the second lifts only after the first one's move is made,
    # and its own page has been sent the redraw.
    crossed, markets = 0, set()
    while not (match := ada.match(match_id))["result"]:
        pressing = [person for person in people if person.put_a_finger_down()]
        crossed += len(pressing) == 2
        if match["view"]["phase"] == "market" and match["view"]["night"] not in markets:
            markets.add(match["view"]["night"])
            # The first presses of a market are held until a bot has moved under them.
            wait_for_a_bot(people[0], match["seq"])
        for person in pressing:
            person.lift_it()
        people.reverse()
        pages[0].wait_for_timeout(0 if pressing else 100)

    record = ada.get(f"/api/matches/{match_id}/record").json()
    replayed = msgspec.convert(record, Record).replay(find_game(str(LANTERNS)))
    positions = {match.seq: match for match, _ in replayed}
    for person in people:
        seat = person.look()["seat"]
        made = [step["move"] for step in record["steps"] if step["seat"] == seat]
        assert [press["move"] for press in person.presses if press["ok"]] == made
        for press in person.presses:
            was_legal = all(is_legal(positions[x], seat, press["move"]) for x in press["steps"])
            assert press["ok"] or not was_legal, press
    assert crossed >= 4 * NIGHTS
    expect(pages[0].get_by_role("heading", name="The valley is lit")).to_be_visible()
    assert_accessible(pages[0])
