"""What was stored under each released format still opens, whole."""

import io
import json
import random
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import filetype
import msgspec
import pytest
from PIL import ExifTags, Image, ImageOps

from parlour import Record, find_game
from tests.releases.comparing import ABSENT, TIME, differences
from tests.releases.playing import act, go_round
from tests.serving import Player, eventually, parlour

DATA = Path(__file__).with_name("data")
EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES = ("--game", EXAMPLES / "holdem", "--game", EXAMPLES / "werewolf")


def restored(name, folder):
    """Makes a SQLite file from a frozen dump. Gives it, and what the release said of it."""
    with closing(sqlite3.connect(folder / "old.db")) as database:
        database.executescript((DATA / name / "parlour.sql").read_text(encoding="utf-8"))
    return folder / "old.db", json.loads((DATA / name / "expected.json").read_text())


def test_the_first_database_opens_and_plays_on(serve, tmp_path):
    old, expected = restored("format-1", tmp_path)
    audit = parlour("audit", "--db", old)
    assert audit.returncode == 0, audit.stdout

    ada = Player(serve(db=old), None, "Ada", expected["token"], None)
    assert ada.chips == expected["chips"]
    for match_id, view in expected["views"].items():
        assert view.items() <= ada.match(match_id)["view"].items()
    assert ada.move(expected["tictactoe"], "mark", "k2", cell=1).json()["seq"] == 5
    assert ada.move(expected["tictactoe"], "mark", cell=2).json()["result"]["winners"] == [0]


def test_the_database_of_0_1_0_opens_whole_and_plays_on(db, serve, tmp_path):
    """The years since it was frozen count as an outage, so no deadline in it has passed."""
    old, expected = restored("format-3", tmp_path)
    if db.startswith("postgresql:"):
        copied = parlour("copy", db, "--db", old)
        assert copied.returncode == 0, copied.stderr
    else:
        db = old
    assert_every_match_is_audited(db, expected)

    club = StoredClub(serve("--unlimited", *GAMES, db=db), expected)
    club.assert_that_all_is_served_as_it_was()
    club.assert_that_people_get_back_in()
    club.assert_that_finished_matches_replay()
    club.assert_that_the_host_has_the_quizs_results()
    club.assert_that_the_scenarios_have_their_files()
    club.finish_the_escape_event()
    club.finish_the_matches()
    assert_every_match_is_audited(db, expected)


def assert_every_match_is_audited(db, expected):
    """A match that the audit passes over gets a note, so there must be no other line."""
    count = len(expected["matches"]) + len(expected["escape"]["teams"])
    audit = parlour("audit", "--db", db, *GAMES)
    assert audit.stdout == f"Checked the ledger and {count} matches: no faults.\n", audit.stderr


def assert_nothing_is_lost(was, now, what):
    """Fields may be added, and the times of play move on by the length of the outage."""
    lost = [
        each
        for each in differences(was, now)
        if not (each.was == ABSENT and not each.path.rpartition(".")[2].isdigit())
        and not (TIME.fullmatch(str(each.was)) and not each.path.endswith("created_at"))
        and not each.path.endswith(".connected")
    ]
    assert not lost, what


class StoredClub:
    """The people and matches of `format-3`, on today's server."""

    def __init__(self, server, expected):
        self.server, self.expected, self.escape = server, expected, expected["escape"]
        self.people = {
            name: Player(server, None, name, each["token"], None)
            for name, each in expected["people"].items()
        }
        self.tables = expected["matches"]

    def at(self, table):
        """Gives the table's people. Its maker is first."""
        return [self.people[name] for name in table["people"]]

    def assert_that_all_is_served_as_it_was(self):
        for label, table in self.tables.items():
            assert_nothing_is_lost(table["match"], self.at(table)[0].match(table["id"]), label)
            for player in self.at(table):
                chat = player.get(f"/api/matches/{table['id']}/chat").json()
                heard = [line["text"] for line in chat.get("messages", [])]
                assert heard == table["heard"].get(player.name, []), (label, player.name)
        for name, person in self.expected["people"].items():
            for path, reply in person["replies"].items():
                assert_nothing_is_lost(reply, self.people[name].get(path).json(), (name, path))
        for path, reply in self.expected["leaderboards"].items():
            assert_nothing_is_lost(reply, self.server.http.get(path).json(), path)

    def assert_that_people_get_back_in(self):
        http, expected = self.server.http, self.expected
        assert http.get("/api/me", headers={"cookie": expected["cookie"]}).json()["name"] == "Gus"
        http.cookies.clear()
        reply = http.post("/api/sign-in", json={"login": "bo", "password": expected["password"]})
        assert reply.json()["name"] == "Bo"
        bot = Player(self.server, None, "Ada", expected["bot_token"], None)
        assert bot.get("/api/me").json()["name"] == "Ada"
        assert self.people["Tess"].get("/content").status_code == 200

    def assert_that_finished_matches_replay(self):
        for label, table in self.tables.items():
            if (was := table["match"])["status"] == "done":
                viewer, path = self.at(table)[0], f"/matches/{table['id']}"
                reply = viewer.get(f"/api{path}/replay", step=was["seq"])
                assert reply.status_code == 200, (label, reply.text)
                assert_nothing_is_lost(was["view"], reply.json()["view"], label)
                assert viewer.get(path).status_code == 200, label

    def assert_that_the_host_has_the_quizs_results(self):
        table = self.tables["quiz finished"]
        results = self.people["Tess"].get(f"/matches/{table['id']}/results.csv").text
        scores = table["match"]["result"]["scores"]
        for player in table["match"]["players"]:
            assert f",{player['name']},{scores[str(player['seat'])]}," in results

    def assert_that_the_scenarios_have_their_files(self):
        room = self.server.http.get(f"/api/escape/teams/{self.escape['teams']['Foxes']}")
        addresses = set(re.findall(r"/escape/team/\w+/files/\w+", room.text))
        files = [self.server.http.get(each).content for each in addresses]
        files.sort(key=filetype.guess_extension)
        assert [*map(filetype.guess_extension, files)] == ["jpg", "mp3", "pdf"]
        # They were stored with their titles, and the photo with its place and on its side.
        assert not any(b"The answer is" in each or b"The keeper" in each for each in files)
        photo = Image.open(io.BytesIO(files[0]))
        assert ExifTags.IFD.GPSInfo not in photo.getexif()
        assert ImageOps.exif_transpose(photo).size == (48, 64)

        author, draft = self.people[self.escape["host"]], self.escape["draft"]
        assert "The second lighthouse" in author.get(draft).text
        assert author.get(f"{draft}/scenario.json").json() == self.escape["scenario"]
        with zipfile.ZipFile(io.BytesIO(author.get(f"{draft}/scenario.zip").content)) as bundle:
            assert {"view.jpg", "tune.mp3", "letter.pdf"} < set(bundle.namelist())

    def finish_the_escape_event(self):
        host, api = self.people[self.escape["host"]], f"/api/escape/events/{self.escape['event']}"
        ranks = {team["name"]: team["rank"] for team in host.get(api).json()["teams"]}
        assert ranks == self.escape["ranks"]
        host.post(f"{api}/moves", move={"type": "start"}).raise_for_status()
        for team in ("Foxes", "Late"):
            moves = f"/api/escape/teams/{self.escape['teams'][team]}/moves"
            for puzzle, text in [("sound", "foghorn"), ("letter", "lantern"), ("cold", "-40")]:
                guess = {"type": "guess", "puzzle": puzzle, "text": text}
                self.server.http.post(moves, json={"move": guess}).raise_for_status()
        assert {team["view"]["phase"] for team in host.get(api).json()["teams"]} == {"escaped"}

    def finish_the_matches(self):
        ada, bo, gus, tess = (self.people[name] for name in ("Ada", "Bo", "Gus", "Tess"))
        act(tess, self.tables["open quiz on a file"]["id"], "start")
        act(bo, self.tables["open table"]["id"], "join")
        self.tables["open table"]["people"].append("Bo")

        # A key that was used under the old release still has its effect only once.
        table = self.tables["tictactoe in play"]
        assert ada.move(table["id"], "mark", "k0", cell=4).json()["seq"] == table["match"]["seq"]
        quick = gus.post("/api/matches/quick", game="tictactoe", key="quick")
        assert quick.json()["id"] == self.tables["quick match in play"]["id"]

        rng = random.Random(1)
        unfinished = [x for x in self.tables.values() if x["match"]["status"] != "done"]

        def all_have_ended():
            unfinished[:] = [table for table in unfinished if not self.play_on(table, rng)]
            return not unfinished

        eventually(all_have_ended, seconds=100)

    def play_on(self, table, rng):
        """Plays a few rounds, and gives the match's result if it has one by then."""
        players = self.at(table)
        for _ in range(5):
            go_round(table["id"], players, rng)
        match = players[0].match(table["id"])
        if {"type": "next"} in match.get("host_moves", []):
            players[0].move(table["id"], "next")
        if match["game"] == "holdem" and match["view"]["hand"] > table["match"]["view"]["hand"] + 1:
            for player in players:
                player.post(f"/api/matches/{table['id']}/leave")
        return match["result"]


@pytest.mark.slow
def test_the_imports_of_0_1_0_can_be_listed_and_taken_back(tmp_path):
    old, _ = restored("format-3", tmp_path)

    def content(*command):
        done = parlour("content", *command, "--db", old, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "Café au lait" in content("export", "hangman", "--from", "sayings.txt")
    assert "seven times eight" in content("export", "trivia", "--from", "sums.csv")
    content("undo", "trivia")
    left = content("export", "trivia")
    assert "Asunción" in left and "Cairo" in left and "seven times eight" not in left


@pytest.mark.parametrize("name", ["kitty-clock", "kitty-bank", "splendor"])
def test_records_and_saves_of_format_2_agree(name):
    folder = DATA / "saves-2"
    game = find_game("splendor" if name == "splendor" else folder / "rules.py")
    record = msgspec.json.decode((folder / f"{name}.record.json").read_bytes(), type=Record)
    replayed = {match.seq: match for match, _ in record.replay(game)}
    saves = (folder / f"{name}.saves.jsonl").read_bytes().splitlines()
    *in_play, last = map(game.load, saves)

    assert last.result.winners == replayed[last.seq].result.winners
    assert last.result.payouts == replayed[last.seq].result.payouts
    assert any(match.can_undo(0) or match.can_undo(1) for match in in_play)
    for loaded in in_play:
        played, seat = replayed[loaded.seq], loaded.waiting[0].seat
        assert as_stored(loaded) == as_stored(played)
        move = played.legal(seat)[0]
        moved = [each.apply(seat, move, each.now)[0] for each in (loaded, played)]
        assert as_stored(moved[0]) == as_stored(moved[1])
        assert loaded.can_undo(seat) == played.can_undo(seat)
        if loaded.can_undo(seat):
            undone = [each.undo(seat, each.now)[0] for each in (loaded, played)]
            assert as_stored(undone[0]) == as_stored(undone[1])


def as_stored(match):
    """Leaves out the point to undo to, which is an earlier save as its own release wrote it."""
    save = json.loads(match.save())
    save["table"].pop("undoable", None)
    return save


def test_a_newer_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as database:
        database.executescript("CREATE TABLE parlour_schema AS SELECT 999 AS version")
    assert "Upgrade Parlour" in parlour("audit", "--db", tmp_path / "new.db").stderr


def test_the_audit_exits_1_on_a_fault(tmp_path):
    forged, _ = restored("format-1", tmp_path)
    with closing(sqlite3.connect(forged)) as database:
        database.executescript("UPDATE players SET chips = chips + 1 WHERE name = 'Ada'")
    audit = parlour("audit", "--db", forged)
    assert (audit.returncode, "holds 901 chips" in audit.stdout) == (1, True)
