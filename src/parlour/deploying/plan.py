"""Works out the files for a game's folder. It writes none of them."""

import json
import re
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from parlour.deploying.packing import name_in, own_wheel, versions_under
from parlour.engine import Game, find_game, installed_games
from parlour.hall.settings import Settings

_FILES = Path(__file__).with_name("files")
_PLACES = {
    "Dockerfile": "Dockerfile",
    "compose.yaml": "compose.yaml",
    ".dockerignore": "dockerignore",
    "deploy/Caddyfile": "Caddyfile",
}
_DOMAIN = re.compile(r"(?=.{4,253}$)([a-z\d]([a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]{1,62}")


class CannotDeploy(Exception):
    """The message says why, and is for the author."""


def domain_in(text: str) -> str:
    """Reads a domain, which may be written as an address that starts with https://."""
    bare = text.lower().removeprefix("https://").removesuffix("/")
    try:
        domain = bare.encode("idna").decode()
    except UnicodeError:
        domain = ""
    if not _DOMAIN.fullmatch(domain):
        raise CannotDeploy(
            f"{text!r} is not a domain. Give one such as games.example.org, with no port or path."
        )
    return domain


def site_files(folder: Path, domain: str, settings: Settings) -> dict[str, bytes]:
    """Returns the files that an author may go on to edit, by their places in the folder."""
    games = _games_in(folder, settings)
    names = [game.name for game in games.values()]
    for name in settings.only:
        if name not in (*names, *installed_games()):
            raise CannotDeploy(f"`only` names {name!r}, but this folder has {', '.join(names)}.")
    bots = [Path(each.partition("=")[2].rpartition(":")[0]) for each in settings.bot]
    others = [*bots, *map(Path, filter(None, [settings.site_logo, settings.translations]))]
    wanted = [each.partition("/")[0] if "/" in each else "*" for each in games]
    wanted += [_inside(folder, each) for each in others]
    if whole := next((each for each in others if each.is_absolute()), None):
        place = _inside(folder, whole)
        raise CannotDeploy(f"The image has no {whole}. In your settings, write it as {place}.")
    words = {
        "domain": domain,
        "project": domain.replace(".", "-"),
        "python": "{}.{}".format(*sys.version_info),
        "game": json.dumps(":".join(f"/site/{each}" for each in games), ensure_ascii=False),
        "only": json.dumps(",".join(settings.only or names), ensure_ascii=False),
        "wanted": "\n".join(f"!{each}" for each in dict.fromkeys(wanted)),
    }
    return {place: _filled(name, words) for place, name in _PLACES.items()}


def first_settings(folder: Path, settings: Settings) -> bytes:
    """Returns a `parlour.toml` for a folder that has none, which names the site for its game."""
    title = next(iter(_games_in(folder, settings).values())).title[:60]
    return _filled("parlour.toml", {"title": json.dumps(title, ensure_ascii=False)})


def library_files(folder: Path) -> dict[str, bytes]:
    """Returns Parlour's wheel, and the lists of what pip installs with it."""
    name, wheel = own_wheel()
    theirs = [each for each in _dependencies(folder) if name_in(each) != "parlour"]
    versions = versions_under(["parlour", *theirs])
    pins = [f"{each}=={version}" for each, version in versions.items() if each != "parlour"]
    note = "# `parlour deploy --update` writes this file."
    return {
        f"deploy/{name}": wheel,
        "deploy/requirements.txt": _lines(note, "-c constraints.txt", f"./deploy/{name}", *theirs),
        "deploy/constraints.txt": _lines(note, *pins),
    }


def _games_in(folder: Path, settings: Settings) -> dict[str, Game[Any]]:
    """Returns the games, by the places of their rules in the folder."""
    games = {}
    for source in [*map(Path, settings.game)] or [folder]:
        game = find_game(source)
        # A folder stands for its one rules.py, or `find_game` would have refused it.
        files = [*source.glob("rules.py"), *source.glob("[!.]*/rules.py"), source]
        games[_inside(folder, files[0])] = game
    return games


def _inside(folder: Path, file: Path) -> str:
    """Returns a file's place in the folder, from which alone the image is built."""
    if not file.resolve().is_relative_to(folder):
        raise CannotDeploy(f"{file} is outside this folder, so the image could not hold it.")
    place = file.resolve().relative_to(folder).as_posix()
    if not re.fullmatch(r"[\w./ -]+", place):
        raise CannotDeploy(f"Rename {place}, using only letters, digits, spaces, - and _.")
    return place


def _dependencies(folder: Path) -> Iterable[str]:
    if not (file := folder / "pyproject.toml").exists():
        return []
    try:
        project = tomllib.loads(file.read_text("utf-8-sig")).get("project", {})
    except ValueError as error:
        raise CannotDeploy(f"{file} is not valid TOML: {error}.") from None
    return [*map(str, project.get("dependencies", ()))]


def _filled(name: str, words: dict[str, str]) -> bytes:
    text = (_FILES / f"{name}.tmpl").read_text("utf-8")
    return re.sub(r"<<(\w+)>>", lambda word: words[word[1]], text).encode()


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
