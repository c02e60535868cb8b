"""The workbench, the graph and the lock, with teams, ongoing waits, amounts and drawings."""

import pytest
from litestar.testing import TestClient

from parlour import Drawing, Stroke
from parlour.dev.app import dev_app
from parlour.dev.studio import Studio
from parlour.engine import as_json
from parlour.kit.checking.examining import lock_rules
from parlour.kit.graphing.drawing import draw
from parlour.kit.testing.setups import Wishes
from parlour.testing import check
from tests import group_games
from tests.group_games import Draw


def bench_for(folder, name, wishes=None):
    (rules := folder / "rules.py").write_text(f"from tests.group_games import {name} as game")
    studio = Studio(str(rules), wishes or Wishes(), 0)
    return studio, TestClient(dev_app(studio), base_url="http://127.0.0.1")


def test_the_workbench_labels_each_side_and_deals_teams_of_any_size(tmp_path):
    studio, http = bench_for(tmp_path, "tug", Wishes(teams={"Red": 3, "Blue": 2}))
    first = http.get("/").text.partition('id="seat-1"')[2].partition("<iframe")[0]
    assert ">Blue<" in first and ">Anchor<" in first

    http.post("/bench", data={"seed": 1, "team:Red": 2, "team:Blue": 4})
    studio.reload()
    studio.bench.replay()
    assert studio.bench.position.match.teams == {"Red": [0, 2], "Blue": [1, 3, 4, 5]}

    http.post("/bench", data={"seed": 1, "team:Red": 1, "team:Blue": 4})
    assert "Red needs 2 or more" in studio.bench.notice


def test_the_workbench_takes_amounts_at_an_ongoing_wait(tmp_path):
    studio, http = bench_for(tmp_path, "market")
    offer = '{"type": "offer", "give": {"wood": 2}, "want": {"ore": 1}}'
    for seat, move in (1, offer), (2, '{"type": "accept"}'):
        assert http.post(f"/seats/{seat}", data={"_move": move}).is_success
    assert studio.bench.position.match.state.hands[1] == {"wood": 2, "ore": 3}
    assert "asked, ongoing: trade" in http.get("/").text


def test_the_workbench_takes_the_largest_drawing(tmp_path):
    studio, http = bench_for(tmp_path, "drawing")
    largest = Drawing((Stroke((999, 999) * 10),) * 200)
    assert http.post("/seats/0", data={"_move": as_json(Draw(largest)).decode()}).is_success
    assert studio.bench.position.match.state.picture == largest
    assert http.get("/").is_success


def test_the_graph_marks_an_ongoing_wait():
    assert 'state "trade (ongoing)"' in draw(group_games.market)
    assert "ongoing" not in draw(group_games.tug)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tug", "market", "drawing"])
def test_their_locks_are_written_and_then_hold(name, tmp_path, monkeypatch):
    monkeypatch.setenv("_PARLOUR_REPLAYING", "1")
    monkeypatch.setattr("parlour.kit.checking.examining._MATCHES_TO_LOCK", 1)
    game, lock = getattr(group_games, name), tmp_path / "game.lock"
    assert not lock_rules(game, Wishes(), lock).faults
    assert "have changed" not in str(check(game, matches=1, steps=2, lock=lock))
