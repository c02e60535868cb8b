"""Seeded hands with uneven stacks, played here and in pokerkit side by side.

`HANDS=5000 pytest tests/test_against_pokerkit.py` plays more than the usual number.
"""

import os
from collections import Counter
from random import Random

import pytest
from holdem import game
from holdem.events import Dealt
from holdem.moves import Call, Check, Fold, Raise

from parlour import Game, IllegalMove

pokerkit = pytest.importorskip("pokerkit")

HANDS = int(os.environ.get("HANDS", "400"))
BIG_BLIND = 10
BY_HAND = {pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING}
BY_HAND |= {pokerkit.Automation.CARD_BURNING}


def uneven(deal):
    table = game.setup(deal)
    for player in table.players:
        player.stack = deal.rng.randint(BIG_BLIND, deal.rng.choice([25, 60, 150, 1000]))
    return table


UNEVEN = Game(
    "uneven", seats=(2, 6), options=game.options, setup=uneven, play=game.play, view=game.view
)


def spelt(cards):
    return "".join(cards).replace("10", "T").translate(str.maketrans("♠♥♦♣", "shdc"))


def oracle_for(players):
    oracle = pokerkit.NoLimitTexasHoldem.create_state(
        automations=tuple(set(pokerkit.Automation) - BY_HAND),
        ante_trimming_status=True,
        raw_antes=0,
        raw_blinds_or_straddles=(BIG_BLIND // 2, BIG_BLIND),
        min_bet=BIG_BLIND,
        raw_starting_stacks=[player.stack + player.put_in for player in players],
        player_count=len(players),
    )
    for player in players:
        oracle.deal_hole(spelt(player.cards))
    return oracle


def skip_an_empty_turn(oracle):
    """pokerkit asks a player with nothing to call and nobody to bet against. We do not."""
    if oracle.checking_or_calling_amount == 0 and not oracle.can_complete_bet_or_raise_to():
        oracle.check_or_call()


def play_both(seed, met):
    dice = Random(seed)
    options = {"big_blind": BIG_BLIND, "pause": 1}
    match, _ = UNEVEN.start(dice.randint(2, 6), options, seed=seed)
    order = [player.seat for player in match.state.dealt_in]
    oracle = oracle_for(match.state.dealt_in)

    while not match.state.wins:
        if match.waiting:
            seat = match.waiting[0].seat
            assert seat == order[oracle.actor_index]
            match, events = match.apply(seat, choose(match, seat, oracle, dice, met), match.now)
        else:
            match, events = match.tick(match.deadline + (match.deadline - match.now) / 100)
        skip_an_empty_turn(oracle)
        for event in events:
            if isinstance(event, Dealt):
                oracle.burn_card("??")
                oracle.deal_board(spelt(event.cards))

    assert not oracle.status
    assert [match.state.player(seat).stack for seat in order] == oracle.stacks
    pushes = [each for each in oracle.operations if isinstance(each, pokerkit.ChipsPushing)]
    if match.state.face_up:
        theirs = {
            (n, order[i]): chips
            for n, push in enumerate(pushes)
            for i, chips in enumerate(push.amounts)
            if chips
        }
        assert {(won.pot, won.seat): won.chips for won in match.state.wins} == theirs
        met["showdowns"] += 1
        met["side pots"] += len(pushes) > 1
        met["split pots"] += len(theirs) > len(pushes)


def choose(match, seat, oracle, dice, met):
    """Compares what may be done, and does one of those things in the oracle."""
    owed = oracle.checking_or_calling_amount
    least = oracle.min_completion_betting_or_raising_to_amount
    most = oracle.max_completion_betting_or_raising_to_amount
    player = match.state.player(seat)
    assert match.state.to_call(player) == owed
    plain = [move for move in match.legal(seat) if not isinstance(move, Raise)]
    assert plain == ([Fold(), Call()] if owed else [Check()])
    limits = [choice["to"]["between"] for choice in match.choices(seat)]
    assert [list(each) for each in limits] == ([[least, most]] if least else [])
    for to in (least - 1, most + 1) if least else (player.bet + player.stack,):
        with pytest.raises(IllegalMove) as refusal:
            match.apply(seat, Raise(to), match.now)
        met["not reopened"] += "reopen" in refusal.value.message
    met["turns"] += 1

    if least and dice.random() < 0.35:
        to = dice.choice([least, least, most, dice.randint(least, min(most, 2 * least))])
        oracle.complete_bet_or_raise_to(to)
        return Raise(to)
    if owed and dice.random() < 0.25:
        oracle.fold()
        return Fold()
    oracle.check_or_call()
    return Call() if owed else Check()


@pytest.mark.filterwarnings("ignore:A card being dealt")
def test_every_bet_and_pot_agrees_with_pokerkit():
    met = Counter()
    for seed in range(HANDS):
        try:
            play_both(seed, met)
        except AssertionError as error:
            raise AssertionError(f"The hand with seed {seed} differs.") from error
    print(f"{HANDS:,} hands: {dict(met)}")
    assert all(met[case] for case in ("side pots", "split pots", "not reopened"))
