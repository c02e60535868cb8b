"""Joins the features of a table to their templates, and to the set-up form."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from parlour.engine import READER, Game, Text, has_timeouts, look_up
from parlour.fields import Field, fields_of
from parlour.hall.errors import Refused
from parlour.hall.features import ASKED, FEATURES, teams
from parlour.hall.features.clocks import TimeBank
from parlour.hall.table.ending import why_last
from parlour.hall.table.table import LONG_CLOCK, MOST_NAMED, Table, is_a_hosted_crowd
from parlour.hall.table.terms import Terms
from parlour.web.drawing.pieces.values import colour_among
from parlour.web.transport import bodies
from parlour.wording import words

_FOLDER = Path(__file__).parents[1] / "templates/features"
_TEMPLATES = [f"features/{x.name}.html" for x in FEATURES if (_FOLDER / f"{x.name}.html").exists()]
_CLOCKS = ("30", "60", "180", "86400", "259200", "180+2", "300+3", "600+5", "1800+10")
_SPECIAL = ("private", "for_friends", "clock", "time_bank")
"""The form has these terms under other names, or in other forms."""

ClockChoice = tuple[int | None, TimeBank | None]


@jinja2.pass_environment
def each_feature(templates: jinja2.Environment, name: str, *arguments: object) -> Markup:
    """Draws the macro of that name from each feature's template that has one."""
    macros = (getattr(templates.get_template(each).module, name, None) for each in _TEMPLATES)
    return Markup("").join(macro(*arguments) for macro in macros if macro)


def plain_terms(terms: Terms) -> dict[str, object]:
    """Gives a table's chosen terms as the set-up form's fields, where one field can hold them."""
    chosen = {f"_{name}": getattr(terms, name) for name in ASKED if name not in _SPECIAL}
    return {
        name: "yes" if value is True else value
        for name, value in chosen.items()
        if value and isinstance(value, str | int | float)
    }


def own_clock_of(game: Game[Any]) -> Field | None:
    """Gives the game's own option for the turn clock, if it has one."""
    clocks = (x for x in fields_of(game.options) if x.name == "clock")
    return next((each for each in clocks if each.kind in ("integer", "number")), None)


def read_clock(text: str) -> ClockChoice:
    """Reads seconds for a turn, as "30", or a time bank and its increment, as "300+3"."""
    if not text.strip():
        return None, None
    if not (found := re.fullmatch(r"(\d{1,15})(?:\+(\d{1,15}))?", text.strip(), re.ASCII)):
        raise bodies.malformed("The clock must be a whole number, or two such as 300+3.")
    seconds, increment = found.groups()
    return (None, TimeBank(int(seconds), int(increment))) if increment else (int(seconds), None)


class ClockMenu(NamedTuple):
    chosen: str
    clocks: dict[str, ClockChoice]
    needs_turn_clock: bool


def clock_menu(game: Game[Any], last_time: Mapping[str, str]) -> ClockMenu:
    """Offers the usual clocks, and the last table's, which may have been made through the API.

    A game with time limits of its own is offered no long clock, which they would cut short.
    """
    own = own_clock_of(game)
    chosen = last_time.get("_clock", f"{own.default:.0f}" if own and own.default else "")
    clocks = {text: read_clock(text) for text in _CLOCKS}
    if has_timeouts(game):
        clocks = {text: each for text, each in clocks.items() if (each[0] or 0) < LONG_CLOCK}
    with suppress(Refused):
        clocks[chosen] = read_clock(chosen)
    return ClockMenu(chosen, clocks, bool(own and not own.nullable))


def is_open_to(table: Table, seat: int, team: str, role: str | None = None) -> bool:
    """Whether that seat's player could take this side now."""
    own = table.seats[seat].who
    others = (side for who, side in teams.Kept.of(table).sides.items() if who != own)
    return teams.why_not(table, teams.Side(team, role), others) is None


def colour_of_team(game: Game[Any], team: str) -> str:
    assert game.teams is not None
    return colour_among(game.teams.names, team)


def setting_for(game: Game[Any], table: Table) -> dict[str, object]:
    """Gives the set-up form's fields for a game that follows this table in its room."""
    wanted = game.seats[-1] if game.seats[-1] > MOST_NAMED else len(table.seats)
    return {
        "_after": table.id,
        "_seats": next((count for count in game.seats if count >= max(wanted, 1)), game.seats[-1]),
        "_stands": "yes" if table.terms.maker_stands else "no",
        "_listed": "no",
    }


def invitation_of_bot(title: str, game: Game[Any]) -> str:
    """Gives the words of the button that adds a bot, from a title such as "Easy bot"."""
    reader = READER.get().within(game.name)
    if reader.translates:
        return reader.say(Text("Add: {bot}", bot=reader.look_up(title)))
    return f"Add {'an' if title[0].lower() in 'aeio' else 'a'} {title.lower()}"


def heading_for(refusal: Refused) -> str:
    """A refusal's code is in English, so any other reader is given a general heading."""
    return look_up("That did not work") if READER.get().translates else words(refusal.code)


FOR_TEMPLATES: dict[str, Any] = {
    "each_feature": each_feature,
    "is_open_to": is_open_to,
    "why_teams_cannot_start": teams.why_not_start,
    "colour_of_team": colour_of_team,
    "setting_for": setting_for,
    "invitation_of_bot": invitation_of_bot,
    "heading_for": heading_for,
    "plain_terms": plain_terms,
    "clock_menu": clock_menu,
    "has_timeouts": has_timeouts,
    "is_a_hosted_crowd": is_a_hosted_crowd,
    "why_a_seat_is_last": why_last,
}
