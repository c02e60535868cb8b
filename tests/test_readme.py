import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import parlour

ROOT = Path(__file__).parents[1]
SOURCE_ROOTS = [ROOT, ROOT / "src/parlour"]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "CHANGELOG.md",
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


def source_paths(page):
    """What the page names in backquotes as a file or a folder of the repository or the package."""
    folders = {each.name for root in SOURCE_ROOTS for each in root.iterdir() if each.is_dir()}
    named = re.findall(r"`([\w.-]+)(/[\w./-]*)[` ]", without_blocks(page))
    return [
        first + rest for first, rest in named if first in folders - {".venv"} and "NAME" not in rest
    ]


@each_page
def test_every_source_path_exists(page):
    roots = [*SOURCE_ROOTS, ROOT / "examples/blackjack"]  # The tutorial names its own files.
    # A name such as `content/asking.html` is how a template is imported, and is no path.
    paths = [path for path in source_paths(page) if not re.fullmatch(r"\w+/\w+\.html", path)]
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []


def test_the_architecture_names_each_file_by_a_path_that_is_checked():
    page = ROOT / "docs/internals/architecture.md"
    files = re.findall(r"`([\w./-]+\.(?:py|js|html))`", without_blocks(page))
    assert files
    unchecked = set(files) - set(source_paths(page))
    gone = [name for name in unchecked if not (SOURCE_ROOTS[1] / name).exists()]
    assert [name for name in gone if "NAME" not in name] == []


def test_the_manuals_first_page_leads_to_every_page():
    def linked_from(name):
        return {target.resolve() for target, _ in links(ROOT / "docs" / name)}

    reached = linked_from("README.md") | linked_from("reference/python.md")
    assert [page for page in ROOT.resolve().glob("docs/*/*.md") if page not in reached] == []
