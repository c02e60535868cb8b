"""The werewolf example passes its own tests, and keeps its roles secret on a server."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.kit.developing import pytest_in
from tests.parties.helpers import WEREWOLF, act, gather, heard, until
from tests.serving import refusal

pytestmark = pytest.mark.slow


def test_its_own_tests_pass_and_it_is_strictly_typed():
    summary = pytest_in(WEREWOLF)
    assert summary.split()[1:3] == ["passed", "in"], summary
    command = [sys.executable, "-m", "mypy", "--strict", WEREWOLF / "werewolf"]
    done = subprocess.run(command, cwd=WEREWOLF.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_wolf_is_given_away_by_a_view_an_event_waiting_or_chat(site):
    host, match_id, guests = gather(site, 8, "werewolf", started=True)
    roles = [x.match(match_id)["view"]["roles"][str(n)] for n, x in enumerate(guests)]
    wolves = [guests[n] for n in range(8) if roles[n] == "werewolf"]
    villager = guests[roles.index("villager")]
    outsiders = [villager, host, site.player("Fan")]
    with ExitStack() as stack:
        sockets = [stack.enter_context(x.live(match_id, chat=True)) for x in outsiders]
        told = [[each.receive()] for each in sockets]
        act(wolves[0], match_id, "chat", text="The baker")
        assert refusal(act(villager, match_id, "chat", text="Zzz")) == (403, "chat_closed")
        for guest in guests:
            act(guest, match_id, "moves", move=guest.match(match_id)["legal"][0])
        for messages, socket in zip(told, sockets, strict=True):
            messages += until(socket, lambda x: x.get("view", {}).get("day") == 1)

    assert heard(wolves[1], match_id) == ["The baker"]
    for who, messages in zip(outsiders, told, strict=True):
        assert heard(who, match_id) == []
        for message in messages:
            assert message["type"] == "update"
            assert set(message["view"]["roles"].values()) <= {"villager"}
            assert {x["type"] for x in message["events"]} <= {"killed"}
        assert {x["seat"] for each in messages[:-1] for x in each["waiting"]} <= {
            messages[0]["seat"]
        }
