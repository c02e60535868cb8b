"""Two phones in two languages and a screen play at one table, and each reads only its own.

The pages are never loaded again, so all that they show after the start came over their sockets.
"""

import re

from playwright.sync_api import expect

from parlour.games.trivia import Question, write_questions
from tests.games.quiz.sets import hosting, uploaded
from tests.games.splendor.test_board import favourite
from tests.languages.made_up import LONG, MIRRORED, assert_translated, visit

NAMES = "HOST", "ADA", "BO"
LETTERS = {LONG: re.compile("[ƀçðƒĝĥĵķĺɱƥɋŕšţʋŵχž]"), MIRRORED: re.compile("[א-ת]")}
TELEVISION = {"width": 1280, "height": 720}


def gather(site, browse, make):
    """The host reads German. The screen's own browser asks for another language."""
    host, ada, bo = map(site.player, NAMES)
    host.headers["accept-language"] = "de"
    match_id = make(host)
    here = f"/matches/{match_id}"
    for player in (ada, bo):
        player.join(match_id).raise_for_status()
    phones = {
        LONG: visit(browse, site, LONG, ada, here),
        MIRRORED: visit(browse, site, MIRRORED, bo, here),
    }
    screen = visit(browse, site, LONG, None, f"{here}/screen", TELEVISION)
    for page in (screen, *phones.values()):
        page.emulate_media(reduced_motion="reduce")
    host.post(f"/api{here}/start").raise_for_status()
    return match_id, (host, ada, bo), phones, screen


def assert_each_reads_their_own(phones, screen):
    for language, page in {**phones, "de": screen}.items():
        expect(page.locator("html")).to_have_attribute("lang", language)
        drawn = page.locator("[data-live]").inner_html()
        found = {name for name, letters in LETTERS.items() if letters.search(drawn)}
        assert found == {language} - {"de"}
    for page in phones.values():
        assert_translated(page)


def test_a_quiz(site, browse):
    def make(host):
        sums = [Question("", f"{n} + {n}?", (str(2 * n), "0"), 0) for n in (1, 2)]
        id = uploaded(host, write_questions(sums), "SUMS.xlsx")["id"]
        return hosting(host, id, by_hand=True, seconds=120).json()["id"]

    match_id, (host, *_), phones, screen = gather(site, browse, make)

    def look(phase):
        for page in (screen, *phones.values()):
            expect(page.locator(".quiz")).to_have_attribute("data-phase", phase)
        assert_each_reads_their_own(phones, screen)

    for _ in range(2):
        look("question")
        expect(screen.locator(".quiz")).to_contain_text("Frage")
        for page in phones.values():
            page.locator(".quiz-answer").first.click()
        look("reveal")
        host.move(match_id, "next").raise_for_status()
    look("podium")


def test_a_match_of_splendor(site, browse):
    match_id, (_, *players), phones, screen = gather(
        site, browse, lambda host: host.create("splendor", seats=3, seated=False)
    )
    by_seat = {player.match(match_id)["seat"]: player for player in players}

    def look(match):
        for page in (screen, *phones.values()):
            page.wait_for_selector(f"[data-seq='{match['seq']}']")
        assert_each_reads_their_own(phones, screen)

    while not (match := players[0].match(match_id))["result"]:
        if match["seq"] % 25 == 3:
            look(match)
        player = by_seat[match["waiting"][0]["seat"]]
        move = favourite(player.match(match_id)["legal"], "buy", "take_three", "take_two")
        player.move(match_id, **move).raise_for_status()
    look(match)
    expect(screen.locator("[data-live]")).to_contain_text("gewinn")
