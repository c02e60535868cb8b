"""Recorded ladders, replayed to the microsecond with a save and a load between steps."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from parlour import IllegalMove
from parlour.games.trivia import game
from tests.games.trivia.ladders import START, move_for, start, types_of

CASES = Path(__file__).parents[2] / "data/trivia-cases.jsonl"
GAMES = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", GAMES)
@pytest.mark.slow
def test_recorded_ladder(case):
    match, now = start(case["tier"], case["bet"], rake_percent=case["rake_percent"]), START
    for step in case["steps"]:
        now += timedelta(microseconds=step["after_us"])
        match = game.load(match.save())
        if "refused" in step:
            with pytest.raises(IllegalMove) as refusal:
                match.apply(0, move_for(match, step["do"]), now)
            assert refusal.value.code == step["refused"]
            continue
        match, events = match.apply(0, move_for(match, step["do"]), now)
        assert (types_of(events), match.view(0)["rung"]) == (step["events"], step["rung"])
        assert match.view(0)["pays"] == step.get("pays", case["payout"])
    view = match.view(0)
    assert view["outcome"] == case["outcome"]
    assert view["payout"] == match.result.payouts[0] == case["payout"]
    assert view["rake"] == match.result.rake == case["rake"]
