"""Recorded games, replayed step by step with a save and a load between steps."""

import json
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from parlour import IllegalMove
from parlour.games.hangman import game

NOW = datetime(2030, 1, 1, tzinfo=UTC)
LINES = (Path(__file__).parents[2] / "data/hangman-cases.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", range(len(LINES)))
def test_recorded_game(line):
    case = json.loads(LINES[line])
    options = {"tier": case["tier"], "bet": case["bet"]}
    house = {"phrase": case["phrase"], "rake_percent": case["rake_percent"]}
    match, _ = game.start(options=options, house=house, now=NOW)
    for step in case["steps"]:
        move = step.pop("move")
        try:
            match, events = game.load(match.save()).apply(0, move, NOW)
        except IllegalMove as refusal:
            assert step == {"refused": refusal.code}
        else:
            seen = match.view(0) | {"events": [e["type"] for e in msgspec.to_builtins(events)]}
            assert step == {name: seen.get(name) for name in step}
    view = match.view(0)
    assert [view[name] for name in ("outcome", "payout", "rake")] == [
        case[name] for name in ("outcome", "payout", "rake")
    ]
    assert (match.result.payouts, match.result.rake) == ({0: case["payout"]}, case["rake"])
    assert view["net"] == case["payout"] - case["bet"]
