"""The escape room's pages in other languages. Its content is Cyrillic, so Latin is ours."""

import json
import pickle

import msgspec
import pytest
from playwright.sync_api import expect

from parlour.puzzles import InvalidScenario, PuzzleRefused, Scenario
from tests.games.escape.hosting import Event
from tests.games.escape.media import png
from tests.games.escape.test_editor import Editor
from tests.languages.made_up import LONG, MIRRORED, assert_translated, visit
from tests.puzzles.examples import puzzle, scenario

HINTS = [{"text": "Луна", "penalty": 90}, {"text": "Море"}, {"text": "Соль", "after": 600}]
ROOM = scenario(
    puzzle("a", title="Прилив", answers=["да"], partials={"почти": "Ещё"}, hints=HINTS),
    puzzle("b", title="Флаг", answers=["1+1"], body="![](я.png)"),
    puzzle("c", title="Дверь", answers=["да"], unlock={"manual": True}),
    title="Маяк",
    intro="Ночь",
    ending="Утро",
    minutes=30,
)
BOTH = pytest.mark.parametrize("language", [LONG, MIRRORED])


def check(page, *content):
    assert_translated(page, "png", *content, "Host", "Ada")


def shows(page, selector, *content):
    expect(page.locator(selector).first).to_be_visible()
    check(page, *content)


@BOTH
def test_an_event_from_its_start_to_its_end(site, browse, language):
    event = Event(site, "Совы", "Лисы", "Ежи", "Кроты", scenario=ROOM, start=False)
    owls, foxes = event.teams[:2]
    team = visit(browse, site, language, path=owls.path)
    host = visit(browse, site, language, event.host, event.path)
    board = visit(browse, site, language, path=event.board)
    for page in (team, host, board):
        check(page, "normalize", "keep_punctuation", "true")

    event.move("start")
    event.move("say", text="Привет")
    event.move("add_time", seconds=60)
    owls.move("hint", puzzle="a", tier=1)
    for text in ("почти", "нет", "?"):
        owls.guess("a", text)
    shows(team, ".outcome.invalid")
    for name, text in [("a", "да"), ("b", "11")]:
        foxes.guess(name, text)
    event.move("pause", owls)
    shows(team, "#paused")
    shows(board, ".paused")
    host.locator("details.problems summary").click()
    host.locator(f'[id="row:{owls.id}"] button').click()
    shows(host, "#held-up", "normalize", "keep_punctuation", "true")

    event.move("resume", owls)
    event.move("open", puzzle="c")
    for name in "abc":
        event.move("skip", owls, puzzle=name)
    shows(team, ".ending.escaped")
    event.move("end")
    shows(board, ".ended")
    team.goto(site.url + foxes.path)
    shows(team, ".ending.ended")
    host.goto(f"{site.url}{event.path}/links")
    check(host)
    host.goto(f"{site.url}/escape")
    host.locator("#own").check(force=True)
    host.locator("#file").set_input_files({"name": "я.json", "mimeType": "", "buffer": b"{,}"})
    host.locator("#new .large").click()
    shows(host, "#problems li", "The Clockmaker's Test")


@BOTH
def test_the_editor(site, browse, language):
    editor = Editor(site, json.dumps(ROOM))
    one, two = editor.tab("a"), editor.tab("a")
    one(body="Раз", files={"upload": ("ю.png", png())})
    two(body="Два", answers="!")
    editor.save("b", opens="later", requires="c", minimum="2")
    editor.save("", do="remove-file:ю.png")
    editor.save("", files={"upload": ("э.png", png())})
    page = visit(browse, site, language, editor.host, editor.path)
    shows(page, ".draft-clash", "picture")

    page.locator('[value="go:a"]').click()
    page.locator("[name=near]").last.fill("так")
    expect(page.locator("[data-row]:has([name=near])").last).to_have_accessible_name(
        page.locator("[data-row]").first.get_attribute("aria-label").replace("1", "3")
    )
    page.locator("#upload").set_input_files({"name": "я.png", "mimeType": "", "buffer": b"1"})
    shows(page, ".draft-note", "picture")

    editor.save("", do="delete")
    page.goto(f"{site.url}/escape?deleted={editor.path.rpartition('/')[2]}")
    page.locator(".deleted > summary").click()
    check(page, "The Clockmaker's Test")


def test_teammates_each_read_their_own_language(site, browse):
    event = Event(site, "Owls", start=False)
    pages = {x: visit(browse, site, x, path=event.teams[0].path) for x in ("de", "es", "en")}
    event.move("start")
    event.teams[0].guess("tides", "Neap")
    for language, progress, news in [
        ("de", "1 von 4 gelöst", "Richtig! „Puzzle tides“ ist gelöst."),
        ("es", "1 de 4 resueltos", "¡Correcto! «Puzzle tides» está resuelto."),
        ("en", "1 of 4 solved", "Correct! “Puzzle tides” is solved."),
    ]:
        expect(pages[language].locator("#news")).to_contain_text(news)
        expect(pages[language].locator("#bar")).to_contain_text(progress)


@pytest.mark.slow
def test_results_and_refusals_are_translated_but_a_room_holds_no_translation(site):
    event, german = Event(site, "Owls"), {"accept-language": "de"}
    results = site.http.get(f"{event.path}/results.csv", headers=event.host.headers | german)
    assert "Rang,Team,Ergebnis" in results.text and "Owls,Spielt" in results.text

    def guess(puzzle, text):
        move = {"type": "guess", "puzzle": puzzle, "text": text}
        return site.http.post(f"{event.teams[0].api}/moves", json={"move": move}, headers=german)

    assert guess("lamp", "x").json()["detail"] == "Dieses Rätsel ist noch gesperrt."
    assert "A guess needs at least one letter or digit." in guess("tides", "?").text


def test_the_librarys_messages_are_still_plain_text_to_an_encoder():
    with pytest.raises(InvalidScenario) as caught:
        Scenario.from_json("")
    faults = pickle.loads(pickle.dumps(caught.value.faults))
    assert msgspec.json.encode(faults) == b'[{"path":"$","message":"The file is empty."}]'
    assert msgspec.json.encode(caught.value.faults) == msgspec.json.encode(faults)
    assert type(PuzzleRefused("empty", caught.value.faults[0].text).message) is str
