"""Version 1 of the rules, under which tables that began before version 2 play on and replay.

Here the button moves on and the blinds follow it, and whoever leaves a hand folds in their turn.
What this module does must never change, and nor must what it borrows from the others:
`tests/test_first_edition.py` replays a match to make sure. The rules to read are in `rules.py`.
"""

from itertools import cycle

from parlour import Anytime, Deal, Game, Move, ask, flow, until

from . import dealer, seating
from .betting import act, actions, gather_bets, judge, must_act, post
from .lookahead import deal_unseen, price_the_move, prospects
from .moves import Action, Fold, Rebuy, SitOut, TimeOut
from .table import CHAIRS, Options, Player, Table, nothing_is_made_or_lost
from .view import view

STREETS = (("flop", 3), ("turn", 1), ("river", 1))
SECONDS_TO_REBUY = 15


def open_table(deal: Deal[Options]) -> Table:
    players = [Player(seat, seat, deal.options.buy_in) for seat in range(deal.seats)]
    return Table(deal.options, players, chips=deal.options.buy_in * deal.seats)


def sit_down(table: Table, seat: int) -> None:
    seating.sit_down(table, seat)
    table.player(seat).owes_blind = False


def get_up(table: Table, seat: int) -> None:
    player = table.player(seat)
    player.leaving = True
    if not table.in_hand(player):
        seating.cash_out(table, player)


def grant(table: Table, seat: int, request: seating.Request) -> None:
    seating.grant(table, seat, request)
    if isinstance(request, Rebuy):
        player = table.player(seat)
        player.out_since, player.timeouts = None, 0


def deal(table: Table, players: list[Player]) -> None:
    button = min(players, key=lambda each: (each.chair - table.button - 1) % CHAIRS)
    table.button = button.chair
    dealer.deal(table, players)


@flow
async def play(table: Table) -> None:
    """Hands are dealt for as long as two can play. The table closes when the last has gone."""
    while table.players:
        if len(seating.ready(table)) >= 2:
            await play_hand(table)
            await offer_rebuys(table)
            dealer.clear(table)
        else:
            await wait_for_players(table)
        for player in list(table.players):
            if seating.time_left(table, player).total_seconds() <= 0:
                seating.cash_out(table, player)


@flow
async def play_hand(table: Table) -> None:
    # 1. The two on the button's left post the blinds. Heads up, the button posts the small one.
    deal(table, seating.ready(table))
    small, big = table.dealt_in[:2] if len(table.dealt_in) > 2 else table.dealt_in[::-1]
    post(table, small, table.options.big_blind // 2)
    post(table, big, table.options.big_blind)

    # 2. The first round of betting starts on the big blind's left.
    await betting_round(table, after=big).named("preflop")

    # 3. A round follows the flop, the turn and the river, and starts on the button's left.
    #    If no more can be bet, the rest is dealt with the hands face up.
    for street, cards in STREETS:
        if len(table.live) == 1:
            break
        if len(table.with_chips) < 2:
            dealer.turn_up(table)
            await pause(table, table.options.pause / 2).named("all in")
        dealer.lay_out(table, street, cards)
        await betting_round(table, after=table.dealt_in[-1]).named("street")

    # 4. The best hand wins each pot. Whoever is left alone wins without showing.
    if len(table.live) > 1:
        dealer.turn_up(table)
    dealer.award(table)
    for player in list(table.players):
        if player.leaving:
            seating.cash_out(table, player)
    await pause(table, table.options.pause * (1.5 if table.face_up else 0.5)).named("result")


@flow
async def betting_round(table: Table, after: Player) -> None:
    """The turn goes round until everyone has folded, matched the highest bet or gone all in."""
    start = table.dealt_in.index(after) + 1
    for player in cycle(table.dealt_in[start:] + table.dealt_in[:start]):
        if must_act(table, player):
            await take_turn(table, player)
        elif not any(must_act(table, other) for other in table.dealt_in):
            break
    gather_bets(table)


@flow
async def take_turn(table: Table, player: Player) -> None:
    table.to_act = player.seat
    action = await ask(
        "action",
        player.seat,
        Action,
        options=lambda: actions(table, player),
        check=lambda action: judge(table, player, action),
        unless=lambda: player.leaving,
    )
    table.to_act = None
    act(table, player, action or Fold())
    price_the_move(table, player)

    player.timeouts = player.timeouts + 1 if isinstance(action, TimeOut) else 0
    if player.leaving:
        seating.cash_out(table, player)
    elif player.timeouts >= seating.MOST_TIMEOUTS:
        seating.sit_out(table, player)


@flow
async def offer_rebuys(table: Table) -> None:
    """Whoever has less than a big blind buys more chips, or sits out."""
    for player in list(table.players):
        if seating.is_short(table, player) and not player.out_since:
            await offer_rebuy(table, player)


@flow
async def offer_rebuy(table: Table, player: Player) -> None:
    table.to_act = player.seat
    answer = None
    if not player.leaving:
        answer = await ask(
            "rebuy",
            player.seat,
            Rebuy | SitOut,
            options=lambda: [Rebuy()],  # A bot would never come back from sitting out.
            check=lambda answer: True,
            prompt="Buy more chips?",
            timeout=SECONDS_TO_REBUY,
            unless=lambda: player.leaving,
        )
    table.to_act = None
    if not player.leaving:
        grant(table, player.seat, answer or SitOut())


@flow
async def wait_for_players(table: Table) -> None:
    """Until two are ready, or it is time to see whether someone has lost their chair."""
    out = seating.sitting_out(table)
    await until(
        "players",
        lambda: (
            not table.players or len(seating.ready(table)) >= 2 or seating.sitting_out(table) != out
        ),
        timeout=min((seating.time_left(table, player) for player in out), default=None),
    )


@flow
async def pause(table: Table, seconds: float) -> None:
    if seconds:
        await until("pause", lambda: not table.players, timeout=seconds)


def on_timeout(table: Table, seat: int) -> Move:
    return SitOut() if table.wins else TimeOut()


game = Game(
    "holdem",
    seats=(2, CHAIRS),
    options=Options,
    stake=lambda options: options.buy_in,
    zero_sum=True,
    setup=open_table,
    play=play,
    anytime=[
        Anytime(seating.Request, grant, options=seating.requests, check=seating.judge_request)
    ],
    join=sit_down,
    leave=get_up,
    resign=seating.break_up,
    on_timeout=on_timeout,
    view=view,
    invariant=nothing_is_made_or_lost,
    resample=deal_unseen,
    evaluate=prospects,
    rated=False,
)
