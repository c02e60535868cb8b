"""Seven small games, which between them use all that a table offers. Each ends by itself."""

from typing import Any

from msgspec import Struct

from parlour import Anytime, Deal, Game, Move, Result, State, Teams, ask, ask_all, flow
from parlour.engine import watchdog


class Options(Struct, frozen=True):
    stake: int = 0
    rounds: int = 5
    seconds: int | None = None
    """The rules' own limit for each wait."""
    clock: float | None = None
    """This sets the table's clock, for a quick match."""
    twist: bool = False
    """This changes how `pot` and `golf` end."""


class Pick(Move):
    number: int


class Write(Move):
    text: str


class Scribble(Move):
    text: str


class Finish(Move):
    pass


class Tally(State):
    options: Options
    scores: dict[int, int]
    """At the cash table, these are the stacks."""
    turns: int = 0
    absent: list[int] = []
    """The seats that are away, or that leave the cash table after their turn."""
    cashed: dict[int, int] = {}
    """What each seat that has left the cash table won or lost."""
    bought: dict[int, int] = {}
    """The chips that each seat has bought at the cash table, after its first stake."""
    payer: int | None = None
    """The seat whose turn it is at the cash table."""
    texts: dict[int, str] = {}
    teams: list[list[int]] = []


PICKS = [Pick(1), Pick(2), Pick(3)]
BLINDING, ENDLESS = "blinding", "endless"
"""After a `Scribble` of one of these, its writer's view raises or has to be interrupted."""


def deal_in(deal: Deal[Options, None]) -> Tally:
    return Tally(deal.options, dict.fromkeys(range(deal.seats), 0), teams=[*deal.teams.values()])


def see(tally: Tally, seat: int | None) -> dict[str, Any]:
    if tally.texts.get(seat) == BLINDING:
        raise KeyError
    if tally.texts.get(seat) == ENDLESS:
        raise watchdog.Runaway
    return {"turns": tally.turns}


def holders_of(scores: dict[int, int], best: int | None) -> list[int]:
    """Gives the seats with that score. If several seats are all level, nobody wins."""
    seats = [seat for seat, score in scores.items() if score == best]
    return [] if len(seats) == len(scores) > 1 else seats


def highest_wins(tally: Tally, *_: object) -> Result:
    winners = holders_of(tally.scores, max(tally.scores.values(), default=None))
    return Result(winners, scores=tally.scores)


@flow
async def take_turns(tally: Tally) -> None:
    while tally.turns < tally.options.rounds * len(tally.scores):
        seat = tally.turns % len(tally.scores)
        pick = await ask("pick", seat, Pick, options=PICKS, timeout=tally.options.seconds)
        tally.scores[seat] += pick.number // 2 if pick else 0
        tally.turns += 1


@flow
async def play_pot(tally: Tally) -> Result:
    """The winners share the pot, less a rake. With the twist, the house pays each a prize."""
    await take_turns(tally)
    winners, stake = highest_wins(tally).winners, tally.options.stake
    if not winners:
        return Result([], dict.fromkeys(tally.scores, stake), scores=tally.scores)
    chips = stake * len(tally.scores)
    rake = chips // 10
    share = 3 * chips if tally.options.twist else (chips - rake) // len(winners)
    return Result(winners, dict.fromkeys(winners, share), rake, tally.scores)


@flow
async def play_sides(tally: Tally) -> Result:
    """The team of the highest scorer wins, and its members share the pot."""
    await take_turns(tally)
    best, stake = max(tally.scores, key=tally.scores.__getitem__), tally.options.stake
    winners = next(seats for seats in tally.teams if best in seats)
    share, rake = divmod(stake * len(tally.scores), len(winners))
    return Result(winners, dict.fromkeys(winners, share), rake, tally.scores)


@flow
async def play_golf(tally: Tally) -> Result:
    """The lowest score wins. With the twist, the rules do not say who came second."""
    await take_turns(tally)
    if tally.options.twist:
        return Result(holders_of(tally.scores, min(tally.scores.values())), scores=tally.scores)
    return Result(scores=tally.scores, places={n: score + 1 for n, score in tally.scores.items()})


@flow
async def play_cash(tally: Tally) -> Result:
    """Each seat in turn pays the next. A seat that picks 3 buys more chips first."""
    stacks, stake = tally.scores, tally.options.stake
    while tally.turns < 3 * tally.options.rounds and len(stacks) > 1:
        seat = tally.payer = [*stacks][tally.turns % len(stacks)]
        pick = await ask("pick", seat, Pick, options=PICKS, timeout=tally.options.seconds)
        if pick and pick.number == 3:
            tally.raise_stake(seat, stake)
            tally.bought[seat] = tally.bought.get(seat, 0) + stake
            stacks[seat] += stake
        chips = min(stacks[seat], 7 * pick.number if pick else 1)
        stacks[seat] -= chips
        stacks[[*stacks][(tally.turns + 1) % len(stacks)]] += chips
        tally.turns, tally.payer = tally.turns + 1, None
        if seat in tally.absent:
            cash_out(tally, seat)
    return Result(payouts=stacks)


def net_of(tally: Tally, seat: int) -> int:
    """Gives what a seat of the cash table has won, by the rules' own count."""
    if seat in tally.cashed:
        return tally.cashed[seat]
    return tally.scores[seat] - tally.options.stake - tally.bought.get(seat, 0)


def cash_out(tally: Tally, seat: int) -> None:
    if seat == tally.payer:
        tally.absent.append(seat)  # It must pay first.
    else:
        tally.cashed[seat] = net_of(tally, seat)
        tally.cash_out(seat, tally.scores.pop(seat))


@flow
async def play_party(tally: Tally) -> Result:
    while tally.turns < tally.options.rounds:
        here = [seat for seat in tally.seats_in_play if seat not in tally.absent]
        picks = await ask_all("pick", here, Pick, options=PICKS, timeout=tally.options.seconds)
        for seat in tally.seats_in_play:
            tally.scores[seat] += picks[seat].number if seat in picks else 0
        tally.turns += 1
    return highest_wins(tally)


def note_away(tally: Tally, seat: int, is_away: bool) -> None:
    tally.absent = [each for each in tally.absent if each != seat] + [seat] * is_away


def see_out(tally: Tally, seat: int) -> Result | None:
    tally.unseat(seat)
    return highest_wins(tally) if len(tally.seats_in_play) < 2 else None


def party_chat(tally: Tally, seat: int) -> dict[str, list[int] | None]:
    """Besides the whole table, the odd seats can talk among themselves, and so can the even."""
    return {"table": None, "side": [each for each in tally.seats_in_play if each % 2 == seat % 2]}


@flow
async def play_plot(tally: Tally) -> Result:
    """A seat picks twice, so that it can undo the first. Then the others answer in secret."""
    while tally.turns < 2 * tally.options.rounds:
        seat = tally.turns // 2 % len(tally.scores)
        pick = await ask("pick", seat, Pick, options=PICKS, timeout=tally.options.seconds)
        tally.scores[seat] += pick.number if pick else 0
        tally.turns += 1
        if tally.turns % 2 == 0:
            others = [each for each in tally.scores if each != seat]
            answers = await ask_all("answer", others, Pick, options=PICKS, secret=True)
            for other, answer in answers.items():
                tally.scores[other] += answer.number
    return highest_wins(tally)


@flow
async def play_captions(tally: Tally) -> Result:
    """The moves are free text, so no bot and no clock can make one."""
    while tally.turns < tally.options.rounds:
        written = await ask_all("write", tally.seats_in_play, Write, timeout=tally.options.seconds)
        for seat, caption in written.items():
            tally.scores[seat] += len(caption.text)
        tally.turns += 1
    return highest_wins(tally)


def scribble(tally: Tally, seat: int, move: Scribble) -> None:
    tally.texts[seat] = move.text


def _game(name: str, play: Any, **more: Any) -> Game[Any]:
    usual = {"seats": (1, 5), "options": Options, "setup": deal_in, "view": see}
    # A real search depends on the machine's speed. This stand-in does not, and it often wins.
    return Game(name, play=play, bots={"search": lambda turn: Pick(3)}, **usual | more)


pot = _game("pot", play_pot, stake=lambda options: options.stake)
golf = _game("golf", play_golf)
cash = _game(
    "cash",
    play_cash,
    seats=(2, 5),
    stake=lambda options: options.stake,
    setup=lambda deal: Tally(deal.options, dict.fromkeys(range(deal.seats), deal.options.stake)),
    join=lambda tally, seat: tally.scores.update({seat: tally.options.stake}),
    leave=cash_out,
    zero_sum=True,
)
party = _game(
    "party",
    play_party,
    seats=(2, 5),
    join=lambda tally, seat: tally.scores.update({seat: 0}),
    leave=see_out,
    away=note_away,
    anytime=[Anytime(Finish, highest_wins, host=True)],
    chat=party_chat,
)
plot = _game("plot", play_plot, seats=(2, 4), undo=True)
captions = _game("captions", play_captions, seats=(2, 4), anytime=[Anytime(Scribble, scribble)])
sides = _game(
    "sides",
    play_sides,
    seats=(2, 5),
    stake=lambda options: options.stake,
    teams=Teams("Red", "Blue", size=(1, 3), roles=["Captain"]),
)

GAMES = {game.name: game for game in (pot, golf, cash, party, plot, captions, sides)}
