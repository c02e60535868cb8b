"""Making a table, sitting down at it, and its start."""

from collections.abc import Mapping
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import (
    Game,
    InvalidSetup,
    Record,
    Text,
    features_of,
)
from parlour.hall.errors import Conflict, Invalid, Refused, key_reused
from parlour.hall.features import ratings, rematches, teams
from parlour.hall.features.clocks import catch_up, time_control_of
from parlour.hall.features.leaving import come_back
from parlour.hall.names import told_apart
from parlour.hall.table.changes import Met, TableChanges, players_of
from parlour.hall.table.commands import Command, PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import already_started, match_in_play, seat_held_by
from parlour.hall.table.table import Table
from parlour.hall.table.terms import FormerSeat, Terms
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.matches import Seat

_MOST_TRIAL_DEALS = 8


class Dealing(Struct, frozen=True):
    """A dealing is what a match is dealt from, made ready in case a command fills the table."""

    seed: str
    house: Any = None
    met: Met = {}
    is_private: bool = False
    """Whether it has a player's own draft, so that its table must stay out of the lobby."""


class NeedsDealing(Conflict):
    """A command that came with no dealing turned out to fill the table. Send it again with one."""


class Kept(Part, frozen=True):
    asked_as: str | None = None
    """A digest of the request that made the table, when that had a key."""


class Shown(Part, frozen=True):
    free_seats: int = 0
    """In a game that takes latecomers, how many more may sit down."""
    cannot_join: str | None = None
    """Why the game would refuse a newcomer just now."""


class Create(Command, frozen=True):
    """This command makes a table. It does nothing if the match exists already."""

    match_id: str
    game: str
    terms: Terms
    seats: list[Seat]
    dealing: Dealing

    def carry_out(self, changes: TableChanges) -> None:
        terms, seats, downtime = self.terms, self.seats, changes.conditions.downtime
        if changes.latest is not None:
            return
        staked: dict[int, Seat] = {}
        for seat in seats:
            staked[_place_for(seat, staked, terms)] = _seated(seat, staked, terms)
        first, staked = next(iter(staked), None), dict(sorted(staked.items()))
        # Match time starts level with the wall clock, whatever downtime came before.
        offset, created_at = -downtime, changes.now + downtime
        game = changes.conditions.games[self.game]
        table = Table(
            self.match_id, game.name, game, "open", terms, staked, created_at, changes.now, offset
        )
        if len(staked) < terms.seats or not table.starts_when_full:
            _refuse_what_cannot_be_dealt(game, terms, self.dealing)
        _start_if_full(changes, table, first, self.dealing)


class Sit(Command, frozen=True):
    """Someone takes a free seat, or a new one where the game lets seats join in play."""

    seat: Seat
    dealing: Dealing | None
    rating: int | None = None
    """Only someone who is signed in has one."""

    def carry_out(self, changes: TableChanges) -> None:
        table, viewer = changes.table, Viewer.of(changes.table, self.seat.holder)
        viewer.refuse_if_removed()
        if viewer.seat is None:
            if viewer.why_not_sit:
                raise Conflict(*viewer.why_not_sit)
            _take_a_seat(changes, self.seat, self.dealing, self.rating)
        elif viewer.seat in table.terms.away:
            come_back(changes, viewer.seat)
        elif viewer.seat in table.terms.leaving and table.status == "playing":
            detail = Text("You are leaving this table. Sit down again once you have.")
            raise Conflict("leaving", detail)


class AddBot(PlayersCommand, frozen=True):
    """A player or the host fills one free seat with a bot."""

    bot: Seat
    dealing: Dealing | None
    taken: int | None = None
    """If it is given, the bot sits down only while this many seats are taken."""

    def carry_out(self, changes: TableChanges) -> None:
        table, viewer = changes.table, Viewer.of(changes.table, self.holder)
        if self.taken not in (None, len(table.seats)):
            return
        if table.terms.maker_stands or Viewer.of(table, None).why_not_sit:
            viewer.require_host()  # Or a guest could fill the room, and so start it.
        elif not viewer.is_host:
            seat_held_by(table, self.holder)
        if table.status != "open" and not (table.free_seats and table.game and table.game.listed):
            raise already_started()
        if table.terms.stake:
            raise no_bots_for_chips()
        _take_a_seat(changes, self.bot, self.dealing)


class Start(PlayersCommand, frozen=True):
    """The host starts the match with those who are seated."""

    dealing: Dealing

    def carry_out(self, changes: TableChanges) -> None:
        Viewer.of(changes.table, self.holder).require_host()
        table, count = changes.table, len(changes.table.seats)
        if table.status != "open":
            raise already_started()
        if table.game is not None and (count not in table.game.seats or not count):
            more = next(each for each in table.game.seats if each > count) - count
            detail = Text("{game} needs {n} more to start.", game=table.game.title, n=more)
            raise Conflict("too_few_players", detail)
        seats = dict(enumerate(table.seats.values()))  # The rules count seats from 0, with no gaps.
        _start(changes, replace(table.with_terms(seats=count), seats=seats), None, self.dealing)


def can_be_joined(table: Table) -> bool:
    """Whether there is a free seat that just anyone could take."""
    return table.free_seats > 0 and not Viewer.of(table, None).why_not_sit


def check_same_request(table: Table, digest: str | None) -> None:
    if Kept.of(table).asked_as != digest:
        raise key_reused()


def no_bots_for_chips() -> Refused:
    detail = Text(
        "Bots have no chips, so they cannot sit at a staked table. They can at a practice one."
    )
    return Invalid("bad_bots", detail)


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


def _take_a_seat(
    changes: TableChanges, seat: Seat, dealing: Dealing | None, rating: int | None = None
) -> None:
    table = changes.table
    if table.status == "open" and table.free_seats:
        number = _place_for(seat, table.seats, table.terms)
        seats = {**table.seats, number: _seated(seat, table.seats, table.terms)}
        if rating is not None:
            table = table.with_terms(ratings=ratings.Kept.of(table).ratings | {seat.holder: rating})
        table = replace(table, seats=dict(sorted(seats.items())), active_at=changes.now)
        _start_if_full(changes, table, number, dealing)
        return
    if table.terms.called_off:
        raise Conflict("game_over", "This table has closed.")
    if table.game is None or table.game.join is None:
        raise Conflict("table_full", "Every seat at this table is taken.")
    catch_up(changes)
    table = changes.table
    at, before = table.match_time(changes.now), match_in_play(table)
    outcome, number = before.join(at), before.next_seat
    seat = _named(seat, table.seats, table.terms)
    # Someone who comes back under a new name has it in their earlier seats too.
    former = tuple(
        replace(each, name=seat.name) if _is_same_person(each, seat) else each
        for each in table.terms.former
    )
    table = replace(table.with_terms(former=former), seats={**table.seats, number: seat})
    changes.play(table, "join", at, outcome, number)


def _place_for(seat: Seat, taken: Mapping[int, Seat], terms: Terms) -> int:
    """Their own, or else the lowest that is kept for nobody, or else the lowest."""
    places = cast(rematches.Kept, terms).places
    own = places.get(seat.holder or "")
    if own is not None and own.seat not in taken:
        return own.seat
    kept = {place.seat for place in places.values()}
    return min(set(range(terms.seats)) - taken.keys(), key=lambda number: (number in kept, number))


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


def _check_someone_plays(table: Table) -> None:
    if table.terms.maker_stands and table.game and table.game.leave and not players_of(table):
        raise Conflict("too_few_players", "Bots alone would play this game for ever.")


def _start_if_full(
    changes: TableChanges, table: Table, seat: int | None, dealing: Dealing | None
) -> None:
    if table.free_seats or not table.starts_when_full:
        changes.note(table, seat)
    else:
        _start(changes, table, seat, dealing)


def _start(changes: TableChanges, table: Table, seat: int | None, dealing: Dealing | None) -> None:
    """Deals the match. `seat` is that of whoever has just filled the table."""
    if table.game is None:
        raise Conflict("parked", f"This server has no game called {table.game_name}.")
    _check_someone_plays(table)
    if dealing is None:
        raise NeedsDealing("last_seat", "That is the last seat, so the match must be dealt.")
    game, at, last = table.game, table.match_time(changes.now), table.seats.get(seat or 0)
    table, sizes = teams.lined_up(table)
    seat = seat if seat is None else next(n for n, each in table.seats.items() if each is last)
    features = features_of(game, time_control_of(table.terms), sizes)
    body = msgspec.json.encode(
        Record(
            features=features,
            game=game.name,
            version=game.version,
            seats=table.terms.seats,
            options=table.terms.options,
            house=dealing.house,
            seed=dealing.seed,
            started=at,
        )
    )
    # From what will be stored, so that a replay starts from exactly the same.
    outcome = next(msgspec.json.decode(body, type=Record).replay(game))
    changes.play(table, "start", at, outcome, seat, body, met=dealing.met)


def _show(update: Update, picture: Picture) -> None:
    if (game := update.table.game) and game.join is not None:
        picture["free_seats"] = update.table.free_seats


def _show_own(update: Update, viewer: Viewer, picture: Picture) -> None:
    game = update.table.game
    if viewer.seat is None and viewer.may_watch and game and game.join:  # noqa: SIM102
        if why := update.why_not_join():
            picture["cannot_join"] = why


FEATURE = Feature(
    "seating",
    kept=Kept,
    shown=Shown,
    commands=(Create, Sit, AddBot, Start),
    show=_show,
    show_own=_show_own,
    follows_play=lambda table: table.game and table.game.join,
)
