"""The pages for authors say what the code does."""

import re
from pathlib import Path
from typing import get_args

import pytest

import parlour
from parlour.kit.graphing.drawing import draw
from parlour.kit.testing.faults import FaultKind

ROOT = Path(__file__).parents[2]


def page(name):
    return next(ROOT.glob(f"docs/*/{name}.md")).read_text("utf-8")


def missing(names, text):
    return [name for name in names if not re.search(rf"`{name}\b", text)]


def test_the_tools_page_has_every_kind_of_fault():
    assert missing(get_args(FaultKind), page("tools")) == []


@pytest.mark.parametrize("name", ["tools", "blackjack"])
def test_the_diagrams_are_current(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    ((game, diagram),) = re.findall(
        r"parlour graph (\S+) -->\n```mermaid\n(.*?)\n```", page(name), re.S
    )
    assert diagram == draw(parlour.find_game(game))


def test_the_boards_page_lists_each_attribute_that_the_sites_scripts_use():
    web = ROOT / "src/parlour/web"
    paths = [*web.glob("static/**/*.js"), *web.glob("site/notices/static/*.js")]
    scripts = " ".join(path.read_text("utf-8") for path in paths)
    found = re.findall(r"\bdata(?:-|set\??\.)([\w-]+)", scripts)
    used = {re.sub("[A-Z]", r"-\g<0>", name).lower() for name in found}
    reserved = page("boards").partition("### Reserved attributes")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`([a-z-]+)`", reserved))
    assert "say" in used
    assert {name for name in used - listed if not name.startswith("parlour-")} == set()
