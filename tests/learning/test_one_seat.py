"""The Gymnasium environment, and a policy as a bot."""

import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from parlour import IllegalMove, between
from parlour.bots import UnknownBot, choose
from parlour.bots.arena import BotFault
from parlour.games.tictactoe.rules import Mark
from parlour.learning import as_bot, env, one_seat_env
from tests.learning.games import THREE, one_question, roshambo
from tests.learning.test_actions import Dial, Raise


def first_listed(turn):
    return turn.legal[0]


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("game", [*THREE.values(), roshambo], ids=[*THREE, "roshambo"])
def test_gymnasiums_own_check_passes(game):
    check_env(one_seat_env(game, illegal_reward=-1), skip_render_check=True)


def test_the_bot_moves_between_steps_and_the_reward_is_the_agents():
    table = one_seat_env("tictactoe", first_listed, seat=1)
    seen, info = table.reset()
    assert (seen["observation"][9], info) == (1, {"seat": 1})
    assert table.action_masks().tolist() == [False, *[True] * 8]
    assert table.step(8)[1:4] == (0, False, False)
    assert table.step(7)[1:4] == (-1, True, False)
    with pytest.raises(RuntimeError, match="reset"):
        table.step(6)


def test_bots_sit_in_order_from_the_agents_left_and_its_seat_varies():
    asked = {}

    def bot(name):
        return lambda turn: asked.update({name: turn.seat}) or turn.legal[0]

    table, seats = one_seat_env("splendor", [bot("left"), bot("right")]), set()
    for seed in range(12):
        seen, info = table.reset(seed=seed)
        table.step(seen["action_mask"].argmax())
        assert asked == {"left": (info["seat"] + 1) % 3, "right": (info["seat"] + 2) % 3}
        seats.add(info["seat"])
    assert seats == {0, 1, 2}


def test_a_seed_fixes_a_whole_match_against_bots():
    def played(seed):
        table, is_over = one_seat_env(THREE["deckbuilder"]), False
        seen, _ = table.reset(seed=seed)
        while not is_over:
            seen, _, is_over, _, _ = table.step(np.flatnonzero(seen["action_mask"])[-1])
        return repr(table.match.state)

    assert played(3) == played(3) != played(4)


def test_a_long_match_is_cut_short():
    table = one_seat_env("tictactoe", seat=0, max_moves=2)
    table.reset()
    assert table.step(0)[1:4] == (0, False, True)


def test_a_masked_action_is_refused_or_ends_the_episode():
    strict = one_seat_env("tictactoe", first_listed, seat=1)
    strict.reset()
    with pytest.raises(IllegalMove, match="Action 0"):
        strict.step(0)
    lenient = one_seat_env("tictactoe", first_listed, seat=1, illegal_reward=-5)
    lenient.reset()
    assert lenient.step(0)[1:4] == (-5, True, False)


def test_mistakes_are_named():
    with pytest.raises(UnknownBot, match="no bot called 'clever'"):
        one_seat_env("tictactoe", "clever")
    with pytest.raises(ValueError, match="`seat` is from 0 to 1"):
        one_seat_env("tictactoe", seat=2)
    with pytest.raises(BotFault, match=r"seat 0 chose Mark\(cell=9\)"):
        one_seat_env("tictactoe", lambda turn: Mark(9), seat=1).reset()


@pytest.mark.parametrize("name", THREE)
def test_a_policy_is_shown_as_a_bot_what_it_was_shown_in_training(name):
    table, chance = env(THREE[name]), random.Random(2)
    table.reset(seed=2)

    def policy(seen):
        expected = table.last()[0]
        assert all(np.array_equal(seen[key], expected[key]) for key in expected)
        table.step(action := chance.choice(np.flatnonzero(seen["action_mask"])))
        return action

    bot, match = as_bot(policy), table.match
    while match.result is None:
        seat = int(table.agent_selection.removeprefix("seat_"))
        match, _ = match.apply(seat, choose(bot, match, seat), match.now)
        assert match.state == table.match.state


def test_where_a_match_cannot_be_imagined_a_policy_chooses_among_the_listed_moves():
    game = one_question(Raise, lambda: [Raise(between(5, 5000))], lambda move: move.to > 5)
    bot = as_bot(lambda seen: seen["action_mask"].argmax(), actions=[Raise(between(0, 5000))])
    assert choose(bot, game.start()[0], 0) == Raise(6)


def test_a_policy_is_offered_the_moves_that_legal_leaves_out():
    game = one_question(Dial, resample=lambda *_: None)
    bot = as_bot(lambda seen: seen["action_mask"].sum() - 2)
    assert choose(bot, game.start()[0], 0) == Dial(10, 9)
