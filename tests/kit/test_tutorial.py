"""Follows docs/tutorials/blackjack.md in an empty folder: its files, its commands and its edits."""

import re
import shlex
from collections import defaultdict
from pathlib import Path

import pytest

from tests.kit.developing import pytest_in
from tests.serving import parlour

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(
    r"^```(\w+)(?: file=(\S+))?\n(.*?)^```",
    (ROOT / "docs/tutorials/blackjack.md").read_text("utf-8"),
    re.M | re.S,
)


def blocks(language):
    return [text for each, _, text in BLOCKS if each == language]


def files():
    pieces = defaultdict(list)
    for _, path, text in BLOCKS:
        if path:
            pieces[path].append(text)
    return {path: "\n\n".join(texts) for path, texts in pieces.items()}


def patched(text, diff):
    def side(without):
        return "".join(line[1:] for line in diff.splitlines(True) if line[0] != without)

    assert text.count(side("+")) == 1
    return text.replace(side("+"), side("-"))


def test_the_example_is_what_the_tutorial_builds():
    assert len(files()) == 3
    for path, text in files().items():
        assert (ROOT / "examples/blackjack" / path).read_text("utf-8") == text


def test_it_works_as_written(tmp_path, serve):
    commands = iter("".join(blocks("sh")).splitlines())
    home = tmp_path / "blackjack"
    rules = home / "blackjack/rules.py"

    def run(expected, *quickly, cwd=home):
        assert next(commands) == expected
        done = parlour(*shlex.split(expected)[1:], *quickly, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def objection(diff):
        rules.write_text(patched(files()["blackjack/rules.py"], diff), "utf-8")
        done = parlour("check", ".", "--matches", 2, cwd=home)
        assert done.returncode == 1
        return done.stdout

    run("parlour new blackjack", cwd=tmp_path)
    assert [next(commands), next(commands)] == ["cd blackjack", "parlour dev ."]
    for path, text in files().items():
        (home / path).write_text(text, "utf-8")
    assert "No faults found." in run("parlour check .", "--matches", 10)
    assert run("parlour graph .") == blocks("mermaid")[0]

    (leak, rename, migration), (leak_words, rename_words) = blocks("diff"), blocks("text")
    assert leak_words.strip() in objection(leak)
    rules.write_text(files()["blackjack/rules.py"], "utf-8")

    assert next(commands) == "pytest"
    assert pytest_in(home).startswith("4 passed")

    run("parlour lock .")
    assert next(commands) == "parlour serve --game ."
    server = serve("--game", home, "--unlimited", db=home / "parlour.db")
    ada = server.player()
    for _ in range(12):  # One hand in ten ends at the deal.
        if ada.match(hand := ada.create("blackjack", options={"bet": 10}))["status"] == "playing":
            break
    chips = ada.chips
    server.stop()

    assert rename_words.strip() in objection(rename)
    rules.write_text(patched(rules.read_text("utf-8"), migration), "utf-8")
    assert "1 would go on" in run("parlour check . --db parlour.db", "--matches", 2)
    run("parlour lock .")
    assert list(commands) == ["parlour serve --game ."]
    server.start()
    assert ada.match(hand)["waiting"][0]["name"] == "choice"
    page = server.http.get(f"/matches/{hand}", headers={"cookie": f"parlour={ada.token}"})
    assert "Face down" in page.text
    view = ada.move(hand, "stand").json()["view"]
    assert ada.chips == chips + view["payout"]
