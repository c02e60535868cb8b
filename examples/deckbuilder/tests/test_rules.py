from deckbuilder import game
from deckbuilder.cards import ACTS, Heckler, Stagehand
from deckbuilder.moves import (
    Choose,
    Climb,
    EndTurn,
    Hire,
    PassTheHat,
    PutUpWithIt,
    SendStrongman,
    Stage,
)
from deckbuilder.table import LAST_NIGHT, Deck, names, take

from parlour import Rng
from parlour.bots import Search, choose
from parlour.testing import check, start

NAMES = {0: "Ada", 1: "Ben", 2: "Cy"}


def dealt(hand, *rivals, deck="", market="Fiddler Lion Clown Gossip Elephant"):
    """A match at the start of seat 1's turn, with these cards. The rivals sit on from its left.

    Every card comes from the box, or the invariant would object.
    """
    hands = [hand, *(rivals or ["Stagehand Stagehand Stagehand"])]
    match = start(game, seats=len(hands), seed=1)
    with match.rigged() as table:
        box = table.cards

        def cards(text):
            return [take(box, name) for name in text.split()]

        first, player = table.players[:2]
        for each, held in zip([player, *table.rivals(player)], hands, strict=True):
            each.hand, each.deck = cards(held), Deck([])
        # Seat 0 is about to pack up, and then draws the hand that it was given.
        first.hand, first.deck, first.coins = [], Deck(first.hand), 0
        player.deck = Deck(cards(deck))
        table.market = cards(f"Juggler {market}")  # The first leaves as seat 0's turn ends.
        table.hecklers = cards("Heckler")
        table.road, table.dismissed = Deck([]), box
    match.play(0, EndTurn())
    return match


def said(events):
    return [event.sentence(NAMES) for event in events]


def fans(match):
    return [player.fans for player in match.state.players]


def test_random_matches_show_no_fault():
    check(game, matches=1, steps=20)


def test_the_hat_pays_for_acts_and_what_is_left_buys_posters():
    match = dealt("Juggler Fiddler Stagehand Stagehand Heckler")
    match.play(1, Stage("Juggler"), PassTheHat())
    assert match.state.players[1].coins == 7
    match.play(1, Hire("Clown"))
    match.refuses(1, Hire("Gossip"))
    assert "Ben puts up posters, which win 1 fan." in said(match.play(1, EndTurn()))
    assert "Clown" in names(match.state.players[1].cards)
    assert names(match.state.market) == ["Elephant", "Fiddler", "Gossip", "Juggler", "Lion"]


def test_two_acts_a_night_and_a_fiddler_is_extra():
    match = dealt("Fiddler Elephant Elephant Elephant Stagehand", deck="Stagehand")
    match.play(1, Stage("Fiddler"), Stage("Elephant"), Stage("Elephant"))
    assert fans(match) == [0, 13]
    assert match.waiting == {1: "hire"}


def test_the_lion_dismisses_up_to_two_cards():
    match = dealt("Lion Heckler Heckler Stagehand Stagehand")
    match.play(1, Stage("Lion"))
    match.refuses(1, Choose(["Heckler", "Heckler", "Stagehand"]))
    match.play(1, Choose(["Heckler", "Heckler"]))
    assert Heckler() not in match.state.players[1].cards


def test_the_clown_makes_fun_of_stagehands_and_hecklers_only():
    match = dealt("Clown Heckler Stagehand Stagehand Lion")
    match.play(1, Stage("Clown"))
    match.refuses(1, Choose(["Lion"]))
    match.play(1, Choose(["Stagehand", "Heckler"]))
    assert fans(match) == [0, 3]


def test_the_magician_draws_three_and_must_discard_one():
    match = dealt("Magician", deck="Heckler Stagehand Lion Stagehand")
    match.play(1, Stage("Magician"))
    match.refuses(1, Choose([]))
    match.play(1, Choose(["Heckler"]))
    assert names(match.state.players[1].hand) == ["Lion", "Stagehand"]


def test_the_acrobat_falls_when_two_cards_are_alike():
    for height, won in [(3, 6), (4, 0)]:
        match = dealt("Acrobat Lion", deck="Stagehand Heckler Clown Stagehand")
        match.play(1, Stage("Acrobat"))
        match.refuses(1, Climb(5))
        match.play(1, Climb(height))
        assert fans(match) == [0, won]


def test_a_ringmaster_doubles_an_attack_and_a_strongman_stops_one_of_the_two():
    match = dealt("Ringmaster Gossip Lion", "Strongman Stagehand Stagehand Stagehand Stagehand")
    match.play(1, Stage("Ringmaster"), Choose(["Gossip"]))
    assert "Ada sends the Strongman to see off the Gossip." in said(match.play(0, SendStrongman()))
    match.restart()
    assert said(match.play(0, PutUpWithIt())) == ["Ada is landed with a Heckler."]
    assert fans(match) == [2, 4]
    assert match.waiting == {1: "stage"}


def test_nobody_can_tell_who_holds_a_strongman():
    def seen(card):
        match = dealt("Gossip Lion", f"{card} Stagehand Stagehand Stagehand Stagehand Heckler")
        with match.rigged() as table:  # Either way, seat 0 owns the same cards.
            other = "Clown" if card == "Strongman" else "Strongman"
            table.players[0].deck.face_down.append(take(table.dismissed, other))
        asked = match.play(1, Stage("Gossip")), match.waiting, match.view(1), match.view(None)
        assert (SendStrongman() in match.legal(0)) == (card == "Strongman")
        return asked, match.play(0, PutUpWithIt()), match.view(1)

    assert seen("Strongman") == seen("Clown")


def test_a_pickpocket_robs_only_the_unguarded_and_a_bot_can_think_meanwhile():
    four = "Stagehand Stagehand Stagehand Stagehand"
    match = dealt("Pickpocket Lion", f"Heckler {four}", f"Strongman {four} Heckler Heckler Lion")
    match.play(1, Stage("Pickpocket"))
    match.play(0, SendStrongman())
    match.play(2, PutUpWithIt())
    match.refuses(2, Choose(["Heckler"]))
    match.play(2, choose(Search(iterations=20), match.match, 2, seed=1))
    assert [len(player.hand) for player in match.state.players] == [5, 1, 3]


def test_the_night_is_played_out_and_a_tie_goes_to_the_later_seat():
    match = dealt("Elephant", "Elephant")
    with match.rigged() as table:
        table.players[1].fans = table.players[0].fans = 34
        table.players[0].fans += 6
    match.play(1, Stage("Elephant"))
    assert (match.result.winners, match.result.scores) == ([1], {0: 40, 1: 40})


def hiring(*wanted):
    """A player who hires the first of these that it can, and otherwise takes the greediest move."""

    def liking(move):
        match move:
            case Hire(act):
                return len(wanted) - wanted.index(act) if act in wanted else -1
            case Stage(name):
                return next(act.cost + 10 * act.acts for act in ACTS if act.name == name)
            case Choose(cards):
                return 3 * cards.count("Heckler") + 2 * cards.count(Stagehand().name) - len(cards)
            case Climb(height):
                return height == 2
        return move == SendStrongman()

    return lambda legal: max(legal, key=liking)


def played(players, seed):
    match, _ = game.start(seats=len(players), seed=seed)
    playout = match.playout(0, seed)
    while not playout.result:
        seat = playout.to_move
        playout.play(seat, players[seat](playout.legal(seat)))
    return playout


def test_a_mixed_show_beats_posters_alone_and_any_one_act():
    mixed = hiring(*(act.name for act in reversed(ACTS)))
    for narrow in [hiring(), *(hiring(act.name) for act in ACTS)]:
        assert sum(played([narrow, mixed], seed).result.winners == [1] for seed in range(7)) >= 4


def test_even_random_players_finish_and_every_event_has_its_sentence():
    match, _ = game.start(seats=4, seed=1)
    rng = Rng(1)
    while not match.result:
        seat = match.waiting[0].seat
        match, events = match.apply(seat, rng.choice(match.legal(seat)), match.now)
        assert all(event.sentence(NAMES | {3: "Di"}).endswith(".") for event in events)
    assert match.state.night <= LAST_NIGHT


def test_the_money_bot_hires_only_money_and_stops_near_the_end():
    def after_the_hat(market, fans=0):
        match = dealt("Juggler Stagehand Stagehand Stagehand", market=f"Clown Lion {market}")
        with match.rigged() as table:
            table.players[1].fans = fans
        match.play(1, Stage("Juggler"))
        return choose(game.bots["money"], match.match, 1)

    assert after_the_hat("Gossip Juggler Elephant") == Hire("Elephant")
    assert after_the_hat("Gossip Juggler Fiddler") == Hire("Juggler")
    assert after_the_hat("Gossip Lion Fiddler") == EndTurn()
    assert after_the_hat("Gossip Juggler Elephant", fans=35) == EndTurn()
