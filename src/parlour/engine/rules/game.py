"""Everything that an author says about a game."""

import os
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from parlour.engine.play import stepping
from parlour.engine.play.match import Match, in_utc
from parlour.engine.play.run import Run
from parlour.engine.play.turns import TimeControl, Turns
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.chips import Result
from parlour.engine.rules.declared import refuse_text_in, subclasses_of, text_field_of
from parlour.engine.rules.errors import IllegalMove, InvalidSetup
from parlour.engine.rules.messages import Events, Move, MoveTypes, tag_of
from parlour.engine.rules.reading import read_as, seat_counts, why_not_seats
from parlour.engine.rules.rng import Rng, Seed, key_for
from parlour.engine.rules.state import CLOCK, RNG, Deal, State
from parlour.engine.rules.supply import Supply
from parlour.engine.rules.teams import Teams, why_unfit
from parlour.engine.saving import saves
from parlour.engine.saving.migrations import Save
from parlour.engine.saving.sealing import copy_of, seal
from parlour.engine.saving.values.mentions import Mentions
from parlour.engine.saving.values.objects import Codec
from parlour.engine.saving.values.registry import Registry
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Call, Flow
from parlour.flows.tree import Tree

S = TypeVar("S", bound=State)

BOT_NAME = r"[\w-]{1,24}"
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class Features(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is fixed at a match's deal besides its rules. Its record says, so that it replays."""

    joiners_stake: bool = False
    undo: bool = False
    clock: TimeControl | None = None
    teams: dict[str, list[int]] | None = None


class Game(Generic[S]):
    """A `Game` holds a game's rules, and all else that its author says about it.

    Only the name and four keywords are needed. In this game, the first to say 3 wins:

    >>> class Count(State):
    ...     total: int = 0
    >>> class Add(Move):
    ...     n: int
    >>> @flow
    ... async def play(count):
    ...     for seat in [0, 1, 0]:
    ...         move = await ask("add", seat, Add, options=[Add(1), Add(2)])
    ...         count.total += move.n
    ...         if count.total >= 3:
    ...             return Result(winners=[seat])
    >>> game = Game("three", seats=2, setup=lambda deal: Count(), play=play,
    ...             view=lambda count, seat: {"total": count.total})
    >>> match, events = game.start()
    >>> match, events = match.apply(0, Add(2), match.now)
    >>> match.view(1)
    {'total': 2}

    Args: What every game needs
        name: Up to 64 letters, digits, `-` and `_`. Saves and URLs carry it.
        seats: How many play: a number, `(least, most)` or a `range`.
        setup: `setup(deal)` returns the `State`. A `require` in it refuses the match.
        play: The root [flow](flows.md), which is given the state.
        view: `view(state, seat)` returns what a seat sees, as anything that msgspec can encode.
            `seat` is `None` for a spectator.

    Args: How it is shown
        title: What pages call the game. By default it is made from `name`.
        blurb: A sentence for the front page.
        board: The path of the [board](boards.md) template. Without one, a board is made from the
            view and the moves.
        listed: Whether the front page shows the game and the API makes its matches. An unlisted
            game has no chat, and its matches are never pruned.
        plugin: The `"module:name"` of a [`Plugin`](plugins.md), which adds pages, sockets and
            commands. A leading dot starts from the rules' package.

    Args: What a match is dealt from
        teams: The [`Teams`](teams.md) in which the seats play.
        options: A Struct of what players choose, such as a bet. Clients are sent its schema.
        house: A Struct of what only the server may supply, such as a secret phrase.
        provider: `async provider(supply)` returns that house input. It runs outside the rules.
        menu: `async menu(supply)` returns what `options.html` may offer, such as the categories in
            stock. Anyone may see it.
        unmet: `unmet(state)` returns, at the end, the keys of drawn items that no player saw.
        settings: A Struct for the game's section of the host's settings. Every field needs a
            default.

    Args: Moves outside the flow
        anytime: The `Anytime` moves, which are legal whatever the flow waits for.
        undo: Whether a seat may take back its own steps.
        on_timeout: `on_timeout(state, seat)` returns the move to make for a seat whose time on the
            table's clock has run out.

    Args: Coming and going
        join: `join(state, seat)` takes in a new seat. With it, players can join a running match, up
            to the most seats. Each puts in the stake.
        leave: `leave(state, seat)` is called in place of `resign` when a seat wants to go. The
            match goes on, unless it returns a `Result`.
        away: `away(state, seat, is_away)` is called when a player steps away or comes back. Their
            seat is kept, and `leave` is then called only for a removal.
        resign: `resign(state, seat)` is called when a resignation ends the match, and may return
            the `Result`. Otherwise that seat's side loses, and the others share its stakes.

    Args: Chips and results
        stake: `stake(options)` returns the chips that each seat puts in.
        zero_sum: Whether the house covers nothing. A step that would pay out more than was staked
            then fails.
        rated: Whether its matches change [ratings](results.md).
        report: `report(events)` returns further columns for the host's results, as `{heading:
            {seat: cell}}`. It is given every event as JSON, secret ones too.

    Args: Who may see and say what
        spectators: Whether someone with no seat may watch.
        chat: `False` closes the table's chat. A function `chat(state, seat)` returns the channels
            in which a seat may talk now.
        open_record: Whether players may download a finished match's `Record`, which has its seed
            and house input.

    Args: Bots and learning
        bots: The game's own [bots](bots.md) by name, as in `{"easy": function}`.
        resample: `resample(state, seat, rng)` deals again whatever a seat [cannot
            know](hidden-information.md).
        evaluate: `evaluate(state, seat)` returns a seat's chances from 0 to 1, for search bots.
        rollout: `rollout(state, seat, legal, rng)` returns the move that `search` makes in the
            games that it imagines.
        actions: Every move that may ever be listed, for a [learning environment](learning.md). By
            default they are worked out from the moves' types.
        observation: `observation(view, seat)` returns a view as a fixed count of numbers. By
            default it is worked out from the view's type.

    Args: Saving and checking
        version: Raise it for an edit that saves do not fit. See [Redeploys](redeploys.md).
        migrations: For each older version, a function that brings a `Save` to the next.
        earlier: The `Game`s of earlier versions, under which older matches play on and replay.
        types: Classes, flows and functions that saves hold but the rules' code never mentions.
        codecs: `{Class: (dump, load)}`, to save [another library's objects](recipes.md).
        invariant: `invariant(state)` must not return `False` or raise. `parlour check` and the test
            helpers call it after every step.
    """

    def __init__(
        self,
        name: str,
        *,
        seats: int | range | tuple[int, int],
        setup: Callable[[Deal[Any, Any]], S],
        play: Callable[[S], Call[Result] | Call[Result | None] | Call[None]],
        view: Callable[[S, Any], object],
        title: str = "",
        blurb: str = "",
        board: str | os.PathLike[str] | None = None,
        listed: bool = True,
        plugin: str | None = None,
        teams: Teams | None = None,
        options: type | None = None,
        house: type | None = None,
        provider: Callable[[Supply], Awaitable[object]] | None = None,
        menu: Callable[[Supply], Awaitable[object]] | None = None,
        unmet: Callable[[S], Iterable[str]] | None = None,
        settings: type | None = None,
        anytime: Sequence[Anytime[S]] = (),
        undo: bool = False,
        on_timeout: Callable[[S, int], Move | None] | None = None,
        join: Callable[[S, int], None] | None = None,
        leave: Callable[[S, int], Result | None] | None = None,
        away: Callable[[S, int, bool], Result | None] | None = None,
        resign: Callable[[S, int], Result | None] | None = None,
        stake: Callable[[Any], int] | None = None,
        zero_sum: bool = False,
        rated: bool = True,
        report: Callable[[list[dict[str, Any]]], Mapping[str, Mapping[int, object]]] | None = None,
        spectators: bool = True,
        chat: bool | Callable[[S, int], Mapping[str, Iterable[int] | None]] = True,
        open_record: bool = False,
        bots: Mapping[str, Callable[[Any], Move]] | None = None,
        resample: Callable[[S, int, Rng], None] | None = None,
        evaluate: Callable[[S, int], float] | None = None,
        rollout: Callable[[S, int, Any, Rng], Move] | None = None,
        actions: Iterable[Move] | None = None,
        observation: Callable[[Any, int], Sequence[float]] | None = None,
        version: int = 1,
        migrations: Mapping[int, Callable[[Save], None]] | None = None,
        earlier: Iterable["Game[Any]"] = (),
        types: Iterable[object] = (),
        codecs: Mapping[type, Codec] | None = None,
        invariant: Callable[[S], object] | None = None,
    ) -> None:
        if not re.fullmatch(r"[\w-]{1,64}", name):
            raise ValueError(f"A game's name is up to 64 letters, digits, - and _, not {name!r}.")
        if not isinstance(play, Flow):
            raise FlowError(f"{name}: `play` must be a flow. Write @flow above its `async def`.")
        if not all(1 <= older < version for older in migrations or ()):
            raise ValueError(f"{name}: a migration is keyed by the version that it starts from.")
        self.earlier: list[Game[Any]] = sorted(earlier, key=lambda each: each.version)
        if not all(each.name == name and each.version < version for each in self.earlier):
            raise ValueError(f"{name}: `earlier` holds games of this name, with lower versions.")
        for kind, codec in (codecs or {}).items():
            is_a_pair = isinstance(codec, tuple | list) and [*map(callable, codec)] == [True, True]
            if not isinstance(kind, type) or not is_a_pair:
                raise ValueError(
                    f"{name}: `codecs` gives a class two functions: {{Class: (dump, load)}}."
                )
        for called, bot in (bots or {}).items():
            if not re.fullmatch(BOT_NAME, called) or not callable(bot):
                raise ValueError(
                    f"{name}: `bots` gives each bot a name of up to 24 letters, digits, - and _,"
                    ' as in {"easy": function}.'
                )
        self.name: str = name
        self.seats = seat_counts(seats)
        if teams is not None and (
            why := why_unfit(teams, self.seats, joins=bool(join), cashes_out=bool(stake and leave))
        ):
            raise ValueError(f"{name}: {why}")
        self.teams = teams
        self.setup, self.view = setup, view
        self.play: Callable[[S], Call[Any]] = play
        self.options, self.house, self.stake = options, house, stake
        self.anytime, self.join, self.resign = tuple(anytime), join, resign
        self.provider, self.menu, self.unmet, self.settings = provider, menu, unmet, settings
        self.resample, self.evaluate = resample, evaluate
        self.spectators, self.open_record, self.listed = spectators, open_record, listed
        self.title = title or name.replace("_", " ").replace("-", " ").capitalize()
        self.blurb = blurb
        self.board = None if board is None else Path(board).resolve()
        self.version: int = version
        self.migrations: Mapping[int, Callable[[Save], None]] = dict(migrations or {})
        self.codecs, self.invariant, self.plugin = dict(codecs or {}), invariant, plugin
        self.leave, self.away, self.on_timeout, self.report = leave, away, on_timeout, report
        self.zero_sum, self.undo, self.rated = zero_sum, undo, rated
        self.chat, self.bots, self.rollout = chat, dict(bots or {}), rollout
        self.actions = None if actions is None else tuple(actions)
        self.observation = observation
        self.hosted = any(each.host for each in self.anytime)
        """Whether any of the game's moves is the host's."""
        self._types = tuple(types)
        if options is not None:
            refuse_text_in(options)
        # Reading the rules is slow, so it is done now only if some move somewhere is at fault.
        if suspects := [*filter(text_field_of, subclasses_of(Move))]:
            mentioned = Mentions([self._roots(), self._types], play.__module__).all
            for kind in (each for each in mentioned if any(each is x for x in suspects)):
                refuse_text_in(kind)

    def _roots(self) -> list[object]:
        handlers = [(each.moves, each.handler, each._lambdas) for each in self.anytime]
        rules = [self.setup, self.play, self.view, self.join, self.resign, handlers]
        return [rules, self.options, self.house, self.leave, self.on_timeout, self.away]

    @cached_property
    def _registry(self) -> Registry:
        return Registry(
            self._roots(),
            home=self.play.__module__,
            listed=self._types,
            codecs=self.codecs,
            services={"state.rng": RNG, "state.clock": CLOCK},
        )

    @cached_property
    def moves(self) -> MoveTypes:
        """Every `Move` class that the rules mention."""
        kinds = [kind for kind in self._registry.classes.values() if issubclass(kind, Move)]
        return tuple(sorted(kinds, key=tag_of))

    def start(
        self,
        seats: int | None = None,
        options: object = None,
        house: object = None,
        seed: Seed | None = None,
        now: datetime = _EPOCH,
        teams: Mapping[str, int] | None = None,
    ) -> tuple[Match[S], Events]:
        """Deals a match and runs it to its first wait. Returns `(match, events)`.

        By default it has the fewest seats and a secret seed, and starts in the year 2000: pass
        `now` if you will pass real times later. `options` and `house` are Structs or their JSON.
        `teams` gives each team's size, as in `{"Red": 3, "Blue": 2}`. By default they are even.
        """
        return self._start(seats, options, house, seed, now, self._features(None, teams))

    def _features(self, clock: TimeControl | None, sizes: Mapping[str, int] | None) -> Features:
        if sizes and self.teams is None:
            raise InvalidSetup("bad_teams", "This game has no teams.")
        teams = self.teams.deal(sizes) if self.teams and sizes else None
        return Features(bool(self.join and self.stake), self.undo, clock, teams)

    def _start(
        self,
        seats: int | None,
        options: object,
        house: object,
        seed: Seed | None,
        now: datetime,
        features: Features,
    ) -> tuple[Match[S], Events]:
        teams = features.teams
        in_teams = sum(map(len, teams.values())) if teams else None
        count = self.read_seats(in_teams if seats is None else seats)
        if in_teams not in (None, count):
            raise InvalidSetup("bad_teams", f"The teams have {in_teams} players, and not {count}.")
        if self.teams and not teams:
            teams = self.teams.deal(self.teams.even(count))
        chosen = self.read_options(options)
        stake = self.stake_for(chosen)
        stakes = dict.fromkeys(range(count), stake) if stake else {}
        now, tree, seated = in_utc(now), Tree.of(None, {}), tuple(range(count))
        run = Run(self, self._registry, tree, key_for(seed), 0, now, 1, seated, count, stakes, None)
        run.buy_in, run.allows_undo = stake * features.joiners_stake, features.undo
        run.turns = Turns(features.clock) if features.clock else None
        run.teams = teams
        deal = Deal(count, chosen, read_as(self.house, house, "house"), RNG, now, run.own_teams())
        try:
            run.tree.root = run.within(self.setup, deal)
        except IllegalMove as refusal:
            raise InvalidSetup(refusal.code, refusal.message) from None
        if not isinstance(run.tree.root, State):
            raise FlowError(f"{self.name}: `setup` must return an instance of a State subclass.")
        # On a copy, so that play cannot change a list that `setup` took from a module.
        dealt, run = run, copy_of(seal(run))
        run.events = dealt.events
        try:
            run.within(stepping.begin, run)
        except IllegalMove as refusal:
            raise InvalidSetup(refusal.code, refusal.message) from None
        return Match(seal(run)), run.events

    def load(self, data: bytes | str) -> Match[S]:
        """Returns the match that `Match.save` wrote, after any migrations.

        Raises `IncompatibleSave` if the save does not fit these rules.
        """
        rules = self._as_of(saves.version_of(data)) if self.earlier else self
        return Match(saves.load(rules, rules._registry, data))

    def _as_of(self, version: int | None) -> "Game[Any]":
        """The oldest rules that are kept, among those of this version or a later one."""
        kept = (each for each in self.earlier if version is not None and each.version >= version)
        return found._as_of(version) if (found := next(kept, None)) else self

    def read_seats(self, seats: int | None) -> int:
        """Returns the count of seats, by default the fewest, or raises `InvalidSetup`."""
        if seats is None:
            return self.seats[0]
        if type(seats) is not int or seats not in self.seats:
            raise InvalidSetup("bad_seats", why_not_seats(self.title, self.seats, seats))
        return seats

    def read_options(self, options: object) -> Any:
        """Returns the options as the game's own type, checked and with their defaults."""
        return read_as(self.options, options, "options")

    def stake_for(self, options: object) -> int:
        """Returns the chips that each seat puts in, given checked options."""
        chips = 0 if self.stake is None else self.stake(options)
        if type(chips) is not int or chips < 0:
            raise InvalidSetup("bad_bet", "A stake is a whole number of chips, and not negative.")
        return chips

    def __repr__(self) -> str:
        return f"<Game {self.name}>"
