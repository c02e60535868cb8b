"""`parlour playtest`, its page and its tutorial, as an author meets them."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from parlour import playtest
from parlour.kit.playtesting.phrases import number
from parlour.kit.playtesting.planning import plan_for
from parlour.kit.playtesting.report import report_of
from parlour.kit.playtesting.running import play
from parlour.kit.playtesting.tally import Tallies
from tests.browsing import assert_accessible
from tests.kit.developing import is_alive
from tests.kit.playtested import game
from tests.kit.test_playtest import written
from tests.kit.test_tutorial import patched
from tests.serving import parlour

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
STALL = Path(__file__).with_name("playtested.py")

ROPE = """
from parlour import Game, Move, Result, State, Teams, ask, flow

class Rope(State):
    teams: dict[str, list[int]]

class Pull(Move):
    pass

@flow
async def play(rope: Rope) -> Result:
    await ask("pull", 0, Pull)
    assert rope.rng.randint(0, 5)
    return Result(max(rope.teams.values(), key=len))

game = Game(
    "rope", seats=(2, 4), teams=Teams("A", "B"), setup=lambda deal: Rope(deal.teams), play=play,
    view=lambda rope, seat: rope,
)
"""


def blocks(page, language):
    return re.findall(
        rf"^```{language}.*?\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S
    )


def test_the_tutorial_works_as_written(tmp_path):
    (rules,), (diff,), commands, (before, after) = (
        blocks("tutorials/balancing.md", each) for each in ("python", "diff", "sh", "text")
    )
    first, copying, second = map(shlex.split, commands)
    (tmp_path / "zoo.py").write_text(rules, "utf-8")
    assert parlour(*first[1:], cwd=tmp_path).stdout == before
    shutil.copy(tmp_path / copying[1], tmp_path / copying[2])
    (tmp_path / "zoo.py").write_text(patched(rules, diff), "utf-8")
    said = parlour(*second[1:], cwd=tmp_path).stdout
    assert said.endswith(after)
    assert said.index("No findings.") < said.index("\nold_zoo.py") < said.index("Panda” is strong")
    assert "Buy: Panda" in (tmp_path / "zoo.html").read_text("utf-8")


def test_the_json_is_the_functions_report_under_any_hash_seed(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "5")
    done = parlour("playtest", STALL, "--games", 40, "--vary", "crown=false,true", "--json")
    assert done.stderr == ""
    report = json.loads(done.stdout)
    assert report == playtest.run(STALL, games=40, vary={"crown": [False, True]})
    guide = (DOCS / "guides/playtests.md").read_text("utf-8")
    assert [key for key in [*report, *report["runs"][0]] if f"`{key}`" not in guide] == []


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--bot nobody", "There is no bot called 'nobody'"),
        ("--vary strong", "as in target=10,15"),
        ("--vary strength=1,2", "There is no 'strength' among"),
        ("--vary strong=1,x", "The strong will not do"),
        ("--seats 5", "for 2 players, not 5"),
        ("--html nowhere/page.html", "There is no folder 'nowhere'"),
    ],
)
def test_a_bad_flag_gets_a_plain_error(flags, words):
    done = parlour("playtest", STALL, *flags.split())
    assert done.returncode in (1, 2)
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_reports_on_what_was_played_and_leaves_no_worker(tmp_path, stop):
    body = """
        await ask("pick", 0, Pick, options=[Pick(1)])
        mark()
    """
    head = """
        def mark():
            print("Noise", flush=True) if next(COUNT) == 30_000 else None
        import itertools
        COUNT = itertools.count()
    """
    flags = ["--games", "100000000", "--workers", "2", "--json"]
    command = [sys.executable, "-m", "parlour", "playtest", written(tmp_path, body, head=head)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *flags], start_new_session=True, **pipes) as process:
        try:
            assert [process.stderr.readline() for _ in range(2)] == ["Noise\n"] * 2
            workers = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, stop)
            out, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    report = json.loads(out)
    assert (process.returncode, errors, report["interrupted"]) == (130, "", True)
    assert 0 < report["runs"][0]["games"] == report["runs"][0]["draws"] < 10**8
    for _ in range(100):
        if not (workers := [each for each in workers if is_alive(each)]):
            break
        time.sleep(0.05)
    assert workers == []


def test_a_long_playtest_that_is_stopped_early_has_its_findings():
    plan, rules = plan_for(game, games=10**6, options={"strong": 6}, skill=False)
    tallies = Tallies(1)

    def stop(done, total):
        if done >= 1000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(plan, tallies, workers=1, progress=stop)
    (run,) = report_of(plan, rules, tallies)["runs"]
    assert "dominant_move" in [each["kind"] for each in run["findings"]]


def test_no_figure_is_written_as_minus_zero():
    assert [*map(number, (-0.0, -1e-9, -0.5))] == ["0", "0", "−0.5"]


def test_uneven_teams_crashes_and_a_fixed_length_are_told_plainly(tmp_path):
    (tmp_path / "rope.py").write_text(ROPE, "utf-8")
    done = parlour("playtest", tmp_path / "rope.py", "--games", 60, "--teams", '{"A": 1, "B": 2}')
    assert re.search(r"Team A +won 0.0%", done.stdout)
    assert "on average, and mostly 1\n" in done.stdout
    assert "Nobody wins a game that crashes" in done.stdout


@pytest.mark.browser
def test_the_page_is_accessible_and_keeps_text_as_text(chromium):
    def count(events):
        return {"<img src=x onerror=alert(1)>": 1}

    report = playtest.run(game, games=200, vary={"strong": [0, 6]}, count=count, workers=1)
    for width, scheme in [(1200, "light"), (340, "dark")]:
        page = chromium.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        requests = []
        page.on("request", lambda request, seen=requests: seen.append(request))
        page.set_content(playtest.as_html(report))
        page.locator("summary").first.click()
        assert page.get_by_text("“Take: Fox” is strong.").count() == 1
        assert (page.locator("img").count(), requests) == (0, [])
        assert_accessible(page)
        page.close()
