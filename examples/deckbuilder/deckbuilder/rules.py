"""Fairground, a deck-builder for two to four travelling shows."""

from parlour import Game, Result, ask, flow
from parlour.bots import Search

from .bots import at_a_glance, money
from .box import lay_table, no_card_is_made_or_lost
from .cards import Act
from .events import Hired, NightFell, PassedTheHat, PutUpPosters, counted
from .learning import ACTIONS, observation
from .lookahead import chances, reshuffle_unseen
from .moves import EndTurn, Hire, PassTheHat, Stage
from .table import (
    ACTS_A_NIGHT,
    FANS_TO_END,
    HAND_SIZE,
    LAST_NIGHT,
    POSTER_COST,
    Card,
    Player,
    Table,
    take,
)
from .view import view


@flow
async def play(table: Table) -> Result:
    """Every night is played out, so that all have had as many turns."""
    while table.night < LAST_NIGHT and all(each.fans < FANS_TO_END for each in table.players):
        table.night += 1
        table.emit(NightFell(table.night))
        for player in table.players:
            table.to_play = player.seat
            await take_turn(table, player)
    return score(table)


@flow
async def take_turn(table: Table, player: Player) -> None:
    # 1. Stage up to two acts from your hand, one after the other.
    player.acts_left = ACTS_A_NIGHT
    while player.acts_left and (act := await next_act(player)):
        player.acts_left -= 1
        player.stage.append(act)
        await act.perform(table, player)

    # 2. Pass the hat: the cards still in your hand bring a coin each.
    player.coins += sum(card.tip for card in player.hand)
    player.deck.discards += player.hand
    player.hand = []
    table.emit(PassedTheHat(player.seat, player.coins))

    # 3. Hire as many acts from the market as you like and can pay for.
    while hired := await next_hire(table, player):
        player.coins -= hired.cost
        player.deck.discards.append(hired)
        table.emit(Hired(player.seat, hired.name))

    # 4. What is left goes on posters, which win a fan each.
    if posters := player.coins // POSTER_COST:
        player.fans += posters
        table.emit(PutUpPosters(player.seat, posters))

    # 5. Pack up, and draw a new hand.
    player.deck.discards += player.stage
    player.stage, player.coins = [], 0
    table.draw(player, HAND_SIZE)

    # 6. The act that has waited longest leaves the market, and new ones fill it up.
    if table.market:
        table.road.discards.append(table.market.pop(0))
    table.fill_market()


@flow
async def next_act(player: Player) -> Act | None:
    if not (acts := {card.name: card for card in player.hand if isinstance(card, Act)}):
        return None
    move = await ask(
        "stage",
        player.seat,
        Stage | PassTheHat,
        options=lambda: [*map(Stage, sorted(acts)), PassTheHat()],
        prompt=f"Stage an act ({player.acts_left} left tonight), or pass the hat",
    )
    if isinstance(move, PassTheHat):
        return None
    player.hand.remove(acts[move.act])
    return acts[move.act]


@flow
async def next_hire(table: Table, player: Player) -> Card | None:
    if not (affordable := {card.name for card in table.market if card.cost <= player.coins}):
        return None
    move = await ask(
        "hire",
        player.seat,
        Hire | EndTurn,
        options=lambda: [*map(Hire, sorted(affordable)), EndTurn()],
        prompt=f"You have {player.coins} coins. Hire an act, or end your turn "
        f"and win {counted(player.coins // POSTER_COST, 'fan')} with posters",
    )
    return take(table.market, move.act) if isinstance(move, Hire) else None


def score(table: Table) -> Result:
    """The most fans win. A tie goes to whoever plays later."""
    winner = max(table.players, key=lambda player: (player.fans, player.seat))
    return Result([winner.seat], scores={player.seat: player.fans for player in table.players})


game = Game(
    "deckbuilder",
    title="Fairground",
    blurb="Hire acts, stage them and draw the crowd. A deck-builder, and a race to 40 fans.",
    seats=(2, 4),
    setup=lay_table,
    play=play,
    view=view,
    invariant=no_card_is_made_or_lost,
    undo=True,
    actions=ACTIONS,
    observation=observation,
    resample=reshuffle_unseen,
    evaluate=chances,
    rollout=at_a_glance,
    bots={"money": money, "hard": Search(timed=True)},
)
