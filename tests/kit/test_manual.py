"""The pages for authors say what the code does."""

import inspect
import re
from pathlib import Path
from typing import get_args

import pytest

import parlour
import parlour.plugin.commands
import parlour.plugin.content
import parlour.plugin.web
import parlour.testing
from parlour.kit.graphing.drawing import draw
from parlour.kit.testing.faults import Kind

ROOT = Path(__file__).parents[2]


def page(name):
    return next(ROOT.glob(f"docs/*/{name}.md")).read_text("utf-8")


def missing(names, text):
    return [name for name in names if not re.search(rf"`(with match\.)?{name}\b", text)]


def members(kind):
    return [name for name in vars(kind) if not name.startswith("_")]


def test_the_reference_has_every_public_name():
    assert missing(parlour.__all__, page("python")) == []
    assert missing(inspect.signature(parlour.Game).parameters, page("python")) == []
    for kind in ("Game", "Match", "State", "Rng", "Save", "Playout", "Supply"):
        assert missing(members(getattr(parlour, kind)), page("python")) == []


@pytest.mark.parametrize("kind", ["Match", "Playout", "Rng", "Save", "State"])
def test_every_member_in_the_reference_exists(kind):
    section = page("python").partition(f"### `{kind}`")[2].partition("\n#")[0]
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", section, re.M))
    documented = set(re.findall(r"`(\w+)", first_cells))
    owner = parlour.Save({}, []) if kind == "Save" else getattr(parlour, kind)
    assert documented
    assert documented - set(dir(owner)) == set()


def test_the_plugins_page_has_every_public_name():
    for module in (
        parlour.plugin,
        parlour.plugin.web,
        parlour.plugin.commands,
        parlour.plugin.content,
    ):
        assert missing(module.__all__, page("plugins") + page("drafts")) == []
    for kind in ("Plugin", "House", "Matches", "Snapshot", "Documents"):
        owner = getattr(parlour.plugin, kind)
        assert missing(members(owner), re.sub("`(await|with) ", "`", page("plugins"))) == []


def test_the_tools_page_has_every_helper_and_fault():
    names = [*parlour.testing.__all__, *members(parlour.testing.Rehearsal), *get_args(Kind)]
    assert missing(names, page("tools")) == []


@pytest.mark.parametrize("name", ["tools", "blackjack"])
def test_the_diagrams_are_current(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    ((game, diagram),) = re.findall(
        r"parlour graph (\S+) -->\n```mermaid\n(.*?)\n```", page(name), re.S
    )
    assert diagram == draw(parlour.find_game(game))
