"""The API says what release 0.1.0 said, but for the changes that are listed in `changes.py`."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from tests.releases.changes import CHANGES, Added, Changed
from tests.releases.comparing import ABSENT, differences
from tests.releases.evening import play_the_evening

ROOT = Path(__file__).parents[2]
LINES = (ROOT / "tests/data/evening-0.1.0/recording.jsonl").read_text().splitlines()
RECORDING = dict(map(json.loads, LINES))


def compared(was, now, changes):
    """Gives a line for each difference that no change allows, and for each change not seen."""
    report, unused = [], list(changes)
    for label in was | now:
        unexpected = []
        for each in differences(was.get(label, ABSENT), now.get(label, ABSENT)):
            allowing = [change for change in changes if change.allows(label, each)]
            unused = [change for change in unused if change not in allowing]
            if not allowing:
                unexpected.append(
                    f"    {each.path or 'all'}: {brief(each.was)} -> {brief(each.now)}"
                )
        report += [label, *unexpected] if unexpected else []
    return report + [f"No reply has this change: {change}" for change in unused]


def brief(value):
    return (
        value if value == ABSENT else textwrap.shorten(json.dumps(value, ensure_ascii=False), 200)
    )


@pytest.mark.slow
def test_the_evening_goes_as_it_did(tmp_path):
    if report := compared(RECORDING, play_the_evening(tmp_path), CHANGES):
        advice = "Mend these, or list them in tests/releases/changes.py (0.1.0 -> today):"
        pytest.fail("\n".join([advice, *report]), pytrace=False)


def test_the_changelog_mentions_each_change():
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split())
    assert [change for change in CHANGES if change.changelog not in changelog] == []


def test_the_recording_has_a_success_from_every_route():
    asked = [
        label.split(" ", 2)[2].partition("?")[0].partition(" #")[0]
        for label, note in RECORDING.items()
        if note.get("status", 400) < 300
    ]
    routes = RECORDING["site: stranger GET /openapi.json"]["body"]
    assert len(routes) > 50
    for route in routes:
        assert any(re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), each) for each in asked), route


def test_a_change_allows_only_what_it_names():
    was = {"a: ada GET /x": {"body": {"seq": 1, "players": [{"name": "Ada"}]}}}
    now = {"a: ada GET /x": {"body": {"seq": 2, "players": [{"name": "Ada", "team": "Red"}]}}}
    team, seq = Added("team", changelog=""), Changed("a: *", "body.seq", now=2, changelog="")
    assert compared(was, now, [team, seq]) == []
    assert compared(was, now, [team]) == ["a: ada GET /x", "    body.seq: 1 -> 2"]
    for wrong in (
        Added("seq", changelog=""),
        Changed("b: *", "body.seq", changelog=""),
        Changed("a: *", "body.seq", now=3, changelog=""),
    ):
        assert compared(was, now, [team, wrong])[1:] == [
            "    body.seq: 1 -> 2",
            f"No reply has this change: {wrong}",
        ]
