"""Plays a few random matches before a playtest, to learn what the game is like."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from parlour.bots import Bot, Search
from parlour.bots.search import ITERATIONS, ITERATIONS_WITH_ESTIMATES
from parlour.bots.secrecy import unseen_part
from parlour.bots.turn import at_random
from parlour.engine import Game, Match, tag_of
from parlour.engine.tools import by_type_alone, offers, registry_of, run_of, takes_a_drawing
from parlour.kit.playtesting.batches import Session
from parlour.kit.playtesting.naming import words_for
from parlour.kit.playtesting.plan import Plan, Variant
from parlour.kit.testing.guessing import is_free_form

_GAMES, _STEPS = 6, 200
"""It stops after so many matches, or after the one that brings it to so many steps."""
_MOST_JUDGED = 500
_EARLY = 30
"""The steps of each match at which it looks for secrets, and weighs the state."""


class Pilot:
    """A `Pilot` knows how long a variant's matches are, what they cost, and what they hide."""

    def __init__(self, plan: Plan, variant: Variant, game: Game[Any]) -> None:
        self.game, self.is_blind = game, False
        self.sides = len(game.teams.names) if game.teams else max(variant.wishes.seats or 1, 1)
        handlers = [each for each in game.anytime if each.host or not each.has_options]
        self._unlisted = {kind for each in handlers for kind in each.moves}
        self._judged: set[tuple[str, str]] = set()
        self._bytes = games = steps = options = 0
        while games < _GAMES and steps < _STEPS:
            session = Session(plan, variant, "main")
            steps += len(session.script(games, self._look).steps)
            options += sum(len(numbers) for _, numbers, _ in session.table.decisions)
            games += 1
        self.length, self._width = steps / games, options / max(steps, 1)
        unlisted = {*map(tag_of, self._unlisted)} - {kind for kind, _ in self._judged}
        self.variant = replace(
            variant, unlisted=(*sorted(unlisted),), refused=(*sorted(self._judged)[:_MOST_JUDGED],)
        )

    def cost(self, bots: Sequence[Bot]) -> float:
        """Guesses the work of one match, in units of a simple random move."""
        game = self.game
        move = 1 + self._width * (0.5 if registry_of(game).has_open_fields else 0.05)
        move += 5 * bool(game.anytime)
        if all(bot is at_random for bot in bots):
            return (self.length + 3) * move + 100 * (game.provider is not None)
        copy = 1 + self._bytes / 500

        def thought(bot: Bot) -> float:
            if not isinstance(bot, Search):
                return 0
            usual = ITERATIONS_WITH_ESTIMATES if game.evaluate else ITERATIONS
            ahead = 2 if game.evaluate else min(self.length / 2, 300)
            return (bot.iterations or usual) * (copy + ahead * move * (3 if game.rollout else 1))

        return (self.length + 1) * (2 * move + 2 * copy + sum(map(thought, bots)) / len(bots))

    def _look(self, match: Match[Any]) -> None:
        seats = [each.seat for each in match.waiting][:2]
        if match.seq < _EARLY:
            with suppress(Exception):  # A match that cannot be saved is for `check` to report.
                self._bytes = max(self._bytes, len(match.save()))
                if self.game.resample is None and not self.is_blind:
                    self.is_blind = any(unseen_part(match, seat) for seat in seats)
        for seat in seats:
            for _, offer in offers(match, seat):
                if offer.check and match.seq < _EARLY and not offer.domains:
                    listed = run_of(match).within(offer.listed, offer.options)
                    self._judged |= {(tag_of(type(move)), words_for(move)) for move in listed}
                for kind in offer.kinds:
                    is_judged = offer.check_for(kind) and is_free_form(kind)
                    is_open = by_type_alone(kind) is None and (offer.options is None or is_judged)
                    if is_open and not takes_a_drawing(kind):
                        self._unlisted.add(kind)
