"""The board that is being drawn, as its pieces see it.

Macros that are imported cannot see a template's names. They find them here, so that an author
need not write `with context` in every file that leads to a piece.
"""

import zlib
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import msgspec
from jinja2 import Template

from parlour.engine import (
    Between,
    Game,
    Move,
    Subset,
    as_json,
    domains_in,
    look_up,
    tag_of,
    values_if_few,
)
from parlour.offers import Json, OpenMove, offers_of
from parlour.playing_cards import Face
from parlour.web.drawing.controls import question_in
from parlour.web.drawing.pieces.players import Sides
from parlour.web.drawing.pieces.values import defined, list_of, refuse
from parlour.wording import Wording

_canonical = msgspec.json.Encoder(order="sorted", enc_hook=str).encode


class Scene:
    """A `Scene` answers the pieces' questions about the board that is being drawn."""

    def __init__(self, game: Game[Any], context: Mapping[str, Any]) -> None:
        """`context` is what the template is given. Beside the board, it has no match."""
        self._game, self.context = game, context
        self.seat: int | None = context.get("seat")
        self._ids: dict[str, int] = {}
        self._legal: dict[tuple[str, ...], set[bytes]] = {}
        self._open: dict[str, list[OpenMove]] = {}

    @cached_property
    def seats(self) -> list[int]:
        """The seats that are at the table now. `names` also has those that have left."""
        return sorted(each["seat"] for each in self.context.get("match", {}).get("players", ()))

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.context.get("names", {}), self._game)

    def teams(self, given: Any) -> Sides:
        """Returns the teams that a piece was given, or else the match's."""
        teams = self.context.get("teams", {}) if defined(given) is None else given
        if not isinstance(teams, Mapping) or not all(isinstance(name, str) for name in teams):
            refuse(f"`teams` gives each team's seats by its name, and cannot be {teams!r}.")
        return Sides({name: list_of(seats, "A team") for name, seats in teams.items()})

    @cached_property
    def deadlines(self) -> dict[int, Any]:
        """The deadline of each seat that this visitor knows to be asked."""
        waiting = self.context["match"]["waiting"] if "match" in self.context else []
        return {request["seat"]: request["deadline"] for request in reversed(waiting)}

    @cached_property
    def time_left(self) -> dict[int, float]:
        """By seat, the seconds in its time bank. A limit for each turn shows only while it runs."""
        match = self.context.get("match", {})
        players = match["players"] if match.get("time_bank") else []
        return {each["seat"]: each["clock"]["left"] for each in players if "clock" in each}

    @cached_property
    def notes(self) -> dict[int, str]:
        """By seat, for each other seat that no person is sitting at."""
        players = self.context["match"]["players"] if "match" in self.context else []
        return {
            each["seat"]: look_up("bot" if each.get("bot") else "away")
            for each in players
            if each["seat"] != self.seat and not each.get("connected", True)
        }

    def face(self, card: Any) -> Face:
        parts = [*card.values()] if isinstance(card, dict) else card
        for part in parts if isinstance(parts, list | tuple) else [card]:
            defined(part)
        return self.wording.cards.read(card) or refuse(
            f'{card!r} is not a playing card. Write "AS", "10♥" or "queen of clubs", or give '
            "a `rank` and a `suit` that is named, not numbered. A face-down card is none. "
            "For a card of your own design, use `custom_card`."
        )

    def unique(self, name: str) -> str:
        """Returns an id that is not yet taken, since two packs have two of each card."""
        self._ids[name] = self._ids.get(name, 0) + 1
        return name if self._ids[name] == 1 else f"{name}-{self._ids[name]}"

    def open_moves(self, tag: str, only: Mapping[str, Any] | None = None) -> list[OpenMove]:
        """The seat's moves of this type that have an open field, and the values in `only`."""
        if tag not in self._open:
            (offer,) = offers_of([self._kind(tag)], [], self.context.get("choices", []))
            self._open[tag] = offer.open
        wanted = (only or {}).items()
        return [
            move
            for move in self._open[tag]
            if all(_canonical(move.given.get(name)) == _canonical(x) for name, x in wanted)
        ]

    def prompt_for(self, tag: str) -> str | None:
        """Returns the prompt of the seat's wait that takes this type of move."""
        waits = (each for each in self.context["match"]["waiting"] if tag in each.get("moves", ()))
        return next((each.get("prompt") for each in waits), None)

    def offers(self, cards: list[Any]) -> bool:
        """Whether the seat is asked to choose some of exactly these."""
        return any(
            sorted(map(_canonical, domain.items)) == sorted(map(_canonical, cards))
            for choice in self.context.get("choices", ())
            for domain in domains_in(choice).values()
            if cards and isinstance(domain, Subset)
        )

    def form_id(self, move: OpenMove) -> str:
        """Returns an id that changes with the question, so that old ticks go with their form."""
        asked = self.context["asked"] or {}
        question = [asked.get("name"), asked.get("prompt"), question_in(move)]
        return self.unique(f"picker-{zlib.crc32(as_json(question)):x}")

    def allows(self, move: Json) -> bool:
        fields = tuple(move)
        if fields not in self._legal:
            listed = self.context.get("legal", [])
            self._legal[fields] = {_canonical([*map(each.get, fields)]) for each in listed}
        if _canonical([*move.values()]) in self._legal[fields]:
            return True
        return any(_is_a_spread(x) and x.covers(move) for x in self.open_moves(move["type"]))

    def _kind(self, tag: str) -> type[Move]:
        kinds = {tag_of(kind): kind for kind in self._game.moves}
        if tag not in kinds:
            refuse(f"This game has no move {tag!r}. It has {', '.join(sorted(kinds))}.")
        return kinds[tag]


_current: ContextVar[Scene] = ContextVar("scene")
scene = _current.get


def drawn(template: Template, game: Game[Any], context: Mapping[str, Any]) -> list[str]:
    """Draws a template that may use the pieces, and gives each text that it wrote."""
    token = _current.set(Scene(game, context))
    try:
        return list(template.generate(context))
    finally:
        _current.reset(token)


def _is_a_spread(move: OpenMove) -> bool:
    """Whether its ranges make too many moves for `legal` to list."""
    return values_if_few([each for _, each in move.open if isinstance(each, Between)]) is None
