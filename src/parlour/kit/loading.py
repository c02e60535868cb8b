"""Reads what an author types on the command line: the game, and how to start it."""

import json
from pathlib import Path
from typing import Any

from parlour.engine import Game, UnknownGame, find_game, watchdog
from parlour.kit.testing.faults import fault_for
from parlour.textfiles import read_text


def load_game(name: str) -> Game[Any]:
    """Raises `UnknownGame`, or a `Fault` that points into the rules if they do not import."""
    try:
        with watchdog.watched():
            return find_game(name)
    except UnknownGame:
        raise
    except (Exception, SystemExit, watchdog.Runaway) as error:
        raise fault_for(error) from error


def read_object(text: str) -> dict[str, Any]:
    """A JSON object, or `@FILE` for a file that holds one. Raises `ValueError`."""
    try:
        given = json.loads(read_text(Path(text[1:]).read_bytes()) if text[:1] == "@" else text)
    except OSError as error:
        raise ValueError(f"{text[1:]} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This is not JSON: {error}.") from None
    if not isinstance(given, dict):
        raise ValueError('Give a JSON object, such as {"bet": 10}, or @FILE.')
    return given
