"""The Gymnasium environment, in which one seat is the agent and bots have the others."""

from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from parlour.bots import Bot, NoMove, find_bot
from parlour.bots.arena import BotFault
from parlour.bots.ongoing import Pacing, openings
from parlour.engine import IllegalMove, Match
from parlour.learning.encoding import Observation
from parlour.learning.episodes import MOST_DEALS, Episodes, GameOrName, Keywords, Rules
from parlour.learning.waiting import WAIT


def one_seat_env(
    game: GameOrName,
    against: Sequence[Bot | str] | Bot | str = "random",
    options: object = None,
    house: object = None,
    *,
    seat: int | None = None,
    seconds: float = 1.0,
    illegal_reward: float | None = None,
    **terms: Unpack[Keywords],
) -> "OneSeat":
    """Returns a Gymnasium `Env` in which one seat is the agent, and bots have the others.

    It has the spaces of `env`, and takes its keywords too. Its `action_masks()` returns the mask as
    booleans.

    Args:
        game: As for `env`.
        against: A list of bots or their names, from the agent's left, its partners included. One
            bot alone fills the smallest table that has a seat for it.
        options: As for `env`.
        house: As for `env`.
        seat: The agent's seat. By default it is drawn for each match. It is in `info["seat"]`.
        seconds: How long a bot may think.
        illegal_reward: With a number, a masked action ends the episode with that reward, and does
            not raise.
    """
    rules = Rules(game)
    if isinstance(against, str) or callable(against):
        counts, in_teams = rules.game.seats, sum((terms.get("teams") or {}).values())
        against = [against] * ((in_teams or counts[0]) - 1 or min(counts[-1] - 1, 1))
    bots = [*against]
    if seat is not None and seat not in range(len(bots) + 1):
        raise ValueError(f"`seat` is from 0 to {len(bots)} at this table, not {seat!r}.")
    episodes = Episodes(rules, len(bots) + 1, options, house, **terms)
    return OneSeat(episodes, bots, seat, seconds, illegal_reward)


class OneSeat(gymnasium.Env[Observation, Any]):
    """Made by `one_seat_env`. A step returns once the agent is to act again."""

    metadata = {"render_modes": ["ansi"]}

    def __init__(
        self,
        episodes: Episodes,
        bots: list[Bot | str],
        seat: int | None,
        seconds: float,
        illegal_reward: float | None,
    ) -> None:
        self._episodes, self._against, self._seconds = episodes, bots, seconds
        self._bots, self._pacing = self._find_bots(), Pacing()
        self._fixed_seat, self._illegal_reward = seat, illegal_reward
        self._seat, self._is_playing = 0, False
        self.render_mode = episodes.render_mode
        self.action_names = tuple(episodes.encoding.actions.names)
        self.observation_space = episodes.observation_space()
        self.action_space = episodes.action_space()

    @property
    def match(self) -> Match[Any]:
        """A copy of the match as it stands, secrets and all."""
        return self._episodes.match

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        episodes, self._is_playing = self._episodes, False
        for _ in range(MOST_DEALS):
            drawn = int(self.np_random.integers(episodes.seats))
            self._seat = drawn if self._fixed_seat is None else self._fixed_seat
            episodes.deal(seed)
            self._pacing = Pacing()
            self._let_bots_move()
            if self._is_playing:
                return episodes.observe(self._seat), self._info()
            seed = None
        raise NoMove(f"{episodes.game.title} ended {MOST_DEALS:,} times before the agent's turn.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes, seat = self._episodes, self._seat
        if not self._is_playing:
            raise RuntimeError("No match is being played. Call reset() first.")
        info = self._info()
        try:
            episodes.act(action)
        except IllegalMove:
            if self._illegal_reward is None:
                raise
            self._is_playing = False
            return episodes.observe(seat), self._illegal_reward, True, False, info
        self._let_bots_move()
        has_ended = episodes.playout.result is not None
        is_cut_short = not has_ended and not self._is_playing
        return episodes.observe(seat), episodes.reward(seat), has_ended, is_cut_short, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The agent's `action_mask`, for libraries that ask the environment for it."""
        return self._episodes.observe(self._seat)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._episodes.render()

    def __getstate__(self) -> dict[str, Any]:
        """A bot that was given by name may come from a file, so it is found again."""
        return {name: value for name, value in vars(self).items() if name != "_bots"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bots = self._find_bots()

    def _find_bots(self) -> list[Bot]:
        game = self._episodes.game
        return [find_bot(each, game) if isinstance(each, str) else each for each in self._against]

    def _info(self) -> dict[str, Any]:
        return {"seat": self._seat, **self._episodes.side(self._seat)}

    def _let_bots_move(self) -> None:
        episodes, self._is_playing = self._episodes, False
        while (seat := episodes.seat) is not None and seat != self._seat:
            bot = self._bots[(seat - self._seat) % episodes.seats - 1]
            seed = int(self.np_random.integers(1 << 63))
            move: Any = self._pacing.choose(bot, match := episodes.match, seat, seed, self._seconds)
            if move is None and openings(match, seat):
                move = WAIT
            try:
                episodes.play(seat, move)
            except IllegalMove as refusal:
                problem = f"The bot in seat {seat} chose {move!r}, which was refused: {refusal}"
                raise BotFault(problem) from None
        self._is_playing = seat is not None
