import json
import subprocess
import sys
from pathlib import Path

import pytest

from parlour import find_game
from parlour.testing import check, start

RULES = Path(__file__).parents[2] / "examples/reaction.py"
BLOCK, ALLOW = {"type": "block"}, {"type": "allow"}

FINISH = """
import sys
from parlour import find_game
match = find_game(sys.argv[1]).load(sys.stdin.buffer.read())
for seat, move in [(1, "allow"), (2, "block")]:
    match, _ = match.apply(seat, {"type": move}, match.now)
sys.stdout.buffer.write(match.save())
"""


def in_the_second_raid():
    match = start(RULES, seats=3)
    with match.rigged() as camp:
        hands = (["echo", "raid"], ["shield", "coin"], ["shield", "coin"])
        for player, hand in zip(camp.players, hands, strict=True):
            player.hand = hand
    match.play(0, {"type": "play", "card": "echo"}, {"type": "play", "card": "raid"})
    match.play(1, BLOCK)
    match.play(2, ALLOW)
    return match


def test_it_survives_a_restart_at_its_deepest_point():
    match = in_the_second_raid()
    saved = match.match.save()
    stack = [frame["flow"] for frame in json.loads(saved)["strands"][0]["frames"]]
    assert stack == ["play", "turn", "resolve", "resolve", "blocks"]
    command = [sys.executable, "-c", FINISH, RULES]
    restarted = subprocess.run(command, input=saved, capture_output=True, check=True).stdout

    match.refuses(1, BLOCK, "not_allowed")
    match.play(1, ALLOW)
    match.play(2, BLOCK)
    assert [player.gold for player in match.state.players] == [5, 2, 2]
    assert match.waiting == {1: "card"}
    assert restarted == match.match.save()


def test_silence_allows_the_raid():
    match = in_the_second_raid()
    match.wait(31)
    assert [player.gold for player in match.state.players] == [6, 2, 1]


@pytest.mark.slow
def test_it_has_no_fault_and_tells_no_secret():
    report = check(find_game(RULES), matches=4, steps=40)
    assert (report.unreached, report.notes) == ([], [])
