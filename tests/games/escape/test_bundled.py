import re

import pytest

from parlour import HOST
from parlour.games.escape import game
from parlour.games.escape.bundled import bundled_scenarios
from parlour.puzzles import warnings_for
from tests.games.escape.solver import SOLVERS
from tests.puzzles.examples import NOW

CLOCKMAKER = bundled_scenarios()["clockmaker"]


@pytest.mark.parametrize("left_out", ["cat", "gears", "parade", "mirror"])
def test_it_can_be_solved_from_its_own_text(left_out):
    match, _ = game.start(now=NOW)
    if left_out != "cat":
        match, _ = match.apply(HOST, {"type": "open", "puzzle": "cat"}, NOW)
    for puzzle in (each for each in CLOCKMAKER.order() if each != left_out):
        bodies = {each["id"]: each["body"] for each in match.view(0)["puzzles"]}
        move = {"type": "guess", "puzzle": puzzle, "text": SOLVERS[puzzle](bodies)}
        match, events = match.apply(0, move, NOW)
        assert events[0].outcome == "correct", puzzle
    assert match.result.winners == [0]


def test_it_uses_each_kind_of_unlock_and_draws_no_warning():
    kinds = {tuple(each.get("unlock", ())) for each in CLOCKMAKER.to_dict()["puzzles"]}
    assert kinds == {
        (),
        ("manual",),
        ("requires",),
        ("requires", "minimum"),
        ("after_solves",),
        ("requires", "after_solves"),
    }
    assert warnings_for(CLOCKMAKER) == []


def test_its_text_prints_no_answer():
    shown = [CLOCKMAKER.intro, CLOCKMAKER.ending]
    for puzzle in CLOCKMAKER.puzzles:
        shown += [puzzle.title, puzzle.body, *puzzle.partials.values()]
        shown += [hint.text for hint in puzzle.hints]
    for answer in (answer for puzzle in CLOCKMAKER.puzzles for answer in puzzle.answers):
        assert not re.search(rf"\b{re.escape(answer)}\b", " ".join(shown), re.IGNORECASE)
