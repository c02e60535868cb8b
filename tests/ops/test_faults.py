"""The fault harness, run short; and proof that each of its checks can fail."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from faults.endings import Ending
from faults.notes import Hop, Notes, Sent
from faults.quiz import judge_scores
from faults.verdict import could_have_made, examine
from parlour import HOST, Result
from tests import needs
from tests.hall.helpers import picture_at, table_for
from tests.ops.helpers import hall_on, rows_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


def harness(*flags):
    needs.program("prlimit")
    command = [sys.executable, "-m", "faults", *flags]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_nothing_is_lost_or_doubled(store, request):
    if store == "postgres":
        request.getfixturevalue("cluster")  # Skips where PostgreSQL is missing.
    done = harness("--db", store, "--kills", "2")
    assert done.returncode == 0, done.stdout + done.stderr
    for fault in ("kills 2", "full disks 1", "frozen nodes 1", "locked tables 1"):
        assert fault in done.stdout


def test_it_catches_a_commit_that_is_acknowledged_early(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # A run that fails leaves its files.
    done = harness("--kills", "3", "--hasty", "--only-kills", "--pace", "0")
    assert done.returncode == 1 and "\nLost" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("DELETE FROM log WHERE move_key = 'k'", "Lost: {"),
        (
            "INSERT INTO log SELECT match_id, 9, 9, kind, at, seat, body, events, NULL FROM log"
            " WHERE move_key = 'k'",
            "Extra: {",
        ),
        ("UPDATE matches SET seq = 1", "was shown at step 2"),
        ("UPDATE ledger SET amount = 999 WHERE amount = 1000", "The ledger sums to"),
        ("UPDATE ledger SET reason = 'payout', match_id = (SELECT id FROM matches)", "owed []"),
        ("UPDATE players SET chips = 999", "counted 1000 chips"),
        (
            "UPDATE log SET body = CAST(replace(body, '4', '5') AS BLOB) WHERE move_key = 'k'",
            "replays to another state",
        ),
    ],
)
async def test_it_sees_each_kind_of_damage(tmp_path, damage, problem):
    db, notes, mark = str(tmp_path / "parlour.db"), Notes(), {"type": "mark", "cell": 4}
    async with hall_on(db) as hall:
        match_id, ada, _ = await table_for(hall, 2, "tictactoe")
        notes.shown(picture_at(await hall.move(match_id, ada.id, mark, "k"), 0))
        notes.acknowledge(Sent("tictactoe", match_id, 0, "k", mark))
        notes.chips[ada.id] = 1000
        assert (await examine(db, notes))[0] == []
        await hall.database.write(rows_of(damage))
    assert problem in "\n".join((await examine(db, notes))[0])


def test_a_quiz_is_scored_from_acknowledged_answers_less_the_pauses():
    def step(second, seat=None, button="answer", key=None):
        kind = "start" if seat is None else "move"
        return "m", kind, second * 10**6, seat, json.dumps({"type": button}), key

    steps = [step(0), step(5, HOST, "pause"), step(15, HOST, "resume"), step(73, 0, key="a")]
    steps += [step(74, 1, key="wrong"), step(75, 2, key="unanswered"), step(80, HOST, "reveal")]
    notes = Notes(right_answers={"a", "unanswered"})
    notes.acknowledge(Sent("quiz", "m", 0, "a", {}))

    def problems(scores):
        ending = Ending("m", "quiz", "done", {}, Result(winners=[0], scores=scores))
        return len([*judge_scores(steps, [ending], notes, Counter())])

    assert problems({0: 750, 1: 0, 2: 0}) == 0
    assert [*map(problems, [{0: 0}, {0: 1500}, {0: 708}, {0: 750, 2: 741}])] == [1] * 4


def test_only_an_unanswered_hop_may_be_missing():
    up, left = {"direction": "up"}, {"direction": "left"}
    hops = [Hop(up, True), Hop(left, False), Hop(up, True)]
    assert could_have_made(hops, [up, up]) and could_have_made(hops, [up, left, up])
    assert not could_have_made(hops, [up, left]) and not could_have_made(hops, [up, up, up])
