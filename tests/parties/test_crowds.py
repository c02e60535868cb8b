"""Pages at a large table are drawn only when they have news."""

import pytest

from tests.parties.helpers import gather, until

pytestmark = pytest.mark.slow


def test_one_answer_redraws_its_own_page_and_the_screen_alone(site):
    host, match_id, guests = gather(site, 14, started=True)
    with (
        guests[0].live(match_id, html=True) as phone,
        site.socket(f"/api/matches/{match_id}/live?screen") as socket,
    ):
        screen = type(phone)(socket)
        screen.send(type="hello", html=True, token=guests[0].token)
        phone.receive()
        assert screen.receive()["seat"] is None
        for guest in guests[1:]:
            guest.move(match_id, "pick", number=1)
        assert until(screen, lambda x: len(x["waiting"]) == 1)[-1]["seq"] == 14
        guests[0].move(match_id, "pick", number=2)
        assert phone.receive()["events"] == [{"type": "counted", "votes": 14}]

        # This step tells the seat of no event, and changes its view.
        host.move(match_id, "rename", topic="Cake")
        assert "Cake" in phone.receive()["html"]


def test_a_page_is_told_of_a_new_wait_that_looks_like_the_last(site):
    host, match_id, [ada, *others] = gather(site, 14, started=True)
    host.move(match_id, "rename", topic="Quiet")
    with ada.live(match_id, html=True) as phone:
        phone.receive()
        ada.move(match_id, "pick", number=1)
        assert phone.receive()["legal"] == []
        for guest in others:
            guest.move(match_id, "pick", number=1)
        told = phone.receive()
    assert (told["events"], len(told["legal"])) == ([], 2)
    assert ada.move(match_id, "pick", seq=told["seq"], number=1).status_code == 200
