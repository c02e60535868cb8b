"""Whatever is in a save, a scenario or an import, the answer is an error of the promised kind."""

import json
import random
from contextlib import suppress
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlour import IncompatibleSave, find_game
from parlour.games.escape.bundled import EXAMPLE
from parlour.games.hangman import commands as hangman
from parlour.games.trivia import commands as trivia
from parlour.puzzles import InvalidScenario, Scenario, warnings_for
from tests.games.trivia.banks import api_question
from tests.ops.helpers import damaged, examples, mutated, run

pytestmark = pytest.mark.slow

SCENARIO = EXAMPLE.read_bytes()
QUESTIONS = json.dumps({"results": [api_question(f"Is it {n}?") for n in range(2)]})
SHEET = (Path(__file__).parents[1] / "data/trivia-sample.csv").read_bytes()[:600]


@cache
def save_of(name):
    game, choose = find_game(name), random.Random(1).choice
    match, _ = game.start(seats=max(game.seats[0], 1), seed=1)
    for _ in range(4):
        if legal := match.legal(seat := match.waiting[0].seat if match.waiting else 0):
            after, _ = match.apply(seat, choose(legal), match.now + timedelta(seconds=1))
            match = match if after.result else after
    return match.save()


@pytest.mark.parametrize("name", ["hangman", "trivia", "tictactoe", "splendor", "escape", "hopper"])
@examples(60)
@given(data=st.data())
def test_a_save_loads_or_is_incompatible(name, data):
    game, save = find_game(name), save_of(name)
    with suppress(IncompatibleSave):
        loaded = game.load(data.draw(mutated(save) | damaged(save)))
        assert json.loads(loaded.save())["match"]["game"] == name


@examples(200)
@given(mutated(SCENARIO) | damaged(SCENARIO))
def test_a_scenario_can_be_solved_or_is_invalid(text):
    try:
        scenario = Scenario.from_json(text)
    except InvalidScenario as error:
        assert str(error).encode()
    else:
        assert sorted(scenario.order()) == sorted(puzzle.id for puzzle in scenario.puzzles)
        assert all(map(str, warnings_for(scenario)))


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (trivia, mutated(QUESTIONS).map(str.encode) | damaged(QUESTIONS.encode()) | damaged(SHEET)),
        (hangman, damaged("Red herring\r\n# Animals\nÉté indien\n".encode())),
    ],
    ids=["trivia", "hangman"],
)
def test_an_import_reports_its_rows_or_names_the_fault(command, files, db, tmp_path):
    @examples(30)
    @given(files)
    def check(content):
        (file := tmp_path / "upload").write_bytes(content)
        done = run(command.app, "import", file, "--db", db)
        assert {0: "Added ", 1: "Cannot import"}[done.exit_code] in done.output

    check()
