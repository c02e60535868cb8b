"""Plays a batch of matches and counts them. This is what a worker runs."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from threading import Lock
from typing import Any

from parlour.bots import Bot
from parlour.bots.arena import LONGEST_GAME, BotFault
from parlour.engine import Game, Match, as_plain_data, standings_of, tag_of, watchdog
from parlour.kit.playtesting.choices import Choices
from parlour.kit.playtesting.leads import TENTHS, Look, is_watched, look_at, story_of
from parlour.kit.playtesting.plan import Job, Plan, Series, Variant
from parlour.kit.playtesting.players import bot_for
from parlour.kit.playtesting.playing import BOT_SECONDS, Table, sides_of
from parlour.kit.playtesting.sources import Source
from parlour.kit.playtesting.tally import Batch, Crash
from parlour.kit.testing.faults import Fault, fault_for
from parlour.kit.testing.script import Script, Setup
from parlour.kit.testing.setups import find_setup

_FAILURES = Exception, SystemExit, watchdog.Runaway
_loading = Lock()

Outcome = tuple[str, frozenset[int], float | None]
"""How a match ended, the seats that won it, and the margin."""


def play_job(plan: Plan, job: Job) -> list[Batch]:
    """Plays a job's matches under each variant."""
    return [Session(plan, variant, job.series).play(job.indexes) for variant in plan.variants]


def script_of(plan: Plan, index: int, run: int = 0, series: Series = "main") -> Script:
    """Plays one match again, and gives its steps. If it fails, its last step is at fault."""
    return Session(plan, plan.variants[run], series).script(index)


@lru_cache(maxsize=32)
def _game_at(source: Source) -> Game[Any]:
    return source.load()


@lru_cache(maxsize=64)
def _named_bot(name: str, source: Source, original: Source) -> Bot:
    return bot_for(name, _game_at(source), _game_at(original))


class Session:
    """A `Session` plays matches of one series under one variant."""

    def __init__(self, plan: Plan, variant: Variant, series: Series) -> None:
        self._plan, self._variant, self._series = plan, variant, series
        lineup = plan.bots
        with _loading:
            first = plan.variants[0].source
            original, game = _game_at(first), _game_at(variant.source)
            if series == "skill":
                sides = len(game.teams.names) if game.teams else variant.wishes.seats or 1
                lineup = (plan.stronger, *["random"] * max(sides - 1, 1))
            self._bots = [
                _named_bot(each, variant.source, first)
                if isinstance(each, str)
                else bot_for(each, game, original)
                for each in lineup
            ]
        self._game, self._choices, self._batch = game, Choices(), Batch()
        self.table = Table(game, self._bots, self._choices.numbering, series == "trials")
        self._patience = 0 if all(bot == "random" for bot in lineup) else BOT_SECONDS
        self._sides: list[list[int]] = []
        self._outcomes: dict[tuple[int, ...], Outcome] = {}
        self._ends: Counter[tuple[str, frozenset[int], int, type, type]] = Counter()
        self._events: Counter[type] = Counter()

    def setup(self, index: int) -> Setup:
        """Every series and variant deals the match of one index from the same seed."""
        wishes, seed = self._variant.wishes, f"{self._plan.seed} {index}"
        if self._variant.deals_a_house:
            return find_setup(self._game, wishes, seed, vary=False)
        return Setup(seed, wishes.seats, wishes.options, wishes.house, wishes.teams)

    def script(self, index: int, look: Any = None) -> Script:
        script = Script(Setup(f"{self._plan.seed} {index}"), [])
        self.table.steps = script.steps
        with suppress(*_FAILURES), watchdog.watched(extra_patience=self._patience):
            script.setup = self.setup(index)
            self.table.play(script.setup.deal(self._game), self._seed(index), index, look)
        return script

    def play(self, indexes: range) -> Batch:
        with watchdog.watched(extra_patience=self._patience):
            for index in indexes:
                try:
                    self._play(index)
                except _FAILURES as error:
                    self._note_crash(error, index)
        return self._close(len(indexes))

    def _seed(self, index: int) -> str:
        return f"{self._series} {self._plan.seed} {index}"

    def _play(self, index: int) -> None:
        table, batch, game = self.table, self._batch, self._game
        position = self.setup(index).deal(game)
        if not self._sides:
            self._sides = sides_of(position.match)
            batch.teams, batch.seats = position.match.teams, position.match.next_seat
        looks: list[Look] = []
        is_main, sides, look = self._series == "main", self._sides, None
        if game.evaluate and is_watched(index) and is_main and len(sides) > 1:
            look = lambda match: looks.append(look_at(match, sides))  # noqa: E731
        match = table.play(position, self._seed(index), index, look, self._plan.stride)
        ended, winners, margin = self._outcome(match)
        events = table.events
        if is_main and (self._plan.count or game.report):
            self._count_the_authors_own(events)

        self._choices.add(table.decisions, winners)
        last_event = type(events[-1]) if events else type(None)
        self._ends[ended, winners, index % len(self._bots), type(table.last), last_event] += 1
        if events:
            self._events.update(map(type, events))
        if match.result is None:
            batch.first_of_length.setdefault(-1, index)
            return
        length = match.seq - 1 - table.ticks
        batch.lengths[length] += 1
        batch.first_of_length.setdefault(length, index)
        if margin is not None:
            batch.margins[float(f"{margin:.2g}") if margin > 100 else float(f"{margin:.3g}")] += 1
            batch.average(("margin", ""), margin)
            batch.extreme("widest_margin", margin, index)
        if looks and len(won := [n for n, side in enumerate(sides) if side[0] in winners]) == 1:
            story = story_of(looks, won[0], match.seq)
            batch.average(("lead", "changes"), story.changes)
            batch.average(("lead", "settled"), story.settled)
            batch.extreme("greatest_comeback", story.deficit, index)
            for tenth, led in zip(TENTHS, story.led, strict=True):
                batch.average(("led", tenth), led)

    def _outcome(self, match: Match[Any]) -> Outcome:
        if (result := match.result) is None:
            return "endless" if match.seq >= LONGEST_GAME else "stuck", frozenset(), None
        is_plain, key = not result.scores and not result.places, (*result.winners,)
        if is_plain and key in self._outcomes:
            return self._outcomes[key]
        seats = dict.fromkeys(range(match.next_seat), "")
        standings = standings_of(result, seats, None, match.teams)
        winners = frozenset(each.seat for each in standings if each.outcome == "won")
        sides = sum(side[0] in winners for side in self._sides)
        ended = (
            "shared" if sides > 1 else "won" if sides else standings[0].outcome if seats else "lost"
        )
        scores: dict[object, float] = {}
        for each in standings:
            if each.score is not None:
                side = each.team or each.seat
                scores[side] = max(each.score, scores.get(side, each.score))
        first, *rest = [*scores.values()] or [0]
        outcome = ended, winners, min(abs(first - other) for other in rest) if rest else None
        if is_plain:
            self._outcomes[key] = outcome
        return outcome

    def _count_the_authors_own(self, events: list[Any]) -> None:
        counted: dict[str, Any] = {}
        if self._game.report:
            counted |= self._game.report([*map(as_plain_data, events)])
        if self._plan.count:
            counted |= self._plan.count(events)
        for name, value in counted.items():
            cells = value.values() if isinstance(value, Mapping) else [value]
            if numbers := [cell for cell in cells if isinstance(cell, int | float)]:
                self._batch.count(("own", str(name)), sum(numbers))

    def _note_crash(self, error: BaseException, index: int) -> None:
        fault = error if isinstance(error, Fault) else fault_for(error)
        if isinstance(error, BotFault):
            fault = Fault("bot", str(error), where="a refused move")
        crashes = self._batch.crashes
        self._ends["crashed", frozenset(), index % len(self._bots), type(None), type(None)] += 1
        if fault.where in crashes:
            crashes[fault.where].games += 1
        else:
            crashes[fault.where] = Crash(fault.kind, fault.message, fault.detail, index)

    def _close(self, games: int) -> Batch:
        batch, sides = self._batch, self._sides
        batch.games, batch.blind_spot = games, self.table.blind_spot
        batch.unlisted = self.table.unlisted
        batch.seats = max(batch.seats, self._variant.wishes.seats or 0)
        batch.moves, batch.options = self._choices.rows(), self._choices.options_by_wait()
        for kind, times in self._events.items():
            batch.count(("event", tag_of(kind)), times)
        for length, times in batch.lengths.items():
            batch.average(("length", ""), length * times, times)
        for (ended, winners, turn, *last), times in self._ends.items():
            move, event = ("" if kind is type(None) else tag_of(kind) for kind in last)
            is_over = ended not in ("endless", "stuck", "crashed")
            batch.endings[(ended, move, event) if is_over else (ended, "", "")] += times
            batch.count(("ended", ended), times)
            for seat in winners:
                batch.count(("seat", seat), times)
            results = [side[0] in winners for side in sides]
            mean = sum(results) / max(len(results), 1)
            for at, won in enumerate(results):
                batch.count(("side", at), won * times)
                batch.edges[at] = batch.edges.get(at, 0) + (won - mean) ** 2 * times
                if len(self._bots) > 1:
                    bot = (at - turn) % len(self._bots)
                    batch.average(("bot", self._place_of(bot)), won * times, times)
        if self._series == "skill":
            batch.moves = {}
        return batch

    def _place_of(self, bot: int) -> int:
        """Gives a bot's first place in the line-up, since one that is named twice is one bot."""
        if self._series == "skill":
            return min(bot, 1)
        return self._plan.bots.index(self._plan.bots[bot])
