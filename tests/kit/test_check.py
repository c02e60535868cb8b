import re
from textwrap import dedent

import pytest

from parlour import find_game
from parlour.engine.play import watchdog
from parlour.engine.rules.finding import installed_games
from parlour.testing import Fault, check
from tests.kit import faulty
from tests.kit.planted import FAULTY, SOUND

pytestmark = pytest.mark.slow


def fault_in(game, **arguments):
    with pytest.raises(Fault) as caught:
        check(game, matches=40, **arguments)
    return caught.value


@pytest.mark.parametrize("name", FAULTY)
def test_it_catches(name):
    kind, words, game = FAULTY[name]
    fault = fault_in(game, steps=6) if kind in ("identity", "set-order") else fault_in(game)
    assert fault.kind == kind
    assert words in str(fault)


@pytest.mark.parametrize("name", SOUND)
def test_it_passes(name):
    assert check(SOUND[name], matches=4).matches == 4


@pytest.mark.parametrize(
    "name",
    [
        "an exception",
        "a move that no check guards",
        "a join that crashes",
        "a listed move that is refused",
        "`is` between frozen values",
        "a changed global",
        "a view of the top card",
        "a public draw",
        "a winner who is not paid",
    ],
)
def test_the_printed_match_fails_in_the_same_way(name):
    kind, _, game = FAULTY[name]
    program = dedent(fault_in(game).__notes__[0].partition("This match shows it:")[2])
    with pytest.raises(Fault) as again:
        exec(program, {"game": game})
    assert again.value.kind == kind


def test_the_printed_match_is_short():
    # Seven points, of which the last two come at once: 1, 2, 2, 2 at the least.
    fault = fault_in(FAULTY["an exception"][2])
    picks = [step.move["n"] for step in fault.script.steps]
    assert sum(picks) == 7
    assert 0 not in picks
    assert "faulty.py" in fault.detail
    assert "engine" not in fault.detail


def test_it_interrupts_a_loop_in_a_plain_function(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    fault = fault_in(faulty.after_each_pick(faulty.spin))
    assert fault.kind == "loop"
    assert "in spin" in fault.detail


def test_it_reports_waits_that_it_never_reached():
    report = check(faulty.game_of(faulty.password), matches=2, steps=2)
    assert report.unreached == ["password: beyond"]
    assert "Give the wait a `sample`" in str(report)


def test_it_notes_a_clock_and_chance_that_play_did_not_show():
    report = str(check(faulty.after_each_pick(faulty.reads_the_year), matches=1))
    assert "`datetime.now` differs on replay" in report
    assert "`random.randrange` differs on replay" in report
    assert "no leak was looked for" in report


def test_it_warns_when_who_is_asked_tells_a_secret():
    hidden = {"setup": faulty.deal_cards, "resample": faulty.shuffle_unseen}
    report = check(faulty.game_of(faulty.asks_only_who_can_block, seats=2, **hidden), matches=5)
    assert "who is waited for next depends on a secret" in str(report)


def test_it_takes_a_house_that_it_could_not_guess():
    game = FAULTY["a house that cannot be guessed"][2]
    assert check(game, matches=1, house={"key": "swordfish"}).steps > 0


def test_a_seed_gives_the_same_play_each_time():
    game = faulty.after_each_pick(faulty.nothing)
    assert check(game, matches=3, seed=5).steps == check(game, matches=3, seed=5).steps


def test_a_refusal_is_not_a_fault():
    game = faulty.asking(check=lambda table, pick: pick.n == 1 or ("only_one", "Pick 1."))
    assert check(game, matches=3).finished == 3


@pytest.mark.parametrize("name", installed_games())
def test_every_bundled_game_passes(name):
    report = check(find_game(name), matches=3, steps=40)
    assert report.steps > 0
    assert not [note for note in report.notes if re.search("not tried|waited for|replay", note)]
