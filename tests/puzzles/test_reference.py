"""The library's page has every name that a caller may rely on, and its example runs."""

from parlour import puzzles
from tests.kit.test_manual import members, missing, page


def test_the_page_has_every_public_name():
    methods = [*members(puzzles.PuzzleEngine), "puzzle", "check", "is_completed_by", "tier"]
    assert missing([*puzzles.__all__, *methods], page("puzzles")) == []


def test_the_example_runs():
    exec(page("puzzles").split("```python")[1].split("```")[0], {})
