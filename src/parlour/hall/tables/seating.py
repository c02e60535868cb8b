"""The steps of a table around its play: sitting down, the start, leaving and calling it off."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.engine import HOST, Features, Game, InvalidSetup, Record, features_of
from parlour.hall.errors import Refused, key_reused, not_your_seat
from parlour.hall.names import told_apart
from parlour.hall.tables import leaving, playing, timing
from parlour.hall.tables.changes import TableChanges, players_of
from parlour.hall.tables.commands import AddBot, Create, Dealing, Sit
from parlour.hall.tables.requiring import match_in_play, seat_held_by
from parlour.hall.tables.table import Table
from parlour.hall.tables.terms import FormerSeat, Terms
from parlour.hall.tables.viewer import Viewer
from parlour.store.matches import Seat

_MOST_TRIAL_DEALS = 8


def create(changes: TableChanges, command: Create) -> None:
    terms, seats, downtime = command.terms, command.seats, changes.conditions.downtime
    if changes.latest is not None:
        check_same_request(changes.latest, terms.asked_as)
        return
    terms = replace(terms, limited=True)
    staked: dict[int, Seat] = {}
    for seat in seats:
        staked[_place_for(seat, staked, terms)] = _seated(seat, staked, terms)
    first, staked = next(iter(staked), None), dict(sorted(staked.items()))
    # Match time starts level with the wall clock, whatever downtime came before.
    offset, created_at = -downtime, changes.now + downtime
    game = changes.conditions.games[command.game]
    table = Table(
        command.match_id, game.name, game, "open", terms, staked, created_at, changes.now, offset
    )
    if len(staked) < terms.seats:
        _refuse_what_cannot_be_dealt(game, terms, command.dealing)
    _start_if_full(changes, table, first, command.dealing)


def _refuse_what_cannot_be_dealt(game: Game[Any], terms: Terms, dealing: Dealing) -> None:
    """Tries a deal now, or the maker's stake would wait at a table that nobody could join."""
    # The host may start before the table is full, and a small deal is cheap.
    *smaller, full = [count for count in game.seats if 0 < count <= terms.seats]
    for count in (*smaller[:_MOST_TRIAL_DEALS], full):
        try:
            game.start(count, terms.options, dealing.house, dealing.seed)
        except InvalidSetup:
            if count == full:
                raise
            continue
        except Exception:
            pass  # A bug at this size of table may never be met. If it is, it is logged then.
        return


def check_same_request(table: Table, digest: str | None) -> None:
    if table.terms.asked_as != digest:
        raise key_reused()


def sit(changes: TableChanges, command: Sit) -> None:
    table, seat = changes.table, command.seat
    viewer = Viewer.of(table, seat.holder)
    viewer.refuse_if_removed()
    if (held := viewer.seat) is not None:
        if held in table.terms.away:
            timing.catch_up(changes)
            leaving.come_back(changes, held)
        if held in table.terms.leaving and table.status == "playing":
            raise Refused(
                409, "leaving", "You are leaving this table. Sit down again once you have."
            )
        return
    if table.terms.locked and seat.holder and not viewer.is_host:
        raise Refused(409, "locked", "The host has locked this table.")
    if table.status == "open":
        number = _place_for(seat, table.seats, table.terms)
        seats = dict(
            sorted({**table.seats, number: _seated(seat, table.seats, table.terms)}.items())
        )
        table = replace(table, seats=seats, terms=_noting(table, command), active_at=changes.now)
        _start_if_full(changes, table, number, command.dealing)
        return
    if table.terms.called_off:
        raise Refused(409, "game_over", "This table has closed.")
    if table.game is None or table.game.join is None:
        raise Refused(409, "table_full", "Every seat at this table is taken.")
    timing.catch_up(changes)
    table = changes.table
    at = table.match_time(changes.now)
    before = match_in_play(table)
    outcome = before.join(at)
    number = before.next_seat
    seat = _named(seat, table.seats, table.terms)
    seats = {**table.seats, number: seat}
    # Someone who comes back under a new name has it in their earlier seats too.
    former = tuple(
        replace(each, name=seat.name) if _is_same_person(each, seat) else each
        for each in table.terms.former
    )
    # A match whose players change is not rated.
    terms = replace(_noting(table, command), ratings={}, former=former)
    changes.play(replace(table, seats=seats, terms=terms), "join", at, outcome, number)


def _place_for(seat: Seat, taken: Mapping[int, Seat], terms: Terms) -> int:
    """Their own, or else the lowest that is kept for nobody, or else the lowest."""
    own = terms.places.get(seat.holder or "")
    if own is not None and own.seat not in taken:
        return own.seat
    kept = {place.seat for place in terms.places.values()}
    return min(set(range(terms.seats)) - taken.keys(), key=lambda number: (number in kept, number))


def _noting(table: Table, command: Sit) -> Terms:
    """Gives the terms with a newcomer's rating, and with the moment from which they hear chat."""
    terms, holder = table.terms, command.seat.holder or ""
    if command.rating is not None:
        terms = replace(terms, ratings={**terms.ratings, holder: command.rating})
    if command.seat.is_player and not table.is_run_by(holder):
        terms = replace(terms, sat_at={**terms.sat_at, holder: table.revision + 1})
    return terms


def add_bot(changes: TableChanges, command: AddBot) -> None:
    if command.taken not in (None, len(changes.table.seats)):
        return
    table = changes.table
    if table.terms.maker_stands or table.terms.locked:
        # Or a guest could fill the room, and so start it.
        Viewer.of(table, command.holder).require_host()
    elif not table.is_run_by(command.holder):
        seat_held_by(table, command.holder)
    if table.status != "open" and not (table.free_seats and table.game and table.game.listed):
        raise _already_started()
    if table.terms.stake:
        raise no_bots_for_chips()
    sit(changes, Sit(command.bot, command.dealing))


def no_bots_for_chips() -> Refused:
    detail = "Bots have no chips, so they cannot sit at a staked table. They can at a practice one."
    return Refused(422, "bad_bots", detail)


def leave(changes: TableChanges, holder: str) -> None:
    table = changes.table
    if leaving.has_left(table, holder):
        return
    seat = seat_held_by(table, holder)
    if table.status == "playing" and table.game and (table.game.leave or table.game.away):
        playing.resign(changes, holder)
        return
    if table.status != "open":
        raise _already_started()
    get_up(changes, seat)


def get_up(changes: TableChanges, place: int) -> None:
    """Frees a seat before the start, and its stake goes back."""
    table, holder = changes.table, changes.table.seats[place].holder
    seats = {number: seat for number, seat in table.seats.items() if number != place}
    ratings = {each: rating for each, rating in table.terms.ratings.items() if each != holder}
    sat_at = table.terms.sat_at_among({seat.holder for seat in seats.values()})
    terms = replace(table.terms, ratings=ratings, sat_at=sat_at)
    changes.note(replace(table, seats=seats, terms=terms))
    if all(seat.bot for seat in seats.values()) and not terms.maker_stands:
        leaving.call_off(changes, "abandoned")


def close_if_deserted(changes: TableChanges) -> None:
    """Bots do not play on by themselves at a table that people come to and go from."""
    table = changes.table
    if table.status == "playing" and not any(seat.holder for seat in table.seats.values()):
        has_cashed = any(each.chips is not None for each in table.terms.former)
        if has_cashed or (table.game and table.game.leave):
            leaving.call_off(changes, "abandoned")


def check_rematch(table: Table, holder: str) -> None:
    viewer = Viewer.of(table, holder)
    if not (viewer.is_host and table.is_a_party) and viewer.require_seat() == HOST:
        raise not_your_seat()
    if table.status != "done":
        raise Refused(409, "not_finished", "A rematch follows a finished match.")


def offer_rematch(changes: TableChanges, match_id: str, by: str) -> None:
    table = changes.table
    if table.terms.rematch != match_id:
        terms = replace(table.terms, rematch=match_id, rematch_by=by, rematch_for=None)
        changes.note(replace(table, terms=terms))


def close_rematch(changes: TableChanges, match_id: str, seated: tuple[str, ...]) -> None:
    table = changes.table
    if table.terms.rematch == match_id and table.terms.rematch_for not in (seated, ()):
        changes.note(replace(table, terms=replace(table.terms, rematch_for=seated)))


def _seated(seat: Seat, others: dict[int, Seat], terms: Terms) -> Seat:
    return replace(_named(seat, others, terms), stake=terms.stake)


def _named(seat: Seat, others: dict[int, Seat], terms: Terms) -> Seat:
    """A second Hana is "Hana 2", even if the first has left. A plugin names its own seats."""
    if not (seat.is_player or seat.bot):
        return seat
    taken = [each.name for each in others.values()]
    taken += [each.name for each in terms.former if not _is_same_person(each, seat)]
    if terms.maker_stands and seat.holder != terms.maker:
        taken.append(terms.maker_name)
    return replace(seat, name=told_apart(seat.name, taken))


def _is_same_person(former: FormerSeat, seat: Seat) -> bool:
    return former.holder is not None and former.holder == seat.holder


def _already_started() -> Refused:
    return Refused(409, "already_started", "This match has started.")


def start_now(changes: TableChanges, dealing: Dealing) -> None:
    table, count = changes.table, len(changes.table.seats)
    if table.status != "open":
        raise _already_started()
    if table.game is not None and (count not in table.game.seats or not count):
        more = next(each for each in table.game.seats if each > count) - count
        raise Refused(409, "too_few_players", f"{table.game.title} needs {more} more to start.")
    _check_someone_plays(table)
    if max(table.seats, default=0) >= count:  # The rules count seats from 0, with no gaps.
        changes.note(replace(table, seats=dict(enumerate(table.seats.values()))))
        table = changes.table
    _start_if_full(changes, replace(table, terms=replace(table.terms, seats=count)), None, dealing)


def _check_someone_plays(table: Table) -> None:
    if table.terms.maker_stands and table.game and table.game.leave and not players_of(table):
        raise Refused(409, "too_few_players", "Bots alone would play this game for ever.")


def _start_if_full(changes: TableChanges, table: Table, seat: int | None, dealing: Dealing) -> None:
    if len(table.seats) < table.terms.seats:
        changes.note(table, seat)
        return
    if table.is_rated:
        table = replace(table, terms=replace(table.terms, unmoved=tuple(table.seats)))
    if table.game is None:
        raise Refused(409, "parked", f"This server has no game called {table.game_name}.")
    _check_someone_plays(table)
    at = table.match_time(changes.now)
    features = features_of(table.game, table.terms.time_control)
    is_plain = features == Features()
    body = msgspec.json.encode(
        Record(
            format=1 if is_plain else 2,
            features=msgspec.UNSET if is_plain else features,
            game=table.game.name,
            version=table.game.version,
            seats=table.terms.seats,
            options=table.terms.options,
            house=dealing.house,
            seed=dealing.seed,
            started=at,
        )
    )
    # From what will be stored, so that a replay starts from exactly the same.
    outcome = next(msgspec.json.decode(body, type=Record).replay(table.game))
    changes.play(table, "start", at, outcome, seat, body, met=dealing.met)
