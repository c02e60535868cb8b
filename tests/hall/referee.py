"""Follows one match's steps, and holds its ending against the model in `faults/model.py`."""

from collections import Counter

from faults import model
from faults.small_games import net_of
from parlour.hall.features.claiming import Claim
from parlour.hall.features.hosting import Remove, RemoveAnywhere
from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.upkeep import Wake
from parlour.hall.table.ending import announced_result, standings_at
from parlour.store.ledger import ESCROW, PLAYER, RAKE


class Referee:
    """A referee keeps its own account of who moved and who left, and counts what it has seen."""

    def __init__(self, seen, is_rated):
        self._seen, self._is_rated = seen, is_rated
        self._holders = {}
        """By seat, for all that have been in play."""
        self._left, self._moved, self._removed = {}, set(), set()
        self._was_rated = False
        self._teams = {}
        """By seat."""
        self._claimant, self._stood_in_at = None, {}

    def follow(self, command, changes):
        """Takes note of a command that has been committed."""
        before = changes.stored
        if changes.refusal:
            command = Wake()  # Its steps, if it has any, were made by the passing of time.
        target = self._target_of(command, before)
        for entry, step in zip(changes.entries, changes.steps, strict=True):
            self._follow_step(command, entry, before, step.table, target)
            before = step.table
        if isinstance(command, Claim):
            self._check_claim(command.holder, changes.table)
        # If time ended the match first, they were only kept out of the room.
        is_a_removal = isinstance(command, Remove | RemoveAnywhere)
        if target is not None and is_a_removal and not changes.table.terms.kept_out:
            self._check_removal(target, changes)

    def _target_of(self, command, table):
        """Gives the seat in play that a command takes out, if it does."""
        if table is None or table.status in ("open", "done"):
            return None
        if isinstance(command, RemoveAnywhere):
            return table.seat_of(command.sat.holder)
        if isinstance(command, Resign | Leave):
            return table.seat_of(command.holder)
        return command.seat if isinstance(command, Remove) else None

    def _follow_step(self, command, entry, before, table, target):
        seat, game = entry.seat, table.game
        if table.seq:
            self._holders |= {number: each.holder for number, each in table.seats.items()}
        if entry.kind == "start":
            self._check_teams(before, table)
            people = [each.holder for each in table.seats.values()]
            rated = [each for each in people if each and self._is_rated(each)]
            self._was_rated = len(people) > 1 and rated == people
        elif before and before.seq and before.seats.keys() != table.seats.keys():
            self._was_rated = False
        if entry.kind == "move" and isinstance(command, MakeMove):
            self._moved.add(seat)
        if not before or not before.seq or seat not in before.seats:
            return
        was, now = before.seats[seat], table.seats.get(seat)
        if seat in table.terms.out_of_time:
            assert table.terms.time_bank
            self._left[seat] = "out_of_time"
        elif entry.kind == "resign":
            assert seat not in self._removed or isinstance(command, Claim), "won by a removal"
            if not isinstance(command, Claim):
                self._left[seat] = "resigned"
        elif entry.kind == "leave":
            self._left.pop(seat, None)  # Going by the game's own `leave` counts as finishing.
        elif entry.kind == "table" and now and was.bot and not now.bot:
            self._left.pop(seat, None)
            self._seen["a seat taken back"] += 1
        elif entry.kind == "table" and now and now.bot and seat not in table.terms.leaving:
            is_going = seat == target or now.holder in table.terms.shut_out
            gave_up = is_going and (game.away or not game.leave) and now.outcome
            self._left[seat] = "resigned" if gave_up else "absent"
            self._stood_in_at[seat] = before.match.now
            assert gave_up or table.turns.clocks[seat].missed >= 3

    def _check_teams(self, before, table):
        """The rules' teams are those that the table shows, and those that people chose."""
        shown = table.terms.sides
        for name, seats in table.match.teams.items():
            self._teams |= dict.fromkeys(seats, name)
            sides = [(side.team, side.role) for side in (shown[table.seats[n].who] for n in seats)]
            assert sides == [(name, "Captain"), *[(name, None)] * (len(seats) - 1)]
        for who, side in before.terms.sides.items() if before else ():
            assert shown[who].team == side.team and side.role in (None, shown[who].role)
            self._seen["a chosen team"] += 1

    def _check_claim(self, holder, table):
        self._claimant = table.seat_of(holder)
        others = {n for n, each in table.seats.items() if each.holder not in (None, holder)}
        others -= {n for n, team in self._teams.items() if team == self._teams[self._claimant]}
        assert others and others <= self._left.keys() and table.game.name != "cash"
        for seat in others:
            if self._left[seat] == "absent":
                assert (table.match.now - self._stood_in_at[seat]).total_seconds() > 120
            self._seen[f"a claim against the {self._left[seat]}"] += 1
        assert not (others & self._removed and table.is_run_by(holder)), "won by a removal"

    def _check_removal(self, seat, changes):
        table = changes.table
        assert not self._was_rated and not any(each.stake for each in table.seats.values())
        assert not any(each.outcome == "won" for each in table.seats.values()), "won by a removal"
        if self._holders[seat]:
            self._removed.add(seat)
            self._left.setdefault(seat, "resigned")

    def check_ending(self, table, books):
        """`books` has what was stored: the balances, the cash-outs and the ratings."""
        stakes = {number: seat.stake for number, seat in table.seats.items()}
        cashed = books.cashed_out.values()
        if table.result is None:
            has_stacks = table.game.name == "cash" and table.match and not table.terms.practice
            paid = table.match.state.scores if has_stacks else stakes
            assert not standings_at(table) and not books.rated
            assert all(seat.outcome == "void" for seat in table.seats.values())
            self._seen[table.terms.called_off] += 1
            self._seen["a refund"] += any(paid.values())
            self._seen["a refund after a cash-out"] += any(paid.values()) and bool(cashed)
        else:
            lines, left = self._check_standings(table)
            paid = self._check_result(table, lines, left)
            self._check_ratings(table, lines, books)
        assert {number: seat.payout for number, seat in table.seats.items()} == paid
        nets = Counter()
        for seat in (*table.seats.values(), *cashed):
            nets[PLAYER + str(seat.holder)] += seat.payout - seat.stake
        held = {name: chips for name, chips in books.balances.items() if name.startswith(PLAYER)}
        assert Counter(held) == nets
        assert books.balances[ESCROW + table.id] == 0
        is_raked = table.result and not table.terms.practice
        assert books.balances[RAKE] == (table.result.rake if is_raked else 0)

    def _check_standings(self, table):
        result, scores = table.result, table.result.scores
        if table.game.name == "cash" and not result.winners:
            left, scores = {}, self._nets(table)
            lines = model.cash_standings(scores, scores.keys() - table.seats.keys())
            self._seen["a cash table's order"] += 1
        else:
            seats = table.seats.keys() | scores.keys()
            left = {seat: why for seat, why in self._left.items() if seat in seats}
            if self._teams:
                lines = model.team_standings(result, self._teams, left)
                self._seen["a team that played on"] += bool(left and result.scores)
            else:
                lines = model.standings(result, seats, left)
        standings = standings_at(table)
        assert {x.seat: (x.place, x.outcome, x.score, x.left) for x in standings} == {
            seat: (*line, scores.get(seat), left.get(seat)) for seat, line in lines.items()
        }
        assert [x.place for x in standings] == sorted(line.place for line in lines.values())
        assert all(seat.outcome == lines[n].outcome for n, seat in table.seats.items())
        self._seen.update({*left.values(), *(line.outcome for line in lines.values())})
        self._seen["places"] += bool(result.places)
        return lines, left

    def _nets(self, table):
        """Adds up each person's sittings, under the number of their last seat."""
        last = {holder or seat: seat for seat, holder in sorted(self._holders.items())}
        nets = Counter()
        for seat, holder in self._holders.items():
            nets[last[holder or seat]] += net_of(table.match.state, seat)
        self._seen["two sittings"] += len(nets) < len(self._holders)
        return dict(nets)

    def _check_result(self, table, lines, left):
        """Gives the chips that each seat must have been paid."""
        result, terms, announced = table.result, table.terms, announced_result(table)
        winners = {seat for seat, line in lines.items() if line.outcome == "won"}
        assert set(announced.winners) == winners
        assert not winners & self._removed and self._claimant in (None, *winners)
        stakes = {number: table.match.stakes.get(number, 0) for number in table.seats}
        due = model.payouts(result, stakes, lines, left)
        if terms.max_payout:
            due = {n: min(due[n], max(terms.max_payout, stakes[n] * terms.seats)) for n in due}
        assert +Counter(announced.payouts) == +Counter(due)
        heirs = winners - set(result.winners) if result.winners else ()
        self._seen["a stand-in came first"] += bool(heirs)
        self._seen["a pot passed on"] += any(due.get(seat) for seat in heirs)
        self._seen["a joint win"] += len(winners) > 1
        self._seen["nobody stayed"] += left.keys() == lines.keys()
        self._seen["an ending after a removal"] += bool(self._removed)
        return dict.fromkeys(due, 0) if terms.practice else due

    def _check_ratings(self, table, lines, books):
        before = {n: books.ratings_before(seat.holder) for n, seat in table.seats.items()}
        after = model.ratings(before, lines, self._moved, self._teams) if self._was_rated else {}
        holders = {seat: self._holders[seat] for seat in after}
        assert {x.player_id: (x.matches, x.rating, x.place) for x in books.rated} == {
            holders[seat]: (*after[seat], lines[seat].place) for seat in after
        }
        assert table.terms.rating_changes == {
            holders[seat]: after[seat].rating - before[seat].rating for seat in after
        }
        self._seen["rated teams"] += len(after) > 2 and bool(self._teams)
        self._seen["rated"] += bool(after)
        self._seen["rated without a seat that never moved"] += 0 < len(after) < len(lines)
        self._seen["too few moved to be rated"] += self._was_rated and not after
