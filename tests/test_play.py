"""Open choices, prompts and sentences in `parlour play`."""

import os
import re
from pathlib import Path

import pytest
from rich.console import Console

from parlour.cli.play_views import ViewDrawer
from parlour.wording import Wording
from tests.serving import parlour
from tests.web.small_games import file_of


def test_a_range_is_typed_and_the_match_is_told_in_sentences(tmp_path):
    typed = "3\nlots\n3\n45\n3\n40\nraise 60\ncall\n"
    said = parlour("play", file_of("showdown", tmp_path), input=typed).stdout
    for expected in [
        r"Call, raise or fold\nTo call +10",
        r"3\. Raise \(to: 30 to 1,000,000,000, in steps of 10\)\nMoves",
        "5:06",
        "Choose a number from 30",
        "Seat 0 raised to 40",
        "Seat 0 calls the bet of 60",
        "Final scores: seat 0 has 100, seat 1 has 0.",
    ]:
        assert re.search(expected, said), said


def test_a_step_is_taken_back_by_typing_undo(tmp_path):
    (tmp_path / "notes.py").write_text("from tests.table_games import notes as game")
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    said = parlour("play", tmp_path / "notes.py", input="regret\nundo\nwin\n", env=env).stdout
    assert "Type undo" in said
    assert "regret" not in said.partition("Seat 0 took a move back")[2].lower()
    assert "Won by seat 0" in said.partition("Seat 0 took a move back")[2]


def test_items_are_picked_by_number_or_by_name(tmp_path):
    typed = "1\n1 1\n1\n1 tea tea\n1\n\nnumbers 30 10\n4\n2\n"
    said = parlour("play", file_of("packing", tmp_path), input=typed).stdout
    assert "chosen twice" in said
    last = said.rpartition("Heard")[2]
    for move in (
        "words salt, pepper  tea  tea)",
        "(type words)",
        "30  10",
        "box, gems (colour blue",
    ):
        assert move in last, last


def test_a_slip_is_not_taken_for_no(tmp_path):
    done = parlour("play", file_of("quizzing", tmp_path), "--bot", "random", input="yse\n")
    assert "Legal: yes  no" in done.stdout
    assert "Type yes or no." in done.stdout


@pytest.mark.parametrize("answers", [["10", "20", "12", "15"], ["1", "2", "3", "Forty-two"]])
def test_a_list_that_moves_index_is_numbered_however_short_its_items(answers):
    console = Console()
    with console.capture() as capture:
        view = {"question": {"text": "How many?", "answers": answers}}
        console.print(ViewDrawer(Wording({}), {0, 1, 2, 3}).drawn(view))
    assert re.search(r"Answers +0 .*\n +1 .*\n +2 .*\n +3 ", capture.get())


def test_a_console_without_a_character_gets_its_code():
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    game = Path(__file__).parents[1] / "examples/blackjack/blackjack"
    done = parlour("play", game, "--seed", "1", input="1\n" * 20, env=narrow, encoding="cp1252")
    assert done.returncode == 0, done.stderr
    assert r"\u266" in done.stdout


def test_a_games_own_bot_takes_a_seat():
    done = parlour("play", "splendor", "--bot", "easy", input="take_two red\n")
    assert "Seat 1, a bot, has moved." in done.stdout, done.stdout + done.stderr


def test_teams_are_shown_and_amounts_are_typed_in_turn_at_an_ongoing_wait(tmp_path):
    (tmp_path / "stall.py").write_text("from tests.talking_games import stall as game")
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    typed = "-\nlots\n10 gold\n8 Gold, tea\n1 gold 8 old rope\n8 tea old rope\n"
    said = parlour("play", tmp_path / "stall.py", input=typed, env=env).stdout
    for expected in [
        "Red: seat 0 (Buyer), seat 2\nBlue: seat 1 (Buyer), seat 3",
        "gold (up to 9), old rope (up to 9), tea (up to 9)",
        "Type each amount and then its name",
        "Choose at most 9 of gold, not 10.",
        "Won by Blue.",
    ]:
        assert expected in said, said


def test_bots_give_the_keyboard_back_at_an_ongoing_wait(tmp_path):
    rules = "from tests.talking_games import choosing\ngame = choosing('sides')"
    (tmp_path / "sides.py").write_text(rules)
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    bots = ["--bot", "chatty"] * 2
    said = parlour("play", tmp_path / "sides.py", *bots, input="-\ndone\n", env=env).stdout
    assert said.count("a bot, has moved") == 4 and "Won by seat 0" in said, said
