"""The examples in docs/guides/pieces.md."""

import re
from pathlib import Path

from tests.web import card_room

IMPORT = '{% import "parlour/pieces.html" as pieces %}'
PAGE = (Path(__file__).parents[2] / "docs/guides/pieces.md").read_text("utf-8")
SNIPPETS = re.findall(r"^```html\n(.*?)^```", PAGE, re.M | re.S)
FILES = dict(re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", PAGE, re.M | re.S))


def snippet(holding):
    (found,) = [each for each in SNIPPETS if holding in each]
    return found


def five_in_a_row(folder):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def card_room_in(folder, board):
    """A game's folder, named as the game is, with the card room's rules and this board."""
    folder.mkdir()
    (folder / "board.html").write_text(IMPORT + board, "utf-8")
    (folder / "rules.py").write_text(
        f"{Path(card_room.__file__).read_text('utf-8')}\nfrom pathlib import Path\n"
        f"game = with_board({folder.name!r}, Path(__file__).with_name('board.html'))\n",
        "utf-8",
    )
    return folder
