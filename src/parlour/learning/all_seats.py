"""The PettingZoo environment, in which every seat is an agent."""

from typing import Any, Unpack

from gymnasium import spaces
from pettingzoo import AECEnv

from parlour.engine import Match
from parlour.learning.encoding import Observation
from parlour.learning.episodes import Episodes, GameOrName, Terms, game_from


def env(
    game: GameOrName,
    seats: int | None = None,
    options: object = None,
    house: object = None,
    **terms: Unpack[Terms],
) -> "AllSeats":
    """A PettingZoo `AECEnv` for a game, or for its name or path.

    Raises `CannotEncode` if the game's actions or observation are neither bounded nor given.
    """
    return AllSeats(Episodes(game_from(game), seats, options, house, **terms))


class AllSeats(AECEnv[str, Observation, Any]):
    """Made by `env`. An agent that is making a move in steps stays selected until it is whole."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self.metadata = {
            "name": episodes.game.name,
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.render_mode = episodes.render_mode
        self.action_names = tuple(episodes.encoding.actions.names)
        self.possible_agents = [f"seat_{seat}" for seat in range(episodes.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: episodes.observation_space() for agent in self._seats}
        self.action_spaces = {agent: episodes.action_space() for agent in self._seats}
        self.agents = []

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def match(self) -> Match[Any]:
        """A copy of the match as it stands, secrets and all."""
        return self._episodes.match

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a match. These `options` are PettingZoo's and unused: give the game's to `env`."""
        self._episodes.deal(seed)
        self.agents = agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {} for agent in agents}
        self.agent_selection = agents[self._episodes.seat or 0]

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(self._seats[agent])

    def step(self, action: Any) -> None:
        """Raises `IllegalMove` for an action that is masked, and leaves the match as it was."""
        episodes = self._episodes
        if episodes.seat is None:
            if not self.agents:
                raise RuntimeError("No match is being played. Call reset() first.")
            self._was_dead_step(action)
            return
        episodes.act(action)
        if episodes.seat is None:
            self._end()
        else:
            self.agent_selection = self.possible_agents[episodes.seat]

    def _end(self) -> None:
        episodes = self._episodes
        self.rewards = {agent: episodes.reward(seat) for agent, seat in self._seats.items()}
        self._cumulative_rewards = self.rewards.copy()
        over = self.truncations if episodes.playout.result is None else self.terminations
        over.update(dict.fromkeys(self.agents, True))
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release. PettingZoo wants this wherever there is a `render`."""
