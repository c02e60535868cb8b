import subprocess
import sys
import tomllib

import pytest

from parlour.kit.loading import read_object
from parlour.kit.scaffold import write_package
from tests.kit.developing import edit, pytest_in
from tests.serving import parlour

pytestmark = pytest.mark.slow


def test_a_new_game_passes_its_own_tests_and_names_its_entry_point(tmp_path):
    write_package(home := tmp_path / "High-card")
    project = tomllib.loads((home / "pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"parlour.games": {"High-card": "high_card:game"}}
    assert pytest_in(home).startswith("3 passed")
    named = [sys.executable, "-c", "from high_card import game; print(game.name)"]
    assert subprocess.run(named, cwd=home, capture_output=True).stdout.strip() == b"High-card"


@pytest.mark.parametrize("name", ["random", "class", "tests", "parlour"])
def test_a_package_never_shadows_a_module_or_a_keyword(tmp_path, name):
    write_package(tmp_path / name)
    assert (tmp_path / name / f"{name}_game/rules.py").is_file()


@pytest.mark.parametrize("name", ["2048", "my game", 'a"b', "x" * 65, "end-", "tictactoe", "taken"])
def test_a_bad_name_writes_nothing(tmp_path, name):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"already|cannot name"):
        write_package(tmp_path / name)
    assert [path.name for path in tmp_path.rglob("*")] == ["taken", "notes.txt"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def draw(", "def draw((", "SyntaxError"),
        ("HAND = 5", "HAND = FIVE", "NameError"),
        ('            "lay",', "            str(1),", "cannot be computed"),
        ("game = Game(", "other = Game(", "rules.py does not define `game"),
    ],
)
def test_rules_that_do_not_load_are_explained(tmp_path, old, new, words):
    write_package(tmp_path / "duel")
    edit(tmp_path / "duel/duel/rules.py", old, new)
    done = parlour("check", "duel", cwd=tmp_path)
    assert done.returncode == 1
    assert words in done.stderr
    assert "finding.py" not in done.stderr


def test_flags_say_how_to_start():
    given = ("--options", '{"bet": 7}', "--house", '{"phrase": "Red herring"}')
    assert parlour("check", "hangman", "--matches", 1, *given).returncode == 0
    refused = parlour("check", "hangman", "--options", '{"bet": -7}')
    assert (refused.returncode, "bad_bet" in refused.stdout) == (1, True)


def test_json_comes_from_a_flag_or_a_file(tmp_path):
    (tmp_path / "house.json").write_text('{"phrase": "Été"}', "utf-16")
    assert read_object(f"@{tmp_path / 'house.json'}") == {"phrase": "Été"}
    for text in ("{bet: 7}", "[7]", f"@{tmp_path / 'absent.json'}", "[" * 100_000):
        with pytest.raises(ValueError, match=r"JSON|cannot be read"):
            read_object(text)


def test_check_tries_stored_matches_beside_a_running_server(tmp_path, serve):
    write_package(home := tmp_path / "duel")
    server = serve("--game", home)
    ada, bo = server.player(), server.player("Bo")
    match = ada.create("duel", seats=2)
    bo.join(match)
    ada.create("tictactoe", bots=["random"])
    before = ada.match(match)

    def check(db=server.db):
        return parlour("check", home, "--matches", 1, "--db", db)

    assert "1 unfinished match of duel, of which 1 would go on" in check().stdout
    edit(home / "duel/rules.py", '"lay"', '"choose"')
    done = check()
    assert done.returncode == 1
    assert f"1 stored match would not go on ({match})" in done.stdout
    assert "the wait 'lay'" in done.stdout
    assert ada.match(match) | {"now": None} == before | {"now": None}

    assert "no database" in check(tmp_path / "absent.db").stderr
    assert not (tmp_path / "absent.db").exists()


def test_serve_has_nothing_of_dev(server):
    for path in ("/bench", "/seats/0", "/seats/watch", "/dev/dev.css", "/static/dev.css"):
        assert server.http.get(path).status_code == 404
