"""Chat: who hears it, what it leaves alone, and what it outlasts."""

import pytest

from parlour.testing import check
from tests.parties.helpers import act, gather, heard, until
from tests.party_games import poll_game
from tests.serving import refusal

pytestmark = pytest.mark.slow


def test_chat_is_no_step_and_reaches_only_the_sockets_that_asked(site):
    _, match_id, [ada, bo] = gather(site, 2, started=True)
    with bo.live(match_id, chat=True) as asked, bo.live(match_id) as plain:
        seq = asked.receive()["seq"]
        plain.receive()
        for _ in range(2):
            act(ada, match_id, "chat", text="<b>Hi</b>", key="once")
        line = asked.receive()
        assert (line["type"], line["name"], line["text"]) == ("chat", "Guest 0", "<b>Hi</b>")
        assert ada.match(match_id)["seq"] == seq
        ada.move(match_id, "pick", number=1)
        assert asked.receive()["type"] == plain.receive()["type"] == "update"
    assert heard(bo, match_id) == ["<b>Hi</b>"]


def test_players_and_spectators_are_kept_apart_and_the_host_hears_both(site):
    host, match_id, [ada, bo] = gather(site, 2, started=True)
    fan = site.player("Fan")
    with bo.live(match_id, chat=True) as seated, fan.live(match_id, chat=True) as watching:
        seated.receive(), watching.receive()
        for who, text in ((fan, "Psst"), (ada, "Hi"), (fan, "Again"), (host, "Quiet")):
            act(who, match_id, "chat", text=text)
        assert (
            [seated.receive()["text"] for _ in range(2)] == heard(bo, match_id) == ["Hi", "Quiet"]
        )
        assert [watching.receive()["text"] for _ in range(2)] == ["Psst", "Again"]
    assert heard(fan, match_id) == ["Psst", "Again"]
    assert len(heard(host, match_id)) == 4
    assert refusal(act(fan, match_id, "chat", text="Hi", channel="table")) == (403, "chat_closed")


def test_the_host_mutes_by_seat_or_by_line(site):
    host, match_id, [ada] = gather(site, 1)
    fan = site.player("Fan")
    speaker = act(fan, match_id, "chat", text="Boo").json()["speaker"]
    for who, whom in ((ada, {"seat": 0}), (fan, {"speaker": speaker})):
        act(host, match_id, "mute", **whom)
        assert refusal(act(who, match_id, "chat", text="Boo")) == (403, "muted")
        act(host, match_id, "mute", muted=False, **whom)
        assert act(who, match_id, "chat", text="Sorry").status_code == 200


def test_a_game_can_close_it(site):
    _, match_id, [ada] = gather(site, 1, "silent")
    assert refusal(act(ada, match_id, "chat", text="Hi")) == (403, "chat_closed")
    assert 'id="chat"' not in ada.get(f"/matches/{match_id}").text


@pytest.mark.parametrize("text", ["", "  ", "x" * 501, "a\0b"])
def test_what_is_no_message_is_refused(site, text):
    _, match_id, [ada] = gather(site, 1)
    assert refusal(act(ada, match_id, "chat", text=text)) == (422, "bad_text")


def test_it_is_rate_limited_and_survives_a_kill(serve):
    server = serve()
    _, match_id, [ada] = gather(server, 1, "tictactoe")
    replies = [act(ada, match_id, "chat", text=str(n)).status_code for n in range(40)]
    assert set(replies) == {200, 429}
    server.kill()
    server.start()
    assert heard(ada, match_id) == [str(n) for n in range(40) if replies[n] == 200]


def test_it_crosses_nodes(serve, cluster):
    db = cluster.new_database()
    here, there = serve(db=db), serve(db=db)
    _, match_id, [ada, bo] = gather(here, 2, "tictactoe")
    with there.live(match_id, token=bo.token, chat=True) as live:
        live.receive()
        act(ada, match_id, "chat", text="From afar")
        assert until(live, lambda x: x["type"] == "chat")[-1]["text"] == "From afar"


def test_check_finds_a_broken_chat_function():
    with pytest.raises(AssertionError, match="`chat` gives names and who hears"):
        check(poll_game("chatty", chat=lambda poll, seat: ["table"]), matches=1, steps=5)
