import json

from typer.testing import CliRunner

from parlour.games.escape.commands import app
from tests.puzzles.examples import lighthouse, puzzle, scenario


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments])


def check(tmp_path, values, *flags):
    path = tmp_path / "room.json"
    path.write_text(json.dumps(values), "utf-16")
    return run("check", path, *flags)


def test_check_gives_the_order_and_the_graph(tmp_path):
    result = check(tmp_path, lighthouse())
    assert result.exit_code == 0
    assert "1. tides\n   2. flags\n   3. bottle\n   4. lamp" in result.stdout
    assert result.stdout.endswith(check(tmp_path, lighthouse(), "--mermaid").stdout)
    assert "p2 --> p4" in result.stdout


def test_a_warning_is_no_failure(tmp_path):
    result = check(tmp_path, scenario(puzzle(answers=["-40"])))
    assert result.exit_code == 0
    assert 'Warning: $.puzzles[0].answers[0]: "-40" is compared as "40"' in result.stdout


def test_errors_come_by_path(tmp_path):
    result = check(tmp_path, scenario(puzzle(hint=[]), minutes=0))
    assert result.exit_code == 1
    assert "\n  $.puzzles[0].hint: " in result.stderr
    assert "\n  $.minutes: " in result.stderr


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "film.json").open("wb") as huge:
        huge.truncate(2**30)
    for name, words in [("film.json", "256 KiB"), ("absent", "Cannot read"), ("", "Cannot read")]:
        result = run("check", tmp_path / name)
        assert (result.exit_code, words in result.stderr) == (1, True)


def test_new_writes_a_scenario_and_overwrites_nothing(tmp_path):
    path = tmp_path / "mine.json"
    assert run("new", path).exit_code == 0
    assert run("check", path).stdout.startswith("library can be played. It has 3 puzzles.\n\n")
    path.write_text("my evening's work")
    assert run("new", path).exit_code == 1
    assert path.read_text() == "my evening's work"
