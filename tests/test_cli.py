import os
import re
import socket
import sqlite3
from contextlib import closing

import pytest
import typer

from parlour.cli.hosting import load_settings
from tests.serving import parlour

pytestmark = pytest.mark.slow


def test_tictactoe_is_played_in_the_terminal():
    done = parlour("play", "tictactoe", input="0\n0\nmark 3\n1\nwhat\n4\n2\n")
    assert "That move is not allowed now." in done.stdout
    assert done.stdout.endswith("Won by seat 0.\n")


def test_hangman_is_played_in_the_terminal():
    moves = "".join(f"solve wrong guess {n}\n" for n in range(6))
    done = parlour(
        "play", "hangman", "--option", "tier=long", "--option", "bet=5", input="e\n" + moves
    )
    assert "hung" in done.stdout
    assert done.stdout.endswith("Won by nobody.\n")


def test_a_bot_takes_a_seat_and_the_end_of_input_leaves_the_table():
    done = parlour("play", "splendor", "--bot", "random", input="1\n")
    assert "a bot, has moved" in done.stdout
    assert (done.returncode, done.stdout.endswith("You left the table.\n")) == (0, True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["play", "chess"], "Installed: escape, hangman"),
        (["audit", "--db", "missing.db"], "no database at missing.db"),
        (["serve", "--port", "0", "--db", "notes.txt"], "not a database"),
        (["serve", "--port", "0", "--db", "other.db"], "another program"),
        (["serve", "--port", "0", "--game", "notes.txt.py"], "no game or file"),
        (["serve", "--port", "TAKEN"], "another --port"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(tmp_path, command, cause):
    (tmp_path / "notes.txt").write_text("Milk, eggs and a long enough line of text. " * 9)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [taken.getsockname()[1] if word == "TAKEN" else word for word in command]
        done = parlour(*command, cwd=tmp_path)
    assert (done.returncode, done.stderr.startswith("Error: ")) == (1, True), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch, encoding):
    file = tmp_path / "parlour.toml"
    file.write_text(
        'port = 1\r\nmax-bet = 2\r\nmin_bet = 2\r\ndb = "é.db"\r\n[hopper]\r\nwidth = 9',
        encoding,
        newline="",
    )
    monkeypatch.setattr(
        os, "environ", {"PARLOUR_PORT": "3", "PARLOUR_MAX_BET": "4", "PARLOUR_HOPPER_HEIGHT": "7"}
    )
    settings = load_settings(file, port=5, host=None)
    assert (settings.port, settings.max_bet, settings.min_bet, settings.host) == (
        5,
        4,
        2,
        "127.0.0.1",
    )
    assert settings.db == str(tmp_path / "é.db")
    assert settings.sections == {"hopper": {"width": 9, "height": "7"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prot = 1", "Did you mean port?"),
        ("port = 'x'", "The setting port"),
        ("port =", "line 1"),
        ("min_bet = 900", "above max_bet"),
        ('db = "C:\\Users"', "single quotes"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, capsys, text, cause):
    (tmp_path / "parlour.toml").write_text(text + "\n")
    with pytest.raises(typer.Exit):
        load_settings(tmp_path / "parlour.toml")
    assert cause in capsys.readouterr().err


def test_trivias_answers_are_numbered_as_its_moves_take_them():
    done = parlour("play", "trivia", "--option", "tier=easy", "--option", "bet=5", input="")
    assert re.search(r"Answers +0 .*\n +1 .*\n +2 .*\n +3 ", done.stdout), done.stdout
