"""Matches of one game, one after another: the deal, whose turn it is, and the end."""

import os
from collections.abc import Iterable
from copy import copy
from typing import Any, TypedDict

from gymnasium import spaces

from parlour.bots import NoMove
from parlour.engine import Game, Match, Move, as_json, find_game
from parlour.engine.tools import InPlace, Offered, offered
from parlour.learning.decision import Decision
from parlour.learning.encoding import Encoding, Observation, Observe
from parlour.learning.rewards import Reward, RewardName, find_reward

GameOrName = Game[Any] | str | os.PathLike[str]

MOST_DEALS = 1000
"""How often a match that ends before an agent can act is dealt again."""


class Keywords(TypedDict, total=False):
    """The keywords that both kinds of environment take."""

    actions: Iterable[Move] | None
    observation: Observe | None
    reward: RewardName | Reward
    max_moves: int
    render_mode: str | None


def game_from(game: GameOrName) -> Game[Any]:
    return game if isinstance(game, Game) else find_game(game)


class Episodes:
    """The match in hand, played in place. Both kinds of environment are built on it."""

    def __init__(
        self,
        game: Game[Any],
        seats: int | None,
        options: object,
        house: object,
        *,
        actions: Iterable[Move] | None = None,
        observation: Observe | None = None,
        reward: RewardName | Reward = "winners",
        max_moves: int = 5000,
        render_mode: str | None = None,
    ) -> None:
        if type(max_moves) is not int or max_moves < 1:
            raise ValueError(f"`max_moves` is a whole number above zero, not {max_moves!r}.")
        if render_mode not in (None, "ansi"):
            raise ValueError(f'`render_mode` is "ansi" or None, not {render_mode!r}.')
        self.game, self.render_mode = game, render_mode
        self.seats = max(game.seats[0], 1) if seats is None else game.read_seats(seats)
        self.encoding = Encoding(game, actions, observation)
        self._setup = self.seats, options, house
        self._reward, self._max_moves = find_reward(reward), max_moves
        self._seed: int | None = None
        self._deals = 0
        self._first_view = game.start(*self._setup, seed=0)[0].view(0)
        self._playout: InPlace | None = None
        self._offered: Offered = [], []
        self._decision: Decision | None = None
        self.moves = 0
        """Those of this match, counting deadlines that have passed."""
        self.seat: int | None = None
        """Whose turn it is. None once the match has ended, or has been cut short."""

    def observation_space(self) -> spaces.Space[Any]:
        return self.encoding.space_for(self._first_view, 0)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.encoding.actions.names))

    @property
    def playout(self) -> InPlace:
        if self._playout is None:
            raise RuntimeError("No match has been dealt. Call reset() first.")
        return self._playout

    @property
    def match(self) -> Match[Any]:
        return self.playout.as_match(self.moves)

    def deal(self, seed: int | None) -> None:
        """With a seed, the match is that of `game.start`, and those that follow are fixed too."""
        if seed is not None:
            self._seed, self._deals = seed, 0
        for _ in range(MOST_DEALS):
            is_later = self._deals and self._seed is not None
            own_seed = f"{self._seed} {self._deals}" if is_later else self._seed
            self._playout = InPlace(self.game.start(*self._setup, seed=own_seed)[0])
            self._deals, self.moves = self._deals + 1, 0
            self._pass_on(self._playout, -1)
            if self.seat is not None:
                return
        raise NoMove(
            f"{self.game.title} ended {MOST_DEALS:,} times with no move listed for a seat."
        )

    def observe(self, seat: int) -> Observation:
        decision = self.decision if seat == self.seat else None
        return self.encoding.observe(self.playout.view(seat), seat, decision)

    @property
    def decision(self) -> Decision:
        """That of the seat whose turn it is. It is made late, since a bot needs none."""
        if self._decision is None:
            self._decision = Decision(self.encoding.actions, *self._offered)
        return self._decision

    def act(self, action: object) -> None:
        """Takes an action for the seat whose turn it is."""
        playout, seat = self.playout, self.seat
        assert seat is not None
        if (move := self.decision.take(action)) is not None:
            playout.play(seat, move)
            self.moves += 1
            self._pass_on(playout, seat)

    def play(self, seat: int, move: Move) -> None:
        """Makes a bot's move, which has yet to be judged."""
        self.playout.judge_and_play(seat, move)
        self.moves += 1
        self._pass_on(self.playout, seat)

    def reward(self, seat: int) -> float:
        result = self.playout.result
        return 0.0 if result is None else float(self._reward(result, seat))

    def render(self) -> str | None:
        """What a spectator sees, as JSON."""
        return as_json(self.playout.view(None)).decode() if self.render_mode else None

    def __deepcopy__(self, memo: object) -> "Episodes":
        """One that plays on apart, from the same step of the same move. The rules are shared."""
        twin = copy(self)
        if self._playout is not None:
            twin._playout, twin._decision = InPlace(self._playout.as_match(0)), None
        if self.seat is not None:
            twin._offered, taken = offered(twin.playout, self.seat), self.decision.taken
            while len(twin.decision.taken) < len(taken):
                twin.decision.take(taken[len(twin.decision.taken)])
        return twin

    def _pass_on(self, playout: InPlace, mover: int) -> None:
        """Finds the next seat round the table that can move. While none can, time passes."""
        self.seat = None
        while playout.result is None and self.moves < self._max_moves:
            if len(asked := playout.asked) > 1:
                asked = sorted(asked, key=lambda seat: seat <= mover)
            for seat in asked:
                self._offered = offered(playout, seat)
                self._decision = None
                moves, choices = self._offered
                if moves or (choices and self.decision.allowed):
                    self.seat = seat
                    return
            if not playout.time_out():
                raise NoMove(
                    f"{self.game.title} waits for a move that it does not list. "
                    "A wait lists its moves with `options`."
                )
            self.moves += 1
