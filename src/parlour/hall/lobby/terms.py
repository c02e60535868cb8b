"""Turns what a player asks of a new table into its terms."""

import hashlib
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from parlour.engine import Game, Text, watchdog
from parlour.hall.errors import Invalid, RulesFailed, as_refusal, from_the_rules_of, rules_failed
from parlour.hall.features import ASKED, FEATURES, NewTable, StoredTerms
from parlour.hall.features.seating import no_bots_for_chips
from parlour.hall.settings import Settings
from parlour.hall.table.terms import Terms

_ALWAYS_DIGESTED = ("game", "seats", "options", "bots", "key", "private", "clock")


@watchdog.entry
def terms_for(game: Game[Any], asked: NewTable, settings: Settings) -> Terms:
    try:
        usual = max(game.seats[0], 1 + len(asked.bots)) if asked.seated else game.seats[-1]
        seats = game.read_seats(usual if asked.seats is None else asked.seats)
        options = game.read_options(asked.options)
        if len(asked.bots) + asked.seated > seats:
            why = (
                Text("The bots must leave a seat for you.")
                if asked.seated
                else Text("That is too many bots.")
            )
            raise Invalid("bad_bots", why)
        terms = replace(StoredTerms(seats, msgspec.to_builtins(options)), **chosen_in(asked))
        for feature in FEATURES:
            terms = feature.agree(terms, game, options, settings) if feature.agree else terms
    except BaseException as error:
        if isinstance(refusal := as_refusal(error), RulesFailed):
            raise rules_failed(f"the options of {game.name}", error) from None
        raise from_the_rules_of(game.name, refusal) from None
    if asked.bots and terms.stake:
        raise no_bots_for_chips()
    return terms


def chosen_in(source: NewTable | Terms) -> dict[str, Any]:
    """Gives the terms that the features let a table's maker choose."""
    return {name: getattr(source, name) for name in ASKED}


def digest_of(asked: NewTable) -> str:
    """It leaves out newer fields that are not used, so that a key outlasts an upgrade."""
    given = {
        field.name: value
        for field in fields(asked)
        if (value := getattr(asked, field.name)) != field.default or field.name in _ALWAYS_DIGESTED
    }
    return hashlib.sha256(msgspec.json.encode(given, order="sorted")).hexdigest()[:24]
