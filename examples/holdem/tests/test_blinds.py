"""The big blind moves on by one player, whoever comes and goes, and nobody dodges it."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
from holdem import game
from holdem.events import Acted, HandBegan
from holdem.moves import Check, Fold, Rebuy, SitIn, SitOut
from holdem.table import CHAIRS

from parlour import IllegalMove
from parlour.testing import start

SMALL, BIG = 2, 4


def next_hand(match):
    """Folds the hand in play. Of the next it gives the button, the small blind and the big."""
    hand = match.state.hands
    while match.state.hands == hand:
        if match.waiting:
            (seat,) = match.waiting
            match.play(seat, Fold() if Fold() in match.legal(seat) else Check())
        else:
            match.time_out()
    posted = {player.bet: player.seat for player in match.state.dealt_in}
    return match.state.dealt_in[-1].seat, posted.get(SMALL), posted[BIG]


def playing(match):
    return sorted(player.seat for player in match.state.dealt_in)


def sit_out(match, seat):
    match.play(seat, SitOut())


def leave(match, seat):
    match.leave(seat)


def test_the_button_and_the_blinds_go_round():
    match = start(game, seats=4)
    assert [next_hand(match) for _ in range(4)] == [(1, 2, 3), (2, 3, 0), (3, 0, 1), (0, 1, 2)]


@pytest.mark.parametrize("go", [sit_out, leave])
@pytest.mark.parametrize(("seat", "places"), [(0, (2, 2, 1)), (1, (2, 2, 0)), (2, (1, 1, 0))])
def test_three_become_two_and_another_posts_the_big_blind(go, seat, places):
    match = start(game, seats=3)
    go(match, seat)
    assert next_hand(match) == places


@pytest.mark.parametrize("go", [sit_out, leave])
@pytest.mark.parametrize(("seat", "places"), [(1, (0, 2, 3)), (2, (1, None, 3)), (3, (1, 2, 4))])
def test_the_big_blind_moves_on_by_one_player_when_a_blind_goes(go, seat, places):
    match = start(game, seats=5)
    go(match, seat)
    assert next_hand(match) == places


@pytest.mark.parametrize("seat", [2, 3], ids=["small", "big"])
def test_whoever_misses_a_blind_waits_for_the_big_one(seat):
    match = start(game, seats=4)
    sit_out(match, seat)
    next_hand(match)
    match.play(seat, SitIn())
    for to_wait in (2, 1):
        assert match.view(seat)["players"][seat]["hands_to_wait"] == to_wait
        next_hand(match)
        assert seat not in playing(match)
    assert next_hand(match)[2] == seat


def test_whoever_missed_no_blind_is_dealt_straight_back_in():
    match = start(game, seats=5)
    sit_out(match, 0)
    next_hand(match)
    match.play(0, SitIn())
    assert (next_hand(match), playing(match)) == ((2, 3, 4), [0, 1, 2, 3, 4])


def test_leaving_before_the_big_blind_and_joining_after_it_wins_no_hand():
    match = start(game, seats=4)
    match.leave(3)
    assert next_hand(match) == (1, 2, 0)
    back = match.join()
    for _ in range(2):
        next_hand(match)
        assert playing(match) == [0, 1, 2]
    assert next_hand(match) == (1, 2, back)


def test_a_newcomer_does_not_wait_if_there_is_no_game_without_them():
    match = start(game, seats=2)
    match.leave(1)
    newcomer = match.join()
    assert [next_hand(match) for _ in range(2)] == [(newcomer, newcomer, 0), (0, 0, newcomer)]


def restless_steps(seed):
    """Gives each step at a table whose players sit out, come back, leave and join at random."""
    dice = Random(seed)
    match, events = game.start(dice.randint(2, 6), {"buy_in": 40, "pause": 1}, seed=seed)
    yield match, events
    while match.state.hands < 40:
        seat, chance, now = dice.choice(match.seats), dice.random(), match.now
        with suppress(IllegalMove):
            if chance < 0.08:
                match, events = match.join(now)
            elif chance < 0.13 and sum(not each.leaving for each in match.state.players) > 1:
                match, events = match.leave(seat, now)
            elif chance < 0.4:
                request = dice.choice([SitOut(), SitIn(), SitIn(), Rebuy()])
                match, events = match.apply(seat, request, now)
            elif match.waiting:
                seat = match.waiting[0].seat
                moves = match.legal(seat)
                match, events = match.apply(seat, dice.choice(moves[:3] * 2 + moves[-1:]), now)
            elif match.state.dealt_in:
                match, events = match.tick(match.deadline + (match.deadline - now) / 100)
            else:
                continue
            yield match, events


@pytest.mark.parametrize("seed", range(12))
def test_blinds_are_fair_and_chips_are_kept_however_people_come_and_go(seed):
    big_blinds, staked, paid = [], {}, 0
    free_hands = Counter()  # By seat, since it last posted the big blind.
    passed = {}  # By seat, whether it is new or the big blind has passed its chair since then.
    for match, events in restless_steps(seed):
        table = match.state
        staked |= match.stakes
        paid += sum(each.chips for each in events.cashed_out.values())
        assert sum(staked.values()) == paid + table.pot + sum(each.stack for each in table.players)
        assert not any(each.leaving and table.may_yet_act(each) for each in table.players)
        if not any(isinstance(event, HandBegan) for event in events):
            continue

        posts = [each for each in events if isinstance(each, Acted) and each.did == "posted"]
        (big,) = [table.player(each.seat) for each in posts if each.chips == BIG]
        if big_blinds:
            last = big_blinds[-1].chair
            between = [(last + n) % CHAIRS for n in range(1, (big.chair - last) % CHAIRS)]
            for player in table.players:
                if player.chair in between:
                    assert player.out_since, "The big blind skipped someone who was ready."
                    passed[player.seat] = True
        else:
            passed = dict.fromkeys(match.seats, False)
        big_blinds.append(big)

        for player in table.dealt_in:
            if player is big:
                free_hands[player.seat], passed[player.seat] = 0, False
            elif passed.get(player.seat, True):
                # They are let in early only to make a game, and then they post the small blind.
                others = [each for each in table.players if each is not big and not each.out_since]
                assert all(each.owes_blind for each in others)
                assert (len(table.dealt_in), player.bet) == (2, SMALL)
            else:
                free_hands[player.seat] += 1
                assert free_hands[player.seat] < CHAIRS

    assert all(one.seat != other.seat for one, other in pairwise(big_blinds))
    assert len(big_blinds) == 40 and paid
