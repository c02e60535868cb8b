"""When the database loses steps, pages and programs take the match up from where it now is."""

from playwright.sync_api import expect

from parlour.client import Client
from tests import sample_games
from tests.browsing import connected
from tests.serving import eventually


def served_with_a_replica(serve, cluster):
    """A server, a function that copies its matches, and one that goes back to that copy."""
    db = cluster.new_database()
    name = db.rpartition("/")[2]

    def replicate():
        cluster.sql("CREATE TABLE replica AS SELECT * FROM matches", db)

    def fail_over():
        cluster.sql(
            "DELETE FROM log WHERE revision > (SELECT revision FROM replica);"
            "UPDATE matches SET (revision, seq, active_at, save) ="
            " (SELECT revision, seq, active_at, save FROM replica)",
            db,
        )
        cluster.sql(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        )

    return serve("--unlimited", "--game", sample_games.__file__, db=db), replicate, fail_over


def test_a_page_goes_back_and_plays_on(serve, cluster, browse):
    server, replicate, fail_over = served_with_a_replica(serve, cluster)
    ada = server.player()
    match_id = ada.create("count")
    page = connected(browse(server, ada, f"/matches/{match_id}"))
    replicate()
    ada.move(match_id, "say", n=4242)
    expect(page.locator("#board")).to_contain_text("4242")
    fail_over()
    expect(page.locator("#board")).not_to_contain_text("4242")
    page.locator("#board button[name=_move]").first.click()
    eventually(lambda: ada.match(match_id)["view"]["said"] == [1])


def test_the_python_client_makes_its_lost_move_again(serve, cluster):
    server, replicate, fail_over = served_with_a_replica(serve, cluster)
    seen = []

    def choose(match):
        seen.append(match.view["said"])
        if len(seen) == 2:
            return fail_over()
        return {"type": "say", "n": 5 if len(seen) == 1 else sample_games.END}

    with Client.guest(server.url, "Ada", patience=30) as client:
        match = client.create("count")
        replicate()
        assert client.play(match, choose).view["said"] == [sample_games.END]
    assert seen == [[], [5], []]
