"""Splendor, for two to four gem merchants."""

from pathlib import Path

from parlour import Game, Result, ask, flow
from parlour.games.splendor.bots import BOTS, at_a_glance
from parlour.games.splendor.learning import ACTIONS, observation
from parlour.games.splendor.legality import JUDGES, actions, discards, judge_discard
from parlour.games.splendor.lookahead import chances, reshuffle_unseen
from parlour.games.splendor.moves import (
    Action,
    Buy,
    ChooseNoble,
    Discard,
    Pass,
    Passed,
    Reserve,
    ReserveTop,
    TakeThree,
    TakeTwo,
)
from parlour.games.splendor.pieces import MOST_TOKENS, POINTS_TO_END
from parlour.games.splendor.setup import House, Options, lay_table
from parlour.games.splendor.table import Player, Table
from parlour.games.splendor.view import view


@flow
async def play(table: Table) -> Result:
    """Once someone has 15 points the round is played out, so that all have had as many turns."""
    passes_in_a_row = 0
    while all(player.points < POINTS_TO_END for player in table.players):
        table.round += 1
        for player in table.players:
            action = await take_turn(table, player)
            passes_in_a_row = passes_in_a_row + 1 if isinstance(action, Pass) else 0
            if passes_in_a_row == len(table.players):
                return score(table)
    return score(table)


@flow
async def take_turn(table: Table, player: Player) -> Action:
    # 1. Do one thing.
    action = await ask(
        "action",
        player.seat,
        Action,
        options=lambda: actions(table, player),
        check=lambda move: JUDGES[type(move)](table, player, move),
        prechecked=True,
    )
    match action:
        case TakeThree(colors):
            table.take(player, colors)
        case TakeTwo(color):
            table.take(player, (color, color))
        case Reserve(card):
            table.reserve(player, card)
        case ReserveTop(tier):
            table.reserve_top(player, tier)
        case Buy(card, gold_for):
            table.buy(player, card, gold_for)
        case Pass():
            table.announce(Passed(player.seat))

    # 2. With more than ten tokens, give some back.
    if player.token_count > MOST_TOKENS:
        discard = await ask(
            "discard",
            player.seat,
            Discard,
            options=lambda: discards(player),
            check=lambda move: judge_discard(player, move),
            prechecked=True,
        )
        table.discard(player, discard.tokens)

    # 3. A noble whose needs are met must visit. If there are several, choose one.
    nobles = [noble for noble in table.nobles if player.attracts(noble)]
    if len(nobles) > 1:
        choice = await ask(
            "noble", player.seat, ChooseNoble, options=lambda: map(ChooseNoble, nobles)
        )
        table.visit(player, choice.noble)
    elif nobles:
        table.visit(player, nobles[0])

    return action


def score(table: Table) -> Result:
    """The most points win, then the fewest cards bought. A full tie is shared."""
    merits = {player.seat: (player.points, -len(player.cards)) for player in table.players}
    best_first = sorted(merits.values(), reverse=True)
    places = {seat: best_first.index(merit) + 1 for seat, merit in merits.items()}
    winners = [seat for seat, place in places.items() if place == 1]
    scores = {player.seat: player.points for player in table.players}
    return Result(winners=winners, scores=scores, places=places)


game = Game(
    "splendor",
    seats=(2, 4),
    options=Options,
    house=House,
    setup=lay_table,
    play=play,
    view=view,
    undo=True,
    resample=reshuffle_unseen,
    evaluate=chances,
    rollout=at_a_glance,
    bots=BOTS,
    actions=ACTIONS,
    observation=observation,
    blurb="Gather gems, buy mines and court nobles. A race to 15 points, with friends or bots.",
    board=Path(__file__).with_name("board.html"),
    open_record=True,
)
