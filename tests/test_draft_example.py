from parlour.testing import check, start

RULES = "examples/draft.py"
STAND = {"type": "stand"}


def dealt():
    match = start(RULES, seats=2)
    with match.rigged() as draft:
        draft.players[0].pack[:] = range(1, 7)
        draft.players[1].pack[:] = range(7, 13)
        draft.deck[:] = range(13, 25)
    return match


def take(*cards):
    return [{"type": "take", "card": card} for card in cards]


def test_one_player_finishes_before_the_other_has_begun():
    match = dealt()
    match.play(0, *take(6, 5, 4))
    assert match.waiting == {0: "swap", 1: "take"}
    match.play(0, {"type": "swap", "card": 4})
    match.restart()
    assert (match.waiting, match.result) == ({1: "take"}, None)
    match.refuses(0, STAND, "not_your_turn")
    match.play(1, *take(12, 11, 10), STAND)
    assert list(match.result.winners) == [0]  # 6 + 5 + 24 against 33.


def test_each_player_has_their_own_clock():
    match = dealt()
    match.wait(15)
    match.play(0, *take(6))
    match.wait(15)
    assert [match.view(seat)["you"]["team"] for seat in (0, 1)] == [[6], [7]]


def test_it_passes_the_check():
    assert not check(RULES, matches=10).faults
