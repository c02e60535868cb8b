"""For each kind of edit: what the lock says, and what becomes of a match in flight."""

import itertools

import pytest

from parlour import IncompatibleSave, find_game
from parlour.kit.checking.examining import lock_rules
from parlour.kit.checking.report import Report
from parlour.kit.locking.comparing import compare_with_lock
from parlour.kit.locking.lockfile import read_lock
from parlour.kit.testing.setups import Wishes
from parlour.testing import Fault, check, start

pytestmark = pytest.mark.slow

RULES = """
from enum import Enum
from typing import Literal

from msgspec import Struct

from parlour import Game, Move, Result, State, ask, flow

class Suit(Enum):
    RED = 1
    BLACK = 2

class Player(Struct):
    coins: int

class Table(State):
    players: list[Player]
    pot: int = 0
    trump: Suit = Suit.RED
    mood: Literal["calm", "wild"] = "calm"

class Bid(Move):
    n: int

BIDS = [Bid(1), Bid(2), Bid(3)]

@flow
async def auction(table, player):
    player.coins -= 1
    bid = await ask("bid", 0, Bid, options=BIDS)
    player.coins -= bid.n
    table.pot += bid.n

@flow
async def play(table):
    player = table.players[0]
    await auction(table, player)
    tip = await ask("tip", 0, Bid, options=BIDS)
    table.pot += tip.n
    return Result()

def migrate(save):
    pass

game = Game(
    "auction",
    seats=1,
    setup=lambda deal: Table([Player(10)]),
    play=play,
    view=lambda table, seat: {"pot": table.pot, "left": table.players[0].coins},
)
"""

BID = '    bid = await ask("bid", 0, Bid, options=BIDS)\n'
PAY = "    player.coins -= bid.n\n    table.pot += bid.n\n"
FEE = "    player.coins -= 1\n"
CALL = "    await auction(table, player)\n"

# Each: the edits, then the bids that finish the match, then its pot and the coins left.
HARMLESS = {
    "lines moved": ({"class Suit": "\n# A comment.\nclass Suit", BID: "\n\n" + BID}, [2, 1], 3, 7),
    "lines swapped on one side": (
        {PAY: "    table.pot += bid.n\n    player.coins -= bid.n\n"},
        [2, 1],
        3,
        7,
    ),
    "a wait added": (
        {PAY: PAY + '    await ask("sure", 0, Bid, options=BIDS)\n'},
        [2, 3, 1],
        3,
        7,
    ),
    "a local that does not cross a wait": (
        {PAY: "    price = bid.n\n    player.coins -= price\n    table.pot += price\n"},
        [2, 1],
        3,
        7,
    ),
    "a new `while` round a wait": (
        {
            BID + PAY: "    while table.pot < 4:\n"
            + "".join(f"    {line}\n" for line in (BID + PAY).splitlines())
        },
        [2, 2, 1],
        5,
        5,
    ),
    "a field with a default": ({"    pot: int": "    x: int = 0\n    pot: int"}, [2, 1], 3, 7),
    "wider types": (
        {"pot: int": "pot: float", '"wild"]': '"wild", "odd"]', "Suit = ": "Suit | None = "},
        [2, 1],
        3,
        7,
    ),
}  # fmt: skip

# Each: the edits, the lock's words, the load's words, the migration, then as above.
BREAKING = {
    "a wait renamed": (
        {'"bid"': '"offer"'},
        "the wait 'bid' in flow auction is gone; if it is now 'offer'",
        "the wait 'bid', which flow auction no longer has",
        'save.rename_wait("auction", "bid", "offer")',
        [2, 1], 3, 7,
    ),
    "a wait removed": (
        {BID + PAY: ""},
        "the wait 'bid' in flow auction is gone, so a migration must move its matches",
        "the wait 'bid', which flow auction no longer has",
        'for strand in save.strands: strand["frames"][1:] = []\n'
        '    save.rename_wait("play", "auction", "tip")',
        [1], 1, 9,
    ),
    "a flow renamed": (
        {"auction(": "sale("},
        "the flow auction is gone or renamed",
        "no longer has",
        'save.rename_flow("auction", "sale")',
        [2, 1], 3, 7,
    ),
    "a new local": (
        {BID: "    tax = 2\n" + BID, "table.pot += bid.n": "table.pot += bid.n + tax"},
        "the local 'tax' is now needed after the wait 'bid'",
        "the local 'tax' is now needed",
        'for frame in save.frames("auction", "bid"): frame["locals"]["tax"] = 2',
        [2, 1], 5, 7,
    ),
    "a new `for` round a wait": (
        {CALL: "    for lot in range(3):\n    " + CALL},
        "the loop `for lot` round the wait 'auction' in flow play is new",
        "for lot",
        'save.add_loop("play", "auction", "lot", [1, 2])\n'
        '    for frame in save.frames("play", "auction"):\n'
        '        frame["locals"]["player"] = save.state["players"][0]',
        [2, 1, 1, 3], 7, 3,
    ),
    "a field renamed": (
        {"coins": "gold"},
        "the field Player.coins seems to be renamed to gold",
        "a field 'coins' that Player no longer has",
        'for player in save.state["players"]: player["gold"] = player.pop("coins")',
        [2, 1], 3, 7,
    ),
    "a field with no default": (
        {"    pot: int = 0\n": "    ante: int\n    pot: int = 0\n", "(10)])": "(10)], 0)"},
        "the new field Table.ante has no default",
        "without Table's field 'ante'",
        'save.state["ante"] = 0',
        [2, 1], 3, 7,
    ),
    "a field of another type": (
        {'Literal["calm", "wild"] = "calm"': "bool = False"},
        "the field Table.mood was Literal['calm', 'wild'], and is now bool",
        "state.mood is now bool",
        'save.state["mood"] = save.state["mood"] == "wild"',
        [2, 1], 3, 7,
    ),
    "an enum member renamed": (
        {"RED": "PINK"},
        "Suit.RED is gone",
        "state.trump",
        'save.state["trump"] = save.state["trump"].replace("RED", "PINK")',
        [2, 1], 3, 7,
    ),
}  # fmt: skip

_files = itertools.count()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("redeploys")


@pytest.fixture(scope="module")
def lock(folder):
    assert not lock_rules(rules(folder, {}), Wishes(), folder / "old.lock").faults
    return folder / "old.lock"


def rules(folder, edits, migration=None):
    text = RULES
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    if migration is not None:
        text = text.replace("    pass\n", f"    {migration}\n")
        text = text.replace("seats=1,", "seats=1, version=2, migrations={1: migrate},")
    path = folder / f"rules{next(_files)}.py"
    path.write_text(text)
    return find_game(path)


def against(lock, game):
    report = Report(game.name)
    compare_with_lock(game, lock, report)
    return "\n".join(map(str, report.faults))


def finish(match, bids):
    match.play(0, *({"type": "bid", "n": n} for n in bids))
    assert match.result is not None
    return match.view(0)


@pytest.mark.parametrize("name", HARMLESS)
def test_a_match_goes_on(folder, lock, name):
    edits, bids, pot, left = HARMLESS[name]
    edited = rules(folder, edits)
    assert against(lock, edited) == ""
    match = start(rules(folder, {}))
    match.restart(edited)
    assert finish(match, bids) == {"pot": pot, "left": left}


@pytest.mark.parametrize("name", BREAKING)
def test_a_match_is_refused_until_it_is_migrated(folder, lock, name):
    edits, lock_says, load_says, migration, bids, pot, left = BREAKING[name]
    edited, match = rules(folder, edits), start(rules(folder, {}))
    assert lock_says in against(lock, edited)
    assert "version=2, migrations={1: function}" in against(lock, edited)
    with pytest.raises(IncompatibleSave, match="migration from version 1") as refusal:
        match.restart(edited)
    assert load_says in str(refusal.value)
    assert "does not go on" in against(lock, rules(folder, edits, migration="pass"))

    migrated = rules(folder, edits, migration)
    assert against(lock, migrated) == ""
    match.restart(migrated)
    assert finish(match, bids) == {"pot": pot, "left": left}


def test_code_that_moves_past_a_wait_is_named_and_can_be_migrated(folder, lock):
    edits = {FEE + BID: BID + FEE}
    words = "`player.coins -= 1` moved to after the wait 'bid' in flow auction, so a match saved"
    assert f"{words} there runs it twice" in against(lock, rules(folder, edits))
    refund = 'for frame in save.frames("auction"): frame["locals"]["player"]["coins"] += 1'
    migrated = rules(folder, edits, refund)
    assert against(lock, migrated) == ""
    match = start(rules(folder, {}))
    match.restart(migrated)
    assert finish(match, [2, 1]) == {"pot": 3, "left": 7}


def test_code_that_moves_between_flows_is_followed(folder, lock):
    after_the_call = rules(folder, {FEE: "", CALL: CALL + FEE})
    assert "moved to after the wait 'bid'" in against(lock, after_the_call)
    before_the_call = rules(folder, {FEE: "", CALL: FEE + CALL})
    assert against(lock, before_the_call) == ""


def test_code_that_moves_ahead_of_a_wait_is_named(folder):
    late, path = rules(folder, {FEE + BID: BID + FEE}), folder / "late.lock"
    lock_rules(late, Wishes(), path)
    assert "never runs it" in against(path, rules(folder, {}))


def test_a_migration_that_loads_but_cannot_play_on_is_caught(folder, lock):
    edits = BREAKING["a new local"][0]
    wrong = 'for frame in save.frames("auction", "bid"): frame["locals"]["tax"] = "two"'
    assert "TypeError" in against(lock, rules(folder, edits, wrong))


def test_check_reads_the_lock(folder, lock):
    with pytest.raises(Fault, match="break saved matches"):
        check(rules(folder, {'"bid"': '"offer"'}), matches=1, lock=lock)


def test_locking_again_does_not_hide_a_break_unless_forced(folder, lock):
    path = folder / "copy.lock"
    path.write_bytes(lock.read_bytes())
    renamed = rules(folder, {'"bid"': '"offer"'})
    assert lock_rules(renamed, Wishes(), path).faults
    assert path.read_bytes() == lock.read_bytes()
    assert not lock_rules(renamed, Wishes(), path, force=True).faults
    assert against(path, renamed) == ""


def test_a_new_lock_keeps_older_versions_on_trial(folder, lock):
    path = folder / "kept.lock"
    path.write_bytes(lock.read_bytes())
    edits, _, _, migration, *_ = BREAKING["a wait renamed"]
    assert not lock_rules(rules(folder, edits, migration), Wishes(), path).faults
    assert {sample.version for sample in read_lock(path).samples} == {1, 2}
    assert "A match of version 1" in against(path, rules(folder, edits, "pass"))
    assert "went back from 2 to 1" in against(path, rules(folder, {}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lock_survives_a_windows_editor(folder, lock, encoding):
    path = folder / f"{encoding}.lock"
    path.write_text(lock.read_text(), encoding, newline="\r\n")
    assert against(path, rules(folder, {})) == ""


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD", "[]", '{"format": 2}', '{"format": 1}'])
def test_a_broken_lock_is_named(folder, text):
    (folder / "broken.lock").write_text(text)
    assert "broken.lock cannot be read as a lock" in against(
        folder / "broken.lock", rules(folder, {})
    )


@pytest.mark.parametrize(
    ("old", "new"), [('"list[Player]"', '"list[Player"'), ('"play": [', '"other": [')]
)
def test_a_badly_merged_lock_is_named(folder, lock, old, new):
    (folder / "merged.lock").write_text(lock.read_text().replace(old, new))
    assert "cannot be read as a lock" in against(folder / "merged.lock", rules(folder, {}))
