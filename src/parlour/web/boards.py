"""Draws a game's board for one seat, from its template or, with none, from its view and types."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from parlour.engine.game import Game
from parlour.engine.messages import tag_of
from parlour.engine.routing import handlers_of
from parlour.fields import fields_of
from parlour.web.templating import TEMPLATES, environment, file_in


def board_asset(game: Game[Any], name: str) -> Path | None:
    """A file that browsers may have. The rest of a game's folder may hold its secrets."""
    if game.board is None:
        return None
    public = (f"{game.board.stem}.css", f"{game.board.stem}.js", "cover.svg")
    return (
        file_in(game.board.parent, name) if name in public or name.startswith("static/") else None
    )


class Boards:
    def __init__(self) -> None:
        self._environments: dict[Path | None, jinja2.Environment] = {}

    def assets(self, game: Game[Any], root: str) -> dict[str, str]:
        """The URLs of the board's `css`, `js` and `cover`, where it has them."""
        stem = game.board.stem if game.board else ""
        names = {"css": f"{stem}.css", "js": f"{stem}.js", "cover": "cover.svg"}
        return {
            kind: f"{root}/games/{game.name}/{name}"
            for kind, name in names.items()
            if board_asset(game, name)
        }

    def render(
        self,
        game: Game[Any],
        match: Mapping[str, Any],
        events: Sequence[Any] = (),
        log: Sequence[Any] = (),
        *,
        root: str = "",
        action: str = "",
    ) -> Markup:
        """`match` is the API's picture of it, for one seat. Its forms post to `action`."""
        seat = match["seat"]
        legal = msgspec.json.decode(msgspec.json.encode(match["legal"]))
        own = [request for request in match["waiting"] if "name" in request]
        controls = _Controls(action, match["seq"], legal)
        template = self._environment(game).get_template(
            game.board.name if game.board else "parlour/generic_board.html"
        )
        html = template.render(
            view=match["view"],
            seat=seat,
            match=match,
            names={each["seat"]: each["name"] for each in match["players"]},
            legal=legal,
            asked=own[0] if own else None,
            result=msgspec.to_builtins(match["result"]),
            events=events,
            log=log,
            static=f"{root}/games/{game.name}/static",
            unlisted=lambda: _unlisted_moves(game, match, own, legal),
            move_button=controls.button,
            move_form=controls.form,
        )
        return controls.shared_form() + Markup(html)

    def render_beside(self, game: Game[Any], name: str, **context: Any) -> Markup:
        """A template that lies beside the board, such as `rules.html`. Empty if there is none."""
        if game.board is None or not game.board.with_name(name).is_file():
            return Markup()
        return Markup(self._environment(game).get_template(name).render(context))

    def _environment(self, game: Game[Any]) -> jinja2.Environment:
        folder = game.board.parent if game.board else None
        if folder not in self._environments:
            ours = jinja2.PrefixLoader({"parlour": jinja2.FileSystemLoader(TEMPLATES / "board")})
            theirs = [jinja2.FileSystemLoader(folder)] if folder else []
            self._environments[folder] = environment(jinja2.ChoiceLoader([ours, *theirs]))
        return self._environments[folder]


def _unlisted_moves(
    game: Game[Any], match: Mapping[str, Any], own: list[Any], legal: list[Any]
) -> dict[str, Any]:
    """The fields of each type of move that the seat may send, but of which none is listed."""
    tags = {tag for request in own for tag in request["moves"]}
    if match["seat"] is not None and match["status"] == "playing":
        handlers = handlers_of(game, match["seat"])
        tags |= {tag_of(kind) for handler in handlers for kind in handler.moves}
    tags -= {move["type"] for move in legal}
    return {tag_of(kind): fields_of(kind) for kind in game.moves if tag_of(kind) in tags}


class _Controls:
    """Moves as ordinary forms, which work with or without the page's script."""

    def __init__(self, action: str, seq: int, legal: list[Any]) -> None:
        self._action, self._seq, self._legal = action, seq, legal
        self._id = f"moves-{zlib.crc32(action.encode()):x}"

    def shared_form(self) -> Markup:
        return self._form({"id": self._id, "hidden": True}, Markup())

    def button(
        self,
        move: Mapping[str, Any],
        label: object = "",
        *,
        enabled: bool | None = None,
        key: str | None = None,
        why: str | None = None,
        queue: bool = False,
        caller: Callable[[], str] | None = None,
        **attributes: object,
    ) -> Markup:
        text = msgspec.json.encode(move)
        if enabled is None:
            given = msgspec.json.decode(text).items()
            enabled = any(all(each.get(k) == v for k, v in given) for each in self._legal)
        ours = {
            "form": self._id,
            "name": "_move",
            "value": text.decode(),
            # Not `disabled`, which would drop the keyboard's focus and hide the reason.
            "aria-disabled": None if enabled else "true",
            "data-why": None if enabled else why,
            "data-key": key,
            "data-queue": queue,
        }
        content = caller() if caller else label
        return Markup("<button{}>{}</button>").format(_attributes(ours | attributes), content)

    def form(
        self,
        move_type: str,
        *,
        queue: bool = False,
        caller: Callable[[], str],
        **attributes: object,
    ) -> Markup:
        kind = Markup('<input type="hidden" name="type" value="{}">').format(move_type)
        return self._form({"data-queue": queue, **attributes}, kind + caller())

    def _form(self, attributes: dict[str, object], content: Markup) -> Markup:
        ours = {"method": "post", "action": self._action or None, "data-send": "move"}
        return Markup('<form{}><input type="hidden" name="_seq" value="{}">{}</form>').format(
            _attributes(ours | attributes), self._seq, content
        )


def _attributes(attributes: Mapping[str, object]) -> Markup:
    return Markup("").join(
        Markup(' {}="{}"').format(
            name.rstrip("_").replace("_", "-"), "" if value is True else value
        )
        for name, value in attributes.items()
        if value is not None and value is not False
    )
