"""Edits to expressions, closures, constants and classes: a saved match goes on, or is refused."""

from textwrap import dedent, indent

import pytest

from parlour import IncompatibleSave, find_game
from parlour.kit.checking.examining import lock_rules
from parlour.kit.testing.setups import Wishes
from parlour.testing import Fault, check

pytestmark = pytest.mark.slow

RULES = """
from dataclasses import dataclass, field
from parlour import *

class Table(State):
    rolls: int = 0
    out: object = None

class Num(Move):
    n: int

def roll(t):
    t.rolls += 1
    return t.rolls * 10

class Card:
    def __init__(self, name, cost):
        self.name, self.cost = name, cost

@flow
async def num(t, plus=0, then=abs):
    return then((await ask("num", 0, Num, options=[Num(1)])).n + plus)
{top}
@flow
async def play(t):
{body}
game = Game("g", seats=1, setup=lambda deal: Table(), play=play, view=lambda t, seat: t.rolls)
"""


@pytest.fixture
def rules(tmp_path):
    def write(text):
        top, _, body = dedent(text).rpartition("---")
        (tmp_path / "rules.py").write_text(RULES.format(top=top, body=indent(body, "    ")))
        return find_game(tmp_path / "rules.py")

    return write


def finished(match):
    while match.result is None:
        match, _ = match.apply(0, {"type": "num", "n": 1}, match.now)
    return match.state.out


PURSE = "@dataclass\nclass Purse:\n    {}\n---p = Purse(1)\nawait num(t)\nt.out = vars(p)"
DECK = "DECK = [{}]\n---c = DECK[0]\nawait num(t)\nt.out = c.name, c.cost"
HIT = "class Raid:\n    @flow\n    async def hit(self, t):\n        return await num(t)\n"

GO_ON = {
    "lines added round the expression": (
        "t.out = roll(t) + await num(t)",
        "a = len(str(t))\n\nt.out = roll(t) + await num(t) + 100",
        111,
    ),
    "operands swapped before the wait": (
        "t.out = [roll(t), t.rolls, await num(t)]",
        "t.out = [t.rolls, roll(t), await num(t)]",
        [1, 10, 1],
    ),
    "a wait moved past a plain local": (
        "x = 5\nt.out = x - await num(t)",
        "x = 5\nt.out = await num(t) - x",
        -4,
    ),
    "a wait moved into its expression": (
        "n = await num(t)\nt.out = -n",
        "t.out = -await num(t)",
        -1,
    ),
    "a prompt reworded in a comprehension": (
        "t.out = [(await ask('a', 0, Num, options=[Num(1)], prompt='One')).n for _ in 'ab']",
        "t.out = [(await ask('a', 0, Num, options=[Num(1)], prompt='Two')).n for _ in 'ab']",
        [1, 1],
    ),
    "a prompt added": (
        "t.out = (await ask('a', 0, Num, options=[Num(1)])).n",
        "t.out = (await ask('a', 0, Num, prompt=f'{t.rolls}', data=[t.rolls])).n",
        1,
    ),
    "a lambda's body mended, and another added": (
        "k = 3\nt.out = await num(t, then=lambda n: n + k)",
        "k = min(3, 4, key=lambda n: n)\nt.out = await num(t, then=lambda n: n - k)",
        -2,
    ),
    "a list of constants reordered and tuned": (
        DECK.format("Card('ace', 1), Card('king', 2)"),
        DECK.format("Card('jack', 0), Card('king', 2), Card('ace', 5)"),
        ("ace", 5),
    ),
    "a dataclass's new field with a default": (
        PURSE.format("coins: int"),
        PURSE.format("coins: int; gems: list = field(default_factory=list); debt: int = 4"),
        {"coins": 1, "gems": [], "debt": 4},
    ),
    "a second class with a flow of the same name": (
        HIT + "---t.out = await Raid().hit(t)",
        HIT + HIT.replace("Raid", "Riot") + "---t.out = await Raid().hit(t), Riot and 2",
        (1, 2),
    ),
}

REFUSED = {
    "a wait moved ahead of a call": (
        "t.out = roll(t) + await num(t)",
        "t.out = await num(t) + roll(t)",
        "`roll(t)` was worked out before",
    ),
    "a wait moved behind a call": (
        "t.out = await num(t) + roll(t)",
        "t.out = roll(t) + await num(t)",
        "`roll(t)` is now worked out before",
    ),
    "a wait moved between two calls that look alike": (
        "t.out = roll(t), roll(t), await num(t)",
        "t.out = roll(t), await num(t), roll(t)",
        "`roll(t)`' was worked out before",
    ),
    "a wait moved ahead of a test": (
        "t.out = roll(t) and await num(t)",
        "t.out = await num(t) and roll(t)",
        "`roll(t)` (a test) was worked out before",
    ),
    "a test turned into an operand": (
        "t.out = roll(t) and await num(t)",
        "t.out = roll(t) + await num(t)",
        "worked out before",
    ),
    "two waits swapped": (
        "t.out = await num(t, 1) - await num(t, 2)",
        "t.out = await num(t, 2) - await num(t, 1)",
        "`await num(t, 2)` is now worked out before",
    ),
    "a lambda that reads a new variable": (
        "k, j = 3, 4\nt.out = await num(t, then=lambda n: n + k)",
        "k, j = 3, 4\nt.out = await num(t, then=lambda n: n + j)",
        "now reads 'j'",
    ),
    "a constant removed": (
        DECK.format("Card('ace', 1), Card('king', 2)"),
        DECK.format("Card('king', 2)"),
        "DECK[Card('ace')]",
    ),
    "a dataclass's field renamed": (
        PURSE.format("coins: int = 0"),
        PURSE.format("gold: int = 0"),
        "coins",
    ),
}

ONLY_THE_LOCK_CAN_TELL = {
    "a dataclass's field retyped": (
        PURSE.format("coins: int"),
        PURSE.format("coins: list[int]"),
        "Purse.coins was int, and is now list[int]",
    ),
    "a plain class's new attribute": (
        "class Ace(Card):\n    pass\n---c = Ace('a', 1)\nawait num(t)\nt.out = c.name",
        "class Ace(Card):\n    def __init__(self, *args):\n        self.worn = args\n"
        "---c = Ace('a', 1)\nawait num(t)\nt.out = c.worn",
        "the new field Ace.worn",
    ),
}


@pytest.mark.parametrize("edit", GO_ON)
def test_the_match_goes_on(edit, rules, tmp_path):
    old, new, outcome = GO_ON[edit]
    save = (game := rules(old)).start()[0].save()
    assert lock_rules(game, Wishes(), tmp_path / "g.lock").faults == []
    assert finished(rules(new).load(save)) == outcome
    check(rules(new), matches=1)


@pytest.mark.parametrize("edit", REFUSED)
def test_the_load_is_refused(edit, rules):
    old, new, words = REFUSED[edit]
    save = rules(old).start()[0].save()
    with pytest.raises(IncompatibleSave) as refusal:
        rules(new).load(save)
    assert words in str(refusal.value)


@pytest.mark.parametrize("edit", REFUSED | ONLY_THE_LOCK_CAN_TELL)
def test_the_lock_says_so_beforehand(edit, rules, tmp_path):
    old, new, words = (REFUSED | ONLY_THE_LOCK_CAN_TELL)[edit]
    assert lock_rules(rules(old), Wishes(), tmp_path / "g.lock").faults == []
    with pytest.raises(Fault) as fault:
        check(rules(new), matches=1)
    assert fault.value.kind == "redeploy"
    assert words in str(fault.value)
