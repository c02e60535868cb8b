from tests.serving import refusal


def test_a_server_killed_during_a_discard_comes_back_asking_for_it(serve):
    server = serve()
    ada, bo = server.player("Ada"), server.player("Bo")
    match_id = ada.create("splendor")
    bo.join(match_id)
    for _ in range(3):
        ada.move(match_id, "take_three", colors=["white", "blue", "green"])
        bo.move(match_id, "reserve_top", tier=1)
    before = ada.move(match_id, "take_two", color="red").json()
    assert before["waiting"][0]["name"] == "discard"

    server.kill()
    server.start()

    after = ada.match(match_id)
    for part in ("seq", "view", "waiting", "legal"):
        assert after[part] == before[part]
    assert refusal(bo.move(match_id, "take_two", color="black")) == (409, "not_your_turn")
    done = ada.move(match_id, "discard", tokens=["blue"]).json()
    assert sum(done["view"]["players"][0]["tokens"].values()) == 10
    assert done["waiting"][0]["seat"] == 1
