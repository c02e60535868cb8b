"""Tries the bots that a game brings. At a table, one that fails plays at random, with no word."""

from typing import Any

from parlour.bots import Bot, Search, choose
from parlour.bots.turn import has_a_move
from parlour.engine import HOST, Game
from parlour.engine.tools import judged
from parlour.kit.checking.sightings import Sighting
from parlour.kit.testing.faults import Fault, running_rules

_SECONDS = 0.02
"""How long a bot is told that it may think."""


def require_sound_bots(game: Game[Any], sightings: list[Sighting]) -> None:
    """Asks each bot for a move at each sighting, and raises a `Fault` unless the move is legal."""
    # A search is slow, and only the game's `evaluate` and `rollout` could break it.
    bots = {name: bot for name, bot in game.bots.items() if type(bot) is not Search}
    for each in sightings:
        if each.seat != HOST and game.evaluate is not None:
            _require_an_estimate(each)
        if each.seat != HOST and bots and has_a_move(each.match, each.seat):
            for name, bot in bots.items():
                _require_a_legal_move(name, bot, each)


def _require_an_estimate(sighting: Sighting) -> None:
    try:
        with running_rules():
            sighting.match.playout(sighting.seat, "check").evaluate(sighting.seat)
    except Fault as fault:
        raise sighting.showing(fault) from fault.__cause__


def _require_a_legal_move(name: str, bot: Bot, sighting: Sighting) -> None:
    match, seat = sighting.match, sighting.seat
    try:
        with running_rules():
            move = choose(bot, match, seat, f"check {match.seq}", _SECONDS)
            if judged(match, seat, move):
                return
        problem, detail = f"It chose {move!r}, which is refused.", ""
    except Fault as fault:
        problem, detail = fault.message, fault.detail
    message = f"The bot {name!r} fails for seat {seat}, so at a table it would move at random."
    raise sighting.showing(Fault("bot", f"{message} {problem}", where=name, detail=detail))
