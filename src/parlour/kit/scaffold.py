"""`parlour new`: copies the starter game under a name of the author's choice."""

import importlib.util
import keyword
import re
from importlib.metadata import version
from pathlib import Path

from parlour.engine import installed_games

_STARTER = Path(__file__).with_name("starter")


def write_package(folder: Path) -> list[Path]:
    """The folder's name is the game's. Raises `ValueError` before writing if that will not do."""
    name = folder.name
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9_-]{0,62}[A-Za-z0-9])?", name):
        raise ValueError(
            f"{name!r} cannot name a package. Start with a letter, end with a letter or a digit, "
            "and use up to 64 of those, - and _."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} exists already. Choose another name, or move it away.")
    if name in installed_games():
        raise ValueError(f"A game called {name} is installed already. Choose another name.")
    package = name.lower().replace("-", "_")
    if keyword.iskeyword(package) or package == "tests" or _is_taken(package):
        package += "_game"
    words = {"name": name, "package": package, "parlour": version("parlour")}
    written = []
    for template in sorted(_STARTER.rglob("*.tmpl")):
        place = template.relative_to(_STARTER).with_suffix("").as_posix()
        target = folder / place.replace("package/", f"{package}/").replace("dot-", ".")
        text = re.sub(r"<<(\w+)>>", lambda word: words[word[1]], template.read_text("utf-8"))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, "utf-8")
        written.append(target)
    return written


def _is_taken(package: str) -> bool:
    """A bare folder of that name, such as the one being filled, is no module."""
    spec = importlib.util.find_spec(package)
    return spec is not None and spec.origin is not None
