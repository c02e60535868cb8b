"""Draws the bench, and each seat's board in a frame of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup
from msgspec import Struct

from parlour.dev.inspector import parts_of, stacks_of
from parlour.dev.studio import Studio
from parlour.engine import Game, StepUndone, as_json, as_plain_data
from parlour.kit.checking.differences import called, players
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.pictures import draw_board
from parlour.kit.testing.script import START, as_call


class Looks(Struct):
    """The site's own ways with boards, which the command hands in."""

    render: Callable[..., Markup]
    assets: Callable[[Game[Any]], dict[str, str]]
    site_file: Callable[[str], Path | None]
    board_file: Callable[[Game[Any], str], Path | None]
    read_move: Callable[[list[tuple[str, str]], Game[Any]], dict[str, Any]]


class Pages:
    def __init__(self, studio: Studio, looks: Looks) -> None:
        self.studio, self.bench, self.looks = studio, studio.bench, looks
        loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
        self.templates = jinja2.Environment(
            loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
        )
        self.templates.filters.update(parts=parts_of, called=called, json=_json, as_call=as_call)

    def page(self, template: str, **context: Any) -> str:
        game = self.bench.game
        assets = self.looks.assets(game) if game else {}
        return self.templates.get_template(template).render(context, game=game, assets=assets)

    def overview(self) -> dict[str, Any]:
        bench = self.bench
        context: dict[str, Any] = {"bench": bench, "name": self.studio.sources.name}
        if bench.game is not None:
            match = bench.position.match
            context |= {
                "match": match,
                "loads": self.studio.loads,
                "watchers": [*players(match), *([None] if bench.game.spectators else [])],
                "elapsed": (bench.position.now - START).total_seconds(),
                "stacks": stacks_of(bench.position),
                "test": bench.script.as_python("game"),
            }
        return {"html": Markup(self.page("overview.html", **context))}

    def board(self, seat: int | None) -> dict[str, Any]:
        position = self.bench.position
        steps = self.bench.positions
        undone = {x.step for step in steps for x in step.events if isinstance(x, StepUndone)}
        kept = [step for step in steps if step.match.seq not in undone]
        log = [each for step in kept for each in step.events.seen_by(seat)]
        moves = [each.move for each in self.bench.script.steps if each.move and each.seat == seat]
        events = as_plain_data(position.events.seen_by(seat))
        try:
            with running_rules():
                html = draw_board(
                    self.looks.render, position, seat, log, moves[-1] if moves else None
                )
        except Fault as fault:
            html = Markup('<pre class="dev-trouble">{}</pre>').format(fault)
        return {"html": html, "now": position.now, "events": events, "seq": position.match.seq}


def _json(value: object) -> str:
    return msgspec.json.format(as_json(value), indent=0).decode()
