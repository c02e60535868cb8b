"""The editor's forms, with no browser. test_pages.py writes a scenario in one."""

import json
from html.parser import HTMLParser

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

    def save(self, part="", files=None, **changes):
        path = f"{self.path}?puzzle={part}"
        return self.post(path, Fields(self.host.get(path).text).sent | changes, files)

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
    editor.save("a", body="![](map.png)")
    assert editor.host.get(editor.path).text.count("Remove it anyway") == 1


def test_a_download_is_named_by_the_title_without_its_accents(server):
    editor = Editor(server, json.dumps(scenario()))
    editor.save(title="L'île mystérieuse")
    assert editor.values["id"] == "l-ile-mysterieuse"
