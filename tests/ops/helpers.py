import json
import os
from contextlib import asynccontextmanager

import typer
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from parlour.games.tictactoe import game as tictactoe
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.store.database import Sql
from tests import sample_games

GAMES = (tictactoe, sample_games.game)


def run(command, *arguments):
    """Runs a command in this process, which saves loading Parlour again."""
    app = command
    if not isinstance(app, typer.Typer):
        app = typer.Typer(rich_markup_mode=None)
        app.command()(command)
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@asynccontextmanager
async def hall_on(db, serving=True, others=()):
    async with Hall.open(Settings(db=str(db)), [*GAMES, *others], serving=serving) as hall:
        yield hall


def rows_of(text, *values):
    return [tuple(row) for row in (yield Sql(text, values))]


def examples(count):
    """Seeded. FUZZ=10 makes ten times as many."""
    return settings(
        max_examples=count * int(os.environ.get("FUZZ", 1)),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


AWKWARD_TEXT = st.text(max_size=8) | st.sampled_from(
    ["\0", "a\0b", "\ud800", "\u202e", "'; --", "%s{0}", "$ref", "$type", "x" * 300, "9" * 40]
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 12)
    | st.sampled_from([2**31, 2**53, 2**63, -(2**63) - 1, 10**400])
    | st.floats()
    | AWKWARD_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD_TEXT, inner, max_size=3),
    max_leaves=4,
)


def _places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from _places(node[key])


@st.composite
def mutated(draw, text):
    """The JSON `text` with a few values dropped, replaced, or copied from elsewhere in it."""
    document = json.loads(text)
    for _ in range(draw(st.integers(1, 3))):
        if not (places := list(_places(document))):
            break
        anywhere = st.integers(0, len(places) - 1).map(places.__getitem__)
        (parent, key), (other, other_key) = draw(anywhere), draw(anywhere)
        match draw(st.sampled_from(["replace", "drop", "copy"])):
            case "replace":
                parent[key] = draw(JSON)
            case "drop":
                del parent[key]
            case "copy":
                parent[key] = json.loads(json.dumps(other[other_key]))
    return json.dumps(document)


@st.composite
def damaged(draw, data):
    """`data` with a stretch of it replaced by other bytes."""
    start = draw(st.integers(0, len(data)))
    end = draw(st.integers(start, len(data)) | st.just(start))
    marks = st.sampled_from([b'"', b",", b"\r", b"\0", b"\xff\xfe", b"&#xD800;", b"[" * 3000])
    return data[:start] + draw(st.binary(max_size=6) | marks) + data[end:]
