"""`handle`, given every command in random orders. `FUZZ=10` plays ten times as many matches."""

import json
import os
import random
from collections import Counter
from copy import deepcopy

import pytest
from msgspec.structs import asdict, replace

from faults.model import Rated
from faults.small_games import GAMES
from parlour.engine import as_sent
from parlour.hall.features import FEATURES
from parlour.hall.features.ratings import ends_a_rated_match, rate
from parlour.hall.features.seating import Create
from parlour.hall.features.upkeep import Refresh
from parlour.hall.handling import Once, handle
from parlour.hall.loading import table_from
from parlour.hall.pictures import JsonPictures, picture_of
from parlour.hall.table import marks
from parlour.hall.table.changes import Conditions
from parlour.hall.table.commands import Look
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND
from parlour.store.changes import Advance
from parlour.store.ledger import ESCROW, PLAYER
from tests.hall.any_commands import DRAWS, MATCH_ID, PEOPLE, SETTINGS, Drawer
from tests.hall.referee import Referee

MATCHES = 560 * int(os.environ.get("FUZZ", "1"))
START = 1_800_000_000 * SECOND
CHIPS = 70
"""Each person brings so few chips that a cash table can ask for more than they have."""
CONDITIONS = Conditions(
    GAMES, SETTINGS, wall=lambda: pytest.fail("The wall clock was read."), serving_since=START
)
ENDINGS = [
    *("won", "lost", "drawn", "resigned", "cashed_out", "out_of_time", "absent"),
    *("void", "expired", "abandoned", "a refund", "a refund after a cash-out"),
    *("places", "a joint win", "a stand-in came first", "a pot passed on", "nobody stayed"),
    *("a cash table's order", "two sittings", "an ending after a removal", "a seat taken back"),
    *("rated", "rated without a seat that never moved", "too few moved to be rated"),
    *("a claim against the absent", "a claim against the resigned"),
    "a removal that would have won",
    *("a chosen team", "a team that played on", "rated teams", "role_taken"),
    *("rules_error", "not_enough_chips", "cannot_remove", "cannot_claim", "late"),
]
"""The run must reach each of these, or it would prove less than it seems to."""
COMMANDS = [Look, Once, *(command for each in FEATURES for command in each.commands)]


class Books:
    """The books stand in for a database. They hold only what each `Change` said to store."""

    def __init__(self, ratings):
        self._ratings = ratings
        self.row, self.seats, self.cashed_out, self.rated = None, {}, {}, []
        self.balances = Counter()

    def purses(self):
        return {each: CHIPS + self.balances[PLAYER + each] for each in PEOPLE}

    def ratings_before(self, holder):
        stored = self._ratings.get(holder)
        return Rated(stored.matches, stored.rating) if stored else Rated()

    def change_for(self, changes):
        if ends_a_rated_match(changes):
            rate(changes, self._ratings)
        return changes.to_store()

    def commit(self, change):
        """Stores a change, unless it would overdraw a player. It says whether it did."""
        balances = self.balances.copy()
        for each in change.transfers:
            assert each.chips > 0
            balances[each.source] -= each.chips
            balances[each.target] += each.chips
        if any(CHIPS + balances[PLAYER + each] < 0 for each in PEOPLE):
            return False
        first = self.row.revision + 1 if self.row else 1
        assert [x.revision for x in change.entries] == [*range(first, first + len(change.entries))]
        row, last = change.row, change.entries[-1]
        if isinstance(row, Advance):
            due_at = row.due_at if row.is_due_changed else self.row.due_at
            moved = {"active_at": row.active_at, "save": row.save, "due_at": due_at}
            row = replace(self.row, revision=last.revision, seq=last.seq, **moved)
        self.row, self.balances = row, balances
        self.seats = {n: seat for n, seat in sorted((self.seats | change.seats).items()) if seat}
        self.cashed_out |= change.cashed_out
        self.rated += change.rated
        return True

    def load(self):
        return table_from((self.row, dict(self.seats)), GAMES)

    def keep_ratings(self):
        self._ratings |= {each.player_id: each for each in self.rated}


def contents(table):
    """Gives all that a table holds, in a form that can be copied and compared."""
    return table and asdict(table) | {"game": None, "match": table.save()}


def handled_twice(table, command, now, books, purses):
    """Checks that `handle` is a pure function. Gives its changes, and what they store."""
    given = contents(table), command, purses
    before = deepcopy(given)
    outputs = []
    # A server that has just loaded the table must do the same as one that had it at hand.
    for each in (table and books.load(), table):
        changes = handle(each, command, now, CONDITIONS, purses)
        change = books.change_for(changes) if changes.steps else None
        refusal = changes.refusal and (changes.refusal.status, changes.refusal.code)
        outputs.append((change, refusal, contents(changes.latest)))
    assert outputs[0] == outputs[1]
    assert (contents(table), command, purses) == before
    return changes, change


def check_chips(table, books):
    """The chips that have left the players' purses are all in the match's own account."""
    if table.status != "done":
        seats = [*table.seats.values(), *books.cashed_out.values()]
        owed = Counter({ESCROW + MATCH_ID: sum(seat.stake - seat.payout for seat in seats)})
        for seat in seats:
            owed[f"{PLAYER}{seat.holder}"] += seat.payout - seat.stake
        assert books.balances == owed and owed[ESCROW + MATCH_ID] >= 0
    if table.match:
        staked = Counter() if table.terms.practice else Counter(table.match.stakes)
        assert Counter({number: seat.stake for number, seat in table.seats.items()}) == staked


def check_receipts(command, changes):
    """A request that succeeds stores its receipt, even if it changed nothing else."""
    is_made_already = changes.stored and isinstance(getattr(command, "command", None), Create)
    is_kept = isinstance(command, Once) and changes.refusal is None and not is_made_already
    assert changes.receipts == ((replace(command.receipt, match_id=MATCH_ID),) if is_kept else ())
    assert changes.steps or not is_kept


def check_pictures(pictures, changes):
    """What a socket is sent, with parts kept from earlier steps, equals a picture made afresh."""
    for step in changes.steps:
        update = replace(step, wall=lambda: changes.now)
        for viewer in (Viewer.of(step.table, holder) for holder in (None, *PEOPLE)):
            if viewer.may_watch and not marks.hidden_from(step.table, viewer):
                sent = json.loads(pictures.write(update, viewer, {}))
                assert sent == as_sent(picture_of(update, viewer))


def play_a_match(rng, game, ratings, seen, story, pictures):
    drawer, books, table, now = Drawer(rng, game), Books(ratings), None, START
    referee, afterwards = Referee(seen, drawer.is_rated), 0
    while afterwards < 3 and len(story) < 150:
        command, now = drawer.draw(table, now)
        story.append(f"{(now - START) / SECOND} s: {command}")
        # As in the dispatcher, the purses are read only after a commit has found one short.
        for purses in (None, books.purses()):
            changes, change = handled_twice(table, command, now, books, purses)
            if change is None or books.commit(change):
                break
        else:
            continue
        story[-1] += f" -> {[x.kind for x in changes.entries]} {changes.refusal or ''}"
        check_receipts(command, changes)
        plain = command.command if isinstance(command, Once) else command
        if changes.refusal:
            seen[changes.refusal.code] += 1
            seen["a removal that would have won"] += "win by a removal" in str(changes.refusal)
            assert changes.refusal.status < 500 or plain.move["type"] == "scribble"
        elif changes.steps or isinstance(plain, Look | Refresh):
            seen.update({type(command), type(plain)})
        table = changes.latest
        if change:
            assert contents(books.load()) == contents(table)
            check_chips(table, books)
            referee.follow(plain, changes)
            if pictures:
                check_pictures(pictures, changes)
        if table.status == "done":
            # Nothing that is asked afterwards may change the ending, so it is judged each time.
            referee.check_ending(table, books)
            afterwards += 1
    books.keep_ratings()


def test_every_command_is_drawn():
    assert set(DRAWS) == set(COMMANDS)


@pytest.mark.slow
def test_any_commands_keep_the_chips_and_one_answer_to_who_won():
    seen, ratings = Counter(), {game: {} for game in GAMES}
    games, wanted = ["pot", "cash", *GAMES], [*COMMANDS, *ENDINGS]
    # A change to the hall may shift every draw, so a rare ending is given more matches to appear.
    for seed in range(4 * MATCHES):
        game, story = games[seed % len(games)], []
        try:
            pictures = JsonPictures(()) if seed % 11 < 2 else None
            play_a_match(random.Random(seed), game, ratings[game], seen, story, pictures)
        except Exception as error:
            error.add_note("\n".join([f"Seed {seed}:", *story]))
            raise
        if seed >= MATCHES and all(seen[each] for each in wanted):
            break
    assert [each for each in wanted if not seen[each]] == []
