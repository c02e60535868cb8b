"""A playtest has bots play many matches of a game, and reports on its balance.

[Playtests](playtests.md) explains the report, and the command `parlour playtest`.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from parlour.bots import Bot
from parlour.engine import Record
from parlour.kit.playtesting.batches import script_of
from parlour.kit.playtesting.page import page_of
from parlour.kit.playtesting.plan import Count
from parlour.kit.playtesting.planning import Named, plan_for
from parlour.kit.playtesting.report import report_of
from parlour.kit.playtesting.running import play
from parlour.kit.playtesting.sources import CannotPlaytest
from parlour.kit.playtesting.tally import Tallies

__all__ = ["CannotPlaytest", "as_html", "record", "run"]


def run(
    game: Named,
    *,
    games: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    bots: Sequence[str | Bot] = (),
    seats: int | None = None,
    options: object = None,
    house: object = None,
    teams: Mapping[str, int] | None = None,
    seed: int = 0,
    vary: Mapping[str, Sequence[object]] | None = None,
    against: Named | None = None,
    count: Count | None = None,
    skill: bool = True,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Runs a playtest, and returns the report that `parlour playtest --json` prints, as a dict.

    >>> report = run("tictactoe", games=300)
    >>> [finding["kind"] for finding in report["runs"][0]["findings"]][:1]
    ['seat_advantage']

    Args:
        game: A `Game`, an installed game's name, or a path. Workers load the rules from their file,
            so a `Game` that is no global of an imported module is played in this process.
        games: How many to play under each variant. By default, about a minute's worth at most.
        executor: Any `concurrent.futures.Executor` to play on. It is left open.
        workers: How many processes play, by default one for each core. With an `executor`, it says
            how many that has, and four jobs are kept in flight for each.
        bots: Names or functions. One plays every seat, and several rotate through the seats.
        seats: How many seats to deal. By default the fewest, but two where the game allows it.
        options: What the players choose.
        house: What the server supplies. By default the game's `provider` makes it for each match.
        teams: Each team's size, as in `{"Red": 3, "Blue": 2}`.
        seed: The same seed gives the same report, on any workers.
        vary: One option and its values, as in `{"target": [10, 15]}`. Each value gets a run.
        against: Another copy of the rules, which gets the last run.
        count: `count(events)` is given a match's `Event`s, and returns numbers by name. The report
            has the mean of each.
        skill: Whether to play a stronger bot against random play as well.
        progress: `progress(done, total)` is called as matches finish.
    """
    plan, rules = plan_for(
        game,
        games=games,
        bots=bots,
        seats=seats,
        options=options,
        house=house,
        teams=teams,
        seed=seed,
        vary=vary,
        against=against,
        count=count,
        skill=skill,
    )
    tallies = Tallies(len(rules))
    play(plan, tallies, executor, workers, progress)
    return report_of(plan, rules, tallies)


def record(game: Named, index: int, **terms: Any) -> Record:
    """Plays the match of this index again, and returns its `Record`.

    The keywords are those of `run` that the match was played with: `seed`, `bots`, `seats`,
    `options`, `house` and `teams`. If the match fails, so does the record's last step.

    >>> from parlour import find_game
    >>> typical = run("tictactoe", games=100, seed=7)["runs"][0]["matches"][0]
    >>> *_, (end, _) = record("tictactoe", typical["index"], seed=7).replay(find_game("tictactoe"))
    >>> end.seq - 1 == typical["value"]
    True
    """
    plan, (rules, *_) = plan_for(game, **{**terms, "skill": False})
    return script_of(plan, index).as_record(rules)


def as_html(report: Mapping[str, Any]) -> str:
    """Returns a report as one page of charts, which needs no network and no other file."""
    return page_of(report)
