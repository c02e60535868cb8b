"""How strong `search` is, against the marks that it should reach.

Run `python benchmarks/bots.py`. It exits 1 if a mark is missed.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from parlour import Move, find_game
from parlour.bots import Turn, find_bot
from parlour.bots.arena import Outcome, play_game, tally
from parlour.games.splendor.moves import Buy, Discard, TakeThree, TakeTwo
from parlour.games.splendor.pieces import CARDS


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


# The game, the opponent, how many games, and the least share to win (None: lose no game).
CONTESTS = [
    ("tictactoe", "random", 200, None),
    ("splendor", "random", 60, 0.95),
    ("splendor", "greedy", 80, 0.60),
]


def play_one(game: str, opponent: str, seed: int, number: int) -> Outcome:
    rival = greedy if opponent == "greedy" else find_bot(opponent)
    return play_game(find_game(game), [find_bot("search"), rival], number, seed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="play this many in each contest")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    args = parser.parse_args()

    missed = False
    print("| Game | Opponent | Won | Drawn | Lost | Wins, 95% interval | Longest move | Mark |")
    print("|---|---|---|---|---|---|---|---|")
    with ProcessPoolExecutor(args.workers) as pool:
        for game, opponent, games, least in CONTESTS:
            numbers = range(args.games or games)
            score = tally(pool.map(partial(play_one, game, opponent, args.seed), numbers))
            (won, lost), (low, high) = score.wins, score.intervals[0]
            met = lost == 0 if least is None else won >= least * score.games
            mark = "no loss" if least is None else f"{least:.0%}"
            print(
                f"| {game} | {opponent} | {won} | {score.draws} | {lost} | {low:.0%} to {high:.0%} "
                f"| {score.longest_thought[0]:.2f} s | {mark}: {'met' if met else 'MISSED'} |",
                flush=True,
            )
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
