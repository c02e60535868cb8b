"""Pictures, sounds and PDFs: what is taken, and who may have it."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from parlour.games.escape.bundles import read_bundle
from parlour.games.escape.files import MB, by_key
from parlour.games.escape.review import review
from parlour.puzzles import InvalidScenario
from tests.games.escape.hosting import Event
from tests.games.escape.media import pdf, png, wav, zipped
from tests.puzzles.examples import puzzle, scenario
from tests.serving import parlour, refusal

PDF = pdf()
ROOM = scenario(
    puzzle("a", body="![A flag](art/France.PNG)\n\n![A tune](my tune.wav)"),
    puzzle("b", body="[The letter](letter.pdf)", unlock={"requires": ["a"]}),
    intro="![](door.png)",
    ending="![](prize.png)",
)
FILES = {
    "france.png": png("france"),
    "my tune.wav": wav(300_000),
    "letter.pdf": PDF,
    "door.png": png("door"),
    "prize.png": png("prize"),
}
BUNDLE = zipped(ROOM, FILES)
CLEANED = read_bundle([("", BUNDLE)]).contents
DIGESTS = {each.name: each.digest for each in CLEANED}


def fetch(team, name, **headers):
    return team.server.http.get(f"{team.path}/files/{DIGESTS[name]}", headers=headers)


def in_reach(team):
    return {name for name in FILES if fetch(team, name).status_code == 200}


def test_a_team_has_only_the_files_of_what_it_may_read(server):
    event = Event(server, "Owls", "Foxes", scenario=BUNDLE, start=False)
    owls, foxes = event.teams
    assert event.host.get(event.api).json()["warnings"] == []
    assert in_reach(owls) == {"door.png"}
    event.move("start")
    at_first = {"door.png", "france.png", "my tune.wav"}
    page = server.http.get(owls.path).text
    assert "<audio" in page and 'alt="A flag"' in page and "france" not in page.lower()
    owls.guess("a", "yes")
    assert (in_reach(owls), in_reach(foxes)) == (at_first | {"letter.pdf"}, at_first)
    owls.guess("b", "yes")
    assert all(fetch(owls, file.name).content == data for file, data in CLEANED.items())
    assert in_reach(Event(server, "Strangers", scenario=ROOM).teams[0]) == set()

    picture, letter = fetch(owls, "door.png").headers, fetch(owls, "letter.pdf").headers
    assert (picture["content-type"], picture["x-content-type-options"]) == ("image/png", "nosniff")
    assert picture["cache-control"].startswith("private")
    assert re.fullmatch(r'attachment; filename="handout-\w+.pdf"', letter["content-disposition"])


def test_the_api_gives_a_team_addresses_and_no_names(server):
    (owls,) = Event(server, "Owls", scenario=BUNDLE).teams
    replies = [server.http.get(owls.api), owls.guess("a", "yes"), owls.guess("b", "yes")]
    stranger, match = server.player(), f"/matches/{owls.id}"
    replies += [stranger.get(each) for each in (match, f"/api{match}", f"/api{match}/events")]
    for reply in replies:
        assert not re.search(r"(?i)france|(door|prize|tune|letter)\.\w", reply.text)
    address = owls.room["view"]["intro"].removeprefix("![](").removesuffix(")")
    assert server.http.get(address).content == FILES["door.png"]


@pytest.mark.parametrize("given", [("notes.docx", b"x"), ("map.png", png())])
def test_a_file_of_another_kind_is_no_scenario(given):
    with pytest.raises(InvalidScenario, match=f"{given[0]} is not a scenario"):
        read_bundle([given])


def test_a_sound_is_served_in_ranges(server):
    (owls,) = Event(server, "Owls", scenario=BUNDLE).teams
    tune = FILES["my tune.wav"]
    for asked, part in [
        ("0-1", tune[:2]),
        ("262100-524300", tune[262_100:524_301]),
        ("600000-", tune[600_000:]),
        ("600000-999999", tune[600_000:]),
        ("-5", tune[-5:]),
    ]:
        reply = fetch(owls, "my tune.wav", range=f"bytes={asked}")
        assert (reply.status_code, reply.content) == (206, part)
    assert fetch(owls, "my tune.wav", range="bytes=700000-").status_code == 416


def test_files_go_with_backups_and_copies_and_leave_with_their_event(serve, cluster, tmp_path):
    server = serve("--unlimited", config="[escape]\nstorage_mb = 1")
    event = Event(server, "Owls", scenario=BUNDLE)

    def another():
        return server.http.post("/api/escape/events", content=BUNDLE, headers=event.host.headers)

    assert refusal(another()) == (409, "storage_full")
    backup, url = tmp_path / "backup.db", cluster.new_database()
    assert parlour("backup", backup, "--db", server.db).returncode == 0
    assert parlour("copy", url, "--db", backup).returncode == 0
    (owls,) = event.teams
    owls.server = serve(db=url)
    assert fetch(owls, "my tune.wav").content == FILES["my tune.wav"]

    server.http.delete(event.api, headers=event.host.headers)
    with closing(sqlite3.connect(server.db)) as database:
        assert not database.execute("SELECT 1 FROM documents WHERE kind LIKE '%file%'").fetchall()
    assert another().status_code == 201


def test_files_may_be_chosen_beside_the_scenario(server):
    host = server.player()
    chosen = [("file", each) for each in [("door.png", png()), ("room.json", json.dumps(ROOM))]]
    reply = server.http.post("/escape", files=chosen, data={"teams": "Owls"}, headers=host.headers)
    assert reply.status_code == 422 and "letter.pdf, prize.png" in reply.text
    assert "Your events" not in host.get("/escape").text
    data = {"teams": "Owls", "without_files": "on"}
    reply = server.http.post("/escape", files=chosen, data=data, headers=host.headers)
    assert re.search(r"UTC</time> · 1 not started", host.get("/escape").text)
    warnings = host.get("/api" + reply.headers["location"]).json()["warnings"]
    assert len(warnings) == 4 and "letter.pdf is missing" in warnings[2]


def test_a_zipped_folder_is_read_without_its_litter():
    litter = {".DS_Store": "x", "__MACOSX/._room.json": "x", "Thumbs.db": "x", "art/": ""}
    files = {"art/cafe\u0301.png": png(), "spare.pdf": PDF, **litter}
    bundle = read_bundle([("a.zip", zipped(scenario(puzzle(body="![](Café.png)")), files, "x/"))])
    (warning,) = review(bundle.scenario, by_key(bundle.contents))
    assert "No text names the file spare.pdf" in warning.message


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.svg": "<svg onload='alert(1)'/>"}, "a.svg is not a picture"),
        ({"a.png": "<html><script>alert(1)</script>"}, "a.png is not a picture"),
        ({"a.png": ""}, "a.png is empty"),
        ({"a.png": png("1"), "old/A.png": png("2")}, "Two different files"),
        ({"a.pdf": PDF.ljust(10 * MB + 1)}, "up to 10 MB"),
        ({"a.jpg": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"}, "a.jpg is a HEIC photo"),
        ({f"{n}.pdf": PDF.ljust(9 * MB) for n in range(3)}, "25 MB in all"),
        ({f"{n}.png": png() for n in range(51)}, "up to 50 files"),
        ({"other.json": "{}"}, "room.json and other.json"),
        ({"[Content_Types].xml": ""}, "word processor"),
    ],
)
def test_files_that_are_refused(files, words):
    with pytest.raises(InvalidScenario, match=words):
        read_bundle([("a.zip", zipped(ROOM, files))])


def test_a_damaged_zip_is_refused_or_read_rightly():
    whole = zipped(ROOM, {"door.png": png()})
    for at in range(4, len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]):
            try:
                bundle = read_bundle([("a.zip", damaged)])
            except InvalidScenario:
                continue
            assert bundle.scenario.to_dict()["intro"] == ROOM["intro"]


def test_the_command_finds_files_beside_the_scenario(tmp_path):
    (tmp_path / "room.json").write_text(json.dumps(ROOM))
    for name in FILES.keys() - {"prize.png"}:
        (tmp_path / name).write_bytes(FILES[name])
    printed = parlour("escape", "check", tmp_path / "room.json").stdout
    assert re.findall(r"Warning: (.*?),", printed) == ["$.ending: The file prize.png is missing"]


def test_a_guessed_encoding_is_named_with_words_as_read():
    text = json.dumps(scenario(puzzle(body="Un café à Noël")), ensure_ascii=False)
    (doubt,) = read_bundle([("room.json", text.encode("cp1252"))]).doubts
    assert "cp1252, which gives: café, à" in doubt.message
    assert read_bundle([("room.json", text.encode())]).doubts == ()
