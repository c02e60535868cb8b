"""Environments of games that have teams, amounts, ongoing waits or drawings."""

import random
from copy import deepcopy
from itertools import product

import pytest
from pettingzoo.test import api_test

from parlour import Drawing, Move, Result, Stroke, amounts
from parlour.bots import choose
from parlour.learning import CannotEncode, as_bot, env, one_seat_env
from tests import group_games
from tests.group_games import Draw, market_game, tug, tug_of_war
from tests.learning.games import allowed, one_question, take


class Swap(Move):
    give: dict[str, int]
    want: dict[str, int] = {}


def reachable(table):
    """Every move that the masks lead to. A dead end would give none."""
    if table.match.result is not None:
        return [table.match.state.move]
    found = []
    for name in allowed(table):
        take(twin := deepcopy(table), name)
        more = reachable(twin)
        assert more
        found += more
    return found


def dealt(game, **terms):
    (table := env(game, **terms)).reset(seed=1)
    return table


def play_out(table, pick):
    rewards = {}
    for agent in table.agent_iter():
        _, rewards[agent], ended, cut_short, _ = table.last()
        table.step(None if ended or cut_short else table.action_names.index(pick(allowed(table))))
    return [rewards[agent] for agent in table.possible_agents]


def test_a_team_shares_its_reward_and_each_member_is_told_its_side():
    by_its_anchor = tug_of_war(
        lambda rope, team: Result(rope.teams[team][:1], scores={0: 4, 2: 1, 1: 6})
    )
    table = dealt(by_its_anchor, teams={"Red": 2, "Blue": 3})
    assert table.infos["seat_1"] == {"team": "Blue", "role": "Anchor"}
    assert table.infos["seat_4"] == {"team": "Blue", "role": None}
    sides = [table.observe(f"seat_{seat}")["observation"][-3:].tolist() for seat in (0, 4)]
    assert sides == [[1, 0, 1], [0, 1, 0]]
    assert play_out(table, max) == [-1, 1, -1, 1, 1]
    assert play_out(dealt(by_its_anchor, reward="scores"), max) == [4, 6, 4, 6]


def test_one_seat_and_a_policy_at_a_table_observe_the_same_side():
    sizes = {"Red": 2, "Blue": 3}
    seen, info = one_seat_env(tug, seat=2, teams=sizes).reset(seed=1)
    assert info == {"seat": 2, "team": "Red", "role": None}
    at_the_table = []
    choose(as_bot(lambda seen: at_the_table.append(seen) or 0), tug.start(teams=sizes)[0], 2)
    assert at_the_table[0]["observation"].tolist() == seen["observation"].tolist()


def test_the_masks_reach_just_the_legal_amounts_and_the_rules_get_every_key():
    options = [Swap(amounts({"ore": 2, "wood": 3}, 2, 4), amounts({"clay": 1, "ore": 1}))]
    game = one_question(Swap, options, lambda swap: not (swap.give["ore"] and swap.want["ore"]))
    most = dict.fromkeys(["wood", "clay", "ore"], 4)
    found = reachable(dealt(game, actions=[Swap(amounts(most), amounts(most))]))
    legal = [
        Swap({"ore": ore, "wood": wood}, {"clay": clay, "ore": wanted})
        for ore, wood, clay, wanted in product(range(3), range(4), range(2), range(2))
        if 2 <= ore + wood <= 4 and not (ore and wanted)
    ]
    assert sorted(map(repr, found)) == sorted(map(repr, legal))


def test_a_large_amount_is_chosen_by_its_digits():
    game = one_question(Swap, [Swap(amounts({"gold": 250, "ore": 1}, 250, 250))])
    found = reachable(dealt(game, actions=[Swap(amounts({"gold": 999, "ore": 5}))]))
    assert [swap.give for swap in found] == [{"gold": 249, "ore": 1}, {"gold": 250, "ore": 0}]


def test_a_refused_value_of_one_field_does_not_hide_the_others():
    wants = amounts(dict.fromkeys("abcde", 4))
    options = [Swap(amounts({"wood": 1, "ore": 400}), wants)]
    table = dealt(one_question(Swap, options, lambda swap: swap.give["ore"] == 7), actions=options)
    take(table, *allowed(table))
    assert allowed(table) == ["swap.give wood=0", "swap.give wood=1"]


def test_a_whole_move_among_the_actions_is_filled_in():
    game = one_question(Swap, [Swap(amounts({"ore": 2, "wood": 3}))])
    found = reachable(dealt(game, actions=[Swap({"ore": 1}), Swap({"ore": 3})]))
    assert found == [Swap({"ore": 1, "wood": 0})]


@pytest.mark.parametrize("most", [{"ore": 1}, {"wood": 9}])
def test_amounts_that_the_actions_cannot_reach_are_named(most):
    game = one_question(Swap, [Swap(amounts({"ore": 2}))])
    with pytest.raises(CannotEncode, match="not among its `actions`"):
        dealt(game, actions=[Swap(amounts(most))])


def test_the_time_runs_out_once_every_seat_has_waited():
    table = dealt(market_game(60))
    take(table, "(wait)", "(wait)")
    take(table, "offer give=… want=…", "offer.give ore=0", "offer.give wood=1", "offer.want ore=1")
    assert table.agent_selection == "seat_0" and "accept" in allowed(table)
    take(table, "(wait)", "(wait)")
    assert table.match.state.days == 1
    take(table, "(wait)")
    assert table.match.state.days == 2


def test_the_time_also_runs_out_on_seats_that_never_wait():
    table = dealt(market_game(60))
    play_out(table, max)
    assert table.match.result is not None
    assert table.match.seq == 1 + 3 * (3 * 10 + 1)


def test_with_no_deadline_waiting_goes_round_until_the_match_is_cut_short():
    table = dealt(group_games.market, max_moves=10)
    assert play_out(table, lambda names: "(wait)") == [0, 0, 0]
    assert table.match.seq == 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_them():
    for game in (tug, group_games.market):
        api_test(env(game), num_cycles=30)


def test_bots_bring_an_ongoing_wait_to_its_end_for_one_seat():
    table, chance = one_seat_env(group_games.market, seat=1), random.Random(1)
    (seen, _), ended = table.reset(seed=1), False
    while not ended:
        action = chance.choice(seen["action_mask"].nonzero()[0])
        seen, _, ended, cut_short, _ = table.step(action)
        assert not cut_short


def test_a_drawing_is_named_and_a_few_whole_ones_can_be_learnt():
    with pytest.raises(
        CannotEncode, match=r"(?s)Draw takes a Drawing.*`view.picture` is a Drawing"
    ):
        env(group_games.drawing)
    few = [Draw(Drawing()), Draw(Drawing((Stroke((1, 2)),)))]
    assert reachable(dealt(one_question(Draw, few), actions=few)) == few
