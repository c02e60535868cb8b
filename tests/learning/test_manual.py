"""Follows the tutorial on learning in an empty folder: trains an agent, measures and seats it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from parlour import learning
from parlour.learning.episodes import Keywords
from tests.serving import Server, eventually, parlour

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "tutorials/learning.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", PAGE, re.M | re.S)


@pytest.mark.slow
def test_the_tutorial_trains_an_agent_that_beats_random_and_takes_a_seat(tmp_path):
    for _, name, text in BLOCKS:
        if name:
            (tmp_path / name).write_text(text)
    (commands,) = [text for language, _, text in BLOCKS if language == "sh"]
    train, arena, serve = (shlex.split(line)[1:] for line in commands.splitlines())

    # Beside other tests, numpy's threads only wait for each other.
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, *train], cwd=tmp_path, env=one_thread, check=True)

    done = parlour(*arena, "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    won, lost = json.loads(done.stdout)["wins"]
    assert won > 800 and won >= 0.9 * (won + lost)

    assert serve[0] == "serve"
    with Server(tmp_path, *serve[1:]) as server:
        ada = server.player()
        assert "Student bot" in ada.get("/games/tictactoe").text
        match_id = ada.create("tictactoe", bots=["student"])
        while (match := ada.match(match_id))["status"] != "done":
            assert ada.move(match_id, **match["legal"][0]).status_code == 200
            eventually(lambda: (now := ada.match(match_id))["legal"] or now["status"] == "done")
        assert match["result"]["winners"] == [1]
        assert "Traceback" not in server.log and "random" not in server.log


def test_the_whole_examples_run():
    guide = (DOCS / "guides/environments.md").read_text("utf-8")
    examples = re.findall(r"^```python\n(from parlour.learning .*?)^```", guide, re.M | re.S)
    assert len(examples) == 2
    for text in examples:
        exec(text, {})


def test_the_reference_has_every_keyword_of_an_environment():
    assert [
        name for name in Keywords.__annotations__ if f" {name}: " not in learning.env.__doc__
    ] == []
