import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import parlour

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("examples/*/README.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def without_blocks(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """The file and the anchor of each link within the repository."""
    prose = re.sub(r"`[^`\n]*`", "", without_blocks(page))
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose)
    return [(page.parent / (path or page.name), anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", without_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readmes_game_is_whole(tmp_path):
    rules = re.search(r"```python\n(.*?)```", PAGES[0].read_text(), re.DOTALL)[1]
    (tmp_path / "nim.py").write_text(rules)
    game = parlour.find_game(tmp_path / "nim.py")
    match, _ = game.start()
    for turn, count in enumerate([3, 3, 3, 3, 1, 2]):
        assert len(match.legal(turn % 2)) == min(match.view(None)["stones"], 3)
        move = {"type": "take", "count": count}
        match, _ = game.load(match.save()).apply(turn % 2, move, datetime.now(UTC))
    assert match.result.winners == [1]


@each_page
def test_every_link_leads_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []


@each_page
def test_every_anchor_leads_to_a_heading(page):
    anchored = [(target, anchor) for target, anchor in links(page) if anchor]
    assert [(target, anchor) for target, anchor in anchored if anchor not in anchors(target)] == []
