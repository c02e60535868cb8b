"""128 games between other people's bots, from zxjAiLun/effective-splendor."""

import json
from collections import Counter
from pathlib import Path

import pytest

from parlour.games.splendor import game
from tests.games.splendor.helpers import asked, move, play, take

GAMES = Path(__file__).parents[4] / "shared/data/splendor-games.jsonl"


def waits_and_moves(turn):
    if turn["do"] != "take":
        yield "action", move(turn["do"], **{k: turn[k] for k in ("card", "tier") if k in turn})
    elif 2 in turn["gems"].values():
        yield "action", move("take_two", color=next(iter(turn["gems"])))
    else:
        yield "action", take(*turn["gems"])
    if "discard" in turn:
        yield "discard", move("discard", tokens=list(Counter(turn["discard"]).elements()))
    if "noble" in turn:
        yield "noble", move("choose_noble", noble=turn["noble"])


@pytest.mark.skipif(not GAMES.exists(), reason="the recorded games are not beside the repository")
def test_every_recorded_game_replays_to_its_scores_and_winners():
    records = [json.loads(line) for line in GAMES.read_text().splitlines()]
    assert len(records) == 128
    for record in records:
        match, _ = game.start(2, house={"decks": record["decks"], "nobles": record["nobles"]})
        for turn in record["moves"]:
            for wait, each in waits_and_moves(turn):
                assert asked(match) == (turn["player"], wait), record["source"]
                match = play(match, each)
        scores = [player["points"] for player in match.view(None)["players"]]
        assert scores == record["result"]["scores"], record["source"]
        assert match.result.winners == record["result"]["winners"], record["source"]
