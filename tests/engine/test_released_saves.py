"""Saves and a lock that the first release wrote, at every form of wait that it had."""

import json
from pathlib import Path
from typing import Any

import pytest

from parlour import Game, State, find_game, flow, pay_out, until
from parlour.testing import check

FOLDER = Path(__file__).parents[1] / "data/saves-1"
SAVES = (FOLDER / "saves.jsonl").read_bytes().splitlines()
game = find_game(FOLDER / "rules.py")


def waits_in(save):
    strands = json.loads(save)["strands"]
    return [[(frame["wait"], sorted(frame["locals"])) for frame in x["frames"]] for x in strands]


def after_a_move(match):
    seat = match.waiting[0].seat
    return match.apply(seat, match.legal(seat)[-1], match.now)[0]


@pytest.mark.parametrize("step", range(len(SAVES) - 1))
def test_each_loads_and_goes_on_as_it_did(step):
    after = after_a_move(game.load(SAVES[step])).save()
    assert waits_in(after) == waits_in(SAVES[step + 1])
    assert json.loads(after)["state"] == json.loads(SAVES[step + 1])["state"]
    assert json.loads(after)["match"] == json.loads(SAVES[step + 1])["match"]


def test_a_replay_gives_what_a_load_gives_as_the_audit_demands():
    match, _ = game.start(seed=1)
    for save in SAVES:
        assert match.save() == game.load(save).save()
        match = match if match.result else after_a_move(match)


@pytest.mark.slow
def test_the_lock_finds_nothing_broken():
    assert check(game, matches=1, lock=FOLDER / "released.lock").faults == []


def test_the_engines_own_functions_keep_the_names_that_saves_know_them_by():
    class Kept(State):
        pay: Any

    @flow
    async def rest(state):
        await until("never")

    def setup(deal):
        return Kept(pay_out)

    match, _ = Game("kept", seats=1, setup=setup, play=rest, view=lambda *_: 0).start()
    assert b'"parlour.engine.chips.pay_out"' in match.save()
