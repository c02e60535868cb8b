"""What a host meets with a game that is not ours."""

from pathlib import Path

import pytest
from msgspec import Struct

from parlour import Game, Move, Result, ask, flow
from parlour.cli.hosting import load_settings
from parlour.hall.features import NewTable
from parlour.hall.features.clocks import TimeBank
from parlour.hall.lobby.terms import terms_for
from parlour.hall.settings import Settings
from parlour.store import migrations
from tests.serving import parlour

RULES = """
from parlour import Game, Move, Result, ask, flow

class Go(Move): ...

@flow
async def play(state):
    await ask("go", 0, Go)
    return Result(winners=(0,))

game = Game(NAME, seats=1, setup=lambda deal: {}, play=play, view=lambda state, seat: {})
"""


class Go(Move): ...


@flow
async def play(state):
    await ask("go", 0, Go)
    return Result(winners=(0,))


@pytest.mark.parametrize(("given", "clock"), [(True, None), (False, None), (30, 30)])
def test_an_option_called_clock_is_the_turn_clock_only_if_it_is_a_number(given, clock):
    class Options(Struct, frozen=True):
        clock: bool | int = False

    game = Game("g", seats=1, options=Options, setup=lambda _: {}, play=play, view=lambda *_: {})
    assert terms_for(game, NewTable("g", options={"clock": given}), Settings()).clock == clock
    banked = NewTable("g", options={"clock": given}, time_bank=TimeBank(60))
    assert terms_for(game, banked, Settings()).clock is None


@pytest.mark.parametrize("name", ["my_game", "my-game"])
def test_a_variable_reaches_a_game_whose_name_has_two_words(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("parlour.toml").write_text("[my]\nheight = 2")
    Path("rules.py").write_text(RULES.replace("NAME", repr(name)))
    monkeypatch.setenv("PARLOUR_MY_GAME_WIDTH", "7")
    sections = load_settings(game=["rules.py"]).sections
    assert sections == {"my": {"height": 2}, name: {"width": "7"}}


@pytest.mark.parametrize("name", ["site_logo", "translations"])
def test_a_path_in_the_settings_starts_from_their_file(name, tmp_path):
    (file := tmp_path / "parlour.toml").write_text(f'{name} = "own"')
    assert getattr(load_settings(file), name) == str(tmp_path / "own")


def test_a_stray_file_among_the_migrations_is_not_run(tmp_path):
    first = "0001_first.sql"
    for name in (first, ".DS_Store", f"{first}~", f"._{first}", f"{first}.orig"):
        (tmp_path / name).touch()
    assert [each.name for each in migrations.scripts_in(tmp_path)] == [first]


def test_rules_that_raise_on_import_show_the_authors_lines_alone(tmp_path):
    (tmp_path / "rules.py").write_text("def deck():\n    return 1 / 0\n\nDECK = deck()\n")
    done = parlour("serve", "--port", 0, "--game", "rules.py", cwd=tmp_path)
    assert done.returncode == 1
    assert "ZeroDivisionError" in done.stderr
    assert "return 1 / 0" in done.stderr and "DECK = deck()" in done.stderr
    assert "parlour/cli" not in done.stderr and "finding.py" not in done.stderr
