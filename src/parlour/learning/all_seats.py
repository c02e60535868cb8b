"""The PettingZoo environment, in which every seat is an agent."""

from typing import Any, Unpack

from gymnasium import spaces
from pettingzoo import AECEnv

from parlour.engine import Match
from parlour.learning.encoding import Observation
from parlour.learning.episodes import Episodes, GameOrName, Keywords, Rules


def env(
    game: GameOrName,
    seats: int | None = None,
    options: object = None,
    house: object = None,
    **terms: Unpack[Keywords],
) -> "AllSeats":
    """Returns a PettingZoo `AECEnv` in which every seat is an agent.

    Its `action_names` say what each action is, and its `match` is a copy of the `Match` as it
    stands, secrets and all. Raises `CannotEncode` if the game's actions or observation are neither
    bounded nor given.

    >>> table = env("tictactoe")
    >>> table.reset(seed=1)
    >>> table.step(table.action_names.index("mark cell=4"))
    >>> table.agent_selection, table.observe("seat_1")["action_mask"].tolist()
    ('seat_1', [1, 1, 1, 1, 0, 1, 1, 1, 1])

    Args:
        game: A `Game`, a name or a path. If you import its moves, import and pass its `game` too,
            since a path runs the rules afresh.
        seats: How many play. By default, the fewest.
        options: As for `Game.start`.
        house: As for `Game.start`. No `provider` is run, so a game that has one needs this.
        teams: The size of each team, as for `Game.start`. By default they are even.
        actions: Every move that may ever be listed. By default, the game's.
        observation: `observation(view, seat)` returns a view as numbers. By default, the game's.
        reward: What is given at the end. The default, `"winners"`, is 1 for each winner and -1 for
            the others, or 0 for all if nobody won. `"scores"` gives the `Result`'s scores. A
            team shares either. A function is called as `reward(result, seat)`.
        max_moves: A match is truncated, with no reward, after this many moves and timeouts. The
            default is 5,000.
        render_mode: With `"ansi"`, `render()` returns a spectator's view as JSON.
    """
    return AllSeats(Episodes(Rules(game), seats, options, house, **terms))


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
        self.infos = {agent: self._episodes.side(seat) for agent, seat in self._seats.items()}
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
