"""Both clients' types come from the features of a table, and declare all that is sent."""

import msgspec
import pytest

from parlour.client import Client, Match
from parlour.hall.features import ShownMatch, ShownPlayer
from tools import client_types

pytestmark = pytest.mark.slow


def test_the_files_are_current():
    stale = "A feature's fields have changed. Run `make clients`."
    assert client_types.PYTHON.read_text("utf-8") == client_types.python(), stale
    assert client_types.TYPESCRIPT.read_text("utf-8") == client_types.typescript(), stale


def test_the_python_client_is_told_of_clocks(server):
    with Client.guest(server.url, "Ada") as ada:
        match = ada.create("splendor", bots=["random"], time_bank=(300, 3), private=True)
    assert (match.time_bank.seconds, match.private) == (300, True)
    assert match.players[0].clock.left == 300


def test_all_that_a_table_sends_is_declared(server):
    host, *others = [server.player(name) for name in ("Ada", "Bo", "Cy", "Di")]
    match_id = host.create("splendor", seats=4, clock=60)
    path, pictures = f"/api/matches/{match_id}", [host.match(match_id)]
    for each in others:
        each.join(match_id)
    requests = [(host, "lock", {}), (host, "mute", {"seat": 1})]
    requests += [(each, "resign", {}) for each in others]
    for person, action, body in [*requests, (host, "claim", {})]:
        person.post(f"{path}/{action}", **body).raise_for_status()
        pictures.append(host.match(match_id))

    sent = {name for picture in pictures for name in picture}
    assert {"locked", "muted", "claim_from", "standings"} < sent <= {*ShownMatch.__struct_fields__}
    for picture in pictures:
        assert all({*each} <= {*ShownPlayer.__struct_fields__} for each in picture["players"])
        msgspec.convert(picture, Match, str_keys=True)
