"""The PettingZoo environment keeps PettingZoo's rules, and plays the game that the engine plays."""

import random
import subprocess
import sys
from copy import deepcopy
from itertools import permutations

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from parlour import (
    Anytime,
    Game,
    IllegalMove,
    InvalidSetup,
    Move,
    Result,
    State,
    ask,
    ask_any,
    find_game,
    flow,
    until,
)
from parlour.bots import NoMove
from parlour.learning import env
from tests.learning.games import THREE, allowed, roshambo, take

GAMES = {**THREE, "roshambo": roshambo}


def at_random(table, chance):
    return chance.choice(np.flatnonzero(table.last()[0]["action_mask"]))


def endings(table):
    ended = {}
    for agent in table.agent_iter():
        observed, *ended[agent], _ = table.last()
        assert not observed["action_mask"].any()
        table.step(None)
    return ended


# PettingZoo says the same of its own games with masks.
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
@pytest.mark.parametrize(
    ("name", "seats"), [*((name, None) for name in GAMES), ("splendor", 4), ("deckbuilder", 3)]
)
@pytest.mark.slow
def test_pettingzoos_own_tests_pass(name, seats):
    api_test(env(GAMES[name], seats), num_cycles=300)
    seed_test(lambda: env(GAMES[name], seats), num_cycles=100)


@pytest.mark.parametrize("name", THREE)
def test_it_plays_the_match_that_the_engine_would(name):
    table, chance = env(GAMES[name]), random.Random(1)
    table.reset(seed=5)
    match, _ = table.match.game.start(seed=5)
    while match.result is None:
        seat = int(table.agent_selection.removeprefix("seat_"))
        while table.match.seq == match.seq:
            table.step(at_random(table, chance))
        # Some legal move leads to the very same match. In a subset, the order may matter.
        after = (match.apply(seat, move, match.now)[0] for move in in_any_order(match.legal(seat)))
        now = table.match
        match = next(each for each in after if facts(each) == facts(now))
    rewards = [reward for reward, *_ in endings(table).values()]
    assert [seat for seat in (0, 1) if rewards[seat] == 1] == match.result.winners


def in_any_order(moves):
    for move in moves:
        yield move
        if hasattr(move, "cards"):
            yield from (type(move)([*cards]) for cards in set(permutations(move.cards)))


def facts(match):
    return match.state, match.result, [(each.seat, each.name) for each in match.waiting]


def test_a_seed_fixes_the_matches_that_follow_it():
    def deals(seed):
        table = env("splendor")
        seen = []
        for given in (seed, None, None):
            table.reset(seed=given)
            seen.append(tuple(table.match.state.decks))
        return seen

    assert deals(0) == deals(0)
    assert len({*deals(0), *deals(1), *deals(None), *deals(None)}) == 12


def test_tic_tac_toes_actions_are_its_cells_and_the_winner_earns_one():
    table = env("tictactoe", render_mode="ansi")
    table.reset()
    for cell in (0, 3, 1, 4):
        table.step(cell)
    assert table.observe("seat_0")["observation"].nonzero()[0].tolist() == [0, 1, 9 + 3, 9 + 4]
    assert table.observe("seat_0")["action_mask"].tolist() == [0, 0, 1, 0, 0, 1, 1, 1, 1]
    assert not table.observe("seat_1")["action_mask"].any()
    assert table.render() == '{"cells":[0,0,null,1,1,null,null,null,null]}'
    table.step(2)
    assert endings(table) == {"seat_0": [1, True, False], "seat_1": [-1, True, False]}


def test_a_draw_earns_nothing():
    table = env("tictactoe")
    table.reset()
    for cell in (0, 1, 2, 4, 3, 5, 7, 6, 8):
        table.step(cell)
    assert endings(table) == {"seat_0": [0, True, False], "seat_1": [0, True, False]}


@pytest.mark.parametrize(
    ("reward", "expected"),
    [("winners", [-1, 1]), ("scores", [1, 2]), (lambda end, seat: end.scores[seat] - 2, [-1, 0])],
)
def test_rewards(reward, expected):
    table = env(roshambo, reward=reward)
    table.reset()
    for sign in ("paper", "rock", "rock", "paper", "rock", "paper"):
        take(table, f'throw sign="{sign}"')
    assert [earned for earned, *_ in endings(table).values()] == expected


def test_a_long_match_is_cut_short():
    table = env(roshambo, max_moves=6)
    table.reset()
    take(table, *['throw sign="rock"'] * 6)
    assert endings(table) == {"seat_0": [0, False, True], "seat_1": [0, False, True]}


def test_a_simultaneous_answer_is_hidden_until_all_are_in():
    def seen_after(sign):
        table = env(roshambo)
        table.reset()
        take(table, f'throw sign="{sign}"')
        assert table.agent_selection == "seat_1"
        before = table.last()[0]["observation"].tolist()
        take(table, 'throw sign="rock"')
        return before, table.observe("seat_1")["observation"].tolist()

    rock, paper = seen_after("rock"), seen_after("paper")
    assert rock[0] == paper[0]
    assert rock[1] != paper[1]


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


def test_a_copy_made_in_the_middle_of_a_move_plays_on_alike_and_apart():
    table, chance = env(THREE["deckbuilder"]), random.Random(1)
    table.reset(seed=1)
    while not any(name.startswith("choose.cards") for name in allowed(table)):
        table.step(at_random(table, chance))
    twin, seen, actions = deepcopy(table), [], []
    while table.match.result is None:
        seen.append(table.last()[0])
        actions.append(at_random(table, chance))
        table.step(actions[-1])
    for expected, action in zip(seen, actions, strict=True):
        assert same(twin.last()[0], expected)
        twin.step(action)
    assert twin.match.state == table.match.state


def test_a_blind_reserve_in_splendor_is_observed_only_by_its_holder():
    def after_reserving(top):
        table = env("splendor", house={"decks": [[0, 1, 2, 3, *top], [], []]})
        table.reset(seed=1)
        take(table, "reserve_top tier=1")
        return table

    one, other = after_reserving([4, 5, 6]), after_reserving([6, 4, 5])
    assert same(one.observe("seat_1"), other.observe("seat_1"))
    assert not same(one.observe("seat_0"), other.observe("seat_0"))


def test_a_rivals_hand_in_the_deckbuilder_is_not_observed():
    game = find_game(THREE["deckbuilder"])

    def dealt(order):
        def setup(deal):
            state = game.setup(deal)
            rival = state.players[1]
            cards = sorted(rival.cards, key=lambda card: card.name)[::order]
            rival.hand, rival.deck.face_down = cards[:5], cards[5:]
            return state

        rules = {name: getattr(game, name) for name in ("play", "view", "actions", "observation")}
        table = env(Game("stacked", seats=2, setup=setup, types=game.moves, **rules))
        table.reset(seed=1)
        return table

    one, other = dealt(1), dealt(-1)
    assert same(one.observe("seat_0"), other.observe("seat_0"))
    assert not same(one.observe("seat_1"), other.observe("seat_1"))


class Buzz(Move):
    pass


class Say(Move):
    text: str


class Quiz(State):
    buzzed: list[int] = []


def quiz(play, **more):
    rules = {"view": lambda *_: {}, "observation": lambda *_: [1, 0]}
    return Game("quiz", seats=3, setup=lambda _: Quiz(), play=play, **rules, **more)


def test_seats_take_it_in_turns_to_win_a_race_and_pauses_pass():
    @flow
    async def play(state: Quiz) -> None:
        for _ in range(4):
            await until("pause", timeout=60)
            state.buzzed.append((await ask_any("buzz", range(3), Buzz))[0])

    table = env(quiz(play))
    table.reset()
    take(table, *["buzz"] * 4)
    assert table.match.state.buzzed == [0, 1, 2, 0]


def test_an_anytime_move_is_an_action_only_if_it_is_listed():
    @flow
    async def play(state: Quiz) -> Result:
        await until("buzzed", lambda: state.buzzed)
        return Result(state.buzzed)

    buzz = Anytime(
        Buzz,
        lambda state, seat, _: state.buzzed.append(seat),
        options=lambda _, seat: [Buzz()] if seat == 2 else [],
    )
    table = env(quiz(play, anytime=[buzz, Anytime(Say, lambda *_: None)]))
    table.reset()
    assert (table.agent_selection, allowed(table)) == ("seat_2", ["buzz"])
    table.step(0)
    assert table.rewards == {"seat_0": -1, "seat_1": -1, "seat_2": 1}


def test_a_match_that_ends_at_the_deal_is_dealt_again():
    @flow
    async def play(state: Quiz) -> None:
        if state.rng.random() < 0.2:
            await ask("buzz", 1, Buzz)

    table = env(quiz(play))
    for seed in range(10):
        table.reset(seed=seed)
        assert (table.agent_selection, allowed(table)) == ("seat_1", ["buzz"])


def test_a_wait_that_lists_nothing_is_an_error():
    @flow
    async def play(state: Quiz) -> None:
        await ask("say", 0, Say)

    with pytest.raises(NoMove, match="does not list"):
        env(quiz(play), actions=[Say("hello")]).reset()


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (4, r"Action 4 \(mark cell=4\) is not allowed"),
        (np.int64(9), "from 0 to 8, not 9"),
        (-1, "from 0 to 8"),
        (None, "not None"),
        (1.0, "not 1.0"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, problem):
    table = env("tictactoe")
    table.reset()
    table.step(4)
    with pytest.raises(IllegalMove, match=problem):
        table.step(action)
    assert (table.agent_selection, len(allowed(table))) == ("seat_1", 8)


def test_mistakes_in_using_it_are_named():
    with pytest.raises(InvalidSetup, match="for 2 players"):
        env("tictactoe", 3)
    with pytest.raises(InvalidSetup, match="no 'colour'"):
        env("splendor", options={"colour": 1})
    for wrong in ({"reward": "chips"}, {"max_moves": 0}, {"render_mode": "human"}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            env("tictactoe", **wrong)
    table = env("tictactoe", reward="scores")
    with pytest.raises(RuntimeError, match="reset"):
        table.step(0)
    table.reset()
    with pytest.raises(ValueError, match="needs `scores`"):
        take(table, *(f"mark cell={cell}" for cell in range(7)))


def test_parlour_runs_without_the_extra_and_says_what_learning_needs():
    program = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
import parlour, parlour.cli, parlour.web
parlour.find_game("splendor").start()
import parlour.learning
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.strip().endswith("with its extra: parlour[learning]."), done.stderr
