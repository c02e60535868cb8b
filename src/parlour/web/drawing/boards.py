"""Draws a game's board for one seat, from its template or, with none, from its view and types."""

from collections.abc import Mapping, Sequence
from itertools import compress, count, repeat
from operator import ge
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from parlour.engine import HOST, READER, Game, in_game, watchdog
from parlour.hall.names import as_read
from parlour.web.drawing.asked import note_of_requests
from parlour.web.drawing.controls import Controls
from parlour.web.drawing.generated.layout import ViewLayout
from parlour.web.drawing.generated.questions import questions_for
from parlour.web.drawing.pieces import TOOLS, drawn, links_for
from parlour.web.drawing.sentences import Sentences
from parlour.web.drawing.templating import TEMPLATES, environment, file_in, move_words
from parlour.wording import Wording, names_in

_SCREEN, _HOSTS_MOVES = "screen.html", "host.html"
_SHORTEST_PART = 200


def board_asset(game: Game[Any], name: str) -> Path | None:
    """Returns a board's file if browsers may have it. The rest of its folder may hold secrets."""
    if game.board is None:
        return None
    public = (f"{game.board.stem}.css", f"{game.board.stem}.js", "screen.css", "cover.svg")
    return (
        file_in(game.board.parent, name) if name in public or name.startswith("static/") else None
    )


def has_screen(game: Game[Any]) -> bool:
    return game.board is not None and game.board.with_name(_SCREEN).is_file()


def _template_of(game: Game[Any], *, screen: bool = False) -> str:
    if screen and has_screen(game):
        return _SCREEN
    return game.board.name if game.board else "parlour/generated/board.html"


def _hosts_template_of(game: Game[Any]) -> str:
    has_its_own = game.board is not None and game.board.with_name(_HOSTS_MOVES).is_file()
    return _HOSTS_MOVES if has_its_own else "parlour/generated/hosts_moves.html"


def _teams_in(game: Game[Any], match: Mapping[str, Any]) -> dict[str, list[int]]:
    """Returns each team's seats. The holders of roles come first, as they have the lowest."""
    return {
        name: sorted(each["seat"] for each in match["players"] if each.get("team") == name)
        for name in (game.teams.names if game.teams else ())
    }


def _gathered(texts: list[str]) -> list[str]:
    """Joins each run of short texts. A long one, as a macro draws, stays the object that it is.

    That is what lets a page see at once that a part is the same as in its last drawing.
    """
    parts: list[str] = []
    start = 0
    for at in compress(count(), map(ge, map(len, texts), repeat(_SHORTEST_PART))):
        parts += ("".join(texts[start:at]), texts[at]) if start < at else (texts[at],)
        start = at + 1
    return [*parts, "".join(texts[start:])]


class Boards:
    """`Boards` draws every game's board, and keeps a Jinja environment for each."""

    def __init__(self, *, forgiving: bool = False) -> None:
        """If it is `forgiving`, a bug in an event's `sentence` is logged, and not raised."""
        self._forgiving = forgiving
        self._environments: dict[Path | None, jinja2.Environment] = {}

    def assets(self, game: Game[Any], root: str) -> dict[str, str]:
        """Returns the URLs of the board's `css`, `js`, `screen_css` and `cover`, where it has them.

        `pieces` holds the tags that link whatever ready-made pieces its templates use.
        """
        stem = game.board.stem if game.board else ""
        names = {"css": f"{stem}.css", "js": f"{stem}.js"}
        names |= {"screen_css": "screen.css", "cover": "cover.svg"}
        templates = [_template_of(game), _SCREEN, "rules.html", "options.html"]
        templates += [_hosts_template_of(game)] if game.hosted else []
        return {"pieces": links_for(game, self._environment(game), templates, root)} | {
            kind: f"{root}/games/{game.name}/{name}"
            for kind, name in names.items()
            if board_asset(game, name)
        }

    def render(self, game: Game[Any], match: Mapping[str, Any], *args: Any, **how: Any) -> Markup:
        """Draws a board as one text. It takes the same arguments as `parts`."""
        return Markup("".join(self.parts(game, match, *args, **how)))

    def parts(
        self,
        game: Game[Any],
        match: Mapping[str, Any],
        events: Sequence[Any] = (),
        log: Sequence[Any] = (),
        *,
        root: str = "",
        action: str = "",
        own_move: Mapping[str, Any] | None = None,
        screen: bool = False,
    ) -> list[str]:
        """Draws a board from `match`, the API's picture for one seat. Its forms post to `action`.

        `own_move` is that seat's last move, for a generated board to recall. With `screen`, the
        game's `screen.html` is drawn, if it has one.
        """
        legal = msgspec.json.decode(msgspec.json.encode(match["legal"]))
        choices = match.get("choices", [])
        names = _names_as_read(match)
        wording, result = Wording(names, game), msgspec.to_builtins(match["result"])
        controls = Controls(action, match["seq"], legal, choices)
        sentences = Sentences(game, wording, self._forgiving)
        if not self._forgiving:
            # A template may use no sentence, and their bugs must be found all the same.
            for event in events:
                sentences.of(event)
        context = {
            "view": match["view"],
            "seat": match["seat"],
            "match": match,
            "names": names,
            "teams": _teams_in(game, match),
            "legal": legal,
            "choices": choices,
            "asked": next((request for request in match["waiting"] if "name" in request), None),
            "result": result and {"scores": {}, "places": {}} | result,
            "events": events,
            "log": log,
            "sentence": sentences.of,
            "root": root,
            "static": f"{root}/games/{game.name}/static",
            "move_button": controls.button,
            "move_form": controls.form,
        }
        if game.board is None:
            context |= {
                "wording": wording,
                "layout": ViewLayout(wording, match["now"]),
                "questions": questions_for(game, match, wording),
                "own_move": own_move,
            }
        template = self._environment(game).get_template(_template_of(game, screen=screen))
        hidden = controls.shared_form() + note_of_requests(game, match)
        return _gathered([hidden, *drawn(template, game, context)])

    @watchdog.entry
    def sentences(
        self, game: Game[Any], match: Mapping[str, Any], events: Sequence[Any]
    ) -> list[str]:
        """Words some events as the board's log would."""
        return [
            *map(Sentences(game, Wording(_names_as_read(match), game), self._forgiving).of, events)
        ]

    def render_hosts_moves(self, game: Game[Any], match: Mapping[str, Any], action: str) -> Markup:
        """Draws the controls for the game's `host=True` moves, from the host's picture.

        They are the game's `host.html`, or else a button or a form for each move that is open.
        """
        legal = msgspec.json.decode(msgspec.json.encode(match["host_moves"]))
        as_host = {**match, "seat": HOST, "waiting": [], "legal": legal}
        as_host["choices"] = match["host_choices"]
        names = _names_as_read(match)
        wording = Wording(names, game)
        controls = Controls(action, match["seq"], legal, as_host["choices"], name="hosts-moves")
        context = {
            "view": match["view"],
            "names": names,
            "legal": legal,
            "choices": as_host["choices"],
            "questions": questions_for(game, as_host, wording),
            "wording": wording,
            "layout": ViewLayout(wording, match["now"]),
            "move_button": controls.button,
            "move_form": controls.form,
        }
        template = self._environment(game).get_template(_hosts_template_of(game))
        html = "".join(drawn(template, game, context))
        return Markup(f"{controls.shared_form()}{html}" if html.strip() else "")

    def render_beside(self, game: Game[Any], name: str, **context: Any) -> Markup:
        """Draws a template that lies beside the board, such as `rules.html`, if there is one."""
        if game.board is None or not game.board.with_name(name).is_file():
            return Markup()
        with in_game(game.name):
            template = self._environment(game).get_template(name)
            return Markup("".join(drawn(template, game, context)))

    def _environment(self, game: Game[Any]) -> jinja2.Environment:
        if (found := self._environments.get(game.board)) is None:
            ours = jinja2.PrefixLoader({"parlour": jinja2.FileSystemLoader(TEMPLATES / "board")})
            theirs = [jinja2.FileSystemLoader(game.board.parent)] if game.board else []
            found = environment(jinja2.ChoiceLoader([ours, *theirs]), served=self._forgiving)
            found.globals.update(TOOLS)
            found.filters["move_words"] = move_words(Wording({}, game))
            self._environments[game.board] = found
        return found


def _names_as_read(match: Mapping[str, Any]) -> dict[int, str]:
    names = names_in(match)
    return {n: as_read(name) for n, name in names.items()} if READER.get().translates else names
