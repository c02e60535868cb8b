"""Quiz night and its sets are translated whole, and so is what is said about an uploaded sheet."""

import csv
import io

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from parlour.games.trivia import Question, write_questions
from tests.games.escape.media import png
from tests.games.quiz.sets import HEADER, KEYS_IN_DOUBT, edit, hosting, upload, uploaded, zipped
from tests.languages.made_up import LONG, MIRRORED, assert_translated, visit

# The host's own words have no small Latin letters, so any that a page shows are Parlour's.
EVERY_KIND = (
    Question("", "1 + 1 = 2", ("True", "False"), 0, "ABACUS", keeps_order=True, explanation="SO"),
    Question("SUMS", "EVEN?", ("2", "4", "5"), 0, also_correct=(1,), weight=2, seconds=90),
    Question("SUMS", "2 + 2?", ("4", "IV"), 0, typed=True, picture="4.PNG", weight=0),
    Question("SUMS", "3 + 3?", ("6", "7"), 0),
)
FAULTY = HEADER + "1 + 1?,2,3,4\n2 + 2?,4,4,5\n,1,2,3\n3 + 3?,6,7,8,9\nCAFÉ?,1,2,3\n"
GERMAN = {"accept-language": "de"}


def every_kind(host):
    files = {"sums.xlsx": write_questions(EVERY_KIND), "4.PNG": png("four")}
    return uploaded(host, zipped(files), "SUMS.zip")["id"]


@pytest.mark.parametrize("language", [LONG, MIRRORED])
def test_a_quiz_is_translated_from_its_set_up_to_its_podium(site, browse, language):
    host, ada, bo = map(site.player, ("HOST", "ADA", "BO"))
    id = every_kind(host)
    desk = visit(browse, site, language, host, "/games/quiz")
    assert_translated(desk, *desk.locator(".quiz-categories bdi").all_inner_texts())
    match = hosting(host, id, by_hand=True, seconds=120).json()["id"]
    here = f"/matches/{match}"
    for player in (ada, bo):
        player.join(match).raise_for_status()
    host.post(f"/api{here}/start").raise_for_status()
    desk.goto(site.url + here)
    phone = visit(browse, site, language, ada, here)
    screen = visit(browse, site, language, None, f"{here}/screen", {"width": 1280, "height": 720})

    def look(phase):
        for page in (screen, phone, desk):
            expect(page.locator(".quiz")).to_have_attribute("data-phase", phase)
            assert_translated(page)

    def control(number):
        desk.locator("#quiz-controls button").nth(number).click()

    for answer in (".quiz-answer", ".quiz-answer:has(bdi:text-is('2'))", ".quiz-text"):
        look("question")
        phone.locator(answer).first.click()
        if answer == ".quiz-text":
            phone.keyboard.insert_text("5")
        if phone.locator("#quiz-send").count():
            phone.locator("#quiz-send").click()
        expect(screen.locator("#quiz-count b")).to_have_text("1")
        look("question")
        control(2)
        look("reveal")
        control(3)
    expect(desk.locator("#quiz-ready")).to_be_visible()
    control(0)
    look("ready")
    control(5)
    desk.get_by_role("alertdialog").locator(".danger").click()
    look("podium")

    sheet = site.http.get(f"{here}/results.csv", headers=host.headers | GERMAN)
    best = next(csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig"))))
    assert [best["F1: 1 + 1 = 2"], best["F2 Ergebnis"]] == ["Wahr", "Teilweise richtig"]


@pytest.mark.parametrize("language", [LONG, MIRRORED])
def test_the_pages_of_sets_are_translated(site, browse, language):
    host = site.player("HOST")
    whole, faulty = every_kind(host), uploaded(host, FAULTY.encode("cp1252"), "FAULTY.csv")["id"]
    edit(host, whole, title="", do="offer")
    edit(host, faulty, "q1", kind="several", text="?" * 2000, answer_a="1", ticked="B", do="add")
    page = visit(browse, site, language, host, "/quiz/sets")

    def look(path, *content):
        if path:
            page.goto(f"{site.url}/quiz/sets{path}")
        assert_translated(page, *content)

    look("")
    for path in (faulty, f"{faulty}?question=q1", f"{faulty}/preview?phase=reveal"):
        look(f"/{path}")
    look(f"/{whole}?question=q3", "Ada", "Bo", "Cy")
    look(f"/{whole}/preview?on=phone&phase=reveal", "Ada")
    look(f"/{whole}")
    page.goto(page.locator("#offer").input_value())
    look("")
    for text in (KEYS_IN_DOUBT.upper(), "A1,B1\n1,2\n", HEADER + ",1,2,3\n"):
        page.goto(f"{site.url}/quiz/sets")
        file = {"name": "Q.CSV", "mimeType": "text/csv", "buffer": text.encode()}
        page.locator("#file").set_input_files(file)
        page.locator("[aria-labelledby=upload] button").click()
        page.locator(".asking, .trouble").wait_for()
        look("")


def test_what_is_stored_about_an_upload_is_worded_for_each_reader(site):
    host, book, file = site.player("Hana"), Workbook(), io.BytesIO()
    for row in (HEADER.strip().split(","), ["1 + 1?", 2, 3, 4], ["1 / 0?", "#DIV/0!", 1, 2]):
        book.active.append(row)
    book.save(file)
    headers, query = host.headers | GERMAN, {"name": "sums.xlsx"}
    made = site.http.post("/api/quiz/sets", params=query, content=file.getvalue(), headers=headers)
    assert made.json()["refused"] == ["Zeile 3: Zelle B3 enthält den Fehler #DIV/0!."]
    kept = host.get(f"/api/quiz/sets/{made.json()['id']}").json()
    assert kept["refused"] == ["Row 3: cell B3 has the error #DIV/0!."]


def test_advice_about_a_flag_is_replaced_in_a_translation_too(site):
    host = site.player("Hana")
    id = upload(host, FAULTY.replace("CAFÉ", "Où est le café").encode("cp1252")).json()["id"]
    assert site.http.get(f"/api/quiz/sets/{id}", headers=host.headers | GERMAN).json()["notes"] == [
        "Die Kodierung ist geraten. Wenn der Text falsch aussieht, "
        "gib beim erneuten Hochladen die Kodierung an."
    ]
