"""A match that was stored under version 1 of the rules still replays and plays on.

Version 1 itself wrote `first_edition.json`: a record, and the saves after some of its steps.
Never edit it. If this test fails, a change has reached the old rules.
"""

import json
from pathlib import Path

import msgspec
import pytest
from holdem import game

from parlour import Record

STORED = json.loads(Path(__file__).with_name("first_edition.json").read_bytes())
RECORD = msgspec.convert(STORED["record"], Record)


def saved_after(step):
    return game.load(json.dumps(STORED["saves"][str(step)]))


def test_it_replays_to_the_saves_that_were_stored():
    matches = [match for match, _ in RECORD.replay(game)]
    for step in map(int, STORED["saves"]):
        assert matches[step].save() == saved_after(step).save()


@pytest.mark.parametrize("start", [25, 50, 75])
def test_a_save_plays_on_under_the_rules_that_it_began_with(start):
    match = saved_after(start)
    for step in RECORD.steps[start:]:
        match, _ = step.after(match)
    assert match.save() == saved_after(100).save()
