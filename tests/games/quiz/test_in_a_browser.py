"""A quiz night in Chromium, from the set-up form to the podium."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.games.quiz.rooms import TEXTS, import_rivers

PROJECTOR = {"width": 1920, "height": 1080}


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
    host = browse(server, server.player("Hana"), "/games/quiz")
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
    _, *rows = csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert [row[1] for row in rows] == ["<b>Bo", "Ada", "Cy"]
