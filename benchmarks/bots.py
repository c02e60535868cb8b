"""How strong the bots are, against the marks that they should reach.

Run `python -m benchmarks bots`. It exits 1 if a mark is missed. A search's second is counted in
processor time, so a busy machine makes the run longer and not the bots weaker.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from parlour import Game, Move, find_game
from parlour.bots import Bot, Search, Turn, find_bot
from parlour.bots.arena import GamePlayed, play_game, tally
from parlour.games.splendor.moves import Buy, Discard, TakeThree, TakeTwo
from parlour.games.splendor.pieces import CARDS

DECKBUILDER = Path(__file__).parents[1] / "examples/deckbuilder"


def greedy(turn: Turn) -> Move:
    """Buys its best card when it can, and otherwise gathers tokens for the nearest one."""
    if buys := [move for move in turn.legal if isinstance(move, Buy)]:
        return max(buys, key=lambda buy: (CARDS[buy.card].points, CARDS[buy.card].tier))
    me = turn.view["players"][turn.seat]

    def promise(move: Move) -> tuple[int, int]:
        tokens = Counter(me["tokens"])
        match move:
            case TakeThree(colors):
                tokens.update(colors)
            case TakeTwo(color):
                tokens[color] += 2
            case Discard(given_back):
                tokens.subtract(given_back)
        means = tokens + Counter(me["bonuses"])
        lacking = [(Counter(CARDS[int(card)].cost) - means).total() for card in turn.view["prices"]]
        return tokens["gold"] - min(lacking, default=0), tokens.total()

    return max(turn.rng.shuffled(turn.legal), key=promise)


class Contest(NamedTuple):
    game: str
    bot: str
    opponent: str
    games: int
    least: float | None
    """The share of the games that the bot must win. With None, it must lose none."""


CONTESTS = {
    "tictactoe": Contest("tictactoe", "search", "random", 200, None),
    "random": Contest("splendor", "search", "random", 20, 0.95),
    "greedy": Contest("splendor", "search", "greedy", 40, 0.60),
    "easy": Contest("splendor", "easy", "random", 100, 0.90),
    "normal": Contest("splendor", "normal", "easy", 100, 0.60),
    "hard": Contest("splendor", "hard", "normal", 12, 0.60),
    "money": Contest("deckbuilder", "search", "money", 40, 0.50),
    "timed-money": Contest("deckbuilder", "timed-search", "money", 20, 0.50),
}
OPPONENTS = {"greedy": greedy}


@cache
def game_called(name: str) -> Game[Any]:
    return find_game(str(DECKBUILDER) if name == "deckbuilder" else name)


def bot_called(name: str, game: Game[Any]) -> Bot:
    bot = OPPONENTS.get(name) or find_bot(name, game)
    return replace(bot, clock=time.process_time) if isinstance(bot, Search) else bot


def play_one(contest: Contest, seed: int, number: int) -> GamePlayed:
    game = game_called(contest.game)
    bots = [bot_called(name, game) for name in (contest.bot, contest.opponent)]
    outcome = play_game(game, bots, number, seed)
    sign = "+" if outcome.winners == [0] else "-" if outcome.winners == [1] else "="
    print(sign, end="", file=sys.stderr, flush=True)  # A contest may take a quarter of an hour.
    return outcome


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks bots", description=__doc__)
    parser.add_argument("--only", action="append", choices=CONTESTS, help="play this contest")
    parser.add_argument("--games", type=int, help="play this many in each contest")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    args = parser.parse_args(argv)

    missed = False
    print("| Game | Bot | Opponent | Won | Drawn | Lost | Wins, 95% interval | Mark |")
    print("|---|---|---|---|---|---|---|---|", flush=True)
    with ProcessPoolExecutor(args.workers) as pool:
        for contest in map(CONTESTS.__getitem__, args.only or CONTESTS):
            game, bot, opponent, games, least = contest
            numbers = range(args.games or games)
            score = tally(pool.map(partial(play_one, contest, args.seed), numbers))
            (won, lost), (low, high) = score.wins, score.intervals[0]
            met = lost == 0 if least is None else won >= least * score.games
            mark = "no loss" if least is None else f"{least:.0%}"
            print(file=sys.stderr)
            print(
                f"| {game} | {bot} | {opponent} | {won} | {score.draws} | {lost} "
                f"| {low:.0%} to {high:.0%} | {mark}: {'met' if met else 'MISSED'} |",
                flush=True,
            )
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
