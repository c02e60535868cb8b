"""A quiz night in Chromium, from the set-up form to the podium."""

import io
from pathlib import Path

from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.games.quiz import every_kind
from tests.games.quiz.rooms import TEXTS, import_rivers

PROJECTOR = {"width": 1920, "height": 1080}
SIDEWAYS = {"width": 740, "height": 340}
IS_WHOLE_ON_ONE_LINE = """(name) => name.scrollWidth <= name.clientWidth
    && name.clientHeight < 2 * parseFloat(getComputedStyle(name).fontSize)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def join(browse, server, code, name):
    phone = browse(server, path="/join", viewport=PHONE)
    phone.get_by_label("Room code").fill(code)
    phone.get_by_label("Your name").fill(name)
    press(phone, "Join")
    return connected(phone)


def all_show(pages, selector, text):
    for page in pages:
        expect(page.locator(selector)).to_contain_text(text)


def test_a_host_a_screen_and_three_phones_play_to_the_podium_across_a_kill(serve, browse):
    server = serve()
    import_rivers(server)
    host = browse(server, server.owner, "/games/quiz")
    host.get_by_label("Or one imported file").select_option("rivers.csv")
    host.get_by_label("Seconds for each").fill("120")
    assert_accessible(host)
    press(host, "Open a table")
    screen = connected(browse(server, path=f"{connected(host).url}/screen", viewport=PROJECTOR))
    code = screen.locator(".room-code [aria-hidden]").inner_text()
    ada, bo = (join(browse, server, code, name) for name in ("Ada", "<b>Bo"))
    press(host, "Start with 2")

    all_show([screen, ada, bo], "#quiz-question", TEXTS[0])
    press(ada, "Nile")
    cy = join(browse, server, code, "Cy")
    expect(screen.locator("#quiz-count")).to_have_text("1 of 3 answered")
    for page in (host, screen, ada, cy):
        assert_accessible(page)

    server.kill()
    server.start()
    expect(ada.locator("[data-chosen]")).to_contain_text("Nile")
    answers = connected(bo).locator(".quiz-answer bdi").all_inner_texts()
    bo.keyboard.press(str(answers.index("Nile") + 1))
    press(connected(cy), "Congo")
    expect(connected(host).locator("#quiz-votes")).to_be_visible()
    press(host, "Pause")  # Or the reveal would pass while axe looks.
    expect(screen.locator("[data-right]")).to_contain_text("Nile is right, 2 votes")
    expect(screen.locator(".quiz-standings bdi")).to_have_text(["Ada", "<b>Bo", "Cy"])
    all_show([ada, bo], "#quiz-verdict", "Right!")
    all_show([cy], "#quiz-verdict", "Wrong")
    for page in (host, screen, ada, cy):
        assert_accessible(page)
    press(host, "Next")

    all_show([host, screen, cy], "#quiz-question", TEXTS[1])
    cy.keyboard.press("Tab")
    expect(cy.locator(".quiz-answer").first).to_be_focused()
    press(cy, "<b>")
    expect(screen.locator("#quiz-count")).to_have_text("1 of 3 answered")
    press(host, "Skip")
    question = host.get_by_role("alertdialog")
    expect(question).to_contain_text("Skip question 2?")
    press(question, "Skip")

    all_show([screen, ada], "#quiz-question", TEXTS[2])
    for phone, answer in [(ada, "No"), (bo, "Yes"), (cy, "No")]:
        press(phone, answer)
    press(host, "Next")

    expect(screen.locator("#quiz-podium bdi")).to_have_text(["<b>Bo", "Ada"])
    all_show([bo], "#quiz-end", "You win!")
    all_show([ada], "#quiz-end", "You came 2nd")
    for page in (host, screen, bo):
        assert_accessible(page)
    with host.expect_download() as download:
        host.get_by_role("link", name="Download the results").click()
    workbook = load_workbook(io.BytesIO(Path(download.value.path()).read_bytes()))
    headings, *cells = workbook.active.values
    rows = [dict(zip(headings, each, strict=True)) for each in cells]
    assert [(row["Name"], row[f"Q1: {TEXTS[0]}"], row["Q3 mark"]) for row in rows] == [
        ("<b>Bo", "Nile", "Right"),
        ("Ada", "Nile", "Wrong"),
        ("Cy", "Congo", "Wrong"),
    ]


def host_of_every_kind(server, browse, names):
    """The host's page and a phone for each name, at a quiz that moves on by hand."""
    host, players = server.player("Hana"), [server.player(name) for name in names]
    options = {"seconds": 120, "by_hand": True}
    match = host.create("every-kind", seats=20, seated=False, options=options)
    here = f"/matches/{match}"
    for player in players:
        player.join(match).raise_for_status()
    pages = [connected(browse(server, each, here, viewport=PHONE)) for each in (host, *players)]
    screen = connected(browse(server, path=f"{here}/screen", viewport=PROJECTOR))
    host.post(f"/api{here}/start").raise_for_status()
    return screen, *pages


def places_of_controls(host):
    controls = host.locator("#quiz-controls button").all()
    return {each.inner_text(): each.bounding_box() for each in controls}


def pause_and_resume(host, phone):
    """Each of these draws the phone's page again."""
    press(host, "Pause")
    expect(phone.locator("#quiz-send")).to_be_disabled()
    press(host, "Resume")
    expect(phone.locator("#quiz-send")).to_be_enabled()


def test_every_kind_of_question_is_played_and_a_redrawing_loses_no_tick_or_word(serve, browse):
    server = serve("--game", every_kind.__file__)
    screen, host, ada, bo = host_of_every_kind(server, browse, ["Wolfeschlegelsteinhausen", "Bo"])
    bo.set_viewport_size(SIDEWAYS)

    expect(ada.locator(".quiz-answer bdi")).to_have_text(["True", "False"])
    places = places_of_controls(host)
    ada.keyboard.press("1")
    press(bo, "False")
    all_show([ada], "#quiz-verdict", "Right!")
    all_show([screen, bo, host], "#quiz-explanation", "near the equator")
    assert places_of_controls(host) == places
    press(host, "Next")

    expect(host.locator("#quiz-ready")).to_be_visible()
    press(host, "Pause")
    all_show([screen, ada, host], "#quiz-ready", "Double points")
    assert places_of_controls(host) == places
    press(host, "Resume")
    ada.locator("#quiz-send").click()
    expect(ada.locator("#toast")).to_contain_text("Choose at least 1")
    for river in ("Congo", "Niger"):
        ada.get_by_label(river).check()
    pause_and_resume(host, ada)
    assert_accessible(ada)
    for control in bo.locator(".quiz-answer, #quiz-send").all():
        expect(control).to_be_in_viewport(ratio=1)
    ada.locator("#quiz-send").click()
    expect(ada.locator("[data-chosen]")).to_have_count(2)
    bo.keyboard.type("12345")
    bo.locator("#quiz-send").click()
    all_show([ada], "#quiz-verdict", "Partly right")
    all_show([bo], "#quiz-verdict", "Wrong")
    expect(screen.locator("[data-right]")).to_have_count(3)
    press(host, "Next")

    expect(ada.get_by_label("Type your answer")).to_be_focused()
    ada.keyboard.type("sao pa")
    pause_and_resume(host, ada)
    for page in (screen, ada):
        picture = page.get_by_alt_text(every_kind.TYPED.picture_description)
        assert picture.evaluate("(img) => img.decode().then(() => img.height)") > 100
        assert "Sampa" not in page.content()
    assert_accessible(ada)
    ada.keyboard.type("ulo\n")
    bo.get_by_label("Type your answer").fill("<b>Rude</b>")
    bo.locator("#quiz-send").click()
    all_show([ada], "#quiz-verdict", "Right!")
    all_show([bo], "#quiz-reply", "You typed <b>Rude</b>")
    all_show([screen, host], "[data-right]", "São Paulo or Sampa is right, 1")
    assert not any("Rude" in page.content() for page in (screen, host, ada))
    assert_accessible(screen)
    press(host, "Next")

    expect(screen.locator(".quiz-answer").nth(2)).to_have_text("C Both A and B")
    expect(ada.locator(".quiz-letter")).to_have_count(4)
    ada.keyboard.press("c")
    expect(ada.locator("[data-chosen]")).to_contain_text("Both A and B")
    press(host, "Reveal")
    all_show([ada], "#quiz-verdict", "Right! for no points")
    press(host, "Pause")
    press(host, "Finish")
    press(host.get_by_role("alertdialog"), "Finish")
    for page in (screen, ada, bo):
        assert page.locator("#quiz-podium bdi").first.evaluate(IS_WHOLE_ON_ONE_LINE)
