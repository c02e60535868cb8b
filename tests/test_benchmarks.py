"""The benchmarks do the work that they say, at tiny sizes. How fast is never asserted."""

import re
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests import needs
from tests.roles.routes import served_routes
from tests.serving import parlour

if sys.platform != "linux":
    pytest.skip("The benchmarks read Linux's /proc.", allow_module_level=True)

from benchmarks import __main__ as command
from benchmarks import bots, learning, network, pages, quiz, scale
from benchmarks.filling import fill
from benchmarks.installing import Missing
from benchmarks.report import headlines, interleave, percentile, read_section, spread, write_section
from benchmarks.routes.__main__ import misses
from benchmarks.routes.listing import plain, rows
from benchmarks.routes.measuring import Row, call_once
from benchmarks.routes.world import World
from benchmarks.sizes import TINY

pytestmark = pytest.mark.slow


def test_a_network_run_times_each_move_that_both_players_saw():
    needs.program("node")
    # Time runs out within the first round, so each match makes its first move and no other.
    run = network.measure(network.ENTRANTS["parlour-sqlite"], replace(TINY, seconds=1e-9))
    assert len(run.latencies) == TINY.matches
    assert run.megabytes > 0


def test_a_pages_run_times_each_move_that_all_four_saw():
    run = pages.measure(None, TINY)
    assert len(run.latencies) == TINY.tables * TINY.paced_moves
    assert 0 < run.page_bytes < 3000


def test_a_quiz_run_counts_every_answer():
    assert [each.counted for each in quiz.measure(13, [0])] == [13]


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("long-match", [("from move 40", 10)]),
        ("full-database", [("30 matches, 300 ledger rows", n) for n in (1, *[10] * 5)]),
        ("idle-sockets", [("20 idle sockets", 1)]),
        ("spectators", [("5 spectators", 1)]),
        ("commands", [("`import parlour`", 3), ("`parlour --help`", 3)]),
    ],
)
def test_each_part_of_scale_reaches_its_size(part, expected):
    needs.program("node")
    comparisons = scale.PARTS[part](TINY)
    assert [(each.large_case, len(each.large)) for each in comparisons] == expected
    assert all(len(each.small) == len(each.large) for each in comparisons)


def test_the_filled_database_passes_the_audit(tmp_path):
    db = tmp_path / "full.db"
    fill(db, matches=52, ledger_rows=600)
    audit = parlour("audit", "--db", db, cwd=tmp_path)
    assert audit.stdout == "Checked the ledger and 52 matches: no faults.\n", audit.stderr
    with closing(sqlite3.connect(db)) as connection:
        statuses = dict(connection.execute("SELECT status, count(*) FROM matches GROUP BY 1"))
        assert statuses == {"done": 46, "playing": 6}
        assert connection.execute("SELECT count(*) FROM ledger").fetchone() == (600,)


def test_write_replaces_the_sections_that_ran_and_no_others(tmp_path, monkeypatch):
    needs.program("node")
    (tmp_path / "internals").mkdir()
    page = shutil.copy(command.PAGE, tmp_path / "internals/performance.md")
    readme = shutil.copy(command.README, tmp_path / "README.md")
    monkeypatch.setattr(command, "PAGE", page)
    monkeypatch.setattr(command, "README", readme)
    for section in command.SECTIONS:
        write_section(page, section, f"The old {section} table.")
    below = page.read_text(encoding="utf-8").partition("<!-- /engine -->")[2]
    flags = ["--tiny", "--no-peers", "--server", "parlour-sqlite", "--seconds", "0.05", "--write"]

    assert command.main(["network", "engine", *flags]) == 0

    text = page.read_text(encoding="utf-8")
    assert [f"The old {each} table." in text for each in command.SECTIONS] == [
        False,
        True,
        False,
        True,
    ]
    assert text.removesuffix(below).count("Hardware: ") == 2
    assert text.count("| Parlour, SQLite |") == 1
    assert text.count("listing the moves |") == 2
    assert text.endswith(below)
    assert f"]({command.CHART})" in text
    chart = ElementTree.parse(page.parent / command.CHART)
    assert len(chart.findall(".//{*}rect[@class='ours']")) == 1
    rate = re.search(r"\| Parlour, SQLite \| [\d,.]+", text)[0]
    assert rate in read_section(readme, "figures")
    assert "Colyseus" not in read_section(readme, "figures")


def test_the_readmes_figures_are_those_that_the_benchmark_wrote():
    assert read_section(command.README, "figures") == headlines(command.PAGE)


def test_pages_are_set_beside_a_commit_only_when_one_is_named(monkeypatch):
    monkeypatch.setattr(pages, "measure", lambda *_: pages.Run(2, 2, 2, 2, [2]))
    monkeypatch.setattr(pages, "_measure_at", lambda *_: pages.Run(8, 8, 8, 8, [8]))
    assert "| Server CPU for a move, ms | 2.00 |\n" in pages.report(TINY)
    assert "| Server CPU for a move, ms | 8.00 | 2.00 | 0.25 |\n" in pages.report(TINY, "abc")


def test_rows_take_turns_and_a_missing_one_is_skipped_with_its_reason():
    turns = iter(range(4))

    def absent():
        raise Missing("npm is not installed")

    results, skipped = interleave({"a": turns.__next__, "b": absent, "c": turns.__next__}, 2)
    assert results == {"a": [0, 2], "c": [1, 3]}
    assert skipped == ["Skipped: b, as npm is not installed."]


def test_summaries():
    assert [percentile(range(200, 0, -1), each) for each in (50, 99)] == [100, 198]
    assert spread([12_000, 9.5, 50]) == "50.0 (9.50–12,000)"


def test_a_contest_of_bots_is_scored_against_its_mark(capsys):
    assert bots.main(["--only", "easy", "--games", "2", "--workers", "1"]) == 0
    assert (
        "| splendor | easy | random | 2 | 0 | 0 | 34% to 100% | 90%: met |"
        in capsys.readouterr().out
    )


def test_the_learning_benchmark_steps_each_game(capsys):
    learning.main(["--no-peers", "--seconds", "0.01", "--repeats", "1"])
    rates = re.findall(r"^\| [^|]+ \| ([\d,.]+) \|", capsys.readouterr().out, re.M)
    assert len(rates) == 4


async def test_every_route_can_be_called(tmp_path):
    """A route that fails here needs a recipe in `benchmarks/routes/recipes`, or a better one."""
    recipes = rows()
    assert {each.route for each in recipes} - {""} == served_routes()
    with World(tmp_path, is_tiny=True) as world:
        statuses = [(each, await call_once(world, each)) for each in recipes]
        assert not [(each.name, x) for each, x in statuses if not each.was_called([x])]
        astray = plain("GET /escape/board/{id}")
        assert not astray.was_called([await call_once(world, astray)])


@pytest.mark.parametrize(
    ("waits", "missed"),
    [([2] * 99 + [500], []), ([2.1] * 100, ["median"]), ([1] * 98 + [101] * 2, ["p99"])],
)
def test_a_route_is_judged_by_the_median_and_the_p99(waits, missed):
    assert misses(Row(plain("GET /"), Counter([200]), waits, 0, 0, 0), usual=1) == missed
