"""What `parlour dev` does with a match as its rules are edited."""

import pytest

from parlour import IllegalMove
from parlour.dev.studio import Studio
from parlour.engine import Step
from parlour.engine.play import watchdog
from parlour.engine.tools import TIME_OUT
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.setups import Wishes
from tests.kit.developing import edit, write_timed_duel


@pytest.fixture
def rules(tmp_path):
    return write_timed_duel(tmp_path) / "duel/rules.py"


@pytest.fixture
def studio(rules):
    """Two tricks into a match."""
    studio = Studio(str(rules), Wishes(), 0)
    for _ in range(2):
        studio.bench.take(TIME_OUT)
    return studio


def save(studio, path, old, new):
    edit(path, old, new)
    assert studio.sources.changed()
    studio.reload()
    return studio.bench


def tricks(bench):
    return sum(bench.position.match.state.tricks)


def test_steps_gone_back_over_are_kept_until_another_is_taken(studio):
    bench = studio.bench
    end = bench.position.match.save()
    bench.go_to(0)
    bench.explain(Step("resign", 0, 0))
    bench.replay()
    bench.take(TIME_OUT)
    bench.go_to(99)
    assert bench.position.match.save() == end
    bench.go_to(0)
    bench.take(Step("tick", 1.0))
    assert bench.ahead == []


def test_new_rules_run_from_the_wait_on_and_a_replay_reaches_the_past(studio, rules):
    bench = save(studio, rules, "tricks[winner] += 1", "tricks[winner] += 10")
    assert bench.notice == "Reloaded. The match goes on."
    bench.take(TIME_OUT)
    assert tricks(bench) == 12
    bench.replay()
    assert tricks(bench) == 30


def test_a_step_back_is_played_on_under_the_new_rules(studio, rules):
    bench = save(studio, rules, "tricks[winner] += 1", "tricks[winner] += 10")
    bench.go_back(1)
    bench.take(TIME_OUT)
    assert tricks(bench) == 11


def test_a_match_that_does_not_fit_is_replayed(studio, rules):
    bench = save(studio, rules, '"lay"', '"choose"')
    assert "Replayed 2 of 2 steps" in bench.notice
    assert "no longer has" in bench.notice
    assert (tricks(bench), bench.position.match.waiting[0].name) == (2, "choose")


def test_broken_rules_leave_the_last_good_ones_in_play(studio, rules):
    bench = save(studio, rules, "HAND = 5", "HAND = = 5")
    assert "SyntaxError" in bench.broken
    bench.take(TIME_OUT)
    save(studio, rules, "HAND = = 5", "HAND = 5")
    assert (bench.broken, tricks(bench)) == ("", 3)


def test_it_starts_on_broken_rules_and_deals_once_they_are_mended(rules):
    edit(rules, "HAND = 5", "HAND = 50")
    studio = Studio(str(rules), Wishes(), 0)
    assert "IndexError" in studio.bench.broken
    assert save(studio, rules, "HAND = 50", "HAND = 5").position.match.waiting


def test_a_crash_a_runaway_and_a_refusal_change_nothing(studio, rules, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    bench = save(studio, rules, "hand.remove(card)", "hand.remove(-card)")
    with pytest.raises(Fault):
        bench.take(TIME_OUT)
    assert "hand.remove(-card)" in bench.notice
    save(studio, rules, "hand.remove(-card)", "any(False for _ in iter(int, 1))")
    with pytest.raises(Fault, match="without waiting"):
        bench.take(TIME_OUT)
    with pytest.raises(IllegalMove):
        bench.take(Step("move", 0, 0, {"type": "lay", "card": 99}))
    assert "not_allowed" in bench.notice
    assert len(bench.script.steps) == tricks(bench) == 2


def test_a_neighbouring_module_is_read_afresh(studio, rules):
    (prizes := rules.with_name("prizes.py")).write_text("PRIZE = 2\n")
    edit(rules, "CARDS =", "from .prizes import PRIZE\nCARDS =")
    save(studio, rules, "tricks[winner] += 1", "tricks[winner] += PRIZE")
    bench = save(studio, prizes, "2", "7")
    bench.take(TIME_OUT)
    assert tricks(bench) == 9
