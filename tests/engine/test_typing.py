import subprocess
import sys

RULES = """
from typing import assert_type
from msgspec import Struct
from parlour import *

class Options(Struct):
    bet: int
class Table(State):
    pot: int
class Call(Move):
    chips: int
class Swap(Move):
    cards: list[str]
class Fold(Move):
    pass

def setup(deal: Deal[Options]) -> Table:
    return Table(deal.options.bet)

def fold(table: Table, seat: int, move: Fold) -> Result | None:
    return None

@flow
async def turn(table: Table, seat: int) -> int:
    one = await ask("one", seat, Call, check=lambda call: call.chips > table.pot)
    assert_type(one, Call)
    either = await ask("either", seat, Call | Fold, timeout=5)
    assert_type(either, Call | Fold | None)
    first = await ask_any("first", [0, 1], Call, options=lambda seat: [Call(seat)])
    assert_type(first, tuple[int, Call])
    every = await ask_all("every", [0, 1], Fold)
    assert_type(every, dict[int, Fold])
    raised = await ask("raise", seat, Call | Swap, prompt="Raise", data={"pot": 1}, secret=True,
                       options=lambda: [Call(between(1, 9, step=2)), Swap(subset("abc", most=2))])
    assert_type(raised, Call | Swap)
    assert_type(await ask("unless", seat, Call, unless=lambda: table.pot), Call | None)
    some = await ask_any("some", [0], Call, unless=lambda: table.pot, prompt=lambda seat: "Go")
    assert_type(some, tuple[int, Call] | None)
    Swap(subset([1, 2]))  # type: ignore[list-item]
    assert_type(table.rng.choices("ab", [1, 0.5], k=2), list[str])
    return one.chips + await Card().play(table) + await Echo().play(table)

class Card:
    @flow
    async def play(self, table: Table) -> int:
        return 1

class Echo(Card):
    @flow
    async def play(self, table: Table) -> int:
        assert_type(await Card().play(table), int)
        await super().play("table")  # type: ignore[arg-type]
        return await super().play(table)

@flow
async def play(table: Table) -> Result:
    each = await run_all("each", [0, 1], lambda seat: turn(table, seat))
    assert_type(each, dict[int, int])
    await turn(table, "0")  # type: ignore[arg-type]
    return Result(winners=[0], scores=each)

game = Game("g", seats=2, setup=setup, play=play, options=Options, anytime=[Anytime(Fold, fold)],
            view=lambda table, seat: {"pot": table.pot}, invariant=lambda table: table.pot > 0,
            codecs={complex: (lambda z: [z.real, z.imag], lambda pair: complex(*pair))})
assert_type(game, Game[Table])
"""


def test_an_authors_rules_pass_strict_mypy(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    command = [sys.executable, "-m", "mypy", "--strict", "rules.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_importing_parlour_loads_no_web_or_database_library():
    script = "import parlour, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"litestar", "uvicorn", "jinja2", "sqlite3", "asyncpg", "asyncio"} & {*loaded}
