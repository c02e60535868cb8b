"""The ladder behind the API: which questions a player meets, and whose clock counts."""

import time
from types import SimpleNamespace

import pytest

from parlour.games.trivia.bank import Settings, provide, starter_bank
from tests.games.trivia.ladders import choice_of, stake
from tests.serving import refusal


def test_no_question_comes_twice_until_the_tier_runs_out(room):
    player, met = room.player(), []
    for rights in (0, 1, 10):  # Most of each ladder is never shown, and so is not used up.
        match = stake(player)
        for word in ["Yes"] * rights + ["No"]:
            met.append(player.match(match)["view"]["question"]["text"])
            player.move(match, "answer", choice=choice_of(player, match, word))
    assert len(set(met)) == len(met) == 14
    assert not [text for text in met if "odd" in text]
    assert player.match(stake(player))["view"]["question"]["text"] in met


@pytest.mark.parametrize(
    ("settings", "collections"),
    [(Settings(), ["hard"]), (Settings(true_or_false=True), ["hard", "hard-true-or-false"])],
)
async def test_true_or_false_questions_are_drawn_only_on_request(settings, collections):
    async def draw(names, count, kind, built_in):
        assert names == collections
        return dict(list(built_in.items())[:count])

    options = SimpleNamespace(tier="hard")
    house = await provide(
        SimpleNamespace(options=options, settings=settings, rake_percent=2, max_payout=9, draw=draw)
    )
    assert house.pop("ladder") == list(starter_bank("hard").values())[:12]
    assert house == {"rake_percent": 2, "max_payout": 9, "keep_last": True}


def test_the_credit_travels_with_the_question(room):
    player = room.player()
    match = stake(player)
    reply = player.move(match, "answer", choice=choice_of(player, match, "Yes")).json()
    assert reply["events"][-1]["credit"] == reply["view"]["credit"]
    assert reply["view"]["credit"]["licence"] == "CC BY-SA 4.0"


def test_a_tier_that_is_too_small_takes_no_stake(room):
    player = room.player()
    reply = player.post("/api/matches", game="trivia", options={"tier": "easy", "bet": 100})
    assert (refusal(reply), player.chips) == ((422, "empty_bank"), 1000)


def test_a_clients_timestamp_buys_nothing(room):
    player = room.player()
    match = stake(player)
    began, path = player.match(match)["now"], f"/api/matches/{match}/moves"
    move = {"type": "answer", "choice": choice_of(player, match, "Yes")}
    time.sleep(0.3)
    assert refusal(player.post(path, move=move | {"now": began})) == (409, "unknown_move")
    if not player.post(path, move=move, now=began).is_success:
        player.post(path, move=move)
    (step,) = player.match(match)["view"]["steps"]
    assert step <= 1.9 - 0.6 * 0.3 / 15


def test_a_second_answer_to_one_question_is_stale(room):
    player = room.player()
    match = stake(player)
    answer = {"seq": player.match(match)["seq"], "choice": choice_of(player, match, "Yes")}
    assert player.move(match, "answer", **answer).is_success
    assert refusal(player.move(match, "answer", **answer)) == (409, "stale")
    assert player.match(match)["view"]["rung"] == 1
