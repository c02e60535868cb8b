"""Matches of one game, one after another: the deal, whose turn it is, and the end."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from pickle import PicklingError
from typing import Any, TypedDict

from gymnasium import spaces

from parlour.bots import NoMove
from parlour.engine import Game, Match, Move, as_json, find_game, installed_games
from parlour.engine.tools import Address, InPlace, Offered, address_of, offered
from parlour.learning.decision import Decision
from parlour.learning.encoding import Encoding, Observation, Observe
from parlour.learning.fields import Steps
from parlour.learning.rewards import Reward, RewardName, find_reward
from parlour.learning.waiting import WAIT, Patience, Wait, may_wait

GameOrName = Game[Any] | str | os.PathLike[str]

MOST_DEALS = 1000
"""How often a match that ends before an agent can act is dealt again."""

_PLACE = "_seed", "_deals", "_patience", "moves", "seat"
"""The attributes that say how far play has come, beside the match itself."""


class Keywords(TypedDict, total=False):
    """The keywords that both kinds of environment take."""

    teams: Mapping[str, int] | None
    actions: Iterable[Move] | None
    observation: Observe | None
    reward: RewardName | Reward
    max_moves: int
    render_mode: str | None


class Rules:
    """These are a game's rules. They are pickled as a name or an address, and loaded again."""

    def __init__(self, game: GameOrName | Address) -> None:
        self._name: str | None = None
        if isinstance(game, Game):
            self.game: Game[Any] = game
        elif isinstance(game, Address):
            self.game = game.load()
        else:
            self.game = find_game(game)
            self._name = str(game) if game in installed_games() else str(Path(game).resolve())

    def __reduce__(self) -> tuple[Any, ...]:
        if (where := self._name or address_of(self.game)) is None:
            raise PicklingError(
                f"An environment of {self.game.title} cannot be pickled, since no other process "
                "could find its rules. Define the game at the top level of a module."
            )
        return Rules, (where,)


class Episodes:
    """The match in hand, played in place. Both kinds of environment are built on it."""

    def __init__(
        self,
        rules: Rules,
        seats: int | None,
        options: object,
        house: object,
        *,
        teams: Mapping[str, int] | None = None,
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
        game, actions = rules.game, None if actions is None else tuple(actions)
        self.game, self.render_mode = game, render_mode
        self.encoding = Encoding(game, actions, observation)
        count = max(game.seats[0], 1) if seats is None and not teams else seats
        first, _ = game.start(count, options, house, seed=0, teams=teams)
        self.seats, self.teams, self._first_view = len(first.seats), first.teams, first.view(0)
        self._setup, self._sizes = (self.seats, options, house), teams and dict(teams)
        self._reward, self._max_moves = find_reward(reward, self.teams), max_moves
        self._made_with = (
            rules,
            Keywords(
                teams=self._sizes,
                actions=actions,
                observation=observation,
                reward=reward,
                max_moves=max_moves,
                render_mode=render_mode,
            ),
        )
        self._seed: int | None = None
        self._deals = 0
        self._patience = Patience() if self.encoding.actions.has_a_wait else None
        self._playout: InPlace | None = None
        self._offered: Offered = [], []
        self._decision: Decision | None = None
        self.moves = 0
        """Those of this match, counting waits and the deadlines that have passed."""
        self.seat: int | None = None
        """Whose turn it is. None once the match has ended, or has been cut short."""

    def observation_space(self) -> spaces.Space[Any]:
        return self.encoding.space_for(self._first_view, 0, self.teams)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.encoding.actions.names))

    @property
    def playout(self) -> InPlace:
        if self._playout is None:
            raise RuntimeError("No match has been dealt. Call reset() first.")
        return self._playout

    @property
    def match(self) -> Match[Any]:
        return self.playout.as_match()

    def deal(self, seed: int | None) -> None:
        """With a seed, the match is that of `game.start`, and those that follow are fixed too."""
        if seed is not None:
            self._seed, self._deals = seed, 0
        for _ in range(MOST_DEALS):
            is_later = self._deals and self._seed is not None
            own_seed = f"{self._seed} {self._deals}" if is_later else self._seed
            self._playout = InPlace(
                self.game.start(*self._setup, seed=own_seed, teams=self._sizes)[0]
            )
            self._patience = self._patience and Patience()
            self._deals, self.moves = self._deals + 1, 0
            self._pass_on(self._playout, -1)
            if self.seat is not None:
                return
        raise NoMove(
            f"{self.game.title} ended {MOST_DEALS:,} times with no move listed for a seat."
        )

    def observe(self, seat: int) -> Observation:
        decision = self.decision if seat == self.seat else None
        return self.encoding.observe(self.playout.view(seat), seat, self.teams, decision)

    def side(self, seat: int) -> dict[str, str | None]:
        """A seat's `team` and `role`, for its `info`. It is empty in a game that has no teams."""
        if self.game.teams is None:
            return {}
        return {"team": None, "role": None, **self.game.teams.team_and_role(self.teams, seat)}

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
            if self._patience is not None:
                self._patience.note(seat, playout.requests(seat), move)
            if type(move) is not Wait:
                playout.begin_a_step()
                playout.play(seat, move)
            self.moves += 1
            self._pass_on(playout, seat)

    def play(self, seat: int, move: Move) -> None:
        """Makes a bot's move, which has yet to be judged."""
        if self._patience is not None:
            self._patience.note(seat, self.playout.requests(seat), move)
        if type(move) is not Wait:
            self.playout.begin_a_step()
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
        vars(twin := object.__new__(Episodes)).update(vars(self))
        twin._patience = deepcopy(self._patience)
        if self._playout is not None:
            twin._resume(self.match, self._taken)
        return twin

    def __getstate__(self) -> tuple[Any, ...]:
        """The rules come first, so that their module is there for any class that follows."""
        place = {name: getattr(self, name) for name in _PLACE}
        saved = self._playout and self.match.save()
        return *self._made_with, self._setup, place, saved, self._taken

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        rules, terms, setup, place, saved, taken = state
        Episodes.__init__(self, rules, *setup, **terms)
        vars(self).update(place)
        if saved is not None:
            self._resume(self.game.load(saved), taken)

    @property
    def _taken(self) -> Steps:
        return () if self._decision is None or self.seat is None else self._decision.taken

    def _resume(self, match: Match[Any], taken: Steps) -> None:
        self._playout, self._decision = InPlace(match), None
        if self.seat is not None:
            self._has_a_move(self._playout, self.seat)
            while len(self.decision.taken) < len(taken):
                self.decision.take(taken[len(self.decision.taken)])

    def _pass_on(self, playout: InPlace, mover: int) -> None:
        """Finds the next seat round the table that can move. While none can, time passes."""
        self.seat, patience = None, self._patience
        while playout.result is None and self.moves < self._max_moves:
            if len(asked := playout.asked) > 1:
                asked = sorted(asked, key=lambda seat: seat <= mover)
            for seat in asked:
                if self._has_a_move(playout, seat):
                    self.seat = seat
                    return
            if playout.has_a_deadline:
                playout.begin_a_step()
                playout.time_out()
                self.moves += 1
            elif patience is None or not patience.waited:
                raise NoMove(
                    f"{self.game.title} waits for a move that it does not list. "
                    "A wait lists its moves with `options`."
                )
            if patience is not None:
                patience.waited.clear()

    def _has_a_move(self, playout: InPlace, seat: int) -> bool:
        """Works out what a seat is offered, for its `decision`."""
        can_wait = False
        if self._patience is not None and may_wait(requests := playout.requests(seat)):
            if self._patience.is_done(seat, requests):
                return False
            can_wait = True
        moves, choices = self._offered = offered(playout, seat)
        self._decision = None
        if not moves and not (choices and self.decision.allowed):
            return False
        if can_wait:
            self._offered, self._decision = ([*moves, WAIT], choices), None
        return True
