"""`parlour types` and the module's declarations, judged by TypeScript's compiler."""

import json
import random
import re
import shutil
import subprocess
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, NotRequired, TypedDict

import pytest
from msgspec import Struct

from parlour import Game, Move, Result, State, ask, find_game, flow
from parlour.engine.play.display import as_json
from parlour.hall.features import ShownMatch
from parlour.kit.typescript import UnreadableTypes, types_of
from parlour.web.api import chat
from tests.serving import parlour

ROOT = Path(__file__).parents[2]
MODULE = ROOT / "src/parlour/web/front_end"


@pytest.fixture
def compile_(tool, tmp_path):
    """Compiles files beside the module's declarations, and fails on any complaint."""
    shutil.copy(MODULE / "client.d.ts", tmp_path)

    def compile_(files, *flags):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        command = [tool("tsc"), "--noEmit", "--strict", "--target", "es2022", *flags, *files]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert ran.returncode == 0, ran.stdout + ran.stderr

    return compile_


class Square(NamedTuple):
    row: int
    column: int


class Piece(Struct, rename="camel"):
    stands_on: Square
    carries: "Piece | None"


class Seen(TypedDict):
    pieces: list[Piece | Literal["hidden"]]
    odds: dict[int, Fraction | None]
    secret: NotRequired[str]


class Beach(State):
    pass


class Wave(Move):
    times: int = 1


def seen(state: Beach, seat: int | None) -> Seen:
    piece = Piece(Square(0, 1), Piece(Square(2, 3), None))
    return {"pieces": [piece, "hidden"], "odds": {0: Fraction(1, 2), 1: None}}


@flow
async def wave(state: Beach) -> Result:
    await ask("wave", 0, Wave, options=lambda: [Wave(2)])
    return Result(winners=[0])


def waving(view):
    return Game("waving", seats=2, setup=lambda deal: Beach(), play=wave, view=view)


def with_a_match_of(game):
    """The game's types, and what a random match really sent, declared to be of them."""
    rng, (match, events) = random.Random(1), game.start(seats=2, seed=1)
    sent = {"Move": [], "Event": [*events.seen_by(0)], "View": []}
    while not match.result and len(sent["Move"]) < 150:
        seat = next(seat for seat in range(2) if match.legal(seat))
        sent["Move"].append(rng.choice(match.legal(seat)))
        match, events = match.apply(seat, sent["Move"][-1], datetime.now(UTC))
        sent["Event"] += events.seen_by(0)
        sent["View"].append(match.view(seat))
    lists = (
        f"const all{kind}: {kind}[] = {as_json(all_).decode()};" for kind, all_ in sent.items()
    )
    return "\n".join([types_of(game), *lists])


def test_what_matches_send_fits_their_games_types(compile_):
    games = [find_game("splendor"), find_game(ROOT / "examples/deckbuilder"), waving(seen)]
    files = {f"{game.name}.ts": with_a_match_of(game) for game in games}
    files["waving.ts"] += """
        const short: Move = { type: "wave" };
        // @ts-expect-error
        const wrong: View = { pieces: ["shown"], odds: {} };"""
    compile_(files)


def test_the_manuals_typed_client_compiles_and_a_wrong_move_does_not(compile_):
    code = re.search(
        r"```ts\n(.*?)```", (ROOT / "docs/guides/front-ends.md").read_text("utf-8"), re.S
    )[1]
    code += """
        // @ts-expect-error
        client.move(match, { type: "take_two", color: "gold" });
        // @ts-expect-error
        client.create("tictactoe");"""
    compile_({"splendor.ts": parlour("types", "splendor").stdout, "main.ts": code})


def test_the_module_is_as_declared_and_the_declarations_have_every_field(compile_):
    fields = {"Match": ShownMatch, "ChatMessage": chat.Message}
    checks = (
        f"const in{name}: (keyof {name})[] = {json.dumps(kind.__struct_fields__)};"
        for name, kind in fields.items()
    )
    files = {
        "fields.ts": "\n".join(['import type { Match, ChatMessage } from "./client.js";', *checks]),
        "module.js": (MODULE / "client.js").read_text("utf-8"),
    }
    compile_(files, "--allowJs", "--checkJs", "--noImplicitAny", "false")


def test_an_annotation_that_cannot_be_read_is_named():
    def view(state, seat) -> "Missing":  # noqa: F821
        return {}

    with pytest.raises(UnreadableTypes, match=r"view.*Missing"):
        types_of(waving(view))
