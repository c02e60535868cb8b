"""Quiz sets in Chromium: writing one, uploading one, and hosting it."""

import csv
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.games.escape.media import png
from tests.games.quiz.sets import HEADER, KEYS_IN_DOUBT, uploaded
from tests.games.quiz.test_in_a_browser import PROJECTOR, all_show, join, press


def field(page, label):
    return page.get_by_label(label, exact=True)


def write(page, number, kind, text, answers=()):
    if number > 1:
        press(page, "Add a question")
    expect(page.locator("#question-title")).to_contain_text(f"Question {number} ")
    page.wait_for_load_state()  # Until the script is there, Enter does not go on.
    field(page, kind).check()
    field(page, "Question").fill(text)
    for answer in answers:
        page.keyboard.press("Enter")
        page.keyboard.insert_text(answer)


def downloaded(page, link, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return Path(path)


def test_a_guest_writes_every_kind_hosts_it_and_gets_the_results(server, browse, tmp_path):
    host = browse(server, path="/games/quiz")
    host.get_by_role("link", name="Write or upload a quiz").click()
    field(host, "Your name").fill("Hana")
    field(host, "Title").fill("<b>Rivers")
    press(host, "Start writing")

    write(host, 1, "One right answer", "Which river is this?", ["Congo", "Nile", "Niger"])
    field(host, "B is the right one").check()
    picture = {"name": "nile.png", "mimeType": "image/png", "buffer": png("nile")}
    host.locator("[type=file]").set_input_files(picture)
    field(host, "Describe the picture").fill("A long river")
    host.get_by_label("Explanation").fill("It ends in a delta.")
    expect(host.locator(".miniature [data-right]")).to_contain_text("Nile")
    assert_accessible(host)
    write(host, 2, "True or false", "The Nile flows south.")
    field(host, "False").check()
    field(host, "Points").select_option("None")
    write(host, 3, "Several right", "Which are in Asia?", ["Mekong", "Loire", "Ganges"])
    for letter in "AC":
        field(host, f"{letter} is right").check()
    field(host, "Points").select_option("Double")
    write(host, 4, "Typed answer", "Which flows through Paris?")
    press(host, "Host it")
    expect(host.locator("#toast")).to_contain_text("Question 4: Give an answer to accept")
    field(host, "Accepted answers").fill("Seine\nLa Seine")
    field(host, "Time").select_option("90 seconds")

    press(host, "Preview")
    expect(host.locator(".quiz-screen .quiz-head")).to_contain_text("Question 4 of 4")
    host.get_by_role("link", name="Phone").click()
    expect(host.get_by_label("Type your answer")).to_be_visible()
    host.get_by_role("link", name="Reveal").click()
    expect(host.locator(".quiz-phone [data-right]").last).to_contain_text("Seine or La Seine")
    assert_accessible(host)
    host.get_by_role("link", name="Edit").click()
    press(host, "Host it")
    host.get_by_label("Seconds for each").fill("120")
    host.get_by_label("Move on by hand").check()
    press(host, "Open a table")
    screen = connected(browse(server, path=f"{connected(host).url}/screen", viewport=PROJECTOR))
    code = screen.locator(".room-code [aria-hidden]").inner_text()
    ada, bo, cy = phones = [join(browse, server, code, name) for name in ("Ada", "Bo", "Cy")]
    press(host, "Start with 3")

    for page in (screen, ada):
        shown = page.get_by_alt_text("A long river")
        assert shown.evaluate("(img) => img.decode().then(() => img.height)") > 100
    all_show([screen], ".quiz-topic", "<b>Rivers")
    expect(ada.locator(".quiz-answer kbd").first).to_have_css("display", "none")
    for phone, answer in zip(phones, ("Nile", "Congo", "Nile"), strict=True):
        press(phone, answer)
    all_show([screen, bo], "#quiz-explanation", "It ends in a delta.")
    press(host, "Next")
    for phone in phones:
        press(phone, "False")
    all_show([ada], "#quiz-verdict", "Right! for no points")
    press(host, "Next")
    for phone, ticks in zip(phones, (["Loire"], ["Mekong", "Ganges"], ["Loire"]), strict=True):
        for river in ticks:
            phone.get_by_label(river).check()
        phone.locator("#quiz-send").click()
    all_show([bo], "#quiz-verdict", "Right!")
    press(host, "Next")
    for phone, typed in zip(phones, ("Thames", "la seine", "SEINE"), strict=True):
        phone.get_by_label("Type your answer").fill(typed)
        phone.keyboard.press("Enter")
    all_show([cy], "#quiz-verdict", "Right!")
    press(host, "Next")

    expect(screen.locator("#quiz-podium bdi")).to_have_text(["Bo", "Cy", "Ada"])
    steps = screen.locator(".quiz-step").all_text_contents()
    scores = [each.split()[1].replace(",", "") for each in steps]
    as_csv = downloaded(host, "Results as CSV", tmp_path).read_text("utf-8-sig")
    workbook = openpyxl.load_workbook(downloaded(host, "Download the results", tmp_path))
    for header, *rows in (csv.reader(as_csv.splitlines()), workbook.active.values):
        columns = {x.lower(): [str(row[at]) for row in rows] for at, x in enumerate(header)}
        assert (columns["name"], columns["score"]) == (["Bo", "Cy", "Ada"], scores)
        assert columns["q1: which river is this?"] == ["Congo", "Nile", "Nile"]
        assert columns["q4 mark"] == ["Right", "Right", "Wrong"]


def test_a_stranger_on_a_phone_is_asked_about_a_file_and_need_not_choose_it_again(server, browse):
    page = browse(server, path="/quiz/sets", viewport=PHONE)
    field(page, "Your name").fill("Hana")
    sheet = "Pregunta,Uno,Dos,Tres,Clave\n" + KEYS_IN_DOUBT.partition("\n")[2]
    file = {"name": "Planets.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    field(page, "Question file").set_input_files(file)
    assert_accessible(page)
    press(page, "Upload it")
    for number, part in enumerate(["question", *["options"] * 3, "correct"], 1):
        field(page, f"Column {number}").select_option(part)
    press(page, "Use these columns")
    press(page, "Read it this way: By its number, counting from 0")
    expect(page.locator(".summary .right bdi")).to_have_text(["Mercury", "Ostrich"])
    assert_accessible(page)

    page.goto("/games/quiz")
    page.get_by_label("Nature").check()
    field(page, "Play").select_option("Planets (2)")
    expect(page.get_by_label("Nature")).to_be_hidden()
    expect(page.get_by_label("Show this table in the lobby")).not_to_be_checked()


def test_questions_are_moved_duplicated_and_deleted_with_undo(server, browse):
    maker = server.player()
    id = uploaded(maker, HEADER + "One?,a,b,c\nTwo?,a,b,c\nThree?,a,b,c\n")["id"]
    page = browse(server, maker, f"/quiz/sets/{id}?question=q1")
    outline = page.locator("#outline bdi")
    press(page, "Move later")
    expect(outline).to_have_text(["Two?", "One?", "Three?"])
    press(page, "Duplicate")
    expect(page.locator("#question-title")).to_have_text("Question 3 of 4")
    field(page, "Question").fill("Four?")
    press(page, "Delete this question")
    expect(field(page, "Question")).to_have_value("Three?")
    press(page, "Undo deleting Four?")
    expect(outline).to_have_text(["Two?", "One?", "Four?", "Three?"])
    page.locator("#outline-q3").drag_to(page.locator("#outline-q2"))
    expect(outline).to_have_text(["Three?", "Two?", "One?", "Four?"])
    questions = maker.get(f"/api/quiz/sets/{id}").json()["questions"]
    assert [each["text"] for each in questions] == ["Three?", "Two?", "One?", "Four?"]


def test_two_tabs_a_dropped_connection_and_a_kill_lose_no_word(serve, browse):
    server = serve()
    maker = server.player()
    id = uploaded(maker, HEADER + "One?,a,b,c\n")["id"]
    one, other = (browse(server, maker, f"/quiz/sets/{id}?question=q1") for _ in range(2))

    def type_in(page, label, text, status="Saved."):
        field(page, label).fill(text)
        expect(page.locator("#saved")).to_contain_text(status)

    type_in(one, "Answer A", "From one tab")
    other.context.set_offline(True)
    type_in(other, "Answer B", "While offline", "Not saved")
    other.context.set_offline(False)
    expect(other.locator("#saved")).to_have_text("Saved.")
    server.kill()
    type_in(one, "Question", "While it was down?", "Not saved")
    server.start()
    expect(one.locator("#saved")).to_have_text("Saved.")
    [question] = maker.get(f"/api/quiz/sets/{id}").json()["questions"]
    assert question["text"] == "While it was down?"
    assert question["answers"] == ["From one tab", "While offline", "c"]

    type_in(other, "Question", "From the other?")
    expect(other.locator(".draft-text")).to_have_text(["From the other?", "While it was down?"])
