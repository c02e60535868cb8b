"""The editor's forms, with no browser. test_pages.py writes a scenario in one."""

import json
import re
from html.parser import HTMLParser

import pytest

from parlour.games.escape.bundles import read_bundle
from parlour.puzzles import Scenario
from tests.games.escape.hosting import Event
from tests.games.escape.media import png, zipped
from tests.puzzles.examples import lighthouse, puzzle, scenario
from tests.serving import refusal

MARKUP = '</textarea><img src=x onerror="alert(1)">'


class Fields(HTMLParser):
    """What a browser would send of a page's fields."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.open = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_choice = attrs.get("type") in ("checkbox", "radio", "file")
        if tag == "input" and "name" in attrs and (not is_choice or "checked" in attrs):
            self.sent.setdefault(attrs["name"], []).append(attrs.get("value", "on"))
        elif tag == "option" and "selected" in attrs:
            self.sent["finale"] = [attrs["value"]]
        elif tag == "textarea":
            self.open = self.sent.setdefault(attrs["name"], [])
            self.open.append("")

    def handle_data(self, data):
        if self.open is not None:
            self.open[-1] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open = None


class Editor:
    def __init__(self, server, content):
        self.server, self.host = server, server.player()
        reply = self.post("/escape", {"edit": "chosen"}, {"file": ("room.json", content)})
        self.path = reply.headers["location"]

    def post(self, path, data, files=None):
        return self.server.http.post(path, data=data, files=files, headers=self.host.headers)

    def tab(self, part=""):
        """Opens a page now. What it gives sends that page's form, with changes, at any time."""
        path = f"{self.path}?puzzle={part}"
        shown = Fields(self.host.get(path).text).sent
        return lambda files=None, **changes: self.post(path, shown | changes, files)

    def save(self, part="", files=None, **changes):
        return self.tab(part)(files, **changes)

    def button(self, verb):
        """The value of the page's first button of that kind."""
        return re.search(rf'value="({verb}:\w+)"', self.page)[1]

    @property
    def page(self):
        return self.host.get(self.path).text

    @property
    def values(self):
        return self.host.get(f"{self.path}/scenario.json").json()


def test_saving_every_page_untouched_changes_nothing(server):
    values = lighthouse(title=MARKUP, intro=f"\n{MARKUP}\n", minutes=45)
    hints = [{"text": MARKUP, "after": 100}, {"text": "x", "penalty": 5, "after": 604_799}]
    unlock = {"requires": ["tides", "flags"], "minimum": 1, "after_solves": 2}
    odd = {"title": MARKUP, "body": "    code", "partials": {MARKUP: "a\nb"}}
    values["puzzles"].append(puzzle("odd", hints=hints, unlock=unlock, **odd))
    editor = Editor(server, json.dumps(values))
    for part in ["", *(each["id"] for each in values["puzzles"])]:
        assert "<img src=x" not in editor.host.get(editor.path, puzzle=part).text
        assert editor.save(part).status_code == 303
    assert Scenario.from_dict(editor.values) == Scenario.from_dict(values)


def test_a_deleted_puzzle_is_no_longer_required(server):
    editor = Editor(server, json.dumps(lighthouse()))
    editor.save("tides", do="remove")
    editor.save("lamp", do="up")
    room = Scenario.from_dict(editor.values)
    assert [each.id for each in room.puzzles] == ["flags", "lamp", "bottle"]
    assert room.puzzle("lamp").unlock.requires == ("flags",)


def test_what_cannot_be_played_is_kept_and_explained_by_titles(server):
    editor = Editor(server, json.dumps(lighthouse()))
    editor.save("tides", opens="later", requires="lamp")
    loop = "“Puzzle tides” -&gt; “Puzzle lamp”"
    assert loop in editor.host.get(editor.path).text
    reply = editor.post("/escape", {"scenario": "draft:" + editor.path.split("/")[-1]})
    assert reply.status_code == 422 and loop in reply.text


def test_a_refused_file_costs_no_typing(server):
    editor = Editor(server, json.dumps(scenario()))
    reply = editor.save("a", {"upload": ("map.svg", "<svg/>")}, body="Typed")
    assert refusal(reply) == (422, "bad_file")
    assert editor.values["puzzles"][0]["body"] == "Typed"


def test_the_download_with_files_can_be_read_again(server):
    editor = Editor(server, json.dumps(scenario()))
    editor.save("a", {"upload": ("100% map (1).png", png())})
    event = Event(server, "Owls", scenario=editor.host.get(f"{editor.path}/scenario.zip").content)
    assert event.host.get(event.api).json()["warnings"] == []
    copy = event.host.post(f"{event.path}/edit").headers["location"]
    bundle = read_bundle([("", event.host.get(f"{copy}/scenario.zip").content)])
    assert [*bundle.contents.values()] == [png()]


def test_only_its_author_has_a_draft(server):
    editor = Editor(server, zipped(scenario(), {"a.png": png()}))
    (file,) = read_bundle([("", editor.host.get(f"{editor.path}/scenario.zip").content)]).contents
    author, editor.host = editor.host, server.player()
    for end in ("", "/scenario.json", "/scenario.zip", f"/files/{file.digest}"):
        assert author.get(editor.path + end).status_code == 200
        assert refusal(editor.host.get(editor.path + end)) == (403, "not_the_author")
    chosen = {"scenario": "draft:" + editor.path.split("/")[-1]}
    for path in (editor.path, f"{editor.path}/delete", "/escape"):
        assert refusal(editor.post(path, chosen)) == (403, "not_the_author")
    author.post(f"{editor.path}/delete")
    assert author.get(editor.path).status_code == 404


def test_a_guest_who_signs_in_keeps_events_and_scenarios(server):
    account, event = server.player(), Event(server, "Owls")
    login = {"login": f"host-{account.id}", "password": "a long password"}
    server.http.post("/account/login", data=login, headers=account.headers)
    draft = event.host.post(f"{event.path}/edit").headers["location"]
    assert "Events that you host" in event.host.get("/sign-in").text
    reply = server.http.post("/sign-in", data=login | {"abandon": "on"}, headers=event.host.headers)
    server.http.cookies.clear()
    assert reply.status_code == 303
    home = account.get("/escape").text
    for path in (event.path, draft):
        assert path in home and account.get(path).status_code == 200
    assert account.post(f"{event.api}/moves", move={"type": "pause"}).status_code == 200


def test_a_second_file_of_one_name_is_kept_beside_the_first(server):
    editor = Editor(server, json.dumps(scenario()))
    for name, words in [("map.png", "1"), ("MAP.png", "2"), ("MAP.png", "2")]:
        editor.save("a", {"upload": (name, png(words))})
    bundle = read_bundle([("", editor.host.get(f"{editor.path}/scenario.zip").content)])
    held = {file.name: data for file, data in bundle.contents.items()}
    assert held == {"map.png": png("1"), "MAP-2.png": png("2")}


def test_a_download_is_named_by_the_title_without_its_accents(server):
    editor = Editor(server, json.dumps(scenario()))
    editor.save(title="L'île mystérieuse")
    assert editor.values["id"] == "l-ile-mysterieuse"


def test_a_button_in_an_older_tab_undoes_nothing(server):
    editor = Editor(server, json.dumps(lighthouse()))
    older, story = editor.tab("tides"), editor.tab()
    editor.save("tides", body="Newer work", answers="spring")
    editor.save(title="A new title")
    older(do="down", title="High water")
    story(do="add")
    values = editor.values
    tides = values["puzzles"][1]
    assert (tides["title"], tides["body"], tides["answers"]) == (
        "High water",
        "Newer work",
        ["spring"],
    )
    assert (values["title"], values["id"]) == ("A new title", "a-new-title")
    assert "Two versions" not in editor.page


def test_two_versions_of_one_text_are_both_put_before_the_author(server):
    editor = Editor(server, json.dumps(scenario()))
    one, other = editor.tab("a"), editor.tab("a")
    one(body=f"First {MARKUP}")
    other(body="Second")
    assert "First &lt;/textarea" in editor.page and "Second" in editor.page
    editor.save(do=editor.button("use"))
    assert editor.values["puzzles"][0]["body"] == f"First {MARKUP}"
    assert "Two versions" not in editor.page


def test_a_puzzle_that_waits_for_nothing_is_still_to_do(server):
    last = puzzle("last", unlock={"requires": ["first"]})
    editor = Editor(server, json.dumps(scenario(puzzle("first"), last, finale="last")))
    before = editor.values

    def can_be_hosted():
        reply = editor.post("/escape", {"scenario": "draft:" + editor.path.split("/")[-1]})
        assert ("Ready to play" in editor.page) == (reply.status_code == 303)
        assert ("none is ticked" in editor.page) == (reply.status_code == 422)
        return reply.status_code == 303

    editor.save("first", do="remove")
    editor.save("last")
    assert not can_be_hosted()
    editor.save(do=editor.button("undo"))
    assert can_be_hosted() and editor.values == before
    editor.save("last", requires=[])
    editor.save("last")
    assert not can_be_hosted()
    editor.save("last", opens="start")
    assert can_be_hosted()


def test_a_new_puzzle_does_not_take_the_place_of_a_deleted_one(server):
    editor = Editor(
        server, json.dumps(scenario(puzzle("a"), puzzle("puzzle-2"), finale="puzzle-2"))
    )
    editor.save("puzzle-2", do="remove")
    editor.save(do="add")
    assert "finale" not in editor.values
    editor.save(do=editor.button("undo"))
    assert (editor.values["finale"], len(editor.values["puzzles"])) == ("puzzle-2", 3)


def test_a_form_that_is_sent_twice_has_its_effect_once(server):
    editor = Editor(server, json.dumps(scenario()))
    tab = editor.tab()
    assert tab(do="add").headers["location"] == tab(do="add").headers["location"]
    assert len(editor.values["puzzles"]) == 2
    new = {"edit": "new", "_key": "one press"}
    assert len({editor.post("/escape", new).headers["location"] for _ in range(2)}) == 1


@pytest.mark.parametrize(("answer", "other"), [("-40", "40"), ("3.14", "31.4"), ("1/2", "12")])
def test_a_number_is_exact_only_if_it_was_written_in_the_editor(server, answer, other):
    editor = Editor(server, json.dumps(scenario(puzzle("a"), puzzle("b", answers=[answer]))))
    editor.save("a", answers=answer)
    editor.save("b", title="Its answer came in the file")
    (team,) = Event(server, "Owls", scenario=editor.values).teams
    guesses = [("a", other), ("a", answer), ("b", other)]
    outcomes = [team.guess(*each).json()["events"][0]["outcome"] for each in guesses]
    assert outcomes == ["wrong", "correct", "correct"]


def test_deleting_can_be_undone_and_an_event_keeps_its_files(server):
    editor = Editor(server, zipped(scenario(intro="![](a.png)"), {"a.png": png()}))
    chosen = {"scenario": "draft:" + editor.path.split("/")[-1], "teams": "Owls"}
    event = editor.post("/escape", chosen).headers["location"]
    editor.save(do="remove-file:a.png")
    assert "a.png is missing" in editor.page
    editor.save(do=editor.button("undo"))
    assert ">Undo<" in editor.host.get(editor.save(do="delete").headers["location"]).text
    assert editor.host.get(editor.path).status_code == 404
    editor.post(f"{editor.path}/restore", {})
    assert "Ready to play" in editor.page

    editor.post(f"{editor.path}/delete", {"for_good": "1"})
    assert refusal(editor.post(f"{editor.path}/restore", {})) == (404, "no_such_draft")
    link = editor.host.get(f"/api{event}").json()["teams"][0]["link"]
    address = re.search(r'<img src="(\S+/files/\w+)"', server.http.get(link).text)[1]
    assert server.http.get(address).content == png()
