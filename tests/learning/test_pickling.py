"""An environment can be sent to another process, at any moment."""

import pickle
import random
from functools import partial

import numpy as np
import pytest
from gymnasium.vector import AsyncVectorEnv

from parlour.learning import env, one_seat_env
from tests import group_games
from tests.learning.games import DECKBUILDER, Throw, allowed, one_question


def trace(table, steps):
    chance, seen = random.Random(2), []
    for _ in range(steps):
        observed, reward, ended, cut_short, _ = table.last()
        seen.append((table.agent_selection, observed["observation"].tolist(), reward))
        if ended or cut_short:
            table.reset()
        else:
            table.step(table.action_names.index(chance.choice(allowed(table))))
    return seen


@pytest.mark.parametrize("game", ["splendor", DECKBUILDER, group_games.tug, group_games.market])
def test_a_pickle_plays_on_alike_from_any_step_and_into_later_matches(game):
    table = pickle.loads(pickle.dumps(env(game)))
    table.reset(seed=3)
    for steps in (0, 1, 2):
        trace(table, steps)
        twin = pickle.loads(pickle.dumps(table))
        assert trace(twin, 25) == trace(table, 25)


def test_so_does_one_with_bots_that_were_given_by_name():
    table = one_seat_env(DECKBUILDER, against="money")
    table.reset(seed=3)
    twin = pickle.loads(pickle.dumps(table))
    for each in (table, twin):
        for _ in range(10):
            each.step(each.action_masks().argmax())
    assert twin.match.save() == table.match.save()


def test_a_game_that_no_other_process_could_find_says_so():
    with pytest.raises(pickle.PicklingError, match="top level of a module"):
        pickle.dumps(env(one_question(Throw)))


@pytest.mark.slow
def test_a_vector_of_processes_takes_an_environment_in_mid_episode():
    table = one_seat_env(DECKBUILDER, seat=0)
    seen, _ = table.reset(seed=1)
    table.step(seen["action_mask"].argmax())
    tables = AsyncVectorEnv([partial(pickle.loads, pickle.dumps(table))] * 2, context="spawn")
    try:
        for _ in range(5):
            action = table.action_masks().argmax()
            there, *_ = tables.step(np.array([action, action]))
            assert (there["observation"] == table.step(action)[0]["observation"]).all()
    finally:
        tables.close()
