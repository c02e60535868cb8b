import re

from playwright.sync_api import expect

from parlour.games.escape.bundled import bundled_scenarios
from tests.browsing import PHONE, SHORT_PHONE, assert_accessible, connected, controls_under
from tests.games.escape.hosting import Event
from tests.games.escape.solver import SOLVERS

CLOCKMAKER = bundled_scenarios()["clockmaker"]
BODIES = {each.id: each.body for each in CLOCKMAKER.puzzles}


def tab_to(page, control):
    """By the Tab key alone, forwards or back."""
    is_ahead = """control => control === document.activeElement ? null
        : Boolean(document.activeElement.compareDocumentPosition(control) & 4)"""
    handle = control.element_handle()
    for _ in range(80):
        if (ahead := handle.evaluate(is_ahead)) is None:
            return
        page.keyboard.press("Tab" if ahead else "Shift+Tab")
    raise AssertionError(f"The keyboard cannot reach {control}.")


def press(page, name, role="button", within=None):
    tab_to(page, (within or page).get_by_role(role, name=name))
    page.keyboard.press("Enter")


def enter(page, label, text):
    tab_to(page, page.get_by_label(label))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def news(page):
    return page.locator("#news[aria-live=polite]")


def solve(page, puzzle):
    title = CLOCKMAKER.puzzle(puzzle).title
    enter(page, f"Your answer to {title}", SOLVERS[puzzle](BODIES))
    expect(news(page)).to_contain_text(f"Correct! “{title}” is solved.")


def test_two_teammates_and_a_host_play_to_the_end_by_keyboard(server, browse):
    host = browse(server, path="/escape")
    assert_accessible(host)
    enter(host, "Your name", "Ms Okafor")
    press(connected(host), "Team links", "link")
    link = host.get_by_role("link", name="/escape/team/").first.inner_text()
    expect(host.get_by_text("These links work only on this computer")).to_be_visible()
    assert_accessible(host)
    press(host, "Back to the console", "link")

    ada = connected(browse(server, path=link, viewport=PHONE))
    ben = connected(browse(server, path=link, color_scheme="dark", reduced_motion="reduce"))
    expect(ada.get_by_text("You are in.")).to_be_visible()
    press(connected(host), "Start all")

    enter(ada, "Your answer to The bell", "a spi")
    expect(news(ben)).to_contain_text("That is not the answer to “The bell that spells”.")
    expect(host.get_by_role("region", name="Latest guesses")).to_contain_text("a spi")
    enter(ada, "Your answer to The bell", "spider")
    expect(news(ada)).to_contain_text("She has moved out.")

    # What Ada has half typed outlives all that Ben does.
    expect(ada.get_by_label("Your answer to The bell")).to_have_value("")
    ada.keyboard.insert_text("cob")
    mirror = ben.get_by_role("article", name="The clock in the mirror")
    press(ben, "Hint 1 of 3", within=mirror)
    press(ben, "Hint 2 of 3 adds 1 minute", within=mirror)
    solve(ben, "mirror")
    expect(mirror.get_by_role("heading")).to_be_focused()
    solve(ben, "note")
    expect(ada.get_by_text("2 of 9 solved")).to_be_visible()
    expect(ada.get_by_label("Your answer to The bell")).to_be_focused()
    expect(ada.get_by_label("Your answer to The bell")).to_have_value("cob")
    solve(ada, "bell")
    assert_accessible(ada)

    assert_accessible(host)
    press(host, re.compile("^Owls$"))
    press(host, re.compile("Open ?: A favour from the cat"))
    press(host, re.compile("Send hint 1 ?: The hasty cuckoo"))
    expect(news(ada)).to_contain_text("The host sends a hint for “The hasty cuckoo”")
    press(host, re.compile("Skip ?: The clockwork parade"))
    expect(ben.get_by_role("article", name="The clockwork parade")).to_contain_text("Skipped")
    enter(host, "Message to Owls", "Keep going")
    expect(news(ben)).to_contain_text("The host says: Keep going")
    assert_accessible(host)
    host.keyboard.press("Escape")
    press(host, "Pause all")
    expect(ada.get_by_text("Your clock is stopped")).to_be_visible()
    press(host, "Add 5 min")
    expect(news(ada)).to_contain_text("5 minutes more")
    press(host, "Resume all")
    expect(ada.get_by_text("Your clock is stopped")).to_be_hidden()

    address = host.get_by_role("link", name="Big screen").get_attribute("href")
    board = connected(browse(server, path=address))
    for page, puzzle in [(ada, "drawer"), (ben, "cuckoo"), (ada, "cat"), (ben, "door")]:
        solve(page, puzzle)
    for page in (ada, ben):
        expect(page.get_by_role("heading", name="You escaped!")).to_be_focused()
        expect(page.get_by_text("with 1 minute for hints")).to_be_visible()
    confetti = "document.querySelector('.confetti i')"
    motions = [page.evaluate(f"getComputedStyle({confetti}).animationName") for page in (ada, ben)]
    assert motions == ["fall", "none"]
    expect(board.get_by_role("listitem").first).to_contain_text(re.compile(r"Owls.*Escaped", re.S))
    assert_accessible(ben)
    assert_accessible(board)


def test_a_throttled_team_reads_when_to_try_again_and_keeps_its_field(server, browse):
    (owls,) = Event(server, "Owls").teams
    page = connected(browse(server, path=owls.path))
    for _ in range(10):
        owls.guess("tides", "<b>no</b>")
    expect(page.get_by_text("Your team has tried: <b>no</b>")).to_be_visible()
    expect(page.get_by_text(re.compile(r"You may try again in [01]:\d\d"))).to_be_visible()
    enter(page, "Your answer to Puzzle tides", "neap")
    told = page.get_by_role("status").filter(has_text=re.compile(r"try again in \d+ seconds"))
    expect(told).to_be_visible()
    expect(told).to_have_attribute("aria-live", "polite")
    field = page.get_by_label("Your answer to Puzzle tides")
    expect(field).to_be_editable()
    expect(field).to_have_value("neap")


def test_a_host_tells_events_apart_and_deletes_one(server, browse):
    event = Event(server, "Owls", "Foxes", "Hares", "Wrens")
    team = connected(browse(server, path=event.teams[0].path))
    host = browse(server, event.host, "/escape", viewport=PHONE)
    press(host, "Owls, Foxes, Hares and 1 more", "link")
    tab_to(connected(host), host.get_by_text("Delete the event…"))
    host.keyboard.press("Enter")
    assert_accessible(host)
    press(host, "Delete the event")
    expect(host.get_by_role("heading", name="Host an escape room")).to_be_visible()
    expect(host.get_by_text("Your events")).to_be_hidden()
    expect(team.get_by_role("heading", name="The host has ended the game")).to_be_visible()


def test_the_news_hides_no_control_and_does_not_double_what_is_in_sight(server, browse):
    event = Event(server, "Owls")
    page = connected(
        browse(server, None, event.teams[0].path, SHORT_PHONE, reduced_motion="reduce")
    )
    event.teams[0].guess("tides", "??")
    expect(news(page).locator("p.aloud")).to_contain_text("could not be checked")
    event.teams[0].guess("flags", "??")
    expect(news(page).locator("p:not(.aloud)")).to_contain_text("Puzzle flags")
    assert controls_under(news(page)) == []
