import json
import re

from playwright.sync_api import expect

from parlour.games.escape.bundled import bundled_scenarios
from parlour.puzzles import Scenario
from tests.browsing import PHONE, SHORT_PHONE, assert_accessible, connected, controls_under
from tests.games.escape.hosting import Event
from tests.games.escape.media import png, wav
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
    tab_to(host, host.locator("summary:visible", has_text="The clockwork parade"))
    host.keyboard.press("Enter")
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


def chosen(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_scenario_with_a_picture_is_written_played_and_finished(server, browse):
    host = browse(server, path="/escape")
    host.get_by_label("Your name").fill("Ms Okafor")
    host.get_by_role("button", name="Write a new scenario").click()
    host.get_by_label("Title").fill("The map room")
    host.get_by_label("The ending").fill("You found **Paris**.")
    host.get_by_role("button", name="Puzzle 1").click()

    host.get_by_label("What the team reads").fill("2*3*4 steps from here:")
    host.get_by_label("Title").fill("The map")
    files = [chosen("my map.png", png()), chosen("a.svg", b"<svg/>"), chosen("bell.wav", wav())]
    host.get_by_label("Add a picture").set_input_files(files)
    preview = host.get_by_role("region", name="As a team sees it")
    expect(preview.locator("audio")).to_have_js_property("duration", 1)
    expect(preview.get_by_role("img")).to_have_js_property("naturalWidth", 232)
    expect(preview).to_contain_text("2*3*4 steps")
    expect(host.get_by_text("a.svg is not a picture")).to_be_visible()
    expect(host.get_by_text("The map, the answers: Give at least one")).to_be_visible()
    host.get_by_label("Right answers").fill("Paris")
    host.get_by_label("If they type").fill("France")
    host.get_by_label("Reply").first.fill("Which city?")
    host.get_by_role("textbox", name="Hint").fill("It has a tower.")
    host.get_by_label("Appears after").first.fill("0.02")
    expect(host.get_by_role("heading", name="Ready to play")).to_be_visible()
    assert_accessible(host)

    press(host, "Add a puzzle")
    expect(host.get_by_label("Title")).to_have_value("Puzzle 2")
    host.get_by_label("Right answers").fill("Seine")
    host.get_by_label("After others").check()
    host.get_by_label("After The map").check()
    with host.expect_download() as download:
        host.get_by_role("button", name="Download JSON").click()
    written = Scenario.from_json(download.value.path().read_bytes())
    assert (written.id, written.puzzles[1].unlock.requires) == ("the-map-room", ("puzzle-1",))
    host.get_by_role("button", name="Host it").click()
    host.get_by_role("button", name="Create the event").click()
    connected(host).get_by_role("button", name="Start all").click()
    expect(host.get_by_role("button", name="Pause all")).to_be_visible()
    host.get_by_role("link", name="Team links").click()

    link = host.get_by_role("link", name="/escape/team/").first.inner_text()
    team = connected(browse(server, path=link, viewport=PHONE))
    expect(team.get_by_role("img", name="A picture")).to_have_js_property("naturalWidth", 232)
    expect(team.get_by_role("article")).to_contain_text("It has a tower.")
    enter(team, "Your answer to The map", "france")
    expect(team.get_by_role("list", name="Near misses")).to_contain_text("Which city?")
    assert_accessible(team)
    enter(team, "Your answer to The map", "paris")
    enter(team, "Your answer to Puzzle 2", "seine")
    expect(team.get_by_role("region", name="You escaped!")).to_contain_text("You found Paris.")


def test_a_refused_upload_leaves_the_form_as_it_was(server, browse):
    host = browse(server, server.player(), "/escape")
    host.get_by_label("Teams").fill("Kestrels")
    host.get_by_label("My own").check()
    room = json.dumps({"id": "a", "puzzles": []}).encode()
    host.get_by_label("Scenario file").set_input_files(chosen("room.json", room))
    press(host, "Create the event")
    expect(host.locator("#problems")).to_contain_text("This cannot be empty")
    expect(host.locator("#problems")).to_be_focused()
    expect(host.get_by_label("Teams")).to_have_value("Kestrels")
    expect(host.get_by_label("Scenario file")).to_have_value(re.compile("room.json"))


def test_a_projector_shows_a_hundred_teams(server, browse):
    event = Event(server, *(f"Team {n}" for n in range(100)))
    board = browse(server, path=event.board)
    for width, height in [(1920, 1080), (1280, 720), (1024, 768)]:
        board.set_viewport_size({"width": width, "height": height})
        assert board.evaluate("document.documentElement.scrollHeight") <= height


def test_a_console_follows_its_guest_host_into_an_account(server, browse):
    account, event = server.player(), Event(server, "Owls")
    login = {"login": f"host-{account.id}", "password": "a long password"}
    server.http.post("/account/login", data=login, headers=account.headers)
    server.http.cookies.clear()
    console = connected(browse(server, event.host, event.path))
    with console.expect_websocket():
        console.context.request.post(f"{server.url}/sign-in", form=login | {"abandon": "on"})
    event.teams[0].guess("tides", "after signing in")
    expect(console.get_by_role("region", name="Latest guesses")).to_contain_text("after signing in")
    expect(console.get_by_text("signed out")).to_be_hidden()
    console.context.request.post(f"{server.url}/sign-out", form={"abandon": "on"})
    expect(console.get_by_text("This page has stopped")).to_be_visible(timeout=30_000)


def test_what_was_typed_just_before_leaving_is_saved(server, browse):
    author = server.player()
    reply = server.http.post("/escape", data={"edit": "new"}, headers=author.headers)
    path = reply.headers["location"]
    page = browse(server, author, path)
    page.evaluate("() => { window.setTimeout = () => 0; }")  # So the usual save never comes.
    page.get_by_label("The ending").fill("The last words")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    for _ in range(100):
        if "The last words" in author.get(path).text:
            break
        page.wait_for_timeout(100)
    assert author.get(f"{path}/scenario.json").json()["ending"] == "The last words"
