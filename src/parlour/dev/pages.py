"""Draws the workbench's pages: the overview, and each seat's board in a frame of its own."""

from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

from parlour.dev.chat import channels_for
from parlour.dev.inspector import parts_of, stacks_of
from parlour.dev.playtests import bots_for
from parlour.dev.studio import Studio
from parlour.engine import Events, StepUndone, as_json, as_plain_data, reading
from parlour.kit.checking.differences import called, players
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.pictures import draw_board
from parlour.kit.testing.script import START, as_call
from parlour.web.drawing.boards import Boards
from parlour.web.drawing.templating import site_templates


class Pages:
    def __init__(self, studio: Studio) -> None:
        self.studio, self.bench, self.boards = studio, studio.bench, Boards()
        self.templates = site_templates({"dev": Path(__file__).parent})
        self.templates.filters.update(parts=parts_of, called=called, json=_json, as_call=as_call)

    def page(self, template: str, **context: Any) -> str:
        game = self.bench.game
        shared = {"root": "", "game": game, "assets": self.boards.assets(game, "") if game else {}}
        return self.templates.get_template(f"dev/{template}").render(shared | context)

    def overview(self, news: Events | None = None) -> dict[str, Any]:
        bench = self.bench
        context: dict[str, Any] = {"bench": bench, "name": self.studio.sources.name}
        if bench.game is not None:
            match = bench.position.match
            context |= {
                "match": match,
                "loads": self.studio.loads,
                "language": self.studio.language,
                "playtest": self.studio.playtest,
                "bots": bots_for(bench.game),
                "watchers": [*players(match), *([None] if bench.game.spectators else [])],
                "elapsed": (bench.position.now - START).total_seconds(),
                "stacks": stacks_of(bench.position),
                "test": bench.script.as_python("game"),
            }
        return {"html": self.page("overview.html", **context)}

    def board(self, who: str, seat: int | None, news: Events | None = None) -> dict[str, Any]:
        """Draws a seat's board with its chat, or the big screen. `news` has events to play."""
        with reading(self.studio.language.reader):
            return self._board(who, seat, news)

    def _board(self, who: str, seat: int | None, news: Events | None) -> dict[str, Any]:
        position, steps = self.bench.position, self.bench.positions
        undone = {x.step for step in steps for x in step.events if isinstance(x, StepUndone)}
        kept = [step for step in steps if step.match.seq not in undone]
        log = [each for step in kept for each in step.events.seen_by(seat)]
        moves = [each.move for each in self.bench.script.steps if each.move and each.seat == seat]
        match, is_screen, channels = position.match, who == "screen", None
        try:
            with running_rules():
                own_move = moves[-1] if moves else None
                board = draw_board(self.boards.render, position, seat, log, own_move, is_screen)
            if match.game.listed and match.game.chat is not False:
                channels = channels_for(match, seat)
        except Fault as fault:
            board = Markup('<pre class="dev-trouble">{}</pre>').format(fault)
        html = self.templates.get_template("dev/seat_live.html").render(
            who=who,
            game=match.game,
            is_over=match.result is not None,
            board=board,
            channels=channels,
            chat=self.studio.chat.heard_by(seat),
        )
        events = [] if news is None else as_plain_data(news.seen_by(seat))
        return {"html": html, "now": position.now, "events": events, "seq": match.seq}


def _json(value: object) -> str:
    return msgspec.json.format(as_json(value), indent=0).decode()
