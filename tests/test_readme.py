import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import parlour

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
