"""The simulation, run short; and proof that it replays, and that it can fail."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from faults.simulation.run import simulate
from parlour.hall.features import ratings, talking
from parlour.hall.lobby import pairing
from parlour.hall.table import payouts

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

MUST_HAPPEN = [
    *("quick matches", "rematches", "lines of chat", "claims", "late repeats"),
    *("starts", "removals", "locks", "handovers", "mutes", "closings"),
    *("next games", "choices of team", "shuffles", "changes of seat", "team matches"),
    *("notices waited for", "failures of the post"),
    *("rated matches", "refunds", "pots passed on", "cash-outs", "undos", "deadlines"),
]


def simulation(*flags, **env):
    command = [sys.executable, "-m", "faults.simulation", *flags]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, env=os.environ | env)


def test_every_promise_is_kept_through_125_crashes_and_a_seed_gives_the_same_run_again():
    done = simulation("--crashes", "125", "--log", PYTHONHASHSEED="1")
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    counts = done.stdout.splitlines()[-2]
    assert "crashes 125," in counts
    assert [each for each in MUST_HAPPEN if not re.search(rf"\b{each} [1-9]", counts)] == []
    assert f"Seed 3 gave {simulate(3).digest}." in done.stdout


@pytest.mark.parametrize(
    ("mend", "problem"),
    [
        ("stalls", "A clock lost time"),
        ("antes", "Stuck unseen"),
        ("batches", "sound match got 503"),
    ],
)
def test_it_fails_with_a_mend_undone(mend, problem):
    assert any(problem in each for seed in range(12) for each in simulate(seed, mend).problems)


def rate_the_loser_as_the_winner(monkeypatch):
    """The audit works ratings out by the same function, so it sees nothing wrong."""
    right = ratings.standings_to_rate

    def wrong(table):
        return {who: replace(x, place=9 - x.place) for who, x in right(table).items()}

    monkeypatch.setattr(ratings, "standings_to_rate", wrong)


def refund_nothing(monkeypatch):
    def refunded(table):
        return {number: replace(seat, outcome="void") for number, seat in table.seats.items()}

    monkeypatch.setattr(payouts, "refunded", refunded)


def forget_the_keys_of_play_now(monkeypatch):
    monkeypatch.setattr(pairing, "receipt_for", lambda *_: None)


def let_newcomers_hear_everything(monkeypatch):
    monkeypatch.setattr(talking, "players_of", lambda table: [])


def test_it_finds_each_planted_fault(monkeypatch):
    """The faults are planted together to save time. Each has a problem that only it can cause."""
    planted = {
        rate_the_loser_as_the_winner: "Wrong ratings",
        refund_nothing: "Wrong refund",
        forget_the_keys_of_play_now: "A repeat, of quick matches",
        let_newcomers_hear_everything: "Overheard",
    }
    for plant in planted:
        plant(monkeypatch)
    unfound = {*planted.values(), "A second stake"}
    for seed in range(6):
        problems = simulate(seed).problems
        unfound = {each for each in unfound if not any(each in problem for problem in problems)}
        if not unfound:
            break
    assert not unfound
