"""The editor in Chromium, when things go wrong."""

import json

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible
from tests.games.escape.media import png
from tests.games.escape.test_editor import Editor
from tests.puzzles.examples import puzzle, scenario
from tests.serving import eventually

ROOM = json.dumps(scenario(puzzle("a"), puzzle("b")))
BODY = "What the team reads"


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved.")


def lose_the_next_answer(page):
    """The server gets the next form, but the connection drops before it answers."""

    def drop(route):
        route.fetch()
        route.abort()

    page.route("**/escape/drafts/*", drop, times=1)


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_two_tabs_a_dropped_connection_and_a_kill_lose_no_word(serve, browse):
    server = serve()
    editor = Editor(server, ROOM)
    one, two = (browse(server, editor.host, f"{editor.path}?puzzle=a") for _ in range(2))

    one.get_by_label(BODY).fill("From the first tab")
    saved(one)
    two.get_by_label("Right answers").fill("second")
    expect(two.get_by_label(BODY)).to_have_value("From the first tab")
    expect(two.get_by_label("Right answers")).to_be_focused()

    lose_the_next_answer(one)
    one.get_by_label(BODY).fill("The line")
    expect(one.locator("#saved")).to_contain_text("Not saved")
    one.get_by_label(BODY).fill("The line dropped")
    saved(one)
    expect(one.get_by_label("Right answers")).to_have_value("second")
    assert "Two versions" not in editor.page and not asks_before_leaving(one)

    server.kill()
    one.get_by_label("Title").fill("Typed in the dark")
    two.get_by_label(BODY).fill("Another text")
    for page in (one, two):
        expect(page.locator("#saved")).to_contain_text("Not saved")
        assert asks_before_leaving(page)
    server.start()
    saved(one)
    saved(two)

    first = editor.values["puzzles"][0]
    assert (first["title"], first["answers"]) == ("Typed in the dark", ["second"])
    clash = two.get_by_role("region", name="Two versions of the text")
    expect(clash).to_contain_text("The line dropped")
    expect(clash).to_contain_text("Another text")
    two.set_viewport_size(PHONE)
    assert_accessible(two)
    two.get_by_role("button", name="Use this one instead").click()
    expect(two.get_by_label(BODY)).to_have_value("The line dropped")
    expect(clash).to_have_count(0)


@pytest.mark.parametrize("comes_back", [False, True])
def test_uploads_go_on_while_the_author_is_at_another_puzzle(server, browse, comes_back):
    editor = Editor(server, ROOM)
    page, held = browse(server, editor.host, f"{editor.path}?puzzle=a"), []
    page.route("**/escape/drafts/*", lambda route: held.append(route), times=1)
    photos = [{"name": "image.png", "mimeType": "image/png", "buffer": png(n)} for n in "123"]
    page.get_by_label("Add a picture").set_input_files(photos)
    eventually(lambda: page.wait_for_timeout(10) or held)

    for part in "ba" if comes_back else "b":
        page.get_by_role("button", name=f"Puzzle {part}").click()
        expect(page.get_by_label("Title")).to_have_value(f"Puzzle {part}")
        page.get_by_label(BODY).fill(f"Words in {part}")
    expect(page.get_by_text("Adding image.png and 2 more")).to_be_visible()
    saved(page)
    assert asks_before_leaving(page)
    held[0].continue_()
    expect(page.locator("#files li")).to_have_count(3)
    eventually(lambda: not asks_before_leaving(page))

    first, second = editor.values["puzzles"]
    assert all(f"({name}.png)" in first["body"] for name in ("image", "image-2", "image-3"))
    assert ("Words in a" in first["body"], second["body"]) == (comes_back, "Words in b")
    assert "Two versions" not in editor.page


def test_a_press_counts_once_and_a_deletion_is_undone(server, browse):
    editor = Editor(server, ROOM)
    page = browse(server, editor.host, editor.path)
    add = page.get_by_role("button", name="Add a puzzle")
    add.dblclick()
    expect(page.get_by_label("Title")).to_have_value("Puzzle 3")
    lose_the_next_answer(page)
    add.click()
    expect(page.get_by_label("Title")).to_have_value("Puzzle 4")

    page.get_by_label(BODY).fill("Last words")
    page.get_by_role("button", name="Delete the puzzle").click()
    expect(page.get_by_text("Deleted: Puzzle 4")).to_be_visible()
    assert len(editor.values["puzzles"]) == 3
    assert_accessible(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label(BODY)).to_have_value("Last words")
    page.go_back()
    expect(page.get_by_label("Minutes to play")).to_be_visible()
