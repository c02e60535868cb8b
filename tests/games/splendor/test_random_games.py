from collections import Counter
from itertools import combinations, combinations_with_replacement

import pytest

from parlour import IllegalMove
from parlour.games.splendor import game
from parlour.games.splendor.moves import (
    Buy,
    ChooseNoble,
    Discard,
    Pass,
    Reserve,
    ReserveTop,
    TakeThree,
    TakeTwo,
)
from parlour.games.splendor.pieces import CARDS, COLORS, NOBLES, TIERS, TOKENS
from tests.games.splendor.helpers import asked, pieces, play, random_positions

EVERY_MOVE = [
    *(TakeThree(colors) for count in range(5) for colors in combinations(COLORS, count)),
    *map(TakeTwo, COLORS),
    *map(Reserve, CARDS),
    *map(ReserveTop, TIERS),
    *map(Buy, CARDS),
    Pass(),
    *(Discard(each) for count in range(4) for each in combinations_with_replacement(TOKENS, count)),
    *map(ChooseNoble, NOBLES),
]


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("seed", range(4))
def test_pieces_are_conserved_and_totals_agree_with_them(seats, seed):
    at_first = pieces(game.start(seats, seed=seed)[0].state)
    assert at_first[1] == list(range(90))
    for match in random_positions(seats, seed):
        assert pieces(match.state) == at_first
        assert min(match.state.bank.values()) >= 0
        for player in match.state.players:
            cards = [CARDS[card] for card in player.cards]
            assert +Counter(player.bonuses) == Counter(card.bonus for card in cards)
            assert player.points == sum(card.points for card in cards) + 3 * len(player.nobles)
            assert min(player.tokens.values()) >= 0
            discarding = match.result is None and asked(match) == (player.seat, "discard")
            assert (player.token_count > 10) == discarding


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_listed_move_is_accepted(seats):
    for match in random_positions(seats, seed="listed"):
        for request in match.waiting:
            assert match.legal(request.seat)
            for each in match.legal(request.seat):
                assert play(match, each).seq == match.seq + 1


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_no_other_move_is_accepted(seats):
    for match in list(random_positions(seats, seed="unlisted"))[:-1:7]:
        for each in set(EVERY_MOVE) - set(match.legal(asked(match)[0])):
            with pytest.raises(IllegalMove):
                play(match, each)
